// The one file that includes the TOML library.
#include "formats/toml.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "formats/file.hpp"
#include "model/error.hpp"

namespace lockstep {
namespace {

constexpr std::uintmax_t largest_toml = mebibyte;
constexpr std::size_t deepest_nesting = 64;
constexpr std::size_t longest_place = 100;

[[noreturn]] void fail_at(std::string_view file, std::size_t line, std::string_view cause) {
    throw Error(fmt::format("{}:{}: {}", file, line, cause));
}

std::string too_deep() {
    return fmt::format("nested deeper than the limit of {} levels", deepest_nesting);
}

/// The library recurses once for each part of a dotted key, without a limit. A key lies on one line.
void require_few_dots(std::string_view file, std::string_view text) {
    constexpr std::size_t most_spare_dots = 10'000;
    std::size_t line = 1;
    std::size_t dots = 0;
    std::size_t spare_dots = 0;
    for (const char letter : text) {
        if (letter == '\n') {
            ++line;
            dots = 0;
        } else if (letter == '.' && ++dots > deepest_nesting && ++spare_dots > most_spare_dots) {
            fail_at(file, line, fmt::format("{}, or past that of {} dots in long lines", too_deep(), most_spare_dots));
        }
    }
}

/// Some letters that are not ASCII are undefined behaviour in toml++ 3.3, unless they are in a string or a comment.
/// This mark is a mistake in just those places, so the library can be asked about a copy with their bytes spelt out.
constexpr char not_ascii = '^';

std::string spelt_in_ascii(std::string_view text) {
    std::string ascii;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        ascii += byte < 0x80 ? std::string(1, letter) : fmt::format("{}{:X}", not_ascii, byte);
    }
    return ascii;
}

/// The library's words, but for the slips that it puts obscurely.
std::string cause_of(const toml::parse_error& error, std::string_view text) {
    if (error.description().find("TOML_MAX_NESTED_VALUES") != std::string_view::npos) {
        return too_deep();
    }
    for (std::size_t line = 1; line < error.source().begin.line; ++line) {
        text.remove_prefix(text.find('\n') + 1);
    }
    text.remove_prefix(std::min<std::size_t>(error.source().begin.column - 1, text.size()));
    if (text.starts_with('$')) {
        return "not valid TOML: hexadecimal is written 0x1234, not $1234";
    }
    if (text.starts_with(not_ascii)) {
        return "not valid TOML: outside quotes and comments all must be ASCII; is it a curly quote, or a no-break "
               "space?";
    }
    return fmt::format("not valid TOML: {}", error.description());
}

toml::table parse_toml(std::string_view file, std::string_view text) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        fail_at(file, error.source().begin.line, cause_of(error, text));
    }
}

}  // namespace

class TomlCopier {
public:
    // NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
    static void copy(const toml::node& from, TomlNode& to, std::size_t depth) {
        using Kind = TomlNode::Kind;
        to.line_ = std::max<std::size_t>(from.source().begin.line, 1);
        if (depth > deepest_nesting) {
            fail_at(*to.file_, to.line_, too_deep());
        }
        if (const toml::table* table = from.as_table()) {
            to.kind_ = Kind::table;
            for (const auto& [key, value] : in_file_order(*table)) {
                copy(*value, add_child(to, key->str()), depth + 1);
            }
        } else if (const toml::array* array = from.as_array()) {
            to.kind_ = Kind::array;
            for (const toml::node& item : *array) {
                copy(item, add_child(to, ""), depth + 1);
            }
        } else if (const auto* text = from.as_string()) {
            to.kind_ = Kind::text;
            to.text_ = text->get();
        } else if (const auto* integer = from.as_integer()) {
            to.kind_ = Kind::integer;
            to.integer_ = integer->get();
        } else if (const auto* real = from.as_floating_point()) {
            to.kind_ = Kind::real;
            to.real_ = real->get();
        } else if (const auto* boolean = from.as_boolean()) {
            to.kind_ = Kind::boolean;
            to.integer_ = boolean->get() ? 1 : 0;
        }
    }

private:
    using Member = std::pair<const toml::key*, const toml::node*>;

    static std::vector<Member> in_file_order(const toml::table& table) {
        std::vector<Member> members;
        for (const auto& [key, value] : table) {
            members.emplace_back(&key, &value);
        }
        std::sort(members.begin(), members.end(),
                  [](const Member& a, const Member& b) { return a.first->source().begin < b.first->source().begin; });
        return members;
    }

