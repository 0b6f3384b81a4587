#include "model/error.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/ranges.h>

namespace lockstep {
namespace {

constexpr std::size_t longest_quote = 60;
constexpr std::size_t most_names_listed = 12;

bool same_letter(char a, char b) {
    return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 0; i < to.size(); ++i) {
            const std::size_t replaced = diagonal + (same_letter(letter, to[i]) ? 0 : 1);
            diagonal = row[i + 1];
            row[i + 1] = std::min({replaced, row[i] + 1, row[i + 1] + 1});
        }
    }
    return row.back();
}

std::string without_nul(std::string_view text) {
    std::string whole;
    for (const char letter : text) {
        whole += letter == '\0' ? std::string_view("\\x00") : std::string_view(&letter, 1);
    }
    return whole;
}

}  // namespace

Error::Error(std::string_view message) : std::runtime_error(without_nul(message)) {}

std::string in_quotes(std::string_view text) {
    return fmt::format("\"{}{}\"", text.substr(0, longest_quote), text.size() > longest_quote ? "..." : "");
}

std::string_view nearest_name(std::string_view given, const std::vector<std::string_view>& known) {
    given = given.substr(0, longest_quote);
    std::string_view nearest;
    std::size_t least = given.size() / 2 + 1;
    for (const std::string_view name : known) {
        if (name.size() >= given.size() + least) {  // It cannot be nearer, and may be as long as a file.
            continue;
        }
        if (const std::size_t distance = edit_distance(given, name); distance < least) {
            nearest = name;
            least = distance;
        }
    }
    return nearest;
}

std::string unknown_name(std::string_view kind, std::string_view given, const std::vector<std::string_view>& known) {
    const std::string start = fmt::format("unknown {} {}", kind, in_quotes(given));
    if (known.empty()) {
        return start + "; there are none here";
    }
    const std::string_view nearest = nearest_name(given, known);
    if (nearest.empty()) {
        return fmt::format("{}; expected one of: {}", start, fmt::join(known, ", "));
    }
    const std::string guess = fmt::format("{}; did you mean \"{}\"?", start, nearest);
    return known.size() > most_names_listed ? guess
                                            : fmt::format("{} Expected one of: {}", guess, fmt::join(known, ", "));
}

}  // namespace lockstep
