// Runs Boost.Wave's preprocessor, within limits that it does not have itself.
#include <algorithm>

#include <boost/wave/cpp_context.hpp>
#include <boost/wave/cpplexer/cpp_lex_iterator.hpp>
#include <boost/wave/cpplexer/cpp_lex_token.hpp>
#include <fmt/format.h>

#include "c_source.hpp"
#include "model/error.hpp"

namespace lockstep::games::sm64 {
namespace {

namespace wave = boost::wave;
using Token = wave::cpplexer::lex_token<>;
using Lexer = wave::cpplexer::lex_iterator<Token>;

constexpr auto language = static_cast<wave::language_support>(
    wave::support_c99 | wave::support_option_no_character_validation | wave::support_option_no_newline_at_end_of_file);

constexpr std::size_t deepest = 64;
constexpr std::size_t longest_condition = 256;  // In tokens. Wave recurses on each bracket and sign.
constexpr std::size_t longest_expansion = mebibyte;
constexpr std::size_t all_expansions = 16 * mebibyte;

std::string_view text_of(const Token& token) {
    return {token.get_value().data(), token.get_value().size()};
}

bool is_in(const Token& token, wave::token_category category) {
    const auto bits = static_cast<unsigned>(wave::token_id(token)) ^ static_cast<unsigned>(category);
    return (bits & static_cast<unsigned>(wave::TokenTypeMask)) == 0;
}

bool is_blank(const Token& token) {
    return is_in(token, wave::WhiteSpaceTokenType) || is_in(token, wave::EOLTokenType) ||
           is_in(token, wave::EOFTokenType);
}

bool is_one_of(const Token& token, std::initializer_list<wave::token_id> kinds) {
    return std::ranges::find(kinds, wave::token_id(token)) != kinds.end();
}

std::size_t count_words(const auto& tokens) {
    return static_cast<std::size_t>(std::count_if(tokens.begin(), tokens.end(), std::not_fn(is_blank)));
}

std::size_t count_letters(const auto& tokens) {
    std::size_t count = 0;
    for (const Token& token : tokens) {
        count += std::max<std::size_t>(text_of(token).size(), 1);
    }
    return count;
}

std::string long_condition() {
    return fmt::format("a condition past the limit of {} tokens", longest_condition);
}

/// No hook comes early enough to refuse these.
void check_conditions(const CSource& source, const std::string& text) {
    std::size_t depth = 0;
    std::size_t length = 0;
    for (Lexer at(text.begin(), text.end(), Token::position_type(), language), end; at != end; ++at) {
        const Token& token = *at;
        if (is_one_of(token, {wave::T_PP_IF, wave::T_PP_IFDEF, wave::T_PP_IFNDEF}) && ++depth > deepest) {
            source.fail(token.get_position().get_line(),
                        fmt::format("conditionals nest past the limit of {}", deepest));
        }
        if (is_one_of(token, {wave::T_PP_ENDIF}) && depth > 0) {
            --depth;
        }
        if (is_one_of(token, {wave::T_NEWLINE, wave::T_CPPCOMMENT})) {
            length = 0;
        } else if (length > 0 ? !is_blank(token) : is_one_of(token, {wave::T_PP_IF, wave::T_PP_ELIF})) {
            if (++length > longest_condition) {
                source.fail(token.get_position().get_line(), long_condition());
            }
        }
    }
}

/// Wave calls these by name. They throw Error with the cause alone.
class Hooks : public wave::context_policies::default_preprocessing_hooks {
public:
    std::function<void(std::string_view text, std::size_t line)> emit;
    std::set<std::string> tested;
    std::set<std::string> defined;

    const Token& generated_token(const auto& context, const Token& token) {
        condition_length_.reset();
        if (!is_blank(token)) {
            emit(text_of(token), context.get_main_pos().get_line());
        }
        return token;
    }

    /// True passes over the directive.
    bool found_directive(const auto& /*context*/, const Token& directive) {
        condition_length_.reset();
        if (is_one_of(directive, {wave::T_PP_IF, wave::T_PP_ELIF})) {
            condition_length_ = 0;
        }
        if (text_of(directive).find("include") != std::string_view::npos) {
            emit(CSource::include_mark, directive.get_position().get_line());
            return true;
        }
        return is_one_of(directive, {wave::T_PP_PRAGMA, wave::T_PP_LINE, wave::T_PP_WARNING});
    }

    bool evaluated_conditional_expression(const auto& /*context*/, const Token& /*directive*/, const auto& condition,
                                          bool /*value*/) {
        condition_length_.reset();
        for (const Token& token : condition) {
            if (is_one_of(token, {wave::T_IDENTIFIER}) && text_of(token) != "defined") {
                tested.emplace(text_of(token));
            }
        }
        return false;
    }

