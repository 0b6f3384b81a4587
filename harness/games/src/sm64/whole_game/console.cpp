#include "console.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include <fmt/format.h>

#include "cpu/interpreter.hpp"
#include "model/error.hpp"
#include "replacements.hpp"

namespace lockstep::games::sm64 {
namespace {
namespace game_loop {

constexpr Symbol zeroes_start{"_mainSegmentNoloadStart", 0x8033A580, 0x80339210};
constexpr Symbol zeroes_end{"_mainSegmentNoloadEnd", 0x80367460, 0x803660F0};
constexpr Symbol stack{"gThread5Stack", 0x80204E00, 0x80205200};
constexpr Symbol timer{"gGlobalTimer", 0x8032D5D4, 0x8032C694};
constexpr Symbol pads{"gControllerPads", 0x8033AFF8, 0x80339C88};
constexpr Symbol mario{"gMarioStates", 0x8033B170, 0x80339E00};
constexpr Symbol mario_pointer{"gMarioState", 0x8032D93C, 0x8032C9D8};

/// What the game's threads call before the loop.
constexpr auto start_up = std::to_array<Symbol>({
    {"alloc_pool", 0x802462E0, 0x802462E0},
    {"load_engine_code_segment", 0x80278974, 0x802783C4},
    {"setup_game_memory", 0x80248964, 0x80248934},
    {"init_controllers", 0x80248824, 0x802487F4},
    {"save_file_load_all", 0x802799DC, 0x8027942C},
    {"render_init", 0x80247F08, 0x80247ED8},
});
constexpr Symbol segmented_to_virtual{"segmented_to_virtual", 0x80277F50, 0x802779A0};
/// The loop. The last takes the script's command, and gives the next.
constexpr auto frame = std::to_array<Symbol>({
    {"select_gfx_pool", 0x80247FDC, 0x80247FAC},
    {"read_controller_inputs", 0x80248638, 0x80248608},
    {"level_script_execute", 0x803805C8, 0x803805C8},
});

constexpr cpu::Address first_script = 0x10000000;  ///< Segmented.
constexpr std::uint32_t stack_top = 0x1FC0;        ///< Under the loop's own frame.
/// Loading a level takes about a twentieth of this.
constexpr std::uint64_t budget = 250'000'000;
/// Of a stop in the host, so that no frame is long for its stops either.
constexpr std::uint64_t stop_cost = 50;

// The boot code copies a megabyte from past itself to the address in the header.
constexpr std::size_t boot_address = 8;
constexpr std::size_t boot_size = 0x1000;
constexpr std::size_t booted_size = 0x100000;

constexpr cpu::Region ram = cpu::Interpreter::ram;

/// Whether the routine before it ends here, but for padding.
bool starts_routine(const cpu::Memory& memory, cpu::Address address) {
    constexpr std::uint32_t jr_ra = 0x03E00008;
    for (int padding = 0; padding < 8; ++padding, address -= 4) {
        if (memory.read<std::uint32_t>(address - 8) == jr_ra) {
            return true;
        }
        if (memory.read<std::uint32_t>(address - 4) != 0) {
            break;
        }
    }
    return false;
}

std::string describe(const cpu::Result& result) {
    if (result.stop == cpu::Stop::budget) {
        return fmt::format("it is still running at 0x{:08X} after {} instructions", result.at, budget);
    }
    return fmt::format("{} at 0x{:08X}", result.cause, result.at);
}

}  // namespace game_loop
}  // namespace

struct GameConsole::Parts {
    struct Watch {
        std::function<void(const Arguments&)> entered;
        std::function<void(std::uint32_t)> returned;
    };
    struct Breakpoint {
        const Replacement* replacement = nullptr;
        std::vector<Watch> watches;
    };
    /// A watched call that has yet to return.
    struct OpenCall {
        cpu::Address to;
        cpu::Address stack;
        const Breakpoint* routine;
    };

