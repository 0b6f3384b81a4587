// Which of the game's code counts as Mario's own, when a check counts branches.
#include <algorithm>

#include "frame_parts.hpp"

namespace lockstep::games::sm64 {
namespace {

/// What the game loop calls for him, the actions that the game files under cutscenes, and a routine that is only
/// called through a pointer.
constexpr auto ways_in = std::to_array<std::string_view>(
    {"read_controller_inputs", "check_instant_warp", "cur_obj_push_mario_away_from_cylinder",
     "apply_mario_platform_displacement", "check_player_object_collision", "execute_mario_action",
     "update_mario_platform", "initiate_painting_warp", "geo_update_animation_frame", "act_shocked", "act_squished",
     "act_head_stuck_in_ground", "act_butt_stuck_in_ground", "act_feet_stuck_in_ground", "set_triple_jump_action"});

/// Cutscenes, dialogs, other objects, the level's own business, the save file, demos, and the operating system.
constexpr auto not_his = std::to_array<std::string_view>(
    {"mario_execute_cutscene_action", "load_level_init_text", "obj_set_held_state", "bhv_spawn_star_no_level_exit",
     "level_trigger_warp", "level_control_timer", "initiate_warp", "check_warp_checkpoint",
     "check_if_should_set_warp_checkpoint", "play_painting_eject_sound", "save_file_collect_star_or_key",
     "save_file_get_flags", "save_file_get_total_star_count", "print_text_fmt_int", "run_demo_inputs", "osRecvMesg",
     "osContGetReadData"});

/// The table has no symbol. Each row is a kind of interaction and its routine, and the first is for coins.
std::vector<cpu::Address> interaction_handlers(const Program& program) {
    constexpr std::size_t rows = 31;
    const auto first = program.symbols.find("interact_coin");
    std::vector<cpu::Address> handlers;
    for (const Contents& contents : program.contents) {
        for (std::size_t at = 0; handlers.empty() && at + 8 * rows <= contents.bytes.size(); at += 4) {
            if (word_at(contents.bytes, at) == static_cast<u32>(port::Interaction::coin) &&
                word_at(contents.bytes, at + 4) == first) {
                for (std::size_t row = 0; row < rows; ++row) {
                    handlers.push_back(word_at(contents.bytes, at + 8 * row + 4));
                }
            }
        }
    }
    return handlers;
}

}  // namespace

void bound_marios_code(FrameBinding& frame, const Program& program) {
    const auto add = [&](std::vector<cpu::Address>& addresses, std::span<const std::string_view> names) {
        for (const std::string_view name : names) {
            if (const auto address = program.symbols.find(name)) {
                addresses.push_back(*address);
            }
        }
    };
    frame.entries = interaction_handlers(program);
    add(frame.entries, ways_in);
    add(frame.left_out, not_his);
}

}  // namespace lockstep::games::sm64
