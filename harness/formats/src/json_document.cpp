// The one file that includes the JSON library.
#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/file.hpp"
#include "formats/json.hpp"
#include "model/error.hpp"
#include "table/json_leaves.hpp"

namespace lockstep {
namespace {

constexpr std::size_t deepest = 64;

/// Keeps the leaves alone, since a log has millions of rows and needs no tree for any.
class LeafGatherer final : public nlohmann::json_sax<nlohmann::json> {
public:
    bool null() override { return add(""); }
    bool boolean(bool value) override { return add(value ? "true" : "false"); }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool string(string_t& text) override { return add(text); }
    bool number_float(double /*value*/, const string_t& text) override { return add(text); }
    bool number_integer(std::int64_t value) override { return add(value == 0 ? "-0" : std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) override { return add(std::to_string(value)); }
    bool start_array(std::size_t /*size*/) override { return open(0); }
    bool start_object(std::size_t /*size*/) override { return open(std::nullopt); }
    bool end_array() override { return end_object(); }

    bool end_object() override {
        open_.pop_back();
        return true;
    }

    bool key(string_t& text) override {
        path_.resize(open_.back().path_size);
        path_.append(path_.empty() ? "" : ".").append(text);
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        // The library's line and column count from the row's start, and would mislead.
        const std::string_view message = error.what();
        const std::size_t cause = message.find(error.id == 101 ? ": " : "] ") + 2;
        throw Error(fmt::format("not JSON in UTF-8: {:.300}", message.substr(cause)));
    }

    std::vector<JsonLeaf> leaves;

private:
    static constexpr std::size_t longest_path = 256;

    struct Container {
        std::size_t path_size;
        std::optional<std::size_t> items;  ///< So far, if it is an array.
    };

    void name_item() {
        if (!open_.empty() && open_.back().items) {
            path_.resize(open_.back().path_size);
            path_ += fmt::format("[{}]", (*open_.back().items)++);
        }
        if (path_.size() > longest_path) {
            throw Error(fmt::format("longer than the limit of {} bytes a key, with those around it", longest_path));
        }
    }

    bool add(std::string text) {
        name_item();
        leaves.push_back({path_, std::move(text)});
        return true;
    }

    bool open(std::optional<std::size_t> items) {
        if (open_.size() == deepest) {
            throw Error(fmt::format("nested deeper than the limit of {} levels", deepest));
        }
        name_item();
        open_.push_back({path_.size(), items});
        return true;
    }

    std::string path_;
    std::vector<Container> open_;
};

}  // namespace

std::vector<JsonLeaf> json_leaves(std::string_view text) {
    LeafGatherer gatherer;
    nlohmann::json::sax_parse(text, &gatherer);
    return std::move(gatherer.leaves);
}

// Events, not the library's own tree: that rounds numbers to binary64, drops the sign of -0 and lets a key be repeated.
class JsonDocument::Builder final : public nlohmann::json_sax<nlohmann::json> {
public:
    /// Room for the values is made at once, since a vector that grows needs up to three times as much.
    Builder(JsonDocument& document, std::string_view text) : document_(document) {
        const auto may_lead_to_value = [](char mark) { return mark == ',' || mark == '[' || mark == '{'; };
        const auto marks = static_cast<std::size_t>(std::ranges::count_if(text, may_lead_to_value));
        document_.entries_.reserve(std::min(marks + 1, most_values));
    }

    bool null() override { return add(Kind::null, 0); }
    bool boolean(bool value) override { return add(Kind::boolean, value ? 1 : 0); }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool string(string_t& text) override { return add(Kind::text, keep(text)); }
    bool number_float(double /*value*/, const string_t& text) override { return add(Kind::decimal, keep(text)); }

    // Only numbers with a minus sign come here.
    bool number_integer(std::int64_t value) override {
        return value == 0 ? add(Kind::decimal, keep("-0")) : add(Kind::integer, value);
    }

    bool number_unsigned(std::uint64_t value) override {
        return std::in_range<std::int64_t>(value) ? add(Kind::integer, static_cast<std::int64_t>(value))
                                                  : add(Kind::decimal, keep(std::to_string(value)));
    }

    bool start_array(std::size_t /*size*/) override { return open(Kind::array); }
    bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
    bool end_array() override { return close(); }
    bool end_object() override { return close(); }

    bool key(string_t& text) override {
        if (!open_.back().keys.insert(text).second) {
            fail_here(fmt::format("the key {} is given twice", in_quotes(text)));
        }
        if (open_.back().keys.size() > most_keys) {
            fail_here(fmt::format("more than the limit of {} keys an object", most_keys));
        }
        key_ = keep(text);
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        std::string_view message = error.what();
        message.remove_prefix(message.find("] ") + 2);
        throw Error(fmt::format("{}: not JSON in UTF-8: {:.300}", document_.name_, message));
    }

private:
    /// A scenario whose inputs change on every frame reaches the limit of a file first.
    static constexpr std::size_t most_values = 50'000'000;
    static constexpr std::size_t most_keys = 100'000;

    struct Container {
        std::uint32_t index;
        std::set<std::string> keys;
    };

    std::uint32_t size() const { return static_cast<std::uint32_t>(document_.entries_.size()); }

    /// A long list repeats its keys and words, so a text that was met lately is shared.
    std::uint32_t keep(const std::string& text) {
        std::vector<std::string>& texts = document_.texts_;
        std::uint32_t& recent = recent_[std::hash<std::string>()(text) % recent_.size()];
        if (recent >= texts.size() || texts[recent] != text) {
            recent = static_cast<std::uint32_t>(texts.size());
            texts.push_back(text);
        }
        return recent;
    }

    bool add(Kind kind, std::int64_t number) {
        if (size() == most_values) {
            throw Error(fmt::format("{}: more than the limit of {} values", document_.name_, most_values));
        }
        document_.entries_.push_back({kind, open_.empty() ? 0 : open_.back().index, size() + 1, key_, number});
        return true;
    }

    bool open(Kind kind) {
        if (open_.size() == deepest) {
            throw Error(fmt::format("{}: nested deeper than the limit of {} levels", document_.name_, deepest));
        }
        add(kind, 0);
        open_.push_back({size() - 1});
        return true;
    }

    bool close() {
        document_.entries_[open_.back().index].end = size();
        open_.pop_back();
        return true;
    }

    [[noreturn]] void fail_here(const std::string& cause) {
        const JsonNode here = document_.node(open_.back().index);
        while (!open_.empty()) {
            close();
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
    Builder builder(*this, text);
    constexpr bool strict = true;
    constexpr bool allow_comments = true;
    nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, strict, allow_comments);
}

}  // namespace lockstep
