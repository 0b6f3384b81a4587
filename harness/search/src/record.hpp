// The numbers and texts of a checkpoint, which are the same on every host.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/error.hpp"

namespace lockstep::search {

class RecordWriter {
public:
    /// Seven bits a byte, low ones first. Bit 7 means that more follow.
    void number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7U) {
            bytes += static_cast<char>(value | 0x80U);
        }
        bytes += static_cast<char>(value);
    }

    void text(std::string_view value) {
        number(value.size());
        bytes += value;
    }

    std::string bytes;
};

/// Throws Error rather than read past the end, or give a number above the caller's bound.
class RecordReader {
public:
    explicit RecordReader(std::string_view bytes) : rest_(bytes) {}

    std::uint64_t number(std::uint64_t most = UINT64_MAX) {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const auto byte = static_cast<std::uint8_t>(take(1).front());
            value |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80) {
                break;
            }
        }
        require(value <= most);
        return value;
    }

    std::string_view text() { return take(number()); }

    static void require(bool condition) {
        if (!condition) {
            throw Error("it is damaged or cut short");
        }
    }

private:
    std::string_view take(std::size_t size) {
        require(size <= rest_.size());
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    std::string_view rest_;
};

}  // namespace lockstep::search
