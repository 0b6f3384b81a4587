#include "sonic1/whole_game/player_watch.hpp"

#include <algorithm>

namespace lockstep::games::sonic1 {
namespace {

/// The values of ram::routine. Those above `hurt` are the stages of his death.
namespace routine {
constexpr u8 control = 2;
constexpr u8 hurt = 4;
}  // namespace routine

/// Bits of ram::status.
namespace status {
constexpr u8 in_air = 0x02;
constexpr u8 on_object = 0x08;
}  // namespace status

/// Why the routine that the reference follows will not run at all.
std::string_view cause_to_skip_control(const MegaDrive& console) {
    if (console.word(ram::debug_mode) != 0) {
        return "debug_mode";
    }
    const u8 now = console.byte(ram::routine);
    if (now == routine::control) {
        return "";
    }
    if (now < routine::control) {
        return "entering_the_level";
    }
    return now == routine::hurt ? "hurt" : "dead";
}

}  // namespace

PlayerWatch::PlayerWatch(const RunningGame& game, const Fields& fields, LoadedLevel& level)
    : game_(game),
      console_(game.console()),
      level_(level),
      y_slot_(fields.at("y").slot),
      held_slot_(fields.at("held").slot),
      seen_(fields.slots()),
      now_(fields.slots()) {
    look();
    update_.before = seen_;
}

bool PlayerWatch::look() {
    game_.read_player(now_);
    seen_.swap(now_);
    return seen_ != now_;
}

void PlayerWatch::blame(std::string_view cause) {
    if (update_.unmodelled.empty()) {
        update_.unmodelled = cause;
    }
}

void PlayerWatch::player_begins() {
    const u8 game_mode = console_.byte(ram::game_mode);
    if ((game_mode & mode::loading) != 0 || game_mode == mode::ending) {
        return;
    }
    updated_ = true;
    level_.describe(console_, update_);
    take_input();
    blame(cause_to_skip_control(console_));
    update_.comparable = update_.unmodelled.empty();
    if (look()) {
        // Labyrinth's water acts before he does. A slide also locks his controls as he leaves it.
        const bool in_labyrinth = console_.byte(ram::zone) == labyrinth;
        const std::string_view water = console_.byte(ram::in_wind_tunnel) != 0 ? "wind_tunnel" : "water_slide";
        blame(in_labyrinth ? water : "level_moved_him");
    }
    blame(cause_at_start());
}

// His routine may be given a demo's buttons or a script's, and is told which are new. That need not follow from the
// ones that it had last: the pad moves during a pause, and a demo's buttons are new on every frame.
void PlayerWatch::take_input() {
    constexpr u32 without_start = 0x7F;
    const cpu::Address given = console_.byte(ram::pad_ignored) != 0 ? ram::held : ram::pad_held;
    const u32 held = console_.byte(given) & without_start;
    const u32 kept_down = held & ~u32{console_.byte(given + 1)};
    update_.input.buttons = held;
    Value& held_before = update_.before[held_slot_];
    held_before = (wrap<u32>(held_before) & ~held) | kept_down;
}

/// What his own routine is about to find, and act on.
std::string_view PlayerWatch::cause_at_start() const {
    if ((console_.byte(ram::held_by_object) & 1U) != 0) {
        return "held_by_object";
    }
    if ((console_.byte(ram::status) & status::in_air) != 0) {
        return "";
    }
    if (console_.byte(ram::on_water_slide) != 0) {
        return "water_slide";
    }
    if ((console_.byte(ram::status) & status::on_object) != 0) {
        return cause_of_object(console_.byte(ram::objects + ram::object_size * console_.byte(ram::object_underfoot)));
    }
    // At an edge he turns by copies of the sensors' bytes, which may be older than his own or another object's.
    constexpr u8 nothing_underfoot = 3;
    const auto misleads = [&](cpu::Address copy, std::size_t sensor) {
        return (console_.byte(copy) == nothing_underfoot) != (game_.sensor_angles().at(sensor) == nothing_underfoot);
    };
    return misleads(ram::sensor1_copy, 0) || misleads(ram::sensor2_copy, 1) ? "stale_sensor" : "";
}

void PlayerWatch::touch_begins() {
    touching_ = true;
    look();
    if (updated_ && console_.byte(ram::routine) != routine::control) {
        blame("fell_out");
    }
}

void PlayerWatch::touch_ends() {
    if (std::exchange(touching_, false) && look() && updated_) {
        blame(console_.byte(ram::routine) == routine::control ? "touch_bounced_him" : "touch_hurt_him");
    }
}

void PlayerWatch::player_ends() {
    look();
    if (!updated_) {
        return;
    }
    if (console_.word(ram::debug_mode) != 0) {
        blame("debug_mode");
    }
    // The pit at the end of Scrap Brain 2 leads to the next act.
    if (console_.word(ram::restart) != 0 || console_.byte(ram::routine) > routine::hurt) {
        blame("fell_out");
    }
}

void PlayerWatch::object_ends(u8 type) {
    if (updated_ && update_.unmodelled.empty() && look()) {
        const auto body = static_cast<std::ptrdiff_t>(held_slot_);
        blame(std::equal(seen_.begin(), seen_.begin() + body, now_.begin()) ? "scripted_input" : cause_of_object(type));
    }
}

std::optional<PlayerUpdate> PlayerWatch::finish(const Outcome& outcome) {
    if (!updated_) {
        return std::nullopt;
    }
    // After the objects, the camera moves him from the bottom of a level that wraps to its top, or back.
    if (look()) {
        now_[y_slot_] = seen_[y_slot_];
        blame(now_ == seen_ ? "vertical_wrap" : "level_moved_him");
    }
    if (!outcome.goes_on()) {
        blame("crash");
        update_.comparable = false;
    }
    update_.after = {.outcome = outcome, .state = std::move(seen_)};
    return std::move(update_);
}

}  // namespace lockstep::games::sonic1
