#pragma once

#include <string>
#include <string_view>

namespace lockstep {

/// Contents that are not gzip come back as they are. Throws Error, naming the file, if they are damaged, cut short or
/// unpack to more than `largest_file`.
std::string gunzip_if_packed(std::string contents, std::string_view name);

std::string gzip(std::string_view contents);

}  // namespace lockstep
