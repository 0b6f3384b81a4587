// A game in one world, as a search sees it: states that are copied as bytes, and the game's advice on exploring them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/field.hpp"
#include "model/outcome.hpp"

namespace lockstep::search {

enum class Played {
    goes_on,
    ended,       ///< By a death, portal or warp. The state counts, but no frame follows it.
    crashed,     ///< The console would stop.
    unmodelled,  ///< The game would go on, but the reference cannot say how.
};

struct Advice {
    std::string_view moves;  ///< These two are as the user would write them.
    std::string_view bins;
    std::string_view
        kinds;  ///< Far coarser bins. Scattershot gives a rare kind of state as many shots as a common one.
    std::vector<std::string_view> headings;   ///< Words for moves that Space::steer turns into inputs.
    std::vector<std::string_view> forgotten;  ///< The fields that Space::forget changes.
    unsigned breadth_first_share = 1;         ///< Of the frames, when the methods take turns.
    unsigned best_first_share = 1;
    unsigned scattershot_share = 1;
    std::uint64_t patience = 4'000'000;  ///< Frames spent on a shorter route, at least, once there is one.
};

/// It is shared between threads. A state is `size()` bytes, aligned for any scalar.
class Space {
public:
    virtual ~Space() = default;

    virtual Advice advice() const = 0;

    virtual std::size_t size() const = 0;
    /// 0xFF for each byte that holds a field, and 0 for padding.
    virtual std::vector<std::byte> meaningful_bytes() const = 0;
    virtual void load(std::span<const Value> fields, std::byte* state) const = 0;
    /// `field` is an index into Game::fields.
    virtual void read(const std::byte* state, std::size_t field, Value* values) const = 0;
    virtual Played step(std::byte* state, const Input& input) const = 0;

    virtual void steer(const std::byte* /*state*/, std::size_t /*heading*/, Input& /*input*/) const {}

    // Proofs rest on these two.
    /// True only if the next frame is the same whatever is held.
    virtual bool ignores_input(const std::byte* /*state*/) const { return false; }
    /// Resets what can never affect a field outside Advice::forgotten, so that more states are duplicates.
    virtual void forget(std::byte* /*state*/) const {}

    // These two only guide.
    /// Decides between states that are equally far from the goal. Less is better.
    virtual double measure(const std::byte* /*state*/) const { return 0; }
    /// What the game's own bins tell apart beside their fields.
    virtual std::uint64_t bin_detail(const std::byte* /*state*/) const { return 0; }
};

}  // namespace lockstep::search
