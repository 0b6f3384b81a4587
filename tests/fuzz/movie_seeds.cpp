#include <fmt/format.h>

#include "formats/file.hpp"
#include "fuzz/seeds.hpp"
#include "harness/formats/movies/samples.hpp"

namespace lockstep::fuzz {
namespace {

using namespace testing;

std::string mario_movie(std::size_t controllers = 1, std::size_t version = 3) {
    return m64({{0x8000, 0, 0}, {0x4000, 127, -128}, {0x00C0, 0, 0}, {0x2000, -7, 60}}, controllers, version);
}

/// With a world, and a scenario to splice in.
Seed for_game(const std::string& game, std::string bytes, std::string extension, std::vector<Extent> hot = {}) {
    const std::string route = fmt::format(
        R"({{"format": 1, "game": "{}", "world": "world.json", "inputs": [{{"frames": 2, "buttons": ["a"]}}]}})", game);
    return {std::move(bytes),
            {{"world.json", read_file("tests/recordings/" + game + "/worlds/flat.json")}, {"route.json", route}},
            {std::move(extension)},
            std::move(hot)};
}

std::string sonic_log() {
    return input_log(mega_drive_key, {"|..|...RA...|........|", "|.r|U......S|..L.....|", "|..|........|........|"});
}

}  // namespace

Seeds movie_files() {
    return {for_game("sm64", mario_movie(), ".m64", {{0, 0x24}}),
            for_game("sm64", mario_movie(2, 2), ".m64", {{0, 0x24}}),
            for_game("sonic1", gmv("\x18\x01\x0F\x80\x02\xF0", 0x20, "63"), ".bk2", {{0x0F, 9}}),
            for_game("sonic1", zipped({{"Header.txt", mega_drive_header}, {"Input Log.txt", sonic_log()}}), ".bk2")};
}

Seeds input_logs() {
    Seeds seeds{
        for_game("sonic1", sonic_log(), ".bk2"),
        for_game("sm64",
                 input_log(n64_key, {"|..|  127, -128,...........A......|", "|r.|    0,    5,U........Z........|"}),
                 ".bk2")};
    seeds[0].words.emplace_back(mega_drive_header);
    seeds[1].words.emplace_back(n64_header);
    return seeds;
}

Seeds state_logs() {
    Seed seed = for_game(
        "sm64", "frame,x,y,action,camera_yaw\n0,1.5,0,idle,0x4000\n1,2,0,jump,-5\n2,2,9,jump,7\n3,0,0,idle,0\n", "");
    seed.beside.emplace("run.m64", mario_movie());
    return {seed};
}

}  // namespace lockstep::fuzz
