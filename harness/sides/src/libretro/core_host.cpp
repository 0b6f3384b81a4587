// The least front end that a libretro core needs. It declares only what it uses of that interface, version 1.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include "formats/file.hpp"
#include "formats/movies/controller.hpp"
#include "libretro/exchange.hpp"
#include "port/host_wire.hpp"

namespace lockstep::libretro {
namespace {

struct SystemInfo {
    const char* name = "";
    const char* version = "";
    const char* extensions = "";  ///< `md|gen`
    bool needs_path = false;
    bool keeps_archives = false;
};

struct GameInfo {
    const char* path;
    const void* bytes;
    std::size_t size;
    const char* more;
};

constexpr unsigned joypad = 1;
constexpr unsigned system_ram = 2;

// The core's callbacks have no argument to carry this.
movies::Pad pad_now;

std::int16_t answer_input(unsigned port, unsigned device, unsigned /*index*/, unsigned button) {
    // The pad's bit for each of libretro's B, Y, Select, Start, Up, Down, Left, Right and A.
    constexpr std::array<unsigned, 9> bits{0x10, 0x40, 0, 0x80, 0x01, 0x02, 0x04, 0x08, 0x20};
    return port == 0 && device == joypad && button < bits.size() && (pad_now.buttons & bits.at(button)) != 0 ? 1 : 0;
}

/// Every option keeps its default.
bool answer_environment(unsigned question, void* answer) {
    constexpr unsigned set_pixel_format = 10;
    constexpr unsigned wants_picture_and_sound = 0x1002F;
    if (question == wants_picture_and_sound && answer != nullptr) {
        *static_cast<int*>(answer) = 0;
        return true;
    }
    return question == set_pixel_format;
}

class CoreHost {
public:
    explicit CoreHost(Exchange& exchange) : exchange_(exchange) {}

    void answer(int asked) {
        const std::string_view payload(exchange_.payload.data(), std::exchange(exchange_.size, 0));
        switch (asked) {
            case request::load: load(payload); break;
            case request::run: run(payload); break;
            case request::save: save(); break;
            default:
                if (!call<bool>("retro_unserialize", static_cast<const void*>(payload.data()), payload.size())) {
                    throw Error("it does not take back a state that it saved");
                }
        }
        copy_words(ram_, exchange_.ram.data());
    }

private:
    template <class Result = void, class... Arguments>
    Result call(const char* function, Arguments... arguments) const {
        void* found = dlsym(library_, function);
        if (found == nullptr) {
            throw Error(fmt::format("it is no libretro core: it exports no {}", function));
        }
        return reinterpret_cast<Result (*)(Arguments...)>(found)(arguments...);
    }

    /// Cores keep each word of RAM in the host's byte order.
    void copy_words(const void* from, void* to) const {
        const auto size = static_cast<ssize_t>(exchange_.ram.size());
        if constexpr (std::endian::native == std::endian::little) {
            swab(from, to, size);
        } else {
            std::memcpy(to, from, exchange_.ram.size());
        }
    }

    void load(std::string_view paths) {
        library_ = dlopen(paths.data(), RTLD_NOW | RTLD_LOCAL);
        if (library_ == nullptr) {
            throw Error(fmt::format("it cannot be loaded as a shared library: {}", dlerror()));
        }
        if (const auto version = call<unsigned>("retro_api_version"); version != 1) {
            throw Error(fmt::format("it has version {} of libretro's interface, and lockstep knows only 1", version));
        }
        SystemInfo system;
        call("retro_get_system_info", &system);
        const auto text = [](const char* given) { return std::string_view(given == nullptr ? "" : given); };
        if (fmt::format("|{}|", text(system.extensions)).find("|md|") == std::string::npos) {
            throw Error(fmt::format("{} is no core for the Mega Drive: it takes {}, and no .md file",
                                    in_quotes(text(system.name)), in_quotes(text(system.extensions))));
        }
        start(std::string(paths.substr(paths.find('\0') + 1)).c_str());
        const std::string title = fmt::format("{} {}", text(system.name), text(system.version));
        exchange_.size = title.copy(exchange_.payload.data(), 200);
    }

    void start(const char* cartridge) {
        call("retro_set_environment", answer_environment);
        call(
            "retro_set_video_refresh", +[](const void*, unsigned, unsigned, std::size_t) {});
        call(
            "retro_set_audio_sample", +[](std::int16_t, std::int16_t) {});
        call(
            "retro_set_audio_sample_batch", +[](const std::int16_t*, std::size_t count) { return count; });
        call(
            "retro_set_input_poll", +[] {});
        call("retro_set_input_state", answer_input);
        call("retro_init");
        cartridge_ = read_file(cartridge);
        const GameInfo game{cartridge, cartridge_.data(), cartridge_.size(), nullptr};
        if (!call<bool>("retro_load_game", &game)) {
            throw Error("it refuses the cartridge");
        }
        call("retro_set_controller_port_device", 0U, joypad);
        ram_ = call<void*>("retro_get_memory_data", system_ram);
        const std::size_t size = ram_ == nullptr ? 0 : call<std::size_t>("retro_get_memory_size", system_ram);
        if (size != exchange_.ram.size()) {
            throw Error(fmt::format("it shows {} bytes of RAM, and a Mega Drive has {}", size, exchange_.ram.size()));
        }
    }

    void run(std::string_view pads) {
        copy_words(exchange_.ram.data(), ram_);
        for (; !pads.empty(); pads.remove_prefix(sizeof pad_now)) {
            std::memcpy(&pad_now, pads.data(), sizeof pad_now);
            call("retro_run");
        }
    }

    void save() {
        const auto size = call<std::size_t>("retro_serialize_size");
        if (size == 0 || size > exchange_.payload.size() ||
            !call<bool>("retro_serialize", std::memset(exchange_.payload.data(), 0, size), size)) {
            throw Error("it cannot save its state");
        }
        exchange_.size = size;
    }

    Exchange& exchange_;
    void* library_ = nullptr;
    void* ram_ = nullptr;
    std::string cartridge_;
};

}  // namespace

void be_core_host() {
    const HostWire wire(core_host_name);
    CoreHost host(*reinterpret_cast<Exchange*>(wire.shared.data()));
    try {
        for (int asked = 0; (asked = std::fgetc(wire.requests)) != EOF; wire.reply()) {
            host.answer(asked);
        }
    } catch (const std::exception& error) {
        wire.reply(error.what());
    }
    // A core has nothing to keep, and some hang when they are unloaded.
    _exit(EXIT_SUCCESS);
}

}  // namespace lockstep::libretro
