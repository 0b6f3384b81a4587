#include <numeric>

#include "formats/file.hpp"
#include "fuzz/seeds.hpp"
#include "support/mario_images.hpp"
#include "support/outside_files.hpp"
#include "support/sonic_images.hpp"
#include "support/spectrum_images.hpp"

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
std::vector<Extent> sonic_tables() {
    return {{0x100, 0x90}, {0x15136, 0x60}, {0x15274, 0x60}, {0x4102, 24}, {0x5F2A, 0x120}, {0x738E, 4}, {0x1DD16, 96}};
}

std::vector<Extent> n64_tables() {
    return {{0, 0x40}, {0x3C, 4}, {0x4EC000, 16}, {0x4EC000, 0x800}};
}

/// The header, the list of sections, and the symbols, which come last but for their names.
Seed elf_seed(std::string file, std::uint32_t symbol_bytes) {
    const std::uint32_t sections = games::sm64::word_at(bytes_of(file), 32);
    const auto rest = static_cast<std::uint32_t>(file.size()) - sections;
    return {.bytes = std::move(file), .hot = {{0, 52}, {sections, rest}, {sections - symbol_bytes, symbol_bytes}}};
}

Seeds spectrum_seeds(const Bytes& program) {
    Seeds seeds;
    for (const testing::Form& form : testing::forms_of(program)) {
        const auto size = static_cast<std::uint32_t>(form.file.size());
        seeds.push_back({.bytes = text_of(form.file), .hot = {{0, 64}, {size - 8, 8}, {0, size}}});
    }
    return seeds;
}

}  // namespace

Seeds elf_files() {
    const testing::ElfWriter elf = testing::stub_as_elf();
    return {elf_seed(elf.file(), static_cast<std::uint32_t>(32 * elf.symbols.size()))};
}

Seeds mega_drive_cartridges() {
    testing::MadeSonic made;
    made.put_first_act(packed_chunks());
    Seed plain{.bytes = text_of(made.image), .words = {"ghz1"}, .hot = sonic_tables()};
    plain.hot.insert(plain.hot.end(), {{0x70000, 0x24}, {0x70010, 8}, {0x71000, 20}, {0x1DD1E, 4}});
    Seeds seeds(3, plain);
    seeds[1].bytes = text_of(testing::byte_swapped(made.image));
    seeds[2].bytes = text_of(testing::as_smd(made.image));
    seeds[2].hot = {{0, 0x300}, {0x2280, 0x50}};
    return seeds;
}

Seeds kosinski_data() {
    return {{text_of(packed_chunks())}};
}

/// A routine counts as in place if it ends in `jr ra`.
Seeds n64_cartridges() {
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
    Seeds seeds;
    for (const std::size_t flip : {0U, 1U, 3U}) {
        seeds.push_back({.bytes = testing::reordered(image, flip), .hot = n64_tables()});
    }
    return seeds;
}

Seeds spectrum_files() {
    Bytes program(32768, 1);
    std::iota(program.begin(), program.begin() + 40, std::uint8_t{0xE0});
    Seeds seeds = spectrum_seeds(program);

    using testing::join, testing::tape_block, testing::word;
    const Bytes header = tape_block(join({{0, 3}, Bytes(10, 'm'), word(4), word(65534), word(0)}));
    const Bytes data = tape_block({255, 1, 2, 3, 4});
    seeds.push_back({text_of(join({header, data}))});
    // clang-format off
    seeds.push_back({text_of(join({
        {'Z', 'X', 'T', 'a', 'p', 'e', '!', 0x1A, 1, 20},
        {0x30, 2, 'h', 'i'}, {0x32, 5, 0, 1, 0, 2, 'm', 'm'}, {0x21, 1, 'g'}, {0x10, 0, 0}, header, {0x22},
        {0x11}, Bytes(12, 1), {8, 0, 0, 2, 0, 0, 7, 7}, {0x12, 1, 0, 1, 0}, {0x13, 1, 1, 0},
        {0x14, 1, 0, 1, 0, 8, 0, 0, 1, 0, 0, 7}, {0x15, 1, 0, 0, 0, 8, 1, 0, 0, 7}, {0x20, 1, 0}, {0x23, 1, 0},
        {0x24, 2, 0}, {0x25}, {0x28, 5, 0, 1, 1, 0, 1, 'a'}, {0x2A, 0, 0, 0, 0}, {0x31, 1, 1, 'a'}, {0x33, 1, 0, 0, 0},
        {0x19, 27, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 8, 0, 0, 0, 1, 2}, {0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 2, 0, 7},
        {0x35}, Bytes(16, 'c'), {1, 0, 0, 0, 7}, {0x10, 0, 0}, data}))});
    // clang-format on
    return seeds;
}

Seeds real_sonic1() {
    std::string image = real_image("LOCKSTEP_SONIC1_ROM");
    if (image.empty()) {
        return {};
    }
    Seed seed{.bytes = std::move(image), .hot = sonic_tables()};
    seed.hot.insert(seed.hot.end(), {{0x13200, 0x2600}, {0x3C000, 0x30000}});  // His code; the levels.
    return {seed};
}

Seeds real_sm64() {
    std::string image = real_image("LOCKSTEP_SM64_ROM");
    if (image.starts_with("\177ELF")) {
        return {elf_seed(std::move(image), 0x100000)};
    }
    if (image.empty()) {
        return {};
    }
    Seed seed{.bytes = std::move(image), .hot = n64_tables()};
    seed.hot.insert(seed.hot.end(), {{0xB000, 0x25000}, {0xFD000, 0x4000}, {0xE8560, 0x1000}});  // Code, and data.
    return {seed};
}

Seeds real_manic_miner() {
    const std::string image = real_image("LOCKSTEP_MANIC_MINER_ROM");
    if (image.empty()) {
        return {};
    }
    const Rom rom = find_game("manic-miner").recognise(bytes_of(image)).value();
    Seeds seeds = spectrum_seeds(rom.binding->contents.front().bytes);
    Seed& raw = seeds.back();
    raw.hot = {{1600, 3300}, {0x3000 + 512, 256}, {0x4000 + 512, 256}, {0x7C00 + 512, 256}};  // Code, and caverns.
    raw.words = {"0", "4", "19"};
    seeds.insert(seeds.end(), 8, Seed(raw));
    return seeds;
}

}  // namespace lockstep::fuzz
