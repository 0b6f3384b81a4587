// Runs code on Unicorn without letting it see an instruction that it gets wrong.
//
// Guest memory is mapped read-only and not executable, which makes Unicorn ask at the two points that matter:
// - Before it translates an instruction. The CPU's `vet` may show it other bytes, which are put back before any run.
// - On each store. The hook logs it and writes the bytes; Unicorn drops its own, much slower, write.
// The engine pauses wherever the host must act, and `run` decides how to go on.
//
// Versions differ in whether memory hooks get physical addresses, and in whether they hear again of the pieces of an
// access that Unicorn splits. Nothing here counts on either.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "basic_machine.hpp"
#include "flow.hpp"
#include "unicorn/engine.hpp"

namespace lockstep::cpu {

class UnicornMachine : public BasicMachine {
public:
    void load(Address address, std::span<const std::uint8_t> bytes) final;
    void undo_writes() final;
    void remove_hooks() final;

protected:
    /// Who runs an instruction.
    enum class Runner {
        unicorn,
        guarded,  ///< Unicorn, between `before_guarded` and `after_guarded`.
        either,   ///< Unicorn, unless `needs_host`.
        host,
    };

    struct Vetted {
        Flow flow;
        Runner runner;
    };

    struct Traits {
        std::uint32_t word_size;  ///< Of instructions, and so their alignment.
        std::uint32_t stand_in;   ///< Shown to Unicorn in place of an instruction that it must not translate.
        std::uint32_t halt;       ///< Stops an engine that has no hooks.
        bool lazy_flags;          ///< Flags can be read only between blocks, which `stand_in` must then end.
        Address lowest_address =
            0;  ///< Of memory. A hook that is told of a lower one may have been told a physical one.
        bool fragile_translator = false;  ///< It crashes at its next block once a hook has made it give one up.
        Address stub;  ///< Code that is in no memory: two return addresses, then a copy for `after_run`.
    };

    static constexpr Address stub_size = 8;  ///< Of each of the three.
    static constexpr Address page_size = 0x1000;
    static constexpr Address longest_instruction = 10;
    static constexpr std::string_view rewrite_ahead = "code that rewrites the instructions just ahead of it";

    UnicornMachine(Kind kind, std::span<const Region> regions, const Traits& traits);

    /// Opens an engine and maps memory into it with `map`.
    virtual Engine start_engine() = 0;
    virtual bool must_check_reads() const = 0;
    /// Maps the mirror of memory that holds this address, if there is one.
    virtual bool map_mirror(uc_engine* /*engine*/, Address /*address*/) { return false; }

    /// The address that the guest used, given what a memory hook was told during the instruction at `at`.
    virtual Address used_address(Address /*at*/, Use /*use*/, Address reported) { return reported; }
    /// Sees each access before it takes effect, and refuses one whose outcome would depend on a prefetch or a cache.
    virtual std::optional<Result> hazard(Address at, Use use, Address address, std::uint32_t size) = 0;

    virtual void put_registers() = 0;
    virtual void get_registers() = 0;
    /// Completes `get_registers` once the engine has stopped, or readies it for reuse if it stopped anywhere else.
    virtual void after_run(bool paused, Address pc) = 0;

    /// May call `disguise`.
    virtual Vetted vet(Address address) = 0;
    /// The word of the stub that is this far from a return address.
    virtual std::uint32_t stub_word(Address offset) const = 0;
    /// Where the engine met Traits::halt.
    virtual Address halted_at() = 0;
    /// Runs one instruction and moves `pc` on, or ends the call.
    virtual std::optional<Result> run_on_host(Address& pc, bool single) = 0;
    /// `registers()` is up to date, but for the flags.
    virtual bool needs_host(Address /*pc*/) { return false; }
    /// Returns whether `after_guarded` must follow.
    virtual bool before_guarded(Address /*pc*/) { return false; }
    virtual void after_guarded() {}
    virtual bool annuls_slot(Address /*branch*/) { return false; }
    /// A memory hook has been told a physical address, for an instruction that follows a branch.
    virtual void after_hook_in_slot() {}

    virtual bool aligned(Address address, std::uint32_t size) const = 0;
    virtual Result misaligned(Address at, Use use, Address address) const = 0;
    virtual Result exception(Address at, std::uint32_t number) = 0;

