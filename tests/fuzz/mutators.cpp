#include "fuzz/mutators.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

#include <fmt/format.h>
#include <zlib.h>

#include "formats/file.hpp"
#include "formats/number.hpp"

namespace lockstep::fuzz {
namespace {

using namespace std::string_view_literals;

// clang-format off
constexpr auto edges = std::to_array<std::uint32_t>({
    0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 63, 64, 127, 128, 255, 256, 4096, 8191, 8192, 0x7FFF, 0x8000, 0xFFFF, 0x10000,
    0xFFFFFF, 0x1000000, 0x7FFFFFFF, 0x80000000, 0x807FFFFC, 0xFFFFFFFC, 0xFFFFFFFF});

constexpr auto odd_numbers = std::to_array<std::string_view>({
    "-0", "0.5", "1e2", "1e-40", "1e-46", "3e38", "-3e38", "4e38", "1e400", "1e65535", "4294967296", "9007199254740992",
    "9223372036854775807", "-9223372036854775808", "9223372036854775808", "18446744073709551616", "0x8000000000000000",
    "-0x8000000000000000", "0xFFFFFFFFFFFFFFFF", "0x7FC00000", "\"0x7FC00000\"", "\"0xFF800000\"", "\"0x00000001\"",
    "nan", "inf", "-inf", "010", "0x", "$FF", "1,536", "1 536,5", "1.536.000", "+1", "true", "null"});

constexpr std::array odd_texts{
    R"("")"sv, R"("\u0000")"sv, R"("\ud800")"sv, R"("{}%s%n")"sv, "\"\xC3\xA9\""sv, "[]"sv, "{}"sv, "[[]]"sv, R"(")"sv,
    "'"sv, R"(\)"sv, "\\\n"sv, "\r"sv, "\n"sv, "\r\n"sv, "\t"sv, " "sv, ","sv, ";"sv, ":"sv, "="sv, "."sv, ".."sv,
    "-"sv, "?"sv, "|"sv, "#"sv, "//"sv, "/*"sv, "("sv, ")"sv, "\0"sv, "\xFF"sv, "\xC2"sv, "\xC2\xA0"sv,
    "\xEF\xBB\xBF"sv, "\xE2\x88\x92"sv};
// clang-format on

std::size_t few_changes(Random& random) {
    return random.pick<std::size_t>({1, 1, 1, 1, 2, 2, 3, 6});
}

void change_bytes(std::string& bytes, std::size_t at, Random& random) {
    const std::size_t length = std::min(random.pick<std::size_t>({1, 1, 2, 4, 4}), bytes.size() - at);
    const std::size_t stretch = 1 + random.below(random.one_in(2) ? 16 : 512);
    switch (random.below(16)) {
        case 0: bytes.resize(at); return;
        case 1: bytes.erase(at, stretch); return;
        case 2: bytes.insert(at, bytes.substr(random.below(bytes.size()), stretch)); return;
        case 3: {
            const auto filler = random.pick<char>({'\0', '\x80', '\xFF'});
            std::fill_n(&bytes[at], std::min(stretch % 32, bytes.size() - at), filler);
            return;
        }
        case 4:
        case 5:
        case 6: bytes[at] = static_cast<char>(bytes[at] ^ (1 << random.below(8))); return;
        case 7:
        case 8: bytes[at] = static_cast<char>(bytes[at] + random.between(-4, 4)); return;
        case 9:
        case 10: bytes[at] = static_cast<char>(random.next()); return;
        default: break;
    }
    const std::uint32_t edge = random.pick(edges);
    const bool big_endian = random.one_in(2);
    at -= random.one_in(4) ? 0 : at % length;
    for (std::size_t i = 0; i < length; ++i) {
        bytes[at + i] = static_cast<char>(edge >> (8 * (big_endian ? length - 1 - i : i)));
    }
}

bool is_in_word(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool is_number(std::string_view token) {
    return token.find_first_of("0123456789") == (token.starts_with('-') ? 1 : 0);
}

/// A number with its sign and fraction, a word, or any other one byte.
std::vector<std::string> tokens_of(std::string_view text) {
    std::vector<std::string> tokens;
    while (!text.empty()) {
        std::size_t size = 1;
        if (const bool number = is_number(text.substr(0, 2)); number || is_in_word(text[0])) {
            while (size < text.size() &&
                   (is_in_word(text[size]) || (number && text[size] == '.' && is_number(text.substr(size + 1, 1))))) {
                ++size;
            }
        }
        tokens.emplace_back(text.substr(0, size));
        text.remove_prefix(size);
    }
    return tokens;
}

class TextMutator {
public:
    TextMutator(std::string_view text, Random& random) : tokens_(tokens_of(text)), random_(random) {}

    std::string mutant() && {
        const std::size_t at = any();
        switch (random_.below(16)) {
            case 0: tokens_[at] = random_.pick(odd_texts); break;
            case 1: tokens_[at] += random_.pick(odd_texts); break;
            case 2: return with_other_bytes();
            case 3:
            case 4: tokens_[any(is_word)] = std::string(tokens_[any(is_word)]); break;
            case 5:
            case 6: move_around(line(), line()); break;
            case 7:
            case 8: move_around(item(), item()); break;
            default: change_number(tokens_[any(is_number)]); break;
        }
        return text_of({0, tokens_.size()});
    }

private:
    using Stretch = std::pair<std::size_t, std::size_t>;

    static bool is_word(std::string_view token) { return is_in_word(token[0]) && !is_number(token); }

    std::size_t any() { return random_.below(tokens_.size()); }

    /// Any at all, if none is soon found.
    std::size_t any(bool (*is_wanted)(std::string_view)) {
        std::size_t at = any();
        for (int tries = 0; tries < 200 && !is_wanted(tokens_[at]); ++tries) {
            at = any();
        }
        return at;
    }

    std::string text_of(Stretch stretch) const {
        std::string text;
        for (std::size_t at = stretch.first; at < stretch.second; ++at) {
            text += tokens_[at];
        }
        return text;
    }

    /// From after one of the `leaders` to the next `separator` outside brackets, which it includes.
    Stretch stretch(bool (*is_leader)(std::string_view), std::string_view separator) {
        const std::size_t first = std::min(any(is_leader) + 1, tokens_.size() - 1);
        std::size_t end = first;
        for (int depth = 0; end < tokens_.size(); ++end) {
            const std::string& token = tokens_[end];
            depth += token == "[" || token == "{" || token == "(" ? 1 : 0;
            depth -= token == "]" || token == "}" || token == ")" ? 1 : 0;
            if (depth < 0 || (depth == 0 && token == separator)) {
                return {first, std::max(depth < 0 ? end : end + 1, first + 1)};
            }
        }
        return {first, end};
    }

    Stretch line() {
        return stretch([](std::string_view token) { return token == "\n"; }, "\n");
    }

    Stretch item() {
        return stretch([](std::string_view token) { return token.find_first_of(",[{(") == 0; }, ",");
    }

    /// Drops it, repeats it, or puts the other in its place.
    void move_around(Stretch one, Stretch other) {
        std::string text = random_.one_in(3) ? text_of(other) : "";
        if (text.empty()) {
            for (auto copies = random_.pick<std::size_t>({0, 0, 0, 0, 2, 2, 3, 70}); copies != 0; --copies) {
                text += text_of(one);
            }
        }
        for (std::size_t at = one.first; at < one.second; ++at) {
            tokens_[at].clear();
        }
        tokens_[one.first] = text;
    }

    void change_number(std::string& token) {
        const auto number = parse_integer(token);
        switch (random_.below(8)) {
            case 0:
            case 1: token = random_.pick(odd_numbers); break;
            case 2: token = std::string(tokens_[any(is_number)]); break;
            case 3: token = std::to_string(-std::int64_t{random_.pick(edges)}); break;
            case 4: token = std::to_string(number.value_or(0) / 2 + random_.between(-2, 2)); break;
            default: token = fmt::format(fmt::runtime(token.starts_with("0x") ? "{:#x}" : "{}"), random_.pick(edges));
        }
    }

    std::string with_other_bytes() {
        std::string text = text_of({0, tokens_.size()});
        change_bytes(text, random_.below(text.size()), random_);
        return text;
    }

    std::vector<std::string> tokens_;
    Random& random_;
};

std::string gzipped(std::string plain) {
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(plain.data()), .avail_in = static_cast<uInt>(plain.size())};
    constexpr int with_gzip_header = 16;
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + with_gzip_header, 8, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, plain.size()), '\0');
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

}  // namespace

