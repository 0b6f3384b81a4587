#include "output_file.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "formats/file.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

fs::path whole(const fs::path& path) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
    return error ? fs::absolute(path) : resolved;
}

/// `other` is a file, or a side such as `rom:FILE`.
bool names_file(const std::string& other, const fs::path& file) {
    return is_same_file(other, file) || is_same_file(other.substr(other.find(':') + 1), file);
}

/// A scenario leads to a world, a folder to traces, a binding to code, a port to its scripts. None of them is markup.
bool may_replace(const fs::path& file, std::string_view extension) {
    char first = '<';
    std::ifstream(file) >> first;
    return first == '<' || (file.extension() == extension && first != '{');
}

}  // namespace

bool is_same_file(const fs::path& one, const fs::path& other) {
    std::error_code absent;
    // Writing makes missing folders, after which `new/../movie` is the movie.
    return !one.empty() && !other.empty() &&
           (whole(one) == whole(other) || fs::equivalent(whole(one), whole(other), absent));
}

void keep_inputs(const fs::path& output, const std::vector<fs::path>& inputs) {
    for (const fs::path& input : inputs) {
        if (is_same_file(input, output)) {
            throw Error(output.string() + ": the output would replace the file that it is made from");
        }
    }
}

void require_writable(const fs::path& path) {
    const fs::path file = whole(path);
    std::error_code absent;
    if (!file.has_filename() || (fs::exists(file, absent) && !fs::is_regular_file(file, absent))) {
        throw Error(path.string() + ": cannot write it: it is not a regular file");
    }
    fs::path folder = file.parent_path();
    while (!fs::exists(folder, absent)) {
        folder = folder.parent_path();
    }
    // Only trying shows a disk that is read-only, or a name that is too long.
    const fs::path trial = folder / fmt::format("{}.{}.part", file.filename().string(), getpid());
    const int descriptor = open(trial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        const std::string cause = std::generic_category().message(errno);
        throw Error(fmt::format("{}: cannot write it: {} is not a folder that you may write it to: {}", path.string(),
                                folder.string(), cause));
    }
    close(descriptor);
    fs::remove(trial, absent);
}

void require_place_for(const fs::path& picture, std::string_view extension, const std::vector<std::string>& others) {
    if (picture.empty()) {
        throw Error("--output: expected a file's name");
    }
    require_writable(picture);
    const fs::path file = whole(picture);
    for (const std::string& other : others) {
        if (names_file(other, file)) {
            throw Error(fmt::format("{}: it would overwrite {}, which this command uses", picture.string(), other));
        }
    }
    if (!may_replace(file, extension)) {
        throw Error(
            fmt::format("{}: it would overwrite a file that is no {} file, and may be an input. Remove that first",
                        picture.string(), extension));
    }
}

void check_report(const Context& context, const std::vector<std::string>& others) {
    if (!context.report.empty()) {
        require_place_for(context.report, ".html", others);
    }
}

void write_report(const Context& context, const std::function<std::string()>& make_page) {
    if (context.report.empty()) {
        return;
    }
    context.out.flush();
    try {
        const std::string page = make_page();
        check_report(context, {});  // The command may itself have made a file of that name.
        write_file(context.report, page);
    } catch (const std::exception& error) {
        context.say(fmt::format("warning: no report was written: {}", error.what()));
    }
}

}  // namespace lockstep::cli
