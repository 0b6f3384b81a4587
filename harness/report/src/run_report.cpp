#include <algorithm>

#include <fmt/format.h>

#include "report/reports.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

std::string name_or_number(const Field& field, Value value) {
    const auto named = std::ranges::find(field.names, value, &NamedValue::value);
    return named != field.names.end() ? named->name : to_text(field.type, value);
}

}  // namespace

std::string frame_text(const Game& game, const Values& before, const Playback& playback,
                       const std::vector<std::string>& why) {
    const std::string input = members_text(json_of(game, playback.last_input()));
    std::string text = fmt::format("frame {}{}{}\n", playback.frame(), input.empty() ? "" : "  ", input);
    for (const std::string& line : why) {
        text += fmt::format("  {}\n", line);
    }
    std::vector<std::string> changes;
    for (std::size_t slot = 0; slot < before.size(); ++slot) {
        if (const Value after = playback.now().state[slot]; after != before[slot]) {
            const Field& field = game.fields.owner_of(slot);
            changes.push_back(fmt::format("{} {} -> {}", game.fields.slot_name(slot),
                                          name_or_number(field, before[slot]), name_or_number(field, after)));
        }
    }
    return changes.empty() ? text : text + "  changed:\n" + wrapped(changes, "    ");
}

}  // namespace lockstep::report
