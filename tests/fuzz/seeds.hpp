// Valid inputs: files of the project, and what is made here. No part of a real game is among them unless the user has
// one.
#pragma once

#include "fuzz/target.hpp"

namespace lockstep::fuzz {

/// These paths are from the project's root.
std::function<Seeds()> files(std::vector<std::string> paths, std::map<std::string, std::string> beside = {});
/// Each list is a seed, and then its words.
std::function<Seeds()> texts(std::vector<std::vector<std::string>> lists);

// For each game, in a world that is generated. The last three are for play.json, which is a scenario or a saved call.
Seeds scenarios();
Seeds saved_calls();
Seeds traces();
Seeds requests();
Seeds replies();

Seeds bindings();
Seeds search_checkpoints();
Seeds walk_checkpoints();

Seeds elf_files();
Seeds mega_drive_cartridges();
Seeds kosinski_data();
Seeds n64_cartridges();
Seeds spectrum_files();

/// The first word of each is the extension of a splice. An input log's second is its archive's header.
Seeds movie_files();
Seeds input_logs();
Seeds state_logs();

Seeds real_sonic1();
Seeds real_sm64();
Seeds real_manic_miner();

}  // namespace lockstep::fuzz
