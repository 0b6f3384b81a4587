// What the driver must know of a whole program. The cartridge and our own tiny one share the game's RAM layout.
#pragma once

#include "sides/whole_game.hpp"
#include "sonic1/machine/binding.hpp"

namespace lockstep::games::sonic1 {

/// The values of ram::game_mode.
namespace mode {
inline constexpr u8 demo = 0x08;
inline constexpr u8 level = 0x0C;
inline constexpr u8 special_stage = 0x10;
inline constexpr u8 ending = 0x18;
inline constexpr u8 credits = 0x1C;
inline constexpr u8 loading = 0x80;  ///< Added while an act is loaded and its title is shown.
}  // namespace mode

/// The instructions at which the driver stops.
struct Landmarks {
    cpu::Address choose_mode;  ///< The top of the outermost loop.
    cpu::Address wait;         ///< The test in the loop that waits for a vertical interrupt.
    cpu::Address run_object;   ///< The `jsr (a1)` that runs the object at a0.
    cpu::Address touch;        ///< The `jsr` to ReactToItem, in the player's routine.

    cpu::Address object_done() const { return run_object + 2; }
    cpu::Address touch_done() const { return touch + 6; }
};

/// What the title screen would have set, to go past it.
struct Shortcut {
    u8 mode;
    u8 zone = 0;
    u8 act = 0;
    u16 demo_kind = 0;
    u16 credits_shown = 0;
};

struct Demo {
    std::string_view name;
    Shortcut start;
};

struct Program {
    std::string title;
    std::shared_ptr<const Cartridge> cartridge;
    ShapeTables tables;
    Landmarks landmarks;
    std::span<const Demo> demos;
    /// Null for our own program, which takes any movie of Sonic and needs no log, since it never lags.
    const Revision* revision = nullptr;
};

std::shared_ptr<const WholeProgram> whole_cartridge(const Rom& rom, std::shared_ptr<const Cartridge> cartridge,
                                                    const Revision& revision, const ShapeTables& tables);

/// `source` has been found to fit the program.
std::unique_ptr<WholeGame> open_game(std::shared_ptr<const Program> program, const MovieSource& source);

/// By the names of Sonic Retro's disassembly.
std::optional<Variable> find_variable(std::string_view symbol);

}  // namespace lockstep::games::sonic1
