#include "releases.hpp"

#include <array>

namespace lockstep::games::sm64 {
namespace {

struct Named {
    std::string_view name;
    cpu::Address us;
    cpu::Address jp;
};

constexpr auto fingerprints = std::to_array<Fingerprint>({
    {"read_controller_inputs", {0x80248638, 0x1EC, 0xB5260173}, {0x80248608, 0x1EC, 0x99DE3699}},
    {"execute_mario_action", {0x80254830, 0x2F0, 0xDD225050}, {0x80254604, 0x2B8, 0x2FF77CFC}},
    {"perform_air_quarter_step", {0x802560AC, 0x434, 0x13691E4E}, {0x80255E84, 0x434, 0x92CA9C92}},
    {"apply_gravity", {0x8025661C, 0x3DC, 0x7FF15B13}, {0x802563F4, 0x3DC, 0xD655D22C}},
    {"apply_vertical_wind", {0x802569F8, 0x12C, 0x2C7AC80B}, {0x802567D0, 0x170, 0x3EC09422}},
    {"perform_air_step", {0x80256B24, 0x1B4, 0x8B601C8A}, {0x80256940, 0x1B4, 0xDB459B51}},
    {"update_air_without_turn", {0x8026AA48, 0x290, 0xE88DB264}, {0x8026A554, 0x290, 0x96770C2B}},
    {"load_patchable_table", {0x80279084, 0x0D4, 0xCDAA9B7C}, {0x80278AD4, 0x0D4, 0xDA1C9C8C}},
    {"geo_update_animation_frame", {0x8037C844, 0x1A4, 0x8288C562}, {0x8037C844, 0x1A4, 0x1D3DD68D}},
    {"find_wall_collisions", {0x80380E8C, 0x1AC, 0xA76FD5A8}, {0x80380E8C, 0x1AC, 0xA24083CE}},
    {"find_ceil", {0x80381264, 0x20C, 0xD169E42C}, {0x80381264, 0x20C, 0x4AAFAC70}},
    {"find_floor", {0x80381900, 0x2A0, 0x5F2F9C4E}, {0x80381900, 0x2A0, 0x940B1FB9}},
    {"load_area_terrain", {0x803833B8, 0x1EC, 0x8281F33D}, {0x803833B8, 0x1EC, 0xE3C37CD4}},
});

constexpr auto other_routines = std::to_array<Named>({
    {"load_object_collision_model", 0x803839CC, 0x803839CC},
    {"clear_dynamic_surfaces", 0x803835A4, 0x803835A4},
    {"obj_build_transform_from_pos_and_angle", 0x802A2930, 0x802A2188},
    {"play_sound", 0x8031EB00, 0x8031DC78},
    {"stop_sound", 0x80321474, 0x803205E8},
    {"set_sound_moving_speed", 0x803218D8, 0x80320A4C},
    {"raise_background_noise", 0x80248CE8, 0x80248CB8},
    {"lower_background_noise", 0x80248C58, 0x80248C28},
    {"fadeout_music", 0x8024922C, 0x802491FC},
    {"stop_cap_music", 0x80249448, 0x80249418},
    {"fadeout_cap_music", 0x80249404, 0x802493D4},
    {"play_infinite_stairs_music", 0x80249070, 0x80249040},
    {"set_camera_mode", 0x80286188, 0x80285BD8},
    {"set_camera_shake_from_hit", 0x8027F590, 0x8027EFE0},
    {"play_transition", 0x8027B1A0, 0x8027ABF0},
    {"spawn_wind_particles", 0x802AE4C0, 0x802ADC20},
    {"spawn_default_star", 0x802F2B88, 0x802F1B38},
    {"__ll_lshift", 0x80324194, 0x80323264},
    {"mario_execute_cutscene_action", 0x8025D798, 0x8025D418},
    {"load_level_init_text", 0x8024983C, 0x8024980C},
    {"obj_set_held_state", 0x8029E1B0, 0x8029DA34},
    {"stop_shell_music", 0x8024934C, 0x8024931C},
    {"print_text_fmt_int", 0x802D62D8, 0x802D57F8},
    {"osRecvMesg", 0x80322800, 0x803218D0},
    {"osContGetReadData", 0x80323B24, 0x80322BF4},
    {"run_demo_inputs", 0x80248498, 0x80248468},
    {"check_instant_warp", 0x8024A374, 0x8024A27C},
    {"initiate_painting_warp", 0x8024A85C, 0x8024A6F0},
    {"apply_mario_platform_displacement", 0x802C8EC0, 0x802C83F0},
    {"apply_platform_displacement", 0x802C8BC8, 0x802C80F8},
    {"perform_water_step", 0x80270918, 0x802703A8},
    {"update_mario_platform", 0x802C89F0, 0x802C7F20},
    {"detect_object_collisions", 0x802C9724, 0x802C8C44},
    {"check_player_object_collision", 0x802C94AC, 0x802C89CC},
    {"cur_obj_push_mario_away_from_cylinder", 0x802A390C, 0x802A3164},
    {"interact_coin", 0x8024DB2C, 0x8024D98C},
    {"set_triple_jump_action", 0x80264340, 0x80263F30},
    {"act_shocked", 0x8025A858, 0x8025A5E0},
    {"act_squished", 0x8025A9AC, 0x8025A734},
    {"act_head_stuck_in_ground", 0x8025AFFC, 0x8025AD84},
    {"act_butt_stuck_in_ground", 0x8025B050, 0x8025ADD8},
    {"act_feet_stuck_in_ground", 0x8025B0A4, 0x8025AE2C},
    {"play_cap_music", 0x80249398, 0x80249368},
    {"play_shell_music", 0x80249310, 0x802492E0},
    {"fadeout_level_music", 0x8024927C, 0x8024924C},
    {"drop_queued_background_music", 0x80321D38, 0x80320E74},
    {"warp_camera", 0x8028C7A0, 0x8028C1A0},
    {"change_area", 0x8027B0C0, 0x8027AB10},
    {"spawn_object", 0x8029EDCC, 0x8029E650},
    {"bhv_spawn_star_no_level_exit", 0x802AB558, 0x802AACE4},
    {"level_trigger_warp", 0x8024A9CC, 0x8024A860},
    {"level_control_timer", 0x802495E0, 0x802495B0},
    {"initiate_warp", 0x8024A700, 0x8024A594},
    {"check_warp_checkpoint", 0x8027A718, 0x8027A168},
    {"check_if_should_set_warp_checkpoint", 0x8027A6B0, 0x8027A100},
    {"play_painting_eject_sound", 0x80248FEC, 0x80248FBC},
    {"save_file_collect_star_or_key", 0x80279C44, 0x80279694},
    {"save_file_get_flags", 0x8027A16C, 0x80279BBC},
    {"save_file_get_total_star_count", 0x8027A010, 0x80279A60},
});

/// Our stub has these too.
constexpr auto globals = std::to_array<Named>({
    {"gGlobalTimer", 0x8032D5D4, 0x8032C694},
    {"gMarioState", 0x8032D93C, 0x8032C9D8},
    {"gCurrentArea", 0x8032DDCC, 0x8032CE6C},
    {"gCurrLevelNum", 0x8032DDF8, 0x8032CE98},
    {"gCurrAreaIndex", 0x8033BACA, 0x8033A75A},
    {"gAreaUpdateCounter", 0x8032DF08, 0x8032CFA8},
    {"gControllers", 0x8033AF90, 0x80339C20},
    {"gMarioStates", 0x8033B170, 0x80339E00},
    {"sDelayedWarpOp", 0x8033B252, 0x80339EE2},
    {"gNumFindFloorMisses", 0x8033D264, 0x8033BEF4},
    {"gNumCalls", 0x8033D274, 0x8033BF04},
    {"gMarioObject", 0x80361158, 0x8035FDE8},
    {"gCurrentObject", 0x80361160, 0x8035FDF0},
    {"gSurfacesAllocated", 0x80361170, 0x8035FE00},
    {"gEnvironmentRegions", 0x80361184, 0x8035FE14},
    {"sSurfaceNodePool", 0x8038EE98, 0x8038EE98},
    {"sSurfacePool", 0x8038EE9C, 0x8038EE9C},
});

constexpr auto variables_and_behaviours = std::to_array<Named>({
    {"gMarioPlatform", 0x80330E34, 0x8032FED4},
    {"gObjectLists", 0x803610E8, 0x8035FD78},
    {"D_8032FEC0", 0x80330E20, 0x8032FEC0},
    {"gCameraMovementFlags", 0x8033C848, 0x8033B4D8},
    {"gSpecialTripleJump", 0x8032DD94, 0x8032CE34},
    {"gSaveBuffer", 0x80207700, 0x80207B00},
    {"gWaterSurfacePseudoFloor", 0x8032DAF8, 0x8032CB98},
    {"sDisplayingDoorText", 0x8032DA90, 0x8032CB30},
    {"sJustTeleported", 0x8032DA94, 0x8032CB34},
    {"sSwimStrength", 0x8032DD34, 0x8032CDD4},
    {"sBobTimer", 0x8033B340, 0x80339FD0},
    {"sBobIncrement", 0x8033B342, 0x80339FD2},
    {"sBobHeight", 0x8033B344, 0x80339FD4},
    {"bhvBowser", 0x13001850, 0x13001850},
    {"bhvJumpingBox", 0x13001650, 0x13001650},
    {"bhvKoopaShellUnderwater", 0x13000708, 0x13000708},
    {"bhvGiantPole", 0x13000118, 0x13000118},
    {"bhvTree", 0x13002AA4, 0x13002A8C},
    {"bhvNormalCap", 0x13003DF8, 0x13003DD8},
    {"bhvMetalCap", 0x13003DD8, 0x13003DB8},
    {"bhvWingCap", 0x13003DB8, 0x13003D98},
    {"bhvVanishCap", 0x13003E1C, 0x13003DFC},
});

constexpr Extent buffers{0x801C1000, 0x85000};

constexpr Cartridge us_cartridge{.release = port::Release::us,
                                 .name = "US",
                                 .crc = 0x3CE60709,
                                 .main = {0x001000, 0x80246000, 0x8032D560, 0x8033A580, 0x80367460},
                                 .engine = {0x0F5580, 0x80378800, 0x80385F90, 0x8038BC90, 0x8038EEF0},
                                 .buffers = buffers,
                                 .animations_offset = 0x4EC000};

constexpr Cartridge japanese_cartridge{.release = port::Release::jp,
                                       .name = "Japanese",
                                       .crc = 0xDD801954,
                                       .main = {0x001000, 0x80246000, 0x8032C620, 0x80339210, 0x803660F0},
                                       .engine = {0x0F4210, 0x80378800, 0x80385F90, 0x8038BC90, 0x8038EEF0},
                                       .buffers = buffers,
                                       .animations_offset = 0x4E9FA0};

void add_named(Symbols& symbols, std::span<const Named> table, port::Release release) {
    for (const auto& [name, us, jp] : table) {
        symbols.add(name, release == port::Release::jp ? jp : us);
    }
}

}  // namespace

const Cartridge& cartridge_of(port::Release release) {
    return release == port::Release::jp ? japanese_cartridge : us_cartridge;
}

std::span<const Fingerprint> main_routines() {
    return fingerprints;
}

Symbols us_globals() {
    Symbols symbols;
    add_named(symbols, globals, port::Release::us);
    return symbols;
}

Symbols released_symbols(port::Release release) {
    Symbols symbols;
    for (const auto& [name, us, jp] : fingerprints) {
        symbols.add(name, (release == port::Release::jp ? jp : us).address);
    }
    add_named(symbols, other_routines, release);
    add_named(symbols, globals, release);
    add_named(symbols, variables_and_behaviours, release);
    return symbols;
}

}  // namespace lockstep::games::sm64