    Parts(std::shared_ptr<const Build> given, Emulator emulator)
        : build(std::move(given)), processor(open_processor(emulator)), replaced(replacements(emulator)) {
        std::ranges::transform(game_loop::frame, frame.begin(), [&](const Symbol& step) { return build->at(step); });
        for (const Replacement& replacement : replaced) {
            if (const auto address = build->find(replacement.routine)) {
                breakpoint_at(*address).replacement = &replacement;
            }
        }
    }

    Breakpoint& breakpoint_at(cpu::Address address) {
        const auto [place, is_new] = breakpoints.try_emplace(address);
        if (is_new) {
            processor->stop_at(address);
        }
        return place->second;
    }

    void tell_of_returns(cpu::Address pc) {
        while (!open_calls.empty() && open_calls.back().to == pc &&
               open_calls.back().stack == processor->get(Processor::sp)) {
            const Breakpoint& routine = *open_calls.back().routine;
            open_calls.pop_back();
            for (const Watch& watch : routine.watches) {
                if (watch.returned) {
                    watch.returned(processor->get(Processor::v0));
                }
            }
        }
    }

    void tell_of_entry(const Breakpoint& routine) {
        for (const Watch& watch : routine.watches) {
            if (watch.entered) {
                watch.entered({processor->get(Processor::a0), processor->get(Processor::a1),
                               processor->get(Processor::a2), processor->get(Processor::a3)});
            }
        }
        const cpu::Address to = processor->get(Processor::ra);
        if (std::ranges::any_of(routine.watches, [](const Watch& watch) { return watch.returned != nullptr; })) {
            breakpoint_at(to);
            open_calls.push_back({to, processor->get(Processor::sp), &routine});
        }
    }

    cpu::Result go_on_from(cpu::Address pc) {
        const Breakpoint& breakpoint = breakpoints[pc];
        tell_of_entry(breakpoint);
        hardware.budget -= std::min(hardware.budget, game_loop::stop_cost);
        if (breakpoint.replacement == nullptr) {
            return processor->resume(pc, hardware.budget);
        }
        try {
            processor->set(Processor::v0, breakpoint.replacement->run(hardware));
        } catch (const std::out_of_range&) {
            return {.stop = cpu::Stop::trap,
                    .at = pc,
                    .cause = fmt::format("a call of {} on what is not memory", breakpoint.replacement->routine.name)};
        }
        return processor->run(processor->get(Processor::ra), hardware.budget);
    }

    /// Stop::returned if it gets there.
    cpu::Result run_until(const cpu::Registers& registers, cpu::Address pc, cpu::Address stop) {
        processor->set_registers(registers);
        open_calls.clear();
        cpu::Result result = processor->run(pc, hardware.budget);
        while (result.stop == cpu::Stop::exit) {
            tell_of_returns(result.at);
            if (result.at == stop) {
                return {};
            }
            result = go_on_from(result.at);
        }
        return result;
    }

    /// Every call starts with the same registers, so memory is all that there is to save.
    cpu::Result run(cpu::Address routine, const Arguments& arguments) {
        cpu::Registers registers{};
        std::ranges::transform(cpu::architecture(cpu::Kind::vr4300).registers, registers.begin(),
                               &cpu::Register::initial);
        std::ranges::copy(arguments, registers.begin() + Processor::a0);
        registers[Processor::sp] = stack;
        registers[Processor::ra] = Processor::return_address;
        return run_until(registers, routine, Processor::return_address);
    }

    std::uint32_t call(cpu::Address routine, const Arguments& arguments = {}) {
        hardware.budget = game_loop::budget;
        const cpu::Result result = run(routine, arguments);
        processor->take_passed_trap();
        if (result.stop != cpu::Stop::returned) {
            throw Error(fmt::format("the routine at 0x{:08X} of {} does not return: {}", routine, build->title,
                                    game_loop::describe(result)));
        }
        return processor->get(Processor::v0);
    }

    /// A cartridge has no symbols, so all that can be asked is whether it fits its release's.
    void require_in_place(const Symbol& symbol, bool fits) const {
        if (!build->symbols && !fits) {
            throw Error(fmt::format("{} is not where the release has it", symbol.name));
        }
    }

    cpu::Address routine(const Symbol& symbol) const {
        const cpu::Address address = build->at(symbol);
        require_in_place(symbol, build->symbols || game_loop::starts_routine(processor->memory(), address));
        return address;
    }

