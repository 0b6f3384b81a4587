// The one file that includes the JSON library.
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/file.hpp"
#include "formats/json.hpp"
#include "model/error.hpp"

namespace lockstep {

// Events, not the library's own tree: that rounds numbers to binary64, drops the sign of -0 and lets a key be repeated.
class JsonDocument::Builder final : public nlohmann::json_sax<nlohmann::json> {
public:
    explicit Builder(JsonDocument& document) : document_(document) {}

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
    static constexpr std::size_t deepest = 64;

    struct Container {
        std::uint32_t index;
        std::set<std::string> keys;
    };

    std::uint32_t size() const { return static_cast<std::uint32_t>(document_.entries_.size()); }

    std::uint32_t keep(std::string text) {
        document_.texts_.push_back(std::move(text));
        return static_cast<std::uint32_t>(document_.texts_.size() - 1);
    }

    bool add(Kind kind, std::int64_t number) {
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
};

JsonDocument::JsonDocument(const std::filesystem::path& path) : JsonDocument(read_file(path), path.string()) {}

JsonDocument::JsonDocument(std::string_view text, std::string name) : name_(std::move(name)) {
    Builder builder(*this);
    constexpr bool strict = true;
    constexpr bool allow_comments = true;
    nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, strict, allow_comments);
}

std::string valid_utf8(std::string_view text) {
    return nlohmann::json::parse(json_string(text));
}

std::string json_string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace lockstep
