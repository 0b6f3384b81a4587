// Mupen's movies: a header, then four bytes for each time that the game read a controller.
#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

#include <fmt/ranges.h>

#include "each_format.hpp"

namespace lockstep::movies::m64 {
namespace {

/// A place in the header.
struct Slot {
    std::size_t at;
    std::size_t size;

    std::string_view in(std::string_view file) const { return file.substr(at, size); }
    std::uint32_t number(std::string_view file) const { return little_endian(in(file)); }

    void set(std::string& file, std::size_t value) const {
        for (std::size_t i = 0; i < size; ++i) {
            file[at + i] = static_cast<char>(value >> (8 * i));
        }
    }
};

namespace slot {
constexpr Slot version{0x04, 4};
constexpr Slot interrupts{0x0C, 4};
constexpr Slot rerecords{0x10, 4};
constexpr Slot hertz{0x14, 1};
constexpr Slot controllers{0x15, 1};
constexpr Slot extended_version{0x16, 1};
constexpr Slot extended_flags{0x17, 1};
constexpr Slot samples{0x18, 4};
constexpr Slot start{0x1C, 2};
constexpr Slot ports{0x20, 4};
constexpr Slot old_author{0x44, 48};
constexpr Slot old_description{0x74, 80};
constexpr Slot title{0xC4, 32};
constexpr Slot checksum{0xE4, 4};
constexpr Slot country{0xE8, 1};
constexpr Slot rom_version{0xE9, 1};
constexpr Slot author{0x222, 222};
constexpr Slot description{0x300, 256};
}  // namespace slot

constexpr std::uint32_t latest_version = 3;
constexpr std::size_t header_size = 0x400;
constexpr std::size_t old_header_size = 0x200;
constexpr std::size_t sample_size = 4;
constexpr std::size_t most_controllers = 4;
constexpr std::uint32_t from_savestate = 1;
constexpr std::uint32_t from_saved_game = 4;
constexpr std::uint32_t from_existing_savestate = 8;
/// Old Mupens stop at the count of interrupts, which only playing the movie would tell.
constexpr std::uint32_t unknown_interrupts = 0xFFFFFFFF;

/// These two are no buttons. Alone they are a reset, and beside anything else they mean nothing.
constexpr std::uint16_t reserved_bits = 0x00C0;
constexpr Pad reset{reserved_bits};

/// Each came with the next extended version.
constexpr std::array extended_flags{"Wii VC rounding", "correct NaN comparison", "RDP timing"};

constexpr std::uint32_t byte_swapped(std::uint32_t word) {
    return (word << 24U) | ((word & 0xFF00U) << 8U) | ((word >> 8U) & 0xFF00U) | (word >> 24U);
}

/// The samples that Mupen plays. The controllers take turns.
struct Body {
    std::size_t begin;
    std::size_t controllers;
    std::size_t samples;
    std::vector<std::string> warnings;

