#include "ram.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "games/games.hpp"
#include "sm64/machine/plain_fields.hpp"
#include "variables.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr i32 released_pool_places = 2300;
/// The game does not check that there is room, and hacks make more.
constexpr i32 most_pool_places = 0x4000;

struct ReadField {
    std::uint32_t offset;
    const Field* field;
};

/// A frame that is watched reads him many times, so the names are looked up once.
std::vector<ReadField> fields_to_read(std::span<const PlainField> members) {
    std::vector<ReadField> fields;
    for (const auto& [name, offset] : members) {
        fields.push_back({offset, &find_game("sm64").fields.at(name)});
    }
    return fields;
}

/// The fields that the game keeps in variables which are private to a file.
constexpr auto private_variables = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"door_has_spoken", "sDisplayingDoorText"},
    {"just_teleported", "sJustTeleported"},
    {"swim_strength", "sSwimStrength"},
    {"bob_height", "sBobHeight"},
    {"bob_phase", "sBobTimer"},
    {"bob_rate", "sBobIncrement"},
});

i16 half_at(std::span<const std::uint8_t> bytes, std::size_t offset) {
    return wrap<i16>(bytes[offset] << 8U | bytes[offset + 1]);
}

/// Adds the triangle of a surface in the pool to a level or an object. `numbers` are those of its vertices so far.
template <class Shape>
void add_pool_surface(Shape& shape, std::map<std::array<i16, 3>, u32>& numbers, std::span<const std::uint8_t> bytes) {
    port::Triangle triangle{.type = port::SurfaceType{half_at(bytes, surface::type)},
                            .force = half_at(bytes, surface::force)};
    std::size_t at = surface::vertices;
    for (u32& number : triangle.vertices) {
        const port::Vertex corner{half_at(bytes, at), half_at(bytes, at + 2), half_at(bytes, at + 4)};
        const auto [known, is_new] = numbers.try_emplace({corner.x, corner.y, corner.z}, wrap<u32>(numbers.size()));
        if (is_new) {
            shape.vertices.push_back(corner);
        }
        number = known->second;
        at += 6;
    }
    shape.triangles.push_back(triangle);
}

}  // namespace

std::string slot_name(port::ObjectId id) {
    return id == port::no_object ? "object" : fmt::format("slot_{}", id);
}

GameRam::GameRam(const cpu::Memory& ram, const Build& build)
    : ram_(ram),
      release_(build.country == 'J' ? port::Release::jp : port::Release::us),
      mario_(variable_address(build, "gMarioStates")),
      controller_(variable_address(build, "gControllers")),
      global_timer_(variable_address(build, "gGlobalTimer")),
      warp_(variable_address(build, "sDelayedWarpOp")),
      level_number_(variable_address(build, "gCurrLevelNum")),
      area_number_(variable_address(build, "gCurrAreaIndex")),
      area_(variable_address(build, "gCurrentArea")),
      pool_(variable_address(build, "sSurfacePool")),
      level_surface_count_(variable_address(build, "gNumStaticSurfaces")),
      surface_count_(variable_address(build, "gSurfacesAllocated")),
      water_(variable_address(build, "gEnvironmentRegions")),
      objects_(variable_address(build, "gObjectPool")),
      platform_(address_if_any(build, "gMarioPlatform")),
      camera_flags_(address_if_any(build, "gCameraMovementFlags")),
      saved_games_(address_if_any(build, "gSaveBuffer")),
      saved_game_number_(address_if_any(build, "gCurrSaveFileNum")),
      special_triple_jump_(address_if_any(build, "gSpecialTripleJump")) {
    for (const auto& [field, variable] : private_variables) {
        private_fields_.emplace_back(address_if_any(build, variable), &find_game("sm64").fields.at(field));
    }
}

bool GameRam::holds(cpu::Address at, std::size_t size) const {
    return at >= workspace::console_ram.at && ram_.contains(at, size);
}

Value GameRam::read(cpu::Address at, Type type) const {
    return holds(at, size_of(type)) ? wrap_to(type, ram_.decode(ram_.bytes(at, size_of(type)))) : 0;
}

