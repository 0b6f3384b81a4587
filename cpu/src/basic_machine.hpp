// What the three machines share: the guest's view of memory, and the records of a call.
#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "address_map.hpp"
#include "cpu/machine.hpp"
#include "input_list.hpp"

namespace lockstep::cpu {

inline Result trap(Address at, int vector, std::string_view cause) {
    return {.stop = Stop::trap, .at = at, .vector = vector, .cause = std::string(cause)};
}

inline Result refusal(Address at, std::string_view cause) {
    return {.stop = Stop::refused, .at = at, .cause = std::string(cause)};
}

enum class Use { read, write, fetch };

class BasicMachine : public Machine {
public:
    const Architecture& architecture() const final { return architecture_; }
    Memory& memory() final { return memory_; }
    const Memory& memory() const final { return memory_; }
    Registers& registers() final { return registers_; }
    std::span<const WrittenByte> written() const final { return written_; }
    std::span<const BranchOutcome> coverage() const final { return coverage_; }

    void load(Address address, std::span<const std::uint8_t> bytes) override;
    Result call(const Call& call) final;
    Path trace(const Call& call) final;
    Stepped step(Address address) override;
    void undo_writes() override;
    void forget_coverage() final;
    void connect_ports(std::function<std::uint8_t(std::uint16_t)> /*read*/) override {}
    void watch_ports(std::function<void(std::uint16_t, std::uint8_t)> /*write*/) override {}

    const std::vector<Address>& list_inputs() { return inputs_.emplace(memory_, address_mask_).inputs(); }

protected:
    /// Where a call returns to, and where its caller would.
    struct Returns {
        Address own;
        Address callers;
    };

    BasicMachine(Kind kind, std::span<const Region> regions);

    /// Hands the routine a return address. Fails if the stack cannot take it.
    virtual std::optional<Result> pass_return_address(Address address, Address entry) = 0;
    virtual Returns returns() const = 0;

    /// Runs from `pc` and leaves it at the next instruction. `single` is for Machine::step.
    virtual Result run(Address& pc, const Call& call, bool single) = 0;

    /// The end of the call, if `pc` is one of its exits.
    std::optional<Result> exit_at(Address pc, const Call& call) const;

    /// Any byte of the address space, inside a region or not.
    std::uint8_t& byte(Address address) const { return bytes_[address]; }

    /// These also list the access in a trace. They fail if it leaves the regions, or writes to a read-only one.
    bool note_read(Address address, std::uint32_t size) {
        return (path_ == nullptr && holds(last_read_, address, size)) || note_read_slowly(address, size);
    }
    bool note_write(Address address, std::uint32_t size);

    /// Unlike Memory::contains, this lets the bytes lie in regions that touch.
    bool exists(Address address, std::uint32_t size) const;
    Result bad_access(Address at, Use use, Address address) const;

    void cover(Address branch, bool taken) {
        const std::uint8_t bit = taken ? 2 : 1;
        if ((covered_[branch] & bit) == 0) {
            covered_[branch] |= bit;
            coverage_.push_back({branch, taken});
        }
    }

    bool tracing() const { return path_ != nullptr; }
    /// Whether every read of data must reach `note_read`.
    bool lists_reads() const { return tracing() || inputs_; }

    /// Lists an instruction in the trace. `registers()` must be up to date.
    void begin_step(Address address);

private:
    Address as_given(const Region& region, Address address) const {
        return region.at + ((address - region.at) & physical_mask(address_mask_));
    }
    bool holds(const Region& region, Address address, std::uint32_t size) const {
        return std::uint64_t{(address & address_mask_) - (region.at & address_mask_)} + size <= region.size;
    }
    bool note_read_slowly(Address address, std::uint32_t size);
    bool note_write_slowly(Address address, std::uint32_t size);
    void forget_writes();
    void drop_repeated_writes();

    const Architecture& architecture_;
    Address address_mask_;
    Memory memory_;
    const AddressMap<std::uint8_t>& bytes_;
    Region last_read_{};  ///< Most accesses are in the same region as the one before.
    Region last_written_{};
    Registers registers_{};
    std::vector<WrittenByte> written_;
    std::size_t written_limit_ = 0;
    AddressMap<std::uint8_t> covered_;
    std::vector<BranchOutcome> coverage_;
    Path* path_ = nullptr;
    std::optional<InputList> inputs_;
};

}  // namespace lockstep::cpu
