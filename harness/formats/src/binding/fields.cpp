// The [fields] table of a binding file.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "binding/tables.hpp"
#include "model/error.hpp"

namespace lockstep::binding_file {
namespace {

constexpr std::size_t longest_name = 64;
constexpr std::int64_t farthest_stack_offset = 0xFFFF;

const TomlNode& place_of(const TomlNode& node) {
    const TomlNode* place = nullptr;
    for (const std::string_view key : {"at", "register", "flag", "stack_offset"}) {
        if (const TomlNode* given = node.find(key)) {
            if (place != nullptr) {
                given->fail(fmt::format("a field has one place, and this one has \"{}\" too", place->key()));
            }
            place = given;
        }
    }
    if (place == nullptr) {
        node.fail("it does not say where it is: give one of at, register, flag, stack_offset");
    }
    return *place;
}

void place_in_register(DeclaredField& declared, const TomlNode& place, const cpu::Architecture& architecture) {
    const bool is_flag = place.key() == "flag";
    cpu::RegisterPart part =
        find_part(place, place.text(), place.key(), is_flag ? architecture.flags : architecture.parts);
    declared.location =
        is_flag ? Location::flag(std::string(part.name)) : Location::in_register(std::string(part.name));
    const Type type = declared.field.type;
    const auto width = static_cast<std::uint8_t>(8 * size_of(type));
    if (declared.field.count > 1) {
        (*declared.node)["count"].fail("an array must be in memory or on the stack");
    }
    if ((part.mask() & ~architecture.registers[part.index].free_bits) != 0) {
        place.fail(fmt::format("{} cannot hold a field: a call depends on its value", part.name));
    }
    if (is_flag ? type == Type::f32 : width > std::max<std::uint8_t>(part.bits, 8)) {
        place.fail(fmt::format("the type {} does not fit in {}, which has {} bit{}", name_of(type), part.name,
                               part.bits, part.bits == 1 ? "" : "s"));
    }
    if (part.bits < 8) {
        declared.field.range = {0, (Value{1} << part.bits) - 1};
    }
    // On the VR4300 a narrow value is extended to fill its register.
    if (architecture.kind != cpu::Kind::vr4300) {
        part.bits = std::min(part.bits, width);
    }
    declared.part = part;
}

void read_bit(DeclaredField& declared, const TomlNode& bit) {
    if (declared.field.type == Type::f32 || declared.location.kind == Location::Kind::flag) {
        bit.fail("only an integer in memory or in a register has bits");
    }
    const std::int64_t width = 8 * std::int64_t{size_of(declared.field.type)};
    const std::int64_t bits = declared.in_register() ? std::min<std::int64_t>(declared.part.bits, width) : width;
    declared.location.bit = static_cast<int>(bit.integer(0, bits - 1));
    declared.field.range = {0, 1};
    if (declared.in_register()) {
        declared.part.shift = static_cast<std::uint8_t>(declared.part.shift + *declared.location.bit);
        declared.part.bits = 1;
    }
}

void read_range(DeclaredField& declared, const TomlNode& range) {
    const auto ends = range.pair("[lowest, highest]");
    Field& field = declared.field;
    if (field.type == Type::f32) {
        const RealRange real{ends[0].real(), ends[1].real()};
        if (!std::isfinite(real.low) || !std::isfinite(real.high) || real.low > real.high) {
            range.fail("expected two finite numbers, the lowest first");
        }
        declared.real_range = real;
        field.initial = from_float(std::clamp(0.0F, real.low, real.high));
        return;
    }
    const Range limits = field.limits();
    field.range = {ends[0].integer(limits.low, limits.high), ends[1].integer(limits.low, limits.high)};
    if (field.range->low > field.range->high) {
        range.fail("the range is empty: the lowest value comes first");
    }
    field.initial = std::clamp<Value>(0, field.range->low, field.range->high);
}

}  // namespace

float RealRange::fold(float value) const {
    if (value >= low && value <= high) {
        return value;
    }
    const double length = double{high} - low;
    if (!std::isfinite(value) || length == 0) {
        return std::signbit(value) ? low : high;
    }
    return std::min(high, static_cast<float>(low + std::fmod(std::fabs(double{value}), length)));
}

Type read_type(const TomlNode& node) {
    return static_cast<Type>(node.choice("type", {"u8", "i8", "u16", "i16", "u32", "i32", "f32"}));
}

const std::string& checked_name(const TomlNode& blamed, const std::string& name) {
    const auto is_awkward = [](unsigned char c) { return c < ' ' || c == '/' || c == '\\' || c == '"'; };
    if (name.empty() || name.size() > longest_name || name.starts_with('.') || std::ranges::any_of(name, is_awkward)) {
        blamed.fail(
            fmt::format("{} will not do as a name, which has 1 to {} characters, no slash, quote or control "
                        "character, and no dot first",
                        in_quotes(name), longest_name));
    }
    return name;
}

DeclaredField read_field(const TomlNode& node, const Program& program) {
    node.allow_only({"type", "at", "register", "flag", "stack_offset", "bit", "count", "range"});
    DeclaredField declared{.node = &node};
    Field& field = declared.field;
    field = {.name = checked_name(node, node.key()), .role = Role::argument, .type = read_type(node["type"])};
    if (const TomlNode* count = node.find("count")) {
        field.count = static_cast<std::size_t>(count->integer(1, most_values));
    }
    const TomlNode& place = place_of(node);
    if (place.key() == "at") {
        declared.location = Location::memory(program.place(place));
        program.region_of(place, declared.location.at, declared.size());
        field.about = "at " + program.text(declared.location.at);
    } else if (place.key() == "stack_offset") {
        declared.location = Location::stack(static_cast<std::uint32_t>(place.integer(0, farthest_stack_offset)));
        field.about = fmt::format("at sp+{}", declared.location.at);
    } else {
        place_in_register(declared, place, program.architecture());
        field.about = fmt::format("{} {}", place.key(), declared.location.name);
    }
    if (const TomlNode* bit = node.find("bit")) {
        read_bit(declared, *bit);
        field.about += fmt::format(", bit {}", *declared.location.bit);
    }
    if (const TomlNode* range = node.find("range")) {
        read_range(declared, *range);
    }
    return declared;
}

}  // namespace lockstep::binding_file
