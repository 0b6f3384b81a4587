// The names by which files and explanations know core's enumerations.
#pragma once

#include <span>
#include <string_view>

#include "lockstep/sm64/mesh.hpp"

namespace lockstep::games::sm64 {

struct Word {
    std::string_view name;
    u32 value;
};

struct Vocabulary {
    std::string_view kind;
    std::span<const Word> words;
    bool takes_numbers = false;  ///< The game has values and bits without a name.

    /// Empty if it has none.
    std::string_view name_of(u32 value) const;
};

// The argument only chooses.
Vocabulary vocabulary(lockstep::sm64::Interaction /*any*/);
Vocabulary vocabulary(lockstep::sm64::Subtype /*any*/);
Vocabulary vocabulary(lockstep::sm64::Breed /*any*/);
Vocabulary vocabulary(lockstep::sm64::Lock /*any*/);
Vocabulary vocabulary(lockstep::sm64::Push::When /*any*/);
Vocabulary vocabulary(lockstep::sm64::Signal /*any*/);
Vocabulary vocabulary(lockstep::sm64::Release /*any*/);
Vocabulary vocabulary(lockstep::sm64::Rounding /*any*/);

}  // namespace lockstep::games::sm64
