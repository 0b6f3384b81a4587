// How core's Mario appears to the harness.
#pragma once

#include "core_game.hpp"
#include "lockstep/sm64/step.hpp"

namespace lockstep::games {

template <>
struct AsField<lockstep::sm64::Float> : AsField<float> {
    static void get(lockstep::sm64::Float member, Value* values) { *values = from_float(member.value()); }
    static void set(lockstep::sm64::Float& member, const Value* values) { member = to_float(*values); }
};

template <>
struct AsField<lockstep::sm64::Angle> {
    static void describe(Field& field) {
        field.type = Type::i16;
        field.angle = true;
    }

    static void get(lockstep::sm64::Angle member, Value* values) { *values = member.units; }
    static void set(lockstep::sm64::Angle& member, const Value* values) { member.units = wrap<i16>(*values); }
};

template <class Bit>
struct AsField<lockstep::sm64::Bits<Bit>> : AsField<Bit> {
    using Bits = lockstep::sm64::Bits<Bit>;

    static void get(Bits member, Value* values) { *values = member.word; }
    static void set(Bits& member, const Value* values) { member.word = wrap<typename Bits::Word>(*values); }
};

namespace sm64 {

namespace port = lockstep::sm64;
using Description = CoreGame<port::State, port::World>;

/// The bits of the field `flags`. The others only choose sounds and looks.
inline constexpr u32 modelled_flags = [] {
    using enum port::Flag;
    return port::Bits<port::Flag>::of(normal_cap, vanish_cap, metal_cap, wing_cap, cap_on_head, jump_can_be_cut,
                                      punching, kicking, tripping)
        .word;
}();

/// The bits of the field `held`. The game keeps the pad's other buttons there too.
inline constexpr u16 modelled_buttons =
    port::Bits<port::Button>::of(port::Button::a, port::Button::b, port::Button::z).word;

inline constexpr std::array<std::string_view, 3> surface_fields{"floor", "ceil", "wall"};

/// The game's pool has this many slots.
inline constexpr port::ObjectId most_object_ids = 240;

inline constexpr std::string_view warp_exit = "warp";

inline port::Input pad_of(const Input& input) {
    port::Input pad{.stick_x = wrap<i8>(input.axes[0]),
                    .stick_y = wrap<i8>(input.axes[1]),
                    .camera_yaw = port::Angle(input.axes[2])};
    pad.buttons.set_if(input.holds(0), port::Button::a);
    pad.buttons.set_if(input.holds(1), port::Button::b);
    pad.buttons.set_if(input.holds(2), port::Button::z);
    return pad;
}

inline constexpr double mario_height = 160;

/// The world's own has its objects as the file places them. A frame of a world that moves is played in `scene_after`.
inline const port::Scene& scene_or_own(const Scene& scene, const port::World& world) {
    return scene.data ? scene.as<port::Scene>() : world.scene();
}

}  // namespace sm64
}  // namespace lockstep::games
