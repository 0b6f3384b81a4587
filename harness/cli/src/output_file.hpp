// Files that a command writes at its end, and must know at its start that it may.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "commands.hpp"

namespace lockstep::cli {

/// Under any name, and even before it exists. An empty path is no file.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

/// Throws Error if the output is one of the inputs.
void keep_inputs(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs);

/// Throws Error unless a file can be made there. It leaves nothing behind.
void require_writable(const std::filesystem::path& path);

/// The same for markup, whose usual `extension` is `.html`, `.svg` or `.xml`. It must be none of the `others`:
/// the files and the sides that the command names. Nor may it replace what looks like a file that those lead to.
void require_place_for(const std::filesystem::path& picture, std::string_view extension,
                       const std::vector<std::string>& others);

/// Does that for --report, if it is given.
void check_report(const Context& context, const std::vector<std::string>& others);

/// The verdict is out by now, and stands whatever becomes of the page: a failure is only a warning.
void write_report(const Context& context, const std::function<std::string()>& make_page);

}  // namespace lockstep::cli
