#include "cpu/memory.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "address_map.hpp"

namespace lockstep::cpu {
namespace {

void check_addressable(const Architecture& architecture, const Region& region) {
    const Address lines = physical_mask(architecture.address_mask);
    const Address first = architecture.address_mask & ~lines & 0x80000000;
    // A 68000 program may name its memory by any mirror; for a Z80 a larger address is a mistake.
    const Address start = architecture.kind == Kind::z80 ? region.at : region.at & architecture.address_mask;
    if (start < first || std::uint64_t{start - first} + region.size > std::uint64_t{lines} + 1) {
        throw std::invalid_argument(fmt::format("{:#x} bytes at {:#x} do not fit the {}'s addresses, {:#x} to {:#x}",
                                                region.size, region.at, architecture.name, first, first + lines));
    }
}

}  // namespace

Memory::Memory(const Architecture& architecture, std::span<const Region> regions)
    : big_endian_(architecture.byte_order == std::endian::big),
      address_mask_(architecture.address_mask),
      address_digits_(architecture.address_digits),
      bytes_(std::make_unique<AddressMap<std::uint8_t>>(address_mask_)) {
    for (const Region& region : regions) {
        check_addressable(architecture, region);
        if (region.size == 0) {
            continue;
        }
        for (const Region& earlier : regions_) {
            const Address distance = (region.at & address_mask_) - (earlier.at & address_mask_);
            if (distance < earlier.size || 0 - distance < region.size) {
                throw std::invalid_argument(
                    fmt::format("the memory at {:#x} overlaps the memory at {:#x}", region.at, earlier.at));
            }
        }
        regions_.push_back(region);
    }
}

Memory::~Memory() = default;

std::uint8_t* Memory::find(Address address, std::size_t size) const {
    if (size != 0 && !contains(address, size)) {
        throw std::out_of_range(
            fmt::format("the machine has no memory for {} bytes at 0x{:0{}X}", size, address, address_digits_));
    }
    return &(*bytes_)[address];
}

std::span<std::uint8_t> Memory::bytes(Address address, std::size_t size) {
    return {find(address, size), size};
}

std::span<const std::uint8_t> Memory::bytes(Address address, std::size_t size) const {
    return {find(address, size), size};
}

}  // namespace lockstep::cpu
