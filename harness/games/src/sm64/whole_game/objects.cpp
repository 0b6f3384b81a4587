#include "objects.hpp"

#include <algorithm>

#include "sm64/machine/memory_map.hpp"
#include "sm64/machine/terrain_layout.hpp"
#include "variables.hpp"

namespace lockstep::games::sm64 {
namespace {

namespace object_list {
enum Number : u32 {
    player = 0,
    destructive = 2,
    general = 4,
    pushable,
    level,
    other = 8,
    solid,
    poles,
    spawners,
    unimportant
};
constexpr std::uint32_t head_size = 0x68;
}  // namespace object_list

constexpr auto scripts_of_breeds = std::to_array<std::pair<std::string_view, port::Breed>>({
    {"bhvBowser", port::Breed::bowser},
    {"bhvJumpingBox", port::Breed::crazy_box},
    {"bhvKoopaShellUnderwater", port::Breed::water_shell},
    {"bhvGiantPole", port::Breed::giant_pole},
    {"bhvNormalCap", port::Breed::normal_cap},
    {"bhvMetalCap", port::Breed::metal_cap},
    {"bhvWingCap", port::Breed::wing_cap},
    {"bhvVanishCap", port::Breed::vanish_cap},
});

/// The bit of the saved game that says that he has unlocked it, or 0. Doors that ask alike are told apart by place.
u32 flag_of_star_door(const port::Actor& door) {
    switch (door.value) {
        case 1: return door.position.y.value() > 500 ? 1U << 10U : 1U << 11U;
        case 3: return door.position.x.value() < 0 ? 1U << 12U : 1U << 13U;
        case 8: return 1U << 14U;
        case 30: return 1U << 15U;
        case 50: return 1U << 20U;
        default: return 0;
    }
}

/// Whether his action may ask about the object that he last used. He remembers it long after its slot is another's.
bool may_ask_about_used_object(port::Action action) {
    using enum port::Family;
    const auto family = port::family_of(action);
    return family == poles || family == cannon || family == lifting || family == bowser || family == carried ||
           action == port::Action::caught_in_whirlpool || action == port::Action::water_punch;
}

}  // namespace

GameObjects::GameObjects(const cpu::Memory& ram, const Build& build)
    : ram_(ram, build),
      lists_(address_if_any(build, "gObjectListArray")),
      current_(address_if_any(build, "gCurrentObject")),
      time_stop_(address_if_any(build, "gTimeStopState")),
      segments_(address_if_any(build, "sSegmentTable")) {
    for (const auto& [script, breed] : scripts_of_breeds) {
        if (const auto found = find_variable(build, script)) {
            breeds_.emplace_back(found->address, breed);
        }
    }
}

std::vector<cpu::Address> GameObjects::in_list(u32 list) const {
    constexpr std::size_t most_listed = 2000;
    const cpu::Address head = lists_ + list * object_list::head_size;
    std::vector<cpu::Address> objects;
    for (auto at = ram_.read<u32>(head + object::next); at != head && at != 0; at = ram_.read<u32>(at + object::next)) {
        if (objects.size() == most_listed) {
            throw Error("the game's lists of objects make no sense: one of them never ends");
        }
        objects.push_back(at);
    }
    return objects;
}

std::vector<cpu::Address> GameObjects::touchable() const {
    using enum object_list::Number;
    std::vector<cpu::Address> objects;
    for (const u32 list : {poles, level, general, pushable, object_list::solid, destructive}) {
        std::ranges::copy(in_list(list), std::back_inserter(objects));
    }
    return objects;
}

std::vector<cpu::Address> GameObjects::maybe_solid() const {
    using enum object_list::Number;
    std::vector<cpu::Address> objects;
    for (const u32 list :
         {spawners, object_list::solid, poles, player, pushable, general, destructive, level, other, unimportant}) {
        std::ranges::copy_if(in_list(list), std::back_inserter(objects), [&](cpu::Address at) {
            return ram_.read<u16>(at + object::active_flags) != 0 &&
                   (list == object_list::solid || ram_.read<u32>(at + object::collision_words) != 0);
        });
    }
    return objects;
}

bool GameObjects::is_time_stopped() const {
    constexpr u32 active = 1U << 6U;
    return (ram_.read<u32>(time_stop_) & active) != 0;
}

cpu::Address GameObjects::behaviour(cpu::Address at) const {
    constexpr u32 segment = 0x13;
    const u32 offset = ram_.read<u32>(at + object::behaviour) - ram_.read<u32>(segments_ + 4 * segment);
    return segment << 24U | (offset & 0xFFFFFFU);
}

port::Pose GameObjects::pose(cpu::Address at) const {
    const auto angle = [&](u32 axis) { return port::Angle(ram_.read<i32>(at + object::face_angles + 4 * axis)); };
    return {ram_.vector(at + object::pos), angle(0), angle(1), angle(2), ram_.vector(at + object::scale)};
}

std::optional<port::Object> GameObjects::solid(cpu::Address at) const {
    constexpr i16 vertex_list_word = 0x40;
    constexpr i16 end_word = 0x41;
    constexpr u32 most_bytes = 0x10000;
    const auto start = ram_.read<u32>(at + object::collision_words);
    cpu::Address word = start;
    const auto next = [&] { return ram_.read<i16>(std::exchange(word, word + 2)); };
    if (next() != vertex_list_word) {
        return std::nullopt;
    }
    port::Object solid{.pose = pose(at), .id = ram_.object_id(at)};
    for (int left = next(); left > 0; --left) {
        solid.vertices.push_back({next(), next(), next()});
    }
    for (i16 type = next(); type != end_word; type = next()) {
        for (int left = next(); left > 0; --left) {
            port::Triangle& triangle = solid.triangles.emplace_back(port::Triangle{.type = port::SurfaceType{type}});
            std::ranges::generate(triangle.vertices, [&] { return wrap<u16>(next()); });
            triangle.force = carries_force(triangle.type) ? next() : i16{0};
            if (std::ranges::max(triangle.vertices) >= solid.vertices.size()) {
                return std::nullopt;
            }
        }
        if (word - start >= most_bytes) {
            return std::nullopt;
        }
    }
    return solid;
}

port::Platform GameObjects::platform(cpu::Address at) const {
    const auto rate = [&](u32 axis) { return port::Angle(ram_.read<i32>(at + object::angle_vels + 4 * axis)); };
    port::Platform platform{ram_.object_id(at), pose(at), {ram_.vector(at + object::vel), rate(0), rate(1), rate(2)}};
    platform.pose.scale = port::Pose().scale;
    return platform;
}

/// The timer first counts down.
bool GameObjects::is_tangible(cpu::Address at) const {
    return ram_.read<u32>(at + object::intangible_timer) <= 1;
}

port::PlacedHitbox GameObjects::hitbox(cpu::Address at) const {
    return {ram_.vector(at + object::pos),
            {ram_.real(at + object::hitbox_radius), ram_.real(at + object::hitbox_height),
             ram_.real(at + object::hitbox_down_offset), ram_.real(at + object::hurtbox_radius),
             ram_.real(at + object::hurtbox_height)}};
}

/// A warp door's value is 1 if it takes the upstairs key, and 2 for the basement's.
port::Lock GameObjects::lock_of(const port::Actor& door) const {
    const u32 saved = ram_.saved_flags();
    if (door.interaction == port::Interaction::door) {
        if (ram_.stars() < door.value) {
            return port::Lock::shut;
        }
        return (flag_of_star_door(door) & ~saved) == 0 ? port::Lock::open : port::Lock::unlockable;
    }
    const u32 key = door.value == 1 ? 1U << 5U : 1U << 4U;
    const u32 unlocked = key << 2U;
    if ((door.value != 1 && door.value != 2) || (saved & unlocked) != 0) {
        return port::Lock::open;
    }
    return (saved & key) != 0 ? port::Lock::unlockable : port::Lock::shut;
}

/// What Mario asks only of one kind is read only of that kind, since others keep their own business there.
port::Actor GameObjects::actor(cpu::Address at) const {
    using port::Interaction;
    const auto word = [&](u32 offset) { return ram_.read<i32>(at + offset); };
    const auto [position, box] = hitbox(at);
    const auto breed = std::ranges::find(breeds_, behaviour(at), &decltype(breeds_)::value_type::first);
    port::Actor actor{.name = slot_name(ram_.object_id(at)),
                      .id = ram_.object_id(at),
                      .interaction = Interaction{as_unsigned(word(object::interaction))},
                      .subtypes = {as_unsigned(word(object::subtypes))},
                      .breed = breed == breeds_.end() ? port::Breed::other : breed->second,
                      .position = position,
                      .pitch = port::Angle(word(object::move_angles)),
                      .yaw = port::Angle(word(object::move_angles + 4)),
                      .forward_vel = ram_.real(at + object::forward_vel),
                      .hitbox = box,
                      .tangible = is_tangible(at),
                      .spent = (as_unsigned(word(object::status)) & object::is_spent) != 0,
                      .value = word(object::value)};
    if (box.hurt_radius.value() != 0) {
        actor.subtypes.clear(port::Subtype::harmless);  // The game keeps there whether Mario is outside the hurtbox.
    }
    if (actor.interaction == Interaction::door || actor.interaction == Interaction::warp_door) {
        actor.value = shift_right(ram_.read<i32>(at + object::parameters), 24);
        actor.lock = lock_of(actor);
    } else if (actor.interaction == Interaction::cannon_base) {
        actor.ready = word(object::action) == 1;
    }
    return actor;
}

void GameObjects::add_his_own(std::vector<port::Actor>& actors) const {
    const auto include = [&](cpu::Address at) {
        if (at != 0 && std::ranges::count(actors, ram_.object_id(at), &port::Actor::id) == 0) {
            actors.emplace_back(actor(at)).tangible = false;
        }
    };
    include(ram_.of_mario<u32>(mario_state::held_object));
    const auto used = ram_.of_mario<u32>(mario_state::used_object);
    const bool meets_hoot = std::ranges::count(actors, port::Interaction::hoot, &port::Actor::interaction) != 0;
    if (meets_hoot || may_ask_about_used_object(ram_.action())) {
        include(used);
    }
    const auto last_used = std::ranges::find(actors, ram_.object_id(used), &port::Actor::id);
    if (meets_hoot && last_used != actors.end()) {
        last_used->released_at = ram_.read<u32>(used + object::released_at);
    }
}

port::Push push_of_pole(const port::Actor& pole) {
    constexpr float below = 10;
    constexpr float above = 30;
    const float reach = (below + pole.hitbox.height.value() + above) / 2;
    return {{pole.position.x, pole.position.y.value() - below + reach, pole.position.z}, 70, reach};
}

}  // namespace lockstep::games::sm64
