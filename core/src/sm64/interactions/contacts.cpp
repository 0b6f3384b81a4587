#include "sm64/interactions/contacts.hpp"

#include "sm64/interactions/encounter.hpp"

namespace lockstep::sm64 {
namespace {

struct Answer {
    Interaction kind;
    bool (*give)(Encounter&);
};

/// In the order in which he gives them.
constexpr auto answers = std::to_array<Answer>({
    {Interaction::coin, answer::coin},
    {Interaction::water_ring, answer::coin},
    {Interaction::star_or_key, answer::star},
    {Interaction::bbh_entrance, answer::cage},
    {Interaction::warp, answer::warp},
    {Interaction::warp_door, answer::door},
    {Interaction::door, answer::door},
    {Interaction::cannon_base, answer::cannon},
    {Interaction::igloo_barrier, answer::barrier},
    {Interaction::tornado, answer::tornado},
    {Interaction::whirlpool, answer::whirlpool},
    {Interaction::strong_wind, answer::strong_wind},
    {Interaction::flame, answer::flame},
    {Interaction::snufit_bullet, answer::bullet},
    {Interaction::clam_or_bubba, answer::jaws},
    {Interaction::bully, answer::bully},
    {Interaction::shock, answer::shock},
    {Interaction::bounce_top_2, answer::bounce_top},
    {Interaction::mr_blizzard, answer::damage},
    {Interaction::hit_from_below, answer::bounce_top},
    {Interaction::bounce_top, answer::bounce_top},
    {Interaction::damage, answer::damage},
    {Interaction::pole, answer::pole},
    {Interaction::hoot, answer::hoot},
    {Interaction::breakable, answer::breakable},
    {Interaction::koopa, answer::bounce_top},
    {Interaction::koopa_shell, answer::shell},
    {Interaction::punchable, answer::punchable},
    {Interaction::cap, answer::cap},
    {Interaction::grabbable, answer::grabbable},
    {Interaction::text, answer::text},
});

/// `radius` is the two cylinders' together. Follows detect_object_hitbox_overlap and detect_object_hurtbox_overlap.
bool overlaps(const State& m, const PlacedHitbox& other, Float radius, Float height) {
    const Vec3& body = body_of(m);
    const Float bottom = other.position.y - other.hitbox.down_offset;
    const Float his_height = has_trait(m.action, Trait::short_hitbox) ? 100.0F : mario_height;
    return radius > length(body.x - other.position.x, body.z - other.position.z) && body.y <= height + bottom &&
           his_height + body.y >= bottom;
}

}  // namespace

void find_contacts(Mario& m) {
    Contacts& found = m.contacts;
    for (const Actor& actor : m.world.environment().actors) {
        const PlacedHitbox placed = actor.at_contact.value_or(PlacedHitbox{actor.position, actor.hitbox});
        const Hitbox& box = placed.hitbox;
        if (!actor.tangible || !overlaps(m, placed, mario_radius + box.radius, box.height) ||
            found.count == found.actors.size()) {
            continue;
        }
        const bool harmless = box.hurt_radius != 0.0F ? !overlaps(m, placed, box.hurt_radius, box.hurt_height)
                                                      : actor.subtypes.has(Subtype::harmless);
        found.harmless |= wrap<u8>((harmless ? 1U : 0U) << found.count);
        found.kinds.set(actor.interaction);
        found.actors[found.count++] = &actor;
    }
}

std::size_t contact_of(const Mario& m, Interaction kind) {
    for (std::size_t i = 0; i < m.contacts.count; ++i) {
        if (m.contacts.actors[i]->interaction == kind) {
            return i;
        }
    }
    halt(Exit::trap, "an actor is of more than one kind, so the game finds a null pointer for it");
}

bool answer_contacts(Mario& m) {
    if (has_trait(m.action, Trait::intangible)) {
        return false;
    }
    const bool invulnerable = has_trait(m.action, Trait::invulnerable) || m.invincible_timer != 0;
    bool prolonged = false;
    for (const auto& [kind, give] : answers) {
        if (!m.contacts.kinds.has(kind)) {
            continue;
        }
        const std::size_t place = contact_of(m, kind);
        const Actor& actor = as_in_scene(m, *m.contacts.actors[place]);
        if (actor.spent) {
            continue;
        }
        if (m.observer != nullptr) {
            m.observer->touched(actor);
        }
        Encounter touch{m, actor, invulnerable, bit_is_set(m.contacts.harmless, wrap<int>(place))};
        const bool is_last = give(touch);
        prolonged = prolonged || touch.prolongs_invincibility;
        if (is_last) {
            break;
        }
    }
    return prolonged;
}

void Encounter::push_out(Float gap) const {
    const Float least = actor.hitbox.radius + mario_radius + gap;
    const Float distance = length(m.pos.x - actor.position.x, m.pos.z - actor.position.z);
    if (distance >= least) {
        return;
    }
    const Angle outward = distance == 0.0F ? m.face_yaw : yaw_toward(actor.position, m.pos);
    Vec3 outside = moved_along({actor.position.x, m.pos.y, actor.position.z}, outward, least);
    push_out_of_walls(m, m.world, outside, at_waist);
    if (m.world.find_floor(outside).surface != no_surface) {
        m.pos = outside;  // His floor stays the old one.
        m.note("pushed out of its hitbox");
    }
}

}  // namespace lockstep::sm64
