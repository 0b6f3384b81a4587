// Each action's name, and the function that runs it.
#include <array>
#include <cstddef>

#include "sm64/actions/actions.hpp"

namespace lockstep::sm64 {
namespace {

struct Entry {
    Action action;
    std::string_view name;
    Behaviour behaviour;  ///< Null if it is not modelled.
};

constexpr auto entries = std::to_array<Entry>({
    {Action::jump, "jump", act::jump_through_air},
    {Action::double_jump, "double_jump", act::jump_through_air},
    {Action::triple_jump, "triple_jump", act::jump_through_air},
    {Action::backflip, "backflip", act::jump_through_air},
    {Action::steep_jump, "steep_jump", act::steep_jump},
    {Action::wall_kick_air, "wall_kick_air", act::jump_through_air},
    {Action::side_flip, "side_flip", act::jump_through_air},
    {Action::long_jump, "long_jump", act::jump_through_air},
    {Action::dive, "dive", act::dive},
    {Action::freefall, "freefall", act::jump_through_air},
    {Action::butt_slide_air, "butt_slide_air", act::butt_slide_air},
    {Action::vertical_wind, "vertical_wind", act::vertical_wind},
    {Action::twirling, "twirling", act::twirling},
    {Action::forward_rollout, "forward_rollout", act::roll_out},
    {Action::air_hit_wall, "air_hit_wall", act::air_hit_wall},
    {Action::ground_pound, "ground_pound", act::ground_pound},
    {Action::slide_kick, "slide_kick", act::slide_kick},
    {Action::jump_kick, "jump_kick", act::jump_kick},
    {Action::backward_rollout, "backward_rollout", act::roll_out},
    {Action::backward_air_kb, "backward_air_kb", act::knocked_through_air},
    {Action::forward_air_kb, "forward_air_kb", act::knocked_through_air},
    {Action::hard_forward_air_kb, "hard_forward_air_kb", act::knocked_through_air},
    {Action::hard_backward_air_kb, "hard_backward_air_kb", act::knocked_through_air},
    {Action::soft_bonk, "soft_bonk", act::knocked_through_air},
    {Action::lava_boost, "lava_boost", act::lava_boost},
    {Action::idle, "idle", act::idle},
    {Action::panting, "panting", act::panting},
    {Action::standing_against_wall, "standing_against_wall", act::hold_pose},
    {Action::coughing, "coughing", act::coughing},
    {Action::in_quicksand, "in_quicksand", act::in_quicksand},
    {Action::crouching, "crouching", act::hold_pose},
    {Action::start_crouching, "start_crouching", act::hold_pose},
    {Action::stop_crouching, "stop_crouching", act::hold_pose},
    {Action::start_crawling, "start_crawling", act::hold_pose},
    {Action::stop_crawling, "stop_crawling", act::hold_pose},
    {Action::slide_kick_slide_stop, "slide_kick_slide_stop", act::hold_pose},
    {Action::backflip_land_stop, "backflip_land_stop", act::backflip_land_stop},
    {Action::jump_land_stop, "jump_land_stop", act::hold_pose},
    {Action::double_jump_land_stop, "double_jump_land_stop", act::hold_pose},
    {Action::freefall_land_stop, "freefall_land_stop", act::hold_pose},
    {Action::side_flip_land_stop, "side_flip_land_stop", act::hold_pose},
    {Action::twirl_land, "twirl_land", act::twirl_land},
    {Action::lava_boost_land, "lava_boost_land", act::lava_boost_land},
    {Action::triple_jump_land_stop, "triple_jump_land_stop", act::hold_pose},
    {Action::long_jump_land_stop, "long_jump_land_stop", act::long_jump_land_stop},
    {Action::ground_pound_land, "ground_pound_land", act::ground_pound_land},
    {Action::braking_stop, "braking_stop", act::hold_pose},
    {Action::butt_slide_stop, "butt_slide_stop", act::hold_pose},
    {Action::walking, "walking", act::walking},
    {Action::turning_around, "turning_around", act::turning_around},
    {Action::finish_turning_around, "finish_turning_around", act::finish_turning_around},
    {Action::braking, "braking", act::braking},
    {Action::crawling, "crawling", act::crawling},
    {Action::decelerating, "decelerating", act::decelerating},
    {Action::butt_slide, "butt_slide", act::butt_slide},
    {Action::stomach_slide, "stomach_slide", act::stomach_slide},
    {Action::dive_slide, "dive_slide", act::dive_slide},
    {Action::move_punching, "move_punching", act::move_punching},
    {Action::crouch_slide, "crouch_slide", act::crouch_slide},
    {Action::slide_kick_slide, "slide_kick_slide", act::slide_kick_slide},
    {Action::hard_backward_ground_kb, "hard_backward_ground_kb", act::knocked_along_ground},
    {Action::hard_forward_ground_kb, "hard_forward_ground_kb", act::knocked_along_ground},
    {Action::backward_ground_kb, "backward_ground_kb", act::knocked_along_ground},
    {Action::forward_ground_kb, "forward_ground_kb", act::knocked_along_ground},
    {Action::ground_bonk, "ground_bonk", act::knocked_along_ground},
    {Action::jump_land, "jump_land", act::land},
    {Action::freefall_land, "freefall_land", act::land},
    {Action::double_jump_land, "double_jump_land", act::land},
    {Action::side_flip_land, "side_flip_land", act::land},
    {Action::quicksand_jump_land, "quicksand_jump_land", act::quicksand_jump_land},
    {Action::triple_jump_land, "triple_jump_land", act::land},
    {Action::long_jump_land, "long_jump_land", act::land},
    {Action::backflip_land, "backflip_land", act::land},
    {Action::start_hanging, "start_hanging", act::start_hanging},
    {Action::hanging, "hanging", act::hanging},
    {Action::hang_moving, "hang_moving", act::hang_moving},
    {Action::ledge_grab, "ledge_grab", act::ledge_grab},
    {Action::ledge_climb_slow_1, "ledge_climb_slow_1", act::ledge_climb_slow},
    {Action::ledge_climb_slow_2, "ledge_climb_slow_2", act::ledge_climb_slow},
    {Action::ledge_climb_down, "ledge_climb_down", act::ledge_climb_down},
    {Action::ledge_climb_fast, "ledge_climb_fast", act::ledge_climb_fast},
    {Action::punching, "punching", act::punching},
    {Action::stomach_slide_stop, "stomach_slide_stop", act::hold_pose},
    {Action::start_sleeping, "start_sleeping", nullptr},
    {Action::shivering, "shivering", nullptr},
    {Action::flying_triple_jump, "flying_triple_jump", nullptr},
    {Action::water_plunge, "water_plunge", nullptr},
    {Action::water_action_end, "water_action_end", nullptr},
    {Action::flutter_kick, "flutter_kick", nullptr},
    {Action::metal_water_falling, "metal_water_falling", nullptr},
    {Action::standing_death, "standing_death", nullptr},
    {Action::quicksand_death, "quicksand_death", nullptr},
    {Action::death_on_stomach, "death_on_stomach", nullptr},
    {Action::death_on_back, "death_on_back", nullptr},
    {Action::squished, "squished", nullptr},
    {Action::head_stuck_in_ground, "head_stuck_in_ground", nullptr},
    {Action::butt_stuck_in_ground, "butt_stuck_in_ground", nullptr},
    {Action::feet_stuck_in_ground, "feet_stuck_in_ground", nullptr},
    {Action::suffocation, "suffocation", nullptr},
});

constexpr std::size_t id_count = 512;

constexpr std::size_t id_of(Action action) {
    return static_cast<u32>(action) % id_count;
}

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
    return entry.action == action ? entry : Entry{action, "", nullptr};
}

}  // namespace

std::span<const ActionInfo> known_actions() {
    static const auto infos = [] {
        std::array<ActionInfo, entries.size()> result{};
        for (std::size_t i = 0; i < entries.size(); ++i) {
            result[i] = {entries[i].action, entries[i].name, entries[i].behaviour != nullptr};
        }
        return result;
    }();
    return infos;
}

std::string_view name_of(Action action) {
    return entry_of(action).name;
}

Behaviour behaviour_of(Action action) {
    return entry_of(action).behaviour;
}

bool is_modelled(Action action) {
    return behaviour_of(action) != nullptr;
}

}  // namespace lockstep::sm64
