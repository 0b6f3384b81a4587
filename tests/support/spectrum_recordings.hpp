// Records .rzx files of our own whole program for the Spectrum, or of any other.
#pragma once

#include <string_view>

#include "cpu/free_z80.hpp"
#include "stubs/image.hpp"
#include "support/spectrum_images.hpp"

namespace lockstep::testing {

struct RzxFrame {
    std::size_t fetches;
    Bytes reads;
};

/// A frame that reads what the one before it did is stored as a repeat.
inline Bytes rzx_input(const std::vector<RzxFrame>& frames, bool is_packed = false) {
    Bytes data;
    const Bytes* before = nullptr;
    for (const auto& [fetches, reads] : frames) {
        const bool repeats = before != nullptr && !reads.empty() && reads == *before;
        const Bytes frame = join({word(fetches), repeats ? word(0xFFFF) : join({word(reads.size()), reads})});
        data.insert(data.end(), frame.begin(), frame.end());
        before = &reads;
    }
    data = is_packed ? deflated(data) : data;
    return join(
        {{0x80}, long_word(18 + data.size()), long_word(frames.size()), Bytes(5), long_word(is_packed ? 2 : 0), data});
}

class SpectrumRecorder {
public:
    static constexpr std::uint32_t page = 16384;

    explicit SpectrumRecorder(const stubs::Image& image = stubs::manic_miner_whole())
        : SpectrumRecorder(image.origin, image.bytes, image.origin) {}

    SpectrumRecorder(cpu::Address origin, std::span<const std::uint8_t> program, cpu::Address entry)
        : position_{entry} {
        cpu_->machine().load(origin, program);
    }

    std::uint8_t& memory(cpu::Address address) { return cpu_->machine().memory().bytes(address, 1)[0]; }
    cpu::Address& pc() { return position_.pc; }
    std::uint32_t& register_named(std::string_view name) {
        return cpu_->machine().registers().at(cpu_->machine().architecture().find_register(name).value().index);
    }

    /// `machine` is by .szx's numbers.
    Bytes as_szx(std::uint8_t machine = 1, std::uint8_t paging = 0) {
        Bytes registers;
        for (const char* name : {"af", "bc", "de", "hl", "af'", "bc'", "de'", "hl'", "ix", "iy", "sp"}) {
            registers = join({registers, word(register_named(name))});
        }
        registers = join({registers, word(pc()), bytes_of({"i", "r", "iff1", "iff2", "im"}), Bytes(8)});
        return szx(machine, join({{'Z', '8', '0', 'R'},
                                  long_word(registers.size()),
                                  registers,
                                  {'S', 'P', 'C', 'R'},
                                  long_word(8),
                                  {0, paging},
                                  Bytes(6),
                                  szx_page(5, page_at(page)),
                                  szx_page(2, page_at(2 * page)),
                                  szx_page(paging & 7U, page_at(3 * page))}));
    }

    Bytes as_z80() {
        const auto pair = [&](std::string_view name) { return word(register_named(name)); };
        const auto swapped = [&](std::string_view name) { return Bytes{pair(name)[1], pair(name)[0]}; };
        return join({swapped("af"), pair("bc"), pair("hl"), word(pc()), pair("sp"), bytes_of({"i", "r"}), Bytes{0x20},
                     pair("de"), pair("bc'"), pair("de'"), pair("hl'"), swapped("af'"), pair("iy"), pair("ix"),
                     bytes_of({"iff1", "iff2", "im"}),
                     packed(join({page_at(page), page_at(2 * page), page_at(3 * page)})), Bytes{0, 0xED, 0xED, 0}});
    }

    /// `keys` are those held: `o` is left, `p` right, a space jump, `^` shift and a newline ENTER.
    std::vector<RzxFrame> play(std::string_view keys, std::size_t count) {
        std::vector<RzxFrame> frames(count);
        for (RzxFrame& frame : frames) {
            cpu_->machine().connect_ports(
                [&](std::uint16_t port) { return frame.reads.emplace_back(read(port, keys)); });
            frame.fetches = cpu_->run_for(position_, 7000 + 37 * (played_++ % 50)).fetches;
            cpu_->interrupt(position_);
        }
        return frames;
    }

private:
    static std::uint8_t read(unsigned port, std::string_view keys) {
        constexpr std::string_view matrix = "^zxcvasdfgqwert1234509876poiuy\nlkjh $mnb";
        unsigned value = 0xFF;
        for (const char key : keys) {
            const std::size_t place = matrix.find(key);
            value &= port % 2 == 0 && ((port >> (8 + place / 5)) & 1U) == 0 ? ~(1U << place % 5) : ~0U;
        }
        return static_cast<std::uint8_t>(value);
    }

    Bytes page_at(cpu::Address address) { return {&memory(address), &memory(address) + page}; }

    Bytes bytes_of(std::initializer_list<std::string_view> names) {
        Bytes bytes;
        for (const std::string_view name : names) {
            bytes.push_back(static_cast<std::uint8_t>(register_named(name)));
        }
        return bytes;
    }

    std::unique_ptr<cpu::FreeZ80> cpu_ = cpu::open_free_z80(page);
    cpu::FreeZ80::Position position_;
    std::uint32_t played_ = 0;
};

}  // namespace lockstep::testing
