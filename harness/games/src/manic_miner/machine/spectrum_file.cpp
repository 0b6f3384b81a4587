// Snapshots, the recordings that hold them, and raw memory. Each reader gives nothing for a file of another form.
#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <memory>

#include <fmt/format.h>

#include "formats/file.hpp"
#include "manic_miner/machine/spectrum_forms.hpp"

namespace lockstep::games::manic_miner {
namespace {

/// libspectrum reports through a global function.
thread_local std::array<char, 200> last_complaint;

std::optional<SpectrumFile> read_raw(Bytes bytes) {
    if (bytes.size() != program_size && bytes.size() != ram_size && bytes.size() != address_space) {
        return {};
    }
    SpectrumFile file{"rom", "raw", std::vector<u8>(address_space)};
    std::ranges::copy_backward(bytes, file.memory.end());
    return file;
}

constexpr std::size_t z80_header = 30;
constexpr std::size_t z80_flags = 12;

std::size_t long_in(Bytes bytes, std::size_t offset) {
    return word_in(bytes, offset) + 65536 * word_in(bytes, offset + 2);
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
    constexpr std::size_t largest = 400'000;
    if (bytes.size() < z80_header + 4 || bytes.size() > largest) {
        return false;
    }
    if (word_in(bytes, 6) != 0) {  // Version 1.
        constexpr std::array<u8, 4> end_mark{0x00, 0xED, 0xED, 0x00};
        const Bytes data = bytes.subspan(z80_header);
        return bit_is_set(bytes[z80_flags], 5) ? std::ranges::equal(data.last(4), end_mark) &&
                                                     expanded_size(data.first(data.size() - 4)) == ram_size
                                               : data.size() == ram_size;
    }
    const std::size_t more_header = word_in(bytes, z80_header);
    if (more_header != 23 && more_header != 54 && more_header != 55) {
        return false;
    }
    std::size_t offset = z80_header + 2 + more_header;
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

/// `page(number)` is null for one that the file lacks. A 128K machine says which is at the top.
SpectrumFile snapshot_of(const std::string& form, int top_page, const auto& page) {
    SpectrumFile file{"snapshot", form, std::vector<u8>(page_size)};
    for (const int number : {5, 2, top_page}) {
        const u8* const bytes = page(number);
        if (bytes == nullptr) {
            throw Error(fmt::format("a .{} snapshot without the memory at {}", form, file.memory.size()));
        }
        file.memory.insert(file.memory.end(), bytes, bytes + page_size);
    }
    return file;
}

/// A page that is in the 64K twice cannot be held in flat memory.
Paging paging_of_128k(int top_page, bool has_ram_for_rom) {
    return top_page == 2 || top_page == 5 || has_ram_for_rom ? Paging::other : Paging::as_128k;
}

std::vector<NamedValue> registers_of(libspectrum_snap* snapshot) {
    return {{"af", 256 * libspectrum_snap_a(snapshot) + libspectrum_snap_f(snapshot)},
            {"bc", libspectrum_snap_bc(snapshot)},
            {"de", libspectrum_snap_de(snapshot)},
            {"hl", libspectrum_snap_hl(snapshot)},
            {"af'", 256 * libspectrum_snap_a_(snapshot) + libspectrum_snap_f_(snapshot)},
            {"bc'", libspectrum_snap_bc_(snapshot)},
            {"de'", libspectrum_snap_de_(snapshot)},
            {"hl'", libspectrum_snap_hl_(snapshot)},
            {"ix", libspectrum_snap_ix(snapshot)},
            {"iy", libspectrum_snap_iy(snapshot)},
            {"sp", libspectrum_snap_sp(snapshot)},
            {"i", libspectrum_snap_i(snapshot)},
            {"r", libspectrum_snap_r(snapshot)},
            {"iff1", libspectrum_snap_iff1(snapshot)},
            {"iff2", libspectrum_snap_iff2(snapshot)},
            {"im", libspectrum_snap_im(snapshot)}};
}

SpectrumFile read_snapshot(Bytes bytes, libspectrum_id_t type, const std::string& form) {
    start_libspectrum();
    const std::unique_ptr<libspectrum_snap, decltype(&libspectrum_snap_free)> snapshot(libspectrum_snap_alloc(),
                                                                                       libspectrum_snap_free);
    check(libspectrum_snap_read(snapshot.get(), bytes.data(), bytes.size(), type, nullptr), form);
    const int abilities = libspectrum_machine_capabilities(libspectrum_snap_machine(snapshot.get()));
    const bool paged = (abilities & LIBSPECTRUM_MACHINE_CAPABILITY_128_MEMORY) != 0;
    const int top_page = paged ? libspectrum_snap_out_128_memoryport(snapshot.get()) & 7 : 0;
    SpectrumFile file =
        snapshot_of(form, top_page, [&](int number) { return libspectrum_snap_pages(snapshot.get(), number); });
    file.registers = registers_of(snapshot.get());
    file.pc = libspectrum_snap_pc(snapshot.get());
    if ((abilities & (LIBSPECTRUM_MACHINE_CAPABILITY_TIMEX_MEMORY | LIBSPECTRUM_MACHINE_CAPABILITY_SE_MEMORY |
                      LIBSPECTRUM_MACHINE_CAPABILITY_SCORP_MEMORY)) != 0) {
        file.paging = Paging::other;
    } else if (paged) {
        file.paging =
            paging_of_128k(top_page, (abilities & LIBSPECTRUM_MACHINE_CAPABILITY_PLUS3_MEMORY) != 0 &&
                                         bit_is_set(libspectrum_snap_out_plus3_memoryport(snapshot.get()), 0));
    }
    return file;
}

/// Empty unless the data, inflated if it is `packed`, has just that size.
std::vector<u8> contents_of(Bytes data, bool packed, std::size_t size) {
    if (!packed || size == 0) {
        return data.size() == size ? std::vector(data.begin(), data.end()) : std::vector<u8>();
    }
    start_libspectrum();
    u8* inflated = nullptr;
    std::size_t length = size;
    if (libspectrum_zlib_inflate(data.data(), data.size(), &inflated, &length) != LIBSPECTRUM_ERROR_NONE) {
        return {};
    }
    const std::unique_ptr<u8, decltype(&libspectrum_free)> owner(inflated, libspectrum_free);
    return length == size ? std::vector(inflated, inflated + size) : std::vector<u8>();
}

[[noreturn]] void damaged_block(std::string_view form, std::size_t offset) {
    throw Error(fmt::format("a .{} file whose block at byte {} is damaged or cut short", form, offset));
}

std::optional<SpectrumFile> read_sna(Bytes bytes) {
    const bool fits = bytes.size() == 49'179 || bytes.size() == 131'103 || bytes.size() == 147'487;
    return fits ? std::optional(read_snapshot(bytes, LIBSPECTRUM_ID_SNAPSHOT_SNA, "sna")) : std::nullopt;
}

std::optional<SpectrumFile> read_z80(Bytes bytes) {
    // The format says that flags of 255, which old emulators wrote, mean 1. libspectrum would take them for "packed".
    std::vector<u8> mended;
    if (bytes.size() == z80_header + ram_size && bytes[z80_flags] == 255) {
        mended.assign(bytes.begin(), bytes.end());
        mended[z80_flags] = 1;
        bytes = mended;
    }
    return is_z80(bytes) ? std::optional(read_snapshot(bytes, LIBSPECTRUM_ID_SNAPSHOT_Z80, "z80")) : std::nullopt;
}

/// libspectrum wrote A and F the wrong way round until its version 0.5.1.
bool swaps_a_and_f(Bytes creator) {
    const std::string text(creator.begin(), creator.end());
    return std::ranges::any_of(std::array{"0.1.", "0.2.", "0.3.", "0.4.", "0.5.0"}, [&](const char* version) {
        return text.find(std::string("libspectrum: ") + version) != std::string::npos;
    });
}

void read_szx_registers(Bytes block, bool swapped, SpectrumFile& file) {
    for (const char* name : {"af", "bc", "de", "hl", "af'", "bc'", "de'", "hl'", "ix", "iy", "sp"}) {
        const bool swap = swapped && name[0] == 'a';
        file.registers.push_back({name, swap ? 256 * block[0] + block[1] : wrap<u16>(word_in(block, 0))});
        block = block.subspan(2);
    }
    file.pc = wrap<u16>(word_in(block, 0));
    block = block.subspan(2);
    for (const char* name : {"i", "r", "iff1", "iff2", "im"}) {
        file.registers.push_back({name, block[0]});
        block = block.subspan(1);
    }
}

/// `ports` are the border's, the 128K's and the +3's.
Paging paging_of_szx(u8 machine, Bytes ports) {
    const auto is_among = [&](std::initializer_list<u8> machines) {
        return std::ranges::count(machines, machine) != 0;
    };
    if (is_among({0, 1, 15})) {  // 16K, 48K and NTSC
        return Paging::none;
    }
    const bool is_plus_3 = is_among({4, 5, 6});
    return is_plus_3 || is_among({2, 3, 7, 13, 14, 16})  // 128K, +2, the Pentagons and the 128Ke
               ? paging_of_128k(ports[1] & 7, is_plus_3 && bit_is_set(ports[2], 0))
               : Paging::other;
}

// libspectrum's reader does not check that a page inflates to 16K, so the blocks that matter are read here.
std::optional<SpectrumFile> read_szx(Bytes bytes) {
    constexpr std::size_t header = 8;  // Of the file, and of each block.
    if (!starts_with(bytes, "ZXST")) {
        return {};
    }
    std::array<std::size_t, 8> page_blocks{};
    std::array<u8, 3> ports{};
    Bytes registers;
    Bytes creator;
    std::size_t offset = header;
    do {
        if (offset + header > bytes.size() || long_in(bytes, offset + 4) > bytes.size() - offset - header) {
            damaged_block("szx", offset);
        }
        const Bytes body = bytes.subspan(offset + header, long_in(bytes, offset + 4));
        if (starts_with(bytes.subspan(offset), "RAMP") && body.size() > 3 && body[2] < page_blocks.size()) {
            page_blocks[body[2]] = offset;
        } else if (starts_with(bytes.subspan(offset), "SPCR") && body.size() >= ports.size()) {
            std::copy_n(body.begin(), ports.size(), ports.begin());
        } else if (starts_with(bytes.subspan(offset), "Z80R")) {
            registers = body;
        } else if (starts_with(bytes.subspan(offset), "CRTR")) {
            creator = body;
        }
        offset += header + body.size();
    } while (offset < bytes.size());

    constexpr std::array<u8, 6> unpaged_machines{0, 1, 8, 9, 12, 15};  // 16K, 48K, three of Timex's, and NTSC.
    const int top_page = std::ranges::count(unpaged_machines, bytes[6]) == 0 ? ports[1] & 7 : 0;
    std::vector<u8> page;
    SpectrumFile file = snapshot_of("szx", top_page, [&](int number) -> const u8* {
        const std::size_t block = page_blocks.at(as_unsigned(number));
        if (block == 0) {
            return nullptr;
        }
        const Bytes body = bytes.subspan(block + header, long_in(bytes, block + 4));
        page = contents_of(body.subspan(3), bit_is_set(body[0], 0), page_size);
        if (page.empty()) {
            damaged_block("szx", block);
        }
        return page.data();
    });
    file.paging = paging_of_szx(bytes[6], ports);
    if (constexpr std::size_t up_to_mode = 29; registers.size() >= up_to_mode) {
        read_szx_registers(registers, swaps_a_and_f(creator), file);
    }
    return file;
}

std::optional<SpectrumFile> read_rzx(Bytes bytes, const IsWanted& is_wanted) {
    constexpr std::size_t most_tried = 64;
    if (!starts_with(bytes, movies::rzx::magic)) {
        return {};
    }
    // A recording may begin before the game is loaded.
    std::optional<SpectrumFile> file;
    std::size_t tried = 0;
    for (const auto& snapshot :
         movies::rzx::snapshots_in({reinterpret_cast<const char*>(bytes.data()), bytes.size()})) {
        if (!snapshot.is_external()) {
            file = read_recorded_snapshot(snapshot);
            if (is_wanted(file->memory) || ++tried == most_tried) {
                break;
            }
        }
    }
    if (!file) {
        throw Error("a .rzx recording with no snapshot inside it; give the snapshot that it was made from");
    }
    file->form = "rzx";
    file->warnings.emplace_back("as a copy of the game, only the recording's snapshot is used; its keys are not read");
    return file;
}

}  // namespace

bool starts_with(Bytes bytes, std::string_view signature) {
    return bytes.size() >= signature.size() && std::ranges::equal(bytes.first(signature.size()), signature);
}

std::size_t word_in(Bytes bytes, std::size_t offset) {
    return bytes[offset] + 256U * bytes[offset + 1];
}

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

SpectrumFile read_recorded_snapshot(const movies::rzx::Snapshot& snapshot) {
    const std::string contents = snapshot.file();
    const Bytes bytes = bytes_of(contents);
    std::optional<SpectrumFile> file;
    if (!(file = read_szx(bytes)) && !(file = read_sna(bytes)) && !(file = read_z80(bytes))) {
        damaged_block("rzx", snapshot.offset);
    }
    return std::move(*file);
}

std::optional<SpectrumFile> read_spectrum_file(Bytes bytes, const IsWanted& is_wanted) {
    std::optional<SpectrumFile> file;
    // Those with a signature come first.
    const bool known = (file = read_rzx(bytes, is_wanted)) || (file = read_szx(bytes)) ||
                       (file = read_tape(bytes, is_wanted)) || (file = read_raw(bytes)) || (file = read_sna(bytes));
    return known ? file : read_z80(bytes);
}

}  // namespace lockstep::games::manic_miner
