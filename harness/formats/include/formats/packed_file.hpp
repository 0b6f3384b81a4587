// ROMs, tapes and movies as sites hand them out: in a .zip, often beside a readme, or a .gz.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

struct PackedFile {
    std::string name;  ///< For messages: `game.zip: game.bin`.
    std::string contents;
};

/// By content. It also knows the archives that file_inside can only refuse.
bool is_packed(std::string_view contents);

/// The one file that `is_wanted` takes, of those in packed contents; nothing if it takes none. Throws Error if the
/// archive is damaged or past the limits, or if several are taken that are not copies of one another.
/// An Error from `is_wanted` is passed on only if no other file is taken.
std::optional<PackedFile> file_inside(const std::string& name, std::string_view contents,
                                      const std::function<bool(const PackedFile&)>& is_wanted);

/// For a file that has no signature to be known by: an archive's only file, or the only one that is no text or picture.
/// Contents that are not packed come back as they are.
std::string unpack_if_packed(const std::string& name, std::string contents);

/// `an archive of "a.txt", "b.png"`, for a refusal.
std::string describe_archive(const std::string& name, std::string_view contents);

/// Contents that are not gzip come back as they are. Throws Error, naming the file, if they are damaged, cut short or
/// unpack to more than `largest_file`.
std::string gunzip_if_packed(std::string contents, std::string_view name);

enum class Packing { small, fast };

std::string gzip(std::string_view contents, Packing packing = Packing::small);

}  // namespace lockstep
