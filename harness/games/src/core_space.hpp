// One of core's games for a search, which copies its state as a struct. A game derives from this to give its advice.
#pragma once

#include <new>

#include "core_game.hpp"
#include "search/space.hpp"

namespace lockstep::games {

template <class State>
class CoreSpace : public search::Space {
public:
    CoreSpace(const Game& game, World world)
        : frame_(core_frame(game)), world_(std::move(world)), any_state_(game.fields.initial_values()) {}

    std::size_t size() const final { return sizeof(State); }

    /// They are the bytes that setting every field gives the same value, whatever they held.
    std::vector<std::byte> meaningful_bytes() const final {
        std::vector<std::byte> zeros(sizeof(State));
        std::vector<std::byte> ones(sizeof(State), std::byte{0xFF});
        set_all(frame_->members, zeros.data(), world_, any_state_);
        set_all(frame_->members, ones.data(), world_, any_state_);
        std::ranges::transform(zeros, ones, ones.begin(), [](std::byte a, std::byte b) { return ~(a ^ b); });
        return ones;
    }

    void load(std::span<const Value> fields, std::byte* state) const final {
        new (state) State{};
        set_all(frame_->members, state, world_, fields);
    }

    void read(const std::byte* state, std::size_t field, Value* values) const final {
        const Member& member = frame_->members[field];
        member.get(state + member.offset, world_, values);
    }

    search::Played step(std::byte* state, const Input& input) const override { return step_in({}, state, input); }

protected:
    search::Played step_in(const Scene& scene, std::byte* state, const Input& input) const {
        const Outcome outcome = frame_->step(state, world_, scene, input, nullptr);
        if (outcome.goes_on()) {
            return search::Played::goes_on;
        }
        if (outcome.exit == exits::out_of_scope) {
            return search::Played::unmodelled;
        }
        return outcome.completed() ? search::Played::ended : search::Played::crashed;
    }

    static State& as_state(std::byte* bytes) { return *std::launder(reinterpret_cast<State*>(bytes)); }
    static const State& as_state(const std::byte* bytes) {
        return *std::launder(reinterpret_cast<const State*>(bytes));
    }

    const World& world() const { return world_; }

private:
    std::shared_ptr<const CoreFrame> frame_;
    World world_;
    Values any_state_;
};

/// For Game::search_space.
template <class Space>
std::unique_ptr<search::Space> make_space(const Game& game, const World& world) {
    return std::make_unique<Space>(game, world);
}

}  // namespace lockstep::games
