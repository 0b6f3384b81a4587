// Whole frames on the real code: what the game loop does for Mario, and nothing else.
#include <algorithm>

#include "machine_code.hpp"
#include "memory_map.hpp"
#include "terrain_layout.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::Action;

struct Silenced {
    std::string_view what;
    std::vector<std::string_view> routines;
};

std::vector<Silenced> silenced() {
    return {
        {"sound and music",
         {"play_sound", "stop_sound", "set_sound_moving_speed", "raise_background_noise", "lower_background_noise",
          "fadeout_music", "stop_cap_music", "fadeout_cap_music", "play_infinite_stairs_music"}},
        {"the camera", {"set_camera_mode", "set_camera_shake_from_hit"}},
        {"screen fades", {"play_transition"}},
        {"wind particles and the slide's star", {"spawn_wind_particles", "spawn_default_star"}},
        // It is the only 64-bit code that a frame reaches.
        {"the flicker of a cap that is running out", {"__ll_lshift"}},
    };
}

constexpr cpu::Address loaded_animation = workspace::animation_list + animation_list::loaded;

Contents jump(cpu::Address from, cpu::Address to) {
    const std::uint32_t instruction = 0x08000000U | (to & 0x0FFFFFFFU) >> 2U;
    const auto byte = [instruction](unsigned shift) { return static_cast<std::uint8_t>(instruction >> shift); };
    return {from, {byte(24), byte(16), byte(8), byte(0), 0, 0, 0, 0}};
}

void add_stand_ins(Binding& binding, const Program& program) {
    const stubs::Image& stand_ins = stubs::sm64_stand_ins();
    binding.regions.push_back({stand_ins.origin, static_cast<std::uint32_t>(stand_ins.bytes.size()), false});
    add_stub(binding, stand_ins);
    const auto replace = [&](cpu::Address routine, std::string_view stand_in) {
        binding.contents.push_back(jump(routine, stand_ins.address_of(stand_in)));
        binding.frame->left_out.push_back(routine);
    };

    bool some_undefined = false;
    for (const auto& [what, routines] : silenced()) {
        binding.stubbed_out.emplace_back(what);
        for (const std::string_view name : routines) {
            if (const auto at = program.symbols.find(name); at && program.holds({*at, 8})) {
                replace(*at, "do_nothing");
            } else if (name != "__ll_lshift") {  // Only the original compiler calls it.
                some_undefined = true;
            }
        }
    }
    replace(program.symbols.at("load_patchable_table"), "load_animation");
    binding.stubbed_out.emplace_back("reading animations from the cartridge");

    // A linker that is told to ignore undefined routines aims their calls here.
    const Extent nowhere{workspace::console_ram.at, 8};
    if (some_undefined && !program.holds(nowhere)) {
        binding.regions.push_back({nowhere.at, nowhere.size, false});
        replace(nowhere.at, "do_nothing");
        binding.stubbed_out.emplace_back("any routine that the file leaves undefined");
    }
}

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

Codec long_jump_slow(cpu::Address mario) {
    constexpr cpu::Address at = workspace::object + object::long_jump_slow;
    return {{"long_jump_slow"},
            [](Console& console, std::span<const Value> values) { console.memory().write(at, wrap<u32>(values[0])); },
            [mario](Console& console, std::span<Value> values) {
                const Action action{console.memory().read<u32>(mario + mario_state::action)};
                values[0] = is_long_jump(action) && console.memory().read<u32>(at) != 0 ? 1 : 0;
            }};
}

Placement place_frame_fields(const Program& program) {
    const Symbols& symbols = program.symbols;
    return {{{"held", Location::memory(symbols.at("gControllers") + controller_state::held)},
             {"global_timer", Location::memory(symbols.at("gGlobalTimer"))},
             {"warp", Location::memory(symbols.at("sDelayedWarpOp"), Type::i16)}},
            {loaded_animation_id(program), long_jump_slow(symbols.at("gMarioStates"))}};
}

class GameLoop {
public:
    explicit GameLoop(Symbols symbols) : symbols_(std::move(symbols)) {}

    std::vector<cpu::Address> entries() const { return {read_pad_, update_mario_, advance_animation_}; }

    void begin(Console& console) const {
        cpu::Memory& memory = console.memory();
        memory.write(current_area_, workspace::area);
        memory.write(workspace::area + area_state::camera, workspace::camera);
        memory.write(controller_ + controller_state::pad, workspace::pad);
        memory.write(workspace::animation_list, workspace::animation_table.at);
        memory.write(workspace::animation_list + 8, workspace::animation);
        memory.write(workspace::object + object::animation, workspace::animation);
        memory.write(mario_ + mario_state::camera_status, workspace::camera_status);
        memory.write(mario_ + mario_state::controller, controller_);
        memory.write(mario_ + mario_state::animation_list, workspace::animation_list);
        // As in a new game. With no lives left, every warp would become "game over".
        memory.write(mario_ + mario_state::lives, i8{4});
        memory.write(mario_ + mario_state::animation_height, i16{189});
    }

    /// The game moves water by changing its boxes in place.
    void set_water(cpu::Memory& memory, const std::vector<port::WaterBox>& boxes) const {
        cpu::Address at = workspace::water_boxes;
        memory.write(symbols_.at("gEnvironmentRegions"), at);
        memory.write(at, wrap<i16>(boxes.size()));
        for (const port::WaterBox& box : boxes) {
            for (const i16 word : {box.id, box.x1, box.z1, box.x2, box.z2, box.y}) {
                at += 2;
                memory.write(at, word);
            }
        }
    }

