// The reference side: core's functions, behind the interfaces that every side has. It knows core's structs as bytes.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core_member.hpp"
#include "lockstep/guest/outcome.hpp"
#include "model/game.hpp"

namespace lockstep::games {

using lockstep::outcome_of;
/// `finished` is the exit of a frame that ran to its end.
Outcome outcome_of(const guest::Outcome& ended, std::string_view finished = exits::returned);

/// Null unless the user asked for this frame to be explained.
using Why = std::vector<std::string>;

void set_all(std::span<const Member> members, std::byte* to, const World& world, std::span<const Value> from);
void get_all(std::span<const Member> members, const std::byte* from, const World& world, std::span<Value> to);

struct CoreFrame {
    std::vector<std::byte> blank;  ///< A default state.
    std::vector<Member> members;   ///< By the game's fields.
    std::function<Outcome(void* state, const World&, const Scene&, const Input&, Why*)> step;
};

struct CoreRoutine {
    std::function<Outcome(void* state, const World&, void* arguments)> run;
    std::size_t arguments_size = 0;
    std::vector<Member> listed;  ///< Of the state, at the routine's slots,
    std::vector<Member> own;     ///< and of the arguments.
    std::vector<std::string_view> ignored;
};

std::unique_ptr<Player> core_player(std::shared_ptr<const CoreFrame> frame);
std::unique_ptr<Caller> core_caller(const Game& game, const Routine& routine, std::shared_ptr<const CoreRoutine> core);

/// What the game's reference player was made from.
std::shared_ptr<const CoreFrame> core_frame(const Game& game);

}  // namespace lockstep::games
