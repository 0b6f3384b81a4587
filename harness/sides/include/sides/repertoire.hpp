// What a port has of a game. It says so once, and is then not given the frames and calls that need anything else.
#pragma once

#include "model/features.hpp"

namespace lockstep {

/// As the port gives it. A list that it leaves out stands for what the first release had.
struct Declaration {
    using Names = std::optional<std::vector<std::string>>;

    /// In any list, this stands for all that the list could name.
    static constexpr std::string_view everything = "all";

    Names actions;
    Names groups;
    Names kinds;
    bool takes_scenes = false;  ///< Otherwise it gets each as a new world.
};

class Repertoire {
public:
    /// Throws Error, with the cause alone, for a name that the game does not have.
    Repertoire(const Game& game, const Declaration& declaration);

    bool takes_scenes() const { return takes_scenes_; }
    bool knows(const Field& field) const { return declares_ || !field.added; }

    /// As Player::lack: `action dive`, `group swimming` if it has none of those, or `kind bully`.
    std::string_view lack(const World& world, const Scene& scene, std::span<const Value> before,
                          const std::optional<Input>& input) const;
    std::string_view lack(const Routine& routine, const World& world, std::span<const Value> before) const;

    /// As Side's.
    std::vector<std::string> notes() const;
    World playable(const World& world) const;
    void make_playable(std::span<Value> start, Random& random) const;

private:
    std::string_view first_lacking(const FeatureSet& needed) const;

    const Game& game_;
    bool takes_scenes_;
    bool declares_;
    FeatureSet lacking_;
    std::vector<std::string> labels_;  ///< By feature.
};

}  // namespace lockstep
