#include <algorithm>

#include "wording.hpp"

namespace lockstep::report {
namespace {

const char* use_of(const UsedPlace& place) {
    return place.written ? "written" : "read";
}

std::string code_text(const std::vector<ListedInstruction>& code) {
    std::string text;
    for (const ListedInstruction& line : code) {
        text += line.after_gap ? "\n" : "";
        text += line.label.empty() ? "" : line.label + ":\n";
        text += line.ran ? fmt::format("  {}  {}\n", line.address, line.text)
                         : fmt::format("  {}  {:<32}  ; never ran\n", line.address, line.text);
    }
    return text;
}

std::string places_text(const std::vector<UsedPlace>& places, const std::string& heading, bool with_bytes) {
    std::vector<Row> rows{{heading, "bytes", "use", "covered by"}};
    for (const UsedPlace& place : places) {
        rows.push_back(
            {place.place, grouped(place.bytes), use_of(place), (place.covered ? "" : "NOT COVERED: ") + place.by});
    }
    for (Row& row : rows) {
        if (!with_bytes) {
            row.erase(row.begin() + 1);
        }
    }
    return places.empty() ? "" : '\n' + table(rows, with_bytes ? "<><<" : "<<<");
}

std::string summary(const Observation& seen) {
    std::uint64_t calls = 0;
    std::vector<std::string> endings;
    for (const auto& [exit, count] : seen.endings) {
        calls += count;
        endings.push_back(fmt::format("{} {}", grouped(count), exit));
    }
    std::string text = fmt::format("\nWatched {}: {}.\n", counted(calls, "call"), fmt::join(endings, ", "));
    for (const auto& [exit, cause] : seen.causes) {
        text += fmt::format("First {}: {}\n", exit, cause);
    }
    const auto uncovered = static_cast<std::uint64_t>(std::ranges::count(seen.memory, false, &UsedPlace::covered) +
                                                      std::ranges::count(seen.registers, false, &UsedPlace::covered));
    return text + (uncovered == 0 ? "The binding covers all that was seen.\n"
                                  : fmt::format("The binding does not cover {}.\n", counted(uncovered, "use")));
}

Json disassembly_json(const Disassembly& one) {
    const auto line_json = [](const ListedInstruction& line) -> Json {
        return {{"address", line.address}, {"label", line.label}, {"text", line.text}, {"ran", line.ran}};
    };
    const auto place_json = [](const UsedPlace& place) {
        Json json{{"place", place.place}};
        if (place.bytes != 0) {
            json["bytes"] = place.bytes;
        }
        json["use"] = use_of(place);
        json["covered_by"] = place.covered ? Json(place.by) : Json();
        return json;
    };
    return {{"game", one.game->name},
            {"routine", one.routine->name},
            {"cpu", one.side->cpu_name()},
            {"side", one.side->name()},
            {"code", json_list(one.seen.code, line_json)},
            {"memory", json_list(one.seen.memory, place_json)},
            {"registers", json_list(one.seen.registers, place_json)},
            {"exits", one.seen.endings}};
}

}  // namespace

std::string disasm_text(std::span<const Disassembly> routines) {
    std::string text;
    for (const Disassembly& one : routines) {
        text += fmt::format("{}{}/{} on {} ({})\n\n", text.empty() ? "" : "\n", one.game->name, one.routine->name,
                            one.side->name(), one.side->cpu_name());
        text += code_text(one.seen.code) + places_text(one.seen.memory, "memory", true) +
                places_text(one.seen.registers, "register", false) + summary(one.seen);
    }
    return printable(text);
}

std::string disasm_json(std::span<const Disassembly> routines) {
    return json_report({{"routines", json_list(routines, disassembly_json)}});
}

}  // namespace lockstep::report
