#include "c_source.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "model/error.hpp"

namespace lockstep::games::sm64 {

void CSource::fail(std::size_t line, std::string_view cause) const {
    throw Error(fmt::format("{}: line {}: {}", path_.string(), line, cause));
}

std::vector<CArray> CSource::arrays() const {
    std::vector<CArray> found;
    std::string_view type;
    std::string_view name;
    for (std::size_t at = 1; at < tokens_.size(); ++at) {
        const std::string_view text = tokens_[at].text;
        if (text == "[") {
            type = at > 1 ? tokens_[at - 2].text : "";
            name = tokens_[at - 1].text;
        } else if (text == ";") {
            name = {};
        } else if (text == "{" && tokens_[at - 1].text == "=" && is_c_name(name)) {
            const CTokens rest = tokens().subspan(at + 1);
            found.push_back({type, name, rest.first(find_outside_brackets(rest, {"}"}))});
            at += found.back().body.size();
        }
    }
    return found;
}

std::size_t find_outside_brackets(CTokens tokens, std::initializer_list<std::string_view> wanted) {
    std::size_t depth = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view text = tokens[at].text;
        if (depth == 0 && std::ranges::find(wanted, text) != wanted.end()) {
            return at;
        }
        if (text == "(" || text == "{") {
            ++depth;
        } else if (depth > 0 && (text == ")" || text == "}")) {
            --depth;
        }
    }
    return tokens.size();
}

std::optional<CCall> take_call(CTokens& tokens) {
    if (tokens.size() < 2 || !is_c_name(tokens[0].text) || tokens[1].text != "(") {
        return std::nullopt;
    }
    CCall call{.name = tokens[0].text};
    for (CTokens rest = tokens.subspan(2);;) {
        const std::size_t end = find_outside_brackets(rest, {",", ")"});
        if (end == rest.size()) {
            return std::nullopt;
        }
        const bool is_last = rest[end].text == ")";
        if (end > 0 || !is_last) {
            call.arguments.push_back(rest.first(end));
        }
        rest = rest.subspan(end + 1);
        if (is_last) {
            tokens = rest;
            return call;
        }
    }
}

bool is_c_name(std::string_view token) {
    return !token.empty() && (std::isalpha(static_cast<unsigned char>(token.front())) != 0 || token.front() == '_');
}

std::string spelling_of(CTokens tokens) {
    constexpr std::size_t most_shown = 40;
    std::string text;
    for (const CToken& token : tokens.first(std::min(tokens.size(), most_shown))) {
        text += token.text;
    }
    return text;
}

}  // namespace lockstep::games::sm64