    cpu::Address variable(const Symbol& symbol) const {
        const cpu::Address address = build->at(symbol);
        if (!processor->memory().contains(address, 4)) {
            throw Error(fmt::format("{} is at 0x{:08X}, outside the console's memory", symbol.name, address));
        }
        return address;
    }

    void boot() {
        using namespace game_loop;
        const std::span<const std::uint8_t> rom = build->rom;
        const auto booted = rom.subspan(std::min(boot_size, rom.size()));
        const cpu::Address entry = booted.empty() ? 0 : word_at(rom, boot_address);
        if (!processor->memory().contains(entry, booted_size)) {
            throw Error(fmt::format("its header has it start at 0x{:08X}, outside the console's memory", entry));
        }
        processor->load(entry, booted.first(std::min(booted_size, booted.size())));
        const cpu::Address first = variable(zeroes_start);
        const cpu::Address last = std::max(first, variable(zeroes_end));
        processor->load(first, std::vector<std::uint8_t>(std::min(last - first, ram.size - first % ram.size)));
    }

    void power_on() {
        boot();
        if (!build->symbols) {
            const auto mario = processor->memory().read<std::uint32_t>(variable(game_loop::mario_pointer));
            require_in_place(game_loop::mario, mario == build->at(game_loop::mario));
            for (const Replacement& replacement : replaced) {
                if (build->at(replacement.routine) > word_at(build->rom, game_loop::boot_address)) {  // No overlay.
                    routine(replacement.routine);
                }
            }
        }
        for (const Symbol& step : game_loop::start_up) {
            call(routine(step));
        }
        script = call(routine(game_loop::segmented_to_virtual), {game_loop::first_script});
        std::ranges::for_each(game_loop::frame, [&](const Symbol& step) { routine(step); });
    }

    std::shared_ptr<const Build> build;
    std::unique_ptr<Processor> processor;
    Hardware hardware{*processor, build->rom};
    std::vector<Replacement> replaced;
    std::unordered_map<cpu::Address, Breakpoint> breakpoints;
    std::vector<OpenCall> open_calls;

