// Movies made byte by byte, without the writers that are under test.
#pragma once

#include <string>
#include <vector>

#include "formats/movies/controller.hpp"
#include "formats/zip.hpp"

namespace lockstep::testing {

inline void put(std::string& file, std::size_t at, std::size_t number, std::size_t size = 4) {
    for (std::size_t i = 0; i < size; ++i) {
        file[at + i] = static_cast<char>(number >> (8 * i));
    }
}

inline void put(std::string& file, std::size_t at, std::string_view text) {
    file.replace(at, text.size(), text);
}

inline std::string m64_samples(const std::vector<movies::Pad>& pads) {
    std::string bytes;
    for (const movies::Pad& pad : pads) {
        bytes += {static_cast<char>(pad.buttons >> 8U), static_cast<char>(pad.buttons), static_cast<char>(pad.x),
                  static_cast<char>(pad.y)};
    }
    return bytes;
}

/// Of the US release of Super Mario 64, from power-on.
inline std::string m64(const std::vector<movies::Pad>& samples, std::size_t controllers = 1, std::size_t version = 3) {
    std::string file(version == 3 ? 0x400 : 0x200, '\0');
    put(file, 0, "M64\x1A");
    put(file, 0x04, version);
    put(file, 0x14, 60, 1);
    put(file, 0x15, controllers, 1);
    put(file, 0x18, samples.size());
    put(file, 0x1C, 2, 2);
    put(file, 0x20, (1U << controllers) - 1);
    put(file, 0xC4, "SUPER MARIO 64");
    put(file, 0xE4, "\x63\x5A\x2B\xFF\x45");
    return file + m64_samples(samples);
}

/// `pressed` has a set bit for each pressed button.
inline std::string gmv(std::string pressed, std::size_t flags = 0, std::string_view pads = "33", char version = 'A') {
    std::string file(0x40, '\0');
    put(file, 0, std::string("Gens Movie TEST") + version);
    put(file, 0x14, pads);
    put(file, 0x16, flags, 1);
    for (char& byte : pressed) {
        byte = static_cast<char>(~byte);
    }
    return file + pressed;
}

inline constexpr const char* mega_drive_header = "Platform GEN\nGameName Sonic The Hedgehog (W) (REV01) [!]\n";
inline constexpr const char* mega_drive_key =
    "LogKey:#Power|Reset|#P1 Up|P1 Down|P1 Left|P1 Right|P1 A|P1 B|P1 C|P1 Start|"
    "#P2 Up|P2 Down|P2 Left|P2 Right|P2 A|P2 B|P2 C|P2 Start|";
inline constexpr const char* n64_header = "Platform N64\nGameName Super Mario 64 (USA)\n";
inline constexpr const char* n64_key =
    "LogKey:#Reset|Power|#P1 X Axis|P1 Y Axis|P1 A Up|P1 A Down|P1 A Left|P1 A Right|P1 DPad U|P1 DPad D|P1 DPad L|"
    "P1 DPad R|P1 Start|P1 Z|P1 B|P1 A|P1 C Up|P1 C Down|P1 C Right|P1 C Left|P1 L|P1 R|";

inline std::string input_log(const std::string& key, const std::vector<std::string>& rows,
                             const std::string& ending = "\r\n") {
    std::string log = "[Input]" + ending + key + ending;
    for (const std::string& row : rows) {
        log += row + ending;
    }
    return log + "[/Input]" + ending;
}

inline std::string bk2(const std::string& header, const std::string& key, const std::vector<std::string>& rows) {
    return zipped({{"Header.txt", header}, {"Input Log.txt", input_log(key, rows)}});
}

}  // namespace lockstep::testing
