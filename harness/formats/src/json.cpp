#include "formats/json.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "formats/file.hpp"
#include "formats/number.hpp"
#include "json_parser.hpp"
#include "model/error.hpp"

namespace lockstep {

class JsonDocument::Builder final : public JsonParser {
public:
    explicit Builder(JsonDocument& document) : document_(document) {}

    void read(std::string_view text) {
        // Room for the values is made at once, since a vector that grows needs up to three times as much.
        const auto may_lead_to_value = [](char mark) { return mark == ',' || mark == '[' || mark == '{'; };
        const auto marks = static_cast<std::size_t>(std::ranges::count_if(text, may_lead_to_value));
        document_.entries_.reserve(std::min(marks + 1, most_values));
        parse(text, Span::whole_text);
    }

private:
    /// A scenario whose inputs change on every frame reaches the limit of a file first.
    static constexpr std::size_t most_values = 50'000'000;
    static constexpr std::size_t most_keys = 100'000;

    struct Container {
        std::uint32_t index;
        std::set<std::string> keys;
    };

    void on_value(JsonType type, std::int64_t number, std::string_view text) override {
        const std::uint32_t index = size();
        if (index == most_values) {
            refuse(fmt::format("more than the limit of {} values", most_values));
        }
        const bool has_text = type == JsonType::text || type == JsonType::decimal;
        document_.entries_.push_back(
            {type, open_.empty() ? 0 : open_.back().index, index + 1, key_, has_text ? keep(text) : number});
        if (type == JsonType::array || type == JsonType::object) {
            open_.push_back({index});
        }
    }

    void on_key(const std::string& key) override {
        if (!open_.back().keys.insert(key).second) {
            fail_here(fmt::format("the key {} is given twice", in_quotes(key)));
        }
        if (open_.back().keys.size() > most_keys) {
            fail_here(fmt::format("more than the limit of {} keys an object", most_keys));
        }
        key_ = keep(key);
    }

    void on_close() override {
        document_.entries_[open_.back().index].end = size();
        open_.pop_back();
    }

    std::string subject() const override { return document_.name_ + ": "; }

    std::uint32_t size() const { return static_cast<std::uint32_t>(document_.entries_.size()); }

    /// A long list repeats its keys and words, so a text that was met lately is shared.
    std::uint32_t keep(std::string_view text) {
        std::vector<std::string>& texts = document_.texts_;
        std::uint32_t& recent = recent_[std::hash<std::string_view>()(text) % recent_.size()];
        if (recent >= texts.size() || texts[recent] != text) {
            recent = static_cast<std::uint32_t>(texts.size());
            texts.emplace_back(text);
        }
        return recent;
    }

    [[noreturn]] void fail_here(const std::string& cause) {
        const JsonNode here = document_.node(open_.back().index);
        while (!open_.empty()) {
            on_close();
        }
        here.fail(cause);
    }

