#include "formats/frame_range.hpp"

#include <fmt/format.h>

#include "formats/number.hpp"
#include "model/error.hpp"

namespace lockstep {

Range parse_frame_range(std::string_view option, const std::string& text) {
    if (text.empty()) {
        return all_frames;
    }
    const std::size_t dots = text.find("..");
    const auto first = dots == 0 ? all_frames.low : parse_integer(text.substr(0, dots));
    const auto last = dots == std::string::npos ? first
                      : text.ends_with("..")    ? all_frames.high
                                                : parse_integer(text.substr(dots + 2));
    if (!first || !last || *first < 0 || *first > *last || text.rfind("..") != dots) {
        throw Error(fmt::format("{}: expected FIRST..LAST, as in 10..200, 10.., ..200 or 10; found {}", option,
                                in_quotes(text)));
    }
    return {*first, *last};
}

}  // namespace lockstep
