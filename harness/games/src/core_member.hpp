// Moves values between a field and a member of one of core's structs.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <type_traits>

#include "model/field.hpp"
#include "model/world.hpp"

namespace lockstep::games {

/// How a C++ type appears as a field: bool, integers, enums, float, and std::array of those.
template <class T>
struct AsField {
    static void describe(Field& field) {
        if constexpr (std::is_enum_v<T>) {
            AsField<std::underlying_type_t<T>>::describe(field);
        } else if constexpr (std::same_as<T, bool>) {
            field.type = Type::u8;
            field.range = {0, 1};
        } else if constexpr (std::same_as<T, float>) {
            field.type = Type::f32;
        } else {
            static_assert(std::integral<T> && sizeof(T) <= 4);
            constexpr std::array types{Type::u8, Type::i8, Type::u16, Type::i16, Type::u32, Type::i32};
            field.type = types[sizeof(T) / 2 * 2 + (std::is_signed_v<T> ? 1 : 0)];
        }
    }

    static void get(const T& member, Value* values) {
        if constexpr (std::same_as<T, float>) {
            *values = from_float(member);
        } else {
            *values = static_cast<Value>(member);  // NOLINT(bugprone-signed-char-misuse): an i8 is a number.
        }
    }

    static void set(T& member, const Value* values) {
        if constexpr (std::same_as<T, float>) {
            member = to_float(*values);
        } else {
            member = static_cast<T>(*values);
        }
    }
};

template <class T, std::size_t Count>
struct AsField<std::array<T, Count>> {
    static void describe(Field& field) {
        AsField<T>::describe(field);
        field.count *= Count;
    }

    static void get(const std::array<T, Count>& member, Value* values) {
        for (std::size_t i = 0; i < Count; ++i) {
            AsField<T>::get(member[i], values + i * width());
        }
    }

    static void set(std::array<T, Count>& member, const Value* values) {
        for (std::size_t i = 0; i < Count; ++i) {
            AsField<T>::set(member[i], values + i * width());
        }
    }

    static constexpr std::size_t width() {
        if constexpr (std::is_scalar_v<T>) {
            return 1;
        } else {
            return std::tuple_size_v<T> * AsField<T>::width();
        }
    }
};

/// How a field's values get into and out of a struct.
struct Member {
    std::size_t offset = 0;  ///< In the struct, of what the functions are given.
    void (*get)(const void* from, const World&, Value*) = nullptr;
    void (*set)(void* to, const World&, const Value*) = nullptr;  ///< Null for a derived field.
    std::size_t slot = 0;                                         ///< Of the field.
    /// Set if it is just the bits of one number. The commonest types are then copied without a call.
    std::optional<Type> bits;
};

/// Throws std::logic_error unless `member` is in `whole`.
std::size_t offset_in(std::span<const std::byte> whole, const void* member);

/// Gives the field the member's type, and its value as the default unless the field has another.
template <class T>
Member member_for(Field& field, std::span<const std::byte> whole, const T& member) {
    AsField<T>::describe(field);
    if (field.count == 1 && field.initial == 0) {
        AsField<T>::get(member, &field.initial);
    }
    Member made{offset_in(whole, &member),
                [](const void* from, const World&, Value* to) { AsField<T>::get(*static_cast<const T*>(from), to); },
                [](void* to, const World&, const Value* from) { AsField<T>::set(*static_cast<T*>(to), from); }};
    if (field.count == 1 && !std::same_as<T, bool>) {
        made.bits = field.type;
    }
    return made;
}

/// Gives the field the type that `Get{}(struct, terrain)` returns. `Set{}(struct, terrain, value)` takes it back.
template <class Struct, class Terrain, class Get, class Set>
Member computed_member(Field& field) {
    using T = std::invoke_result_t<Get, const Struct&, const Terrain&>;
    AsField<T>::describe(field);
    Member member{.get = [](const void* from, const World& world, Value* to) {
        AsField<T>::get(Get{}(*static_cast<const Struct*>(from), world.as<Terrain>()), to);
    }};
    if constexpr (!std::is_void_v<Set>) {
        member.set = [](void* to, const World& world, const Value* from) {
            T value{};
            AsField<T>::set(value, from);
            Set{}(*static_cast<Struct*>(to), world.as<Terrain>(), value);
        };
    }
    return member;
}

}  // namespace lockstep::games
