// One of core's games for a search, which copies its state as a struct. A game derives from this to give its advice.
#pragma once

#include <new>

#include "core_reference.hpp"
#include "search/space.hpp"

namespace lockstep::games {

template <class State>
class CoreSpace : public search::Space {
public:
    static_assert(std::is_trivially_copyable_v<State>);

    CoreSpace(const Game& game, World world)
        : frame_(dynamic_cast<const CorePlayer<State>&>(*game.reference_player()).frame()),
          world_(std::move(world)),
          any_state_(game.fields.initial_values()) {}

    std::size_t size() const final { return sizeof(State); }

    /// They are the bytes that setting every field gives the same value, whatever they held.
    std::vector<std::byte> meaningful_bytes() const final {
        std::vector<std::byte> zeros(sizeof(State));
        std::vector<std::byte> ones(sizeof(State), std::byte{0xFF});
        set_all(frame_->members, as_state(zeros.data()), world_, any_state_);
        set_all(frame_->members, as_state(ones.data()), world_, any_state_);
        std::ranges::transform(zeros, ones, ones.begin(), [](std::byte a, std::byte b) { return ~(a ^ b); });
        return ones;
    }

    void load(std::span<const Value> fields, std::byte* state) const final {
        set_all(frame_->members, *new (state) State{}, world_, fields);
    }

    void read(const std::byte* state, std::size_t field, Value* values) const final {
        frame_->members[field].member.get(as_state(state), world_, values);
    }

    search::Played step(std::byte* state, const Input& input) const final {
        const Outcome outcome = frame_->step(as_state(state), world_, {}, input, nullptr);
        if (outcome.goes_on()) {
            return search::Played::goes_on;
        }
        if (outcome.exit == exits::out_of_scope) {
            return search::Played::unmodelled;
        }
        return outcome.completed() ? search::Played::ended : search::Played::crashed;
    }

protected:
    static State& as_state(std::byte* bytes) { return *std::launder(reinterpret_cast<State*>(bytes)); }
    static const State& as_state(const std::byte* bytes) {
        return *std::launder(reinterpret_cast<const State*>(bytes));
    }

    const World& world() const { return world_; }

private:
    std::shared_ptr<const CoreFrame<State>> frame_;
    World world_;
    Values any_state_;
};

// Each is in its game's folder, in search_space.cpp.
using SpaceMaker = std::unique_ptr<search::Space>(const Game&, const World&);
SpaceMaker sonic1_space, sm64_space, manic_miner_space, stos_miner_space, tonypa_space;

}  // namespace lockstep::games
