// Loads one program from a tape that may hold others.
#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "formats/file.hpp"
#include "manic_miner/machine/spectrum_forms.hpp"

namespace lockstep::games::manic_miner {
namespace {

constexpr std::size_t largest_tape = 4 * mebibyte;

// A tape block is a flag, the data, and a byte that makes them all XOR to zero.
constexpr std::size_t header_block_size = 19;

bool sums_to_zero(Bytes block) {
    return std::accumulate(block.begin(), block.end(), 0, std::bit_xor()) == 0;
}

/// It has no signature, but begins with a sound block: a header, the whole program, or any if the lengths add up.
bool is_tap(Bytes bytes) {
    const std::size_t first = bytes.size() < 2 ? 0 : word_in(bytes, 0);
    if (first < 2 || 2 + first > bytes.size() || !sums_to_zero(bytes.subspan(2, first))) {
        return false;
    }
    std::size_t offset = 0;
    while (offset + 2 <= bytes.size() && word_in(bytes, offset) != 0) {
        offset += 2 + word_in(bytes, offset);
    }
    return first == header_block_size || first == program_size + 2 || offset == bytes.size();
}

/// What a BASIC program does to memory, as far as its keywords show.
struct Loader {
    std::size_t loads = 0;
    bool pokes_the_program = false;
};

Loader read_loader(Bytes lines) {
    constexpr u8 number_mark = 14;  // A number's digits are followed by this, and five bytes of its value.
    constexpr u8 val = 0xB0;
    constexpr u8 rem = 0xEA;
    constexpr u8 load = 0xEF;
    constexpr u8 poke = 0xF4;
    const auto number_at = [](Bytes digits) {
        return std::strtod(std::string(digits.begin(), digits.end()).c_str(), nullptr);
    };
    Loader loader;
    while (lines.size() > 4) {
        const Bytes line = lines.subspan(4, std::min(word_in(lines, 2), lines.size() - 4));
        bool quoted = false;
        bool awaits_address = false;
        for (std::size_t i = 0; i < line.size() && (quoted || line[i] != rem); ++i) {
            if (quoted = quoted != (line[i] == '"'); quoted) {
                continue;
            }
            if (line[i] == number_mark && i + 5 < line.size()) {
                loader.pokes_the_program |= awaits_address && word_in(line, i + 3) >= at::program;
                awaits_address = false;
                i += 5;
            } else if (awaits_address && line[i] == val) {  // `VAL "35136"`, which saves memory.
                loader.pokes_the_program |= number_at(line.subspan(std::min(i + 2, line.size()))) >= at::program;
                awaits_address = false;
            } else {
                loader.loads += line[i] == load ? 1U : 0U;
                awaits_address = awaits_address || line[i] == poke;
            }
        }
        lines = lines.subspan(4 + line.size());
    }
    return loader;
}

/// Loads block after block, as `LOAD ""` and the loaders would, until the wanted program is whole. That is at the next
/// BASIC program, or once it fills the upper 32K and its loader has no LOAD left.
class Deck {
public:
    Deck(const std::string& form, const IsWanted& is_wanted)
        : file_{"tape", form, std::vector<u8>(address_space)}, is_wanted_(is_wanted) {}

    void play(Bytes block) {
        ++count_;
        if (block.size() == header_block_size && block[0] == 0) {
            header_ = block;
            ended_ = ended_ || (found_ && block[1] == basic_file);
            in_another_program_ = in_another_program_ || (ended_ && block[1] == basic_file);
        } else if (block.size() > 2) {
            play_data(std::exchange(header_, {}), block);
        }
    }

    SpectrumFile finish() {
        if (last_damaged_ != 0 && (!found_ || (damaged_ >> at::program).any())) {
            throw Error(fmt::format("a .{} tape whose block {} fails its checksum", file_.form, last_damaged_));
        }
        if (loader_.pokes_the_program) {
            file_.warnings.emplace_back("the tape's loader has POKEs, which are not made; a snapshot would have them");
        }
        return std::move(file_);
    }

private:
    static constexpr u8 basic_file = 0;
    static constexpr u8 code_file = 3;

