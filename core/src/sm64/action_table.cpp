// Each action's name and family, and the function that runs it.
#include <array>
#include <cstddef>

#include "sm64/actions/actions.hpp"

namespace lockstep::sm64 {
namespace {

struct Entry {
    Action action;
    std::string_view name;
    Family family;
    Behaviour behaviour;  ///< Null if it is not modelled.
};

constexpr auto entries = std::to_array<Entry>({
    {Action::jump, "jump", Family::jumps, act::jump_through_air},
    {Action::double_jump, "double_jump", Family::jumps, act::jump_through_air},
    {Action::triple_jump, "triple_jump", Family::jumps, act::jump_through_air},
    {Action::backflip, "backflip", Family::jumps, act::jump_through_air},
    {Action::steep_jump, "steep_jump", Family::jumps, act::steep_jump},
    {Action::wall_kick_air, "wall_kick_air", Family::jumps, act::jump_through_air},
    {Action::side_flip, "side_flip", Family::jumps, act::jump_through_air},
    {Action::long_jump, "long_jump", Family::jumps, act::jump_through_air},
    {Action::freefall, "freefall", Family::jumps, act::jump_through_air},
    {Action::air_hit_wall, "air_hit_wall", Family::jumps, act::air_hit_wall},
    {Action::forward_rollout, "forward_rollout", Family::jumps, act::roll_out},
    {Action::backward_rollout, "backward_rollout", Family::jumps, act::roll_out},
    {Action::dive, "dive", Family::attacks, act::dive},
    {Action::jump_kick, "jump_kick", Family::attacks, act::jump_kick},
    {Action::slide_kick, "slide_kick", Family::attacks, act::slide_kick},
    {Action::ground_pound, "ground_pound", Family::attacks, act::ground_pound},
    {Action::punching, "punching", Family::attacks, act::punching},
    {Action::move_punching, "move_punching", Family::attacks, act::move_punching},
    {Action::twirling, "twirling", Family::drifting, act::twirling},
    {Action::lava_boost, "lava_boost", Family::drifting, act::lava_boost},
    {Action::vertical_wind, "vertical_wind", Family::drifting, act::vertical_wind},
    {Action::butt_slide_air, "butt_slide_air", Family::drifting, act::butt_slide_air},
    {Action::soft_bonk, "soft_bonk", Family::knockback, act::knocked_through_air},
    {Action::ground_bonk, "ground_bonk", Family::knockback, act::knocked_along_ground},
    {Action::backward_air_kb, "backward_air_kb", Family::knockback, act::knocked_through_air},
    {Action::forward_air_kb, "forward_air_kb", Family::knockback, act::knocked_through_air},
    {Action::hard_backward_air_kb, "hard_backward_air_kb", Family::knockback, act::knocked_through_air},
    {Action::hard_forward_air_kb, "hard_forward_air_kb", Family::knockback, act::knocked_through_air},
    {Action::backward_ground_kb, "backward_ground_kb", Family::knockback, act::knocked_along_ground},
    {Action::forward_ground_kb, "forward_ground_kb", Family::knockback, act::knocked_along_ground},
    {Action::hard_backward_ground_kb, "hard_backward_ground_kb", Family::knockback, act::knocked_along_ground},
    {Action::hard_forward_ground_kb, "hard_forward_ground_kb", Family::knockback, act::knocked_along_ground},
    {Action::walking, "walking", Family::walking, act::walking},
    {Action::decelerating, "decelerating", Family::walking, act::decelerating},
    {Action::braking, "braking", Family::walking, act::braking},
    {Action::braking_stop, "braking_stop", Family::walking, act::hold_pose},
    {Action::turning_around, "turning_around", Family::walking, act::turning_around},
    {Action::finish_turning_around, "finish_turning_around", Family::walking, act::finish_turning_around},
    {Action::crawling, "crawling", Family::walking, act::crawling},
    {Action::crouch_slide, "crouch_slide", Family::sliding, act::crouch_slide},
    {Action::dive_slide, "dive_slide", Family::sliding, act::dive_slide},
    {Action::butt_slide, "butt_slide", Family::sliding, act::butt_slide},
    {Action::butt_slide_stop, "butt_slide_stop", Family::sliding, act::hold_pose},
    {Action::stomach_slide, "stomach_slide", Family::sliding, act::stomach_slide},
    {Action::stomach_slide_stop, "stomach_slide_stop", Family::sliding, act::hold_pose},
    {Action::slide_kick_slide, "slide_kick_slide", Family::sliding, act::slide_kick_slide},
    {Action::slide_kick_slide_stop, "slide_kick_slide_stop", Family::sliding, act::hold_pose},
    {Action::jump_land, "jump_land", Family::landing, act::land},
    {Action::jump_land_stop, "jump_land_stop", Family::landing, act::hold_pose},
    {Action::double_jump_land, "double_jump_land", Family::landing, act::land},
    {Action::double_jump_land_stop, "double_jump_land_stop", Family::landing, act::hold_pose},
    {Action::triple_jump_land, "triple_jump_land", Family::landing, act::land},
    {Action::triple_jump_land_stop, "triple_jump_land_stop", Family::landing, act::hold_pose},
    {Action::backflip_land, "backflip_land", Family::landing, act::land},
    {Action::backflip_land_stop, "backflip_land_stop", Family::landing, act::backflip_land_stop},
    {Action::side_flip_land, "side_flip_land", Family::landing, act::land},
    {Action::side_flip_land_stop, "side_flip_land_stop", Family::landing, act::hold_pose},
    {Action::long_jump_land, "long_jump_land", Family::landing, act::land},
    {Action::long_jump_land_stop, "long_jump_land_stop", Family::landing, act::long_jump_land_stop},
    {Action::freefall_land, "freefall_land", Family::landing, act::land},
    {Action::freefall_land_stop, "freefall_land_stop", Family::landing, act::hold_pose},
    {Action::quicksand_jump_land, "quicksand_jump_land", Family::landing, act::quicksand_jump_land},
    {Action::ground_pound_land, "ground_pound_land", Family::landing, act::ground_pound_land},
    {Action::lava_boost_land, "lava_boost_land", Family::landing, act::lava_boost_land},
    {Action::twirl_land, "twirl_land", Family::landing, act::twirl_land},
    {Action::idle, "idle", Family::standing, act::idle},
    {Action::panting, "panting", Family::standing, act::panting},
    {Action::coughing, "coughing", Family::standing, act::coughing},
    {Action::in_quicksand, "in_quicksand", Family::standing, act::in_quicksand},
    {Action::standing_against_wall, "standing_against_wall", Family::standing, act::hold_pose},
    {Action::crouching, "crouching", Family::standing, act::hold_pose},
    {Action::start_crouching, "start_crouching", Family::standing, act::hold_pose},
    {Action::stop_crouching, "stop_crouching", Family::standing, act::hold_pose},
    {Action::start_crawling, "start_crawling", Family::standing, act::hold_pose},
    {Action::stop_crawling, "stop_crawling", Family::standing, act::hold_pose},
    {Action::ledge_grab, "ledge_grab", Family::ledges, act::ledge_grab},
    {Action::ledge_climb_slow_1, "ledge_climb_slow_1", Family::ledges, act::ledge_climb_slow},
    {Action::ledge_climb_slow_2, "ledge_climb_slow_2", Family::ledges, act::ledge_climb_slow},
    {Action::ledge_climb_fast, "ledge_climb_fast", Family::ledges, act::ledge_climb_fast},
    {Action::ledge_climb_down, "ledge_climb_down", Family::ledges, act::ledge_climb_down},
    {Action::start_hanging, "start_hanging", Family::ceilings, act::start_hanging},
    {Action::hanging, "hanging", Family::ceilings, act::hanging},
    {Action::hang_moving, "hang_moving", Family::ceilings, act::hang_moving},
    {Action::water_plunge, "water_plunge", Family::swimming, act::water_plunge},
    {Action::water_idle, "water_idle", Family::swimming, act::tread_water},
    {Action::hold_water_idle, "hold_water_idle", Family::swimming, act::tread_water},
    {Action::water_action_end, "water_action_end", Family::swimming, act::tread_water},
    {Action::hold_water_action_end, "hold_water_action_end", Family::swimming, act::tread_water},
    {Action::breaststroke, "breaststroke", Family::swimming, act::breaststroke},
    {Action::hold_breaststroke, "hold_breaststroke", Family::swimming, act::breaststroke},
    {Action::swimming_end, "swimming_end", Family::swimming, act::swimming_end},
    {Action::hold_swimming_end, "hold_swimming_end", Family::swimming, act::swimming_end},
    {Action::flutter_kick, "flutter_kick", Family::swimming, act::flutter_kick},
    {Action::hold_flutter_kick, "hold_flutter_kick", Family::swimming, act::flutter_kick},
    {Action::water_shell_swimming, "water_shell_swimming", Family::swimming, act::water_shell_swimming},
    {Action::water_punch, "water_punch", Family::swimming, act::water_punch},
    {Action::water_throw, "water_throw", Family::swimming, act::water_throw},
    {Action::water_jump, "water_jump", Family::swimming, act::water_jump},
    {Action::hold_water_jump, "hold_water_jump", Family::swimming, act::water_jump},
    {Action::backward_water_kb, "backward_water_kb", Family::water_perils, act::knocked_through_water},
    {Action::forward_water_kb, "forward_water_kb", Family::water_perils, act::knocked_through_water},
    {Action::water_shocked, "water_shocked", Family::water_perils, act::water_shocked},
    {Action::drowning, "drowning", Family::water_perils, act::drowning},
    {Action::water_death, "water_death", Family::water_perils, act::water_death},
    {Action::caught_in_whirlpool, "caught_in_whirlpool", Family::water_perils, act::caught_in_whirlpool},
    {Action::metal_water_standing, "metal_water_standing", Family::metal_water, act::metal_water_standing},
    {Action::hold_metal_water_standing, "hold_metal_water_standing", Family::metal_water, act::metal_water_standing},
    {Action::metal_water_walking, "metal_water_walking", Family::metal_water, act::metal_water_walking},
    {Action::hold_metal_water_walking, "hold_metal_water_walking", Family::metal_water, act::metal_water_walking},
    {Action::metal_water_jump, "metal_water_jump", Family::metal_water, act::metal_water_jump},
    {Action::hold_metal_water_jump, "hold_metal_water_jump", Family::metal_water, act::metal_water_jump},
    {Action::metal_water_falling, "metal_water_falling", Family::metal_water, act::metal_water_falling},
    {Action::hold_metal_water_falling, "hold_metal_water_falling", Family::metal_water, act::metal_water_falling},
    {Action::metal_water_jump_land, "metal_water_jump_land", Family::metal_water, act::metal_water_land},
    {Action::hold_metal_water_jump_land, "hold_metal_water_jump_land", Family::metal_water, act::metal_water_land},
    {Action::metal_water_fall_land, "metal_water_fall_land", Family::metal_water, act::metal_water_land},
    {Action::hold_metal_water_fall_land, "hold_metal_water_fall_land", Family::metal_water, act::metal_water_land},
    {Action::flying_triple_jump, "flying_triple_jump", Family::flying, act::flying_triple_jump},
    {Action::flying, "flying", Family::flying, act::flying},
    {Action::special_triple_jump, "special_triple_jump", Family::flying, act::special_triple_jump},
    {Action::in_cannon, "in_cannon", Family::cannon, act::in_cannon},
    {Action::shot_from_cannon, "shot_from_cannon", Family::cannon, act::shot_from_cannon},
    {Action::riding_shell_ground, "riding_shell_ground", Family::shell, act::riding_shell_ground},
    {Action::riding_shell_jump, "riding_shell_jump", Family::shell, act::riding_shell_air},
    {Action::riding_shell_fall, "riding_shell_fall", Family::shell, act::riding_shell_air},
    {Action::grab_pole_slow, "grab_pole_slow", Family::poles, act::grab_pole_slow},
    {Action::grab_pole_fast, "grab_pole_fast", Family::poles, act::grab_pole_fast},
    {Action::holding_pole, "holding_pole", Family::poles, act::holding_pole},
    {Action::climbing_pole, "climbing_pole", Family::poles, act::climbing_pole},
    {Action::top_of_pole_transition, "top_of_pole_transition", Family::poles, act::top_of_pole_transition},
    {Action::top_of_pole, "top_of_pole", Family::poles, act::top_of_pole},
    {Action::top_of_pole_jump, "top_of_pole_jump", Family::poles, act::jump_through_air},
    {Action::picking_up, "picking_up", Family::lifting, act::picking_up},
    {Action::dive_picking_up, "dive_picking_up", Family::lifting, act::hold_pose},
    {Action::placing_down, "placing_down", Family::lifting, act::let_go_on_cue},
    {Action::throwing, "throwing", Family::lifting, act::let_go_on_cue},
    {Action::heavy_throw, "heavy_throw", Family::lifting, act::let_go_on_cue},
    {Action::air_throw, "air_throw", Family::lifting, act::air_throw},
    {Action::air_throw_land, "air_throw_land", Family::lifting, act::let_go_on_cue},
    {Action::hold_idle, "hold_idle", Family::carrying, act::hold_idle},
    {Action::hold_panting_unused, "hold_panting_unused", Family::carrying, act::hold_panting_unused},
    {Action::hold_heavy_idle, "hold_heavy_idle", Family::carrying, act::hold_pose},
    {Action::hold_walking, "hold_walking", Family::carrying, act::hold_walking},
    {Action::hold_heavy_walking, "hold_heavy_walking", Family::carrying, act::hold_heavy_walking},
    {Action::hold_decelerating, "hold_decelerating", Family::carrying, act::hold_decelerating},
    {Action::hold_jump, "hold_jump", Family::carrying, act::jump_with_object},
    {Action::hold_freefall, "hold_freefall", Family::carrying, act::jump_with_object},
    {Action::hold_jump_land, "hold_jump_land", Family::carrying, act::land},
    {Action::hold_freefall_land, "hold_freefall_land", Family::carrying, act::land},
    {Action::hold_jump_land_stop, "hold_jump_land_stop", Family::carrying, act::pose_with_object},
    {Action::hold_freefall_land_stop, "hold_freefall_land_stop", Family::carrying, act::pose_with_object},
    {Action::hold_quicksand_jump_land, "hold_quicksand_jump_land", Family::carrying, act::quicksand_jump_land},
    {Action::hold_butt_slide, "hold_butt_slide", Family::carrying, act::hold_butt_slide},
    {Action::hold_butt_slide_air, "hold_butt_slide_air", Family::carrying, act::butt_slide_air},
    {Action::hold_butt_slide_stop, "hold_butt_slide_stop", Family::carrying, act::pose_with_object},
    {Action::hold_stomach_slide, "hold_stomach_slide", Family::carrying, act::hold_stomach_slide},
    {Action::crazy_box_bounce, "crazy_box_bounce", Family::carrying, act::crazy_box_bounce},
    {Action::picking_up_bowser, "picking_up_bowser", Family::bowser, act::picking_up_bowser},
    {Action::holding_bowser, "holding_bowser", Family::bowser, act::holding_bowser},
    {Action::releasing_bowser, "releasing_bowser", Family::bowser, act::releasing_bowser},
    {Action::grabbed, "grabbed", Family::carried, act::grabbed},
    {Action::thrown_forward, "thrown_forward", Family::carried, act::thrown},
    {Action::thrown_backward, "thrown_backward", Family::carried, act::thrown},
    {Action::riding_hoot, "riding_hoot", Family::carried, act::riding_hoot},
    {Action::tornado_twirling, "tornado_twirling", Family::carried, act::tornado_twirling},
    {Action::getting_blown, "getting_blown", Family::carried, act::getting_blown},
    {Action::burning_ground, "burning_ground", Family::burning, act::burning_ground},
    {Action::burning_jump, "burning_jump", Family::burning, act::burning_in_air},
    {Action::burning_fall, "burning_fall", Family::burning, act::burning_in_air},
    {Action::soft_backward_ground_kb, "soft_backward_ground_kb", Family::stunned, act::knocked_along_ground},
    {Action::soft_forward_ground_kb, "soft_forward_ground_kb", Family::stunned, act::knocked_along_ground},
    {Action::shockwave_bounce, "shockwave_bounce", Family::stunned, act::shockwave_bounce},
    {Action::death_exit_land, "death_exit_land", Family::stunned, act::death_exit_land},
    {Action::shocked, "shocked", Family::stunned, act::shocked},
    {Action::squished, "squished", Family::stunned, act::squished},
    {Action::head_stuck_in_ground, "head_stuck_in_ground", Family::stunned, act::stuck_in_ground},
    {Action::butt_stuck_in_ground, "butt_stuck_in_ground", Family::stunned, act::stuck_in_ground},
    {Action::feet_stuck_in_ground, "feet_stuck_in_ground", Family::stunned, act::stuck_in_ground},
    {Action::first_person, "first_person", Family::resting, act::first_person},
    {Action::start_sleeping, "start_sleeping", Family::resting, act::start_sleeping},
    {Action::sleeping, "sleeping", Family::resting, act::sleeping},
    {Action::waking_up, "waking_up", Family::resting, act::waking_up},
    {Action::shivering, "shivering", Family::resting, act::shivering},
    {Action::disappeared, "disappeared", Family::cutscenes, nullptr},
    {Action::intro_cutscene, "intro_cutscene", Family::cutscenes, nullptr},
    {Action::star_dance_exit, "star_dance_exit", Family::cutscenes, nullptr},
    {Action::star_dance_water, "star_dance_water", Family::cutscenes, nullptr},
    {Action::fall_after_star_grab, "fall_after_star_grab", Family::cutscenes, nullptr},
    {Action::reading_automatic_dialog, "reading_automatic_dialog", Family::cutscenes, nullptr},
    {Action::reading_npc_dialog, "reading_npc_dialog", Family::cutscenes, nullptr},
    {Action::star_dance_no_exit, "star_dance_no_exit", Family::cutscenes, nullptr},
    {Action::reading_sign, "reading_sign", Family::cutscenes, nullptr},
    {Action::jumbo_star_cutscene, "jumbo_star_cutscene", Family::cutscenes, nullptr},
    {Action::waiting_for_dialog, "waiting_for_dialog", Family::cutscenes, nullptr},
    {Action::debug_free_move, "debug_free_move", Family::cutscenes, nullptr},
    {Action::standing_death, "standing_death", Family::cutscenes, nullptr},
    {Action::quicksand_death, "quicksand_death", Family::cutscenes, nullptr},
    {Action::electrocution, "electrocution", Family::cutscenes, nullptr},
    {Action::suffocation, "suffocation", Family::cutscenes, nullptr},
    {Action::death_on_stomach, "death_on_stomach", Family::cutscenes, nullptr},
    {Action::death_on_back, "death_on_back", Family::cutscenes, nullptr},
    {Action::eaten_by_bubba, "eaten_by_bubba", Family::cutscenes, nullptr},
    {Action::end_peach_cutscene, "end_peach_cutscene", Family::cutscenes, nullptr},
    {Action::credits_cutscene, "credits_cutscene", Family::cutscenes, nullptr},
    {Action::end_waving_cutscene, "end_waving_cutscene", Family::cutscenes, nullptr},
    {Action::pulling_door, "pulling_door", Family::cutscenes, nullptr},
    {Action::pushing_door, "pushing_door", Family::cutscenes, nullptr},
    {Action::warp_door_spawn, "warp_door_spawn", Family::cutscenes, nullptr},
    {Action::emerge_from_pipe, "emerge_from_pipe", Family::cutscenes, nullptr},
    {Action::spawn_spin_airborne, "spawn_spin_airborne", Family::cutscenes, nullptr},
    {Action::spawn_spin_landing, "spawn_spin_landing", Family::cutscenes, nullptr},
    {Action::exit_airborne, "exit_airborne", Family::cutscenes, nullptr},
    {Action::exit_land_save_dialog, "exit_land_save_dialog", Family::cutscenes, nullptr},
    {Action::death_exit, "death_exit", Family::cutscenes, nullptr},
    {Action::unused_death_exit, "unused_death_exit", Family::cutscenes, nullptr},
    {Action::falling_death_exit, "falling_death_exit", Family::cutscenes, nullptr},
    {Action::special_exit_airborne, "special_exit_airborne", Family::cutscenes, nullptr},
    {Action::special_death_exit, "special_death_exit", Family::cutscenes, nullptr},
    {Action::falling_exit_airborne, "falling_exit_airborne", Family::cutscenes, nullptr},
    {Action::unlocking_key_door, "unlocking_key_door", Family::cutscenes, nullptr},
    {Action::unlocking_star_door, "unlocking_star_door", Family::cutscenes, nullptr},
    {Action::entering_star_door, "entering_star_door", Family::cutscenes, nullptr},
    {Action::spawn_no_spin_airborne, "spawn_no_spin_airborne", Family::cutscenes, nullptr},
    {Action::spawn_no_spin_landing, "spawn_no_spin_landing", Family::cutscenes, nullptr},
    {Action::bbh_enter_jump, "bbh_enter_jump", Family::cutscenes, nullptr},
    {Action::bbh_enter_spin, "bbh_enter_spin", Family::cutscenes, nullptr},
    {Action::teleport_fade_out, "teleport_fade_out", Family::cutscenes, nullptr},
    {Action::teleport_fade_in, "teleport_fade_in", Family::cutscenes, nullptr},
    {Action::putting_on_cap, "putting_on_cap", Family::cutscenes, nullptr},
});

constexpr auto family_names = std::to_array<std::string_view>(
    {"jumps",    "attacks",  "drifting",     "knockback",   "walking", "sliding", "landing",  "standing", "ledges",
     "ceilings", "swimming", "water_perils", "metal_water", "flying",  "cannon",  "shell",    "poles",    "lifting",
     "carrying", "bowser",   "carried",      "burning",     "stunned", "resting", "cutscenes"});
static_assert(family_names.size() == static_cast<std::size_t>(Family::cutscenes) + 1);

constexpr std::size_t id_count = 512;

/// An id that has no entry leads to the first one, whose action then differs.
constexpr auto entry_by_id = [] {
    static_assert(entries.size() <= 256);
    std::array<u8, id_count> indices{};
    for (std::size_t i = 0; i < entries.size(); ++i) {
        indices[id_of(entries[i].action)] = wrap<u8>(i);
    }
    return indices;
}();

Entry entry_of(Action action) {
    const Entry& entry = entries[entry_by_id[id_of(action)]];
    return entry.action == action ? entry : Entry{action, "", Family::cutscenes, nullptr};
}

}  // namespace

std::span<const ActionInfo> known_actions() {
    static const auto infos = [] {
        std::array<ActionInfo, entries.size()> result{};
        for (std::size_t i = 0; i < entries.size(); ++i) {
            result[i] = {entries[i].action, entries[i].name, entries[i].behaviour != nullptr, entries[i].family};
        }
        return result;
    }();
    return infos;
}

std::string_view name_of(Action action) {
    return entry_of(action).name;
}

std::optional<Family> family_of(Action action) {
    const Entry entry = entry_of(action);
    return entry.name.empty() ? std::nullopt : std::optional(entry.family);
}

std::string_view name_of(Family family) {
    return family_names.at(static_cast<std::size_t>(family));
}

Behaviour behaviour_of(Action action) {
    return entry_of(action).behaviour;
}

bool is_modelled(Action action) {
    return behaviour_of(action) != nullptr;
}

}  // namespace lockstep::sm64
