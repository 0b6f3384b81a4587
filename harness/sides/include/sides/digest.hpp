#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace lockstep {

/// Emulators know a ROM by one of the first two.
enum class Digest { md5, sha1, sha256 };

/// In lower-case hex.
std::string digest_of(std::span<const std::uint8_t> bytes, Digest kind = Digest::sha256);

}  // namespace lockstep
