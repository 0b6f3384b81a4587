#include "sides/port_files.hpp"

#include <fmt/format.h>

#include "formats/checksum.hpp"
#include "formats/file.hpp"
#include "port/file_watch.hpp"
#include "port/port_side.hpp"
#include "sides/sides.hpp"

namespace lockstep {
namespace {

/// Each field at its default, and at each end of its range.
void exercise(const std::string& side_name, const Game& game, const Routine& routine) try {
    SideChoice choice(side_name, {});
    const auto caller = choice.require(game, routine).caller(routine);
    caller->prepare({}, 1);
    std::vector<Result> cases(3, {.state = routine.fields.initial_values()});
    for (std::size_t slot = 0; slot < routine.fields.slots(); ++slot) {
        cases[1].state[slot] = routine.fields.owner_of(slot).limits().low;
        cases[2].state[slot] = routine.fields.owner_of(slot).limits().high;
    }
    caller->call_all(cases);
} catch (const Error&) {
    // The check will meet that too, and report it.
}

FileCrcs watch_once(const std::string& side_name, const Game& game, const Routine& routine) {
    std::set<std::filesystem::path> files = files_read_by([&] { exercise(side_name, game, routine); });
    if (side_name.starts_with(lib_prefix)) {
        // What a host reads with no library to load is lockstep's own.
        for (const auto& own : files_read_by([&] { exercise("lib:/dev/null", game, routine); })) {
            files.erase(own);
        }
    }
    // A script may load those beside it only for rare inputs.
    for (const std::filesystem::path& script : files_named_by(side_name)) {
        std::error_code unreadable;
        for (const auto& entry : std::filesystem::directory_iterator(resolved(script).parent_path(), unreadable)) {
            if (script.has_extension() && entry.path().extension() == script.extension() && entry.is_regular_file()) {
                files.insert(entry);
            }
        }
    }
    FileCrcs crcs;
    for (const std::filesystem::path& file : files) {
        // The loader's index changes with every package that is installed. What it leads to is listed anyway.
        if (std::error_code gone; file.filename() == "ld.so.cache" || std::filesystem::is_empty(file, gone)) {
            continue;
        }
        const std::filesystem::path nearby = std::filesystem::proximate(file);
        try {
            crcs[*nearby.begin() == ".." ? file : nearby] = crc_of(bytes_of(peek_file(file, 8 * largest_file)));
        } catch (const Error&) {
            // The port cannot have read it either, or it is gone with the port.
        }
    }
    return crcs;
}

}  // namespace

FileCrcs files_of_port(const std::string& side_name, const Game& game, const Routine& routine) try {
    if (words_of_port(side_name).empty()) {
        return {};
    }
    // The first run fills any cache, and a file that changes from run to run is no part of the port.
    const FileCrcs first = watch_once(side_name, game, routine);
    FileCrcs second = watch_once(side_name, game, routine);
    std::erase_if(second,
                  [&](const auto& file) { return first.contains(file.first) && first.at(file.first) != file.second; });
    return second;
} catch (const Error& error) {
    throw Error(
        fmt::format("--checkpoint: cannot see which files {} reads, and so could not tell if it had changed: {}",
                    side_name, error.what()));
}

}  // namespace lockstep
