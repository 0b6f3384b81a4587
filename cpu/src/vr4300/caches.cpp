#include "vr4300/caches.hpp"

#include "vr4300/decode.hpp"

namespace lockstep::cpu::vr4300 {
namespace {

bool is_cached(Address address) {
    return (address & 0x20000000U) == 0;
}

}  // namespace

void Caches::forget() {
    for (const Address address : written_) {
        lines_[address] = {};
    }
    written_.clear();
}

bool Caches::access(Address address, std::uint32_t size, bool writes) {
    Line& line = lines_[address];
    const std::uint8_t words = words_at(address, size);
    // A dirty line goes back whole, over any of its words that were stored past it.
    if (is_cached(address) ? line.bypassed : (writes ? line.dirty : line.dirty & words) != 0) {
        return false;
    }
    if (writes) {
        if (!line.listed) {
            written_.push_back(address);
        }
        line.listed = true;
        line.new_code = (line.new_code | words) & 0xFU;
        line.bypassed = !is_cached(address);
        if (is_cached(address)) {
            line.dirty = (line.dirty | words) & 0xFU;
        }
    }
    return true;
}

bool Caches::operate(std::uint32_t operation, Address address) {
    Line& line = lines_[address];
    if (operation == hit_invalidate_d && line.dirty != 0) {
        return false;
    }
    if (operation == hit_invalidate_i) {  // Its lines are twice as long.
        for (Line* half : {&line, &lines_[address ^ line_size]}) {
            half->new_code &= half->dirty;
        }
    }
    if (operation == hit_write_back_d || operation == hit_write_back_invalidate_d) {
        line.dirty = 0;
    }
    if (operation == hit_invalidate_d || operation == hit_write_back_invalidate_d) {
        line.bypassed = false;
    }
    return true;
}

}  // namespace lockstep::cpu::vr4300
