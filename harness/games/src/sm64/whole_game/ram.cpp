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

GameRam::GameRam(const cpu::Memory& ram, const Build& build)
    : ram_(ram),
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
      objects_(find_variable(build, "gObjectPool")) {}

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
    const port::Action action{of_mario<u32>(mario_state::action)};
    state["long_jump_slow"] = is_long_jump(action) && read<u32>(drawn + object::long_jump_slow) != 0 ? 1 : 0;
    state["held"] = pad().buttons & modelled_buttons;
    state["global_timer"] = read<u32>(global_timer_);
    state["warp"] = read<i16>(warp_);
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
    port::Mesh mesh{.terrain = terrain(), .water_boxes = water_boxes()};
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
            const std::string name =
                objects_ ? fmt::format("slot_{}", (owner - objects_->address) / object::size) : "object";
            const int count = ++namesakes[name];
            objects.push_back({.name = count == 1 ? name : fmt::format("{}_{}", name, count)});
            numbers.clear();
        }
        add_pool_surface(objects.back(), numbers, rest);
    }
    return objects;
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
