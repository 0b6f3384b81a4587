// Moves values between a field and a member of one of core's structs.
#pragma once

#include <array>
#include <concepts>
#include <functional>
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

template <class Struct>
struct Member {
    std::function<void(const Struct&, const World&, Value*)> get;
    std::function<void(Struct&, const World&, const Value*)> set;  ///< Empty for a derived field.
};

/// `access` is a pointer to a member, or `[](auto& s) -> auto& { return s.position.x; }`. Sets the field's type.
template <class Struct, class Access>
Member<Struct> member_for(Field& field, Access access) {
    using As = AsField<std::remove_cvref_t<std::invoke_result_t<Access, Struct&>>>;
    As::describe(field);
    return {[access](const Struct& from, const World&, Value* to) { As::get(std::invoke(access, from), to); },
            [access](Struct& to, const World&, const Value* from) { As::set(std::invoke(access, to), from); }};
}

/// The field has the type that `get(struct)` returns, and `set(struct, value)` takes it back; `set` may be nullptr.
/// Either may take `const Terrain&` as a last argument.
template <class Struct, class Terrain, class Get, class Set>
Member<Struct> member_for(Field& field, Get get, Set set) {
    const auto read = [get](const Struct& from, const World& world) {
        if constexpr (std::invocable<Get, const Struct&>) {
            return std::invoke(get, from);
        } else {
            return std::invoke(get, from, world.as<Terrain>());
        }
    };
    using T = std::invoke_result_t<decltype(read), const Struct&, const World&>;
    AsField<T>::describe(field);
    Member<Struct> member{
        [read](const Struct& from, const World& world, Value* to) { AsField<T>::get(read(from, world), to); }};
    if constexpr (!std::is_null_pointer_v<Set>) {
        member.set = [set](Struct& to, const World& world, const Value* from) {
            T value{};
            AsField<T>::set(value, from);
            if constexpr (std::invocable<Set, Struct&, T>) {
                std::invoke(set, to, value);
            } else {
                std::invoke(set, to, value, world.as<Terrain>());
            }
        };
    }
    return member;
}

}  // namespace lockstep::games