    /// The surfaces that Mario remembers keep their numbers.
    void set_scene(Console& console, const Scene& scene) const {
        auto& layout = std::any_cast<TerrainLayout&>(console.kept);
        const TerrainLayout before = layout;
        const auto& world = console.world.as<port::World>();
        layout.set_scene(console, symbols_, scene_or_own(scene, world));
        set_water(console.memory(), port::WorldView(world, scene_or_own(scene, world)).water_boxes());
        for (const std::uint32_t member : {mario_state::floor, mario_state::ceil, mario_state::wall}) {
            const Value triangle = before.triangle_at(console.memory().read<u32>(mario_ + member));
            console.memory().write(mario_ + member, layout.pointer_to(triangle));
        }
    }

    Outcome play(Console& console, const Input& input) const {
        cpu::Memory& memory = console.memory();
        const port::Input pad = pad_of(input);
        memory.write(workspace::pad, pad.buttons.word);
        memory.write(workspace::pad + 2, pad.stick_x);
        memory.write(workspace::pad + 3, pad.stick_y);
        memory.write(workspace::camera + camera_state::yaw, pad.camera_yaw.units);
        const u16 area_time = wrapping_add(memory.read<u16>(area_timer_), 1);
        memory.write(area_timer_, area_time);

        constexpr cpu::Address drawn = workspace::object;
        cpu::Result result = call_with(console, read_pad_, {}, console.budget);
        if (result.stop == cpu::Stop::returned) {
            const auto& layout = std::any_cast<const TerrainLayout&>(console.kept);
            result = layout.update_objects(console, symbols_, mario_ + mario_state::pos);
        }
        if (result.stop == cpu::Stop::returned) {
            result = call_with(console, update_mario_, {drawn}, console.budget);
        }
        if (result.stop == cpu::Stop::returned) {
            result = call_with(console, advance_animation_,
                               {drawn + object::animation_id, drawn + object::animation_frame_fixed}, console.budget);
        }
        if (result.stop != cpu::Stop::returned) {
            return outcome_of(result, console.machine.architecture());
        }

        // The rest of what drawing him does.
        static const cpu::RegisterPart returned = console.machine.architecture().find_register("v0").value();
        memory.write(drawn + object::animation_frame, wrap<i16>(returned.get(console.machine.registers())));
        memory.write(drawn + object::animation_timer, area_time);
        memory.write(drawn + object::throw_matrix, u32{0});
        memory.write(global_timer_, memory.read<u32>(global_timer_) + 1);
        return {.exit = memory.read<i16>(warp_) == 0 ? exits::returned : warp_exit};
    }

private:
    Symbols symbols_;
    cpu::Address mario_ = symbols_.at("gMarioStates");
    cpu::Address controller_ = symbols_.at("gControllers");
    cpu::Address current_area_ = symbols_.at("gCurrentArea");
    cpu::Address area_timer_ = symbols_.at("gAreaUpdateCounter");
    cpu::Address global_timer_ = symbols_.at("gGlobalTimer");
    cpu::Address warp_ = symbols_.at("sDelayedWarpOp");
    cpu::Address read_pad_ = symbols_.at("read_controller_inputs");
    cpu::Address update_mario_ = symbols_.at("execute_mario_action");
    cpu::Address advance_animation_ = symbols_.at("geo_update_animation_frame");
};

/// Code that the model's frames cannot reach, so its branches do not count. A cartridge does not name its actions.
void leave_out_unmodelled(FrameBinding& frame, const Symbols& symbols) {
    constexpr auto elsewhere =
        std::to_array<std::string_view>({"mario_execute_cutscene_action", "mario_execute_submerged_action",
                                         "load_level_init_text", "mario_get_collided_object", "obj_set_held_state",
                                         "stop_shell_music", "print_text_fmt_int", "osRecvMesg", "osContGetReadData"});
    const auto is_modelled = [](std::string_view name) {
        return std::ranges::any_of(port::known_actions(),
                                   [&](const auto& known) { return known.modelled && known.name == name; });
    };
    for (const auto& [name, address] : symbols) {
        if (std::ranges::count(elsewhere, name) != 0 ||
            (name.starts_with("act_") && !is_modelled(std::string_view(name).substr(4)))) {
            frame.left_out.push_back(address);
        }
    }
}

}  // namespace

void bind_frames(Binding& binding, const Program& program) {
    const auto loop = std::make_shared<const GameLoop>(program.symbols);
    binding.frame = {.play = [loop](Console& console, const Input& input) { return loop->play(console, input); },
                     .begin = [loop](Console& console) { loop->begin(console); },
                     .fields = place_frame_fields(program),
                     .entries = loop->entries(),
                     .set_scene = [loop](Console& console, const Scene& scene) { loop->set_scene(console, scene); }};
    leave_out_unmodelled(*binding.frame, program.symbols);
    add_stand_ins(binding, program);
    const cpu::Address table = workspace::animation_table.at;
    binding.regions.push_back({table, static_cast<std::uint32_t>(program.animations.size()), false});
    binding.contents.push_back({table, program.animations});
}

}  // namespace lockstep::games::sm64
