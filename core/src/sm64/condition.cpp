#include "sm64/condition.hpp"

namespace lockstep::sm64 {
namespace {

/// What gas, and air or the lack of it, add to his health.
int breathing(const Mario& m) {
    if (has_trait(m.action, Trait::intangible)) {
        return 0;
    }
    if (m.senses(Sense::in_gas)) {
        return m.flags.has(Flag::metal_cap) ? 0 : -4;
    }
    if (!has_trait(m.action, Trait::swimming)) {
        return 0;
    }
    if (m.terrain() == Terrain::snow) {
        return -3;
    }
    return m.pos.y >= under_water(m, 140) ? 0x1A : -1;
}

/// Follows update_mario_health.
void update_health(Mario& m) {
    if (m.is_dead()) {
        return;
    }
    int gain = m.heal_counter == 0 && m.hurt_counter == 0 ? breathing(m) : 0;
    if (m.influenced(Influence::healing, m.heal_counter > 0)) {
        --m.heal_counter;
        gain += 0x40;
    }
    if (m.hurt_counter > 0) {
        --m.hurt_counter;
        gain -= 0x40;
    }
    m.health = std::clamp<i16>(wrapping_add(m.health, gain), 0xFF, full_health);
}

/// Follows update_and_return_cap_flags.
void wear_out_cap(State& m) {
    const bool paused = m.action == Action::in_cannon && m.cap_timer > 60;
    if (m.cap_timer > 0 && !paused && --m.cap_timer == 0) {
        m.flags.clear(Flag::vanish_cap, Flag::metal_cap, Flag::wing_cap);
        if (!m.flags.has(Flag::normal_cap)) {
            m.flags.clear(Flag::cap_on_head);
        }
    }
}

}  // namespace

void update_condition(Mario& m) {
    if (m.squish_timer != 0 && m.squish_timer != 0xFF) {
        --m.squish_timer;
    }
    update_health(m);
    wear_out_cap(m);
}

}  // namespace lockstep::sm64
