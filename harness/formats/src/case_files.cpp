#include "formats/case_files.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <strings.h>

#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view origin_words = "Recorded from ";

bool has_extension(const fs::path& path, const char* extension) {
    return strcasecmp(path.extension().c_str(), extension) == 0;
}

fs::path unpacked_name(const fs::path& path) {
    return has_extension(path, ".gz") ? fs::path(path).replace_extension() : path;
}

/// Adds the files beside a case's own. Returns what the case calls its world, which is empty for none.
std::string add_files_beside(const fs::path& path, const Game& game, World world, CaseExtras& extras,
                             std::vector<Output>& files) {
    if (world.data && world.path.empty()) {
        files.push_back(world_output(game, world, path));
    }
    if (!extras.real_code.empty()) {
        files.push_back(origin_output(path, extras.real_code));
    }
    if (!extras.trace.empty()) {
        files.push_back(
            {fs::path(path).replace_extension(".csv"), FileKind::trace, Claim::implied, std::move(extras.trace)});
    }
    return world.path.empty()
               ? ""
               : fs::proximate(fs::absolute(world.path), fs::absolute(path).parent_path()).generic_string();
}

}  // namespace

bool is_trace_name(const fs::path& path) {
    return has_extension(unpacked_name(path), ".csv");
}

fs::path scenario_of(const fs::path& trace) {
    return unpacked_name(trace).replace_extension(".json");
}

fs::path trace_beside(const fs::path& scenario) {
    fs::path found;
    std::error_code absent;
    for (const char* extension : {".csv", ".CSV", ".Csv"}) {
        for (const char* packing : {"", ".gz", ".GZ"}) {
            const fs::path trace = fs::path(scenario).replace_extension(extension) += packing;
            if (!fs::exists(trace, absent) || fs::equivalent(trace, found, absent)) {
                continue;
            }
            if (!found.empty()) {
                throw Error(fmt::format("{}: both {} and {} are beside it, so it is not clear which is its trace",
                                        scenario.string(), found.filename().string(), trace.filename().string()));
            }
            found = trace;
        }
    }
    return found.empty() ? fs::path(scenario).replace_extension(".csv") : found;
}

fs::path origin_beside(const fs::path& case_file) {
    return fs::path(case_file).replace_extension(".origin");
}

Output origin_output(const fs::path& case_file, const std::string& real_code) {
    return {origin_beside(case_file), FileKind::origin, Claim::implied, fmt::format("{}{}\n", origin_words, real_code)};
}

void remove_origin(const fs::path& case_file) {
    const fs::path file = origin_beside(case_file);
    if (std::error_code absent; fs::is_regular_file(file, absent)) {
        if (const std::string text = peek_file(file);
            text.starts_with(origin_words) && std::ranges::count(text, '\n') == 1) {
            fs::remove(file, absent);
        }
    }
}

bool is_from_real_code(const fs::path& case_file, std::string_view about) {
    std::error_code absent;
    const auto is_marked = [&](const fs::path& file) { return fs::exists(origin_beside(file), absent); };
    // A link's target is marked in its own folder.
    return about.starts_with(openggf_about) || is_marked(case_file) || is_marked(resolved(case_file)) ||
           is_marked(scenario_of(resolved(trace_beside(case_file))));
}

Output world_output(const Game& game, World& world, const fs::path& case_file) {
    world.path = fs::path(case_file).replace_extension(".world.json");
    return {world.path, FileKind::world, Claim::implied, world_text(game, world)};
}

std::vector<Output> case_files(const Scenario& scenario, const fs::path& path, CaseExtras extras) {
    std::vector<Output> files;
    const std::string world = add_files_beside(path, *scenario.game, scenario.world, extras, files);
    files.push_back({path, FileKind::scenario, extras.claim, scenario_text(scenario, world)});
    return files;
}

std::vector<Output> case_files(const SavedCall& call, const fs::path& path, CaseExtras extras) {
    std::vector<Output> files;
    const std::string world = add_files_beside(path, *call.game, call.world, extras, files);
    files.push_back({path, FileKind::saved_call, extras.claim, saved_call_text(call, world, path)});
    return files;
}

}  // namespace lockstep