    static TomlNode& add_child(TomlNode& parent, std::string_view key) {
        TomlNode& child = parent.children_.emplace_back();
        child.file_ = parent.file_;
        child.key_ = key;
        child.place_ = parent.place_ + (key.empty() || parent.place_.empty() ? "" : ".");
        child.place_ += key.substr(0, longest_place - std::min(longest_place, child.place_.size()));
        return child;
    }
};

TomlNode TomlNode::read(const std::filesystem::path& path) {
    const std::string text = read_file(path, largest_toml);
    TomlNode root;
    root.file_ = std::make_shared<const std::string>(path.string());
    if (text.find('\0') != std::string::npos) {
        throw Error(path.string() + ": not UTF-8 text, as TOML must be; if it is UTF-16, save it as UTF-8");
    }
    const auto body = std::string_view(text).substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    require_few_dots(*root.file_, body);
    parse_toml(*root.file_, spelt_in_ascii(body));
    TomlCopier::copy(parse_toml(*root.file_, body), root, 0);
    return root;
}

void TomlNode::fail(std::string_view cause) const {
    fail_at(*file_, line_, place_.empty() ? std::string(cause) : fmt::format("{}: {}", place_, cause));
}

void TomlNode::expect(Kind kind) const {
    constexpr std::array names{"a table",       "a list", "text in quotes", "a whole number", "a number with a point",
                               "true or false", "a date"};
    if (kind_ != kind) {
        fail(fmt::format("expected {}, found {}", names.at(static_cast<std::size_t>(kind)),
                         is_text() ? "the text " + in_quotes(text_) : names.at(static_cast<std::size_t>(kind_))));
    }
}

std::span<const TomlNode> TomlNode::members() const {
    expect(Kind::table);
    return children_;
}

const TomlNode* TomlNode::find(std::string_view key) const {
    const auto found = std::ranges::find(members(), key, &TomlNode::key_);
    return found == members().end() ? nullptr : &*found;
}

const TomlNode& TomlNode::operator[](std::string_view key) const {
    const TomlNode* member = find(key);
    if (member == nullptr) {
        fail(fmt::format("the key \"{}\" is missing", key));
    }
    return *member;
}

void TomlNode::allow_only(const std::vector<std::string_view>& keys) const {
    for (const TomlNode& member : members()) {
        if (std::ranges::count(keys, member.key_) == 0) {
            member.fail(unknown_name("key", member.key_, keys));
        }
    }
}

std::span<const TomlNode> TomlNode::items() const {
    expect(Kind::array);
    return children_;
}

std::span<const TomlNode, 2> TomlNode::pair(std::string_view form) const {
    if (kind_ != Kind::array || children_.size() != 2) {
        fail(fmt::format("expected {}", form));
    }
    return items().first<2>();
}

std::span<const TomlNode> TomlNode::members_of(std::string_view key) const {
    const TomlNode* member = find(key);
    return member != nullptr ? member->members() : std::span<const TomlNode>();
}

std::span<const TomlNode> TomlNode::items_of(std::string_view key) const {
    const TomlNode* member = find(key);
    return member != nullptr ? member->items() : std::span<const TomlNode>();
}

std::int64_t TomlNode::integer(std::int64_t low, std::int64_t high) const {
    expect(Kind::integer);
    if (integer_ < low || integer_ > high) {
        fail(fmt::format("{} is out of range: expected {} to {}", integer_, low, high));
    }
    return integer_;
}

float TomlNode::real() const {
    if (kind_ == Kind::integer) {
        return static_cast<float>(integer_);
    }
    expect(Kind::real);
    if (std::isfinite(real_) && std::fabs(real_) > std::numeric_limits<float>::max()) {
        fail(fmt::format("{} is out of range for an f32", real_));
    }
    return static_cast<float>(real_);
}

bool TomlNode::boolean() const {
    expect(Kind::boolean);
    return integer_ != 0;
}

const std::string& TomlNode::text() const {
    expect(Kind::text);
    return text_;
}

std::size_t TomlNode::choice(std::string_view kind, const std::vector<std::string_view>& names) const {
    const auto found = std::ranges::find(names, text());
    if (found == names.end()) {
        fail(unknown_name(kind, text_, names));
    }
    return static_cast<std::size_t>(found - names.begin());
}

}  // namespace lockstep