    JsonDocument& document_;
    std::vector<Container> open_;
    std::uint32_t key_ = 0;
    std::array<std::uint32_t, 256> recent_{};  ///< Into texts_, by hash.
};

JsonDocument::JsonDocument(const std::filesystem::path& path) : JsonDocument(read_file(path), path.string()) {}

JsonDocument::JsonDocument(std::string_view text, std::string name) : name_(std::move(name)) {
    Builder(*this).read(text);
}

JsonType JsonNode::type() const {
    return document_->entries_[index_].type;
}

std::int64_t JsonNode::number() const {
    return document_->entries_[index_].number;
}

std::string_view JsonNode::key() const {
    return document_->texts_[document_->entries_[index_].key];
}

std::vector<JsonNode> JsonNode::children() const {
    const auto& entries = document_->entries_;
    std::size_t count = 0;
    for (std::uint32_t child = index_ + 1; child < entries[index_].end; child = entries[child].end) {
        ++count;
    }
    std::vector<JsonNode> found;
    found.reserve(count);
    for (std::uint32_t child = index_ + 1; child < entries[index_].end; child = entries[child].end) {
        found.push_back(document_->node(child));
    }
    return found;
}

std::vector<JsonNode> JsonNode::members() const {
    if (!is_object()) {
        expected("an object");
    }
    return children();
}

std::optional<JsonNode> JsonNode::member(std::string_view key) const {
    const std::vector<JsonNode> all = members();
    const auto found = std::ranges::find(all, key, &JsonNode::key);
    return found == all.end() ? std::nullopt : std::optional(*found);
}

JsonNode JsonNode::operator[](std::string_view key) const {
    if (const auto found = member(key)) {
        return *found;
    }
    std::vector<std::string_view> present;
    for (const JsonNode& other : members()) {
        present.push_back(other.key());
    }
    const std::string_view nearest = nearest_name(key, present);
    fail(fmt::format("the key \"{}\" is missing{}", key,
                     nearest.empty() ? "" : fmt::format(" (the nearest here is {})", in_quotes(nearest))));
}

std::optional<JsonNode> JsonNode::find(std::string_view key) const {
    const auto found = member(key);
    return found && !found->is_null() ? found : std::nullopt;
}

void JsonNode::allow_only(const std::vector<std::string_view>& keys) const {
    for (const JsonNode& child : members()) {
        if (std::ranges::find(keys, child.key()) == keys.end()) {
            fail(unknown_name("key", child.key(), keys));
        }
    }
}

std::vector<JsonNode> JsonNode::items() const {
    if (type() != JsonType::array) {
        expected("an array");
    }
    return children();
}

std::vector<JsonNode> JsonNode::items(std::size_t fewest, std::size_t most) const {
    std::vector<JsonNode> all = items();
    if (all.size() < fewest || all.size() > most) {
        fail(fewest == most ? fmt::format("expected {} items, found {}", most, all.size())
                            : fmt::format("expected {} to {} items, found {}", fewest, most, all.size()));
    }
    return all;
}

std::string_view JsonNode::text() const {
    if (!is_text()) {
        expected("a string");
    }
    return written();
}

bool JsonNode::boolean() const {
    if (!is_boolean()) {
        expected("true or false");
    }
    return number() != 0;
}

float JsonNode::real() const {
    if (type() == JsonType::integer) {
        return static_cast<float>(number());
    }
    if (type() == JsonType::decimal || (is_text() && written().starts_with("0x"))) {
        if (const auto real = parse_float(written())) {
            return *real;
        }
    }
    expected("a number that a 32-bit float can hold, or its bits as in \"0x3F800000\"");
}

float JsonNode::any_real() const {
    if (type() != JsonType::decimal) {
        return real();
    }
    float rounded = 0;
    parse_front(written(), rounded);
    return rounded;
}

std::int64_t JsonNode::checked_integer(std::int64_t low, std::int64_t high) const {
    std::optional<std::int64_t> whole;
    if (type() == JsonType::integer) {
        whole = number();
    } else if (type() == JsonType::decimal) {
        whole = parse_integer(written());
    }
    if (!whole || *whole < low || *whole > high) {
        expected(low == std::numeric_limits<std::int64_t>::min()
                     ? "a whole number"
                     : fmt::format("a whole number from {} to {}", low, high));
    }
    return *whole;
}

std::string_view JsonNode::written() const {
    return document_->texts_[static_cast<std::size_t>(number())];
}

std::string JsonNode::place() const {
    std::string path;
    for (JsonNode node = *this; node.index_ != 0;) {
        const JsonNode parent = document_->node(document_->entries_[node.index_].parent);
        if (parent.is_object()) {
            path.insert(0, fmt::format("{}{:.60}", parent.index_ == 0 ? "" : ".", node.key()));
        } else {
            std::size_t position = 0;
            for (std::uint32_t item = parent.index_ + 1; item != node.index_; item = document_->entries_[item].end) {
                ++position;
            }
            path.insert(0, fmt::format("[{}]", position));
        }
        node = parent;
    }
    return path;
}

void JsonNode::fail(std::string_view cause) const {
    throw Error(fmt::format("{}: {}{}{}", document_->name_, place(), index_ == 0 ? "" : ": ", cause));
}

void JsonNode::expected(std::string_view what) const {
    const auto found = [this]() -> std::string {
        switch (type()) {
            case JsonType::null: return "null";
            case JsonType::boolean: return number() != 0 ? "true" : "false";
            case JsonType::integer: return std::to_string(number());
            case JsonType::decimal: return fmt::format("{:.60}", written());
            case JsonType::text: return "the string " + in_quotes(written());
            case JsonType::array: return "an array";
            default: return "an object";
        }
    };
    fail(fmt::format("expected {}, found {}", what, found()));
}

}  // namespace lockstep
