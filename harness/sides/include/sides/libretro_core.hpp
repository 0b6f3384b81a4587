// The user's libretro core for the Mega Drive, playing a cartridge from power-on in a process of its own.
#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>

#include "formats/movies/controller.hpp"

namespace lockstep {

/// Whatever the core does wrong is an Error that names its file.
class LibretroCore {
public:
    /// The deadline is for each call.
    LibretroCore(std::string file, std::span<const std::uint8_t> cartridge,
                 std::chrono::seconds deadline = std::chrono::seconds(10));
    LibretroCore(const LibretroCore&) = delete;
    LibretroCore& operator=(const LibretroCore&) = delete;
    ~LibretroCore();

    /// Its name and version.
    const std::string& title() const { return title_; }

    /// The console's 64 KiB, as the 68000 sees them. What is changed here, the next frame finds.
    std::span<std::uint8_t> ram();
    /// A frame for each, with no picture or sound.
    void run(std::span<const movies::Pad> pads);

    std::string save();
    void restore(std::string_view state);

private:
    struct Link;

    std::string_view ask(char request, std::string_view payload, std::string_view doing);

    std::string file_;
    std::chrono::seconds deadline_;
    std::unique_ptr<Link> link_;
    std::string title_;
};

}  // namespace lockstep