    bool hooked() const { return hooked_; }
    bool stepping() const { return stepping_; }
    uc_engine* engine() const { return engine_.get(); }
    Returns returns() const final { return {traits_.stub, traits_.stub + stub_size}; }
    void map(uc_engine* engine, Address at, std::size_t size);
    void disguise(Address address, std::uint32_t word);
    void abandon(Result result);

    /// A guest's accesses. They return the trap, if there is one.
    std::optional<Result> check_read(Address at, Address address, std::uint32_t size);
    std::optional<Result> store(Address at, Address address, std::uint32_t size, std::uint64_t value);

private:
    /// What is known of the instruction at an address.
    enum Mark : std::uint16_t {
        size_bits = 0xF,        ///< Zero until it is translated.
        translated = 1U << 4U,  ///< On each of its words.
        conditional = 1U << 5U,
        delayed = 1U << 6U,
        guarded = 1U << 7U,
        on_host = 1U << 8U,
        stale = 1U << 9U,     ///< Changed since it was translated.
        split = 1U << 10U,    ///< A block must start here. Outlives the engine.
        is_exit = 1U << 11U,  ///< Of the current call.
        loaded = 1U << 12U,   ///< On each word that Machine::load put in writable memory.
        nested = 1U << 13U,   ///< A branch in the delay slot of another.
        either = 1U << 14U,
        needs_attention = nested | guarded | either | on_host | stale | split | is_exit,
    };

    enum class State { running, paused, abandoned };

    Result run(Address& pc, const Call& call, bool single) final;
    Result run_to_end(Address& pc, const Call& call, bool single);
    std::optional<Result> arrive(Address pc, const Call& call) const;
    std::optional<Result> resume(Address& pc, std::int64_t& budget);
    bool update_engine(Address pc, int& rewrites);
    void renew_engine();
    void add_hooks();
    void split_at(Address address);
    void note_changed(Address address, std::uint32_t size);

    bool on_fetch(Address address, std::uint32_t size);
    bool give_up_translation(Address pause_at);
    void translate(Address address);
    void note_translated(Address word);
    void remove_disguises();
    void on_block(Address address);
    void on_instruction(Address address);
    void attend(Address address, std::uint16_t mark);
    Result end_in_slot(Address address, std::uint16_t mark);
    bool hands_over(Address address);
    void count(Address address, std::uint16_t mark);
    Address accessed(Use use, Address reported);
    void on_read(Address address, std::uint32_t size);
    void on_write(Address address, std::uint32_t size, std::uint64_t value);
    bool on_unmapped(uc_mem_type type, Address address, std::uint32_t size);
    void settle_branch(Address next);
    void settle_guard();
    void pause(Address address);
    bool in_slot(Address address) const { return pc_ + 4 == address && (marks_[pc_] & delayed) != 0; }
    bool is_return(Address address) const { return ((address - traits_.stub) & ~stub_size) == 0; }

    Traits traits_;
    AddressMap<std::uint16_t> marks_;
    Engine engine_;
    bool hooked_ = true;
    bool stepping_ = false;
    bool engine_traces_ = false;
    bool outdated_ = true;             ///< The engine must be replaced before the next block.
    std::vector<Address> translated_;  ///< Every word that this engine has translated.
    std::vector<WrittenByte>
        borrowed_;  ///< Translated bytes that were not loaded as code, so the host may change them.
    std::optional<Address> mirror_wanted_;

    // The translation in progress.
    std::optional<Address> translating_;  ///< The start of its block.
    Access last_translated_{};
    std::vector<WrittenByte> disguised_;

    // The run in progress.
    State state_ = State::paused;
    std::uint16_t alert_ = 0;  ///< Joined to every mark, to call for attention at each instruction.
    std::int64_t budget_ = 0;
    int stalls_ = 0;
    Address pc_ = 0;  ///< The latest instruction to start.
    Address block_ = 0;
    Address paused_at_ = 0;
    std::optional<Address> open_branch_;
    bool guard_open_ = false;
    std::optional<std::int64_t> wide_store_;  ///< The budget during the last store of more than a byte.
    Result verdict_;
};

}  // namespace lockstep::cpu
