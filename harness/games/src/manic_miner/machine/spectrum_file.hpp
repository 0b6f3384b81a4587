// ZX Spectrum snapshots, recordings, tapes and raw memory, recognised by content.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/movies/rzx.hpp"
#include "model/field.hpp"

namespace lockstep::games::manic_miner {

/// How a machine can change what is in its 64K.
enum class Paging {
    none,
    as_128k,  ///< By a port with bits 15 and 1 clear. It has the usual pages in place now.
    other,
};

struct SpectrumFile {
    std::string kind;                  ///< As Rom::kind.
    std::string form;                  ///< `raw`, `z80`, `sna`, `szx`, `rzx`, `tap` or `tzx`.
    std::vector<std::uint8_t> memory;  ///< 64K, as a 48K Spectrum would have it, with a blank ROM.
    std::vector<std::string> warnings;

    // Only a snapshot has these.
    std::vector<NamedValue> registers;  ///< By the names of cpu::Architecture.
    std::uint16_t pc = 0;
    Paging paging = Paging::none;

    /// Raw memory and .sna have nothing but their size to tell them by.
    bool is_certain() const { return form != "raw" && form != "sna"; }
};

/// A tape may have several programs, and a recording several snapshots. This knows the right one by its 64K.
using IsWanted = std::function<bool(std::span<const std::uint8_t> memory)>;

/// Nothing if the bytes are none of these. Throws Error if they are one, but are damaged or cut short.
std::optional<SpectrumFile> read_spectrum_file(std::span<const std::uint8_t> bytes, const IsWanted& is_wanted);

/// One that is not external. Throws Error if it is damaged.
SpectrumFile read_recorded_snapshot(const movies::rzx::Snapshot& snapshot);

}  // namespace lockstep::games::manic_miner
