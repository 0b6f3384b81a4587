#include "check/save.hpp"

#include <fmt/format.h>

#include "formats/file.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

std::string unused_name(const Check& check, const fs::path& folder) {
    for (int number = 1;; ++number) {
        std::string name = fmt::format("{}-{}-{}", check.game->name, check.routine->name, number);
        const auto taken = [&](const char* ending) { return fs::exists(folder / (name + ending)); };
        if (!taken(".json") && !taken(".csv") && !taken(".world.json")) {
            return name;
        }
    }
}

}  // namespace

fs::path save_failure(const Check& check, const fs::path& folder) {
    const std::string name = unused_name(check, folder);
    fs::path path = folder / (name + ".json");
    // The case comes last, so that `test` never finds one without its other files.
    if (const auto* call = std::get_if<SavedCall>(&check.failure->shrunk)) {
        write_file(path, saved_call_text(*call, place_world(*check.game, call->world, path), path));
    } else {
        const auto& play = std::get<FailingPlay>(check.failure->shrunk);
        write_file(folder / (name + ".csv"), play.trace);
        write_file(path, scenario_text(play.scenario, place_world(*check.game, play.scenario.world, path)));
    }
    return path;
}

}  // namespace lockstep
