// What a frame does not run as the game does.
#include "frame_parts.hpp"
#include "machine_code.hpp"
#include "memory_map.hpp"

namespace lockstep::games::sm64 {
namespace {

struct Silenced {
    std::string_view what;
    std::vector<std::string_view> routines;
    std::string_view stand_in = "do_nothing";
};

std::vector<Silenced> silenced() {
    return {
        {"sound and music",
         {"play_sound", "stop_sound", "set_sound_moving_speed", "raise_background_noise", "lower_background_noise",
          "fadeout_music", "stop_cap_music", "fadeout_cap_music", "play_infinite_stairs_music", "play_cap_music",
          "play_shell_music", "stop_shell_music", "fadeout_level_music", "drop_queued_background_music"}},
        {"the camera", {"set_camera_mode", "set_camera_shake_from_hit", "warp_camera"}},
        {"screen fades", {"play_transition"}},
        {"changes of area", {"change_area"}},
        {"new objects, such as particles and a cap that blows off",
         {"spawn_wind_particles", "spawn_default_star", "spawn_object"},
         "give_spare_object"},
        // It is the only 64-bit code that a frame reaches.
        {"the flicker of a cap that is running out", {"__ll_lshift"}},
    };
}

Contents jump(cpu::Address from, cpu::Address to) {
    const std::uint32_t instruction = 0x08000000U | (to & 0x0FFFFFFFU) >> 2U;
    const auto byte = [instruction](unsigned shift) { return static_cast<std::uint8_t>(instruction >> shift); };
    return {from, {byte(24), byte(16), byte(8), byte(0), 0, 0, 0, 0}};
}

}  // namespace

void add_stand_ins(Binding& binding, const Program& program) {
    const stubs::Image& stand_ins = stubs::sm64_stand_ins();
    binding.regions.push_back({stand_ins.origin, static_cast<std::uint32_t>(stand_ins.bytes.size()), false});
    add_stub(binding, stand_ins);
    const auto replace = [&](cpu::Address routine, std::string_view stand_in) {
        binding.contents.push_back(jump(routine, stand_ins.address_of(stand_in)));
        binding.frame->left_out.push_back(routine);
    };

    bool some_undefined = false;
    for (const auto& [what, routines, stand_in] : silenced()) {
        binding.stubbed_out.emplace_back(what);
        for (const std::string_view name : routines) {
            if (const auto at = program.symbols.find(name); at && program.holds({*at, 8})) {
                replace(*at, stand_in);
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

}  // namespace lockstep::games::sm64
