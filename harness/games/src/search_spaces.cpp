#include "games/search_spaces.hpp"

#include <map>

#include "core_space.hpp"

namespace lockstep {

std::unique_ptr<search::Space> search_space(const Game& game, const World& world) {
    static const std::map<std::string_view, games::SpaceMaker*> makers{
        {"sonic1", games::sonic1_space},           {"sm64", games::sm64_space},
        {"manic-miner", games::manic_miner_space}, {"stos-miner", games::stos_miner_space},
        {"tonypa", games::tonypa_space},
    };
    return makers.at(game.name)(game, world);
}

}  // namespace lockstep
