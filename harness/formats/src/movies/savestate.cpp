// A savestate is the ROM's MD5 as text, then the emulator's variables as a little-endian host holds them.
#include "formats/movies/savestate.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "each_format.hpp"
#include "formats/file.hpp"
#include "formats/packed_file.hpp"
#include "formats/zip.hpp"

namespace lockstep::movies {
namespace {

namespace in_savestate {
constexpr std::size_t md5_size = 32;
constexpr std::size_t ram = 0x1B0;
constexpr std::size_t ram_size = 0x800000;
/// Two tables of the TLB come before the CPU. Most versions write a quarter of each, and some all.
constexpr std::array<std::size_t, 2> cpu{0xA0220C, 0x100220C};
}  // namespace in_savestate

namespace in_saved_cpu {
constexpr std::size_t general = 0x000;
constexpr std::size_t exception_pc = 0x100 + 8 * 14;
constexpr std::size_t lo = 0x200;
constexpr std::size_t hi = 0x208;
constexpr std::size_t floating = 0x210;  ///< In the FPU's 32-bit mode, the first 32 words are the registers.
constexpr std::size_t fpu_revision = 0x310;
constexpr std::size_t fcsr = 0x314;
constexpr std::size_t pc = 0x998;
constexpr std::size_t size = 0x99C;
constexpr std::size_t events = 0x9A8;
}  // namespace in_saved_cpu

constexpr std::string_view mupen64plus_magic = "M64+SAVE";

std::optional<SavedCpu> saved_cpu_at(std::string_view file, std::size_t start) {
    constexpr std::uint32_t mupens_fpu_revision = 0x511;
    constexpr std::uint32_t exception_vector = 0x80000180;
    const auto word = [&](std::size_t at) { return little_endian(file.substr(start + at, 4)); };
    if (file.size() < start + in_saved_cpu::size || word(in_saved_cpu::fpu_revision) != mupens_fpu_revision) {
        return std::nullopt;
    }
    const bool interrupted = word(in_saved_cpu::pc) == exception_vector;
    SavedCpu saved{{.pc = word(interrupted ? in_saved_cpu::exception_pc : in_saved_cpu::pc)}, interrupted};
    const auto index_of = [](std::string_view name) -> std::size_t {
        return cpu::architecture(cpu::Kind::vr4300).find_register(name).value().index;
    };
    cpu::Registers& registers = saved.running.registers;
    registers[index_of("lo")] = word(in_saved_cpu::lo);
    registers[index_of("hi")] = word(in_saved_cpu::hi);
    registers[index_of("fcsr")] = word(in_saved_cpu::fcsr);
    for (std::size_t number = 0; number < 32; ++number) {
        registers[number] = word(in_saved_cpu::general + 8 * number);
        registers[index_of("f0") + number] = word(in_saved_cpu::floating + 4 * number);
    }
    return saved;
}

/// It follows the list of the events that are due.
std::optional<PlaceInMovie> saved_place_at(std::string_view file, std::size_t at) {
    constexpr std::uint32_t end_of_events = 0xFFFFFFFF;
    constexpr std::size_t size = 20;  // That mark, whether a movie plays, a length, the movie's id, and its sample.
    const auto word = [&](std::size_t offset) { return little_endian(file.substr(at + offset, 4)); };
    while (at + size <= file.size() && word(0) != end_of_events) {
        at += 8;
    }
    return at + size <= file.size() && word(4) != 0 ? std::optional(PlaceInMovie{word(12), word(16)}) : std::nullopt;
}

/// A list of checksums begins with an MD5 too, but is text.
bool begins_as_savestate(std::string_view file) {
    const auto is_digit = [](unsigned char letter) { return std::isxdigit(letter) != 0; };
    return file.starts_with(mupen64plus_magic) ||
           (file.substr(0, in_savestate::ram).find('\0') != std::string_view::npos &&
            std::ranges::all_of(file.substr(0, in_savestate::md5_size), is_digit));
}

Savestate parse_savestate(const std::string& name, std::string_view file) {
    if (file.starts_with(mupen64plus_magic)) {
        throw Error(name +
                    ": a savestate of mupen64plus, and lockstep reads only those of the Mupen64 that records .m64");
    }
    if (file.size() < in_savestate::ram + in_savestate::ram_size) {
        throw Error(fmt::format("{}: a savestate that is cut short: it has {} bytes, and its RAM alone ends at {}",
                                name, file.size(), in_savestate::ram + in_savestate::ram_size));
    }
    Savestate state{.name = name, .ram = std::vector<std::uint8_t>(in_savestate::ram_size)};
    for (const char letter : file.substr(0, in_savestate::md5_size)) {
        state.rom_md5 += static_cast<char>(std::toupper(letter));
    }
    const std::uint8_t* const words = bytes_of(file).data() + in_savestate::ram;
    std::uint8_t* const ram = state.ram.data();
    for (std::size_t at = 0; at < in_savestate::ram_size; ++at) {
        ram[at] = words[at ^ 3U];
    }
    for (const std::size_t start : in_savestate::cpu) {
        state.cpu = saved_cpu_at(file, start);
        if (state.cpu) {
            state.place = saved_place_at(file, start + in_saved_cpu::events);
            break;
        }
    }
    return state;
}

}  // namespace

std::optional<Savestate> read_savestate(const std::string& name, std::string_view contents) {
    if (!is_packed(contents)) {
        return begins_as_savestate(contents) ? std::optional(parse_savestate(name, contents)) : std::nullopt;
    }
    // One in an archive is still packed itself.
    const bool in_archive = is_zip(contents);
    const auto unpacked = [&](const PackedFile& file) { return gunzip_if_packed(file.contents, file.name); };
    const auto file = file_inside(name, contents, [&](const PackedFile& one) {
        return in_archive ? begins_as_savestate(unpacked(one)) : begins_as_savestate(one.contents);
    });
    if (!file) {
        return std::nullopt;
    }
    return in_archive ? parse_savestate(file->name, unpacked(*file)) : parse_savestate(file->name, file->contents);
}

std::optional<std::size_t> frame_in_movie(const Savestate& state, const std::string& movie, std::string_view contents) {
    constexpr std::size_t id = 0x08;
    constexpr std::size_t controllers = 0x15;
    const auto is_m64 = [](const PackedFile& file) {
        return file.contents.starts_with(m64::magic) && file.contents.size() > controllers;
    };
    if (!state.place) {
        return std::nullopt;
    }
    const auto file =
        is_packed(contents) ? file_inside(movie, contents, is_m64) : PackedFile{movie, std::string(contents)};
    if (!file || !is_m64(*file) || little_endian(file->contents.substr(id, 4)) != state.place->movie_id) {
        return std::nullopt;
    }
    return state.place->sample / std::max<std::size_t>(bytes_of(file->contents)[controllers], 1);
}

std::optional<std::filesystem::path> savestate_beside(const std::filesystem::path& movie) {
    const std::string name = movie.stem().string() + '.';
    for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
        // Mupen runs on Windows, where case makes no difference.
        for (const char* extension : {".st", ".ST", ".savestate"}) {
            const std::filesystem::path path = movie.parent_path() / (name.substr(0, dot) + extension);
            if (std::error_code absent; std::filesystem::exists(path, absent)) {
                return path;
            }
        }
    }
    return std::nullopt;
}

Savestate savestate_of_movie(const std::string& movie, std::string_view contents) {
    auto state = is_zip(contents) ? read_savestate(movie, contents) : std::nullopt;
    if (!state) {
        const auto path = savestate_beside(movie);
        if (!path) {
            throw Error(fmt::format("{}: the movie starts from a savestate, and there is no {} beside it", movie,
                                    std::filesystem::path(movie).filename().replace_extension(".st").string()));
        }
        state = read_savestate(path->string(), read_file(*path));
        if (!state) {
            throw Error(fmt::format("{}: the movie {} starts from this file, which is not a savestate of Mupen64",
                                    path->string(), movie));
        }
    }
    if (const std::size_t frame = frame_in_movie(*state, movie, contents).value_or(0); frame != 0) {
        throw Error(
            fmt::format("{}: it was saved at frame {} of {}, and lockstep plays a movie only from the savestate "
                        "of its frame 0",
                        state->name, frame, movie));
    }
    return std::move(*state);
}

}  // namespace lockstep::movies
