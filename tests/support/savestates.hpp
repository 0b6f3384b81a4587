// Savestates, as Mupen writes them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "formats/movies/savestate.hpp"
#include "model/field.hpp"
#include "support/mario_images.hpp"

namespace lockstep::testing {

struct SavestateWriter {
    static constexpr std::size_t ram_offset = 0x1B0;

    std::string md5 = "20B854B239203BAF6C961B850A4A51A2";
    std::string ram = std::string(0x800000, '\0');  ///< As the CPU sees it.
    std::optional<movies::SavedCpu> cpu;
    std::optional<movies::PlaceInMovie> place;
    std::size_t tlb_table_size = 0x100000;

    void put(std::uint32_t address, std::initializer_list<std::uint32_t> words) {
        for (const std::uint32_t word : words) {
            ram.replace(address % ram.size(), 4, big_endian({word}));
            address += 4;
        }
    }

    void put_halves(std::uint32_t address, std::initializer_list<int> halves) {
        for (const int half : halves) {
            ram.replace(address % ram.size(), 2, big_endian({static_cast<std::uint32_t>(half)}).substr(2));
            address += 2;
        }
    }

    void put_floats(std::uint32_t address, std::initializer_list<float> numbers) {
        for (const float number : numbers) {
            put(address, {static_cast<std::uint32_t>(from_float(number))});
            address += 4;
        }
    }

    /// Not yet packed.
    std::string bytes() const {
        std::string file = md5;
        file.resize(ram_offset + ram.size() + 0x2000 + 0x40 + 24 + 2 * tlb_table_size + 4);
        char* const words = file.data() + ram_offset;
        const char* const plain = ram.data();
        for (std::size_t at = 0, size = ram.size(); at < size; ++at) {
            words[at ^ 3U] = plain[at];
        }
        const auto add = [&](std::uint64_t value, std::size_t size) {
            for (; size > 0; --size, value >>= 8U) {
                file += static_cast<char>(value);
            }
        };
        if (!cpu) {
            return file;
        }
        const auto value_of = [&](const std::string& name) {
            return cpu::architecture(cpu::Kind::vr4300).find_register(name).value().get(cpu->running.registers);
        };
        for (std::size_t number = 0; number < 32; ++number) {
            add(cpu->running.registers[number], 8);
        }
        for (std::size_t number = 0; number < 32; ++number) {
            add(number == 14 && cpu->interrupted ? cpu->running.pc : 0, 8);
        }
        add(value_of("lo"), 8);
        add(value_of("hi"), 8);
        for (std::size_t number = 0; number < 64; ++number) {
            add(number < 32 ? value_of("f" + std::to_string(number)) : 0, 4);
        }
        add(0x511, 4);
        add(value_of("fcsr"), 4);
        add(0, std::size_t{32} * 52);  // The TLB's entries.
        add(cpu->interrupted ? 0x80000180 : cpu->running.pc, 4);
        add(0, 12);
        add(1, 8);  // One event is due.
        add(0xFFFFFFFF, 4);
        add(place ? 1 : 0, 4);
        if (place) {
            add(16, 4);
            add(place->movie_id, 4);
            add(place->sample, 12);
        }
        return file;
    }
};

/// Where a release keeps what is read of Mario and his level.
struct MarioVariables {
    std::uint32_t mario_pointer, mario, timer, area, level, surface_counts, object_lists, segments;
};
inline constexpr MarioVariables us_variables{0x8032D93C, 0x8033B170, 0x8032D5D4, 0x8032DDCC,
                                             0x8032DDF8, 0x80361170, 0x8033CBE0, 0x8033B400};
inline constexpr MarioVariables jp_variables{0x8032C9D8, 0x80339E00, 0x8032C694, 0x8032CE6C,
                                             0x8032CE98, 0x8035FE00, 0x8033B870, 0x8033A090};

namespace in_yard {
inline constexpr std::uint32_t area = 0x80100000;
inline constexpr std::uint32_t camera = 0x80100040;
inline constexpr std::uint32_t pool = 0x80100080;
inline constexpr std::uint32_t mesh = 0x80100100;
inline constexpr std::uint32_t lift = 0x80100140;
inline constexpr std::uint32_t mario_object = 0x80100400;
}  // namespace in_yard

/// It holds no code. Mario stands on the second of two triangles, and a far object has a third.
inline SavestateWriter mario_in_a_yard(const MarioVariables& at = us_variables) {
    using namespace in_yard;
    SavestateWriter state;
    state.put(at.mario_pointer, {at.mario});
    state.put(at.timer, {4100});
    state.put(at.area, {area});
    state.put_halves(at.level, {14});
    state.put(area, {0x01010002, 0, mesh});
    state.put(area + 0x24, {camera});
    state.put_halves(camera + 2, {-0x2000});

    state.put(0x8038EE9C, {pool});
    state.put(at.surface_counts, {2, 0, 2});
    state.put_halves(pool + 0x0A, {-1500, 200, -1500, 1500, 200, 1500, 1500, 200, -1500});
    state.put_halves(pool + 0x3A, {-1500, 200, -1500, -1500, 200, 1500, 1500, 200, 1500});

    state.put(at.mario + 0x04, {0x11, 0, 0x0C400201});
    state.put_halves(at.mario + 0x2E, {0x4000});
    state.put_floats(at.mario + 0x3C, {-310.25, 200, 640.5});
    state.put(at.mario + 0x68, {pool + 0x30});
    state.put(at.mario + 0x88, {mario_object});
    state.put_halves(at.mario + 0xAE, {0x680});

    const std::uint32_t surface_list = at.object_lists + 9 * 0x68;
    state.put(surface_list + 0x60, {lift});
    state.put(lift + 0x60, {surface_list});
    state.put_halves(lift + 0x74, {0x101});
    state.put_floats(lift + 0x2C, {1, 2, 1});
    state.put_floats(lift + 0xA0, {3000, 50.5, 0});
    state.put(lift + 0xD4, {0x12000});
    state.put_floats(lift + 0x194, {400});
    state.put(at.segments + 4 * 0x13, {0x0E0000});
    state.put(lift + 0x20C, {0x800E0B8C});
    state.put(lift + 0x218, {mesh});
    state.put_halves(mesh, {0x40, 3, 0, 0, 0, 0, 0, 100, 100, 0, 0, 0x2C, 1, 0, 1, 2, 0x140, 0x41, 0x42});
    return state;
}

}  // namespace lockstep::testing