Value GameRam::surface_at(cpu::Address pointer) const {
    const u32 offset = pointer - read<u32>(pool_);
    const i32 places = std::clamp(read<i32>(surface_count_), released_pool_places, most_pool_places);
    const bool in_pool = pointer != 0 && offset % surface::size == 0 && offset / surface::size < as_unsigned(places);
    return in_pool ? Value{offset / surface::size} : port::no_surface;
}

/// The table is a count and an address in the cartridge, then the offset and size of each animation.
std::optional<Value> GameRam::loaded_animation() const {
    const auto list = of_mario<u32>(mario_state::animation_list);
    const auto table = read<u32>(list + animation_list::table);
    const auto source = read<u32>(list + animation_list::loaded);
    constexpr std::size_t table_size = 8 + 8 * port::animation_count;
    if (source == 0 || !holds(table, table_size)) {
        return std::nullopt;
    }
    const auto words = ram_.bytes(table, table_size);
    std::array<std::uint8_t, 4> offset{};
    ram_.encode(source - word_at(words, 4), offset);
    for (std::size_t id = 0; id < port::animation_count; ++id) {
        if (std::memcmp(words.data() + 8 + 8 * id, offset.data(), offset.size()) == 0) {
            return id;
        }
    }
    return std::nullopt;
}

port::Action GameRam::action() const {
    return port::Action{of_mario<u32>(mario_state::action)};
}

port::ObjectId GameRam::object_id(cpu::Address object) const {
    const u32 offset = object - objects_;
    const bool in_pool = holds(object, object::size) && object >= objects_ && offset % object::size == 0;
    return in_pool ? wrap<port::ObjectId>(offset / object::size) : port::no_object;
}

cpu::Address GameRam::object_at(port::ObjectId id) const {
    return id == port::no_object ? 0 : objects_ + wrap<u32>(id) * object::size;
}

void GameRam::read_ties_to_objects(StateView state) const {
    state["platform"] = object_id(platform());
    state["held_object"] = object_id(of_mario<u32>(mario_state::held_object));
    state["ridden_object"] = object_id(of_mario<u32>(mario_state::ridden_object));
    state["used_object"] = object_id(of_mario<u32>(mario_state::used_object));

    const auto own = of_mario<u32>(mario_state::object);
    const auto body = [&](u32 axis) { return read(own + object::pos + 4 * axis, Type::f32); };
    const bool shoved = own != 0 && (body(0) != state["x"] || body(1) != state["y"] || body(2) != state["z"]);
    state["shoved"] = shoved ? 1 : 0;
    state["unshoved_x"] = shoved ? body(0) : 0;
    state["unshoved_y"] = shoved ? body(1) : 0;
    state["unshoved_z"] = shoved ? body(2) : 0;
}

void GameRam::read_shared_words(StateView state) const {
    using enum port::SharedWords;
    const port::SharedWords use = port::shared_words_of(action(), wrap<u16>(state["action_state"]));
    const auto own = of_mario<u32>(mario_state::object);
    const auto first = read<i32>(own + object::first_shared_word);
    const auto second = read<i32>(own + object::second_shared_word);
    state["long_jump_slow"] = use == long_jump && second != 0 ? 1 : 0;
    state["spin_on_object"] = use == pole_or_tornado ? first : 0;
    state["height_on_object"] = use == pole_or_tornado || use == whirlpool ? wrap_to(Type::f32, second) : 0;
    state["cannon_yaw"] = use == cannon ? wrap<i16>(first) : 0;
    state["cannon_aim"] = use == cannon ? second : 0;
    state["burn_timer"] = use == burning ? second : 0;
}

