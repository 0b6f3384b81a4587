#include "check/save.hpp"

#include <fmt/format.h>

#include "formats/case_files.hpp"

namespace lockstep {

std::filesystem::path save_failure(const Check& check, const Reproducer& reproducer,
                                   const std::filesystem::path& folder) {
    return Outputs::write_numbered([&](int number) {
        const auto path = folder / fmt::format("{}-{}-{}.json", check.game->name, check.routine->name, number);
        if (const auto* call = std::get_if<SavedCall>(&reproducer)) {
            return case_files(*call, path, {.real_code = check.original->real_code()});
        }
        const auto& play = std::get<FailingPlay>(reproducer);
        return case_files(play.scenario, path, {play.trace, check.original->real_code()});
    });
}

}  // namespace lockstep
