// The synthetic recordings that come with the program.
#include <algorithm>

#include <fmt/format.h>

#include "formats/file.hpp"
#include "games/files.hpp"
#include "games/games.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

/// The build folder links to them beside the program. An installed program has them at a fixed distance.
fs::path recordings_folder() {
    const fs::path here = fs::read_symlink("/proc/self/exe").parent_path();
    const fs::path link = here / "included-recordings";
    return fs::weakly_canonical(is_symlink(link) ? link : here / INSTALLED_RECORDINGS);
}

fs::path recordings_of(const std::string& game, bool to_be_updated) {
    if (to_be_updated) {
        throw Error(fmt::format("{}: --update does not rewrite the recordings that come with lockstep", game));
    }
    const fs::path all = recordings_folder();
    if (!is_directory(all)) {
        throw Error(fmt::format("{}: the recordings that come with lockstep are not in {}", game, all.string()));
    }
    if (!is_directory(all / game)) {
        throw Error(fmt::format("{}: no such file or folder, and this game has no recordings", game));
    }
    return all / game;
}

}  // namespace

std::vector<fs::path> with_included_recordings(const std::vector<std::string>& paths, bool to_be_updated) {
    std::vector<fs::path> found;
    for (const std::string& path : paths) {
        const bool names_game = std::ranges::count(all_games(), path, &Game::name) != 0 && !fs::exists(path);
        found.push_back(names_game ? recordings_of(path, to_be_updated) : fs::path(path));
    }
    return found;
}

bool is_included_recording(const fs::path& trace) {
    constexpr std::uintmax_t larger_than_any = 16 * mebibyte;
    if (fs::file_size(trace) > larger_than_any) {
        return false;
    }
    std::string text = peek_file(trace);
    std::erase(text, '\r');  // As git may add on Windows.
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(recordings_folder(), absent)) {
        if (entry.is_regular_file() && entry.file_size() == text.size() && peek_file(entry) == text) {
            return true;
        }
    }
    return false;
}

}  // namespace lockstep