void GameRam::read_mario(std::span<Value> values) const {
    static const Fields& fields = find_game("sm64").fields;
    static const std::vector<ReadField> in_mario = fields_to_read(fields_in_mario);
    static const std::vector<ReadField> in_object = fields_to_read(fields_in_object);
    const auto read_members = [&](cpu::Address structure, std::span<const ReadField> members) {
        for (const auto& [offset, field] : members) {
            values[field->slot] = read(structure + offset, field->type);
        }
    };
    const auto drawn = of_mario<u32>(mario_state::object);
    read_members(mario_, in_mario);
    read_members(drawn, in_object);
    const StateView state(fields, values);
    state["flags"] = of_mario<u32>(mario_state::flags) & modelled_flags;
    state["floor"] = surface_at(of_mario<u32>(mario_state::floor));
    state["ceil"] = surface_at(of_mario<u32>(mario_state::ceil));
    state["wall"] = surface_at(of_mario<u32>(mario_state::wall));
    state["anim_loaded"] = loaded_animation().value_or(port::AnimationState().loaded);
    state["drawn"] = read<u16>(drawn + object::node_flags) & object::is_drawn;
    state["held"] = pad().buttons & modelled_buttons;
    state["global_timer"] = read<u32>(global_timer_);
    state["warp"] = read<i16>(warp_);
    read_ties_to_objects(state);
    read_shared_words(state);
    static const Values defaults = fields.initial_values();
    for (const auto& [at, field] : private_fields_) {
        values[field->slot] = at != 0 ? read(at, field->type) : defaults[field->slot];
    }
}

movies::Pad GameRam::pad() const {
    return {read<u16>(controller_ + controller_state::held), wrap<i8>(read<i16>(controller_ + controller_state::stick)),
            wrap<i8>(read<i16>(controller_ + controller_state::stick + 2))};
}

i16 GameRam::camera_yaw() const {
    return read<i16>(read<u32>(read<u32>(area_) + area_state::camera) + camera_state::yaw);
}

/// Menus are areas too, but have no terrain.
bool GameRam::has_level() const {
    return read<u32>(read<u32>(area_) + area_state::terrain_words) != 0;
}

i16 GameRam::stars() const {
    return of_mario<i16>(mario_state::stars);
}

u32 GameRam::saved_flags() const {
    constexpr u32 two_copies = 0x70;
    constexpr u32 flags = 8;
    return read<u32>(saved_games_ + wrap<u32>(read<i16>(saved_game_number_) - 1) * two_copies + flags);
}

port::Environment GameRam::environment() const {
    constexpr i16 castle = 6;
    constexpr i16 docks = 23;
    constexpr i16 stars_to_end_the_stairs = 70;
    constexpr u32 first_painting = 0xD3;
    constexpr u32 paintings = 45;
    const auto area = read<u32>(area_);
    port::Environment around{.wide_whirlpools = level_number() == docks && area_number() == 2,
                             .progress = {stars(), read<u8>(special_triple_jump_) != 0}};
    for (u32 number = 0; area != 0 && number < 2; ++number) {
        if (const auto at = read<u32>(area + area_state::whirlpools + 4 * number); at != 0) {
            around.whirlpools.push_back({vertex(at), read<i16>(at + 6)});
        }
    }
    const bool has_warps = level_number() != castle || stars() < stars_to_end_the_stairs;
    const auto warps = read<u32>(area + area_state::instant_warps);
    for (u32 number = 0; has_warps && number < 4; ++number) {
        if (const cpu::Address at = warps + 8 * number; read<u8>(at) != 0) {
            const port::SurfaceType floor{wrap<i16>(static_cast<u32>(port::SurfaceType::instant_warp_1) + number)};
            around.instant_warps.push_back({floor, vertex(at + 2), read<u8>(at + 1) != area_number()});
        }
    }
    const auto nodes = read<u32>(area + area_state::painting_nodes);
    for (u32 number = 0; number < paintings; ++number) {
        if (read<u8>(nodes + 4 * number) != 0) {
            around.paintings.push_back(port::SurfaceType{wrap<i16>(first_painting + number)});
        }
    }
    return around;
}

port::Bits<port::Signal> GameRam::signals() const {
    using enum port::Signal;
    constexpr auto known =
        port::Bits<port::Signal>::of(stunned, knocked_back, thrown, drop_object, shockwave, set_down, dropped_by_hoot);
    return {read<u32>(of_mario<u32>(mario_state::object) + object::status) & known.word};
}

port::Look GameRam::look() const {
    constexpr u16 c_up = 0x2000;
    const port::Vertex head = vertex(of_mario<u32>(mario_state::camera_status) + camera_status::head_angles);
    return {(read<u16>(camera_flags_) & c_up) != 0, port::Angle(head.x), port::Angle(head.y)};
}

