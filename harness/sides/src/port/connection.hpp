// One process of a port, and the wire to it: all in which `exec:` and `lib:` differ.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "port/process.hpp"
#include "sides/reply_shape.hpp"

namespace lockstep {

/// Its functions throw PortFailure, after which it no longer runs.
class Connection {
public:
    virtual ~Connection() = default;

    virtual Process& process() = 0;

    /// Throws Skipped if the port declines it.
    virtual void set_world(const Routine& routine, const World& next) = 0;
    /// Runs as many of the cases as go in one round trip, and returns how many that was.
    virtual std::size_t call(ReplyShape& shape, std::span<Result> cases) = 0;
    /// The same for turns, as Player::play_all, but that each names its scene. `now` follows the port's state. It also
    /// stops running, with no failure thrown, if the port could not stand the steps sent after it had ended the run.
    virtual std::size_t play(ReplyShape& shape, std::span<Turn> turns, Values& now) = 0;

    std::vector<std::string> routines;  ///< Those that the port has of the game.
    std::string refusal;                ///< The error with which it answered hello, if it did.
    Declaration declaration;
    World world;  ///< The one that it has,
    Scene scene;  ///< and its scene there.

protected:
    /// Whether the port must be sent the turn's scene, which it then has.
    bool changes_scene(const Turn& turn) {
        return declaration.takes_scenes && std::exchange(scene, turn.scene).data != turn.scene.data;
    }
};

/// These start a process and say hello. `name` is the side's.
std::unique_ptr<Connection> connect_to_program(const std::string& name, const std::vector<std::string>& words,
                                               const Game& game, std::chrono::seconds deadline);
std::unique_ptr<Connection> connect_to_library(const std::string& name, const std::string& file, const Game& game,
                                               std::chrono::seconds deadline);

}  // namespace lockstep
