#include "vr4300/register_window.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include "vr4300/registers.hpp"

namespace lockstep::cpu::vr4300 {

struct RegisterWindow::Layout {
    std::array<std::size_t, fcsr + 1> offsets;
    /// A context for each setting of the rounding and flush bits, which Unicorn keeps a second time in its own form.
    std::array<std::vector<std::byte>, 8> blanks;
    /// Where a whole context has the flags that Unicorn translates by, if they need repair.
    std::optional<std::size_t> flags_offset;
    std::uint32_t flags_at_rest = 0;
};

namespace {

using Layout = RegisterWindow::Layout;

constexpr std::uint32_t fpu_on = 0x20000000;  // In coprocessor 0's Status.

std::byte* bytes_of(const Context& context) {
    return reinterpret_cast<std::byte*>(context.get());
}

std::size_t mode_of(std::uint32_t status) {
    return (status & rounding_bits) | ((status & flush_to_zero) != 0 ? 4U : 0U);
}

[[noreturn]] void unknown_layout() {
    throw std::runtime_error("this build of Unicorn keeps its MIPS registers in a form that lockstep does not know");
}

constexpr std::uint32_t marker(std::size_t index) {
    return index == fcsr ? 0x00800054 : 0x5EED0000 + static_cast<std::uint32_t>(index) * 0x101;
}

/// Leaves a marker in every register but $zero, and `status` in FCSR.
Context load_markers(uc_engine* engine, std::uint32_t status) {
    std::vector<std::uint32_t> code;
    const auto load = [&](std::uint32_t reg, std::uint32_t value) {
        code.push_back(0x3C000000U | reg << 16U | value >> 16U);                    // lui
        code.push_back(0x34000000U | reg << 21U | reg << 16U | (value & 0xFFFFU));  // ori
    };
    for (std::uint32_t i = 0; i < 32; ++i) {
        load(1, marker(f0 + i));
        code.push_back(0x44810000U | i << 11U);  // mtc1 $1
    }
    load(1, marker(hi));
    load(2, marker(lo));
    code.insert(code.end(), {0x00200011, 0x00400013, 0x44C3F800});  // mthi $1; mtlo $2; ctc1 $3
    for (std::uint32_t i = 1; i < 32; ++i) {
        load(i, marker(i));
    }
    code.push_back(0x42000020);  // wait
    std::ranges::transform(code, code.begin(), [](std::uint32_t word) { return __builtin_bswap32(word); });
    check(uc_mem_write(engine, 0, code.data(), code.size() * 4), "write memory");
    check(uc_reg_write(engine, UC_MIPS_REG_3, &status), "write a register");
    check(uc_emu_start(engine, 0x80000000, 0, 0, 0), "run MIPS code");
    return save_context(engine);
}

std::vector<std::uint32_t> words_of(const Context& context, uc_engine* engine) {
    std::vector<std::uint32_t> words(uc_context_size(engine) / 4);
    std::memcpy(words.data(), context.get(), words.size() * 4);
    return words;
}

/// Turning the FPU off changes two words: Status, and these flags.
void find_flags(uc_engine* engine, Layout& layout) {
    const Context context = save_context(engine);
    const std::vector<std::uint32_t> before = words_of(context, engine);
    const std::uint32_t status = 0;
    check(uc_reg_write(engine, UC_MIPS_REG_CP0_STATUS, &status), "write a register");
    check(uc_context_save(engine, context.get()), "save a context");
    const std::vector<std::uint32_t> after = words_of(context, engine);
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (before[i] != after[i] && before[i] != fpu_on) {
            layout.flags_offset = i * 4;
            layout.flags_at_rest = before[i];
        }
    }
}

Layout find_layout() {
    const Engine engine = open_mips_engine();
    check(uc_mem_map(engine.get(), 0, 0x1000, UC_PROT_ALL), "map memory");
    const std::size_t full_size = uc_context_size(engine.get());
    const std::vector<std::uint32_t> words = words_of(load_markers(engine.get(), marker(fcsr)), engine.get());

    Layout layout{};
    for (std::size_t i = 1; i <= fcsr; ++i) {
        if (std::ranges::count(words, marker(i)) != 1) {
            unknown_layout();
        }
        layout.offsets.at(i) = static_cast<std::size_t>(std::ranges::find(words, marker(i)) - words.begin()) * 4;
    }
    layout.offsets[0] = layout.offsets[1] - 4;
    if (layout.offsets[ra] != layout.offsets[0] + std::size_t{4} * ra ||
        std::ranges::max(layout.offsets) != layout.offsets[fcsr]) {
        unknown_layout();
    }

    // A context starts with the number of bytes that saving and restoring copy. Cutting it makes both ten times faster.
    std::size_t copied = 0;
    std::memcpy(&copied, words.data(), sizeof copied);
    if (full_size - copied - layout.offsets[0] >= alignof(std::size_t)) {  // The header may end in padding.
        unknown_layout();
    }
    const std::size_t size = layout.offsets[fcsr] + 4;
    copied = size - layout.offsets[0];
    for (std::uint32_t mode = 0; mode < layout.blanks.size(); ++mode) {
        const Context context = load_markers(engine.get(), (mode & rounding_bits) | (mode >= 4 ? flush_to_zero : 0));
        layout.blanks.at(mode).assign(bytes_of(context), bytes_of(context) + size);
        std::memcpy(layout.blanks.at(mode).data(), &copied, sizeof copied);
    }
    if (unicorn_is_at_least(2, 1, 4)) {
        find_flags(engine.get(), layout);
    }
    return layout;
}

const Layout& layout() {
    static const Layout found = find_layout();
    return found;
}

}  // namespace

