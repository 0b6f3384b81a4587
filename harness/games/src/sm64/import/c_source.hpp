// C source after the preprocessor, which is Boost.Wave.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "formats/file.hpp"

namespace lockstep::games::sm64 {

struct CToken {
    std::string_view text;
    std::size_t line = 0;
};

using CTokens = std::span<const CToken>;

/// `NAME(ARGUMENTS)`, where NAME is no macro of the file's own.
struct CCall {
    std::string_view name;
    std::vector<CTokens> arguments;
};

struct CArray {
    std::string_view type;  ///< Its last word.
    std::string_view name;
    CTokens body;  ///< Between the braces.
};

/// A file as the US release compiles it. No other file is opened: an #include becomes the token `include_mark`.
class CSource {
public:
    static constexpr std::uintmax_t largest = 4 * mebibyte;
    static constexpr std::string_view include_mark = "#include";

    /// Each of `defined` is 1. Throws an Error that names the file and the line.
    CSource(std::filesystem::path path, std::string_view text, const std::set<std::string>& defined = {});
    CSource(const CSource&) = delete;
    CSource& operator=(const CSource&) = delete;

    const std::filesystem::path& path() const { return path_; }
    CTokens tokens() const { return tokens_; }
    /// Each `NAME[...] = {`. One that is never closed runs to the end of the file.
    std::vector<CArray> arrays() const;
    /// The names that conditions test and that the file never defines, though a header or a build might.
    const std::set<std::string>& open_names() const { return open_names_; }

    [[noreturn]] void fail(std::size_t line, std::string_view cause) const;

private:
    std::filesystem::path path_;
    std::unordered_set<std::string> spellings_;  ///< What the tokens point into.
    std::vector<CToken> tokens_;
    std::set<std::string> open_names_;
};

/// The place of the first `wanted` outside any brackets that open among the tokens; their count if there is none.
std::size_t find_outside_brackets(CTokens tokens, std::initializer_list<std::string_view> wanted);

/// Takes a call from the front of `tokens`, if one is there.
std::optional<CCall> take_call(CTokens& tokens);

bool is_c_name(std::string_view token);

/// The tokens as one text, for a message.
std::string spelling_of(CTokens tokens);

using CNames = std::function<std::optional<int>(std::string_view)>;

/// The value of an integer constant expression. Throws Error, with the cause alone.
std::int64_t c_constant(CTokens expression, const CNames& names);

}  // namespace lockstep::games::sm64
