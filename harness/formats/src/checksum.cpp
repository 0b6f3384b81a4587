#include "formats/checksum.hpp"

#include <dlfcn.h>
#include <link.h>
#include <zlib.h>

#include "formats/checkpoint.hpp"
#include "formats/file.hpp"

namespace lockstep {

std::uint32_t crc_of(std::span<const std::uint8_t> bytes, std::uint32_t so_far) {
    // zlib takes a null pointer, which an empty span may have, as a request to start again.
    return bytes.empty() ? so_far : static_cast<std::uint32_t>(crc32_z(so_far, bytes.data(), bytes.size()));
}

const std::string& this_build() {
    static const std::string checksum = [] {
        Dl_info symbol{};
        link_map* file = nullptr;
        dladdr1(&checksum, &symbol, reinterpret_cast<void**>(&file), RTLD_DL_LINKMAP);
        // The program itself has no name there.
        const char* path = *file->l_name == '\0' ? "/proc/self/exe" : file->l_name;
        return checksum_text(read_file(path, 8 * largest_file));
    }();
    return checksum;
}

}  // namespace lockstep
