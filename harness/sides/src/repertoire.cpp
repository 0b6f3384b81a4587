#include "sides/repertoire.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lockstep {
namespace {

/// Those of one sort whose `key` is among the names.
FeatureSet features_named(const Game& game, const Declaration::Names& names, std::string_view noun, Feature::Sort sort,
                          std::string Feature::*key) {
    const auto all = game.features ? std::span(game.features->all) : std::span<const Feature>();
    FeatureSet named;
    for (const std::string& name : names.value_or(std::vector<std::string>())) {
        std::vector<std::string_view> known{Declaration::everything};
        for (std::size_t i = 0; i < all.size(); ++i) {
            if (all[i].sort == sort) {
                named[i] = named[i] || name == all[i].*key || name == Declaration::everything;
                known.emplace_back(all[i].*key);
            }
        }
        if (std::ranges::count(known, name) == 0) {
            known.erase(std::unique(known.begin(), known.end()), known.end());
            throw Error("it declares an " + unknown_name(noun, name, known));
        }
    }
    return named;
}

}  // namespace

Repertoire::Repertoire(const Game& game, const Declaration& declaration)
    : game_(game),
      takes_scenes_(declaration.takes_scenes),
      declares_(declaration.actions || declaration.groups || declaration.kinds) {
    using enum Feature::Sort;
    const FeatureSet named = features_named(game, declaration.actions, "action", action, &Feature::name) |
                             features_named(game, declaration.groups, "group", action, &Feature::group) |
                             features_named(game, declaration.kinds, "kind", kind, &Feature::name);
    if (!game.features) {
        return;
    }
    const Features& features = *game.features;
    lacking_ = ~named & features.where([&](const Feature& feature) {
        const bool is_listed =
            feature.sort == kind ? declaration.kinds.has_value() : declaration.actions || declaration.groups;
        return is_listed || !feature.assumed;
    });
    for (const Feature& feature : features.all) {
        const FeatureSet group = features.where([&](const Feature& other) { return other.group == feature.group; });
        if (feature.sort == kind) {
            labels_.push_back("kind " + feature.name);
        } else {
            labels_.push_back((group & ~lacking_).none() ? "group " + feature.group : "action " + feature.name);
        }
    }
}

std::string_view Repertoire::first_lacking(const FeatureSet& needed) const {
    const FeatureSet missed = needed & lacking_;
    for (std::size_t i = 0; missed.any(); ++i) {
        if (missed[i]) {
            return labels_[i];
        }
    }
    return {};
}

std::string_view Repertoire::lack(const World& world, const Scene& scene, std::span<const Value> before,
                                  const std::optional<Input>& input) const {
    return lacking_.none() ? "" : first_lacking(game_.features->of_frame(world, scene, before, input, lacking_));
}

std::string_view Repertoire::lack(const Routine& routine, const World& world, std::span<const Value> before) const {
    return lacking_.none() ? "" : first_lacking(game_.features->of_call(routine, world, before));
}

std::vector<std::string> Repertoire::notes() const {
    if (lacking_.none()) {
        return {};
    }
    const auto share = [&](Feature::Sort sort) {
        const FeatureSet all = game_.features->of_sort(sort);
        return fmt::format("{} of {}", (all & ~lacking_).count(), all.count());
    };
    return {fmt::format("it {} {} actions and {} kinds of {}, and is checked only on those",
                        declares_ ? "has" : "declares nothing, so it is taken to have", share(Feature::Sort::action),
                        share(Feature::Sort::kind), game_.name)};
}

World Repertoire::playable(const World& world) const {
    return lacking_.none() ? world : game_.features->confine(world, ~lacking_);
}

void Repertoire::make_playable(std::span<Value> start, Random& random) const {
    for (const Field& field : game_.fields) {
        if (!knows(field)) {
            std::ranges::fill(field.in(start), field.initial);
        }
    }
    if (lacking_.any()) {
        game_.features->confine(StateView(game_.fields, start), ~lacking_, random);
    }
}

}  // namespace lockstep