    cpu::Address stack = variable(game_loop::stack) + game_loop::stack_top;
    cpu::Address timer = variable(game_loop::timer);
    cpu::Address pads = variable(game_loop::pads);
    std::array<cpu::Address, game_loop::frame.size()> frame{};
    cpu::Address script = 0;
    port::Rounding rounding = port::Rounding::nearest;
};

GameConsole::GameConsole(std::shared_ptr<const Build> build, Emulator emulator)
    : parts_(std::make_unique<Parts>(std::move(build), emulator)) {
    parts_->power_on();
}

GameConsole::GameConsole(std::shared_ptr<const Build> build, std::span<const std::uint8_t> ram)
    : parts_(std::make_unique<Parts>(std::move(build), Emulator::interpreter)) {
    load(game_loop::ram.at, ram);
}

GameConsole::~GameConsole() = default;

const Build& GameConsole::build() const {
    return *parts_->build;
}

cpu::Memory& GameConsole::memory() {
    return parts_->processor->memory();
}

const cpu::Memory& GameConsole::memory() const {
    return parts_->processor->memory();
}

void GameConsole::load(cpu::Address address, std::span<const std::uint8_t> bytes) {
    parts_->processor->load(address, bytes);
}

std::span<std::uint8_t, 512> GameConsole::eeprom() {
    return parts_->hardware.eeprom;
}

void GameConsole::round_as_wii_vc() {
    parts_->processor->narrow_toward_zero();
    parts_->rounding = port::Rounding::wii_vc;
}

port::Rounding GameConsole::rounding() const {
    return parts_->rounding;
}

void GameConsole::reset() {
    load(game_loop::ram.at, std::vector<std::uint8_t>(game_loop::ram.size));
    parts_->power_on();
}

Outcome GameConsole::play(const movies::Pad& pad) {
    Parts& parts = *parts_;
    memory().write(parts.pads, pad.buttons);
    memory().write(parts.pads + 2, pad.x);
    memory().write(parts.pads + 3, pad.y);
    parts.hardware.budget = game_loop::budget;
    for (const cpu::Address routine : parts.frame) {
        const cpu::Result result = parts.run(routine, {routine == parts.frame.back() ? parts.script : 0});
        if (result.stop != cpu::Stop::returned) {
            parts.processor->take_passed_trap();
            const std::string_view stopped = result.stop == cpu::Stop::trap ? exits::trap : exits::out_of_scope;
            return {result.stop == cpu::Stop::budget ? exits::budget : stopped, game_loop::describe(result)};
        }
    }
    parts.script = parts.processor->get(Processor::v0);
    memory().write(parts.timer, memory().read<std::uint32_t>(parts.timer) + 1);
    const std::optional<cpu::Result> passed = parts.processor->take_passed_trap();
    return {.cause = passed ? game_loop::describe(*passed) : ""};
}

std::uint32_t GameConsole::call(cpu::Address routine, const Arguments& arguments) {
    return parts_->call(routine, arguments);
}

void GameConsole::run_until(cpu::Registers& registers, cpu::Address pc, cpu::Address stop) {
    parts_->breakpoint_at(stop);
    parts_->hardware.budget = game_loop::budget;
    const cpu::Result result = parts_->run_until(registers, pc, stop);
    parts_->processor->take_passed_trap();
    if (result.stop != cpu::Stop::returned) {
        throw Error(fmt::format("{} does not get from 0x{:08X} to 0x{:08X}: {}", build().title, pc, stop,
                                game_loop::describe(result)));
    }
    registers = parts_->processor->registers();
}

bool GameConsole::stands_in_for(cpu::Address routine) const {
    const auto found = parts_->breakpoints.find(routine);
    return found != parts_->breakpoints.end() && found->second.replacement != nullptr;
}

cpu::Address GameConsole::script() const {
    return parts_->script;
}

void GameConsole::set_script(cpu::Address command) {
    parts_->script = command;
}

void GameConsole::watch(cpu::Address routine, std::function<void(const Arguments&)> entered,
                        std::function<void(std::uint32_t result)> returned) {
    parts_->breakpoint_at(routine).watches.push_back({std::move(entered), std::move(returned)});
}

std::array<float, 2> GameConsole::float_arguments() const {
    const cpu::Registers registers = parts_->processor->registers();
    return {std::bit_cast<float>(registers[Processor::f12]), std::bit_cast<float>(registers[Processor::f14])};
}

// The script's command, the EEPROM, and memory. Few builds use its upper half, which is left off while it is blank.
std::string GameConsole::save() const {
    auto ram = memory().bytes(game_loop::ram.at, game_loop::ram.size);
    const auto upper = ram.last(ram.size() / 2);
    if (upper.front() == 0 && std::equal(upper.begin() + 1, upper.end(), upper.begin())) {
        ram = ram.first(upper.size());
    }
    std::array<std::uint8_t, 4> command{};
    memory().encode(parts_->script, command);
    std::string snapshot;
    for (const auto part :
         std::initializer_list<std::span<const std::uint8_t>>{command, parts_->hardware.eeprom, ram}) {
        snapshot.append(reinterpret_cast<const char*>(part.data()), part.size());
    }
    return snapshot;
}

void GameConsole::restore(std::string_view snapshot) {
    const std::span bytes(reinterpret_cast<const std::uint8_t*>(snapshot.data()), snapshot.size());
    const std::size_t header = 4 + eeprom().size();
    const std::uint32_t half = game_loop::ram.size / 2;
    if (bytes.size() != header + half && bytes.size() != header + game_loop::ram.size) {
        throw Error(fmt::format("{} bytes are no snapshot of {}", bytes.size(), build().title));
    }
    parts_->script = word_at(bytes, 0);
    std::ranges::copy(bytes.subspan(4, eeprom().size()), eeprom().begin());
    load(game_loop::ram.at, bytes.subspan(header));
    if (bytes.size() == header + half) {
        load(game_loop::ram.at + half, std::vector<std::uint8_t>(half));
    }
}

}  // namespace lockstep::games::sm64
