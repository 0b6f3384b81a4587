// The whole of Super Mario 64 on an emulated CPU, with no threads, interrupts, sound or picture.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "formats/movies/controller.hpp"
#include "sm64/machine/program.hpp"

namespace lockstep::games::sm64 {

/// A routine or variable, by the decompilation's name and by where each release has it.
struct Symbol {
    std::string_view name;
    cpu::Address us;
    cpu::Address jp;
};

/// A whole program: a cartridge, a complete ELF file, or our stub.
struct Build {
    std::string title;              ///< `Super Mario 64 (US)`
    char country = 'E';             ///< As in the header: E or J.
    std::vector<std::uint8_t> rom;  ///< Big-endian.
    /// An ELF file's or the stub's. A cartridge has none, and is laid out as its release.
    std::optional<Symbols> symbols;

    std::optional<cpu::Address> find(const Symbol& symbol) const {
        return symbols ? symbols->find(symbol.name) : country == 'J' ? symbol.jp : symbol.us;
    }
    /// Throws Error if there is none.
    cpu::Address at(const Symbol& symbol) const { return symbols ? symbols->at(symbol.name) : find(symbol).value(); }
};

/// Our own tiny game, which roms_stub/sm64/whole_game.s describes.
std::shared_ptr<const Build> stub_build();

/// The first four arguments of a call.
using Arguments = std::array<std::uint32_t, 4>;

/// Unicorn is far slower, and is there to check the interpreter by. It cannot `watch`, and ends where Mupen goes on.
enum class Emulator { interpreter, unicorn };

class GameConsole {
public:
    /// Powers on, and stops before the first frame. Throws Error if the build does not get that far.
    explicit GameConsole(std::shared_ptr<const Build> build, Emulator emulator = Emulator::interpreter);
    /// With this memory in place of powering on, and no script. It needs no `rom` until the game reads the cartridge.
    GameConsole(std::shared_ptr<const Build> build, std::span<const std::uint8_t> ram);
    ~GameConsole();

    const Build& build() const;
    /// 8 MB at 0x80000000. Data may be changed through this, but code only through `load`.
    cpu::Memory& memory();
    const cpu::Memory& memory() const;
    void load(cpu::Address address, std::span<const std::uint8_t> bytes);
    /// The chip that keeps the saved games. It starts as zeroes.
    std::span<std::uint8_t, 512> eeprom();

    /// From now on, and through resets.
    void round_as_wii_vc();
    port::Rounding rounding() const;

    /// As Mupen does it: off and on again, which only the EEPROM survives. Watches stay.
    void reset();

    /// One pass of the game loop. As WholeGame::step.
    Outcome play(const movies::Pad& pad);
    /// Between frames. Gives v0, or throws Error if the routine does not return.
    std::uint32_t call(cpu::Address routine, const Arguments& arguments = {});
    /// Between frames. Takes a thread from any instruction to `stop`, and leaves its registers as they are there.
    /// Throws Error if it does not get that far.
    void run_until(cpu::Registers& registers, cpu::Address pc, cpu::Address stop);
    /// Whether the host runs this routine in place of the game's code.
    bool stands_in_for(cpu::Address routine) const;
    /// The level script's next command, which the game loop keeps in a local variable.
    cpu::Address script() const;
    void set_script(cpu::Address command);

    /// From now on, tells of each call of the routine as it begins, and as it returns with v0. Either may be empty.
    void watch(cpu::Address routine, std::function<void(const Arguments&)> entered,
               std::function<void(std::uint32_t result)> returned = {});
    /// As a watched call begins, its first two arguments, if they are floats.
    std::array<float, 2> float_arguments() const;

    std::string save() const;
    void restore(std::string_view snapshot);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace lockstep::games::sm64
