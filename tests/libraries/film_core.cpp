// A libretro core that emulates nothing: it shows the frames of RAM in the file FILM_CORE_FILE, each after a byte that
// says whether the frame lagged. FILM_CORE_FAULT makes it misbehave.
#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string_view>

#include <unistd.h>

namespace {

using InputState = std::int16_t (*)(unsigned port, unsigned device, unsigned index, unsigned button);

InputState input_state = nullptr;
std::array<char, 0x10000> ram;
std::streamoff frame = 0;

std::string_view setting(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

bool has_fault(std::string_view fault) {
    return setting("FILM_CORE_FAULT") == fault;
}

char& byte_at(std::size_t address) {
    return ram.at(address ^ 1U);
}

char buttons() {
    unsigned held = 0;
    for (const unsigned button : {3U, 1U, 8U, 0U, 7U, 6U, 5U, 4U}) {  // Start, A, C, B, right, left, down, up.
        held = held << 1U | (input_state(0, 1, 0, button) != 0 ? 1U : 0U);
    }
    return static_cast<char>(held);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

unsigned retro_api_version() {
    return 1;
}

void retro_get_system_info(const char** texts) {
    std::ranges::copy(std::array{"Film", "1.0", has_fault("console") ? "sfc|smc" : "bin|md"}, texts);
}

void retro_set_environment(void* /*callback*/) {}
void retro_set_video_refresh(void* /*callback*/) {}
void retro_set_audio_sample(void* /*callback*/) {}
void retro_set_audio_sample_batch(void* /*callback*/) {}
void retro_set_input_poll(void* /*callback*/) {}
void retro_set_controller_port_device(unsigned /*port*/, unsigned /*device*/) {}
void retro_init() {}

void retro_set_input_state(InputState callback) {
    input_state = callback;
}

bool retro_load_game(const char* const* path) {
    return !has_fault("cartridge") && std::ifstream(*path).good();
}

void* retro_get_memory_data(unsigned /*kind*/) {
    return ram.data();
}

std::size_t retro_get_memory_size(unsigned /*kind*/) {
    return has_fault("ram") ? ram.size() / 8 : ram.size();
}

void retro_run() {
    if (has_fault("crash")) {
        std::raise(SIGSEGV);
    }
    while (has_fault("hang")) {
        pause();
    }
    std::ifstream film(setting("FILM_CORE_FILE").data(), std::ios::binary);
    film.seekg(frame++ * static_cast<std::streamoff>(1 + ram.size()));
    const bool lagged = film.get() != 0;
    const std::array unread{byte_at(0xF604), byte_at(0xF607)};
    std::array<char, 0x10000> picture{};
    film.read(picture.data(), picture.size());
    swab(picture.data(), ram.data(), ram.size());
    byte_at(0xF604) = lagged ? unread[0] : buttons();
    byte_at(0xF607) = lagged ? unread[1] : '\0';
}

std::size_t retro_serialize_size() {
    return sizeof frame;
}

bool retro_serialize(void* state, std::size_t size) {
    std::memcpy(state, &frame, size);
    return true;
}

bool retro_unserialize(const void* state, std::size_t size) {
    std::memcpy(&frame, state, size);
    return true;
}
}
#pragma GCC visibility pop
