#include <sstream>

#include <fmt/ranges.h>

#include "check/playback.hpp"
#include "commands.hpp"
#include "formats/scenario_file.hpp"
#include "formats/state_json.hpp"
#include "frame_range.hpp"
#include "games/games.hpp"
#include "report/text.hpp"
#include "sides/sides.hpp"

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

std::string value_text(const Field& field, Value value) {
    const auto named = std::ranges::find(field.names, value, &NamedValue::value);
    return named != field.names.end() ? named->name : to_text(field.type, value);
}

std::string explain_frame(const Game& game, Playback& playback) {
    const Values before = playback.now().state;
    std::vector<std::string> why;
    playback.step(&why);
    const std::vector<std::string> input = input_members(game, playback.last_input());
    std::string text =
        fmt::format("frame {}{}{}\n", playback.frame(), input.empty() ? "" : "  ", fmt::join(input, ", "));
    for (const std::string& line : why) {
        text += fmt::format("  {}\n", line);
    }
    std::vector<std::string> changes;
    for (std::size_t slot = 0; slot < before.size(); ++slot) {
        if (const Value after = playback.now().state[slot]; after != before[slot]) {
            const Field& field = game.fields.owner_of(slot);
            changes.push_back(fmt::format("{} {} -> {}", game.fields.slot_name(slot), value_text(field, before[slot]),
                                          value_text(field, after)));
        }
    }
    return changes.empty() ? text : text + "  changed:\n" + report::wrapped(changes, "    ");
}

void print_explanations(const Scenario& scenario, const std::string& frames, Playback& playback, std::ostream& out) {
    const std::vector<Range> wanted = parse_frames(frames, scenario.frames());
    while (!playback.over()) {
        const auto next = static_cast<Value>(playback.frame() + 1);
        if (std::ranges::any_of(wanted, [&](const Range& range) { return range.contains(next); })) {
            out << explain_frame(*scenario.game, playback);
        } else {
            playback.step();
        }
    }
}

}  // namespace

Status execute(const RunCommand& command, const Context& context) try {
    const Scenario scenario = CaseReader(all_games()).scenario(command.scenario);
    const auto choice = context.side(command.side);
    const auto player = choice->require(*scenario.game, scenario.game->frame()).player();
    player->enter(scenario.world);
    Playback playback(scenario, *player);
    if (command.explain) {
        print_explanations(scenario, *command.explain, playback, context.out);
    } else {
        write_trace(scenario.game->fields, playback, scenario.game->columns(scenario.world),
                    [&](const std::string& lines) { context.out << lines; });
    }
    const Outcome& last = playback.now().outcome;
    if (last.completed()) {
        return Status::done;
    }
    context.out.flush();
    context.say(
        fmt::format("{}: stopped at frame {}: {}: {}", command.scenario, playback.frame(), last.exit, last.cause));
    return Status::stopped_early;
} catch (const Skipped& skipped) {
    throw Error(fmt::format("{}: {} skipped it: {}", command.scenario, command.side, skipped.what()));
}

}  // namespace lockstep::cli