std::string as_text(const Seed& seed, Random& random) {
    std::string text = seed.bytes;
    for (std::size_t left = few_changes(random); left != 0 && !text.empty(); --left) {
        text = TextMutator(text, random).mutant();
    }
    return text;
}

std::string as_binary(const Seed& seed, Random& random) {
    std::string bytes = seed.bytes;
    for (std::size_t left = few_changes(random); left != 0 && !bytes.empty(); --left) {
        const Extent whole{0, static_cast<std::uint32_t>(bytes.size())};
        const Extent part = seed.hot.empty() || random.one_in(8) ? whole : random.pick(seed.hot);
        change_bytes(bytes, (part.at + random.below(part.size)) % bytes.size(), random);
    }
    return bytes;
}

std::string as_gzip(const Seed& seed, Random& random) {
    const std::string plain = random.one_in(4) ? as_text(seed, random) : seed.bytes;
    const std::size_t cut = random.below(plain.size() + 1);
    const Seed packed{gzipped(plain.substr(0, cut)) + gzipped(plain.substr(cut))};
    return random.one_in(4) ? packed.bytes : as_binary(packed, random);
}

std::string as_checkpoint(const Seed& seed, Random& random) {
    Seed body = seed;
    body.bytes.resize(body.bytes.size() - 8);
    const std::string bytes = as_binary(body, random);
    return bytes + fmt::format("{:08x}", crc32_z(0, bytes_of(bytes).data(), bytes.size()));
}

}  // namespace lockstep::fuzz
