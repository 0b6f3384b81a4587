// Where the game keeps what a frame remembers, beside the fields that single routines have too.
#include "frame_parts.hpp"
#include "object_layout.hpp"
#include "terrain_layout.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr cpu::Address loaded_animation = workspace::animation_list + animation_list::loaded;

cpu::Address animation_address(const cpu::Memory& memory, Value id) {
    const cpu::Address table = workspace::animation_table.at;
    return table + memory.read<u32>(table + 8 + 8 * wrap<u32>(id));
}

/// Leaves the buffer as the stand-in and set_mario_animation would have.
void store_loaded_animation(Console& console, std::span<const Value> id) {
    cpu::Memory& memory = console.memory();
    const cpu::Address source = animation_address(memory, id[0]);
    memory.write(loaded_animation, source);
    std::ranges::copy(memory.bytes(source, 0x0C), memory.bytes(workspace::animation, 0x0C).begin());
    for (const std::uint32_t pointer : {0x0CU, 0x10U}) {
        memory.write(workspace::animation + pointer, (source + memory.read<u32>(source + pointer)) & 0x1FFFFFFFU);
    }
}

Codec loaded_animation_id(const Program& program) {
    std::map<cpu::Address, Value> ids;
    for (std::size_t id = 0; id < word_at(program.animations, 0); ++id) {
        ids.emplace(workspace::animation_table.at + word_at(program.animations, 8 + 8 * id), id);
    }
    return {{"anim_loaded"}, store_loaded_animation, [ids](Console& console, std::span<Value> id) {
                const auto found = ids.find(console.memory().read<u32>(loaded_animation));
                id[0] = found == ids.end() ? -1 : found->second;
            }};
}

constexpr cpu::Address first_word = workspace::object + object::first_shared_word;
constexpr cpu::Address second_word = workspace::object + object::second_shared_word;

struct SharedWordUse {
    port::SharedWords by;
    std::string_view field;
    cpu::Address word;
};

constexpr auto shared_word_uses = std::to_array<SharedWordUse>({
    {port::SharedWords::long_jump, "long_jump_slow", second_word},
    {port::SharedWords::pole_or_tornado, "spin_on_object", first_word},
    {port::SharedWords::pole_or_tornado, "height_on_object", second_word},
    {port::SharedWords::whirlpool, "height_on_object", second_word},
    {port::SharedWords::cannon, "cannon_yaw", first_word},
    {port::SharedWords::cannon, "cannon_aim", second_word},
    {port::SharedWords::burning, "burn_timer", second_word},
});

Codec shared_word_field(std::string_view field, cpu::Address mario) {
    const auto home = [field, mario](const cpu::Memory& memory) -> std::optional<cpu::Address> {
        const port::SharedWords by = port::shared_words_of(port::Action{memory.read<u32>(mario + mario_state::action)},
                                                           memory.read<u16>(mario + mario_state::action_state));
        for (const SharedWordUse& use : shared_word_uses) {
            if (use.by == by && use.field == field) {
                return use.word;
            }
        }
        return std::nullopt;
    };
    const Type type = field == "height_on_object" ? Type::f32 : field == "cannon_yaw" ? Type::i16 : Type::i32;
    return {{std::string(field)},
            [home](Console& console, std::span<const Value> value) {
                if (const auto at = home(console.memory())) {
                    console.memory().write(*at, wrap<u32>(value[0]));
                }
            },
            [home, type](Console& console, std::span<Value> value) {
                const auto at = home(console.memory());
                value[0] = at ? wrap_to(type, console.memory().read<u32>(*at)) : 0;
            }};
}

Codec object_pointer(std::string field, cpu::Address at) {
    return {{std::move(field)},
            [at](Console& console, std::span<const Value> id) { console.memory().write(at, object_with_id(id[0])); },
            [at](Console& console, std::span<Value> id) { id[0] = id_of_object(console.memory().read<u32>(at)); }};
}

/// His object has a position of its own, which is all that objects see.
Codec position_of_his_object(cpu::Address mario) {
    constexpr cpu::Address body = workspace::object + object::pos;
    const cpu::Address pos = mario + mario_state::pos;
    return {{"shoved", "unshoved_x", "unshoved_y", "unshoved_z"},
            [pos](Console& console, std::span<const Value> values) {
                cpu::Memory& memory = console.memory();
                for (u32 i = 0; i < 3; ++i) {
                    memory.write(body + 4 * i,
                                 values[0] != 0 ? wrap<u32>(values[1 + i]) : memory.read<u32>(pos + 4 * i));
                }
            },
            [pos](Console& console, std::span<Value> values) {
                const cpu::Memory& memory = console.memory();
                values[0] = std::ranges::equal(memory.bytes(body, 12), memory.bytes(pos, 12)) ? 0 : 1;
                for (u32 i = 0; i < 3; ++i) {
                    values[1 + i] = values[0] != 0 ? memory.read<u32>(body + 4 * i) : 0;
                }
            }};
}

/// A shell on water rides on a surface that is no triangle.
Codec floor_or_water(cpu::Address at, std::optional<cpu::Address> water) {
    return {{"floor"},
            [at](Console& console, std::span<const Value> floor) {
                console.memory().write(at, std::any_cast<const TerrainLayout&>(console.kept).pointer_to(floor[0]));
            },
            [at, water](Console& console, std::span<Value> floor) {
                const auto pointer = console.memory().read<u32>(at);
                floor[0] =
                    std::any_cast<const TerrainLayout&>(console.kept).triangle_at(pointer == water ? 0 : pointer);
            }};
}

}  // namespace

Placement place_frame_fields(const Program& program) {
    const Symbols& symbols = program.symbols;
    const cpu::Address mario = symbols.at("gMarioStates");
    const auto variable = [&](std::string_view name) { return Location::memory(symbols.at(name)); };
    Placement placement{
        {{"held", Location::memory(symbols.at("gControllers") + controller_state::held)},
         {"global_timer", variable("gGlobalTimer")},
         {"warp", Location::memory(symbols.at("sDelayedWarpOp"), Type::i16)},
         {"drawn", Location::bit_of(workspace::object + object::node_flags + 1, 0)},
         {"door_has_spoken", variable("sDisplayingDoorText")},
         {"just_teleported", variable("sJustTeleported")},
         {"swim_strength", variable("sSwimStrength")},
         {"bob_height", variable("sBobHeight")},
         {"bob_phase", variable("sBobTimer")},
         {"bob_rate", variable("sBobIncrement")}},
        {loaded_animation_id(program), position_of_his_object(mario),
         floor_or_water(mario + mario_state::floor, symbols.find("gWaterSurfacePseudoFloor")),
         object_pointer("platform", symbols.find("gMarioPlatform").value_or(workspace::object + object::platform)),
         object_pointer("held_object", mario + mario_state::held_object),
         object_pointer("ridden_object", mario + mario_state::ridden_object),
         object_pointer("used_object", mario + mario_state::used_object)}};
    for (const SharedWordUse& use : shared_word_uses) {
        if (use.by != port::SharedWords::whirlpool) {
            placement.codecs.push_back(shared_word_field(use.field, mario));
        }
    }
    return placement;
}

}  // namespace lockstep::games::sm64
