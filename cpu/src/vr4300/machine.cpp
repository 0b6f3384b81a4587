// The VR4300 on Unicorn's 74Kf, a MIPS32 core. What the two do not share is guarded or refused.
#include <algorithm>

#include <fmt/format.h>

#include "machines.hpp"
#include "unicorn/unicorn_machine.hpp"
#include "vr4300/caches.hpp"
#include "vr4300/decode.hpp"
#include "vr4300/fpu_guard.hpp"
#include "vr4300/register_window.hpp"
#include "vr4300/registers.hpp"

namespace lockstep::cpu {
namespace vr4300 {
namespace {

constexpr Address physical_bits = 0x1FFFFFFF;
constexpr Address cached = 0x80000000;
constexpr Address uncached = 0xA0000000;
constexpr std::uint32_t nop_word = 0;
constexpr std::uint32_t wait = 0x42000020;

/// The stub must be on a page that Unicorn has mapped. No program runs from the uncached alias of a page's last words.
Address stub_for(std::span<const Region> regions) {
    const auto first = std::ranges::find_if(regions, &Region::size);
    return uncached | (first == regions.end() ? 0 : first->at & physical_bits & ~0xFFFU) | 0xFE0U;
}

class Vr4300 final : public UnicornMachine {
public:
    explicit Vr4300(std::span<const Region> regions)
        : UnicornMachine(Kind::vr4300, regions,
                         {.word_size = 4,
                          .stand_in = nop_word,
                          .halt = wait,
                          .lazy_flags = false,
                          .lowest_address = cached,
                          .fragile_translator = unicorn_is_at_least(2, 1, 3),
                          .stub = stub_for(regions)}) {}

private:
    struct Span {
        Address start;
        Address end;
    };

    Engine start_engine() override {
        Engine engine = open_mips_engine();
        for (const Span& pages : joined_regions(page_size)) {
            map(engine.get(), pages.start, pages.end - pages.start);
        }
        at_rest_ = save_context(engine.get());
        window_ = std::make_unique<RegisterWindow>(engine.get());
        return engine;
    }

    /// Physical addresses, widened to multiples of `grain`.
    std::vector<Span> joined_regions(Address grain) const {
        std::vector<Span> spans;
        for (const Region& region : memory().regions()) {
            const Address start = region.at & physical_bits;
            spans.push_back({start / grain * grain, (start + region.size + grain - 1) / grain * grain});
        }
        std::ranges::sort(spans, {}, &Span::start);
        std::vector<Span> joined;
        for (const Span& span : spans) {
            if (joined.empty() || joined.back().end < span.start) {
                joined.push_back(span);
            }
            joined.back().end = std::max(joined.back().end, span.end);
        }
        return joined;
    }

    // Unicorn checks alignment and whole pages by itself, and then a load costs a tenth as much.
    bool must_check_reads() const override {
        return std::ranges::any_of(joined_regions(1),
                                   [](const Span& span) { return (span.start | span.end) % page_size != 0; });
    }

    std::uint32_t engine_register(int id) const {
        std::uint32_t value = 0;
        uc_reg_read(engine(), id, &value);
        return value;
    }

    /// Of a load, a store or `cache` that has not finished.
    Address operand_address(Word instruction) const {
        return engine_register(UC_MIPS_REG_0 + static_cast<int>(instruction.rs())) + instruction.immediate();
    }

    // A physical address has lost its segment. While Unicorn translates, its PC is the start of the block.
    Address used_address(Address at, Use use, Address reported) override {
        const Address nearby = use == Use::fetch ? engine_register(UC_MIPS_REG_PC) : operand_address(word_at(at));
        return (nearby & ~physical_bits) | (reported & physical_bits);
    }

    std::optional<Result> hazard(Address at, Use use, Address address, std::uint32_t size) override {
        if (caches_.access(address, size, use == Use::write)) {
            return std::nullopt;
        }
        return refusal(at, "use of memory through both segments, whose result depends on the cache");
    }

    void put_registers() override {
        window_->set_all(registers());
        window_->restore();
    }

    void get_registers() override {
        window_->save();
        window_->get_all(registers());
    }

    // A stop in a delay slot leaves the branch pending.
    void after_run(bool paused, Address pc) override {
        if (!paused || pc != returns().own) {
            uc_context_restore(engine(), at_rest_.get());
        }
    }

    Word word_at(Address address) const { return {memory().decode({&byte(address), 4})}; }

    Vetted vet(Address address) override {
        const Decoded decoded = decode(word_at(address), address);
        if (decoded.support == Support::refused || decoded.support == Support::unimplemented) {
            return {decoded.flow, Runner::host};
        }
        if (decoded.shown) {
            disguise(address, decoded.shown->bits);
        }
        const bool needs_guard = decoded.support == Support::guarded || caches_.may_hide_code(address);
        return {decoded.flow, needs_guard ? Runner::guarded : Runner::unicorn};
    }

