#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>

#include <fmt/format.h>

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

std::optional<SpectrumFile> read_spectrum_file(Bytes bytes, const IsWanted& is_wanted) {
    std::optional<SpectrumFile> file;
    // Those with a signature come first.
    const bool known = (file = read_rzx(bytes, is_wanted)) || (file = read_szx(bytes)) ||
                       (file = read_tape(bytes, is_wanted)) || (file = read_raw(bytes)) || (file = read_sna(bytes));
    return known ? file : read_z80(bytes);
}

}  // namespace lockstep::games::manic_miner
