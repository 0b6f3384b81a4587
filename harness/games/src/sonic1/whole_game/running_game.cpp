#include "sonic1/whole_game/running_game.hpp"

#include "games/games.hpp"
#include "sonic1/whole_game/snapshot.hpp"

namespace lockstep::games::sonic1 {
namespace {

/// The values of ram::vblank_routine that matter here.
namespace vblank {
constexpr u8 level = 0x08;
constexpr u8 special_stage = 0x0A;
constexpr u8 without_pad = 0x14;
}  // namespace vblank

constexpr std::array sensor_bytes{ram::sensor1_angle, ram::sensor2_angle};

}  // namespace

RunningGame::RunningGame(const Program& program, bool fifty_hertz)
    : program_(program),
      console_(*program.cartridge, fifty_hertz),
      a0_(cpu::architecture(cpu::Kind::m68000).find_register("a0").value().index) {
    const Landmarks& marks = program.landmarks;
    for (const cpu::Address address :
         {marks.choose_mode, marks.wait, marks.run_object, marks.object_done(), marks.touch, marks.touch_done()}) {
        console_.cpu().add_breakpoint(address);
    }
    console_.watch_writes(sensor_bytes[0], sensor_bytes[1] - sensor_bytes[0] + 1);
    for (const auto& [name, location] : player_fields().locations) {
        fields_.push_back({&find_game("sonic1").fields.at(name), location.at, location.bit});
    }
}

Outcome RunningGame::boot() {
    console_.pad_was_read = true;
    return run_to_wait(nullptr);
}

void RunningGame::take_shortcut(const Shortcut& shortcut, u8 buttons) {
    constexpr int most_frames_to_load = 2000;
    console_.pad_was_read = true;
    Outcome outcome = run_to_wait(nullptr, &shortcut);
    for (int frames = 0; outcome.goes_on() && !is_in_play() && frames < most_frames_to_load; ++frames) {
        outcome = play(buttons);
    }
    if (!outcome.goes_on() || !is_in_play()) {
        throw Error(fmt::format("{} does not get to the start of play: {}", program_.title,
                                outcome.goes_on() ? "it stays on another screen" : outcome.cause));
    }
}

void RunningGame::set_up(const Shortcut& shortcut) {
    cpu::Memory& memory = console_.memory();
    memory.write(ram::game_mode, shortcut.mode);
    memory.write(ram::zone, shortcut.zone);
    memory.write(ram::act, shortcut.act);
    memory.write(ram::demo_kind, shortcut.demo_kind);
    memory.write(ram::credits_shown, shortcut.credits_shown);
    memory.write<u8>(ram::lives, 3);
    memory.write<u32>(ram::next_extra_life, 5000);
}

Outcome RunningGame::play(u8 buttons, FrameObserver* observer) {
    console_.hold(buttons);
    console_.pad_was_read = false;
    return run_to_wait(observer);
}

bool RunningGame::is_in_play() const {
    const u8 routine = console_.byte(ram::vblank_routine);
    return (console_.byte(ram::game_mode) & mode::loading) == 0 &&
           (routine == vblank::level || routine == vblank::special_stage);
}

Outcome RunningGame::run_to_wait(FrameObserver* observer, const Shortcut* shortcut) {
    cpu::m68000::Interpreter& cpu = console_.cpu();
    const cpu::Architecture& m68000 = cpu::architecture(cpu::Kind::m68000);
    left_ = budget;
    in_vertical_interrupt_ = in_player_ = false;
    for (;;) {
        if (cpu.pc() == program_.landmarks.wait) {
            const u8 routine = console_.byte(ram::vblank_routine);
            if (console_.pad_was_read && routine != 0 && routine != vblank::without_pad) {
                return {};
            }
            if (const auto trap = pass_wait()) {
                return outcome_of(*trap, m68000);
            }
        } else if (cpu.pc() != program_.landmarks.choose_mode) {
            pass_landmark(observer);
        } else if (shortcut != nullptr) {
            set_up(*std::exchange(shortcut, nullptr));
        }
        const cpu::Result result = cpu.run(left_);
        if (result.stop == cpu::Stop::budget) {
            return {exits::budget, "the game hangs at " + address_text(result.at, m68000)};
        }
        if (result.stop != cpu::Stop::exit) {
            return outcome_of(result, m68000);
        }
    }
}

// With water high on the screen, Labyrinth puts off part of the vertical interrupt's work until the horizontal one.
std::optional<cpu::Result> RunningGame::pass_wait() {
    if (std::exchange(in_vertical_interrupt_, false) && console_.wants_horizontal_interrupts()) {
        return console_.cpu().interrupt(MegaDrive::horizontal_interrupt);
    }
    in_vertical_interrupt_ = console_.byte(ram::vblank_routine) != 0;
    return in_vertical_interrupt_ ? console_.cpu().interrupt(MegaDrive::vertical_interrupt) : std::nullopt;
}

void RunningGame::pass_landmark(FrameObserver* observer) {
    constexpr u8 player_type = 1;
    const Landmarks& marks = program_.landmarks;
    const cpu::Address pc = console_.cpu().pc();
    if (pc == marks.run_object) {
        const cpu::Address object = console_.cpu().registers()[a0_];
        object_type_ = console_.byte(object);
        in_player_ = object % ram::size == ram::player % ram::size && object_type_ == player_type;
        console_.watched_writes = 0;
        if (in_player_ && console_.byte(ram::routine) == 0) {  // He is new.
            sensor_angles_ = {console_.byte(sensor_bytes[0]), console_.byte(sensor_bytes[1])};
        }
    }
    for (std::size_t i = 0; in_player_ && i < sensor_bytes.size(); ++i) {
        if ((console_.watched_writes >> (sensor_bytes.at(i) - sensor_bytes[0]) & 1U) != 0) {
            sensor_angles_.at(i) = console_.byte(sensor_bytes.at(i));
        }
    }
    if (observer == nullptr) {
        return;
    }
    if (!in_player_) {
        if (pc == marks.object_done()) {
            observer->object_ends(object_type_);
        }
    } else if (pc == marks.run_object) {
        observer->player_begins();
    } else if (pc == marks.touch) {
        observer->touch_begins();
    } else if (pc == marks.touch_done()) {
        observer->touch_ends();
    } else {
        observer->player_ends();
    }
}

void RunningGame::read_player(std::span<Value> state) const {
    for (const auto& [field, at, bit] : fields_) {
        Value value = size_of(field->type) == 1 ? console_.byte(at) : console_.word(at);
        if (bit) {
            value = value >> *bit & 1;
        } else if (field->modelled_bits) {
            value &= *field->modelled_bits;
        } else if (field->range && field->range->high == 1) {  // The game only asks whether a flag is zero.
            value = value != 0 ? 1 : 0;
        } else if (at == sensor_bytes[0] || at == sensor_bytes[1]) {
            value = sensor_angles_[at == sensor_bytes[0] ? 0 : 1];
        }
        state[field->slot] = wrap_to(field->type, value);
    }
}

void RunningGame::save(std::string& snapshot) const {
    console_.save(snapshot);
    put_plain(snapshot, sensor_angles_, left_);
}

void RunningGame::restore(std::string_view& snapshot) {
    console_.restore(snapshot);
    take_plain(snapshot, sensor_angles_, left_);
}

}  // namespace lockstep::games::sonic1
