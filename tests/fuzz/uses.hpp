// Each reads an input as the program does, and then uses it a little: most crashes hide in what a parser lets through.
#pragma once

#include "check/checkpoint.hpp"
#include "fuzz/target.hpp"

namespace lockstep::fuzz {

void walk_json(const Trial& trial);
void play_world(const Trial& trial);
void play_mesh(const Trial& trial);
void play_scenario(const Trial& trial);
/// These two run `test` on play.json. The second has a port that replies with the input's lines.
void replay(const Trial& trial);
void replay_on_port(const Trial& trial);
void answer_requests(const Trial& trial);
/// With play.csv, either way round.
void compare_logs(const Trial& trial);
void apply_deviations(const Trial& trial);
void import_openggf(const Trial& trial);
void run_vectors(const Trial& trial);
void verify_binding(const Trial& trial);
void resume_search(const Trial& trial);
void resume_walk(const Trial& trial);

/// The seed's words are a game and an option.
void pose_search(const Trial& trial);
void pose_sweep(const Trial& trial);
/// The seed's words are a command line, and the input completes the last.
void run_command(const Trial& trial);

/// These import a movie and splice a route into it. The input is the movie, its input log, or a log of its states.
void use_movie(const Trial& trial);
void use_input_log(const Trial& trial);
void use_state_log(const Trial& trial);

/// Imports one of the levels that the seed's words name, or any.
void run_rom(const Trial& trial);
void bind_n64_cartridge(const Trial& trial);
void unpack_chunks(const Trial& trial);
void load_spectrum_file(const Trial& trial);

// The seeds are made with these too.
World small_world(const Game& game);
Values valid_arguments(const Routine& routine, const World& world);
WalkCheckpoint walk_checkpoint(const std::filesystem::path& path);

}  // namespace lockstep::fuzz
