#include "report/text.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lockstep::report {

std::string printable(std::string_view text) {
    std::string safe;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        const bool starts_c1_control = byte == 0xC2 && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80;
        if (starts_c1_control) {
            safe += fmt::format("\\x{:02X}", static_cast<unsigned char>(text[++i]));
        } else if ((byte < ' ' && byte != '\n') || byte == 0x7F) {
            safe += fmt::format("\\x{:02X}", byte);
        } else {
            safe += text[i];
        }
    }
    return safe;
}

std::string grouped(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(std::uint64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string table(const std::vector<Row>& rows, std::string_view alignment, std::string_view indent) {
    std::vector<std::size_t> widths(alignment.size());
    for (const Row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths.at(i) = std::max(widths.at(i), row[i].size());
        }
    }
    std::string text;
    for (const Row& row : rows) {
        std::string line(indent);
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - row[i].size(), ' ');
            line += alignment[i] == '>' ? padding + row[i] : row[i] + padding;
            line += "  ";
        }
        text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

std::string wrapped(const std::vector<std::string>& items, std::string_view indent) {
    constexpr std::size_t width = 100;
    std::string text;
    std::string line;
    for (const std::string& item : items) {
        if (!line.empty() && indent.size() + line.size() + item.size() + 2 > width) {
            text += fmt::format("{}{},\n", indent, line);
            line.clear();
        }
        line += line.empty() ? item : ", " + item;
    }
    return line.empty() ? text : fmt::format("{}{}{}\n", text, indent, line);
}

}  // namespace lockstep::report
