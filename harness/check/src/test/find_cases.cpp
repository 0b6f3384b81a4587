#include "test/find_cases.hpp"

#include <set>

#include <fmt/format.h>
#include <strings.h>

#include "formats/case_files.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

/// To open a pipe is to wait for it.
bool may_be_a_case(const fs::path& path) {
    std::error_code ignored;
    return strcasecmp(path.extension().c_str(), ".json") == 0 && !path.filename().string().starts_with('.') &&
           !fs::is_other(path, ignored);
}

std::set<fs::path> search_folder(const fs::path& top) {
    std::set<fs::path> found;
    std::set<fs::path> entered;
    for (std::set<fs::path> waiting{top}; !waiting.empty();) {
        const fs::path folder = waiting.extract(waiting.begin()).value();
        if (!entered.insert(fs::canonical(folder)).second) {
            continue;
        }
        std::error_code error;
        for (fs::directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error)) {
            if (std::error_code unknown; entry->is_directory(unknown)) {
                waiting.insert(*entry);
            } else if (may_be_a_case(*entry)) {
                found.insert(*entry);
            }
        }
        if (error) {
            throw Error(fmt::format("{}: cannot search this folder: {}", folder.string(), error.message()));
        }
    }
    return found;
}

}  // namespace

std::vector<CaseFile> find_cases(std::span<const fs::path> paths) {
    std::vector<CaseFile> cases;
    for (const fs::path& path : paths) {
        if (std::error_code absent; !fs::is_directory(path, absent)) {
            cases.push_back({is_trace_name(path) ? scenario_of(path) : path, true});
            continue;
        }
        for (const fs::path& file : search_folder(path)) {
            cases.push_back({file, false});
        }
    }
    return cases;
}

}  // namespace lockstep
