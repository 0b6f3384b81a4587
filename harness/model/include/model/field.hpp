// Named, typed values: all that the harness knows of a game's state.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// An integer as it is, so that a missed wrap shows; a float as its 32 bits, so that it compares by them.
using Value = std::int64_t;
using Values = std::vector<Value>;

constexpr Value from_float(float number) {
    return std::bit_cast<std::uint32_t>(number);
}
constexpr float to_float(Value value) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(value));
}

// g++ takes these scoped names to shadow core's integer types.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
enum class Type { u8, i8, u16, i16, u32, i32, f32 };
#pragma GCC diagnostic pop

constexpr double number_of(Type type, Value value) {
    return type == Type::f32 ? to_float(value) : static_cast<double>(value);
}

struct Range {
    Value low;
    Value high;

    constexpr bool contains(Value value) const { return value >= low && value <= high; }
};

constexpr std::uint32_t size_of(Type type) {
    return type == Type::f32 ? 4 : 1U << (static_cast<unsigned>(type) / 2);
}
constexpr bool is_signed(Type type) {
    return type == Type::i8 || type == Type::i16 || type == Type::i32;
}

constexpr Range range_of(Type type) {
    const Value count = Value{1} << (8 * size_of(type));
    return is_signed(type) ? Range{-count / 2, count / 2 - 1} : Range{0, count - 1};
}

/// The low bits of `value`, read as `type`.
constexpr Value wrap_to(Type type, Value value) {
    const Range range = range_of(type);
    return ((value - range.low) & (range.high - range.low)) + range.low;
}

std::string_view name_of(Type type);

enum class Role {
    column,    ///< State that a trace shows.
    derived,   ///< A column that is compared but never set.
    hidden,    ///< State that is no column.
    argument,  ///< An argument or result of one routine.
};

struct NamedValue {
    std::string name;
    Value value;
};

struct Field {
    std::string name;
    std::string about;  ///< Its meaning and unit, for `lockstep list`.
    Role role = Role::column;
    std::optional<Range> range;     ///< Of a starting value, if narrower than the type. Not for floats.
    Value initial = 0;              ///< What a start that leaves it out gets, before Game::complete_start.
    std::vector<NamedValue> names;  ///< A start may use these, and generated cases mostly do.
    Type type = Type::u8;
    std::size_t count = 1;  ///< More than one makes an array.
    bool read = true;       ///< By the routine that lists it.
    bool written = true;
    bool angle = false;                  ///< Its type spans one turn, so signed and unsigned are the same direction.
    bool added = false;                  ///< Since the first release, so a port that declares nothing does not know it.
    std::optional<Value> modelled_bits;  ///< If the game keeps other bits here too, which its logs then have.
    std::size_t slot = 0;                ///< Where its values begin in a state. Set by Fields::add.

    Range limits() const { return range.value_or(range_of(type)); }

    template <class T>
    std::span<T> in(std::span<T> state) const {
        return state.subspan(slot, count);
    }
};

/// The layout of a state, which is the values of each field in turn.
class Fields {
public:
    void add(Field field);

    const Field* find(std::string_view name) const;
    /// Throws std::logic_error if there is none.
    const Field& at(std::string_view name) const;
    const Field& owner_of(std::size_t slot) const;

    std::vector<const Field*> where(const auto& wanted) const {
        std::vector<const Field*> found;
        for (const Field& field : fields_) {
            if (wanted(field)) {
                found.push_back(&field);
            }
        }
        return found;
    }

    /// In rising order.
    std::vector<std::size_t> slots_where(const std::function<bool(std::size_t slot)>& wanted) const;

    /// `x`, or `attributes[3]`.
    std::string slot_name(std::size_t slot) const;
    std::optional<std::size_t> slot_named(std::string_view name) const;
    std::size_t slots() const { return slots_; }
    Values initial_values() const;

    std::size_t size() const { return fields_.size(); }
    const Field& operator[](std::size_t index) const { return fields_[index]; }
    auto begin() const { return fields_.begin(); }
    auto end() const { return fields_.end(); }

private:
    std::vector<Field> fields_;
    std::size_t slots_ = 0;
};

/// A state's values by name.
class StateView {
public:
    StateView(const Fields& fields, std::span<Value> values) : fields_(&fields), values_(values) {}

    bool has(std::string_view name) const { return fields_->find(name) != nullptr; }
    Value& operator[](std::string_view name) const { return values_[fields_->at(name).slot]; }
    std::span<Value> array(std::string_view name) const { return fields_->at(name).in(values_); }
    float real(std::string_view name) const { return to_float((*this)[name]); }
    void set_real(std::string_view name, float number) const { (*this)[name] = from_float(number); }

private:
    const Fields* fields_;
    std::span<Value> values_;
};

/// Decimal. A float has enough digits to read back to its bits, or is its bits (`0x7F800000`) if not finite.
std::string to_text(Type type, Value value);
std::string to_hex(Type type, Value value);

}  // namespace lockstep
