#include "check/movie_trace.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/ranges.h>

#include "formats/number.hpp"
#include "formats/trace_file.hpp"

namespace lockstep {
namespace {

std::string without_blanks(std::string text) {
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t'; });
    return text;
}

/// The decompilations' `s16` is taken too.
Type watched_type(const std::string& given) {
    std::string name = column_name(given);
    name = name.starts_with('s') ? 'i' + name.substr(1) : name;
    std::vector<std::string_view> names;
    for (const Type type : {Type::u8, Type::i8, Type::u16, Type::i16, Type::u32, Type::i32, Type::f32}) {
        if (names.emplace_back(name_of(type)) == name) {
            return type;
        }
    }
    throw Error(unknown_name("type", given, names));
}

/// What the text can mean. Memory maps give addresses in bare hex, and Spectrum listings in decimal.
std::vector<cpu::Address> readings_of(std::string_view text) {
    const std::size_t prefix = text.starts_with("0x") || text.starts_with("0X") ? 2 : text.starts_with('$') ? 1 : 0;
    std::vector<cpu::Address> readings;
    if (const auto hex = parse_all<cpu::Address>(text.substr(prefix), 16)) {
        readings.push_back(*hex);
    }
    if (const auto decimal = parse_all<cpu::Address>(text); decimal && std::ranges::count(readings, *decimal) == 0) {
        readings.push_back(*decimal);
    }
    return readings;
}

cpu::Address only_reading(std::span<const cpu::Address> readings, std::string_view text) {
    if (readings.size() != 1) {
        throw Error(readings.empty()
                        ? "expected a number, found " + in_quotes(text)
                        : fmt::format("{0} may be hex or decimal; write 0x{0} or 0x{1:X}", text, readings[1]));
    }
    return readings[0];
}

std::string extents_of_ram(const cpu::Memory& memory) {
    std::vector<std::string> extents;
    for (const cpu::Region& region : memory.regions()) {
        if (region.writable) {
            extents.push_back(fmt::format("0x{:X} to 0x{:X}", region.at, region.at + region.size - 1));
        }
    }
    return fmt::to_string(fmt::join(extents, ", "));
}

Variable locate(const std::string& place, std::optional<Type> type, const WholeGame& game) {
    const std::size_t plus = std::min(place.find('+'), place.size());
    const std::string base = place.substr(0, plus);
    const std::string added = plus == place.size() ? "0" : place.substr(plus + 1);
    const cpu::Address offset = only_reading(readings_of(added), added);

    const std::optional<Variable> symbol = game.variable(base);
    std::vector<cpu::Address> bases = symbol ? std::vector{symbol->address} : readings_of(base);
    if (bases.empty()) {
        throw Error(fmt::format("{} is no address, and no symbol that lockstep knows in this game", in_quotes(base)));
    }
    type = type || !symbol || offset != 0 ? type : symbol->type;
    if (!type) {
        throw Error(fmt::format("say what is there, as in {}:u16 or :f32", place));
    }
    const cpu::Memory& memory = game.memory();
    const auto ram_at = [&](cpu::Address at) {
        const cpu::Region* region = memory.region_of(at + offset, size_of(*type));
        return region != nullptr && region->writable ? region : nullptr;
    };
    std::erase_if(bases, [&](cpu::Address at) { return ram_at(at) == nullptr; });
    if (bases.empty()) {
        throw Error("it is outside the game's RAM, which is " + extents_of_ram(memory));
    }
    // Of two readings, one that reaches RAM only through a mirror is not meant.
    if (bases.size() > 1 && bases[0] - ram_at(bases[0])->at >= ram_at(bases[0])->size) {
        bases.erase(bases.begin());
    }
    return {only_reading(bases, base) + offset, type};
}

bool is_plain_name(std::string_view name) {
    const auto is_plain = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
    };
    return !name.empty() && std::ranges::all_of(name, is_plain);
}

}  // namespace

Value Watch::in(const cpu::Memory& memory) const {
    return wrap_to(type, memory.decode(memory.bytes(address, size_of(type))));
}

Watch locate_watch(const std::string& text, const WholeGame& game) {
    std::string place = without_blanks(text);
    std::optional<Type> type;
    if (const std::size_t colon = place.rfind(':'); colon != std::string::npos) {
        type = watched_type(place.substr(colon + 1));
        place.erase(colon);
    }
    const Variable variable = locate(place, type, game);
    return {"", variable.address, variable.type.value()};
}

Watch parse_watch(const std::string& text, const WholeGame& game) try {
    const std::string bare = without_blanks(text);
    const std::size_t sign = bare.find('=');
    const std::string name = bare.substr(0, sign == std::string::npos ? bare.rfind(':') : sign);
    if (!is_plain_name(name)) {
        throw Error("expected a symbol, or NAME=ADDRESS:TYPE with a name of letters, digits and _");
    }
    Watch watch = locate_watch(sign == std::string::npos ? bare : bare.substr(sign + 1), game);
    watch.name = name;
    return watch;
} catch (const Error& error) {
    throw Error(fmt::format("--watch {}: {}", in_quotes(text), error.what()));
}

void write_movie_trace(MoviePlayback& movie, Range rows, std::span<const std::string> watches,
                       const std::function<void(const std::string&)>& write) {
    const WholeGame& whole = movie.whole();
    Fields fields = movie.game().fields;
    const std::size_t first_extra = fields.slots();
    std::ranges::for_each(whole.extras(), [&](const Field& field) { fields.add(field); });
    const std::size_t first_watch = fields.slots();
    std::vector<Watch> watched;
    for (const std::string& text : watches) {
        const Watch& watch = watched.emplace_back(parse_watch(text, whole));
        const auto is_it = [&](std::string_view name) { return same_column(name, column_name(watch.name)); };
        if (is_it(frame_column) || std::ranges::any_of(names_of(fields), is_it)) {
            throw Error(fmt::format("--watch {}: the name {} is taken; give another", in_quotes(text), watch.name));
        }
        fields.add({.name = watch.name, .type = watch.type});
    }
    std::vector<std::size_t> columns = whole.columns();
    for (std::size_t slot = first_extra; slot < fields.slots(); ++slot) {
        columns.push_back(slot);
    }

    const auto last = std::min(static_cast<std::size_t>(rows.high), movie.length());
    if (last < whole.first_row()) {
        throw Error(fmt::format("{}: with this log, the game has no row before {}", movie.name(), whole.first_row()));
    }
    movie.expect_to_reach(last);
    movie.seek(std::max(static_cast<std::size_t>(rows.low), whole.first_row()));
    write(trace_header(fields, columns));
    for (Values row(fields.slots());; movie.step()) {
        whole.read(std::span(row).first(first_extra), std::span(row).subspan(first_extra, first_watch - first_extra));
        for (std::size_t i = 0; i < watched.size(); ++i) {
            row[first_watch + i] = watched[i].in(whole.memory());
        }
        write(trace_row(fields, columns, movie.row(), row));
        if (movie.row() == last) {
            return;
        }
    }
}

}  // namespace lockstep
