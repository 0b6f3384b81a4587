// Each command is a function that declares its options, has them parsed, calls the layers below, and prints.
// Options are plain data, so that only command_line.cpp needs the command-line library.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <ostream>
#include <span>
#include <string>
#include <thread>
#include <variant>
#include <vector>

#include "check/leniency.hpp"
#include "formats/frame_range.hpp"
#include "formats/output.hpp"
#include "formats/part.hpp"
#include "sides/sides.hpp"

namespace lockstep::cli {

struct Option {
    /// Takes the text that was given, and may throw Error.
    using Reader = std::function<void(const std::string& text)>;

    struct Rules {
        bool required = false;
        bool list = false;    ///< It may be repeated, and commas part its values.
        std::string implied;  ///< Its value when it is given without one.
        std::string needs;    ///< The name of another option, as is the next.
        std::string excludes;
    };

    std::string name;   ///< `--world`, `-o,--output`, or a plain word for an argument.
    std::string value;  ///< `FILE`; empty for a flag.
    std::string about;
    std::variant<bool*, std::string*, std::vector<std::string>*, Reader> target;
    Rules rules;
};

/// The options whose values go to the Context.
enum class Shared {
    threads,
    limits,  ///< --budget and --timeout.
    allow_skips,
    verdict,  ///< --ignore, --tolerance, --deviations and --bisect.
    force,
    report,
    json,
};

inline constexpr std::int64_t largest_count = std::int64_t{1} << 53;
inline constexpr const char* any_side = "reference, stub, rom:FILE, exec:COMMAND or lib:FILE";

/// Throws Error, naming the option. The library's own numbers would take 010 as eight, and -1 as a huge count.
std::uint64_t parse_count(const std::string& name, const std::string& text, std::int64_t low, std::int64_t high);

template <class T>
Option number_option(const std::string& name, std::int64_t low, std::int64_t high, std::string about, T& target,
                     Option::Rules rules = {}) {
    const auto read = [=, &target](const std::string& text) {
        target = static_cast<T>(parse_count(name, text, low, high));
    };
    return {name, "N", std::move(about), read, std::move(rules)};
}

/// For a path, or for text that may be absent.
Option::Reader into(auto& target) {
    return [&target](const std::string& text) { target = text; };
}

Option frames_option(std::string about, auto& frames, Option::Rules rules = {}) {
    return {"--frames", "A..B", std::move(about),
            [&frames](const std::string& text) { frames = parse_frame_range("--frames", text); }, std::move(rules)};
}

Option file_argument(std::string name, std::string& path, std::string about = "");
Option output_option(std::string about, std::string& path);
Option side_option(std::string name, std::string& side);
Option seed_option(std::uint64_t& seed);
Option shard_option(Part& part);

enum class Status { done = 0, differed = 1, could_not_run = 2, stopped_early = 3, untestable = 125 };

/// Where a command writes, and the options that several share.
struct Context {
    std::ostream& out;
    std::ostream& err;
    Outputs& outputs;
    bool json = false;
    unsigned threads = std::max(std::thread::hardware_concurrency(), 1U);
    std::uint64_t budget = cpu::default_budget;
    std::chrono::seconds deadline = default_deadline;
    Leniency leniency;
    std::string report;  ///< The HTML page to write, if any.
    /// Reads the command line into these options and the shared ones. It throws for a mistake, and for --help.
    std::function<void(std::vector<Option> own, const std::vector<Shared>& shared)> parse;

    void say(std::string_view message) const;
    /// Says each, or the first few of many.
    void complain(std::span<const std::string> messages) const;
    void warn(std::span<const std::string> warnings) const;
    /// Passes on its warnings.
    std::unique_ptr<SideChoice> side(const std::string& name) const;

    /// Reserves the place of --report, if it is given. The command has read its inputs by now, where it can.
    void reserve_report() const;
    /// The verdict is out by now, and stands whatever becomes of the page: a failure is only a warning.
    void write_report(const std::function<std::string()>& make_page) const;
};

Status verify_command(const Context& context);
Status run_command(const Context& context);
Status test_command(const Context& context);
Status compare_command(const Context& context);
Status search_command(const Context& context);
Status serve_command(const Context& context);
Status scan_command(const Context& context);
Status plot_command(const Context& context);
Status list_command(const Context& context);
Status disasm_command(const Context& context);
Status inspect_command(const Context& context);
Status import_command(const Context& context);
Status export_command(const Context& context);
Status cpu_test_command(const Context& context);

}  // namespace lockstep::cli
