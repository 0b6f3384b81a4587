#include <sstream>

#include <fmt/format.h>

#include "check/playback.hpp"
#include "commands.hpp"
#include "formats/frame_range.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {
namespace {

/// `all`, or numbers and ranges such as `3,10..14`.
std::vector<Range> parse_frames(const std::string& text, std::size_t frames) {
    if (text == "all") {
        return {{1, static_cast<Value>(frames)}};
    }
    std::vector<Range> ranges;
    std::istringstream parts(text + ',');
    for (std::string part; std::getline(parts, part, ',');) {
        const Range range = parse_frame_range("--explain", part);
        if (part.empty() || range.high < 1 || range.low > static_cast<Value>(frames)) {
            throw Error(fmt::format("--explain: expected frames from 1 to {}, as in 12, 10..14,30 or all; found {}",
                                    frames, in_quotes(part)));
        }
        ranges.push_back(range);
    }
    return ranges;
}

void print_explanations(const Scenario& scenario, const std::string& frames, Playback& playback, std::ostream& out) {
    const std::vector<Range> wanted = parse_frames(frames, scenario.frames());
    while (!playback.over()) {
        const auto next = static_cast<Value>(playback.frame() + 1);
        const bool is_wanted = std::ranges::any_of(wanted, [&](const Range& range) { return range.contains(next); });
        const Values before = playback.now().state;
        std::vector<std::string> why;
        playback.step(is_wanted ? &why : nullptr);
        if (is_wanted) {
            out << report::frame_text(*scenario.game, before, playback, why);
        }
    }
}

Status play(const std::string& path, const std::string& side, const std::optional<std::string>& explain,
            const Context& context) {
    const Scenario scenario = CaseReader(all_games()).scenario(path);
    const auto choice = context.side(side);
    const auto player = entered(choice->require(*scenario.game, scenario.game->frame()).player(), scenario.world);
    Playback playback(scenario, *player);
    if (explain) {
        print_explanations(scenario, *explain, playback, context.out);
    } else {
        write_trace(scenario.game->fields, playback, scenario.game->columns(scenario.world),
                    [&](const std::string& lines) { context.out << lines; });
    }
    const Outcome& last = playback.now().outcome;
    if (last.completed()) {
        return Status::done;
    }
    context.out.flush();
    context.say(fmt::format("{}: stopped at frame {}: {}: {}", path, playback.frame(), last.exit, last.cause));
    return Status::stopped_early;
}

}  // namespace

Status run_command(const Context& context) {
    std::string path;
    std::string side = "reference";
    std::optional<std::string> explain;
    context.parse({file_argument("scenario", path),
                   side_option("--on", side),
                   {"--explain",
                    "FRAMES",
                    "Say why things happened, in place of the trace: 12, 10..14,30 or all",
                    into(explain),
                    {.implied = "all"}}},
                  {Shared::limits});

    try {
        return play(path, side, explain, context);
    } catch (const Skipped& skipped) {
        throw Error(fmt::format("{}: {} skipped it: {}", path, side, skipped.what()));
    }
}

}  // namespace lockstep::cli
