#include "environment_layout.hpp"

#include <fmt/format.h>

#include "calls.hpp"
#include "object_layout.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr std::size_t most_whirlpools = 2;
constexpr u32 object_list_size = 0x68;
constexpr u32 object_list_count = 13;
static_assert(workspace::object_lists + object_list_count * object_list_size <= workspace::instant_warps);

constexpr u32 place_from(port::SurfaceType first, port::SurfaceType type) {
    return wrap<u32>(static_cast<int>(type) - static_cast<int>(first));
}

/// A partial build that lacks the variable has no code that reads it.
template <class T>
void set_variable(cpu::Memory& memory, const Symbols& symbols, std::string_view name, T value) {
    if (const auto at = symbols.find(name)) {
        memory.write(*at, value);
    }
}

void write_vertex(cpu::Memory& memory, cpu::Address at, port::Vertex vertex) {
    memory.write(at, vertex.x);
    memory.write(at + 2, vertex.y);
    memory.write(at + 4, vertex.z);
}

void lay_warps(cpu::Memory& memory, const port::Environment& around) {
    memory.write(workspace::area + area_state::instant_warps,
                 around.instant_warps.empty() ? 0 : workspace::instant_warps);
    std::ranges::fill(memory.bytes(workspace::instant_warps, std::size_t{4} * 8), 0);
    for (const port::InstantWarp& warp : around.instant_warps) {
        const cpu::Address at =
            workspace::instant_warps + 8 * place_from(port::SurfaceType::instant_warp_1, warp.floor);
        if (memory.read<u8>(at) == 0) {
            memory.write(at, u8{1});
            write_vertex(memory, at + 2, warp.displacement);
        }
    }
    memory.write(workspace::area + area_state::painting_nodes, around.paintings.empty() ? 0 : workspace::paintings);
    std::ranges::fill(memory.bytes(workspace::paintings, std::size_t{45} * 4), 0);
    for (const port::SurfaceType type : around.paintings) {
        memory.write(workspace::paintings + 4 * place_from(port::SurfaceType::first_painting, type), u8{1});
    }
}

void lay_whirlpools(cpu::Memory& memory, const Symbols& symbols, const port::Environment& around) {
    for (u32 i = 0; i < most_whirlpools; ++i) {
        const cpu::Address at = workspace::whirlpools + 8 * i;
        memory.write(workspace::area + area_state::whirlpools + 4 * i, i < around.whirlpools.size() ? at : 0);
        if (i < around.whirlpools.size()) {
            write_vertex(memory, at, around.whirlpools[i].position);
            memory.write(at + 6, around.whirlpools[i].strength);
        }
    }
    constexpr i16 dire_dire_docks = 23;
    set_variable(memory, symbols, "gCurrLevelNum", around.wide_whirlpools ? dire_dire_docks : i16{1});
    set_variable(memory, symbols, "gCurrAreaIndex", around.wide_whirlpools ? i16{2} : i16{0});
}

/// He has the key to upstairs alone, and has unlocked nothing.
void lay_save_file(cpu::Memory& memory, const Symbols& symbols, const port::Progress& progress) {
    constexpr u32 courses = 25;
    constexpr int stars_a_course = 7;
    constexpr u32 second_key = 0x20;
    set_variable(memory, symbols, "gSpecialTripleJump", wrap<u8>(progress.special_triple_jump ? 1 : 0));
    if (const auto file = symbols.find("gSaveBuffer")) {
        memory.write(*file + 8, second_key);
        int left = progress.stars;
        for (u8& stars : memory.bytes(*file + 12, courses)) {
            stars = wrap<u8>((1U << as_unsigned(std::clamp(left, 0, stars_a_course))) - 1);
            left -= stars_a_course;
        }
    }
}

/// What a door must ask for, if that save file is to give it its lock.
u8 door_parameter(const port::Actor& door, int stars) {
    if (door.interaction == port::Interaction::warp_door) {
        return door.lock == port::Lock::open ? 0 : door.lock == port::Lock::unlockable ? 1 : 2;
    }
    constexpr std::array unlocked_once{1, 3, 8, 30, 50};
    const bool has_a_flag = std::ranges::count(unlocked_once, door.value) != 0;
    const port::Lock natural = door.value > stars ? port::Lock::shut
                               : has_a_flag       ? port::Lock::unlockable
                                                  : port::Lock::open;
    if (natural == door.lock && door.value == wrap<i8>(door.value)) {
        return wrap<u8>(door.value);
    }
    return door.lock == port::Lock::open ? 0 : door.lock == port::Lock::unlockable ? 1 : 127;
}

/// The behaviours' segment is at address 0. Their scripts never run.
cpu::Address behaviour_of(const Symbols& symbols, const port::Actor& actor) {
    constexpr auto by_breed =
        std::to_array<std::string_view>({"", "bhvBowser", "bhvJumpingBox", "bhvKoopaShellUnderwater", "bhvGiantPole",
                                         "bhvNormalCap", "bhvMetalCap", "bhvWingCap", "bhvVanishCap"});
    constexpr cpu::Address unknown_to_mario = 0x00FFFFFC;
    cpu::Address segmented = unknown_to_mario;
    if (actor.breed != port::Breed::other) {
        segmented = required_symbol(symbols, by_breed.at(static_cast<std::size_t>(actor.breed)),
                                    "the scene has an actor of a breed");
    } else if (actor.interaction == port::Interaction::pole && actor.id % 2 != 0) {
        // The model holds that a tree is a pole in all but looks, and this puts that to the test.
        segmented = symbols.find("bhvTree").value_or(unknown_to_mario);
    }
    return workspace::console_ram.at | (segmented & 0x00FFFFFFU);
}

