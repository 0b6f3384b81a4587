#include "formats/gzip.hpp"

#include <array>
#include <memory>
#include <new>

#include <fmt/format.h>
#include <zlib.h>

#include "formats/file.hpp"
#include "model/error.hpp"

namespace lockstep {

constexpr int with_gzip_header = 16;

std::string gunzip_if_packed(std::string contents, std::string_view name) {
    if (!contents.starts_with("\x1F\x8B")) {
        return contents;
    }
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(contents.data()),
                    .avail_in = static_cast<uInt>(contents.size())};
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

std::string gzip(std::string_view contents) {
    z_stream stream{.next_in = const_cast<Bytef*>(bytes_of(contents).data()),
                    .avail_in = static_cast<uInt>(contents.size())};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + with_gzip_header, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, decltype(&deflateEnd)> ender(&stream, &deflateEnd);
    std::string packed(deflateBound(&stream, contents.size()), '\0');
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    return packed;
}

}  // namespace lockstep
