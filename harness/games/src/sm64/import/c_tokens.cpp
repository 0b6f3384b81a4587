#include "c_tokens.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "model/error.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr std::size_t deepest_nesting = 64;

std::size_t word_length(std::string_view text) {
    const auto in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    return static_cast<std::size_t>(std::ranges::find_if_not(text, in_word) - text.begin());
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r("), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\r)") + 1);
}

}  // namespace

CTokens::CTokens(std::filesystem::path path, std::string_view text) : path_(std::move(path)), rest_(text) {
    advance();
}

std::string_view CTokens::take() {
    const std::string_view taken = token_;
    const std::size_t line = line_;
    advance();
    taken_line_ = line;
    return taken;
}

bool CTokens::take_if(std::string_view wanted) {
    return token_ == wanted && !take().empty();
}

void CTokens::expect(std::string_view wanted) {
    if (!take_if(wanted)) {
        fail_expecting(in_quotes(wanted));
    }
}

void CTokens::fail(std::string_view cause) const {
    throw Error(fmt::format("{}: line {}: {}", path_.string(), taken_line_, cause));
}

void CTokens::fail_expecting(std::string_view what) {
    taken_line_ = line_;
    fail(fmt::format("expected {}, found {}", what, token_.empty() ? "the end of the file" : in_quotes(token_)));
}

void CTokens::skip(std::size_t count) {
    const std::string_view skipped = rest_.substr(0, count);
    line_ += static_cast<std::size_t>(std::ranges::count(skipped, '\n'));
    rest_.remove_prefix(skipped.size());
}

/// A whole directive is one token.
std::string_view CTokens::scan() {
    while (true) {
        skip(rest_.find_first_not_of(" \t\r\n\f\v"));
        if (rest_.starts_with("//")) {
            skip(rest_.find_first_of("\r\n"));
        } else if (rest_.starts_with("/*")) {
            skip(std::min(rest_.find("*/", 2), rest_.size()) + 2);
        } else {
            break;
        }
    }
    const std::size_t length =
        rest_.starts_with('#') ? rest_.find_first_of("\r\n/") : std::max<std::size_t>(word_length(rest_), 1);
    const std::string_view token = rest_.substr(0, length);
    skip(token.size());
    return token;
}

void CTokens::advance() {
    for (token_ = scan(); token_.starts_with('#') || (!token_.empty() && !active()); token_ = scan()) {
        if (token_.starts_with('#')) {
            taken_line_ = line_;
            obey(trimmed(token_.substr(1)));
        }
    }
}

bool CTokens::active() const {
    return conditionals_.empty() || conditionals_.back().active;  // None is active inside one that is not.
}

void CTokens::obey(std::string_view directive) {
    const std::string_view keyword = directive.substr(0, word_length(directive));
    const std::string_view condition = directive.substr(keyword.size());
    if (keyword.starts_with("if")) {
        if (conditionals_.size() == deepest_nesting) {
            fail(fmt::format("conditionals nest past the limit of {}", deepest_nesting));
        }
        const bool reached = active();
        const bool taken = reached && holds(keyword, condition);
        conditionals_.push_back({taken, taken || !reached});
    } else if (keyword == "else" || keyword == "elif" || keyword == "endif") {
        if (conditionals_.empty()) {
            fail(fmt::format("#{} without #if", keyword));
        }
        Conditional& last = conditionals_.back();
        if (keyword == "endif") {
            conditionals_.pop_back();
        } else {
            last.active = !last.settled && (keyword == "else" || holds(keyword, condition));
            last.settled = last.settled || last.active;
        }
    } else if (keyword == "include" && rest_.starts_with('/')) {
        skip(rest_.find_first_of("\r\n"));  // The rest of its path.
    }
}

bool CTokens::holds(std::string_view keyword, std::string_view condition) const {
    if (condition.find("!(") != std::string_view::npos) {
        fail("cannot tell whether a negated group holds");
    }
    bool any = false;
    for (std::size_t at = 0; at <= condition.size();) {
        const std::size_t end = std::min(condition.find("||", at), condition.size());
        any = test_holds(keyword, trimmed(condition.substr(at, end - at))) || any;
        at = end + 2;
    }
    return any;
}

bool CTokens::test_holds(std::string_view keyword, std::string_view condition) const {
    std::string_view name = condition;
    bool wanted = keyword != "ifndef";
    if (name.starts_with('!')) {
        wanted = false;
        name = trimmed(name.substr(1));
    }
    if (name.starts_with("defined")) {
        name = trimmed(name.substr(word_length(name)));
    }
    if (name != "0" && name != "1" && (!name.starts_with("VERSION_") || word_length(name) != name.size())) {
        fail(fmt::format("cannot tell whether {} holds; only tests of VERSION_ names, joined by ||, are understood",
                         in_quotes(condition)));
    }
    return (name == "VERSION_US" || name == "1") == wanted;
}

}  // namespace lockstep::games::sm64
