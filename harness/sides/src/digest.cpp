#include "sides/digest.hpp"

#include <array>
#include <memory>

#include <glib.h>

namespace lockstep {

std::string digest_of(std::span<const std::uint8_t> bytes, Digest kind) {
    constexpr std::array types{G_CHECKSUM_MD5, G_CHECKSUM_SHA1, G_CHECKSUM_SHA256};
    const std::unique_ptr<char, decltype(&g_free)> text(
        g_compute_checksum_for_data(types.at(static_cast<std::size_t>(kind)), bytes.data(), bytes.size()), &g_free);
    return text.get();
}

}  // namespace lockstep
