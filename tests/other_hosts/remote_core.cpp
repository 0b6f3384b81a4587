// `replay_elsewhere FOLDER COMMAND...` is `lockstep test FOLDER` with each frame played by COMMAND, a core_server.
// The `step` functions here take the place of core's when the program is linked.
#include <array>
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <utility>

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include "cli/command_line.hpp"
#include "lockstep/manic_miner/step.hpp"
#include "lockstep/sm64/step.hpp"
#include "lockstep/sonic1/step.hpp"
#include "wire.hpp"

namespace lockstep {
namespace {

using other_hosts::Game;

other_hosts::Wire wire;
const void* world_sent = nullptr;  // `test` keeps every world until it ends, so an address names one.
std::size_t frames_sent = 0;

bool start_server(char** command) {
    std::array<int, 2> requests{};
    std::array<int, 2> replies{};
    if (pipe2(requests.data(), O_CLOEXEC) != 0 || pipe2(replies.data(), O_CLOEXEC) != 0) {
        return false;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, requests[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, replies[1], STDOUT_FILENO);
    const int error = posix_spawnp(nullptr, command[0], &actions, nullptr, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(requests[0]);
    close(replies[1]);
    wire = {fdopen(replies[0], "r"), fdopen(requests[1], "w")};
    return error == 0;
}

guest::Outcome step_elsewhere(Game game, auto& state, const auto& world, const auto& input) {
    const bool new_world = std::exchange(world_sent, &world) != &world;
    wire.send(other_hosts::Request{game, new_world});
    if (new_world) {
        wire.send(world);
    }
    wire.send(state);
    wire.send(input);
    guest::Outcome ending;
    if (std::fflush(wire.out) != 0 || !wire.receive(state) || !wire.receive(ending)) {
        throw std::runtime_error("the other host's core did not answer");
    }
    ++frames_sent;
    return ending;
}

}  // namespace

sonic1::Outcome sonic1::step(State& sonic, const World& world, Buttons held) {
    return step_elsewhere(Game::sonic1, sonic, world, held);
}

// No recording has scenes of its own. The `step` that takes one stays here, where it finds what a frame needs of a
// port.
sm64::Outcome sm64::step(State& state, const World& world, const Input& input, Observer* /*observer*/) {
    return step_elsewhere(Game::sm64, state, world, input);
}

manic_miner::Status manic_miner::step(State& state, const World& world, Buttons buttons) {
    return step_elsewhere(Game::manic_miner, state, world, buttons);
}

}  // namespace lockstep

int main(int argc, char** argv) {
    constexpr int skipped = 77;
    if (argc < 3 || !lockstep::start_server(argv + 2)) {
        std::cerr << "cannot start the other host's core\n";
        return 2;
    }
    if (std::error_code error; !std::filesystem::exists(argv[1], error)) {
        std::cout << "skipped: " << argv[1] << " is absent\n";
        return skipped;
    }
    const int status = lockstep::cli::run({"test", argv[1], "--threads", "1"}, std::cout, std::cerr);
    std::cout << lockstep::frames_sent << " frames were played by " << argv[argc - 1] << '\n';
    return lockstep::frames_sent == 0 ? 2 : status;
}