    std::uint32_t stub_word(Address /*offset*/) const override { return wait; }

    Address halted_at() override { return engine_register(UC_MIPS_REG_PC) - 4; }

    std::optional<Result> run_on_host(Address& pc, bool /*single*/) override {
        if (!exists(pc, 4)) {
            return bad_access(pc, Use::fetch, pc);
        }
        const Decoded decoded = decode(word_at(pc), pc);
        if (decoded.support == Support::unimplemented) {
            return trap(pc, floating_point, decoded.reason);
        }
        return refusal(pc,
                       decoded.reason.empty() ? "code that was changed as data after it first ran" : decoded.reason);
    }

    bool annuls_slot(Address branch) override {
        if (!is_likely(word_at(branch))) {
            return false;
        }
        get_registers();
        return !is_taken(word_at(branch), registers());
    }

    void after_hook_in_slot() override { window_->forget_slot(); }

    bool before_guarded(Address pc) override {
        guarded_ = word_at(pc);
        if (caches_.may_hide_code(pc)) {
            abandon(refusal(pc, "code that was rewritten and not flushed from the caches"));
            return false;
        }
        if (guarded_.opcode() == cop1) {
            if (FpuGuard::passes(guarded_, *window_)) {
                return false;
            }
            const FpuVerdict verdict = fpu_.before(guarded_, *window_);
            if (verdict.stop != Stop::returned) {
                abandon(verdict.stop == Stop::trap ? trap(pc, floating_point, verdict.cause)
                                                   : refusal(pc, verdict.cause));
            }
            return verdict.stop == Stop::returned;
        }
        if (guarded_.opcode() == cache && !caches_.operate(guarded_.rt(), operand_address(guarded_))) {
            abandon(refusal(pc, "a cache operation that may discard a store"));
        }
        return is_division(guarded_) && engine_register(UC_MIPS_REG_0 + static_cast<int>(guarded_.rt())) == 0;
    }

    void after_guarded() override {
        window_->save();
        if (guarded_.opcode() == cop1) {
            fpu_.after(guarded_, *window_);
        } else {
            const std::uint32_t dividend = window_->get(guarded_.rs());
            const bool is_signed = guarded_.function() % 2 == 0;
            window_->set(lo, is_signed && static_cast<std::int32_t>(dividend) < 0 ? 1 : ~0U);
            window_->set(hi, dividend);
        }
        window_->restore();
    }

    std::optional<Result> pass_return_address(Address address, Address /*entry*/) override {
        registers()[ra] = address;
        caches_.forget();
        fpu_.forget();
        return std::nullopt;
    }

    bool aligned(Address address, std::uint32_t size) const override { return address % size == 0; }

    Result misaligned(Address at, Use use, Address address) const override {
        return trap(at, use == Use::write ? bad_store : bad_load,
                    fmt::format("address error: 0x{:08X} is misaligned", address));
    }

    /// Unicorn keeps the address to itself. If the instruction's own does not explain the fault, a jump's does.
    Result address_fault(Address at, bool is_misaligned, Use use) {
        const Word instruction = word_at(at);
        if (use == Use::write ? instruction.is_store() : instruction.is_load()) {
            const Address address = operand_address(instruction);
            if (is_misaligned) {
                return misaligned(at, use, address);
            }
            if (!exists(address, 1)) {
                return bad_access(at, use, address);
            }
        }
        return is_misaligned ? trap(at, bad_load, "address error: misaligned jump")
                             : trap(at, -1, "jump to an address outside memory, such as a null pointer");
    }

    // The numbers are Unicorn's own.
    Result exception(Address at, std::uint32_t number) override {
        switch (number) {
            case 12:
            case 13:
            case 26:
            case 27: return address_fault(at, number < 26, number % 2 == 0 ? Use::read : Use::write);
            case 17: return trap(at, system_call, "syscall");
            case 18: return trap(at, breakpoint, "break");
            case 21: return trap(at, integer_overflow, "integer overflow");
            case 22: return trap(at, trap_instruction, "trap instruction");
            case 23: window_->save(); return trap(at, floating_point, describe_causes(window_->get(fcsr)));
            default: return refusal(at, fmt::format("Unicorn raised exception {}, which a VR4300 would not", number));
        }
    }

    std::unique_ptr<RegisterWindow> window_;
    Context at_rest_;
    Word guarded_{};
    FpuGuard fpu_;
    Caches caches_;
};

}  // namespace
}  // namespace vr4300

std::unique_ptr<Machine> open_vr4300(std::span<const Region> regions) {
    return std::make_unique<vr4300::Vr4300>(regions);
}

}  // namespace lockstep::cpu
