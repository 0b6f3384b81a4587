// Built, with core, by another compiler or for another CPU. It plays the frames that remote_core.cpp sends.
#include <memory>

#include "lockstep/manic_miner/step.hpp"
#include "lockstep/sm64/step.hpp"
#include "lockstep/sonic1/step.hpp"
#include "wire.hpp"

namespace lockstep::other_hosts {
namespace {

template <class State, class World, class Input>
class Server {
public:
    bool serve(const Wire& wire, const Request& request) {
        State state{};
        Input input{};
        if ((request.new_world && !wire.receive(*world_)) || !wire.receive(state) || !wire.receive(input)) {
            return false;
        }
        guest::Outcome outcome = step(state, *world_, input);
        outcome.cause = {};  // It points into this program.
        wire.send(state);
        wire.send(outcome);
        return std::fflush(wire.out) == 0;
    }

private:
    std::unique_ptr<World> world_ = std::make_unique<World>();
};

}  // namespace
}  // namespace lockstep::other_hosts

int main() {
    using namespace lockstep;
    using namespace lockstep::other_hosts;
    const Wire wire{stdin, stdout};
    Server<sonic1::State, sonic1::World, sonic1::Buttons> sonic;
    Server<sm64::State, sm64::World, sm64::Input> mario;
    Server<manic_miner::State, manic_miner::World, manic_miner::Buttons> willy;
    bool served = true;
    for (Request request{}; served && wire.receive(request);) {
        switch (request.game) {
            case Game::sonic1: served = sonic.serve(wire, request); break;
            case Game::sm64: served = mario.serve(wire, request); break;
            case Game::manic_miner: served = willy.serve(wire, request); break;
        }
    }
    return served ? 0 : 1;
}