void write_hitbox(cpu::Memory& memory, cpu::Address at, const port::PlacedHitbox& placed) {
    write_vector(memory, at + object::pos, placed.position);
    write_float(memory, at + object::hitbox_radius, placed.hitbox.radius);
    write_float(memory, at + object::hitbox_height, placed.hitbox.height);
    write_float(memory, at + object::hitbox_down_offset, placed.hitbox.down_offset);
    write_float(memory, at + object::hurtbox_radius, placed.hitbox.hurt_radius);
    write_float(memory, at + object::hurtbox_height, placed.hitbox.hurt_height);
}

void write_actor(cpu::Memory& memory, const Symbols& symbols, const port::Actor& actor, int stars) {
    const cpu::Address at = object_with_id(actor.id);
    clear_object(memory, at);
    write_hitbox(memory, at, actor.at_contact.value_or(port::PlacedHitbox{actor.position, actor.hitbox}));
    write_angles(memory, at + object::move_angles, actor.pitch, actor.yaw, {});
    write_float(memory, at + object::forward_vel, actor.forward_vel);
    memory.write(at + object::interaction, static_cast<u32>(actor.interaction));
    memory.write(at + object::subtypes, actor.subtypes.word);
    memory.write(at + object::behaviour, behaviour_of(symbols, actor));
    memory.write(at + object::intangible_timer, actor.tangible ? 0 : -1);
    memory.write(at + object::status, actor.spent ? object::is_spent : 0);
    memory.write(at + object::value, actor.value);
    memory.write(at + object::action, actor.ready ? 1 : 0);
    memory.write(at + object::released_at, actor.released_at);
    if (actor.interaction == port::Interaction::door || actor.interaction == port::Interaction::warp_door) {
        memory.write(at + object::parameters, door_parameter(actor, stars));
    }
}

}  // namespace

void require_room(const port::Environment& around) {
    using enum port::SurfaceType;
    const auto require = [](bool holds, std::string_view otherwise) {
        if (!holds) {
            throw Error(fmt::format("the game's machine code cannot hold a scene with {}", otherwise));
        }
    };
    require(around.whirlpools.size() <= most_whirlpools, "more than two whirlpools");
    std::array<bool, most_object_ids> taken{};
    for (const port::Actor& actor : around.actors) {
        require(as_unsigned(actor.id) < taken.size() && !std::exchange(taken[as_unsigned(actor.id)], true),
                "an actor whose id is out of range, or is another's too");
    }
    for (const port::InstantWarp& warp : around.instant_warps) {
        require(warp.floor >= instant_warp_1 && warp.floor <= instant_warp_4, "an instant warp on such a floor");
    }
    for (const port::SurfaceType type : around.paintings) {
        require(type >= first_painting && type <= last_painting, "a painting on such a floor");
    }
}

void lay_area(cpu::Memory& memory, const Symbols& symbols, const port::Environment& around) {
    constexpr u16 c_up = 0x2000;
    lay_warps(memory, around);
    lay_whirlpools(memory, symbols, around);
    lay_save_file(memory, symbols, around.progress);
    set_variable(memory, symbols, "gCameraMovementFlags", around.look.first_person ? c_up : u16{0});
    memory.write(workspace::camera_status + camera_status::head_angles, around.look.head_pitch.units);
    memory.write(workspace::camera_status + camera_status::head_angles + 2, around.look.head_yaw.units);
    memory.write(workspace::object + object::status, around.signals.word);
}

void lay_platform(cpu::Memory& memory, cpu::Address at, const port::Environment& around) {
    clear_object(memory, at);
    const auto found = std::ranges::find(around.platforms, id_of_object(at), &port::Platform::id);
    if (found != around.platforms.end()) {
        const auto& [id, pose, motion] = *found;
        write_vector(memory, at + object::pos, pose.position);
        write_angles(memory, at + object::face_angles, pose.pitch, pose.yaw, pose.roll);
        write_vector(memory, at + object::vel, motion.velocity);
        write_angles(memory, at + object::angle_vels, motion.pitch, motion.yaw, motion.roll);
    }
}

// The scene has them in the order in which the game goes through its lists, so one list serves for all.
void lay_actors(cpu::Memory& memory, const Symbols& symbols, const port::Environment& around) {
    constexpr cpu::Address players = workspace::object_lists;
    constexpr cpu::Address actors = workspace::object_lists + 4 * object_list_size;
    for (u32 i = 0; i < object_list_count; ++i) {
        const cpu::Address list = workspace::object_lists + i * object_list_size;
        memory.write(list + object::next, list);
    }
    memory.write(players + object::next, workspace::object);
    memory.write(workspace::object + object::next, players);
    cpu::Address last = actors;
    for (const port::Actor& actor : around.actors) {
        write_actor(memory, symbols, actor, around.progress.stars);
        memory.write(last + object::next, object_with_id(actor.id));
        last = object_with_id(actor.id);
    }
    memory.write(last + object::next, actors);
    set_variable(memory, symbols, "gObjectLists", workspace::object_lists);
}

void move_actors(cpu::Memory& memory, const port::Environment& around) {
    for (const port::Actor& actor : around.actors) {
        if (actor.at_contact) {
            write_hitbox(memory, object_with_id(actor.id), {actor.position, actor.hitbox});
        }
    }
}

}  // namespace lockstep::games::sm64
