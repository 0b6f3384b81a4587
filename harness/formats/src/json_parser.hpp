// The JSON library's parser, for readers that keep less than its own tree does, and keep it exactly. That tree rounds
// numbers to binary64, drops the sign of -0 and lets a key be repeated.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/json.hpp"

namespace lockstep {

/// Tells the class that derives from it of each value, in the order of the text.
class JsonParser {
public:
    JsonParser() = default;
    JsonParser(const JsonParser&) = delete;
    JsonParser& operator=(const JsonParser&) = delete;
    virtual ~JsonParser() = default;

protected:
    enum class Span {
        whole_text,   ///< It may have comments.
        first_value,  ///< An object or array. Nothing after it is read.
    };

    void parse(std::string_view text, Span span);
    /// How much of the text has been read.
    std::size_t position() const { return position_; }

    /// `number` is an integer's or a boolean's. `text` is a string's, or a decimal as it was written.
    /// The values after an array or object are inside it, until `on_close`.
    virtual void on_value(JsonType type, std::int64_t number, std::string_view text) = 0;
    virtual void on_key(const std::string& key) = 0;
    virtual void on_close() = 0;
    /// The text from its start, with more at its end if there is more.
    virtual std::string_view longer_text() { return text_; }
    /// What a message begins with.
    virtual std::string subject() const { return {}; }

    [[noreturn]] void refuse(std::string_view cause) const;

private:
    class Cursor;
    class Events;

    std::string_view text_;
    std::size_t position_ = 0;
    std::size_t breaks_ = 0;  ///< Line breaks and tabs since the latest string or number.
};

}  // namespace lockstep
