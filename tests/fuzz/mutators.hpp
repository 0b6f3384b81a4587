// Each makes a few changes to a seed, of the kinds that its format is likely to let through.
#pragma once

#include "fuzz/target.hpp"

namespace lockstep::fuzz {

/// Changes numbers, words, lines and what is in brackets, and now and then bytes.
std::string as_text(const Seed& seed, Random& random);
std::string as_binary(const Seed& seed, Random& random);

/// Packs the seed, and changes it before or after that.
std::string as_gzip(const Seed& seed, Random& random);
/// As a binary file, and then mends a search checkpoint's checksum.
std::string as_checkpoint(const Seed& seed, Random& random);

}  // namespace lockstep::fuzz
