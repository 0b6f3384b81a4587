// A machine's memory as the host sees it.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cpu/architecture.hpp"

namespace lockstep::cpu {

/// Any start and size. Regions may touch but not overlap. A guest's write to one that is not writable is a trap,
/// and so is any access outside them all.
struct Region {
    Address at;
    std::uint32_t size;
    bool writable;
};

template <class Cell>
class AddressMap;

class Memory {
public:
    /// Throws std::invalid_argument for regions that overlap or that the CPU cannot address.
    Memory(const Architecture& architecture, std::span<const Region> regions);
    ~Memory();
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;

    /// The bytes from `address`, valid as long as the machine. The host may change data through them, in read-only
    /// regions too, but code only through Machine::load. Throws std::out_of_range unless they lie in one region.
    std::span<std::uint8_t> bytes(Address address, std::size_t size);
    std::span<const std::uint8_t> bytes(Address address, std::size_t size) const;
    bool contains(Address address, std::size_t size) const { return region_of(address, size) != nullptr; }

    std::span<const Region> regions() const { return regions_; }

    /// The region that holds all of these bytes, or null.
    const Region* region_of(Address address, std::size_t size) const {
        for (const Region& region : regions_) {
            const Address offset = (address & address_mask_) - (region.at & address_mask_);
            if (offset < region.size && size <= region.size - offset) {
                return &region;
            }
        }
        return nullptr;
    }

    /// An integer in the CPU's byte order.
    template <std::integral T>
    T read(Address address) const {
        return static_cast<T>(decode(bytes(address, sizeof(T))));
    }

    template <std::integral T>
    void write(Address address, T value) {
        encode(static_cast<std::uint32_t>(value), bytes(address, sizeof(T)));
    }

    std::uint32_t decode(std::span<const std::uint8_t> from) const {
        std::uint32_t value = 0;
        for (std::size_t i = 0; i < from.size(); ++i) {
            value = value << 8U | from[big_endian_ ? i : from.size() - 1 - i];
        }
        return value;
    }

    void encode(std::uint32_t value, std::span<std::uint8_t> to) const {
        for (std::size_t i = 0; i < to.size(); ++i, value >>= 8U) {
            to[big_endian_ ? to.size() - 1 - i : i] = static_cast<std::uint8_t>(value);
        }
    }

private:
    friend class BasicMachine;

    std::uint8_t* find(Address address, std::size_t size) const;

    bool big_endian_;
    Address address_mask_;
    int address_digits_;
    std::vector<Region> regions_;
    std::unique_ptr<AddressMap<std::uint8_t>> bytes_;
};

}  // namespace lockstep::cpu
