#include "formats/movies/movie.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/ranges.h>

#include "each_format.hpp"
#include "formats/csv.hpp"
#include "formats/json.hpp"
#include "formats/movies/rzx.hpp"
#include "formats/packed_file.hpp"
#include "model/scenario.hpp"
#include "model/words.hpp"

namespace lockstep::movies {
namespace {

/// `Sonic The Hedgehog (W) [!]` and `SonicTheHedgehog-Genesis` both give `sonicthehedgehog`.
std::string bare_title(std::string_view title) {
    std::string bare;
    for (const char letter : title.substr(0, title.find_first_of("([-"))) {
        if (const auto code = static_cast<unsigned char>(letter); std::isalnum(code) != 0) {
            bare += static_cast<char>(std::tolower(code));
        }
    }
    return bare;
}

std::optional<Format> format_of(const std::string& name, std::string_view contents) {
    if (contents.starts_with(m64::magic)) {
        return Format::m64;
    }
    if (contents.starts_with(gmv::magic)) {
        return Format::gmv;
    }
    if (contents.starts_with(rzx::magic)) {
        return Format::rzx;
    }
    return bk2::is_movie(name, contents) ? std::optional(Format::bk2) : std::nullopt;
}

std::optional<Movie> read_unpacked(const std::string& name, std::string_view contents) {
    constexpr std::array readers{m64::read, bk2::read, gmv::read, rzx::read};
    const std::optional<Format> format = format_of(name, contents);
    return format ? std::optional(readers.at(static_cast<std::size_t>(*format))(name, contents)) : std::nullopt;
}

/// Nothing if the contents are a movie themselves.
std::optional<PackedFile> movie_inside(const std::string& name, std::string_view contents) {
    const auto is_movie = [](const PackedFile& file) { return format_of(file.name, file.contents).has_value(); };
    return is_packed(contents) && !format_of(name, contents) ? file_inside(name, contents, is_movie) : std::nullopt;
}

}  // namespace

std::string_view extension_of(Format format) {
    constexpr std::array extensions{".m64", ".bk2", ".gmv", ".rzx"};
    return extensions.at(static_cast<std::size_t>(format));
}

std::optional<Format> format_named_by(const std::filesystem::path& file) {
    const std::string extension = column_name(file.extension().string());
    for (const Format format : {Format::m64, Format::bk2, Format::gmv, Format::rzx}) {
        if (extension == extension_of(format)) {
            return format;
        }
    }
    return std::nullopt;
}

bool Movie::is_of(const Game& game) const {
    return game.controller && game.controller->console == console && bare_title(title) == bare_title(game.title);
}

std::vector<std::string> Movie::warnings_for(const Game& game, const std::string& name, const World& world) const {
    const Controller& controller = *game.controller;
    if (console != controller.console) {
        throw Error(fmt::format("{}: the movie's console is {}, but that of {} is {}", name, platform, game.name,
                                name_of(controller.console)));
    }
    std::vector<std::string> all = warnings;
    const Hardware followed = controller.hardware(world);
    if (world.data && wii_vc_rounding != followed.wii_vc_rounding) {
        all.push_back(fmt::format("only the {} rounds as the Wii's Virtual Console does",
                                  wii_vc_rounding ? "movie" : "scenario"));
    }
    if (!title.empty() && !is_of(game)) {
        all.push_back(fmt::format("the movie is of {}, not of {}", in_quotes(title), game.title));
    } else if (release && followed.release && release != followed.release) {
        all.push_back(fmt::format(
            "the movie is of another release or a hack (checksum {:08X}); {} follows {}", release->checksum, game.name,
            followed.release == controller.hardware({}).release ? game.follows : "the scenario's variant"));
    }
    return all;
}

std::string Movie::other_buttons(std::span<const std::size_t> frames, std::uint16_t mask) const {
    std::vector<std::string> pieces;
    for (const Button& button : buttons_of(console)) {
        if ((button.bit & mask) != 0) {
            continue;
        }
        std::vector<std::size_t> pressed;
        std::ranges::copy_if(frames, std::back_inserter(pressed), [&](std::size_t frame) {
            return frame < pads.size() && (pads[frame].buttons & button.bit) != 0;
        });
        if (!pressed.empty()) {
            pieces.push_back(fmt::format("{} on {}", button.name, listed(pressed, "frame", 3)));
        }
    }
    return fmt::to_string(fmt::join(pieces, "; "));
}

std::string Movie::resets_within(std::size_t first, std::size_t last) const {
    const std::span<const std::size_t> within(std::ranges::lower_bound(resets, first),
                                              std::ranges::upper_bound(resets, last));
    return within.empty() ? "" : listed(within, "frame");
}

std::optional<Movie> read_movie(const std::string& name, std::string_view contents) {
    const auto inside = movie_inside(name, contents);
    return inside ? read_unpacked(inside->name, inside->contents) : read_unpacked(name, contents);
}

std::string blank_movie(Format format, const Game& game, const World& world) {
    return format == Format::m64 ? m64::blank(game, game.controller->hardware(world)) : bk2::blank(game);
}

std::string spliced(const std::string& name, std::string_view contents, const Splice& splice) {
    require_within_limit(name, splice.at + splice.pads.size());
    const auto inside = movie_inside(name, contents);
    const std::string_view movie = inside ? inside->contents : contents;
    return movie.starts_with(m64::magic) ? m64::spliced(name, movie, splice) : bk2::spliced(name, movie, splice);
}

void note_origin(Movie& movie, bool from_savestate, bool with_saved_game) {
    movie.from_savestate = from_savestate;
    if (from_savestate) {
        movie.facts.push_back({"start", "savestate"});
        movie.warnings.emplace_back(savestate_warning);
    } else {
        movie.facts.push_back({"start", with_saved_game ? "power-on, with a saved game" : "power-on"});
    }
}

void add_frame(Movie& movie, const Pad& pad, bool has_input) {
    if (has_input && !movie.first_input_frame) {
        movie.first_input_frame = movie.pads.size();
    }
    movie.pads.push_back(pad);
}

void require_header(const std::string& name, std::string_view contents, std::size_t size) {
    if (contents.size() < size) {
        throw Error(fmt::format("{}: the movie is cut short: its header takes {} bytes, and the file has {}", name,
                                size, contents.size()));
    }
}

void require_within_limit(const std::string& name, std::size_t frames) {
    if (frames > most_frames) {
        throw Error(name + ": the movie goes past the limit of 10 million frames");
    }
}

std::uint32_t little_endian(std::string_view bytes) {
    std::uint32_t number = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        number |= std::uint32_t{static_cast<std::uint8_t>(bytes[i])} << (8 * i);
    }
    return number;
}

std::string line_of(std::string_view bytes) {
    constexpr std::size_t longest = 1024;
    std::string line = valid_utf8(bytes.substr(0, std::min(bytes.find('\0'), longest)));
    std::ranges::replace_if(
        line, [](char letter) { return letter == '\r' || letter == '\n' || letter == '\t'; }, ' ');
    return line.erase(line.find_last_not_of(' ') + 1).erase(0, line.find_first_not_of(' '));
}

}  // namespace lockstep::movies
