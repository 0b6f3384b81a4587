// A parser under test: valid inputs, a way to damage them, and what to do with the result.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/binding.hpp"
#include "model/random.hpp"

namespace lockstep::fuzz {

struct Seed {
    std::string bytes;
    std::map<std::string, std::string> beside;  ///< Other files that it needs, by name.
    std::vector<std::string> words;             ///< What else its target must know, such as the game.
    std::vector<Extent> hot;                    ///< Of a binary file: where most changes should fall.
};

using Seeds = std::vector<Seed>;

/// One input. It is also a file in the current folder, with the seed's others.
struct Trial {
    const std::string& file;
    const std::string& bytes;
    const Seed& seed;
    Random& random;
};

struct Target {
    std::string name;
    std::string file;
    std::function<Seeds()> seeds;  ///< None if they would come from a file that the user has not given.
    std::string (*mutate)(const Seed&, Random&);
    void (*use)(const Trial&);  ///< Returns if the input is accepted, and throws Error if it is refused.
    std::size_t cost = 1;       ///< It gets this many times fewer rounds.
};

std::span<const Target> all_targets();

}  // namespace lockstep::fuzz
