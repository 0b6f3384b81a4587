#include "model/features.hpp"

namespace lockstep {

std::vector<std::string> Features::names(const FeatureSet& some) const {
    std::vector<std::string> found;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (some[i]) {
            found.push_back(all[i].name);
        }
    }
    return found;
}

std::vector<std::string> kinds_in(const Game& game, const World& world, const Scene& scene) {
    return game.features ? game.features->names(game.features->in_scene(world, scene)) : std::vector<std::string>();
}

std::vector<std::string> kinds_bearing(const Game& game, const World& world, const Scene& scene,
                                       std::span<const Value> before, const Input& input) {
    if (!game.features) {
        return {};
    }
    const Features& features = *game.features;
    return features.names(features.of_frame(world, scene, before, input, features.of_sort(Feature::Sort::kind)));
}

}  // namespace lockstep
