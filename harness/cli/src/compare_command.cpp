#include <array>

#include <fmt/format.h>

#include "commands.hpp"
#include "formats/number.hpp"
#include "formats/scenario_file.hpp"
#include "frame_range.hpp"
#include "games/games.hpp"
#include "report/compare_report.hpp"
#include "report/pages.hpp"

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

HexFiles parse_hex(const std::string& text) {
    // In the order of HexFiles.
    constexpr std::array<std::string_view, 6> names{"", "auto", "original", "port", "both", "none"};
    const auto* name = std::ranges::find(names, text);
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

/// A trace names no world, but the scenario beside it does.
void add_terrain(Film& film, std::filesystem::path trace) {
    const std::filesystem::path beside = trace.replace_extension(".json");
    if (std::error_code absent; film.game == nullptr || !std::filesystem::is_regular_file(beside, absent)) {
        return;
    }
    try {
        if (const Scenario scenario = CaseReader(all_games()).scenario(beside); scenario.game == film.game) {
            film.world = scenario.world;
            film.notes.push_back(fmt::format("The terrain is that of {}.", beside.string()));
        }
    } catch (const Error& error) {
        film.notes.push_back(fmt::format("No terrain: {}", error.what()));
    }
}

}  // namespace

Status execute(const CompareCommand& command, const Context& context) {
    CompareOptions options{.game = command.game.empty() ? nullptr : &find_game(all_games(), command.game),
                           .frames = parse_frame_range("--frames", command.frames),
                           .offset = parse_offset(command.offset),
                           .hex = parse_hex(command.hex),
                           .leniency = context.leniency,
                           .film = !context.report.empty()};
    note_input(command.original);
    note_input(command.port);
    context.reserve_report();
    std::ranges::transform(command.maps, std::back_inserter(options.maps), parse_map);
    if (std::error_code absent; std::filesystem::equivalent(command.original, command.port, absent)) {
        context.say("warning: both traces are the same file, so agreement shows nothing");
    }
    TraceComparison comparison = compare_traces(command.original, command.port, all_games(), options);
    const std::vector<Deviation>& deviations = context.leniency.deviations;
    context.out << (context.json ? report::compare_json(comparison, deviations)
                                 : report::compare_text(comparison, deviations));
    context.write_report([&] {
        add_terrain(comparison.film.value(), command.original);
        return report::compare_page(comparison, context.leniency);
    });
    return comparison.difference || comparison.allowances.has_needless_deviation() ? Status::differed : Status::done;
}

}  // namespace lockstep::cli
