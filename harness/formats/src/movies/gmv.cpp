// Gens's movies: a header, then three bytes a frame in which a clear bit is a pressed button.
#include <fmt/format.h>

#include "each_format.hpp"

namespace lockstep::movies::gmv {
namespace {

constexpr std::size_t header_size = 0x40;
constexpr std::size_t frame_size = 3;

// Of the byte at 0x16. Real files set the other five bits too.
constexpr unsigned fifty_hertz = 0x80;
constexpr unsigned needs_savestate = 0x40;
constexpr unsigned three_players = 0x20;

/// Gens has A, B and C in bits 4 to 6, and the console B, C and A.
unsigned in_console_order(unsigned pressed) {
    return (pressed & 0x8FU) | ((pressed & 0x60U) >> 1U) | ((pressed & 0x10U) << 2U);
}

}  // namespace

Movie read(const std::string& name, std::string_view contents) {
    require_header(name, contents, header_size);
    // Version 9 added the kinds of pad and the note, and version A the flags.
    const char version = contents[0x0F];
    const unsigned flags = version >= 'A' ? little_endian(contents.substr(0x16, 1)) : 0;
    const bool has_third = (flags & three_players) != 0;
    const auto has_six = [&](std::size_t pad) { return !has_third && (version < '9' || contents[0x14 + pad] == '6'); };

    Movie movie{.format = Format::gmv, .console = Console::mega_drive};
    movie.platform = name_of(movie.console);
    movie.facts = {{"version", line_of(contents.substr(0x0F, 1))},
                   {"description", version >= '9' ? line_of(contents.substr(0x18, 40)) : ""},
                   {"rerecords", fmt::to_string(little_endian(contents.substr(0x10, 4)))},
                   {"controllers", has_third ? "3" : "2"}};
    if (version >= 'A') {
        movie.facts.push_back({"video", (flags & fifty_hertz) != 0 ? "50 Hz" : "60 Hz"});
    }
    note_origin(movie, (flags & needs_savestate) != 0, false);

    std::string_view body = contents.substr(header_size);
    require_within_limit(name, body.size() / frame_size);
    // The third byte is the third pad, or else X, Y, Z and Mode of the first two.
    const unsigned own_extras = has_six(0) ? 0x0F : 0;
    const unsigned others = (has_third ? 0xFFFF00U : 0xFF00U) | (has_six(1) ? 0xF00000U : 0);
    for (; body.size() >= frame_size; body.remove_prefix(frame_size)) {
        const unsigned pressed = ~little_endian(body.substr(0, frame_size));
        const Pad pad{static_cast<std::uint16_t>(in_console_order(pressed) | (((pressed >> 16U) & own_extras) << 8U))};
        add_frame(movie, pad, pad.buttons != 0);
        movie.others_play = movie.others_play || (pressed & others) != 0;
    }
    if (!body.empty()) {
        movie.warnings.emplace_back(ends_within_a_frame);
    }
    return movie;
}

}  // namespace lockstep::movies::gmv
