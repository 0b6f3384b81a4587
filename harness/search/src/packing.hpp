// States kept as the words in which they differ from the first. Of a cavern's 4,672 bytes, about 200 are left.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace lockstep::search {

using Word = std::uint64_t;
/// A bitmap of the words that differ, and then those words. Equal states give equal words.
using Packed = std::span<const Word>;

class Packer {
public:
    Packer(std::span<const std::byte> first, std::span<const std::byte> meaningful);

    /// The size of a state's buffer, which is whole blocks of words.
    std::size_t bytes() const { return first_.size() * sizeof(Word); }
    std::size_t most_words() const { return bitmap_words_ + first_.size(); }

    /// `room` is most_words() long.
    Packed pack(const std::byte* state, Word* room) const;
    void unpack(const Word* packed, std::byte* state) const;

private:
    std::vector<Word> first_;
    std::vector<Word> mask_;
    std::size_t bitmap_words_;
};

/// Equal bitmaps mean equal lengths, so this never reads past the end of `kept`.
inline bool is_same(Packed state, const Word* kept) {
    for (const Word word : state) {
        if (word != *kept++) {
            return false;
        }
    }
    return true;
}

/// Copies that stay where they are.
class Store {
public:
    Word* keep(Packed state);
    /// The blocks are used again.
    void clear();
    std::size_t memory() const { return memory_; }

private:
    std::vector<std::vector<Word>> blocks_;
    std::size_t filling_ = 0;
    std::size_t memory_ = 0;
};

}  // namespace lockstep::search
