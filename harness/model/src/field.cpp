#include "model/field.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

namespace lockstep {

std::string_view name_of(Type type) {
    constexpr std::array names{"u8", "i8", "u16", "i16", "u32", "i32", "f32"};
    return names.at(static_cast<std::size_t>(type));
}

void Fields::add(Field field) {
    if (find(field.name) != nullptr) {
        throw std::logic_error("two fields are named " + field.name);
    }
    field.slot = slots_;
    slots_ += field.count;
    fields_.push_back(std::move(field));
}

const Field* Fields::find(std::string_view name) const {
    // Generators look names up for each case, and most that have the right length begin otherwise.
    const auto found = std::ranges::find_if(fields_, [name](const Field& field) {
        return field.name.size() == name.size() && name.starts_with(field.name[0]) && field.name == name;
    });
    return found == fields_.end() ? nullptr : &*found;
}

const Field& Fields::at(std::string_view name) const {
    if (const Field* field = find(name)) {
        return *field;
    }
    throw std::logic_error(fmt::format("no field is named {}", name));
}

const Field& Fields::owner_of(std::size_t slot) const {
    return *std::prev(std::ranges::upper_bound(fields_, slot, {}, &Field::slot));
}

std::string Fields::slot_name(std::size_t slot) const {
    const Field& field = owner_of(slot);
    return field.count == 1 ? field.name : fmt::format("{}[{}]", field.name, slot - field.slot);
}

std::optional<std::size_t> Fields::slot_named(std::string_view name) const {
    const Field* field = find(name) != nullptr ? find(name) : find(name.substr(0, name.find('[')));
    for (std::size_t i = 0; field != nullptr && i < field->count; ++i) {
        if (slot_name(field->slot + i) == name) {
            return field->slot + i;
        }
    }
    return std::nullopt;
}

std::vector<std::size_t> Fields::slots_where(const std::function<bool(std::size_t slot)>& wanted) const {
    std::vector<std::size_t> found;
    for (std::size_t slot = 0; slot < slots_; ++slot) {
        if (wanted(slot)) {
            found.push_back(slot);
        }
    }
    return found;
}

Values Fields::initial_values() const {
    Values values;
    for (const Field& field : fields_) {
        values.insert(values.end(), field.count, field.initial);
    }
    return values;
}

std::string to_text(Type type, Value value) {
    if (type != Type::f32) {
        return fmt::to_string(value);
    }
    // Nine digits also survive a reader that goes through binary64, which the fewest for binary32 may not.
    const float number = to_float(value);
    return std::isfinite(number) ? fmt::format("{:.9g}", number) : to_hex(type, value);
}

std::string to_hex(Type type, Value value) {
    // A value that its type cannot hold is shown whole.
    const Value bits = range_of(type).contains(value) ? value & (range_of(type).high - range_of(type).low) : value;
    const auto magnitude = bits < 0 ? -static_cast<std::uint64_t>(bits) : static_cast<std::uint64_t>(bits);
    return fmt::format("{}0x{:0{}X}", bits < 0 ? "-" : "", magnitude, 2 * size_of(type));
}

}  // namespace lockstep
