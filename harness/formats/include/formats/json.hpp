// Reading JSON so that every complaint names the file and the place: `flat.json: shapes[3].heights: expected 16 ...`
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"

namespace lockstep {

class JsonDocument;

enum class JsonType : std::uint8_t { null, boolean, integer, decimal, text, array, object };

/// A value in a document, which must outlive it. Whatever does not find what it expects throws Error.
class JsonNode {
public:
    bool is_null() const { return type() == JsonType::null; }
    bool is_text() const { return type() == JsonType::text; }
    bool is_boolean() const { return type() == JsonType::boolean; }
    bool is_object() const { return type() == JsonType::object; }

    /// A member that must be there.
    JsonNode operator[](std::string_view key) const;
    /// A member that may be left out, or be null.
    std::optional<JsonNode> find(std::string_view key) const;
    std::vector<JsonNode> members() const;
    /// This member's own key.
    std::string_view key() const;
    void allow_only(const std::vector<std::string_view>& keys) const;

    std::vector<JsonNode> items() const;
    std::vector<JsonNode> items(std::size_t count) const { return items(count, count); }
    std::vector<JsonNode> items(std::size_t fewest, std::size_t most) const;

    std::string_view text() const;
    bool boolean() const;
    /// A number rounded to binary32, or a string of its bits: "0x80000000".
    float real() const;
    /// The same, but too large a number rounds to infinity.
    float any_real() const;

    template <std::integral T = std::int64_t>
    T integer(std::int64_t low = std::numeric_limits<T>::min(),
              std::int64_t high = std::numeric_limits<T>::max()) const {
        return static_cast<T>(checked_integer(low, high));
    }

    template <std::integral T, std::size_t Count>
    std::array<T, Count> integers(std::int64_t low = std::numeric_limits<T>::min(),
                                  std::int64_t high = std::numeric_limits<T>::max()) const {
        std::array<T, Count> numbers{};
        auto number = numbers.begin();
        for (const JsonNode& item : items(Count)) {
            *number++ = item.integer<T>(low, high);
        }
        return numbers;
    }

    /// The one of `choices` whose `name` is this text.
    const auto& choice(std::string_view kind, const auto& choices) const {
        const auto found =
            std::ranges::find(choices, text(), [](const auto& one) { return std::string_view(one.name); });
        if (found == choices.end()) {
            fail(unknown_name(kind, text(), names_of(choices)));
        }
        return *found;
    }

    [[noreturn]] void fail(std::string_view cause) const;

private:
    friend JsonDocument;
    JsonNode(const JsonDocument& document, std::uint32_t index) : document_(&document), index_(index) {}

    JsonType type() const;
    std::int64_t number() const;
    std::int64_t checked_integer(std::int64_t low, std::int64_t high) const;
    std::vector<JsonNode> children() const;
    std::optional<JsonNode> member(std::string_view key) const;
    std::string_view written() const;
    std::string place() const;
    [[noreturn]] void expected(std::string_view what) const;

    const JsonDocument* document_;
    std::uint32_t index_;
};

/// Comments are allowed. A key given twice, or nesting past 64 levels, is refused.
class JsonDocument {
public:
    explicit JsonDocument(const std::filesystem::path& path);
    JsonDocument(std::string_view text, std::string name);
    JsonDocument(const JsonDocument&) = delete;
    JsonDocument& operator=(const JsonDocument&) = delete;

    JsonNode root() const { return node(0); }

private:
    friend JsonNode;
    class Builder;

    /// Values are kept in the order of the file, so a value's descendants follow it.
    struct Entry {
        JsonType type;
        std::uint32_t parent;
        std::uint32_t end;    ///< The first entry that is no descendant.
        std::uint32_t key;    ///< Into texts_.
        std::int64_t number;  ///< Into texts_ for text, and for a decimal, which is kept as it was written.
    };

    JsonNode node(std::uint32_t index) const { return {*this, index}; }

    std::string name_;
    std::vector<Entry> entries_;
    std::vector<std::string> texts_;
};

/// Bytes that are not UTF-8 become U+FFFD.
std::string valid_utf8(std::string_view text);

}  // namespace lockstep
