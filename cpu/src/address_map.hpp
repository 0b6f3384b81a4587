// A cell for every address of a CPU. Only the pages that are touched take memory or time.
#pragma once

#include <bit>
#include <cstddef>
#include <new>

#include <sys/mman.h>

#include "cpu/architecture.hpp"

namespace lockstep::cpu {

/// The address lines: the low bits of Architecture::address_mask.
constexpr Address physical_mask(Address address_mask) {
    return (1U << static_cast<unsigned>(std::countr_one(address_mask))) - 1;
}

template <class Cell>
class AddressMap {
public:
    /// All cells start as zero. One serves 2^`grain` addresses.
    explicit AddressMap(Address address_mask, unsigned grain = 0) : mask_(physical_mask(address_mask)), grain_(grain) {
        void* pages = mmap(nullptr, size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (pages == MAP_FAILED) {
            throw std::bad_alloc();
        }
        cells_ = static_cast<Cell*>(pages);
    }
    ~AddressMap() { munmap(cells_, size()); }
    AddressMap(const AddressMap&) = delete;
    AddressMap& operator=(const AddressMap&) = delete;

    Cell& operator[](Address address) const { return cells_[(address & mask_) >> grain_]; }

private:
    std::size_t size() const { return (std::size_t{mask_ >> grain_} + 1) * sizeof(Cell); }

    Cell* cells_ = nullptr;
    Address mask_;
    unsigned grain_;
};

}  // namespace lockstep::cpu
