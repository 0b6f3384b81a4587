// The parts of a game that a port may lack: what its player does, and the kinds of thing that he meets.
#pragma once

#include <bitset>

#include "model/game.hpp"

namespace lockstep {

struct Feature {
    enum class Sort { action, kind };

    Sort sort;
    std::string name;
    std::string group;  ///< Of an action.
    std::string about;  ///< Of a kind.
    /// The first release had it, so a port that declares nothing is held to it.
    bool assumed = false;
};

/// By Features::all.
using FeatureSet = std::bitset<256>;

/// What a frame needs is found by playing it on the reference, so no port has a say in it.
class Features {
public:
    virtual ~Features() = default;

    /// Those among `asked` that the frame needs. With no input, those that the state is in the middle of.
    virtual FeatureSet of_frame(const World& world, const Scene& scene, std::span<const Value> before,
                                const std::optional<Input>& input, const FeatureSet& asked) const = 0;
    virtual FeatureSet of_call(const Routine& routine, const World& world, std::span<const Value> before) const = 0;
    /// The kinds that are there, whether or not they bear on a frame.
    virtual FeatureSet in_scene(const World& world, const Scene& scene) const = 0;

    /// A generated world, less the things that a port with only `kept` cannot be checked on.
    virtual World confine(const World& world, const FeatureSet& kept) const = 0;
    /// Likewise for a generated start, which is made valid afterwards.
    virtual void confine(StateView start, const FeatureSet& kept, Random& random) const = 0;

    FeatureSet where(const auto& wanted) const {
        FeatureSet found;
        for (std::size_t i = 0; i < all.size(); ++i) {
            found[i] = wanted(all[i]);
        }
        return found;
    }
    FeatureSet of_sort(Feature::Sort sort) const {
        return where([sort](const Feature& feature) { return feature.sort == sort; });
    }
    std::vector<std::string> names(const FeatureSet& some) const;

    std::vector<Feature> all;  ///< The actions of a group are together.
};

/// Those that are there. None in a game without features.
std::vector<std::string> kinds_in(const Game& game, const World& world, const Scene& scene);
/// Those that bear on a frame.
std::vector<std::string> kinds_bearing(const Game& game, const World& world, const Scene& scene,
                                       std::span<const Value> before, const Input& input);

}  // namespace lockstep