    void defined_macro(const auto& /*context*/, const Token& name, const auto&... /*definition*/) {
        defined.emplace(text_of(name));
    }

    void undefined_macro(const auto& /*context*/, const Token& name) { defined.emplace(text_of(name)); }

    bool expanding_object_like_macro(const auto& /*context*/, const auto&... /*macro*/) {
        open(1);
        return false;
    }

    bool expanding_function_like_macro(const auto& /*context*/, const Token& /*name*/, const auto& /*parameters*/,
                                       const auto& definition, const Token& /*call*/, const auto& arguments,
                                       const auto&... /*place*/) {
        open(static_cast<std::size_t>(std::count_if(definition.begin(), definition.end(), [](const Token& token) {
            return is_in(token, wave::ParameterTokenType);
        })));
        for (const auto& argument : arguments) {
            charge(count_letters(argument));
        }
        return false;
    }

    void rescanned_macro(const auto& /*context*/, const auto& result) {
        open_.pop_back();
        charge(count_letters(result) + 1);
        if (open_.empty() && condition_length_ && (*condition_length_ += count_words(result)) > longest_condition) {
            throw Error(long_condition());
        }
    }

private:
    struct Expansion {
        std::size_t copies = 1;  ///< The most that it can make of an argument.
        std::size_t letters = 0;
    };

    void open(std::size_t copies) {
        if (open_.size() == deepest) {
            throw Error(fmt::format("macros nest past the limit of {}", deepest));
        }
        open_.push_back({.copies = std::max<std::size_t>(copies, 1)});
    }

    void charge(std::size_t letters) {
        if (!open_.empty() && (open_.back().letters += letters * open_.back().copies) > longest_expansion) {
            throw Error(fmt::format("a macro expands past the limit of {} MiB", longest_expansion / mebibyte));
        }
        if ((letters_ += letters) > all_expansions) {
            throw Error(fmt::format("macros expand past the limit of {} MiB in all", all_expansions / mebibyte));
        }
    }

    std::vector<Expansion> open_;
    std::size_t letters_ = 0;
    std::optional<std::size_t> condition_length_;  ///< What macros have added to the condition being read, if one is.
};

struct NoFiles {
    template <class File>
    struct inner {  // NOLINT(readability-identifier-naming): Wave's name.
        static void init_iterators(const auto&... /*file*/) { throw Error("an #include is not followed"); }
    };
};

/// Wave starts each message with its severity.
std::string_view cause_in(std::string_view description) {
    constexpr std::size_t longest = 200;
    const std::size_t colon = description.find(": ");
    description.remove_prefix(colon == std::string_view::npos ? 0 : colon + 2);
    return description.substr(0, std::min(description.find_first_of("\r\n"), longest));
}

}  // namespace

CSource::CSource(std::filesystem::path path, std::string_view text, const std::set<std::string>& defined)
    : path_(std::move(path)) {
    if (text.size() > largest) {
        throw Error(fmt::format("{}: C source past the limit of {} MiB", path_.string(), largest / mebibyte));
    }
    if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    Hooks hooks;
    hooks.emit = [this](std::string_view spelling, std::size_t line) {
        tokens_.push_back({*spellings_.emplace(spelling).first, line});
    };
    const std::string whole = std::string(text) + "\n\n";  // The last line may end in a backslash.
    wave::context<std::string::const_iterator, Lexer, NoFiles, Hooks> context(whole.begin(), whole.end(), "<Unknown>",
                                                                              hooks);
    try {
        // The largest files are generated and have no directive, and the lexer alone is much faster.
        if (whole.find('#') == std::string::npos) {
            for (Lexer at(whole.begin(), whole.end(), Token::position_type(), language), end; at != end; ++at) {
                if (!is_blank(*at)) {
                    hooks.emit(text_of(*at), at->get_position().get_line());
                }
            }
            return;
        }
        check_conditions(*this, whole);
        try {
            context.set_language(language);
            context.add_macro_definition(std::string("VERSION_US=1"));
            for (const std::string& name : defined) {
                context.add_macro_definition(name + "=1");
            }
            for (auto at = context.begin(), end = context.end(); at != end;) {
                ++at;
            }
        } catch (const Error& error) {
            fail(context.get_main_pos().get_line(), error.what());
        }
    } catch (const wave::cpp_exception& error) {
        fail(error.line_no(), cause_in(error.description()));
    } catch (const wave::cpplexer::cpplexer_exception& error) {
        fail(error.line_no(), cause_in(error.description()));
    }
    for (const std::string& name : context.get_hooks().tested) {
        if (!context.get_hooks().defined.contains(name) && !name.starts_with("VERSION_") && !name.starts_with("__")) {
            open_names_.insert(name);
        }
    }
}

}  // namespace lockstep::games::sm64
