// Recognises a user's copy of Manic Miner, and makes its main loop ready to be called.
#include <algorithm>

#include <fmt/ranges.h>

#include "formats/checksum.hpp"
#include "manic_miner/machine/binding.hpp"
#include "manic_miner/machine/spectrum_file.hpp"
#include "manic_miner/whole_game/program.hpp"

namespace lockstep::games::manic_miner {
namespace {

using Bytes = std::span<const u8>;

constexpr std::string_view bug_byte = "Manic Miner (Bug-Byte)";

/// Some of the Bug-Byte release's code, known by its CRC-32.
struct Stretch {
    cpu::Address from;
    cpu::Address to;
    u32 crc;
    std::string_view name;

    bool is_intact(ConstRam ram) const { return crc_of(ram.subspan(from, to - from)) == crc; }
};

/// It holds no address of code, so it is the same wherever a release has it; and no other game has it.
constexpr Stretch crumble{35770, 35805, 0x37C0492A, "crumble"};

constexpr std::array routines{
    Stretch{34574, 34845, 0xA075A238, "main_loop"},
    Stretch{35388, 35445, 0x2B72890B, "breathe"},
    Stretch{35515, 35770, 0xE98F719C, "move_willy"},
    crumble,
    Stretch{35805, 35971, 0x948EFA78, "stand"},
    Stretch{35971, 36101, 0x7CA2A714, "step_sideways"},
    Stretch{36101, 36111, 0x229B26DE, "kill"},
    Stretch{36111, 36211, 0x0D1BBBBC, "move_horizontal_guardians"},
    Stretch{36211, 36266, 0x7E597AFC, "run_light_beam"},
    Stretch{36266, 36344, 0xA2C32223, "draw_horizontal_guardians"},
    Stretch{36344, 36469, 0x2151A290, "run_eugene"},
    Stretch{36469, 36593, 0x0BB57832, "run_skylabs"},
    Stretch{36593, 36707, 0x001F97B7, "run_vertical_guardians"},
    Stretch{36707, 36805, 0x670930CD, "collect_or_draw_items"},
    Stretch{36805, 36852, 0xBF6778DB, "enter_or_draw_portal"},
    Stretch{36852, 36904, 0x273E5A4D, "draw_sprite"},
    Stretch{37098, 37125, 0x844921F6, "add_to_score"},
    Stretch{37125, 37173, 0x5AF610A1, "animate_conveyor"},
    Stretch{37173, 37403, 0x372DA0D1, "run_kong_beast"},
    Stretch{37403, 37434, 0x02D48662, "touch_switch"},
    Stretch{37434, 37562, 0x7D9E033F, "mark_and_draw_willy"},
};

constexpr Stretch call_to_move_willy{34652, 34655, 0x6DA8AB7B, ""};
constexpr Stretch buffer_copies{34623, 34645, 0x3C09A212, "the two buffer copies (the host makes them)"};

/// These take most of a frame's time and have no effect on play. Each is jumped over, unless a hack has changed it.
constexpr std::array skipped{
    Stretch{34574, 34623, 0x5C681331, "drawing the spare lives"},
    buffer_copies,
    Stretch{34722, 34795, 0x2549AD5D, "the display"},
    Stretch{34801, 34837, 0x89856D6A, "the pause and quit keys"},
    Stretch{35413, 35442, 0xAA531A9C, "drawing the air bar"},
    Stretch{35556, 35583, 0x145ECB05, "the sound of a jump"},
    Stretch{35686, 35706, 0xCC850945, "the sound of a fall"},
    Stretch{37296, 37311, 0xFF796DD3, "the sound of the Kong Beast"},
};

bool is_as_released(std::vector<u8> memory) {
    constexpr u32 released = 0x130C0472;
    for (const Extent changing : changed_by_play) {
        std::fill_n(&memory[changing.at], changing.size, 0);
    }
    return crc_of(Bytes(memory).subspan(at::program)) == released;
}

std::vector<std::string_view> changed_routines(ConstRam ram) {
    std::vector<std::string_view> changed;
    for (const Stretch& code : routines) {
        if (!code.is_intact(ram)) {
            changed.push_back(code.name);
        }
    }
    return changed;
}

bool holds_the_game(Bytes memory) {
    return changed_routines(ConstRam(memory)).size() <= routines.size() / 2;
}

std::optional<std::size_t> find(const Stretch& code, Bytes bytes) {
    const std::size_t size = code.to - code.from;
    for (std::size_t offset = 0; offset + size <= bytes.size(); ++offset) {
        if (crc_of(bytes.subspan(offset, size)) == code.crc) {
            return offset;
        }
    }
    return {};
}

/// For memory in which the routines are not in place. Empty if it has no Manic Miner at all.
std::string name_other_release(Bytes memory) {
    const auto address = find(crumble, memory);
    if (!address) {
        return {};
    }
    return *address == crumble.from
               ? "Manic Miner, but with most of its routines changed or moved"
               : fmt::format("Manic Miner, but with its code moved by {} bytes, as in the Software Projects release",
                             static_cast<int>(*address) - static_cast<int>(crumble.from));
}

/// Returns only if nothing says that the file is meant for us.
void explain_refusal(const SpectrumFile& file) {
    if (const std::string release = name_other_release(file.memory); !release.empty()) {
        throw Error(release + "; expected the Bug-Byte release");
    }
    if (file.is_certain()) {
        throw Error(fmt::format("a ZX Spectrum {} (.{}) without Manic Miner in {}", file.kind, file.form,
                                file.kind == "tape" ? "its standard blocks" : "memory"));
    }
}

Binding bind_game(ConstRam ram) {
    Binding binding = bind_move_willy(at::move_willy, at::after_death);
    if (!call_to_move_willy.is_intact(ram)) {
        binding.routines.clear();
    }
    binding.frame = bind_main_loop(buffer_copies.is_intact(ram), at::end_of_play);
    binding.contents.push_back({at::program, {ram.begin() + at::program, ram.end()}});
    for (const Stretch& code : skipped) {
        if (code.is_intact(ram)) {
            constexpr u8 jump = 0xC3;
            binding.contents.push_back({code.from, {jump, wrap<u8>(code.to), wrap<u8>(code.to >> 8U)}});
            binding.stubbed_out.emplace_back(code.name);
        }
    }
    binding.stubbed_out.emplace_back("the music");
    for (const Stretch& code : routines) {
        binding.labels.emplace(code.from, code.name);
    }
    return binding;
}

/// Has the game's own code enter a few made-up caverns and play a frame in each. It must keep them where and how the
/// binding expects; what it then does with Willy is for the checks to compare.
void self_test(const Binding& binding) {
    const auto require = [](bool holds, std::string_view cause) {
        if (!holds) {
            throw Error(fmt::format("a modified Manic Miner that fails the self-test: {}", cause));
        }
    };
    const auto machine = cpu::open(binding.cpu, binding.regions);
    const Ram ram = ram_of(*machine);
    for (const std::uint64_t seed : {1U, 2U, 3U}) {
        Random random(seed);
        Cavern cavern = generate_world(random).as<Cavern>();
        cavern.air = most_air;
        for (const Contents& contents : binding.contents) {
            machine->load(contents.at, contents.bytes);
        }
        store_cavern(cavern, ram);
        ram[at::demo] = 0;
        machine->registers()[machine->architecture().stack_pointer] = at::stack_top;
        require(machine->call({.entry = at::enter_cavern, .exits = {&at::main_loop, 1}}).stop == cpu::Stop::exit,
                "entering a cavern does not lead to the main loop");
        require(read_lasting_screen(ram) == port::start(cavern).lasting,
                "it does not draw a cavern from the original's format");
        require(ram[at::doubled_y] == 2 * cavern.willy.y && ram[at::portal_attribute] == cavern.portal.attribute,
                "its variables are not where the original keeps them");

        Console console{*machine, World::of(cavern), cpu::default_budget};
        require(binding.frame->play(console, {}).completed(), "a pass of its main loop does not end");
    }
}

}  // namespace

std::string name_program(ConstRam ram) {
    if (!holds_the_game(ram)) {
        const std::string release = name_other_release(ram);
        return release.empty() ? "a program that is not Manic Miner" : release;
    }
    const std::vector<std::string_view> changed = changed_routines(ram);
    return changed.empty() ? std::string(bug_byte)
                           : fmt::format("{}, modified in {}", bug_byte, fmt::join(changed, ", "));
}

Binding with_nothing_skipped(Binding binding) {
    binding.contents.resize(1);
    binding.stubbed_out.clear();
    binding.frame = bind_main_loop(false, at::end_of_music);
    return binding;
}

std::optional<Rom> recognise(Bytes bytes) {
    std::optional<SpectrumFile> file = read_spectrum_file(bytes, holds_the_game);
    if (!file) {
        if (constexpr std::size_t longest_search = 400'000; bytes.size() <= longest_search && find(crumble, bytes)) {
            throw Error(
                fmt::format("part of Manic Miner, but its {} bytes are no whole snapshot or tape, nor a raw image "
                            "of 32768, 49152 or 65536 bytes",
                            bytes.size()));
        }
        return {};
    }
    const ConstRam ram(file->memory);
    if (!holds_the_game(ram)) {
        explain_refusal(*file);
        return {};
    }

    Rom rom{.kind = file->kind,
            .title = std::string(bug_byte),
            .unmodified = is_as_released(file->memory),
            .facts = {{"revision", "Bug-Byte"}, {"form", file->form}, {"byte_order", "little-endian"}},
            .warnings = std::move(file->warnings),
            .binding = std::make_shared<const Binding>(bind_game(ram))};
    if (file->form == "rzx") {
        rom.facts.push_back({"recorded_keys", "not read"});
    }
    if (!rom.unmodified) {
        const std::vector<std::string_view> changed = changed_routines(ram);
        rom.warnings.push_back(changed.empty() ? "modified, though not in the routines that play a cavern"
                                               : fmt::format("modified, in {}", fmt::join(changed, ", ")));
    }
    self_test(*rom.binding);
    rom.whole = whole_original(ram);
    offer_caverns(rom, std::move(file->memory));
    return rom;
}

}  // namespace lockstep::games::manic_miner