port::Terrain GameRam::terrain() const {
    const u16 type = read<u16>(read<u32>(area_) + area_state::terrain_type) & 7U;
    if (type > static_cast<u16>(port::Terrain::slide)) {
        throw Error(fmt::format("the area's terrain is of type {}, which the game does not have", type));
    }
    return port::Terrain{wrap<u8>(type)};
}

std::span<const std::uint8_t> GameRam::pool(i32 first, i32 end) const {
    const auto start = read<u32>(pool_);
    if (first < 0 || end < first || end > most_pool_places ||
        !holds(start, std::size_t{surface::size} * as_unsigned(end))) {
        throw Error(fmt::format("the game's pool of surfaces makes no sense: it has places {} to {} at 0x{:08X}", first,
                                end, start));
    }
    return ram_.bytes(start, std::size_t{surface::size} * as_unsigned(end))
        .subspan(std::size_t{surface::size} * as_unsigned(first));
}

std::span<const std::uint8_t> GameRam::level_surfaces() const {
    return pool(0, read<i32>(level_surface_count_));
}

std::span<const std::uint8_t> GameRam::object_surfaces() const {
    return pool(read<i32>(level_surface_count_), read<i32>(surface_count_));
}

std::vector<port::WaterBox> GameRam::water_boxes() const {
    constexpr std::size_t box_size = 12;
    const auto list = read<u32>(water_);
    const std::size_t count = as_unsigned(std::max<i32>(read<i16>(list), 0));
    if (list != 0 && !holds(list, 2 + count * box_size)) {
        throw Error(fmt::format("the game's water boxes make no sense: it has {} at 0x{:08X}", count, list));
    }
    std::vector<port::WaterBox> boxes;
    for (cpu::Address at = list + 2; boxes.size() < count; at += box_size) {
        const auto word = [&](u32 index) { return read<i16>(at + 2 * index); };
        boxes.push_back({word(0), word(1), word(2), word(3), word(4), word(5)});
    }
    return boxes;
}

port::Mesh GameRam::level() const {
    port::Mesh mesh{
        .terrain = terrain(), .water_boxes = water_boxes(), .environment = environment(), .variant = {release_}};
    std::map<std::array<i16, 3>, u32> numbers;
    for (auto rest = level_surfaces(); !rest.empty(); rest = rest.subspan(surface::size)) {
        add_pool_surface(mesh, numbers, rest);
    }
    return mesh;
}

std::vector<port::Object> GameRam::loaded_objects() const {
    std::vector<port::Object> objects;
    std::map<std::string, int> namesakes;
    std::map<std::array<i16, 3>, u32> numbers;
    std::optional<cpu::Address> last_owner;
    for (auto rest = object_surfaces(); !rest.empty(); rest = rest.subspan(surface::size)) {
        if (const cpu::Address owner = word_at(rest, surface::owner); std::exchange(last_owner, owner) != owner) {
            const std::string name = slot_name(object_id(owner));
            const int count = ++namesakes[name];
            objects.push_back({.name = count == 1 ? name : fmt::format("{}_{}", name, count), .id = object_id(owner)});
            numbers.clear();
        }
        add_pool_surface(objects.back(), numbers, rest);
    }
    return objects;
}

std::vector<cpu::Address> GameRam::owners_of_surfaces() const {
    std::vector<cpu::Address> owners;
    for (auto rest = object_surfaces(); !rest.empty(); rest = rest.subspan(surface::size)) {
        if (const cpu::Address owner = word_at(rest, surface::owner); owners.empty() || owners.back() != owner) {
            owners.push_back(owner);
        }
    }
    return owners;
}

std::optional<port::Mesh> level_in(const cpu::Memory& ram, const Build& build) {
    const GameRam game(ram, build);
    return game.has_level() ? std::optional(game.level()) : std::nullopt;
}

void read_mario(const cpu::Memory& ram, const Build& build, StateView state) {
    const Fields& fields = find_game("sm64").fields;
    Values values(fields.slots());
    GameRam(ram, build).read_mario(values);
    for (const Field& field : fields) {
        state[field.name] = values[field.slot];
    }
}

}  // namespace lockstep::games::sm64
