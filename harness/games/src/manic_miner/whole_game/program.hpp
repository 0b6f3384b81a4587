// What playing needs to know of a whole program: the Bug-Byte release, or our own tiny one.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "manic_miner/machine/memory_map.hpp"

namespace lockstep::games::manic_miner {

/// A place where the program has just read the controls into a register, and which of its bits stand for each button.
struct KeyReading {
    cpu::Address after;
    std::string_view in_register;
    u8 at_rest;
    u8 left;
    u8 right;
    u8 jump;
};

/// The addresses that bound a pass of the main loop.
struct MainLoop {
    cpu::Address begin;
    cpu::Address alive;  ///< What follows it cannot change the fields.
    cpu::Address dead;
    cpu::Address exited;
    cpu::Address quit;
};

struct Program {
    std::string title;
    std::vector<u8> memory;    ///< 64K. The first 16K are zeros, unless the user's copy has the Spectrum's ROM.
    std::vector<Extent> code;  ///< A recording's snapshot must have the same bytes here.
    cpu::Address entry = 0;
    MainLoop loop{};
    std::vector<KeyReading> key_readings;
    std::map<std::string, cpu::Address, std::less<>> labels;
    /// By name: the buttons of each of the screen's frames from the entry on, as in Input.
    std::map<std::string, std::vector<u8>> demos;
};

std::shared_ptr<const WholeProgram> whole_original(ConstRam ram);
std::shared_ptr<const WholeProgram> playable(Program program);

}  // namespace lockstep::games::manic_miner
