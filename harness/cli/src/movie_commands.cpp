#include "movie_commands.hpp"

#include "check/movie_conversion.hpp"
#include "check/movie_trace.hpp"
#include "games/games.hpp"
#include "report/movie_page.hpp"
#include "report/progress_bar.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {
namespace {

MovieOptions with_progress(const MovieArguments& arguments, report::ProgressBar& bar) {
    const auto progress = [&bar, played = std::uint64_t{0}](std::size_t row, std::size_t last) mutable {
        bar.update(static_cast<double>(row) / static_cast<double>(last), ++played, "");
    };
    return {.lag = arguments.lag, .core = arguments.core, .progress = progress};
}

}  // namespace

Option MovieArguments::original_option(Option::Rules rules) {
    return {"--original", "SIDE", "Play the movie in this whole game: rom:FILE, or stub", &original, std::move(rules)};
}

Option MovieArguments::lag_option(Option::Rules rules) {
    return {"--lag", "LOG", "The emulator's log of which frames of a .bk2 or .gmv lagged", &lag, std::move(rules)};
}

Option MovieArguments::core_option(std::string needs) {
    return {"--core",
            "FILE",
            "Find the lag with this libretro core, in place of a log",
            &core,
            {.needs = std::move(needs), .excludes = "--lag"}};
}

Status run_movie(const std::string& path, const MovieArguments& arguments, std::span<const std::string> watches,
                 const Context& context) {
    const auto original = context.side(arguments.original);
    report::ProgressBar bar(context.err, "frames");
    MoviePlayback movie(path, *original, with_progress(arguments, bar));
    std::size_t warned = 0;
    const auto warn = [&] {
        if (const std::vector<std::string> warnings = movie.warnings(); warnings.size() > warned) {
            bar.wipe();
            context.warn(std::span(warnings).subspan(std::exchange(warned, warnings.size())));
        }
    };
    try {
        write_movie_trace(movie, arguments.frames.value_or(all_frames), watches, [&](const std::string& line) {
            warn();
            bar.make_way_for_output();
            if (!(context.out << line)) {
                throw Error("cannot write the trace to standard output");
            }
        });
        return Status::done;
    } catch (const GameStopped& stop) {
        warn();
        bar.wipe();
        context.out.flush();
        context.say(stop.what());
        return Status::stopped_early;
    }
}

Status test_on_movies(const std::vector<std::string>& paths, const MovieArguments& arguments, SideChoice& side,
                      const std::string& junit, const Context& context) {
    const auto original = context.side(arguments.original);
    const MovieTest test = [&] {
        report::ProgressBar bar(context.err, "frames");
        return test_movies(paths, arguments.frames.value_or(all_frames), *original, side, with_progress(arguments, bar),
                           context.leniency);
    }();
    context.warn(test.warnings);
    context.out << (context.json ? report::movie_json(test) : report::movie_text(test));
    context.write_report([&] {
        MovieFilmer filmer(*original, side, {.lag = arguments.lag, .core = arguments.core}, context.leniency);
        return report::movie_page(test, filmer, context.leniency);
    });
    return conclude_test(test.run, test.run.obstacles(), junit, context);
}

Conversion import_from_movie(const std::string& path, const MovieArguments& arguments, const std::string& output,
                             const Context& context) {
    const auto original = context.side(arguments.original);
    report::ProgressBar bar(context.err, "frames");
    MoviePlayback movie(path, *original, with_progress(arguments, bar));
    context.outputs.reserve(output, FileKind::scenario);
    return import_real_play(movie, arguments.frames.value_or(all_frames), output);
}

Conversion export_into_movie(const movies::ExportOptions& options, const MovieArguments& arguments,
                             const Context& context) {
    const auto original = context.side(arguments.original);
    report::ProgressBar bar(context.err, "frames");
    return export_to_real_play(options, all_games(), *original, with_progress(arguments, bar));
}

}  // namespace lockstep::cli
