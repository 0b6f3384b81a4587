#include "movie_fit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "games/games.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr std::uint8_t shindou_version = 3;

std::string release_name(const movies::Release& release) {
    const std::string revision = release.version == 0 ? "" : fmt::format(", version {}", release.version);
    switch (release.country) {
        case 'E': return "the US release" + revision;
        case 'J': return release.version == shindou_version ? "the Shindou release" : "the Japanese release" + revision;
        case 'P': return "the European (PAL) release" + revision;
        default: return fmt::format("the release for country code 0x{:02X}", wrap<u8>(release.country));
    }
}

/// A checksum is worked out only after linking, so a build that has symbols stands for its release.
movies::Release release_in_header(const Build& build) {
    constexpr std::size_t checksum = 0x10;
    constexpr std::size_t version = 0x3F;
    const std::uint32_t released = build.country == 'J' ? 0x4EAA3D0E : 0x635A2BFF;
    return {build.symbols ? released : word_at(build.rom, checksum), build.country, build.rom.at(version)};
}

std::string title_in_header(const Build& build) {
    const auto bytes = std::span(build.rom).subspan(0x20, 20);
    const std::string title(bytes.begin(), std::ranges::find(bytes, 0));
    return title.substr(0, title.find_last_not_of(' ') + 1);
}

/// BizHawk records no header, but names a dump as its database does. The checksum is then 0.
std::optional<movies::Release> release_of_movie(const movies::Movie& movie) {
    constexpr auto tags = std::to_array<std::pair<std::string_view, movies::Release>>({
        {"Shindou", {0, 'J', shindou_version}},
        {"(USA)", {0, 'E'}},
        {"(U)", {0, 'E'}},
        {"(Japan)", {0, 'J'}},
        {"(J)", {0, 'J'}},
        {"(Europe)", {0, 'P'}},
        {"(E)", {0, 'P'}},
    });
    if (movie.release) {
        return movie.release;
    }
    for (const auto& [tag, release] : tags) {
        if (movie.title.find(tag) != std::string::npos) {
            return release;
        }
    }
    return std::nullopt;
}

bool fact_has(const movies::Movie& movie, std::string_view name, std::string_view text) {
    return std::ranges::any_of(
        movie.facts, [&](const Fact& fact) { return fact.name == name && fact.value.find(text) != std::string::npos; });
}

/// The cause of a refusal, or empty.
std::string other_game_or_release(const movies::Movie& movie, const Build& build) {
    const movies::Release ours = release_in_header(build);
    const auto theirs = release_of_movie(movie);
    const bool same_image = !build.symbols && theirs && theirs->checksum != 0 && theirs->checksum == ours.checksum;
    if (!same_image && !movie.title.empty() && !movie.is_of(find_game("sm64")) &&
        movie.title != title_in_header(build)) {
        return fmt::format("the movie is of {}, and not of {}", in_quotes(movie.title), build.title);
    }
    if (theirs && theirs->country != 0 && (theirs->country != ours.country || theirs->version != ours.version)) {
        return fmt::format("the movie is of {}, and the ROM is {} of Super Mario 64", release_name(*theirs),
                           release_name(ours));
    }
    return {};
}

std::string_view unplayable_setting(const MovieSource& source, const movies::Movie& movie) {
    if (!source.core.empty()) {
        return "--core does not apply to Super Mario 64, which lockstep plays by itself";
    }
    if (fact_has(movie, "start", "saved game")) {
        return "the movie starts with a saved game, and lockstep powers on with none";
    }
    if (!movie.has_lag()) {
        return source.lag.empty() ? "" : "--lag does not apply to a .m64, which has no lag frames";
    }
    if (movie.from_savestate) {
        return "the movie starts from one of BizHawk's savestates, and lockstep resumes only Mupen's";
    }
    if (source.lag.empty()) {
        return "a .bk2 does not say on which frames the game read the controller. Give --lag LOG, a CSV file with the "
               "columns frame and lag, where lag is 1 in the row after each frame that lagged";
    }
    return {};
}

}  // namespace

std::vector<std::string> require_playable(const MovieSource& source, const Build& build) {
    if (!source.movie || source.movie->console != movies::Console::nintendo_64) {
        throw Error(fmt::format("{}: {} plays only movies for the Nintendo 64", source.path, build.title));
    }
    const movies::Movie& movie = *source.movie;
    for (const std::string& cause :
         {other_game_or_release(movie, build), std::string(unplayable_setting(source, movie))}) {
        if (!cause.empty()) {
            throw Error(fmt::format("{}: {}", source.path, cause));
        }
    }
    std::vector<std::string> warnings;
    const std::uint32_t checksum = release_in_header(build).checksum;
    if (const auto release = release_of_movie(movie); !release || release->country == 0) {
        warnings.push_back(fmt::format("the movie does not name its release; it is played on {}", build.title));
    } else if (release->checksum != 0 && release->checksum != checksum) {
        warnings.push_back(
            fmt::format("the movie was made on a ROM with the checksum {:08X}, and this one has {:08X}; if either is a "
                        "hack, the movie may go out of step",
                        release->checksum, checksum));
    }
    if (movie.others_play) {
        warnings.emplace_back("only the first controller is played; the second turns the camera in the credits");
    }
    return warnings;
}

}  // namespace lockstep::games::sm64
