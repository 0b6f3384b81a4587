#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "cpu/disassembly.hpp"
#include "cpu/listing.hpp"
#include "m68000/decode.hpp"
#include "vr4300/decode.hpp"
#include "vr4300/registers.hpp"
#include "z80/decode.hpp"

namespace lockstep::cpu {
namespace {

class Surveyor {
public:
    Surveyor(const Machine& machine, std::span<const Address> exits)
        : memory_(machine.memory()), architecture_(machine.architecture()) {
        for (const Address exit : exits) {
            visited_.insert(exit & architecture_.address_mask);
        }
    }

    Survey run(std::span<const Address> entries) {
        for (const Address entry : entries) {
            pending_.push_back({.address = entry, .is_entry = true});
        }
        while (!pending_.empty()) {
            const Start start = pending_.back();
            pending_.pop_back();
            known_ = start.known;
            switch_ = {};
            // That a delay slot ran does not mean that what follows it is code.
            if (!start.is_entry || !slots_.contains(start.address)) {
                follow(start.address);
            }
        }
        return {{branches_.begin(), branches_.end()},
                {integers_.begin(), integers_.end()},
                {floats_.begin(), floats_.end()}};
    }

    std::vector<Listed> take_listing() { return std::move(listing_); }

private:
    /// MIPS builds constants and addresses in registers, over several instructions.
    using Known = std::array<std::optional<std::uint32_t>, 32>;

    struct Start {
        Address address;
        Known known{};
        bool is_entry = false;
    };

    struct Switch {
        std::uint32_t cases = 0;
        Address table = 0;
        std::optional<std::uint32_t> entry_in;  ///< Registers.
        std::optional<std::uint32_t> target_in;
        bool jumps = false;
    };

    /// Zeros decode on all three CPUs, so a call into empty RAM would walk through the whole of it.
    bool may_be_code(Address address) const {
        constexpr std::size_t most_instructions = 200'000;
        constexpr std::size_t emptiness = 256;
        const auto is_zero = [](std::uint8_t byte) { return byte == 0; };
        return listing_.size() < most_instructions && memory_.contains(address, 1) &&
               !(memory_.contains(address, emptiness) &&
                 std::ranges::all_of(memory_.bytes(address, emptiness), is_zero));
    }

    void follow(Address address) {
        while (may_be_code(address) && visited_.insert(address & architecture_.address_mask).second) {
            const Flow flow = inspect(address);
            follow_jump_table();
            if (flow.conditional) {
                branches_.insert(address);
            }
            address += flow.size;
            if (flow.delayed) {
                slots_.insert(address);
                address += inspect(address).size;
            }
            if (flow.target) {
                pending_.push_back({*flow.target, known_});
            }
            if (!flow.continues) {
                return;
            }
        }
    }

    /// A MIPS compiler's `switch` tests the index with `sltiu`, adds it to a table, loads from there, and jumps.
    void follow_jump_table() {
        constexpr std::uint32_t longest_table = 1024;
        if (!std::exchange(switch_.jumps, false) || switch_.cases > longest_table) {
            return;
        }
        for (std::uint32_t i = 0; i < switch_.cases && memory_.contains(switch_.table + 4 * i, 4); ++i) {
            pending_.push_back({peek(memory_, switch_.table + 4 * i, 4), known_});
        }
    }

    void track_switch(vr4300::Word word) {
        using namespace vr4300;
        constexpr std::uint32_t load_word = 35;
        constexpr std::uint32_t add_unsigned = 33;
        constexpr std::uint32_t jump_register = 8;
        const bool is_special = word.opcode() == special;
        const auto addend = known_.at(word.rs()) ? known_.at(word.rs()) : known_.at(word.rt());
        if (word.opcode() == sltiu) {
            switch_ = {.cases = word.immediate()};
        } else if (is_special && word.function() == add_unsigned && addend) {
            switch_.table = *addend;
            switch_.entry_in = word.rd();
        } else if (word.opcode() == load_word && word.rs() == switch_.entry_in) {
            switch_.table += word.immediate();
            switch_.entry_in.reset();
            switch_.target_in = word.rt();
        } else if (is_special && word.function() == jump_register) {
            switch_.jumps = word.rs() == switch_.target_in;
        }
    }

    Flow inspect(Address address) {
        listing_.push_back({address});
        switch (architecture_.kind) {
            case Kind::m68000: return with_constant(m68000::decode(memory_, address));
            case Kind::z80: return with_constant(z80::decode(memory_, address));
            default: {
                const vr4300::Word word{peek(memory_, address, 4)};
                track_switch(word);
                track(word);
                return vr4300::decode(word, address).flow;
            }
        }
    }

