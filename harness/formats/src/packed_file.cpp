#include "formats/packed_file.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <filesystem>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include "formats/file.hpp"
#include "formats/zip.hpp"
#include "model/error.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_named = 8;
constexpr int with_gzip_header = 16;

bool starts_with_any(std::string_view contents, std::initializer_list<std::string_view> signatures) {
    return std::ranges::any_of(signatures, [&](std::string_view signature) { return contents.starts_with(signature); });
}

bool is_gzip(std::string_view contents) {
    return contents.starts_with("\x1F\x8B\x08");
}

bool is_other_archive(std::string_view contents) {
    return starts_with_any(contents, {"7z\xBC\xAF\x27\x1C", "Rar!\x1A\x07"});
}

bool is_document(std::string_view contents) {
    const auto is_text = [](char byte) {
        return static_cast<unsigned char>(byte) >= ' ' ||
               std::string_view("\t\n\f\r\x1A\x1B").find(byte) != std::string_view::npos;
    };
    return starts_with_any(contents, {"\x89PNG", "\xFF\xD8\xFF", "GIF8", "%PDF"}) ||
           std::ranges::all_of(contents, is_text);
}

/// Without folders, and what macOS adds.
std::vector<std::string> files_in(const Zip& zip) {
    std::vector<std::string> files = zip.members();
    std::erase_if(files, [](const std::string& member) {
        const std::string file = std::filesystem::path(member).filename().string();
        return file.empty() || file.starts_with("._") || file == ".DS_Store";
    });
    return files;
}

std::string listed(const std::vector<std::string>& members) {
    std::vector<std::string> names(std::min(members.size(), most_named));
    std::ranges::transform(members.begin(), members.begin() + std::ssize(names), names.begin(), in_quotes);
    return fmt::format("{}{}", fmt::join(names, ", "), members.size() > most_named ? " and more" : "");
}

}  // namespace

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

std::string gzip(std::string_view contents, Packing packing) {
    const int level = packing == Packing::fast ? Z_BEST_SPEED : Z_DEFAULT_COMPRESSION;
    z_stream stream{.next_in = const_cast<Bytef*>(bytes_of(contents).data()),
                    .avail_in = static_cast<uInt>(contents.size())};
    if (deflateInit2(&stream, level, Z_DEFLATED, MAX_WBITS + with_gzip_header, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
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

bool is_packed(std::string_view contents) {
    return is_zip(contents) || is_gzip(contents) || is_other_archive(contents);
}

std::optional<PackedFile> file_inside(const std::string& name, std::string_view contents,
                                      const std::function<bool(const PackedFile&)>& is_wanted) {
    if (is_other_archive(contents)) {
        throw Error(name + ": a 7-Zip or RAR archive, and lockstep opens only .zip and .gz; unpack it first");
    }
    if (is_gzip(contents)) {
        PackedFile file{name, gunzip_if_packed(std::string(contents), name)};
        return is_wanted(file) ? std::optional(std::move(file)) : std::nullopt;
    }
    const Zip zip(name, contents);
    std::optional<PackedFile> found;
    std::vector<std::string> wanted;
    std::exception_ptr refusal;
    for (const std::string& member : files_in(zip)) {
        try {
            PackedFile file{fmt::format("{}: {}", name, member), zip.read(member)};
            if ((!found || found->contents != file.contents) && is_wanted(file)) {
                found = std::move(file);
                wanted.push_back(member);
            }
        } catch (const Error&) {
            refusal = refusal ? refusal : std::current_exception();
        }
        if (wanted.size() > most_named) {
            break;
        }
    }
    if (wanted.size() > 1) {
        throw Error(fmt::format("{}: the archive holds several files that could be meant: {}; unpack the right one",
                                name, listed(wanted)));
    }
    if (!found && refusal) {
        std::rethrow_exception(refusal);
    }
    return found;
}

std::string unpack_if_packed(const std::string& name, std::string contents) {
    if (!is_packed(contents)) {
        return contents;
    }
    auto file = file_inside(name, contents, [](const PackedFile& one) { return !is_document(one.contents); });
    if (!file && !(file = file_inside(name, contents, [](const PackedFile&) { return true; }))) {
        throw Error(fmt::format("{}: {}", name, describe_archive(name, contents)));
    }
    return std::move(file->contents);
}

std::string describe_archive(const std::string& name, std::string_view contents) {
    if (!is_zip(contents)) {
        return "a packed file";
    }
    const std::vector<std::string> files = files_in(Zip(name, contents));
    return files.empty() ? "an archive with no file in it" : "an archive of " + listed(files);
}

}  // namespace lockstep
