#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

#include "formats/number.hpp"
#include "search/search.hpp"

namespace lockstep::search {
namespace {

constexpr std::array<std::string_view, 3> method_names{"breadth-first", "best-first", "scattershot"};

/// 0 if it is none.
double bytes_per(std::string unit) {
    std::erase(unit, ' ');
    std::ranges::transform(unit, unit.begin(), [](unsigned char letter) { return std::toupper(letter); });
    double bytes = 1024;
    for (const std::string prefix : {"K", "M", "G", "T"}) {
        if (unit == prefix || unit == prefix + "B" || unit == prefix + "IB" || (unit.empty() && prefix == "M")) {
            return bytes;
        }
        bytes *= 1024;
    }
    return 0;
}

}  // namespace

std::string_view name_of(Method method) {
    return method_names.at(static_cast<std::size_t>(method));
}

Method parse_method(std::string_view name) {
    const auto* found = std::ranges::find(method_names, name);
    if (found == method_names.end()) {
        throw Error("--method: " + unknown_name("method", name, {method_names.begin(), method_names.end()}));
    }
    return static_cast<Method>(found - method_names.begin());
}

std::uint64_t parse_memory(std::string_view text) {
    double amount = 0;
    const char* unit = parse_front(text, amount).ptr;
    const double bytes = amount * bytes_per({unit, text.data() + text.size()});
    if (bytes >= 0x1p24 && bytes <= 0x1p40) {
        return static_cast<std::uint64_t>(bytes);
    }
    throw Error(fmt::format("--memory: expected a size from 16M to 1T, as in 512M or 8G; found {}", in_quotes(text)));
}

}  // namespace lockstep::search
