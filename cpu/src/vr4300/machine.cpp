// The VR4300 on Unicorn's 74Kf, a MIPS32 core. What the two do not share is guarded or refused.
#include <algorithm>

#include <fmt/core.h>

#include "machines.hpp"
#include "unicorn/unicorn_machine.hpp"
#include "vr4300/decode.hpp"
#include "vr4300/fpu.hpp"
#include "vr4300/register_window.hpp"
#include "vr4300/registers.hpp"

namespace lockstep::cpu {
namespace vr4300 {
namespace {

constexpr Address physical_bits = 0x1FFFFFFF;
constexpr Address uncached = 0xA0000000;
constexpr std::uint32_t nop = 0;
constexpr std::uint32_t wait = 0x42000020;

/// The stub must be on a page that Unicorn has mapped. No program runs from the uncached alias of a page's last words.
Address stub_for(std::span<const Region> regions) {
    const auto first = std::ranges::find_if(regions, &Region::size);
    return uncached | (first == regions.end() ? 0 : first->at & physical_bits & ~0xFFFU) | 0xFE0U;
}

class Vr4300 final : public UnicornMachine {
public:
    explicit Vr4300(std::span<const Region> regions)
        : UnicornMachine(
              Kind::vr4300, regions,
              {.word_size = 4, .stand_in = nop, .halt = wait, .lazy_flags = false, .stub = stub_for(regions)}) {}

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
        switch (decoded.support) {
            case Support::ignored: disguise(address, nop); [[fallthrough]];
            case Support::exact: return {decoded.flow, Runner::unicorn};
            case Support::refused: return {decoded.flow, Runner::host};
            default: return {decoded.flow, Runner::guarded};
        }
    }

    std::uint32_t stub_word(Address /*offset*/) const override { return wait; }

    Address halted_at() override {
        Address pc = 0;
        uc_reg_read(engine(), UC_MIPS_REG_PC, &pc);
        return pc - 4;
    }

    std::optional<Result> run_on_host(Address& pc, bool /*single*/) override {
        if (!exists(pc, 4)) {
            return bad_access(pc, Use::fetch, pc);
        }
        const std::string_view reason = decode(word_at(pc), pc).reason;
        return refusal(pc, reason.empty() ? "code that was changed as data after it first ran" : reason);
    }

    bool annuls_slot(Address branch) override {
        if (!is_likely(word_at(branch))) {
            return false;
        }
        get_registers();
        return !is_taken(word_at(branch), registers());
    }

    bool before_guarded(Address pc) override {
        guarded_ = word_at(pc);
        window_->save();
        if (guarded_.opcode() == special) {
            return window_->get(guarded_.rt()) == 0;
        }
        if (guarded_.format() == ctc1) {
            return (window_->get(guarded_.rt()) & ~fcsr_bits) != 0;
        }
        const FpuOperands operands{window_->get_pair(f0 + guarded_.fs()), window_->get_pair(f0 + guarded_.ft()),
                                   window_->get(fcsr)};
        if (is_ordinary(guarded_, operands)) {
            return false;
        }
        const FpuVerdict verdict = examine(guarded_, operands);
        if (verdict.stop != Stop::returned) {
            abandon(verdict.stop == Stop::trap ? trap(pc, floating_point, verdict.cause) : refusal(pc, verdict.cause));
        }
        correction_ = verdict.correction.value_or(FpuCorrection{});
        return verdict.correction.has_value();
    }

    void after_guarded() override {
        window_->save();
        if (guarded_.opcode() == special) {
            const std::uint32_t dividend = window_->get(guarded_.rs());
            const bool is_signed = guarded_.function() % 2 == 0;
            window_->set(lo, is_signed && static_cast<std::int32_t>(dividend) < 0 ? 1 : ~0U);
            window_->set(hi, dividend);
        } else if (guarded_.format() == ctc1) {
            window_->set(fcsr, window_->get(fcsr) & fcsr_bits);
        } else {
            correct_fpu();
        }
        window_->restore();
    }

    void correct_fpu() {
        if (const auto result = correction_.result) {
            window_->set(f0 + guarded_.fd(), static_cast<std::uint32_t>(*result));
            if (gives_double(guarded_)) {
                window_->set(f0 + guarded_.fd() + 1, static_cast<std::uint32_t>(*result >> 32U));
            }
        }
        window_->set(fcsr,
                     (window_->get(fcsr) & ~cause_bits) | caused(correction_.causes) | flagged(correction_.causes));
    }

    std::optional<Result> pass_return_address(Address address, Address /*entry*/) override {
        registers()[ra] = address;
        return std::nullopt;
    }

    bool aligned(Address address, std::uint32_t size) const override { return address % size == 0; }

    Result misaligned(Address at, Use use, Address address) const override {
        return trap(at, use == Use::write ? bad_store : bad_load,
                    fmt::format("address error: 0x{:08X} is misaligned", address));
    }

    // The numbers are Unicorn's own.
    Result exception(Address at, std::uint32_t number) override {
        switch (number) {
            case 12: return trap(at, bad_load, "address error: misaligned read or jump");
            case 13: return trap(at, bad_store, "address error: misaligned write");
            case 17: return trap(at, system_call, "syscall");
            case 18: return trap(at, breakpoint, "break");
            case 20: return refusal(at, "a branch in a delay slot");
            case 21: return trap(at, integer_overflow, "integer overflow");
            case 22: return trap(at, trap_instruction, "trap instruction");
            case 23: window_->save(); return trap(at, floating_point, describe_causes(window_->get(fcsr)));
            case 26:
            case 27: return trap(at, -1, "use of an address outside memory, such as a null pointer");
            default: return refusal(at, fmt::format("Unicorn raised exception {}, which a VR4300 would not", number));
        }
    }

    std::unique_ptr<RegisterWindow> window_;
    Context at_rest_;
    Word guarded_{};
    FpuCorrection correction_;
};

}  // namespace
}  // namespace vr4300

std::unique_ptr<Machine> open_vr4300(std::span<const Region> regions) {
    return std::make_unique<vr4300::Vr4300>(regions);
}

}  // namespace lockstep::cpu
