#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "formats/file.hpp"
#include "formats/json.hpp"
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

}  // namespace lockstep
