// The host's side of a run: between pauses of the engine.
#include "unicorn/unicorn_machine.hpp"

#include <algorithm>
#include <limits>

namespace lockstep::cpu {
namespace {

/// Each costs a new engine: about a millisecond.
constexpr int rewrites_allowed = 100;
/// The engine may pause before its first instruction: for a mirror, a new engine or a repair.
constexpr int stalls_allowed = 8;

}  // namespace

UnicornMachine::UnicornMachine(Kind kind, std::span<const Region> regions, const Traits& traits)
    : BasicMachine(kind, regions), traits_(traits), marks_(architecture().address_mask, 1) {}

void UnicornMachine::load(Address address, std::span<const std::uint8_t> bytes) {
    BasicMachine::load(address, bytes);
    const auto size = static_cast<std::uint32_t>(bytes.size());
    if (size != 0 && !outdated_) {
        note_changed(address, size);
    }
    if (size != 0 && memory().region_of(address, size)->writable) {
        for (Address offset = 0; offset < size; offset += 2) {
            marks_[address + offset] |= loaded;
        }
    }
}

void UnicornMachine::remove_hooks() {
    hooked_ = false;
    outdated_ = true;
}

void UnicornMachine::undo_writes() {
    for (const WrittenByte& entry : written()) {
        outdated_ = outdated_ || (marks_[entry.address] & translated) != 0;
    }
    BasicMachine::undo_writes();
}

Result UnicornMachine::run(Address& pc, const Call& call, bool single) {
    stepping_ = single;
    if (single && traits_.lazy_flags) {
        split_at(pc + vet(pc).flow.size);
        remove_disguises();
    }
    const Address segment_bits = architecture().address_mask & ~physical_mask(architecture().address_mask);
    for (const Address exit : call.exits) {
        // Marks are kept by physical word, which an address that can hold no instruction may share with one that does.
        if (exit % traits_.word_size == 0 && ((exit ^ traits_.stub) & segment_bits) == 0) {
            split_at(exit);
            marks_[exit] |= is_exit;
        }
    }
    for (const WrittenByte& entry : borrowed_) {
        outdated_ = outdated_ || byte(entry.address) != entry.before;
    }
    pc_ = pc;
    stalls_ = 0;
    Result result = run_to_end(pc, call, single);
    for (const Address exit : call.exits) {
        marks_[exit] &= static_cast<std::uint16_t>(~is_exit);
    }
    return result;
}

Result UnicornMachine::run_to_end(Address& pc, const Call& call, bool single) {
    auto budget =
        static_cast<std::int64_t>(std::min<std::uint64_t>(call.budget, std::numeric_limits<std::int64_t>::max()));
    for (int rewrites = 0;;) {
        if (auto end = arrive(pc, call)) {
            return std::move(*end);
        }
        if (budget <= 0) {
            return {.stop = Stop::budget, .at = pc};
        }
        if (!memory().contains(pc, traits_.word_size) && !exists(pc, traits_.word_size)) {
            return bad_access(pc_, Use::fetch, pc);
        }
        if (!update_engine(pc, rewrites)) {
            return refusal(pc, "code that keeps rewriting itself");
        }
        std::optional<Result> end;
        if ((marks_[pc] & on_host) != 0 || ((marks_[pc] & either) != 0 && needs_host(pc))) {
            --budget;
            stalls_ = 0;
            pc_ = pc;
            if (tracing()) {
                begin_step(pc);
            }
            end = run_on_host(pc, single);
        } else {
            end = resume(pc, budget);
        }
        if (end) {
            return std::move(*end);
        }
    }
}

bool UnicornMachine::update_engine(Address pc, int& rewrites) {
    if (!hooked_ && (marks_[pc] & split) != 0) {  // The exit of an earlier call.
        marks_[pc] ^= split;
        outdated_ = true;
    }
    if (!outdated_ && engine_traces_ == tracing()) {
        return true;
    }
    const auto is_stale = [&](Address address) { return (marks_[address] & stale) != 0; };
    if (std::ranges::any_of(translated_, is_stale) && ++rewrites > rewrites_allowed) {
        return false;
    }
    renew_engine();
    return true;
}

std::optional<Result> UnicornMachine::arrive(Address pc, const Call& call) const {
    if (is_return(pc)) {
        return Result{.stop = pc == traits_.stub ? Stop::returned : Stop::returned_past_caller};
    }
    if ((pc & (traits_.word_size - 1)) != 0) {
        return misaligned(pc_, Use::fetch, pc);
    }
    return exit_at(pc, call);
}

std::optional<Result> UnicornMachine::resume(Address& pc, std::int64_t& budget) {
    const std::int64_t slice = tracing() ? 1 : budget;
    budget_ = slice;
    state_ = State::running;
    alert_ = tracing() ? needs_attention : 0;
    pc_ = pc;
    wide_store_.reset();
    open_branch_.reset();
    guard_open_ = false;
    put_registers();
    const uc_err error = uc_emu_start(engine(), pc, 0, 0, 0);
    remove_disguises();
    if (!hooked_ && (is_return(halted_at()) || (marks_[halted_at()] & (split | on_host)) != 0)) {
        pause(halted_at());
    }
    if (state_ == State::running) {
        abandon(refusal(pc_, std::string("Unicorn stopped: ") + uc_strerror(error)));
    }
    if (mirror_wanted_) {
        map_mirror(engine(), *std::exchange(mirror_wanted_, std::nullopt));
    }
    after_run(state_ == State::paused, paused_at_);
    remove_disguises();
    if (state_ == State::abandoned) {
        return std::move(verdict_);
    }
    stalls_ = budget_ == slice ? stalls_ + 1 : 0;
    if (stalls_ > stalls_allowed) {
        return refusal(pc, "Unicorn makes no progress");
    }
    budget -= slice - budget_;
    pc = paused_at_;
    return std::nullopt;
}

// Unicorn's own ways to drop translations miss mirrors or touch a gigabyte. A new engine takes half a millisecond.
void UnicornMachine::renew_engine() {
    for (const Address address : translated_) {
        marks_[address] &= split | is_exit | loaded;
    }
    translated_.clear();
    borrowed_.clear();
    engine_.reset();
    engine_ = start_engine();
    engine_traces_ = tracing();
    add_hooks();
    outdated_ = false;
}

void UnicornMachine::map(uc_engine* engine, Address at, std::size_t size) {
    check(uc_mem_map_ptr(engine, at, size, UC_PROT_READ | UC_PROT_WRITE, &byte(at)), "map memory");
    if (hooked_) {
        // Only this makes Unicorn drop stores; mapping read-only does not.
        check(uc_mem_protect(engine, at, size, UC_PROT_READ), "protect memory");
    }
}

void UnicornMachine::split_at(Address address) {
    std::uint16_t& mark = marks_[address];
    if ((traits_.lazy_flags || !hooked_) && (mark & split) == 0) {
        outdated_ = outdated_ || (mark & translated) != 0;
        mark |= split;
    }
}

void UnicornMachine::note_changed(Address address, std::uint32_t size) {
    const Address first = address & ~1U;
    for (Address offset = 0; offset < size + (address & 1U); offset += 2) {
        if ((marks_[first + offset] & translated) == 0) {
            continue;
        }
        outdated_ = true;
        for (Address back = 0; back < longest_instruction; back += 2) {
            std::uint16_t& mark = marks_[first + offset - back];
            if ((mark & size_bits) > back) {
                mark |= stale;
            }
        }
    }
}

std::optional<Result> UnicornMachine::check_read(Address at, Address address, std::uint32_t size) {
    if ((address & (size - 1)) != 0 && !aligned(address, size)) {
        return misaligned(at, Use::read, address);
    }
    if (!note_read(address, size)) {
        return bad_access(at, Use::read, address);
    }
    return hazard(at, Use::read, address, size);
}

std::optional<Result> UnicornMachine::store(Address at, Address address, std::uint32_t size, std::uint64_t value) {
    if ((address & (size - 1)) != 0 && !aligned(address, size)) {
        return misaligned(at, Use::write, address);
    }
    if (!note_write(address, size)) {
        return bad_access(at, Use::write, address);
    }
    if (auto refused = hazard(at, Use::write, address, size)) {
        return refused;
    }
    for (std::uint32_t i = size; i-- > 0; value >>= 8U) {
        byte(address + i) = static_cast<std::uint8_t>(value);
    }
    note_changed(address, size);
    return std::nullopt;
}

}  // namespace lockstep::cpu
