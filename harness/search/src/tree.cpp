#include "tree.hpp"

#include <algorithm>

namespace lockstep::search {

Route Tree::route_to(NodeId node) const {
    Route route;
    for (; node != root; node = at(node).parent) {
        route.push_back(at(node).move);
    }
    std::ranges::reverse(route);
    return route;
}

std::size_t Tree::size() const {
    std::size_t nodes = 0;
    for (const Shard& shard : shards_) {
        nodes += shard.nodes.size();
    }
    return nodes;
}

std::size_t Tree::largest_shard() const {
    return std::ranges::max_element(shards_, {}, [](const Shard& shard) { return shard.nodes.size(); })->nodes.size();
}

// Depth first. Each node is its number of children and its mark, and each child is led by its move.
void Tree::write(RecordWriter& record, const std::vector<NodeId>& marked, Keep keep) const {
    // The root is no one's child, so it also stands for none.
    const std::size_t ids = largest_shard() * shard_count;
    std::vector<NodeId> first_child(ids, root);
    std::vector<NodeId> next_sibling(ids, root);
    std::vector<bool> is_marked(ids);
    std::vector<bool> is_linked(ids);
    const auto link = [&](NodeId node) {
        for (; node != root && !is_linked[node]; node = at(node).parent) {
            is_linked[node] = true;
            next_sibling[node] = std::exchange(first_child[at(node).parent], node);
        }
    };
    for (const NodeId node : marked) {
        is_marked[node] = true;
        link(node);
    }
    for (NodeId node = 0; keep == Keep::all && node < ids; ++node) {
        if (node / shard_count < shards_[node % shard_count].nodes.size()) {
            link(node);
        }
    }

    for (std::vector<NodeId> waiting{root}; !waiting.empty();) {
        const NodeId node = waiting.back();
        waiting.pop_back();
        const std::size_t others = waiting.size();
        for (NodeId child = first_child[node]; child != root; child = next_sibling[child]) {
            waiting.push_back(child);
        }
        if (node != root) {
            record.number(at(node).move);
        }
        record.number(2 * (waiting.size() - others) + (is_marked[node] ? 1 : 0));
    }
}

void Tree::read(RecordReader& record, const Problem& problem, const Visit& visit) {
    struct Fork {
        NodeId node;
        std::size_t depth;
        std::uint64_t children_left;
        std::vector<Word> state;
    };
    std::vector<Fork> forks;
    Runner runner(problem);
    const auto enter = [&](NodeId node, std::size_t depth) {
        const std::uint64_t header = record.number();
        visit(node, depth, header % 2 != 0, runner);
        if (header >= 2) {
            const Packed state = runner.pack();
            forks.push_back({node, depth, header / 2, {state.begin(), state.end()}});
        }
    };
    enter(root, 0);
    for (std::size_t count = 1; !forks.empty(); ++count) {
        Fork& fork = forks.back();
        const auto move = static_cast<MoveId>(record.number(problem.moves.size() - 1));
        runner.restore(fork.state.data());
        RecordReader::require(runner.play(move) == Played::goes_on);
        const NodeId node = add(count % shard_count, fork.node, move);
        const std::size_t depth = fork.depth + 1;
        if (--fork.children_left == 0) {
            forks.pop_back();
        }
        enter(node, depth);
    }
}

}  // namespace lockstep::search
