#include "update_watcher.hpp"

#include <algorithm>
#include <utility>

#include "action_families.hpp"
#include "games/games.hpp"
#include "names.hpp"
#include "sm64/machine/memory_map.hpp"
#include "variables.hpp"
#include "watched_routines.hpp"

namespace lockstep::games::sm64 {
namespace {

/// Bits of the senses that the reference lacks.
constexpr u16 sense_of_first_person = 0x10;
constexpr u16 sense_of_stomping = 0x400;

constexpr Value game_over_warp = 20;

bool is_within_limits(const Fields& fields, std::span<const Value> state) {
    return std::ranges::all_of(fields, [&](const Field& field) { return field.limits().contains(state[field.slot]); });
}

}  // namespace

UpdateWatcher::UpdateWatcher(GameConsole& console)
    : console_(console),
      ram_(console.memory(), console.build()),
      game_(find_game("sm64")),
      meets_intangible_floors_(find_variable(console.build(), "gFindFloorIncludeSurfaceIntangible")) {
    console.build().at(watched::update);  // A build may lack any of the others.
    watch(
        watched::update, [this] { begin_update(); }, [this](std::uint32_t) { end_update(); });
    for (const Symbol& group : watched::action_groups) {
        watch(group, [this] { begin_action(); });
    }
    watch(watched::health, [this] { begin_health(); });
    watch(watched::grab, {}, [this](std::uint32_t grabbed) { note(grabbed != 0 ? "holding" : ""); });
    watch(watched::spawn, [this] {
        // What he was before belongs to another place.
        note("warp");
        update_.comparable = false;
    });
    watch_interactions();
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

/// A handler runs on every frame that he overlaps its object, and often does nothing.
void UpdateWatcher::watch_interactions() {
    for (const Symbol& handler : watched::interactions) {
        watch(
            handler, [this] { changed(); }, [this, &handler](std::uint32_t) { note(changed() ? handler.name : ""); });
    }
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

port::Action UpdateWatcher::action() const {
    return port::Action{ram_.of_mario<u32>(mario_state::action)};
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
    if (phase_ != Phase::in_update && changed()) {
        note("object_moved_him");
    }
}

void UpdateWatcher::begin_update() {
    blame_objects();
    if (std::exchange(phase_, Phase::in_update) == Phase::after_update) {
        note("updated_twice");
    }
    last_run_ = action();
    if (!port::is_modelled(action()) && update_.comparable) {
        update_.unmodelled = unmodelled_family(action());
    }
    // Drawing sets this for one query of its own, and leaves it set if that is off the map.
    if (meets_intangible_floors_ && ram_.read<i16>(meets_intangible_floors_->address) != 0) {
        note("intangible_floors");
    }

    const StateView before(game_.fields, update_.before);
    update_.level = level_name(ram_.level_number(), ram_.area_number());
    scenes_.refresh(ram_, update_.level, std::array{before["floor"], before["ceil"], before["wall"]});
    update_.world = scenes_.world();
    update_.scene = scenes_.scene();
    update_.input = movies::InputMap(game_).input_of(ram_.pad(), ram_.camera_yaw());
}

void UpdateWatcher::begin_action() {
    last_run_ = action();
    note(unmodelled_family(action()));
    const auto senses = ram_.of_mario<u16>(mario_state::input);
    if (action_group(action()) != ActionGroup::airborne) {
        note((senses & sense_of_first_person) != 0 ? "first_person" : "");
        note((senses & sense_of_stomping) != 0 ? "stomped" : "");
    }
}

/// Every coin heals, but that is nothing to one who is well and is losing no health.
void UpdateWatcher::begin_health() {
    const bool is_well = ram_.of_mario<i16>(mario_state::health) == port::full_health &&
                         ram_.of_mario<u8>(mario_state::hurt_counter) == 0 &&
                         !port::Bits<port::Sense>{ram_.of_mario<u16>(mario_state::input)}.has(port::Sense::in_gas);
    if (!is_well && ram_.of_mario<u8>(mario_state::heal_counter) != 0) {
        note("healing");
    }
}

void UpdateWatcher::end_update() {
    if (action_group(last_run_) == ActionGroup::cutscene) {
        update_.unmodelled = "cutscene";
        update_.comparable = false;
    }
    // A dive that has caught something lands in another action, which first runs on the next frame.
    if (ram_.of_mario<u32>(mario_state::held_object) != 0 && unmodelled_family(action()) == "holding") {
        note("holding");
    }
    changed();
    last_animated_ = ram_.read<u16>(ram_.of_mario<u32>(mario_state::object) + object::animation_timer);
    phase_ = Phase::after_update;
}

void UpdateWatcher::finish_frame(const Outcome& outcome) {
    blame_objects();
    update_.after.state = last_seen_;
    const Value warp = StateView(game_.fields, last_seen_)["warp"];
    update_.after.outcome.exit = warp == 0 ? exits::returned : warp_exit;
    if (warp == game_over_warp && StateView(game_.fields, update_.before)["warp"] != warp) {
        note("game_over");
    }
    if (!is_within_limits(game_.fields, update_.before)) {
        note(warp == game_over_warp ? "game_over" : "warp");
        update_.comparable = false;
    }
    // Drawing advances his animation, and notes when it did.
    if (console_.build().find(watched::animation) &&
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
