#include "fuzz/seeds.hpp"

#include <numeric>

#include "formats/file.hpp"
#include "formats/packed_file.hpp"
#include "harness/formats/movies/samples.hpp"
#include "support/elf_writer.hpp"
#include "support/mario_images.hpp"
#include "support/outside_files.hpp"
#include "support/savestates.hpp"
#include "support/sonic_images.hpp"
#include "support/spectrum_recordings.hpp"

namespace lockstep::fuzz {
namespace {

using testing::big_endian;
using testing::Bytes;

std::string text_of(const Bytes& bytes) {
    return {bytes.begin(), bytes.end()};
}

std::string real_image(const char* variable) {
    return testing::environment(variable).empty() ? "" : read_file(testing::environment(variable));
}

/// Each kind of code: literals, a short repeat, a long one, a counted one, an empty one, and the end.
Bytes packed_chunks() {
    return {0x4F, 0xAA, 0x20, 1, 0x40, 2, 0xFC, 0xFE, 0xFC, 0xF2, 0xF8, 17, 0, 0xF0, 1, 0, 0, 0, 0xF0, 0};
}

/// In REV01: the header, the sensors, and the tables of acts.
std::vector<Extent> with_sonic_tables(std::vector<Extent> more) {
    more.insert(
        more.begin(),
        {{0x100, 0x90}, {0x15136, 0x60}, {0x15274, 0x60}, {0x4102, 24}, {0x5F2A, 0x120}, {0x738E, 4}, {0x1DD16, 96}});
    return more;
}

}  // namespace

Seeds Image::seeds() const {
    if (bytes.empty()) {
        return {};
    }
    std::string seed;
    for (const Extent& extent : extents) {
        seed += bytes.substr(extent.at, extent.size);
    }
    return {seed};
}

/// An input that ends early cuts the image short there.
std::string Image::with(std::string_view input) const {
    std::string image = bytes;
    for (const Extent& extent : extents) {
        const std::size_t size = input.copy(&image[extent.at], extent.size);
        if (size < extent.size) {
            return image.substr(0, extent.at + size);
        }
        input.remove_prefix(size);
    }
    return image;
}

const Image& mega_drive_image() {
    static const Image image = [] {
        testing::MadeSonic made;
        made.put_first_act(packed_chunks());
        return Image{text_of(made.image), with_sonic_tables({{0x70000, 0x24}, {0x71000, 20}})};
    }();
    return image;
}

/// A routine counts as in place if it ends in `jr ra`.
const Image& n64_image() {
    static const Image made = [] {
        constexpr std::size_t animations = 0x4EC000;
        std::string image = testing::blank_cartridge("SME0", animations);
        for (std::size_t at = 0x1000; at < 0x110000; at += 4) {
            image.replace(at, 4, std::string_view("\x03\xE0\x00\x08", 4));
        }
        image.replace(0x8032D93C - 0x80245000, 4, big_endian({0x8033B170}));  // gMarioState
        image += big_endian({209, 0});
        for (int animation = 0; animation < 209; ++animation) {
            image += big_endian({0x700, 0x100});
        }
        image.resize(animations + 0x800);
        return Image{image, {{0, 0x40}, {animations, 0x800}}};
    }();
    return made;
}

const Image& savestate_image() {
    static const Image made = [] {
        testing::SavestateWriter state = testing::mario_in_a_yard();
        state.cpu.emplace();
        const auto ram = [](std::uint32_t address, std::uint32_t size) {
            return Extent{address % 0x800000 + std::uint32_t{testing::SavestateWriter::ram_offset}, size};
        };
        const testing::MarioVariables& at = testing::us_variables;
        return Image{state.bytes(),
                     {{0, 0x24},
                      ram(testing::in_yard::area, 0x400),
                      ram(at.area, 4),
                      ram(at.mario, 0xC8),
                      ram(at.surface_counts, 0x18),
                      {0xA0220C, 0x99C}}};
    }();
    return made;
}

const Image& real_sonic1_image() {
    static const Image image{real_image("LOCKSTEP_SONIC1_ROM"),
                             with_sonic_tables({{0x13200, 0x1F00}, {0x3C000, 0x30000}})};  // His code; the levels.
    return image;
}

const Image& real_sm64_image() {
    static const Image image{real_image("LOCKSTEP_SM64_ROM"),
                             {{0, 0x40}, {0xB000, 0x25000}, {0xE8560, 0x1000}, {0xFD000, 0x4000}, {0x4EC000, 0x800}}};
    return image;
}

Seeds real_manic_miner_files() {
    const std::string image = real_image("LOCKSTEP_MANIC_MINER_ROM");
    return image.empty() ? Seeds() : Seeds{image};
}

Seeds elf_files() {
    return {testing::stub_as_elf().file()};
}

Seeds kosinski_data() {
    return {text_of(packed_chunks())};
}

Seeds spectrum_recordings() {
    using testing::rzx_input;
    Seeds seeds;
    for (const bool is_packed : {false, true}) {
        testing::SpectrumRecorder recorder;
        recorder.play(" ", 8);
        const Bytes start = testing::rzx_snapshot(is_packed ? recorder.as_szx() : recorder.as_z80(), is_packed);
        const Bytes first = rzx_input(recorder.play("p", 10), is_packed);
        seeds.push_back(text_of(testing::rzx(testing::join({start, first, rzx_input(recorder.play("o ", 10))}))));
    }
    return seeds;
}

Seeds spectrum_files() {
    Bytes program(32768, 1);
    std::iota(program.begin(), program.begin() + 40, std::uint8_t{0xE0});
    Seeds seeds;
    for (const testing::Form& form : testing::forms_of(program)) {
        seeds.push_back(text_of(form.file));
    }

    using testing::join, testing::tape_block, testing::word;
    const Bytes header = tape_block(join({{0, 3}, Bytes(10, 'm'), word(4), word(65534), word(0)}));
    const Bytes data = tape_block({255, 1, 2, 3, 4});
    seeds.push_back(text_of(join({header, data})));
    // clang-format off
    seeds.push_back(text_of(join({
        {'Z', 'X', 'T', 'a', 'p', 'e', '!', 0x1A, 1, 20},
        {0x30, 2, 'h', 'i'}, {0x32, 5, 0, 1, 0, 2, 'm', 'm'}, {0x21, 1, 'g'}, {0x10, 0, 0}, header, {0x22},
        {0x11}, Bytes(12, 1), {8, 0, 0, 2, 0, 0, 7, 7}, {0x12, 1, 0, 1, 0}, {0x13, 1, 1, 0},
        {0x14, 1, 0, 1, 0, 8, 0, 0, 1, 0, 0, 7}, {0x15, 1, 0, 0, 0, 8, 1, 0, 0, 7}, {0x20, 1, 0}, {0x23, 1, 0},
        {0x24, 2, 0}, {0x25}, {0x28, 5, 0, 1, 1, 0, 1, 'a'}, {0x2A, 0, 0, 0, 0}, {0x31, 1, 1, 'a'}, {0x33, 1, 0, 0, 0},
        {0x19, 27, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 8, 0, 0, 0, 1, 2}, {0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 2, 0, 7},
        {0x35}, Bytes(16, 'c'), {1, 0, 0, 0, 7}, {0x10, 0, 0}, data})));
    // clang-format on
    return seeds;
}

Seeds binding_files() {
    write_file("z80.bin", "\x78\x81\xD8\xC9");                   // ld a,b; add a,c; ret c; ret
    write_file("m68000.bin", big_endian({0xD1504E75, 0x4E75}));  // add.w d0,(a0); rts
    write_file(
        "code.elf",  // jr ra; addu v0,a0,a1
        testing::ElfWriter{{{".text", 0x80001000, big_endian({0x03E00008, 0x00851021})}, {".bss", 0x80002000, {}, 64}},
                           {{"add", 0x80001000}, {"total", 0x80002000}}}
            .file());
    return {read_file("z80.toml"), read_file("m68000.toml"), read_file("vr4300.toml")};
}

Seeds mario_movies() {
    const std::vector<movies::Pad> pads{{0x8000, 0, 0}, {0x4000, 127, -128}, {0x00C0, 0, 0}, {0x2000, -7, 60}};
    const std::string movie = testing::m64(pads);
    return {movie, testing::m64(pads, 2, 2), gzip(movie), zipped({{"readme.txt", "A run"}, {"run.m64", movie}})};
}

Seeds sonic_movies() {
    return {testing::gmv("\x18\x01\x0F\x80\x02\xF0", 0x20, "63"), sonic_bk2(sonic_input_logs().front())};
}

Seeds sonic_input_logs() {
    return {testing::input_log(testing::mega_drive_key,
                               {"|..|...RA...|........|", "|.r|U......S|..L.....|", "|..|........|........|"})};
}

Seeds mario_input_logs() {
    return {testing::input_log(testing::n64_key,
                               {"|..|  127, -128,...........A......|", "|r.|    0,    5,U........Z........|"})};
}

std::string sonic_bk2(std::string_view log) {
    return zipped({{"Header.txt", testing::mega_drive_header}, {"Input Log.txt", std::string(log)}});
}

std::string mario_bk2(std::string_view log) {
    return zipped({{"Header.txt", testing::n64_header}, {"Input Log.txt", std::string(log)}});
}

}  // namespace lockstep::fuzz
