#include <optional>

#include <fmt/format.h>

#include "model/error.hpp"
#include "sonic1/machine/cartridge.hpp"

namespace lockstep::games::sonic1 {
namespace {

/// Bytes, mixed with little-endian words of control bits. A word is fetched as soon as the one before is used up.
class Stream {
public:
    Stream(const Cartridge& cartridge, std::size_t address) : cartridge_(cartridge), address_(address) { refill(); }

    std::size_t byte() { return cartridge_.byte_at(address_++); }

    std::size_t bit() {
        const std::size_t lowest = bits_ & 1U;
        bits_ >>= 1U;
        if (bits_ == 1) {
            refill();
        }
        return lowest;
    }

private:
    void refill() {
        bits_ = byte();
        bits_ |= byte() << 8U | 0x10000U;
    }

    const Cartridge& cartridge_;
    std::size_t address_;
    std::size_t bits_ = 0;  ///< Those that are left, under a leading 1.
};

struct Repeat {
    std::size_t distance;
    std::size_t length;
};

/// Nothing at the end of the data.
std::optional<Repeat> read_repeat(Stream& stream) {
    if (stream.bit() == 0) {
        const std::size_t high_bit = stream.bit();
        const std::size_t length = 2 * high_bit + stream.bit() + 2;
        return Repeat{0x100 - stream.byte(), length};
    }
    const std::size_t low = stream.byte();
    const std::size_t high = stream.byte();
    const std::size_t distance = 0x2000 - (high >> 3U << 8U | low);
    if (high % 8 != 0) {
        return Repeat{distance, high % 8 + 2};
    }
    const std::size_t count = stream.byte();
    if (count == 0) {
        return std::nullopt;
    }
    return count == 1 ? Repeat{0, 0} : Repeat{distance, count + 1};
}

}  // namespace

std::vector<u8> unpack_kosinski(const Cartridge& cartridge, std::size_t address, std::size_t limit) {
    Stream stream(cartridge, address);
    std::vector<u8> unpacked;
    while (unpacked.size() <= limit) {
        if (stream.bit() != 0) {
            unpacked.push_back(wrap<u8>(stream.byte()));
            continue;
        }
        const std::optional<Repeat> repeat = read_repeat(stream);
        if (!repeat) {
            return unpacked;
        }
        if (repeat->distance > unpacked.size()) {
            throw Error(
                fmt::format("the packed data at 0x{:X} is damaged: it repeats bytes from before its start", address));
        }
        for (std::size_t i = 0; i < repeat->length; ++i) {
            unpacked.push_back(unpacked[unpacked.size() - repeat->distance]);
        }
    }
    throw Error(fmt::format("the packed data at 0x{:X} is damaged: it unpacks to more than {} bytes", address, limit));
}

}  // namespace lockstep::games::sonic1
