#include "report/disasm_report.hpp"

#include <algorithm>

#include "report/json_text.hpp"
#include "report/text.hpp"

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

std::string routine_json(const Disassembly& one) {
    const auto line_json = [](const ListedInstruction& line) {
        return JsonObject()
            .text("address", line.address)
            .text("label", line.label)
            .text("text", line.text)
            .plain("ran", line.ran)
            .str();
    };
    const auto place_json = [](const UsedPlace& place) {
        JsonObject object;
        object.text("place", place.place);
        if (place.bytes != 0) {
            object.plain("bytes", place.bytes);
        }
        return object.text("use", use_of(place))
            .raw("covered_by", place.covered ? json_string(place.by) : "null")
            .str();
    };
    JsonObject endings;
    for (const auto& [exit, count] : one.seen.endings) {
        endings.plain(exit, count);
    }
    return JsonObject()
        .text("game", one.game->name)
        .text("routine", one.routine->name)
        .text("cpu", one.side->cpu_name())
        .text("side", one.side->name())
        .raw("code", json_array(one.seen.code, line_json))
        .raw("memory", json_array(one.seen.memory, place_json))
        .raw("registers", json_array(one.seen.registers, place_json))
        .raw("exits", endings.str())
        .str();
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
    return JsonObject().raw("routines", json_array(routines, routine_json)).line();
}

}  // namespace lockstep::report
