// Just enough of C to read the decompilation's lists of macros.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::games::sm64 {

/// Words, numbers and single marks, without comments. Tests of VERSION_ names go as for the US release; a test of
/// anything else is an Error, and other directives are passed over.
class CTokens {
public:
    CTokens(std::filesystem::path path, std::string_view text);

    /// Empty at the end.
    std::string_view peek() const { return token_; }
    std::string_view take();
    bool take_if(std::string_view wanted);
    void expect(std::string_view wanted);

    /// Throws an Error that names the file, and the line of the token last taken.
    [[noreturn]] void fail(std::string_view cause) const;
    /// The same, of the next token.
    [[noreturn]] void fail_expecting(std::string_view what);

private:
    struct Conditional {
        bool active;
        bool settled;  ///< One of its branches has been taken.
    };

    void advance();
    std::string_view scan();
    void skip(std::size_t count);
    void obey(std::string_view directive);
    bool holds(std::string_view keyword, std::string_view condition) const;
    bool test_holds(std::string_view keyword, std::string_view condition) const;
    bool active() const;

    std::filesystem::path path_;
    std::string_view rest_;
    std::string_view token_;
    std::vector<Conditional> conditionals_;
    std::size_t line_ = 1;
    std::size_t taken_line_ = 1;
};

}  // namespace lockstep::games::sm64
