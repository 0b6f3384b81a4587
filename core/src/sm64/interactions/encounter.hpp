// One touch. A function in `answer` follows the game's interact_ routine for its kind.
#pragma once

#include "sm64/hands.hpp"

namespace lockstep::sm64 {

inline constexpr float mario_radius = 37;

struct Encounter {
    Mario& m;
    const Actor& actor;
    bool invulnerable;  ///< As the first touch of the frame found him.
    bool harmless;      ///< He is outside its hurtbox, or it has none and says so itself.
    bool prolongs_invincibility = false;

    bool can_hurt() const { return !invulnerable && !harmless && !m.flags.has(Flag::vanish_cap); }
    bool is(Subtype subtype) const { return actor.subtypes.has(subtype); }

    /// While he stays within a danger, he stays invincible.
    bool lingers() {
        prolongs_invincibility = !harmless;
        return false;
    }

    /// He lets go of all else, and this becomes the object that he uses.
    void use() const {
        let_go_of_all(m);
        m.used_object = as_in_scene(m, actor).id;
    }

    /// How far it faces away from him, and he from it.
    i32 its_aversion() const { return (yaw_toward(actor.position, m.pos) - actor.yaw).magnitude(); }
    i32 his_aversion() const { return (yaw_toward(m.pos, actor.position) - m.face_yaw).magnitude(); }

    /// To where their hitboxes are `gap` apart, if there is a floor. Follows push_mario_out_of_object.
    void push_out(Float gap) const;
};

enum class Attack { none, pound_or_twirl, punch, kick, trip, slide_kick, rush, from_above, from_below };

/// Follows determine_interaction.
Attack attack_of(const Encounter& touch);

/// From a punch or a kick. Follows bounce_back_from_attack.
void recoil_from(Mario& m, Attack attack);

/// Follows reset_mario_pitch.
void level_out(State& m);

/// Returns whether it could. Follows take_damage_and_knock_back.
bool hurts_and_knocks_back(Encounter& touch);

/// Each returns whether he answers no more touches in this frame.
namespace answer {

// harm.cpp
bool damage(Encounter& touch);
bool flame(Encounter& touch);
bool bullet(Encounter& touch);
bool jaws(Encounter& touch);
bool shock(Encounter& touch);
bool strong_wind(Encounter& touch);

// attacks.cpp
bool bounce_top(Encounter& touch);
bool punchable(Encounter& touch);
bool breakable(Encounter& touch);
bool bully(Encounter& touch);

// holds.cpp
bool grabbable(Encounter& touch);
bool pole(Encounter& touch);
bool hoot(Encounter& touch);
bool shell(Encounter& touch);
bool cannon(Encounter& touch);
bool tornado(Encounter& touch);
bool whirlpool(Encounter& touch);
bool barrier(Encounter& touch);

// goals.cpp
bool coin(Encounter& touch);
bool cap(Encounter& touch);
bool star(Encounter& touch);
bool cage(Encounter& touch);
bool warp(Encounter& touch);
bool door(Encounter& touch);
bool text(Encounter& touch);

}  // namespace answer
}  // namespace lockstep::sm64
