#include "formats/gzip.hpp"

#include <array>
#include <memory>
#include <new>

#include <fmt/format.h>
#include <zlib.h>

#include "formats/file.hpp"
#include "model/error.hpp"

namespace lockstep {

std::string gunzip_if_packed(std::string contents, std::string_view name) {
    if (!contents.starts_with("\x1F\x8B")) {
        return contents;
    }
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(contents.data()),
                    .avail_in = static_cast<uInt>(contents.size())};
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&stream, MAX_WBITS + with_gzip_header) != Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, &inflateEnd);
    std::string unpacked;
    std::array<char, 65536> block{};
    for (int status = Z_OK; status != Z_STREAM_END || stream.avail_in != 0;) {
        if (status == Z_STREAM_END) {  // Files that were joined with cat.
            inflateReset(&stream);
        }
        stream.next_out = reinterpret_cast<Bytef*>(block.data());
        stream.avail_out = block.size();
        status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) {
            throw Error(fmt::format("{}: damaged gzip data at byte {}: {}", name, contents.size() - stream.avail_in,
                                    stream.msg == nullptr ? "it is cut short" : stream.msg));
        }
        if (unpacked.size() + block.size() - stream.avail_out > largest_file) {
            throw Error(
                fmt::format("{}: once unpacked, larger than the limit of {} MiB", name, largest_file / mebibyte));
        }
        unpacked.append(block.data(), block.size() - stream.avail_out);
    }
    return unpacked;
}

}  // namespace lockstep
