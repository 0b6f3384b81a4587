// TOML whose every value knows its line, so that a mistake can be pointed at.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// Each accessor throws Error, with the file, the line and the key, if the value is not of its kind.
class TomlNode {
public:
    static TomlNode read(const std::filesystem::path& path);

    /// Empty for an item of an array.
    const std::string& key() const { return key_; }
    std::size_t line() const { return line_; }
    bool is_text() const { return kind_ == Kind::text; }

    /// In the order of the file.
    std::span<const TomlNode> members() const;
    const TomlNode* find(std::string_view key) const;
    const TomlNode& operator[](std::string_view key) const;
    void allow_only(const std::vector<std::string_view>& keys) const;

    std::span<const TomlNode> items() const;
    /// `form` shows what is expected: `[lowest, highest]`.
    std::span<const TomlNode, 2> pair(std::string_view form) const;

    /// These two are empty if the key is absent.
    std::span<const TomlNode> members_of(std::string_view key) const;
    std::span<const TomlNode> items_of(std::string_view key) const;

    std::int64_t integer(std::int64_t low, std::int64_t high) const;
    float real() const;
    bool boolean() const;
    const std::string& text() const;
    /// The index of the text among `names`.
    std::size_t choice(std::string_view kind, const std::vector<std::string_view>& names) const;

    [[noreturn]] void fail(std::string_view cause) const;

private:
    friend class TomlCopier;
    enum class Kind { table, array, text, integer, real, boolean, date };

    void expect(Kind kind) const;

    std::shared_ptr<const std::string> file_;
    std::size_t line_ = 1;
    std::string key_;
    std::string place_;  ///< `routines.fall.reads`
    Kind kind_ = Kind::date;
    std::int64_t integer_ = 0;
    double real_ = 0;
    std::string text_;
    std::vector<TomlNode> children_;
};

}  // namespace lockstep