    std::size_t frames() const { return samples / controllers; }
    std::size_t offset(std::size_t frame, std::size_t controller = 0) const {
        return begin + (frame * controllers + controller) * sample_size;
    }
};

/// Mupen goes by the ports, and not by the count.
std::size_t count_controllers(const std::string& name, std::string_view file, std::vector<std::string>& warnings) {
    const std::size_t counted = slot::controllers.number(file);
    const auto plugged = static_cast<std::size_t>(std::popcount(slot::ports.number(file) & 0xFU));
    const std::size_t taken = plugged != 0 ? plugged : std::max<std::size_t>(counted, 1);
    if (taken > most_controllers) {
        throw Error(fmt::format("{}: offset 0x15: expected 1 to 4 controllers, found {}", name, counted));
    }
    if (counted != plugged || plugged == 0) {
        warnings.push_back(
            fmt::format("the header's count of controllers is {}, and it marks {} as present; read as {}", counted,
                        plugged, taken));
    }
    return taken;
}

Body find_body(const std::string& name, std::string_view file) {
    require_header(name, file, file.size() < slot::interrupts.at ? header_size : 0);
    const std::uint32_t version = slot::version.number(file);
    if (version == 0 || version > latest_version) {
        throw Error(fmt::format("{}: offset 4: expected version 1, 2 or 3 of Mupen's format, found {}", name, version));
    }
    Body body{version == latest_version ? header_size : old_header_size};
    require_header(name, file, body.begin);
    body.controllers = count_controllers(name, file, body.warnings);
    const std::size_t claimed = slot::samples.number(file);
    const std::size_t stored = (file.size() - body.begin) / sample_size;
    body.samples = std::min(claimed, stored);
    if (claimed != stored) {
        body.warnings.push_back(fmt::format("the header counts {} samples and the file holds {}; Mupen plays {}",
                                            claimed, stored, body.samples));
    }
    if (body.samples % body.controllers != 0 || (file.size() - body.begin) % sample_size != 0) {
        body.warnings.emplace_back(ends_within_a_frame);
    }
    require_within_limit(name, body.frames());
    return body;
}

Pad pad_at(std::string_view file, std::size_t offset) {
    const std::uint32_t sample = byte_swapped(little_endian(file.substr(offset, sample_size)));
    return {static_cast<std::uint16_t>(sample >> 16U), static_cast<std::int8_t>(sample >> 8U),
            static_cast<std::int8_t>(sample)};
}

void put_pad(std::string& file, std::size_t offset, const Pad& pad) {
    file.replace(offset, sample_size,
                 {static_cast<char>(pad.buttons >> 8U), static_cast<char>(pad.buttons), static_cast<char>(pad.x),
                  static_cast<char>(pad.y)});
}

bool has_input(const Pad& pad) {
    return (pad.buttons & ~reserved_bits) != 0 || pad.x != 0 || pad.y != 0;
}

void note_extensions(Movie& movie, std::string_view file) {
    const std::size_t version = slot::extended_version.number(file);
    const std::uint32_t flags = slot::extended_flags.number(file);
    std::vector<std::string_view> set;
    for (std::size_t bit = 0; bit < std::min(version, extended_flags.size()); ++bit) {
        if (((flags >> bit) & 1U) != 0) {
            set.emplace_back(extended_flags[bit]);
        }
    }
    movie.facts.push_back({"emulation", fmt::to_string(fmt::join(set, ", "))});
    movie.wii_vc_rounding = version != 0 && (flags & 1U) != 0;
    if (version > extended_flags.size()) {
        movie.warnings.push_back(fmt::format("extended version {} is newer than lockstep knows", version));
    }
}

void note_header(Movie& movie, std::string_view file, const Body& body) {
    const bool old = body.begin == old_header_size;
    movie.title = line_of(slot::title.in(file));
    if (const std::uint32_t checksum = byte_swapped(slot::checksum.number(file)); checksum != 0) {
        movie.release = {checksum, slot::country.in(file)[0],
                         static_cast<std::uint8_t>(slot::rom_version.number(file))};
    }
    movie.facts = {{"version", fmt::to_string(slot::version.number(file))},
                   {"checksum", movie.release ? fmt::format("{:08X}", movie.release->checksum) : ""},
                   {"country", line_of(slot::country.in(file))},
                   {"author", line_of((old ? slot::old_author : slot::author).in(file))},
                   {"description", line_of((old ? slot::old_description : slot::description).in(file))},
                   {"rerecords", fmt::to_string(slot::rerecords.number(file))},
                   {"controllers", fmt::to_string(body.controllers)},
                   {"video", fmt::format("{} Hz", slot::hertz.number(file))}};
    const std::uint32_t start = slot::start.number(file);
    note_origin(movie, (start & (from_savestate | from_existing_savestate)) != 0, (start & from_saved_game) != 0);
    note_extensions(movie, file);
}

}  // namespace

Movie read(const std::string& name, std::string_view contents) {
    const Body body = find_body(name, contents);
    Movie movie{.format = Format::m64, .console = Console::nintendo_64, .warnings = body.warnings};
    movie.platform = name_of(movie.console);
    note_header(movie, contents, body);
    for (std::size_t frame = 0; frame < body.frames(); ++frame) {
        const Pad first = pad_at(contents, body.offset(frame));
        add_frame(movie, first, has_input(first));
        bool resets = first == reset;
        for (std::size_t other = 1; other < body.controllers; ++other) {
            const Pad pad = pad_at(contents, body.offset(frame, other));
            movie.others_play = movie.others_play || has_input(pad);
            resets = resets || pad == reset;
        }
        if (resets) {
            movie.resets.push_back(frame);
        }
    }
    return movie;
}

std::string blank(const Game& game, const Hardware& hardware) {
    const Release release = hardware.release.value_or(Release{});
    std::string file(magic);
    file.resize(header_size);
    slot::version.set(file, latest_version);
    slot::extended_version.set(file, hardware.wii_vc_rounding ? 1 : 0);
    slot::extended_flags.set(file, hardware.wii_vc_rounding ? 1 : 0);
    slot::hertz.set(file, 60);
    slot::controllers.set(file, 1);
    slot::ports.set(file, 1);
    slot::start.set(file, from_savestate);
    slot::checksum.set(file, byte_swapped(release.checksum));
    file[slot::country.at] = release.country;
    std::ranges::transform(game.title.substr(0, slot::title.size - 1), &file[slot::title.at],
                           [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
    return file;
}

std::string spliced(const std::string& name, std::string_view contents, const Splice& splice) {
    const Body body = find_body(name, contents);
    const std::size_t samples = std::max(body.samples, (splice.at + splice.pads.size()) * body.controllers);
    // Samples past the count are stale, and must not come alive as the movie grows.
    std::string file(contents.substr(0, body.begin + body.samples * sample_size));
    file.resize(body.begin + samples * sample_size);
    slot::samples.set(file, samples);
    if (samples > body.samples) {
        slot::interrupts.set(file, unknown_interrupts);
    }
    std::size_t frame = splice.at;
    for (Pad pad : splice.pads) {
        const Pad before = pad_at(file, body.offset(frame));
        pad.buttons |= static_cast<std::uint16_t>(before == reset ? 0 : before.buttons & ~splice.mask);
        // The reserved bits may be all that is left of a sample, which must not become a reset.
        put_pad(file, body.offset(frame), pad == reset ? Pad{} : pad);
        for (std::size_t other = 1; other < body.controllers; ++other) {
            if (pad_at(file, body.offset(frame, other)) == reset) {
                put_pad(file, body.offset(frame, other), {});
            }
        }
        ++frame;
    }
    return file;
}

}  // namespace lockstep::movies::m64
