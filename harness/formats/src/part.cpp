#include "formats/part.hpp"

#include <fmt/format.h>

#include "formats/number.hpp"
#include "model/error.hpp"

namespace lockstep {

std::string Part::text() const {
    return fmt::format("{}/{}", index + 1, count);
}

Part parse_part(std::string_view text) {
    if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
        const auto number = parse_integer(text.substr(0, slash));
        const auto count = parse_integer(text.substr(slash + 1));
        if (number && count && *number >= 1 && *number <= *count && *count <= std::int64_t{Part::most}) {
            return {static_cast<std::size_t>(*number - 1), static_cast<std::size_t>(*count)};
        }
    }
    throw Error(fmt::format("--shard: expected I/N, with I from 1 to N and N at most {}, as in 1/4; found {}",
                            Part::most, in_quotes(text)));
}

}  // namespace lockstep
