// Touches in which he may have the upper hand.
#include "sm64/interactions/encounter.hpp"

namespace lockstep::sm64 {
namespace {

/// Of several blows at once, the last that lands counts.
Attack blow_of(const Encounter& touch) {
    const Bits<Flag> flags = touch.m.flags;
    const i32 aside = touch.his_aversion();
    if (flags.has(Flag::tripping) && aside <= quarter_turn.units) {
        return Attack::trip;
    }
    if (aside > 0x2AAA || !flags.has_any(Flag::kicking, Flag::punching)) {
        return Attack::none;
    }
    return flags.has(Flag::kicking) ? Attack::kick : Attack::punch;
}

Attack attack_by_action(const Encounter& touch) {
    const State& m = touch.m;
    switch (m.action) {
        case Action::punching:
        case Action::move_punching:
        case Action::jump_kick: return blow_of(touch);
        case Action::ground_pound:
        case Action::twirling: return m.vel.y < 0.0F ? Attack::pound_or_twirl : Attack::none;
        case Action::ground_pound_land:
        case Action::twirl_land: return m.vel.y < 0.0F && m.action_state == 0 ? Attack::pound_or_twirl : Attack::none;
        case Action::slide_kick:
        case Action::slide_kick_slide: return Attack::slide_kick;
        default: break;
    }
    const bool rushes = has_trait(m.action, Trait::attacking) &&
                        (has_trait(m.action, Trait::riding_shell) || m.forward_vel <= -26.0F || m.forward_vel >= 26.0F);
    return rushes ? Attack::rush : Attack::none;
}

/// In metal, he need only touch an enemy.
Attack attack_on_enemy(const Encounter& touch) {
    return touch.m.flags.has(Flag::metal_cap) ? Attack::rush : attack_of(touch);
}

/// Follows bounce_off_object.
void bounce_off(Mario& m, const Actor& actor, Float speed) {
    m.pos.y = actor.position.y + actor.hitbox.height;
    m.vel.y = speed;
    m.flags.clear(Flag::jump_can_be_cut);
    m.note("bounced off its top");
}

void bump_head(Mario& m) {
    m.vel.y = 0;
    m.note("hit it from below");
}

struct Puck {
    Float x;
    Float z;
    Float vel_x;
    Float vel_z;
    Float gain;  ///< What it makes of the speed that it is given.

    Puck(const Vec3& pos, Float speed, Angle yaw, Float share) : x(pos.x), z(pos.z), gain(share) {
        const bool backwards = speed < 0.0F;
        vel_x = (backwards ? -speed : speed) * sine(backwards ? yaw + half_turn : yaw);
        vel_z = (backwards ? -speed : speed) * cosine(backwards ? yaw + half_turn : yaw);
    }
};

/// They trade their speeds along the line between them. Follows transfer_bully_speed.
void collide(Puck& striker, Puck& struck) {
    const Float x = struck.x - striker.x;
    const Float z = struck.z - striker.z;
    const Float given = (x * striker.vel_x + z * striker.vel_z) / (x * x + z * z);
    const Float returned = (-x * struck.vel_x - z * struck.vel_z) / (x * x + z * z);
    struck.vel_x += struck.gain * given * x - returned * -x;
    struck.vel_z += struck.gain * given * z - returned * -z;
    striker.vel_x += -given * x + striker.gain * returned * -x;
    striker.vel_z += -given * z + striker.gain * returned * -z;
}

/// Follows bully_knock_back_mario.
void be_bullied(Mario& m, const Actor& actor) {
    Puck mario(m.pos, m.forward_vel, m.face_yaw, actor.hitbox.radius * 3.0F / 53.0F);
    Puck bully(actor.position, actor.forward_vel, actor.yaw, 53.0F / actor.hitbox.radius);
    if (m.forward_vel != 0.0F) {
        collide(mario, bully);
    } else {
        collide(bully, mario);
    }
    const Angle heading = yaw_of(mario.vel_z, mario.vel_x);
    const Float speed = length(mario.vel_x, mario.vel_z);
    const bool backwards = (heading - m.face_yaw).magnitude() > quarter_turn.units;
    m.face_yaw = backwards ? heading + half_turn : heading;
    m.forward_vel = backwards ? -speed : speed;
    if (has_trait(m.action, Trait::in_air)) {
        drop_into(m, backwards ? Action::backward_air_kb : Action::forward_air_kb, "shoved by it");
    } else {
        drop_into(m, backwards ? Action::soft_backward_ground_kb : Action::soft_forward_ground_kb, "shoved by it");
    }
}

}  // namespace

Attack attack_of(const Encounter& touch) {
    const State& m = touch.m;
    const Attack attack = attack_by_action(touch);
    if (attack != Attack::none || !has_trait(m.action, Trait::in_air)) {
        return attack;
    }
    if (m.vel.y < 0.0F) {
        return m.pos.y > touch.actor.position.y ? Attack::from_above : Attack::none;
    }
    return m.pos.y < touch.actor.position.y ? Attack::from_below : Attack::none;
}

void recoil_from(Mario& m, Attack attack) {
    if (attack != Attack::punch && attack != Attack::kick && attack != Attack::trip) {
        return;
    }
    if (m.action == Action::punching) {
        relabel(m, Action::move_punching, "thrown back by his own blow");
    }
    set_forward_vel(m, has_trait(m.action, Trait::in_air) ? -16.0F : -48.0F);
    m.note("struck it, and recoils");
}

void level_out(State& m) {
    if (m.action == Action::water_jump || m.action == Action::shot_from_cannon || m.action == Action::flying) {
        m.face_pitch = {};
    }
}

/// Also follows interact_hit_from_below.
bool answer::bounce_top(Encounter& touch) {
    Mario& m = touch.m;
    const Attack attack = attack_on_enemy(touch);
    const bool has_soft_belly = touch.actor.interaction == Interaction::hit_from_below;
    if (attack == Attack::none || (attack == Attack::from_below && !has_soft_belly)) {
        return damage(touch);
    }
    recoil_from(m, attack);
    if (attack == Attack::from_below) {
        bump_head(m);
    } else if (attack == Attack::from_above && touch.is(Subtype::twirl_bounce)) {
        bounce_off(m, touch.actor, 80);
        level_out(m);
        drop_into(m, Action::twirling, "it sends him spinning");
        return true;
    } else if (attack == Attack::from_above) {
        bounce_off(m, touch.actor, 30);
    }
    return touch.lingers();
}

/// Follows interact_unknown_08.
bool answer::punchable(Encounter& touch) {
    if (attack_of(touch) != Attack::punch) {
        return damage(touch);
    }
    recoil_from(touch.m, Attack::punch);
    return touch.lingers();
}

bool answer::breakable(Encounter& touch) {
    const Attack attack = attack_of(touch);
    switch (attack) {
        case Attack::pound_or_twirl:
        case Attack::punch:
        case Attack::kick:
        case Attack::trip: recoil_from(touch.m, attack); return true;
        case Attack::from_below: bump_head(touch.m); return true;
        default: return false;
    }
}

bool answer::bully(Encounter& touch) {
    Mario& m = touch.m;
    if (const Attack attack = attack_on_enemy(touch); attack != Attack::none && attack != Attack::from_below) {
        touch.push_out(5);
        m.forward_vel = -16;
        recoil_from(m, attack);
        return true;
    }
    if (!touch.can_hurt()) {
        return false;
    }
    m.invincible_timer = 2;
    touch.push_out(5);
    be_bullied(m, touch.actor);
    return true;
}

}  // namespace lockstep::sm64
