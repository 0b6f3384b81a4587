// A user's copy of a game, once recognised.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "model/binding.hpp"

namespace lockstep {

class WholeProgram;  // The layer of the sides defines it.

struct Fact {
    std::string name;  ///< Lower snake case; `inspect --json` uses it as a key: `revision`, `byte_order`.
    std::string value;
};

struct Rom {
    std::string kind = "rom";  ///< Or `elf`, `snapshot`, `tape`.
    std::string title;         ///< For reports: `Sonic the Hedgehog REV01`.
    bool unmodified = false;   ///< The whole of it is known to be the released game.
    std::vector<Fact> facts;
    std::vector<std::string> warnings;
    std::shared_ptr<const Binding> binding;     ///< Null for a release that only plays whole.
    std::shared_ptr<const WholeProgram> whole;  ///< Null for a file that holds only some routines.

    std::vector<std::string> levels;                       ///< The names that `import --level` takes.
    std::function<World(std::size_t level)> import_level;  ///< Throws Error for damaged data.
};

}  // namespace lockstep
