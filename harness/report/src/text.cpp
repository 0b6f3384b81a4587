#include "report/text.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "formats/json.hpp"
#include "formats/json_output.hpp"

namespace lockstep::report {
namespace {

bool is_control(char32_t code) {
    return code < ' ' || (code >= 0x7F && code <= 0x9F);
}

/// Unicode's Bidi_Control, its two separators, and the two characters that XML forbids.
bool disturbs_layout(char32_t code) {
    return code == 0x061C || code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

enum class Escapes : std::uint8_t { lines, one_line, json };

std::string escaped(std::string_view text, Escapes escapes) {
    const bool is_ascii = std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; });
    const std::string valid = is_ascii ? std::string(text) : valid_utf8(text);
    std::string safe;
    for (std::size_t at = 0; at < valid.size();) {
        const auto first = static_cast<unsigned char>(valid[at]);
        const auto leading_ones = static_cast<std::size_t>(std::countl_one(first));
        const std::size_t length = std::max<std::size_t>(leading_ones, 1);
        std::uint32_t code = first & (0x7FU >> leading_ones);
        for (std::size_t i = 1; i < length; ++i) {
            code = code << 6U | (static_cast<unsigned char>(valid[at + i]) & 0x3FU);
        }
        const bool control = is_control(code) && (code != '\n' || escapes == Escapes::one_line);
        if (control && escapes != Escapes::json) {
            safe += fmt::format("\\x{:02X}", code);
        } else if (control || disturbs_layout(code)) {
            safe += fmt::format("\\u{:04X}", code);
        } else {
            safe.append(valid, at, length);
        }
        at += length;
    }
    return safe;
}

std::string with_entities(std::string_view text) {
    std::string markup;
    for (const char letter : text) {
        markup += std::string_view("&<>\"'").find(letter) == std::string_view::npos
                      ? std::string(1, letter)
                      : fmt::format("&#{};", static_cast<int>(letter));
    }
    return markup;
}

}  // namespace

std::string printable(std::string_view text) {
    return escaped(text, Escapes::lines);
}

std::string one_line(std::string_view text) {
    return escaped(text, Escapes::one_line);
}

std::string json_report(const Json& json) {
    return escaped(json_line(json), Escapes::json) + '\n';
}

std::string xml_text(std::string_view text) {
    return with_entities(one_line(text));
}

std::string xml_lines(std::string_view text) {
    return with_entities(printable(text));
}

std::string lines(const std::vector<std::string>& items, std::string_view prefix) {
    std::string text;
    for (const std::string& item : items) {
        text += fmt::format("{}{}\n", prefix, one_line(item));
    }
    return text;
}

std::string table(std::vector<Row> rows, std::string_view alignment, std::string_view indent) {
    std::vector<std::size_t> widths(alignment.size());
    for (Row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = one_line(row[i]);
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
        line += (line.empty() ? "" : ", ") + one_line(item);
    }
    return line.empty() ? text : fmt::format("{}{}{}\n", text, indent, line);
}

std::string members_text(const Json& object) {
    const std::string line = json_line(object);
    return line.substr(1, line.size() - 2);
}

}  // namespace lockstep::report
