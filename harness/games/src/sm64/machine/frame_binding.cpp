// Whole frames on the real code: what the game loop does for Mario, and nothing else.
#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "environment_layout.hpp"
#include "frame_parts.hpp"
#include "object_layout.hpp"
#include "terrain_layout.hpp"

namespace lockstep::games::sm64 {
namespace {

/// Makes the calls of play_mode_normal and update_objects that bear on Mario, in their order.
class GameFrame {
public:
    GameFrame(Console& console, const Symbols& symbols)
        : console_(console),
          memory_(console.memory()),
          symbols_(symbols),
          layout_(std::any_cast<TerrainLayout&>(console.kept)),
          world_(console.world.as<port::World>()) {}

    /// The surfaces that Mario remembers keep their numbers.
    void change_scene(const port::Scene& scene) {
        constexpr std::array members{mario_state::floor, mario_state::ceil, mario_state::wall};
        std::array<Value, members.size()> remembered{};
        std::ranges::transform(members, remembered.begin(),
                               [&](u32 member) { return layout_.triangle_at(memory_.read<u32>(mario_ + member)); });
        const port::WorldView view(world_, scene);
        require_room(view.environment());
        layout_.set_scene(console_, symbols_, scene);
        set_water(view.water_boxes());
        for (std::size_t i = 0; i < members.size(); ++i) {
            memory_.write(mario_ + members[i], layout_.pointer_to(remembered[i]));
        }
    }

    Outcome play(const port::Input& pad) {
        const cpu::Address global_timer = symbols_.at("gGlobalTimer");
        if (world_.moves() && !layout_.scene_was_chosen) {
            try {
                change_scene(world_.scene_after(memory_.read<u32>(global_timer) + 1));
            } catch (const port::Halt& stop) {
                return {exits::trap, stop.what()};
            }
        }
        const port::WorldView view(world_, layout_.scene());
        const port::Environment& around = view.environment();
        const port::InstantWarp* warp = instant_warp_underfoot(around);
        if (warp != nullptr && warp->leaves_area) {
            return {exits::out_of_scope, "an instant warp leads to another area"};
        }
        set_pad(pad);
        lay_area(memory_, symbols_, around);

        call("read_controller_inputs");
        if (!around.instant_warps.empty() && !remembers_absent_floor()) {
            call("check_instant_warp", "the scene has instant warps");
        }
        const cpu::Address area_timer = symbols_.at("gAreaUpdateCounter");
        memory_.write(area_timer, wrapping_add(memory_.read<u16>(area_timer), 1));
        update_objects(around);
        if (!around.paintings.empty()) {
            call("initiate_painting_warp", "the scene has paintings");
        }
        draw(memory_.read<u16>(area_timer));
        if (!goes_on()) {
            return outcome_of(last_, console_.machine.architecture());
        }
        memory_.write(global_timer, memory_.read<u32>(global_timer) + 1);
        return {.exit = memory_.read<i16>(symbols_.at("sDelayedWarpOp")) == 0 ? exits::returned : warp_exit};
    }

private:
    bool goes_on() const { return last_.stop == cpu::Stop::returned; }

    /// After a call that does not return, the rest do nothing.
    void call(std::string_view routine, std::string_view need = "a frame is to be played",
              std::initializer_list<u32> arguments = {}) {
        if (goes_on()) {
            last_ = layout_.calls().run(console_, required_symbol(symbols_, routine, need), arguments, console_.budget);
        }
    }

    /// A partial build can do without it while the scene gives it nothing to do.
    void call_unless_idle(std::string_view routine, bool idle, std::string_view need) {
        if (!idle || symbols_.find(routine)) {
            call(routine, need);
        }
    }

    cpu::RegisterPart named(std::string_view name) const {
        return console_.machine.architecture().find_register(name).value();
    }

    /// The game moves water by changing its boxes in place.
    void set_water(const std::vector<port::WaterBox>& boxes) {
        cpu::Address at = workspace::water_boxes;
        memory_.write(symbols_.at("gEnvironmentRegions"), at);
        memory_.write(at, wrap<i16>(boxes.size()));
        for (const port::WaterBox& box : boxes) {
            for (const i16 word : {box.id, box.x1, box.z1, box.x2, box.z2, box.y}) {
                at += 2;
                memory_.write(at, word);
            }
        }
    }

    void set_pad(const port::Input& pad) {
        memory_.write(workspace::pad, pad.buttons.word);
        memory_.write(workspace::pad + 2, pad.stick_x);
        memory_.write(workspace::pad + 3, pad.stick_y);
        memory_.write(workspace::camera + camera_state::yaw, pad.camera_yaw.units);
        // The model holds that the camera's mode does not move him. These are the modes that his code asks about.
        constexpr std::array<u8, 4> modes{0, 3, 4, 8};
        memory_.write(workspace::camera, modes[wrap<u16>(pad.camera_yaw.units) % modes.size()]);
    }

    /// One of an earlier scene. The game would find there whatever had taken its place.
    bool remembers_absent_floor() const {
        const auto floor = memory_.read<u32>(mario_ + mario_state::floor);
        return floor != 0 && !memory_.contains(floor, surface::size);
    }

    const port::InstantWarp* instant_warp_underfoot(const port::Environment& around) const {
        const auto floor = memory_.read<u32>(mario_ + mario_state::floor);
        if (!memory_.contains(floor, surface::size) || floor == 0) {
            return nullptr;
        }
        const port::SurfaceType type{memory_.read<i16>(floor + surface::type)};
        const auto found = std::ranges::find(around.instant_warps, type, &port::InstantWarp::floor);
        return found == around.instant_warps.end() ? nullptr : &*found;
    }