    /// A block with no header is taken only if it is as long as the whole program.
    void play_data(Bytes header, Bytes block) {
        const Bytes data = block.subspan(1, block.size() - 2);
        const bool is_code = header.empty() ? data.size() == program_size : header[1] == code_file;
        const std::size_t address = header.empty() ? at::program : word_in(header, 14);
        const Bytes code = data.first(is_code ? std::min(data.size(), address_space - address) : 0);
        ended_ = ended_ || (loader_.loads == 0 && (filled_ >> at::program).count() == program_size);
        if (ended_) {
            pass_over(code, address);
        } else if (!header.empty() && header[1] == basic_file) {
            loader_ = read_loader(data.first(std::min(data.size(), word_in(header, 16))));
        } else {
            loader_.loads -= loader_.loads == 0 ? 0 : 1;
            load(code, address, sums_to_zero(block));
        }
    }

    std::vector<u8> memory_with(Bytes code, std::size_t address) const {
        std::vector<u8> memory = file_.memory;
        std::ranges::copy(code, memory.begin() + as_signed(address));
        return memory;
    }

    void load(Bytes code, std::size_t address, bool is_sound) {
        std::vector<u8> memory = memory_with(code, address);
        const bool found = is_wanted_(memory);
        if (ended_ = found_ && !found; ended_) {  // It is another program's.
            return;
        }
        found_ = found;
        file_.memory = std::move(memory);
        last_damaged_ = is_sound ? last_damaged_ : count_;
        for (std::size_t byte = address; byte < address + code.size(); ++byte) {
            damaged_[byte] = !is_sound;
            filled_[byte] = found_;
        }
    }

    /// Says so if the user may have meant the block: it is another version, or could be a patch.
    void pass_over(Bytes code, std::size_t address) {
        if (!file_.warnings.empty() || code.empty() || address + code.size() <= at::program) {
            return;
        }
        const std::vector<u8> memory = memory_with(code, address);
        const bool has_routines = address <= at::main_loop && address + code.size() > at::next_cavern;
        if ((has_routines || !in_another_program_) && memory != file_.memory && is_wanted_(memory)) {
            file_.warnings.push_back(fmt::format(
                "the first game on the tape is used, without block {}, which {}", count_,
                has_routines ? "is another version of it" : "would load over it and which no loader asks for"));
        }
    }

    SpectrumFile file_;
    const IsWanted& is_wanted_;
    Bytes header_;
    Loader loader_;
    std::size_t count_ = 0;
    std::size_t last_damaged_ = 0;
    std::bitset<address_space> damaged_;
    std::bitset<address_space> filled_;  ///< Since the program was found.
    bool found_ = false;
    bool ended_ = false;
    bool in_another_program_ = false;
};

}  // namespace

std::optional<SpectrumFile> read_tape(Bytes bytes, const IsWanted& is_wanted) {
    constexpr std::size_t most_blocks = 4096;
    const bool is_tzx = starts_with(bytes, "ZXTape!\x1A");
    if (!is_tzx && !is_tap(bytes)) {
        return {};
    }
    const std::string form = is_tzx ? "tzx" : "tap";
    if (bytes.size() > largest_tape) {
        throw Error(fmt::format("a .{} tape larger than the limit of {} MiB", form, largest_tape / mebibyte));
    }
    start_libspectrum();
    const std::unique_ptr<libspectrum_tape, decltype(&libspectrum_tape_free)> tape(libspectrum_tape_alloc(),
                                                                                   libspectrum_tape_free);
    check(libspectrum_tape_read(tape.get(), bytes.data(), bytes.size(),
                                is_tzx ? LIBSPECTRUM_ID_TAPE_TZX : LIBSPECTRUM_ID_TAPE_TAP, nullptr),
          form);

    Deck deck(form, is_wanted);
    std::size_t blocks = 0;
    libspectrum_tape_iterator position = nullptr;
    for (libspectrum_tape_block* item = libspectrum_tape_iterator_init(&position, tape.get()); item != nullptr;
         item = libspectrum_tape_iterator_next(&position)) {
        const libspectrum_tape_type type = libspectrum_tape_block_type(item);
        if (type != LIBSPECTRUM_TAPE_BLOCK_ROM && type != LIBSPECTRUM_TAPE_BLOCK_TURBO) {
            continue;
        }
        if (++blocks > most_blocks) {
            throw Error(fmt::format("a .{} tape of more than the limit of {} blocks", form, most_blocks));
        }
        deck.play({libspectrum_tape_block_data(item), libspectrum_tape_block_data_length(item)});
    }
    return deck.finish();
}

}  // namespace lockstep::games::manic_miner
