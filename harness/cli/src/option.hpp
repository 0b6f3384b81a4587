// A command's options as plain data, so that only command_line.cpp needs the command-line library.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "formats/part.hpp"
#include "model/field.hpp"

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

Option file_argument(std::string name, std::string& path, std::string about = "");
Option output_option(std::string about, std::string& path);
Option side_option(std::string name, std::string& side);
Option seed_option(std::uint64_t& seed);
Option shard_option(Part& part);
Option frames_option(std::string about, std::function<void(Range)> store);

}  // namespace lockstep::cli
