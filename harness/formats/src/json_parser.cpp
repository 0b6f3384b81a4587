#include "json_parser.hpp"

#include <iterator>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/error.hpp"

namespace lockstep {

/// The library's input. One made of no parser is the end.
class JsonParser::Cursor {
public:
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    explicit Cursor(JsonParser* parser) : parser_(parser) {}

    char operator*() const { return parser_->text_[parser_->position_]; }

    Cursor& operator++() {
        if (static_cast<unsigned char>(**this) < ' ' && ++parser_->breaks_ > most_breaks) {
            parser_->refuse(fmt::format(
                "not JSON that lockstep reads: more than the limit of {} line breaks and tabs with no string or number",
                most_breaks));
        }
        ++parser_->position_;
        return *this;
    }

    bool operator!=(const Cursor& /*end*/) const {
        if (parser_->position_ == parser_->text_.size()) {
            parser_->text_ = parser_->longer_text();
        }
        return parser_->position_ < parser_->text_.size();
    }

private:
    /// At a mistake the library quotes all that followed the latest string or number. It spells each of these in eight
    /// bytes, and copies the result several times.
    static constexpr std::size_t most_breaks = 1'000'000;

    JsonParser* parser_;
};

class JsonParser::Events final : public nlohmann::json_sax<nlohmann::json> {
public:
    Events(JsonParser& parser, Span span) : parser_(parser), span_(span) {}

    bool null() override { return value(JsonType::null); }
    bool boolean(bool truth) override { return value(JsonType::boolean, truth ? 1 : 0); }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool string(string_t& text) override { return literal(JsonType::text, 0, text); }

    bool number_float(double /*value*/, const string_t& in_locale) override {
        std::string text = in_locale;
        if (const std::size_t point = text.find_first_not_of("0123456789+-eE"); point != std::string::npos) {
            text[point] = '.';
        }
        return literal(JsonType::decimal, 0, text);
    }

    // Only numbers with a minus sign come here.
    bool number_integer(std::int64_t number) override {
        return number == 0 ? literal(JsonType::decimal, 0, "-0") : literal(JsonType::integer, number);
    }

    bool number_unsigned(std::uint64_t number) override {
        return std::in_range<std::int64_t>(number) ? literal(JsonType::integer, static_cast<std::int64_t>(number))
                                                   : literal(JsonType::decimal, 0, std::to_string(number));
    }

    bool start_array(std::size_t /*size*/) override { return open(JsonType::array); }
    bool start_object(std::size_t /*size*/) override { return open(JsonType::object); }
    bool end_array() override { return end_object(); }

    bool end_object() override {
        --depth_;
        parser_.on_close();
        return true;
    }

    bool key(string_t& text) override {
        parser_.breaks_ = 0;
        parser_.on_key(text);
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        constexpr int syntax_error = 101;
        // Its line and column count from where the parser began, and would mislead for a part of a file.
        const bool drops_place = span_ == Span::first_value && error.id == syntax_error;
        const std::string_view message = error.what();
        parser_.refuse(
            fmt::format("not JSON in UTF-8: {:.300}", message.substr(message.find(drops_place ? ": " : "] ") + 2)));
    }

private:
    static constexpr std::size_t deepest = 64;

    bool value(JsonType type, std::int64_t number = 0, std::string_view text = {}) {
        parser_.on_value(type, number, text);
        return true;
    }

    bool literal(JsonType type, std::int64_t number, std::string_view text = {}) {
        parser_.breaks_ = 0;
        return value(type, number, text);
    }

    bool open(JsonType type) {
        if (++depth_ > deepest) {
            parser_.refuse(fmt::format("nested deeper than the limit of {} levels", deepest));
        }
        return value(type);
    }

    JsonParser& parser_;
    Span span_;
    std::size_t depth_ = 0;
};

void JsonParser::parse(std::string_view text, Span span) {
    text_ = text;
    Events events(*this, span);
    const bool is_whole = span == Span::whole_text;
    nlohmann::json::sax_parse(Cursor(this), Cursor(nullptr), &events, nlohmann::json::input_format_t::json,
                              /*strict=*/is_whole, /*ignore_comments=*/is_whole);
}

void JsonParser::refuse(std::string_view cause) const {
    throw Error(subject().append(cause));
}

}  // namespace lockstep
