// What the readers of snapshots and of tapes share.
#pragma once

#include <string_view>

#include <libspectrum.h>

#include "manic_miner/machine/memory_map.hpp"
#include "manic_miner/machine/spectrum_file.hpp"

namespace lockstep::games::manic_miner {

using Bytes = std::span<const u8>;

inline constexpr std::size_t page_size = 16384;
inline constexpr std::size_t ram_size = 3 * page_size;
inline constexpr std::size_t program_size = address_space - at::program;

/// Nothing for a file of another form.
std::optional<SpectrumFile> read_tape(Bytes bytes, const IsWanted& is_wanted);

bool starts_with(Bytes bytes, std::string_view signature);
std::size_t word_in(Bytes bytes, std::size_t offset);

void start_libspectrum();
/// Throws Error, with libspectrum's own complaint.
void check(libspectrum_error error, std::string_view form);

}  // namespace lockstep::games::manic_miner
