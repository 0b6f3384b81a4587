// Makes ZX Spectrum snapshots and tapes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace lockstep::testing {

using Bytes = std::vector<std::uint8_t>;

inline Bytes join(std::initializer_list<Bytes> parts) {
    Bytes whole;
    for (const Bytes& part : parts) {
        whole.insert(whole.end(), part.begin(), part.end());
    }
    return whole;
}

inline Bytes word(std::size_t value) {
    return {static_cast<std::uint8_t>(value), static_cast<std::uint8_t>(value >> 8U)};
}

inline Bytes tape_block(const Bytes& flag_and_data) {
    const auto checksum =
        static_cast<std::uint8_t>(std::accumulate(flag_and_data.begin(), flag_and_data.end(), 0, std::bit_xor()));
    return join({word(flag_and_data.size() + 1), flag_and_data, {checksum}});
}

/// The run-length packing of .z80 files.
inline Bytes packed(const Bytes& bytes) {
    Bytes out;
    for (auto at = bytes.begin(); at != bytes.end();) {
        const auto end = std::find_if(at, at + std::min<std::ptrdiff_t>(255, bytes.end() - at),
                                      [&](auto byte) { return byte != *at; });
        if (end - at > 4 || *at == 0xED) {
            out.insert(out.end(), {0xED, 0xED, static_cast<std::uint8_t>(end - at), *at});
        } else {
            out.insert(out.end(), at, end);
        }
        at = end;
    }
    return out;
}

inline Bytes long_word(std::size_t value) {
    return join({word(value), word(value >> 16U)});
}

/// A zlib stream of one stored block.
inline Bytes deflated(const Bytes& bytes) {
    std::size_t low = 1;
    std::size_t high = 0;
    for (const std::uint8_t byte : bytes) {
        low = (low + byte) % 65521;
        high = (high + low) % 65521;
    }
    return join({{0x78, 1, 1},
                 word(bytes.size()),
                 word(~bytes.size()),
                 bytes,
                 {word(high)[1], word(high)[0], word(low)[1], word(low)[0]}});
}

inline Bytes szx(std::uint8_t machine, const Bytes& blocks) {
    return join({{'Z', 'X', 'S', 'T', 1, 4, machine, 0}, blocks});
}

inline Bytes szx_page(std::uint8_t number, const Bytes& bytes, bool is_packed = true) {
    const Bytes data = is_packed ? deflated(bytes) : bytes;
    return join({{'R', 'A', 'M', 'P'}, long_word(3 + data.size()), word(is_packed ? 1 : 0), {number}, data});
}

inline Bytes rzx(const Bytes& blocks) {
    return join({{'R', 'Z', 'X', '!', 0, 13, 0, 0, 0, 0, 0x10}, long_word(29), Bytes(24), blocks});
}

inline Bytes rzx_snapshot(const Bytes& file, bool is_packed = true) {
    const Bytes data = is_packed ? deflated(file) : file;
    return join({{0x30},
                 long_word(17 + data.size()),
                 long_word(is_packed ? 2 : 0),
                 {'z', '8', '0', 0},
                 long_word(file.size()),
                 data});
}

struct Form {
    std::string name;
    Bytes file;
};

/// The program fills the upper half of memory.
inline std::vector<Form> forms_of(const Bytes& program) {
    constexpr std::size_t origin = 32768;
    constexpr std::size_t page = 16384;
    const Bytes ram = join({Bytes(page), program});
    const Bytes header = tape_block(join({{0, 3}, Bytes(10, 'm'), word(program.size()), word(origin), word(0)}));
    const Bytes data = tape_block(join({{255}, program}));
    const Bytes standard_block{0x10, 0, 0};
    const auto z80_page = [](std::uint8_t number, const Bytes& bytes) {
        return join({word(packed(bytes).size()), {number}, packed(bytes)});
    };
    const auto szx_pages = [&](std::uint8_t top) {
        return join({szx_page(5, Bytes(page)), szx_page(2, {program.begin(), program.begin() + page}, false),
                     szx_page(top, {program.begin() + page, program.end()})});
    };
    const Bytes paging = join({{'S', 'P', 'C', 'R'}, long_word(8), {0, 0x13}, Bytes(6)});
    return {
        {"z80", join({Bytes(6), word(33792), Bytes(22), ram})},
        {"z80", join({Bytes(6), word(33792), Bytes(4), {0x20}, Bytes(17), packed(ram), {0, 0xED, 0xED, 0}})},
        {"z80", join({Bytes(30),
                      word(23),
                      Bytes(23),
                      z80_page(8, Bytes(page)),
                      z80_page(4, {program.begin(), program.begin() + page}),
                      {255, 255, 5},
                      {program.begin() + page, program.end()}})},
        {"tap", join({header, data})},
        {"tap", data},
        {"tzx", join({{'Z', 'X', 'T', 'a', 'p', 'e', '!', 0x1A, 1, 20}, standard_block, header, standard_block, data})},
        {"sna", join({Bytes(23), word(40188), Bytes(2), ram})},
        {"raw", ram},
        {"raw", program},
        {"z80", join({Bytes(6), word(33792), Bytes(4), {255}, Bytes(17), ram})},
        {"szx", szx(1, join({paging, szx_pages(0)}))},
        {"szx", szx(2, join({paging, szx_pages(3), szx_page(0, Bytes(page))}))},
        {"rzx", rzx(rzx_snapshot(szx(1, szx_pages(0))))},
    };
}

}  // namespace lockstep::testing
