#include "basic_machine.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lockstep::cpu {
namespace {

constexpr std::size_t writes_kept_in_full = 1U << 16U;

}  // namespace

BasicMachine::BasicMachine(Kind kind, std::span<const Region> regions)
    : architecture_(cpu::architecture(kind)),
      address_mask_(architecture_.address_mask),
      memory_(architecture_, regions),
      bytes_(*memory_.bytes_),
      covered_(architecture_.address_mask) {
    std::ranges::transform(architecture_.registers, registers_.begin(), &Register::initial);
}

void BasicMachine::load(Address address, std::span<const std::uint8_t> bytes) {
    std::ranges::copy(bytes, memory_.bytes(address, bytes.size()).begin());
}

Result BasicMachine::call(const Call& call) {
    forget_writes();
    if (inputs_) {
        inputs_->clear();
    }
    std::uint32_t& stack_pointer = registers_[architecture_.stack_pointer];
    const std::uint32_t stack_before = stack_pointer;
    const auto [own, callers] = returns();
    if (call.from_subroutine) {
        if (auto failure = pass_return_address(callers, call.entry)) {
            return *failure;
        }
    }
    const std::uint32_t callers_frame = stack_before - stack_pointer;
    if (auto failure = pass_return_address(own, call.entry)) {
        return *failure;
    }
    Address pc = call.entry;
    Result result = run(pc, call, false);
    if (result.stop == Stop::returned) {
        stack_pointer =
            (stack_pointer + callers_frame) & architecture_.registers[architecture_.stack_pointer].kept_bits;
    }
    return result;
}

Path BasicMachine::trace(const Call& call) {
    Path path;
    path_ = &path;
    try {
        path.result = this->call(call);
    } catch (...) {
        path_ = nullptr;
        throw;
    }
    path_ = nullptr;
    if (!path.steps.empty()) {
        path.steps.back().after = registers_;
    }
    return path;
}

Stepped BasicMachine::step(Address address) {
    forget_writes();
    Stepped stepped{.next = address};
    stepped.result = run(stepped.next, {.entry = address, .budget = 1}, true);
    return stepped;
}

void BasicMachine::begin_step(Address address) {
    if (!path_->steps.empty()) {
        path_->steps.back().after = registers_;
    }
    path_->steps.push_back({.address = address});
}

std::optional<Result> BasicMachine::exit_at(Address pc, const Call& call) const {
    for (std::size_t i = 0; i < call.exits.size(); ++i) {
        if (((call.exits[i] ^ pc) & architecture_.address_mask) == 0) {
            return Result{.stop = Stop::exit, .exit = i};
        }
    }
    return std::nullopt;
}

bool BasicMachine::exists(Address address, std::uint32_t size) const {
    for (std::uint32_t i = 0; i < size; ++i) {
        if (!memory_.contains(address + i, 1)) {
            return false;
        }
    }
    return true;
}

bool BasicMachine::note_read_slowly(Address address, std::uint32_t size) {
    const Region* region = memory_.region_of(address, 1);
    if (region == nullptr || !(holds(*region, address, size) || exists(address, size))) {
        return false;
    }
    if (inputs_) {
        inputs_->read(address, size);
    } else {
        last_read_ = *region;
    }
    if (path_ != nullptr && !path_->steps.empty()) {
        path_->steps.back().reads.push_back({as_given(*region, address), size});
    }
    return true;
}

bool BasicMachine::note_write(Address address, std::uint32_t size) {
    if (lists_reads() || written_.size() >= written_limit_ || !holds(last_written_, address, size)) {
        return note_write_slowly(address, size);
    }
    const Address first = last_written_.at + ((address & address_mask_) - (last_written_.at & address_mask_));
    const std::uint8_t* bytes = &bytes_[address];
    for (std::uint32_t i = 0; i < size; ++i) {
        WrittenByte& entry = written_.emplace_back();  // Faster than copying a whole entry just built.
        entry.address = first + i;
        entry.before = bytes[i];
    }
    return true;
}

bool BasicMachine::note_write_slowly(Address address, std::uint32_t size) {
    if (written_.size() >= written_limit_) {
        drop_repeated_writes();
    }
    const std::size_t first = written_.size();
    for (std::uint32_t i = 0; i < size; ++i) {
        if (!holds(last_written_, address + i, 1)) {
            const Region* region = memory_.region_of(address + i, 1);
            if (region == nullptr || !region->writable) {
                written_.resize(first);
                return false;
            }
            last_written_ = *region;
        }
        written_.push_back({as_given(last_written_, address + i), bytes_[address + i]});
    }
    if (inputs_) {
        inputs_->write(address, size);
    }
    if (path_ != nullptr && !path_->steps.empty()) {
        path_->steps.back().writes.push_back({written_[first].address, size});
    }
    return true;
}

Result BasicMachine::bad_access(Address at, Use use, Address address) const {
    const std::string place =
        fmt::format("0x{:0{}X}", address & architecture_.address_mask, architecture_.address_digits);
    if (use == Use::write) {
        const Region* region = memory_.region_of(address, 1);
        const bool read_only = region != nullptr && !region->writable;
        return trap(at, -1, "write to " + place + (read_only ? ", which is read-only" : ", outside writable memory"));
    }
    return trap(at, -1, (use == Use::read ? "read of " : "execution at ") + place + ", outside memory");
}

void BasicMachine::forget_writes() {
    written_.clear();
    written_limit_ = writes_kept_in_full;
}

// Bounds the list by the size of memory, whatever the budget.
void BasicMachine::drop_repeated_writes() {
    const AddressMap<bool> seen(architecture_.address_mask);
    std::erase_if(written_, [&](const WrittenByte& entry) { return std::exchange(seen[entry.address], true); });
    written_limit_ = written_.size() * 2 + writes_kept_in_full;
}

void BasicMachine::undo_writes() {
    std::for_each(written_.rbegin(), written_.rend(),
                  [&](const WrittenByte& entry) { bytes_[entry.address] = entry.before; });
    forget_writes();
}

void BasicMachine::forget_coverage() {
    for (const BranchOutcome& outcome : coverage_) {
        covered_[outcome.branch] = 0;
    }
    coverage_.clear();
}

}  // namespace lockstep::cpu
