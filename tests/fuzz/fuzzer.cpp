// libFuzzer's entry points. Usage: fuzzer --target=NAME [libFuzzer's options] [a corpus folder, or inputs to repeat]
#include <algorithm>
#include <iostream>
#include <optional>

#include "fuzz/targets.hpp"
#include "model/error.hpp"

namespace {

std::optional<lockstep::fuzz::Workspace> workspace;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.

/// Chooses the target, and adds its seeds to the corpus. libFuzzer passes over an option with two dashes.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    using namespace lockstep;
    static std::vector<char*> arguments(*argv, *argv + *argc);
    const std::string_view option = arguments.size() > 1 ? arguments[1] : "";
    const std::string_view name = option.substr(option.find('=') + 1);
    const auto target = std::ranges::find(fuzz::all_targets(), name, &fuzz::Target::name);
    if (target == fuzz::all_targets().end()) {
        std::cerr << "--target: " << unknown_name("target", name, names_of(fuzz::all_targets())) << '\n';
        std::exit(2);
    }
    const fuzz::Workspace& made = workspace.emplace(*target);
    if (made.seeds().empty()) {
        std::cout << "skipped: the game's LOCKSTEP_..._ROM is not set\n";
        std::exit(77);
    }
    static std::string corpus = made.folder() / "corpus";
    std::filesystem::create_directory(corpus);
    for (std::size_t i = 0; i < made.seeds().size(); ++i) {
        made.folder().write("corpus/" + std::to_string(i), made.seeds()[i]);
    }
    if (std::error_code absent; !std::filesystem::is_regular_file(arguments.back(), absent)) {
        arguments.push_back(corpus.data());
    }
    *argc = static_cast<int>(arguments.size());
    *argv = arguments.data();
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    if (workspace) {
        workspace->refusal_of({data, size});
    }
    return 0;
}

// NOLINTEND(readability-identifier-naming)
