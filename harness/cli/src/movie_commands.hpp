// What `run`, `test`, `import` and `export` do when a whole game plays a movie.
#pragma once

#include "check/replay.hpp"
#include "commands.hpp"
#include "formats/movies/convert.hpp"

namespace lockstep::cli {

/// The options that they share.
struct MovieArguments {
    std::string original;
    std::optional<Range> frames;
    std::string lag;
    std::string core;

    Option original_option(Option::Rules rules = {});
    Option lag_option(Option::Rules rules = {});
    Option core_option(std::string needs = "--original");
};

Status run_movie(const std::string& path, const MovieArguments& arguments, std::span<const std::string> watches,
                 const Context& context);
Status test_on_movies(const std::vector<std::string>& paths, const MovieArguments& arguments, SideChoice& side,
                      const std::string& junit, const Context& context);
Conversion import_from_movie(const std::string& path, const MovieArguments& arguments, const std::string& output,
                             const Context& context);
Conversion export_into_movie(const movies::ExportOptions& options, const MovieArguments& arguments,
                             const Context& context);

/// How every `test` ends: it writes --junit, says what stood in the way of a pass, and gives the status.
Status conclude_test(const TestRun& run, std::vector<std::string> obstacles, const std::string& junit,
                     const Context& context);

}  // namespace lockstep::cli
