#include "compare/columns.hpp"

#include <algorithm>

#include <fmt/ranges.h>

namespace lockstep {
namespace {

std::vector<std::string_view> both(const std::vector<std::string>& some, const std::vector<std::string>& others) {
    std::set<std::string_view> names(some.begin(), some.end());
    names.insert(others.begin(), others.end());
    return {names.begin(), names.end()};
}

/// A map is for whichever file has its column. If both do, one that has the field already is left alone.
void apply_map(const ColumnMap& map, LoggedTrace& original, LoggedTrace& port) {
    const auto needs = [&](const LoggedTrace& file) {
        return file.has_written(map.column) && !file.has_written(map.field);
    };
    if (!original.has_written(map.column) && !port.has_written(map.column)) {
        throw Error("--map: " + unknown_name("column", map.column, both(original.header(), port.header())));
    }
    const bool either_needs = needs(original) || needs(port);
    for (LoggedTrace* file : {&original, &port}) {
        if (either_needs ? needs(*file) : file->has_written(map.column)) {
            file->apply(map);
        }
    }
}

void apply_maps(const std::vector<ColumnMap>& maps, LoggedTrace& original, LoggedTrace& port) {
    for (const ColumnMap& map : maps) {
        apply_map(map, original, port);
    }
    for (const ColumnMap& map : maps) {
        if (map.field != frame_column && !(original.has(map.field) && port.has(map.field))) {
            const std::vector<std::string> names = (original.has(map.field) ? port : original).names();
            throw Error(fmt::format("--map {}={}: the {} has no such column to compare it with: {}", map.column,
                                    map.field, original.has(map.field) ? "port" : "original",
                                    unknown_name("column", map.field, {names.begin(), names.end()})));
        }
    }
}

void choose_radix(HexFiles hex, LoggedTrace& original, LoggedTrace& port, TraceComparison& result) {
    const bool by_looks = hex == HexFiles::whichever;
    result.original.hex =
        hex == HexFiles::both || hex == HexFiles::original || (by_looks && (original.looks_hex() || !port.looks_hex()));
    result.port.hex =
        hex == HexFiles::both || hex == HexFiles::port || (by_looks && (port.looks_hex() || !original.looks_hex()));
    const Radix otherwise = by_looks || hex == HexFiles::unstated ? Radix::unstated : Radix::decimal;
    original.set_radix(result.original.hex ? Radix::hex : otherwise);
    port.set_radix(result.port.hex ? Radix::hex : otherwise);
}

/// The original's first, and then any whose bits are mapped in the original but that the port has whole.
std::vector<std::string> shared_names(const LoggedTrace& original, const LoggedTrace& port) {
    std::vector<std::string> shared;
    std::set<std::string> keys;
    for (const std::vector<std::string>& names : {original.names(), original.header()}) {
        for (const std::string& name : names) {
            if (name != frame_column && keys.insert(column_key(name)).second && original.has(name) && port.has(name)) {
                shared.push_back(name);
            }
        }
    }
    return shared;
}

GameGuess choose_game(const LoggedTrace& original, const LoggedTrace& port, std::span<const Game> games,
                      const CompareOptions& options) {
    if (options.game != nullptr) {
        return {options.game, true};
    }
    std::vector<SeenColumn> columns = original.seen();
    for (SeenColumn& column : columns) {
        column.shared = port.has(column.name);
    }
    return guess_game(columns, games);
}

/// A game that is only a guess must not hide a difference in another game's log.
Reading reading_of(const std::string& name, const GameGuess& guess, const LoggedTrace& original) {
    const Field* field = field_for(guess.game, name);
    if (field == nullptr || guess.sure) {
        return {field};
    }
    return {.field = field,
            .keeps_digits = field->type == Type::f32,
            .keeps_bits = field->modelled_bits && !original.shows_usual_bits(name, *field)};
}

}  // namespace

bool names_column(std::string_view given, std::string_view column) {
    return same_column(column_name(given), without_index(column));
}

void choose_columns(LoggedTrace& original, LoggedTrace& port, std::span<const Game> games,
                    const CompareOptions& options, TraceComparison& result) {
    const Leniency& leniency = options.leniency;
    const auto ignored = [&](std::string_view name) {
        return std::ranges::any_of(leniency.ignored,
                                   [&](const std::string& given) { return names_column(given, name); });
    };
    apply_maps(options.maps, original, port);
    const std::vector<std::string> original_names = original.names();
    const std::vector<std::string> port_names = port.names();
    const GameGuess guess = choose_game(original, port, games, options);
    result.game = guess.game;
    const std::vector<std::string_view> names = both(original_names, port_names);
    for (const auto& named : leniency.named_fields()) {
        const auto is_named = [&](std::string_view column) { return names_column(named.second, column); };
        if (field_for(result.game, column_name(named.second)) == nullptr && std::ranges::none_of(names, is_named)) {
            throw Error(fmt::format("{}: {}", named.first, unknown_name("column", named.second, names)));
        }
    }

    const std::vector<std::string> shared = shared_names(original, port);
    const auto is_known = [&](const std::string& name) {
        return result.game != nullptr ? field_for(result.game, name) != nullptr : is_field_of_any(games, name);
    };
    const bool any_known = std::ranges::any_of(shared, is_known);
    for (const std::string& name : shared) {
        if (!ignored(name)) {
            Reading reading = reading_of(name, guess, original);
            reading.may_be_text = any_known && !is_known(name);
            const Field* field = reading.field;
            result.columns.push_back({field != nullptr && field->count == 1 ? field->name : name, field});
            original.select(name, reading);
            port.select(name, reading);
        }
    }
    if (result.columns.empty()) {
        throw Error(shared.empty() ? fmt::format("nothing was compared: the traces share no column. {} has {}; {} has "
                                                 "{}. --map COLUMN=FIELD pairs two",
                                                 result.original.name, fmt::join(original_names, ", "),
                                                 result.port.name, fmt::join(port_names, ", "))
                                   : "nothing was compared: every column that the traces share is ignored");
    }
    if (!ignored(frame_column) && original.has(frame_column)) {
        original.select_frame();
        result.paired_by_frame = port.has(frame_column);
    }
    if (result.paired_by_frame) {
        port.select_frame();
    }
    result.original.own_columns = original.unselected();
    result.port.own_columns = port.unselected();
    for (const std::string_view name : both(result.original.own_columns, result.port.own_columns)) {
        result.allowances.not_compared.emplace(name);
    }
    choose_radix(options.hex, original, port, result);
}

}  // namespace lockstep
