#include "update_watcher.hpp"

#include <algorithm>
#include <utility>

#include "games/games.hpp"
#include "names.hpp"
#include "sm64/machine/memory_map.hpp"
#include "variables.hpp"
#include "watched_routines.hpp"

namespace lockstep::games::sm64 {
namespace {

/// Beside cutscenes, the game's group of that name has some actions that the reference models.
enum class ActionGroup : u32 { submerged = 3, cutscene };

ActionGroup action_group(Value action) {
    return ActionGroup{wrap<u32>(action) >> 6U & 7U};
}

/// Names what an object has done to him, from the fields that it wrote.
std::string_view deed_of_object(StateView before, StateView after) {
    const auto wrote = [&](std::initializer_list<std::string_view> fields) {
        return std::ranges::any_of(fields, [&](std::string_view field) { return before[field] != after[field]; });
    };
    if (wrote({"action"}) && action_group(after["action"]) == ActionGroup::cutscene) {
        return "cutscene_began";
    }
    if (wrote({"x", "y", "z", "vel_y", "forward_vel", "gfx_x", "gfx_y", "gfx_z"})) {
        return "object_moved_him";
    }
    return wrote({"unshoved_x", "unshoved_y", "unshoved_z"}) ? "object_moved_hitbox" : "object_changed_him";
}

constexpr Value game_over_warp = 20;

bool is_within_limits(const Fields& fields, std::span<const Value> state) {
    return std::ranges::all_of(fields, [&](const Field& field) { return field.limits().contains(state[field.slot]); });
}

}  // namespace

UpdateWatcher::UpdateWatcher(GameConsole& console)
    : console_(console),
      ram_(console.memory(), console.build()),
      game_(find_game("sm64")),
      scenes_(console),
      surroundings_(console.memory(), console.build()),
      meets_intangible_floors_(find_variable(console.build(), "gFindFloorIncludeSurfaceIntangible")),
      knows_swimming_variables_(find_variable(console.build(), "sSwimStrength").has_value()) {
    console.build().at(watched::update);  // A build may lack any of the others.
    watch(
        watched::update, [this] { begin_update(); }, [this](std::uint32_t) { end_update(); });
    for (const Symbol& group : watched::action_groups) {
        watch(group, [this] { begin_action(); });
    }
    watch(watched::spawn, [this] {
        // What he was before belongs to another place.
        note("warp");
        update_.comparable = false;
    });
    watch_surroundings();
    watch_movers();
}

void UpdateWatcher::watch(const Symbol& routine, std::function<void()> entered,
                          const std::function<void(std::uint32_t)>& returned) {
    const auto address = console_.build().find(routine);
    if (!address) {
        return;
    }
    const auto on_entry = [this, entered = std::move(entered)](const Arguments&) {
        if (phase_ != Phase::idle && entered) {
            entered();
        }
    };
    const auto on_return = [this, returned](std::uint32_t result) {
        if (phase_ != Phase::idle) {
            returned(result);
        }
    };
    console_.watch(*address, on_entry, returned ? on_return : std::function<void(std::uint32_t)>());
}

/// What the routine does to him is no cause, since the reference must do the same.
void UpdateWatcher::watch_modelled(const Symbol& routine, const std::function<void()>& entered,
                                   const std::function<void()>& returned) {
    const auto on_entry = [this, entered] {
        blame_objects();
        if (entered) {
            entered();
        }
    };
    watch(routine, on_entry, [this, returned](std::uint32_t) {
        changed();
        if (returned) {
            returned();
        }
    });
}

void UpdateWatcher::watch_surroundings() {
    const auto after_instant_warp = [this] {
        if (ram_.area_number() != area_before_warp_) {
            note("instant_warp_to_another_area");
            update_.comparable = false;
        }
    };
    watch_modelled(
        watched::instant_warp, [this] { area_before_warp_ = ram_.area_number(); }, after_instant_warp);
    watch_modelled(watched::displacement, [this] { surroundings_.before_platform(); });
    watch(watched::contacts, [this] { surroundings_.before_contacts(); });

    // The first calls the second, if he is within its reach.
    const auto push_within_reach = [this] {
        const auto [radius, reach] = console_.float_arguments();
        surroundings_.add_push(radius, reach);
        within_push_ = true;
    };
    watch_modelled(watched::push_within_reach, push_within_reach, [this] { within_push_ = false; });
    watch_modelled(watched::push, [this] {
        if (!within_push_) {
            surroundings_.add_push(console_.float_arguments()[0], port::Push().reach);
        }
    });

    watch(watched::body, {}, [this](std::uint32_t) { changed(); });
    watch_modelled(watched::footing, [this] { note(scenes_.is_out_of_date() ? "surfaces_loaded_late" : ""); });
    watch_modelled(watched::painting);
}

void UpdateWatcher::watch_movers() {
    for (const watched::Mover& mover : watched::movers) {
        const auto returned = [this, &mover](std::uint32_t) {
            if (phase_ != Phase::in_update && changed()) {
                note(mover.cause);
            }
        };
        watch(
            mover.routine, [this] { blame_objects(); }, returned);
    }
}

bool UpdateWatcher::changed() {
    Values now(last_seen_.size());
    ram_.read_mario(now);
    const StateView seen(game_.fields, now);
    const StateView last(game_.fields, last_seen_);
    for (const std::string_view loops_own : {"held", "global_timer", "anim_frame", "anim_frame_fixed"}) {
        last[loops_own] = seen[loops_own];
    }
    return std::exchange(last_seen_, now) != now;
}

void UpdateWatcher::note(std::string_view cause) {
    if (update_.unmodelled.empty()) {
        update_.unmodelled = cause;
    }
}

/// Between the routines that are watched, it is the objects' behaviours that run.
void UpdateWatcher::blame_objects() {
    if (Values before = last_seen_; phase_ != Phase::in_update && changed()) {
        note(deed_of_object({game_.fields, before}, {game_.fields, last_seen_}));
    }
}

void UpdateWatcher::begin_update() {
    blame_objects();
    if (std::exchange(phase_, Phase::in_update) == Phase::after_update) {
        note("updated_twice");
    }
    begin_action();
    // Drawing sets this for one query of its own, and leaves it set if that is off the map.
    if (meets_intangible_floors_ && ram_.read<i16>(meets_intangible_floors_->address) != 0) {
        note("intangible_floors");
    }

    const StateView before(game_.fields, update_.before);
    update_.level = level_name(ram_.level_number(), ram_.area_number());
    scenes_.refresh(update_.level, std::array{before["floor"], before["ceil"], before["wall"]});
    note(scenes_.has_other_rounding() ? "level_has_other_rounding" : "");
    update_.world = scenes_.world();
    surroundings_.before_update();
    update_.input = movies::InputMap(game_).input_of(ram_.pad(), ram_.camera_yaw());
}

void UpdateWatcher::begin_action() {
    last_run_ = ram_.action();
    if (!port::is_modelled(last_run_)) {
        // A frame that is spent in a cutscene is `cutscene`.
        note(port::family_of(last_run_) ? "cutscene_ended" : "unknown_action");
    }
    if (action_group(static_cast<u32>(last_run_)) == ActionGroup::submerged && !knows_swimming_variables_) {
        note("variables_not_found");
    }
}

void UpdateWatcher::end_update() {
    if (action_group(static_cast<u32>(last_run_)) == ActionGroup::cutscene) {
        update_.unmodelled = "cutscene";
        update_.comparable = false;
    }
    changed();
    last_animated_ = ram_.read<u16>(ram_.of_mario<u32>(mario_state::object) + object::animation_timer);
    phase_ = Phase::after_update;
}

void UpdateWatcher::finish_frame(const Outcome& outcome) {
    blame_objects();
    update_.scene = scenes_.scene(surroundings_.environment());
    update_.after.state = last_seen_;
    const Value warp = StateView(game_.fields, last_seen_)["warp"];
    update_.after.outcome.exit = warp == 0 ? exits::returned : warp_exit;
    if (warp == game_over_warp && StateView(game_.fields, update_.before)["warp"] != warp) {
        note("game_over");
    }
    if (!is_within_limits(game_.fields, update_.before)) {
        const Value earlier = StateView(game_.fields, update_.before)["warp"];
        const bool is_warping = !game_.fields.at("warp").limits().contains(earlier);
        note(earlier == game_over_warp ? "game_over" : "");
        note(is_warping ? "warp" : "state_out_of_range");
        update_.comparable = false;
    }
    // Drawing advances his animation, and notes when it did.
    if (console_.build().find(watched::animation) && StateView(game_.fields, last_seen_)["drawn"] != 0 &&
        ram_.read<u16>(ram_.of_mario<u32>(mario_state::object) + object::animation_timer) == last_animated_) {
        note("not_drawn");
    }
    if (!outcome.cause.empty()) {
        note("console_would_crash");
    }
}

Outcome UpdateWatcher::play(const movies::Pad& pad, std::optional<PlayerUpdate>& update) {
    update.reset();
    update_ = {.before = Values(game_.fields.slots())};
    ram_.read_mario(update_.before);
    last_seen_ = update_.before;
    phase_ = Phase::before_update;
    within_push_ = false;
    surroundings_.begin_frame();
    try {
        Outcome outcome = console_.play(pad);
        if (phase_ == Phase::after_update && outcome.goes_on()) {
            finish_frame(outcome);
            update = std::move(update_);
        }
        phase_ = Phase::idle;
        return outcome;
    } catch (...) {
        phase_ = Phase::idle;
        throw;
    }
}

}  // namespace lockstep::games::sm64
