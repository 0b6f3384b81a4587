// The engine's side of a run: what Unicorn calls while it translates and runs.
#include <algorithm>

#include "unicorn/unicorn_machine.hpp"

namespace lockstep::cpu {
namespace {

/// Unicorn never frees a translation, and hangs once it has a gigabyte of them.
constexpr std::size_t translated_words_allowed = 600'000;

struct Range {
    std::uint64_t first;
    std::uint64_t last;
};
constexpr Range everywhere{1, 0};
constexpr Range nowhere{1ULL << 32U, 1ULL << 32U};

template <class Callback>
void add_hook(uc_engine* engine, int type, Callback* callback, void* machine, Range range = everywhere) {
    uc_hook hook = 0;
    check(uc_hook_add(engine, &hook, type, reinterpret_cast<void*>(callback), machine, range.first, range.last),
          "add a hook");
}

UnicornMachine& self(void* machine) {
    return *static_cast<UnicornMachine*>(machine);
}

}  // namespace

void UnicornMachine::add_hooks() {
    const auto block = [](uc_engine*, std::uint64_t address, std::uint32_t, void* machine) {
        self(machine).on_block(static_cast<Address>(address));
    };
    const auto instruction = [](uc_engine*, std::uint64_t address, std::uint32_t, void* machine) {
        self(machine).on_instruction(static_cast<Address>(address));
    };
    const auto interrupt = [](uc_engine*, std::uint32_t number, void* machine) {
        self(machine).abandon(self(machine).exception(self(machine).pc_, number));
    };
    const auto fetch = [](uc_engine*, uc_mem_type, std::uint64_t address, int size, std::int64_t, void* machine) {
        return self(machine).on_fetch(static_cast<Address>(address), static_cast<std::uint32_t>(size));
    };
    const auto read = [](uc_engine*, uc_mem_type, std::uint64_t address, int size, std::int64_t, void* machine) {
        self(machine).on_read(static_cast<Address>(address), static_cast<std::uint32_t>(size));
    };
    const auto write = [](uc_engine*, uc_mem_type, std::uint64_t address, int size, std::int64_t value, void* machine) {
        self(machine).on_write(static_cast<Address>(address), static_cast<std::uint32_t>(size),
                               static_cast<std::uint64_t>(value));
        return true;
    };
    const auto unmapped = [](uc_engine*, uc_mem_type type, std::uint64_t address, int size, std::int64_t,
                             void* machine) {
        return self(machine).on_unmapped(type, static_cast<Address>(address), static_cast<std::uint32_t>(size));
    };
    add_hook(engine(), UC_HOOK_MEM_FETCH_PROT, +fetch, this);
    if (!hooked_) {  // These two cost nothing once the code has run.
        add_hook(engine(), UC_HOOK_MEM_READ_UNMAPPED | UC_HOOK_MEM_WRITE_UNMAPPED, +unmapped, this);
        return;
    }
    add_hook(engine(), UC_HOOK_BLOCK, +block, this);
    add_hook(engine(), UC_HOOK_CODE, +instruction, this);
    add_hook(engine(), UC_HOOK_INTR, +interrupt, this);
    add_hook(engine(), UC_HOOK_MEM_WRITE_PROT, +write, this);
    add_hook(engine(), UC_HOOK_MEM_UNMAPPED, +unmapped, this);
    if (lists_reads() || must_check_reads()) {
        // Only the first hears of each load exactly once, and only the second takes loads off the fast path.
        add_hook(engine(), UC_HOOK_MEM_READ_AFTER, +read, this);
        add_hook(engine(), UC_HOOK_MEM_READ, +read, this, nowhere);
    }
}

bool UnicornMachine::on_fetch(Address address, std::uint32_t size) {
    address = used_address(pc_, Use::fetch, address);
    translated_.push_back(address);
    outdated_ = outdated_ || translated_.size() > translated_words_allowed;
    if (size != traits_.word_size || (address & (size - 1)) != 0) {
        // After a jump to an odd address, Unicorn's MIPS clears the low bit and fetches 16-bit instructions.
        return give_up_translation(size == traits_.word_size ? address : address | 1U);
    }
    if (address - traits_.stub < 3 * stub_size) {
        disguise(address, !hooked_ && is_return(address) ? traits_.halt : stub_word(address % stub_size));
    } else if (!translating_ && budget_ <= 0 && hooked_ && !in_slot(address) && !traits_.fragile_translator) {
        return give_up_translation(address);  // Translating a block that will not run costs far more than a step.
    } else if (!translating_ || address - last_translated_.address >= last_translated_.size) {
        translate(address);
    }
    return true;
}

/// Returns what the hook must.
bool UnicornMachine::give_up_translation(Address pause_at) {
    outdated_ = outdated_ || traits_.fragile_translator;
    pause(pause_at);
    return false;
}

void UnicornMachine::translate(Address address) {
    const Address block = translating_.value_or(address);
    const bool slot = translating_ ? last_translated_.address == address - 4 && (marks_[address - 4] & delayed) != 0
                                   : in_slot(address);
    remove_disguises();
    translating_ = block;

    auto [flow, runner] = vet(address);
    if (!exists(address, flow.size)) {
        runner = Runner::host;
    }
    last_translated_ = {address, flow.size};
    for (Address offset = 0; offset < flow.size; offset += 2) {
        note_translated(address + offset);
    }
    std::uint16_t& mark = marks_[address];
    mark = static_cast<std::uint16_t>((mark & ~size_bits) | flow.size);
    mark |= flow.conditional ? conditional : 0;
    mark |= flow.delayed ? delayed : 0;
    mark |= flow.delayed && slot ? nested : 0;
    mark |= runner == Runner::guarded ? guarded : 0;
    mark |= runner == Runner::host ? on_host : 0;
    // The host can take over only where the flags are known.
    mark |= runner == Runner::either && hooked_ ? either | split : 0;

    const bool starts_block = traits_.lazy_flags && ((mark & split) != 0 || engine_traces_);
    if (!hooked_ && (mark & (on_host | split)) != 0) {
        disguise(address, traits_.halt);
    } else if (runner == Runner::host || (flow.delayed && slot) || (starts_block && address != block)) {
        disguise(address, traits_.stand_in);
    }
}

void UnicornMachine::note_translated(Address word) {
    if ((marks_[word] & translated) != 0) {
        return;
    }
    const Region* region = memory().region_of(word, 1);
    if ((marks_[word] & loaded) == 0 && region != nullptr && region->writable) {
        for (const Address address : {word, word + 1}) {
            const auto hidden = std::ranges::find(disguised_, address, &WrittenByte::address);
            borrowed_.push_back({address, hidden == disguised_.end() ? byte(address) : hidden->before});
        }
    }
    marks_[word] |= translated;
    translated_.push_back(word);
}

void UnicornMachine::disguise(Address address, std::uint32_t word) {
    for (std::uint32_t i = traits_.word_size; i-- > 0; word >>= 8U) {
        disguised_.push_back({address + i, std::exchange(byte(address + i), static_cast<std::uint8_t>(word))});
    }
}

void UnicornMachine::remove_disguises() {
    for (; !disguised_.empty(); disguised_.pop_back()) {
        byte(disguised_.back().address) = disguised_.back().before;
    }
    translating_.reset();
}

void UnicornMachine::on_block(Address address) {
    remove_disguises();
    block_ = address;
    if (state_ != State::running || in_slot(address)) {
        return;
    }
    settle_branch(address);
    if (is_return(address) || outdated_) {
        pause(address);
    }
}

void UnicornMachine::on_instruction(Address address) {
    const std::uint16_t mark = marks_[address];
    if (((mark | alert_) & needs_attention) != 0 || budget_ <= 0) [[unlikely]] {
        attend(address, mark);
    } else {
        count(address, mark);
    }
}

void UnicornMachine::count(Address address, std::uint16_t mark) {
    --budget_;
    pc_ = address;
    if ((mark & conditional) != 0) {
        open_branch_ = address;
    }
}

void UnicornMachine::attend(Address address, std::uint16_t mark) {
    if (state_ != State::running) {
        return;
    }
    settle_guard();
    const bool flags_unknown = traits_.lazy_flags && address != block_;
    if (flags_unknown && ((mark & (split | on_host)) != 0 || engine_traces_)) {
        return;  // This is the stand-in, which jumps here again.
    }
    const bool slot = in_slot(address);
    if (slot && annuls_slot(pc_)) {
        --budget_;
    } else if ((mark & stale) != 0 && (slot || flags_unknown)) {
        abandon(refusal(address, rewrite_ahead));
    } else if (budget_ <= 0 && flags_unknown) {
        abandon({.stop = Stop::budget, .at = address});
    } else if (slot && (mark & (on_host | nested)) != 0 && (mark & is_exit) == 0) {
        abandon(end_in_slot(address, mark));
    } else if ((mark & (on_host | is_exit | stale)) != 0 || (budget_ <= 0 && !slot) ||
               ((mark & either) != 0 && hands_over(address))) {
        pause(address);
    } else {
        count(address, mark);
        if (engine_traces_) {
            get_registers();
            begin_step(address);
        }
        if ((mark & guarded) != 0 && before_guarded(address)) {
            guard_open_ = true;
            alert_ = needs_attention;
        }
    }
}

Result UnicornMachine::end_in_slot(Address address, std::uint16_t mark) {
    if ((mark & nested) != 0) {
        return refusal(address, "a branch in a delay slot");
    }
    Address pc = address;
    return run_on_host(pc, false).value_or(refusal(address, "this instruction in a delay slot"));
}

bool UnicornMachine::hands_over(Address address) {
    get_registers();
    return needs_host(address);
}

Address UnicornMachine::accessed(Use use, Address reported) {
    if (reported >= traits_.lowest_address) {
        return reported;
    }
    if ((marks_[pc_ - 4] & delayed) != 0) {
        after_hook_in_slot();
    }
    return used_address(pc_, use, reported);
}

void UnicornMachine::on_read(Address address, std::uint32_t size) {
    if (state_ != State::running) {
        return;
    }
    if (auto failure = check_read(pc_, accessed(Use::read, address), size)) {
        abandon(std::move(*failure));
    }
}

void UnicornMachine::on_write(Address address, std::uint32_t size, std::uint64_t value) {
    // No instruction stores in two sizes, so a byte after a wider store is Unicorn going over that store's pieces.
    if (state_ != State::running || (size == 1 && wide_store_ == budget_)) {
        return;
    }
    if (size > 1) {
        wide_store_ = budget_;
    }
    if (auto failure = store(pc_, accessed(Use::write, address), size, value)) {
        abandon(std::move(*failure));
    }
}

bool UnicornMachine::on_unmapped(uc_mem_type type, Address address, std::uint32_t size) {
    const Use use = type == UC_MEM_FETCH_UNMAPPED ? Use::fetch : type == UC_MEM_WRITE_UNMAPPED ? Use::write : Use::read;
    address = used_address(pc_, use, address);
    if (use == Use::fetch) {
        // Unicorn has already looked the page up, so it must start the block again.
        translated_.push_back(address);
        outdated_ = outdated_ || translated_.size() > translated_words_allowed;
        mirror_wanted_ = address;
        return give_up_translation(translating_.value_or(address));
    }
    if (map_mirror(engine(), address)) {
        return true;
    }
    abandon(aligned(address, size) ? bad_access(pc_, use, address) : misaligned(pc_, use, address));
    return false;
}

void UnicornMachine::settle_branch(Address next) {
    if (open_branch_) {
        const Address branch = *open_branch_;
        const std::uint16_t mark = marks_[branch];
        cover(branch, next != branch + ((mark & delayed) != 0 ? 8U : mark & size_bits));
        open_branch_.reset();
    }
}

void UnicornMachine::settle_guard() {
    if (guard_open_) {
        guard_open_ = false;
        alert_ = engine_traces_ ? needs_attention : 0;
        after_guarded();
    }
}

void UnicornMachine::pause(Address address) {
    if (state_ != State::running) {
        return;
    }
    settle_guard();
    if (!in_slot(address)) {
        settle_branch(address);
    }
    get_registers();
    state_ = State::paused;
    alert_ = needs_attention;
    paused_at_ = address;
    if (!(traits_.lazy_flags && is_return(address))) {  // Else the stub reads the flags, and halts.
        uc_emu_stop(engine());
    }
}

void UnicornMachine::abandon(Result result) {
    if (state_ == State::running) {
        get_registers();
        state_ = State::abandoned;
        alert_ = needs_attention;
        verdict_ = std::move(result);
    }
    uc_emu_stop(engine());
}

}  // namespace lockstep::cpu
