#include "formats/movies/movie.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "each_format.hpp"
#include "formats/csv.hpp"
#include "formats/json.hpp"
#include "formats/packed_file.hpp"
#include "model/scenario.hpp"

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
    return bk2::is_movie(name, contents) ? std::optional(Format::bk2) : std::nullopt;
}

std::optional<Movie> read_unpacked(const std::string& name, std::string_view contents) {
    const std::optional<Format> format = format_of(name, contents);
    if (!format) {
        return std::nullopt;
    }
    switch (*format) {
        case Format::m64: return m64::read(name, contents);
        case Format::bk2: return bk2::read(name, contents);
        case Format::gmv: break;
    }
    return gmv::read(name, contents);
}

/// Nothing if the contents are a movie themselves.
std::optional<PackedFile> movie_inside(const std::string& name, std::string_view contents) {
    const auto is_movie = [](const PackedFile& file) { return format_of(file.name, file.contents).has_value(); };
    return is_packed(contents) && !format_of(name, contents) ? file_inside(name, contents, is_movie) : std::nullopt;
}

}  // namespace

std::string_view extension_of(Format format) {
    switch (format) {
        case Format::m64: return ".m64";
        case Format::bk2: return ".bk2";
        case Format::gmv: break;
    }
    return ".gmv";
}

std::optional<Format> format_named_by(const std::filesystem::path& file) {
    const std::string extension = column_name(file.extension().string());
    for (const Format format : {Format::m64, Format::bk2, Format::gmv}) {
        if (extension == extension_of(format)) {
            return format;
        }
    }
    return std::nullopt;
}

bool Movie::is_of(const Game& game) const {
    return game.controller && game.controller->console == console && bare_title(title) == bare_title(game.title);
}

std::optional<Movie> read_movie(const std::string& name, std::string_view contents) {
    const auto inside = movie_inside(name, contents);
    return inside ? read_unpacked(inside->name, inside->contents) : read_unpacked(name, contents);
}

std::string blank_movie(Format format, const Game& game) {
    return format == Format::m64 ? m64::blank(game) : bk2::blank(game);
}

std::string spliced(const std::string& name, std::string_view contents, const Splice& splice) {
    require_within_limit(name, splice.at + splice.pads.size());
    const auto inside = movie_inside(name, contents);
    const std::string_view movie = inside ? inside->contents : contents;
    return movie.starts_with(m64::magic) ? m64::spliced(name, movie, splice) : bk2::spliced(name, movie, splice);
}

void note_origin(Movie& movie, Origin origin) {
    if (origin == Origin::savestate) {
        movie.facts.push_back({"start", "savestate"});
        movie.warnings.emplace_back("the movie starts from a savestate, which lockstep does not read");
    } else {
        movie.facts.push_back({"start", origin == Origin::power_on ? "power-on" : "power-on, with a saved game"});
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
