// Files that a command writes at its end, and must know at its start that it may.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "commands.hpp"

namespace lockstep::cli {

/// Throws Error unless a file can be made there. It leaves nothing behind.
void require_writable(const std::filesystem::path& path);

/// The same for a page or a picture, whose usual `extension` is `.html` or `.svg`. It must be none of the `others`:
/// the files and the sides that the command names. Nor may it replace what looks like a file that those lead to.
void require_place_for(const std::filesystem::path& picture, std::string_view extension,
                       const std::vector<std::string>& others);

/// Does that for --report, if it is given.
void check_report(const Context& context, const std::vector<std::string>& others);

/// The verdict is out by now, and stands whatever becomes of the page: a failure is only a warning.
void write_report(const Context& context, const std::function<std::string()>& make_page);

}  // namespace lockstep::cli