Engine open_mips_engine() {
    Engine engine = open_engine(UC_ARCH_MIPS, UC_MODE_MIPS32, UC_CPU_MIPS32_74KF);
    check(uc_reg_write(engine.get(), UC_MIPS_REG_CP0_STATUS, &fpu_on), "write a register");
    return engine;
}

RegisterWindow::RegisterWindow(uc_engine* engine)
    : layout_(layout()), engine_(engine), context_(save_context(engine)), whole_(save_context(engine)) {
    std::ranges::copy(layout_.blanks[0], bytes_of(context_));
}

void RegisterWindow::forget_slot() {
    if (layout_.flags_offset) {
        uc_context_save(engine_, whole_.get());
        std::memcpy(bytes_of(whole_) + *layout_.flags_offset, &layout_.flags_at_rest, 4);
        uc_context_restore(engine_, whole_.get());
    }
}

std::uint32_t RegisterWindow::get(std::size_t index) const {
    std::uint32_t value = 0;
    std::memcpy(&value, bytes_of(context_) + layout_.offsets[index], 4);
    return value;
}

void RegisterWindow::set(std::size_t index, std::uint32_t value) {
    std::memcpy(bytes_of(context_) + layout_.offsets[index], &value, 4);
}

void RegisterWindow::get_all(Registers& registers) const {
    std::memcpy(registers.data(), bytes_of(context_) + layout_.offsets[0], hi * sizeof(std::uint32_t));
    for (std::size_t i = hi; i <= fcsr; ++i) {
        registers[i] = get(i);
    }
}

void RegisterWindow::set_all(const Registers& registers) {
    if (mode_of(registers[fcsr]) != mode_of(get(fcsr))) {
        std::ranges::copy(layout_.blanks[mode_of(registers[fcsr])], bytes_of(context_));
    }
    std::memcpy(bytes_of(context_) + layout_.offsets[1], &registers[1], ra * sizeof(std::uint32_t));
    for (std::size_t i = hi; i < fcsr; ++i) {
        set(i, registers[i]);
    }
    set(fcsr, registers[fcsr] & fcsr_bits);
}

}  // namespace lockstep::cpu::vr4300
