#include "packing.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace lockstep::search {
namespace {

constexpr std::size_t block_words = 8;
constexpr std::size_t word_bits = 64;

constexpr std::size_t divide_up(std::size_t number, std::size_t by) {
    return (number + by - 1) / by;
}

std::vector<Word> words_of(std::span<const std::byte> bytes) {
    std::vector<Word> words(divide_up(bytes.size(), block_words * sizeof(Word)) * block_words);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
}

Word word_at(const std::byte* state, std::size_t index) {
    Word word = 0;
    std::memcpy(&word, state + index * sizeof(Word), sizeof(Word));
    return word;
}

bool is_same_block(const std::byte* state, const Word* first) {
    Word differences = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < block_words; ++i) {
        differences |= word_at(state, i) ^ first[i];
    }
    return differences == 0;
}

}  // namespace

Packer::Packer(std::span<const std::byte> first, std::span<const std::byte> meaningful)
    : first_(words_of(first)), mask_(words_of(meaningful)), bitmap_words_(divide_up(first_.size(), word_bits)) {
    std::ranges::transform(first_, mask_, first_.begin(), [](Word word, Word mask) { return word & mask; });
}

Packed Packer::pack(const std::byte* state, Word* room) const {
    const Word* const first = first_.data();
    const Word* const mask = mask_.data();
    const std::size_t words = first_.size();
    Word* next = room + bitmap_words_;
    for (std::size_t group = 0; group < words; group += word_bits) {
        Word bitmap = 0;
        for (std::size_t block = group; block < std::min(group + word_bits, words); block += block_words) {
            if (is_same_block(state + block * sizeof(Word), first + block)) {
                continue;
            }
            Word bits = 0;
#pragma GCC unroll 8
            for (std::size_t i = 0; i < block_words; ++i) {
                const Word word = word_at(state, block + i) & mask[block + i];
                const Word differs = word != first[block + i] ? 1 : 0;
                *next = word;
                next += differs;
                bits |= differs << i;
            }
            bitmap |= bits << (block - group);
        }
        room[group / word_bits] = bitmap;
    }
    return {room, next};
}

void Packer::unpack(const Word* packed, std::byte* state) const {
    std::memcpy(state, first_.data(), bytes());
    const Word* next = packed + bitmap_words_;
    for (std::size_t group = 0; group < bitmap_words_; ++group) {
        for (Word bits = packed[group]; bits != 0; bits &= bits - 1) {
            const std::size_t index = group * word_bits + static_cast<std::size_t>(std::countr_zero(bits));
            std::memcpy(state + index * sizeof(Word), next++, sizeof(Word));
        }
    }
}

Word* Store::keep(Packed state) {
    constexpr std::size_t usual_block = 2048;
    while (filling_ < blocks_.size() && blocks_[filling_].capacity() - blocks_[filling_].size() < state.size()) {
        ++filling_;
    }
    if (filling_ == blocks_.size()) {
        const std::size_t words = std::max(usual_block, state.size());
        blocks_.emplace_back().reserve(words);
        memory_ += words * sizeof(Word);
    }
    std::vector<Word>& block = blocks_[filling_];
    return &*block.insert(block.end(), state.begin(), state.end());
}

void Store::clear() {
    for (std::vector<Word>& block : blocks_) {
        block.clear();
    }
    filling_ = 0;
}

}  // namespace lockstep::search