    template <class Decoded>
    Flow with_constant(const Decoded& decoded) {
        if (decoded.constant) {
            listing_.back().constant = decoded.constant->value;
            listing_.back().constant_bits = decoded.constant->bits;
            integers_.insert(decoded.constant->value);
            add_signed(sign_extend(decoded.constant->value, decoded.constant->bits));
        }
        return decoded.flow;
    }

    void add_signed(std::uint32_t value) { integers_.insert(static_cast<std::int32_t>(value)); }

    void add_float(double value) {
        const double size = std::fabs(value);
        if (size == 0 || (size >= std::numeric_limits<float>::min() && size <= std::numeric_limits<float>::max())) {
            floats_.insert(static_cast<float>(value));
        }
    }

    void add_double(std::uint32_t high, std::uint32_t low) {
        add_float(std::bit_cast<double>(std::uint64_t{high} << 32U | low));
    }

    void track(vr4300::Word word) {
        using namespace vr4300;
        known_[0] = 0;
        const std::optional<std::uint32_t> base = known_.at(word.rs());
        const std::uint32_t low = word.bits & 0xFFFFU;
        std::optional<std::uint32_t>& result = known_.at(word.rt());
        switch (word.opcode()) {
            case lui: result = low << 16U; break;
            case ori:
                result = base ? std::optional(*base | low) : std::nullopt;
                add_built(result, low);
                break;
            case addi:
            case addiu:
                result = base ? std::optional(*base + word.immediate()) : std::nullopt;
                if (word.rs() != sp) {
                    add_built(result, word.immediate());
                }
                break;
            case slti:
            case sltiu:
                result.reset();
                add_signed(word.immediate());
                break;
            case andi:
            case xori:
                result.reset();
                add_signed(low);
                break;
            case special: known_.at(word.rd()).reset(); break;
            case cop1: track_transfer(word); break;
            case lwc1:
            case ldc1: track_load(word); break;
            default:
                if (word.opcode() / 8 == 4) {  // The integer loads.
                    result.reset();
                }
        }
    }

    void add_built(std::optional<std::uint32_t> whole, std::uint32_t part) {
        if (!whole || !memory_.contains(*whole, 1)) {
            add_signed(whole.value_or(part));
        }
    }

    void track_transfer(vr4300::Word word) {
        std::optional<std::uint32_t>& value = known_.at(word.rt());
        if (word.format() == vr4300::mfc1 || word.format() == vr4300::cfc1) {
            value.reset();
        } else if (word.format() == vr4300::mtc1 && value) {
            if (word.fs() % 2 == 0) {
                add_float(std::bit_cast<float>(*value));
            } else {
                add_double(*value, 0);
            }
        }
    }

    void track_load(vr4300::Word word) {
        const std::optional<std::uint32_t> base = known_.at(word.rs());
        if (!base || !memory_.contains(*base + word.immediate(), 4)) {
            return;
        }
        const Address address = *base + word.immediate();
        if (word.opcode() == vr4300::ldc1 || word.ft() % 2 == 1) {
            add_double(peek(memory_, address, 4), peek(memory_, address + 4, 4));
        } else {
            add_float(std::bit_cast<float>(peek(memory_, address, 4)));
        }
    }

    const Memory& memory_;
    const Architecture& architecture_;
    std::vector<Start> pending_;
    std::set<Address> visited_;
    std::set<Address> slots_;
    std::vector<Listed> listing_;
    Known known_{};
    Switch switch_;
    std::set<Address> branches_;
    std::set<std::int64_t> integers_;
    std::set<float> floats_;
};

}  // namespace

Survey survey(const Machine& machine, std::span<const Address> entries, std::span<const Address> exits) {
    return Surveyor(machine, exits).run(entries);
}

std::vector<Listed> reachable_code(const Machine& machine, std::span<const Address> entries,
                                   std::span<const Address> exits) {
    Surveyor surveyor(machine, exits);
    surveyor.run(entries);
    std::vector<Listed> listing = surveyor.take_listing();
    std::ranges::sort(listing, {}, &Listed::address);
    // A delay slot may also be a branch's target.
    const auto same_place = [](const Listed& a, const Listed& b) { return a.address == b.address; };
    listing.erase(std::unique(listing.begin(), listing.end(), same_place), listing.end());
    return listing;
}

}  // namespace lockstep::cpu
