// Every route in order of length, less those to a state already seen. Only this method proves anything, so it compares
// whole states and never trusts a hash.
#pragma once

#include "strategy.hpp"

namespace lockstep::search {

class BreadthFirst final : public Strategy {
public:
    BreadthFirst(Commons& commons, std::uint64_t memory) : Strategy(commons, Method::breadth_first, memory) {}

    void begin() override;
    void load(RecordReader& record) override;
    void save(RecordWriter& record) const override;
    std::optional<Stop> finished() const override;
    void advance() override;

    Proof proof() const;
    /// The frames that a proof would still take, if the layers grew no more.
    double steps_to_proof() const;

private:
    struct alignas(64) Shard {
        KeyIndex index;
        std::deque<const Word*> states;
        Store store;
        std::vector<Member> next;

        /// Null if it has been seen.
        const Word* add(Key key, Packed state);
    };

    bool has_room() const;
    /// For the next layer.
    std::size_t waiting() const;
    bool is_closed() const;
    void turn_layer();

    std::array<Shard, shard_count> shards_;
    std::vector<Member> layer_;
    std::size_t expanded_ = 0;  ///< Of the layer.
    std::size_t depth_ = 0;     ///< Of the layer.
    std::uint64_t unmodelled_ = 0;
    bool divided_ = false;    ///< It has left the other parts their states.
    bool has_states_ = true;  ///< False if a checkpoint held more than fits. Its routes are still kept and saved.
};

}  // namespace lockstep::search
