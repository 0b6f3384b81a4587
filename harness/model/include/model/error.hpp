// What stops a command from running at all: exit status 2.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// The message is for the user, and names the file, the place and the cause.
class Error : public std::runtime_error {
public:
    /// A NUL from the user's file would end the message, so it is spelt out.
    explicit Error(std::string_view message);
};

/// The user's text in quotes, cut short if it is long.
std::string in_quotes(std::string_view text);

/// The one of `known` that `given` is most likely a misspelling of; empty if none is close.
std::string_view nearest_name(std::string_view given, const std::vector<std::string_view>& known);

/// `unknown button "jmup"; did you mean "jump"? Expected one of: left, right, jump`
std::string unknown_name(std::string_view kind, std::string_view given, const std::vector<std::string_view>& known);

/// The `name` of each item, for unknown_name.
template <class Items>
std::vector<std::string_view> names_of(const Items& items) {
    std::vector<std::string_view> names;
    names.reserve(items.size());
    for (const auto& item : items) {
        names.emplace_back(item.name);
    }
    return names;
}

}  // namespace lockstep
