#include <array>

#include <fmt/format.h>

#include "commands.hpp"
#include "formats/number.hpp"
#include "games/games.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {
namespace {

constexpr Value highest_bit = 31;
constexpr Value largest_offset = Value{1} << 53;

ColumnMap parse_map(const std::string& text) {
    const auto refuse = [&] {
        return Error(fmt::format("--map: expected COLUMN=FIELD, or COLUMN:BIT=FIELD with a bit from 0 to {}; found {}",
                                 highest_bit, in_quotes(text)));
    };
    const std::size_t sign = text.rfind('=');
    if (sign == std::string::npos) {
        throw refuse();
    }
    ColumnMap map{.column = column_name(text.substr(0, sign)), .field = column_name(text.substr(sign + 1))};
    const std::size_t colon = text.rfind(':', sign);
    if (const auto bit = parse_integer(text.substr(colon + 1, sign - colon - 1)); bit && colon != std::string::npos) {
        if (*bit < 0 || *bit > highest_bit) {
            throw refuse();
        }
        map.column = column_name(text.substr(0, colon));
        map.bit = static_cast<unsigned>(*bit);
    }
    if (map.column.empty() || map.field.empty()) {
        throw refuse();
    }
    return map;
}

HexFiles parse_hex_files(const std::string& text) {
    // In the order of HexFiles.
    constexpr std::array<std::string_view, 6> names{"", "auto", "original", "port", "both", "none"};
    const auto* const name = std::ranges::find(names, text);
    if (name == names.end()) {
        throw Error("--hex: " + unknown_name("choice", text, {names.begin() + 1, names.end()}));
    }
    return static_cast<HexFiles>(name - names.begin());
}

Value parse_offset(const std::string& text) {
    const auto offset = parse_integer(text.starts_with('+') ? text.substr(1) : text);
    if (!offset || *offset < -largest_offset || *offset > largest_offset) {
        throw Error("--offset: expected a whole number of frames, as in 2 or -1; found " + in_quotes(text));
    }
    return *offset;
}

}  // namespace

Status compare_command(const Context& context) {
    std::string original;
    std::string port;
    std::vector<std::string> maps;
    std::string hex;
    CompareOptions options;
    context.parse(
        {file_argument("original", original),
         file_argument("port", port),
         {"--game", "GAME", "Whose types to use. Default: the one that fits the original's header",
          [&](const std::string& name) { options.game = name.empty() ? nullptr : &find_game(name); }},
         {"--map", "COLUMN[:BIT]=FIELD", "Read a column, or one bit of it, under another name", &maps, {.list = true}},
         frames_option("Only these; either end may be left out", [&](Range frames) { options.frames = frames; }),
         {"--offset", "N", "Pair the original's frame n with the port's n + N",
          [&](const std::string& text) { options.offset = parse_offset(text); }},
         {"--hex{auto}", "",
          "Bare digits are hex in each file that looks it; or say which: --hex=original, port, both or none", &hex}},
        {Shared::verdict, Shared::force, Shared::report, Shared::json});
    std::ranges::transform(maps, std::back_inserter(options.maps), parse_map);
    options.hex = parse_hex_files(hex);
    options.leniency = context.leniency;
    options.film = !context.report.empty();

    note_input(original);
    note_input(port);
    context.reserve_report();
    if (std::error_code absent; std::filesystem::equivalent(original, port, absent)) {
        context.say("warning: both traces are the same file, so agreement shows nothing");
    }
    const TraceComparison comparison = compare_traces(original, port, all_games(), options);
    context.out << (context.json ? report::compare_json : report::compare_text)(comparison,
                                                                                context.leniency.deviations);
    context.write_report([&] { return report::compare_page(comparison, context.leniency); });
    return comparison.difference || comparison.allowances.has_needless_deviation() ? Status::differed : Status::done;
}

}  // namespace lockstep::cli
