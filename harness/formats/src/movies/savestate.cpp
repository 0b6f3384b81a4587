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
        state.cpu = state.cpu ? state.cpu : saved_cpu_at(file, start);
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
    if (auto packed = is_zip(contents) ? read_savestate(movie, contents) : std::nullopt) {
        return std::move(*packed);
    }
    const auto path = savestate_beside(movie);
    if (!path) {
        throw Error(fmt::format("{}: the movie starts from a savestate, and there is no {} beside it", movie,
                                std::filesystem::path(movie).filename().replace_extension(".st").string()));
    }
    auto state = read_savestate(path->string(), read_file(*path));
    if (!state) {
        throw Error(fmt::format("{}: the movie {} starts from this file, which is not a savestate of Mupen64",
                                path->string(), movie));
    }
    return std::move(*state);
}

}  // namespace lockstep::movies
