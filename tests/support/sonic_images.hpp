// Makes Mega Drive cartridges, in each form of file.
#pragma once

#include <algorithm>
#include <vector>

#include "games/games.hpp"
#include "lockstep/guest/integers.hpp"

namespace lockstep::testing {

using Bytes = std::vector<std::uint8_t>;

inline Bytes byte_swapped(Bytes bytes) {
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        std::swap(bytes[i], bytes[i + 1]);
    }
    return bytes;
}

inline Bytes as_smd(const Bytes& bytes) {
    Bytes file(512);
    for (std::size_t block = 0; block < bytes.size(); block += 0x4000) {
        for (const std::size_t parity : {1U, 0U}) {
            for (std::size_t i = parity; i < 0x4000; i += 2) {
                file.push_back(bytes[block + i]);
            }
        }
    }
    return file;
}

/// A "hack" of REV01 in which each routine is a jump into our stub.
struct MadeSonic {
    MadeSonic() {
        put(0x100, std::string_view("SEGA"));
        put(0x150, std::string_view("A TEST     CARTRIDGE"));
        put(0x180, std::string_view("GM 00004049-01"));
        put(stub->contents.at(0).at, stub->contents.at(0).bytes);
        for (const std::size_t entry :
             {0x29D2U, 0x2C6AU, 0xDC40U, 0xDC6CU, 0x132ACU, 0x1391CU, 0x13ABEU, 0x13B6CU, 0x1B84EU}) {
            divert(entry, "speed_to_pos");
        }
        divert(find_floor, "find_floor");
        divert(find_wall, "find_wall");
    }

    void put(std::size_t address, const auto& bytes) { std::ranges::copy(bytes, &image[address]); }
    void put_long(std::size_t address, u32 value) {
        put(address, Bytes{wrap<u8>(value >> 24U), wrap<u8>(value >> 16U), wrap<u8>(value >> 8U), wrap<u8>(value)});
    }
    void divert(std::size_t entry, const std::string& routine) {
        put(entry, Bytes{0x4E, 0xF9});
        put_long(entry + 2, stub->routines.at(routine).entry);
    }

    /// Green Hill's first act, 2 chunks wide and 3 high, with these as its packed chunks.
    void put_first_act(const Bytes& packed) {
        put_long(0x738E, 0x70000);
        put(0x70000, Bytes{0, 0x10, 0, 0x20});
        put(0x70010, Bytes{1, 2, 0, 0, 0, 1, 1, 1});
        put_long(0x1DD16 + 8, 0x71000);
        put(0x71000, packed);
        put_long(0x4102, 0x72000);
        put(0x72000, Bytes{0, 9, 8});
    }

    static constexpr std::size_t find_floor = 0x15136;
    static constexpr std::size_t find_wall = 0x15274;
    std::shared_ptr<const Binding> stub = find_game("sonic1").stub();
    Bytes image = Bytes(0x80000);
};

}  // namespace lockstep::testing
