#include "formats/zip.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include <fmt/format.h>
#include <zip.h>

#include "formats/file.hpp"
#include "model/error.hpp"

namespace lockstep {
namespace {

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

/// 2 January 2000, so that the same members give the same archive.
constexpr std::time_t fixed_time = 946'814'400;
constexpr std::size_t most_members = 4096;
constexpr zip_uint32_t compression_level = 6;

Source source_of(std::string_view contents) {
    return {zip_source_buffer_create(contents.data(), contents.size(), 0, nullptr), zip_source_free};
}

/// `failure` begins the message if it cannot be opened.
Archive open(const Source& source, int flags, const std::string& failure) {
    zip_error_t error;
    zip_error_init(&error);
    Archive archive(zip_open_from_source(source.get(), flags, &error), zip_discard);
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (!archive) {
        throw Error(failure + ": " + cause);
    }
    zip_source_keep(source.get());  // The archive has taken the caller's reference.
    return archive;
}

}  // namespace

// Only ever read: when libzip 1.7.3 changes an archive in memory, it may free the caller's buffer.
Zip::Zip(std::string name, std::string_view contents)
    : name_(std::move(name)),
      archive_(open(source_of(contents), ZIP_RDONLY, name_ + ": the archive is damaged or cut short")) {
    std::uintmax_t room = largest_file;
    for (zip_stat_t member; zip_stat_index(archive_.get(), members_.size(), 0, &member) == 0; room -= member.size) {
        if (member.size > room) {
            fail(fmt::format("larger than the limit of {} MiB once unpacked", largest_file / mebibyte));
        }
        if (members_.size() == most_members) {
            fail(fmt::format("more than the limit of {} files in an archive", most_members));
        }
        members_.emplace_back(member.name);
    }
}

std::string Zip::read(const std::string& member) const {
    const auto index = static_cast<zip_uint64_t>(std::ranges::find(members_, member) - members_.begin());
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive_.get(), index, 0),
                                                                  zip_fclose);
    zip_stat_t stated;
    if (!file || zip_stat_index(archive_.get(), index, 0, &stated) != 0) {
        fail(fmt::format("{}: cannot unpack it: {}", member, zip_strerror(archive_.get())));
    }
    std::string contents;
    contents.reserve(stated.size);
    std::array<char, 16384> block{};
    while (const zip_int64_t size = zip_fread(file.get(), block.data(), block.size())) {
        if (size < 0) {
            fail(fmt::format("{}: it is damaged: {}", member, zip_file_strerror(file.get())));
        }
        if (contents.size() + static_cast<std::size_t>(size) > stated.size) {
            fail(fmt::format("{}: it is damaged: it unpacks to more than its stated {} bytes (the limit is {} MiB)",
                             member, stated.size, largest_file / mebibyte));
        }
        contents.append(block.data(), static_cast<std::size_t>(size));
    }
    return contents;
}

void Zip::fail(std::string_view cause) const {
    throw Error(fmt::format("{}: {}", name_, cause));
}

std::string zipped(const Members& members) {
    const std::string failure = "cannot make the archive";
    const Source whole = source_of("");
    Archive archive = open(whole, ZIP_TRUNCATE, failure);
    const auto require = [&](bool done) {
        if (!done) {
            throw Error(archive ? failure + ": " + zip_strerror(archive.get()) : failure);
        }
    };
    for (const auto& [name, contents] : members) {
        const Source source = source_of(contents);
        const zip_int64_t added = zip_file_add(archive.get(), name.c_str(), source.get(), ZIP_FL_OVERWRITE);
        require(added >= 0);
        zip_source_keep(source.get());
        const auto index = static_cast<zip_uint64_t>(added);
        require(zip_file_set_mtime(archive.get(), index, fixed_time, 0) == 0 &&
                zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, compression_level) == 0);
    }
    require(zip_close(archive.get()) == 0);
    std::ignore = archive.release();  // Closing has freed it.

    zip_stat_t written;
    require(zip_source_stat(whole.get(), &written) == 0 && zip_source_open(whole.get()) == 0);
    std::string contents(written.size, '\0');
    require(zip_source_read(whole.get(), contents.data(), contents.size()) == std::ssize(contents));
    return contents;
}

}  // namespace lockstep
