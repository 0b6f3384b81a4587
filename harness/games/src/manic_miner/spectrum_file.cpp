#include "manic_miner/spectrum_file.hpp"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <functional>
#include <memory>
#include <numeric>
#include <string_view>

#include <fmt/format.h>
#include <libspectrum.h>

#include "manic_miner/memory_map.hpp"

namespace lockstep::games::manic_miner {
namespace {

using Bytes = std::span<const u8>;

constexpr std::size_t page_size = 16384;
constexpr std::size_t ram_size = 3 * page_size;
constexpr std::size_t program_size = address_space - at::program;

std::size_t word_in(Bytes bytes, std::size_t offset) {
    return bytes[offset] + 256U * bytes[offset + 1];
}

/// libspectrum reports through a global function.
thread_local std::array<char, 200> last_complaint;

void start_libspectrum() {
    [[maybe_unused]] static const libspectrum_error started = [] {
        libspectrum_error_function = [](libspectrum_error /*error*/, const char* format, va_list arguments) {
            std::vsnprintf(last_complaint.data(), last_complaint.size(), format, arguments);
            return LIBSPECTRUM_ERROR_NONE;
        };
        return libspectrum_init();
    }();
}

void check(libspectrum_error error, std::string_view form) {
    if (error != LIBSPECTRUM_ERROR_NONE) {
        throw Error(fmt::format("a .{} file that is damaged or cut short ({})", form, last_complaint.data()));
    }
}

/// The size of .z80 data once its runs (ED ED count byte) are expanded; 0 if it ends inside one.
std::size_t expanded_size(Bytes packed) {
    std::size_t size = 0;
    while (!packed.empty()) {
        const bool run = packed.size() >= 2 && packed[0] == 0xED && packed[1] == 0xED;
        if (run && packed.size() < 4) {
            return 0;
        }
        size += run ? packed[2] : 1;
        packed = packed.subspan(run ? 4 : 1);
    }
    return size;
}

/// A .z80 file has no signature, and libspectrum trusts the lengths in it, so they are all added up first.
bool is_z80(Bytes bytes) {
    constexpr std::size_t header = 30;
    if (bytes.size() < header + 4) {
        return false;
    }
    if (word_in(bytes, 6) != 0) {  // Version 1.
        constexpr std::array<u8, 4> end_mark{0x00, 0xED, 0xED, 0x00};
        const Bytes data = bytes.subspan(header);
        return bit_is_set(bytes[12], 5) ? std::ranges::equal(data.last(4), end_mark) &&
                                              expanded_size(data.first(data.size() - 4)) == ram_size
                                        : data.size() == ram_size;
    }
    const std::size_t more_header = word_in(bytes, header);
    if (more_header != 23 && more_header != 54 && more_header != 55) {
        return false;
    }
    std::size_t offset = header + 2 + more_header;
    do {
        const bool has_header = offset + 3 <= bytes.size();
        const bool packed = has_header && word_in(bytes, offset) != 0xFFFF;
        const std::size_t size = packed ? word_in(bytes, offset) : page_size;
        if (offset + 3 + size > bytes.size() ||
            (packed && expanded_size(bytes.subspan(offset + 3, size)) != page_size)) {
            throw Error(fmt::format("a .z80 snapshot whose page at byte {} is damaged or cut short", offset));
        }
        offset += 3 + size;
    } while (offset < bytes.size());
    return true;
}

bool is_sna(Bytes bytes) {
    return bytes.size() == 49'179 || bytes.size() == 131'103 || bytes.size() == 147'487;
}

bool is_tzx(Bytes bytes) {
    constexpr std::string_view signature = "ZXTape!\x1A";
    return bytes.size() >= signature.size() && std::ranges::equal(bytes.first(signature.size()), signature);
}

// A tape block is a flag, the data, and a byte that makes them all XOR to zero.
constexpr std::size_t header_block_size = 19;

bool sums_to_zero(Bytes block) {
    return std::accumulate(block.begin(), block.end(), 0, std::bit_xor()) == 0;
}

/// It starts with a header, or with the whole program and no header.
bool is_tap(Bytes bytes) {
    if (bytes.size() < 2) {
        return false;
    }
    const std::size_t size = word_in(bytes, 0);
    return (size == header_block_size || size == program_size + 2) && bytes.size() >= 2 + size &&
           sums_to_zero(bytes.subspan(2, size));
}

SpectrumFile read_snapshot(Bytes bytes, libspectrum_id_t type, const std::string& form) {
    start_libspectrum();
    const std::unique_ptr<libspectrum_snap, decltype(&libspectrum_snap_free)> snapshot(libspectrum_snap_alloc(),
                                                                                       libspectrum_snap_free);
    check(libspectrum_snap_read(snapshot.get(), bytes.data(), bytes.size(), type, nullptr), form);
    const bool paged = (libspectrum_machine_capabilities(libspectrum_snap_machine(snapshot.get())) &
                        LIBSPECTRUM_MACHINE_CAPABILITY_128_MEMORY) != 0;
    const int top_page = paged ? libspectrum_snap_out_128_memoryport(snapshot.get()) & 7 : 0;

    SpectrumFile file{"snapshot", form, std::vector<u8>(page_size)};
    for (const int number : {5, 2, top_page}) {
        const u8* const page = libspectrum_snap_pages(snapshot.get(), number);
        if (page == nullptr) {
            throw Error(fmt::format("a .{} snapshot without the memory at {}", form, file.memory.size()));
        }
        file.memory.insert(file.memory.end(), page, page + page_size);
    }
    return file;
}

/// Loads what `LOAD "" CODE` would. A block with no header is taken only if it is as long as the whole program.
SpectrumFile read_tape(Bytes bytes, libspectrum_id_t type, const std::string& form) {
    start_libspectrum();
    const std::unique_ptr<libspectrum_tape, decltype(&libspectrum_tape_free)> tape(libspectrum_tape_alloc(),
                                                                                   libspectrum_tape_free);
    check(libspectrum_tape_read(tape.get(), bytes.data(), bytes.size(), type, nullptr), form);

    constexpr u8 code_file = 3;
    SpectrumFile file{"tape", form, std::vector<u8>(address_space)};
    bool announced = false;
    std::size_t address = at::program;
    std::size_t count = 0;
    libspectrum_tape_iterator position = nullptr;
    for (libspectrum_tape_block* item = libspectrum_tape_iterator_init(&position, tape.get()); item != nullptr;
         item = libspectrum_tape_iterator_next(&position)) {
        if (libspectrum_tape_block_type(item) != LIBSPECTRUM_TAPE_BLOCK_ROM) {
            continue;
        }
        const Bytes block(libspectrum_tape_block_data(item), libspectrum_tape_block_data_length(item));
        ++count;
        if (block.size() == header_block_size && block[0] == 0) {
            announced = block[1] == code_file;
            address = announced ? word_in(block, 14) : at::program;
        } else if (block.size() > 2 && (announced || block.size() == program_size + 2)) {
            if (!sums_to_zero(block)) {
                throw Error(fmt::format("a .{} tape whose block {} fails its checksum", form, count));
            }
            std::copy_n(&block[1], std::min(block.size() - 2, address_space - address), &file.memory[address]);
            announced = false;
            address = at::program;
        }
    }
    return file;
}

}  // namespace

std::optional<SpectrumFile> read_spectrum_file(Bytes bytes) {
    if (is_tzx(bytes)) {
        return read_tape(bytes, LIBSPECTRUM_ID_TAPE_TZX, "tzx");
    }
    if (is_tap(bytes)) {
        return read_tape(bytes, LIBSPECTRUM_ID_TAPE_TAP, "tap");
    }
    if (bytes.size() == program_size || bytes.size() == ram_size || bytes.size() == address_space) {
        SpectrumFile file{"rom", "raw", std::vector<u8>(address_space)};
        std::ranges::copy_backward(bytes, file.memory.end());
        return file;
    }
    if (is_sna(bytes)) {
        return read_snapshot(bytes, LIBSPECTRUM_ID_SNAPSHOT_SNA, "sna");
    }
    if (is_z80(bytes)) {
        return read_snapshot(bytes, LIBSPECTRUM_ID_SNAPSHOT_Z80, "z80");
    }
    return {};
}

}  // namespace lockstep::games::manic_miner
