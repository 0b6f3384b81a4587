// Willy as the harness sees him: what each file of this folder gives to `describe`.
#pragma once

#include "manic_miner/port.hpp"

namespace lockstep::games::manic_miner {

Game describe();

void add_fields(Description& core);
/// Those that are checked one by one, each tied to its twin in core.
void add_routines(Description& core);

World read_world(const JsonNode& root);
Json write_world(const World& world);
std::vector<WorldArray> world_arrays(const World& world);
/// Most can be played for a while; some break the rules that the game's own caverns keep.
World generate_world(Random& random);

std::unique_ptr<search::Space> search_space(const Game& game, const World& world);
std::shared_ptr<const Artist> artist();

std::shared_ptr<const Binding> stub_binding();
std::shared_ptr<const WholeProgram> whole_stub();
std::optional<Rom> recognise(std::span<const std::uint8_t> bytes);

/// `h2_frame`, from 'h', 2 and "frame".
std::string guardian_field(char kind, std::size_t slot, std::string_view part);

void complete_start(const World& world, const Start& start);
void constrain_move_willy(const World& world, StateView state);
void constrain_start(const World& world, StateView state);
void place_willy(const World& world, Random& random, StateView state);
void aim_move_willy(const World& world, Random& random, StateView state);

}  // namespace lockstep::games::manic_miner
