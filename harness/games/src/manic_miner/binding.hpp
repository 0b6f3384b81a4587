// Manic Miner on a Z80: our stub, or the user's copy of the game.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "manic_miner/cavern.hpp"

namespace lockstep::games::manic_miner {

inline constexpr std::string_view death_exit = "death";
inline constexpr std::string_view portal_exit = "portal";

constexpr std::string_view exit_for(core::Outcome outcome) {
    switch (outcome) {
        case core::Outcome::alive: return exits::returned;
        case core::Outcome::dead: return death_exit;
        default: return portal_exit;
    }
}

constexpr core::Buttons buttons_of(const Input& input) {
    return {input.holds(0), input.holds(1), input.holds(2)};
}

/// The fields and `move_willy`, with no code yet.
Binding bind_move_willy(cpu::Address entry, cpu::Address death);

/// Whole frames, on the game's own main loop as far as `end`.
FrameBinding bind_main_loop(bool host_copies_buffers, cpu::Address end);

/// A recognised game with its display, sound and music left in: the baseline for what skipping them gains.
Binding with_nothing_skipped(Binding binding);

std::shared_ptr<const Binding> stub_binding();
std::optional<Rom> recognise(std::span<const std::uint8_t> bytes);

}  // namespace lockstep::games::manic_miner
