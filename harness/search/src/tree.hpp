// The routes to a method's states, with their common beginnings shared.
#pragma once

#include <array>
#include <deque>
#include <functional>

#include "formats/checkpoint.hpp"
#include "problem.hpp"

namespace lockstep::search {

using NodeId = std::uint32_t;

class Tree {
public:
    static constexpr NodeId root = 0;

    Tree() { add(0, root, 0); }

    /// Threads may add to different shards at once.
    NodeId add(std::size_t shard, NodeId parent, MoveId move) {
        std::deque<Node>& nodes = shards_[shard].nodes;
        nodes.push_back({parent, move});
        return static_cast<NodeId>((nodes.size() - 1) * shard_count + shard);
    }

    Route route_to(NodeId node) const;
    std::size_t size() const;
    std::size_t memory() const { return size() * sizeof(Node); }
    /// At most, with the list of marked nodes and the record as they grow.
    std::size_t memory_to_write() const { return 32 * largest_shard() * shard_count; }
    /// Its ids will soon run out.
    bool is_full() const { return largest_shard() > UINT32_MAX / shard_count / 8 * 7; }

    enum class Keep { marked, all };
    /// Writes the routes to the nodes that it keeps, and which are marked.
    void write(RecordWriter& record, const std::vector<NodeId>& marked, Keep keep) const;

    using Visit = std::function<void(NodeId node, std::size_t depth, bool marked, Runner& runner)>;
    /// Fills an empty tree, and plays every route to rebuild the states. Throws Error.
    void read(RecordReader& record, const Problem& problem, const Visit& visit);

private:
    struct Node {
        NodeId parent;
        MoveId move;
    };

    struct alignas(64) Shard {
        std::deque<Node> nodes;
    };

    const Node& at(NodeId node) const { return shards_[node % shard_count].nodes[node / shard_count]; }
    std::size_t largest_shard() const;

    std::array<Shard, shard_count> shards_;
};

}  // namespace lockstep::search