    void push(const port::Environment& around, port::Push::When when) {
        for (const port::Push& push : around.pushes) {
            if (push.when == when) {
                write_vector(memory_, workspace::solid_object + object::pos, push.position);
                memory_.write(symbols_.at("gCurrentObject"), workspace::solid_object);
                named("f12").set(console_.machine.registers(), std::bit_cast<u32>(push.radius));
                named("f14").set(console_.machine.registers(), std::bit_cast<u32>(push.reach));
                call("cur_obj_push_mario_away_from_cylinder", "the scene has pushes");
                memory_.write(symbols_.at("gCurrentObject"), workspace::object);
            }
        }
    }

    void update_objects(const port::Environment& around) {
        using enum port::Push::When;
        if (goes_on()) {
            last_ = layout_.update_objects(console_, symbols_);
        }
        push(around, before_platform);
        if (const auto platform = symbols_.find("gMarioPlatform"); platform && memory_.read<u32>(*platform) != 0) {
            lay_platform(memory_, memory_.read<u32>(*platform), around);
        }
        call_unless_idle("apply_mario_platform_displacement", around.platforms.empty(), "the scene has platforms");
        lay_actors(memory_, symbols_, around);
        call_unless_idle("detect_object_collisions", around.actors.empty(), "the scene has actors");
        move_actors(memory_, around);
        push(around, before_update);
        call("execute_mario_action", {}, {workspace::object});
        std::ranges::copy(memory_.bytes(mario_ + mario_state::pos, 12),
                          memory_.bytes(workspace::object + object::pos, 12).begin());
        push(around, after_update);
        call_unless_idle("update_mario_platform", layout_.scene().objects().empty(), "the world has objects");
    }

    /// What drawing him does to his state.
    void draw(u16 area_time) {
        constexpr cpu::Address drawn = workspace::object;
        if ((memory_.read<u16>(drawn + object::node_flags) & object::is_drawn) != 0) {
            static const cpu::RegisterPart returned = named("v0");
            call("geo_update_animation_frame", {},
                 {drawn + object::animation_id, drawn + object::animation_frame_fixed});
            memory_.write(drawn + object::animation_frame, wrap<i16>(returned.get(console_.machine.registers())));
            memory_.write(drawn + object::animation_timer, area_time);
        }
        memory_.write(drawn + object::throw_matrix, u32{0});
    }

    Console& console_;
    cpu::Memory& memory_;
    const Symbols& symbols_;
    TerrainLayout& layout_;
    const port::World& world_;
    cpu::Address mario_ = symbols_.at("gMarioStates");
    cpu::Result last_;
};

void require_release(const port::World& world, port::Release of_program) {
    const auto name = [](port::Release release) { return release == port::Release::jp ? "Japanese" : "US"; };
    if (world.variant().release != of_program) {
        throw Skipped(fmt::format("this play is of the {} release of Super Mario 64, and the ROM is the {} one",
                                  name(world.variant().release), name(of_program)));
    }
}

/// What the game has set up by the time that Mario is in a level.
void begin_play(cpu::Memory& memory, const Symbols& symbols) {
    constexpr u32 short_hitbox = 0x8000;
    const cpu::Address mario = symbols.at("gMarioStates");
    const cpu::Address controller = symbols.at("gControllers");
    memory.write(symbols.at("gCurrentArea"), workspace::area);
    memory.write(workspace::area + area_state::camera, workspace::camera);
    memory.write(controller + controller_state::pad, workspace::pad);
    memory.write(workspace::animation_list, workspace::animation_table.at);
    memory.write(workspace::animation_list + 8, workspace::animation);
    memory.write(workspace::object + object::animation, workspace::animation);
    memory.write(mario + mario_state::camera_status, workspace::camera_status);
    memory.write(mario + mario_state::controller, controller);
    memory.write(mario + mario_state::animation_list, workspace::animation_list);
    // With no lives left, every warp would become "game over".
    memory.write(mario + mario_state::lives, i8{4});
    memory.write(mario + mario_state::animation_height, i16{189});
    write_float(memory, workspace::object + object::hitbox_radius, 37);
    write_float(memory, workspace::object + object::hitbox_height,
                (memory.read<u32>(mario + mario_state::action) & short_hitbox) != 0 ? 100.0F : 160.0F);
}

}  // namespace

void bind_frames(Binding& binding, const Program& program) {
    const auto symbols = std::make_shared<const Symbols>(program.symbols);
    binding.frame = {
        .play = [symbols](Console& console,
                          const Input& input) { return GameFrame(console, *symbols).play(pad_of(input)); },
        .begin =
            [symbols, release = program.release](Console& console) {
                require_release(console.world.as<port::World>(), release);
                require_room(console.world.as<port::World>().environment());
                begin_play(console.memory(), *symbols);
            },
        .fields = place_frame_fields(program),
        .set_scene =
            [symbols](Console& console, const Scene& scene) {
                GameFrame(console, *symbols).change_scene(scene_or_own(scene, console.world.as<port::World>()));
                std::any_cast<TerrainLayout&>(console.kept).scene_was_chosen = scene.data != nullptr;
            }};
    bound_marios_code(*binding.frame, program);
    add_stand_ins(binding, program);
    const cpu::Address table = workspace::animation_table.at;
    binding.regions.push_back({table, static_cast<std::uint32_t>(program.animations.size()), false});
    binding.contents.push_back({table, program.animations});
    binding.regions.push_back({workspace::surroundings.at, workspace::surroundings.size, true});
    binding.zeroed.push_back(workspace::surroundings);
}

}  // namespace lockstep::games::sm64
