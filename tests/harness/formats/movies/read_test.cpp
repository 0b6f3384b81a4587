// Reading movies: the real ones where they are present, made ones for what those lack, and damaged ones.
#include <fmt/format.h>
#include <zlib.h>

#include "formats/file.hpp"
#include "formats/movies/movie.hpp"
#include "model/random.hpp"
#include "samples.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using movies::Movie;
using movies::Pad;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

Movie read(const std::string& contents) {
    return movies::read_movie("movie", contents).value_or(Movie{.title = "no movie"});
}

std::string fact(const Movie& movie, std::string_view name) {
    const auto found = std::ranges::find(movie.facts, name, &Fact::name);
    return found == movie.facts.end() ? "absent" : found->value;
}

void expect_damaged(const std::string& contents, const std::string& cause) {
    EXPECT_THAT([&] { read(contents); }, ThrowsMessage<Error>(AllOf(StartsWith("movie: "), HasSubstr(cause))));
}

TEST(MovieFiles, RealOnesHaveTheirKnownFigures) {
    SKIP_WITHOUT_SHARED("user-files");
    struct Known {
        const char* name;
        std::size_t frames;
        const char* first_input;
        std::uint32_t crc;
        std::size_t warnings;
    };
    for (const Known& known : {Known{"sm64-1key-jp.m64", 7563, "117", 0xF1E4797B, 0},
                               {"sm64-120star-us.m64", 140467, "117", 0xBEB94EFC, 0},
                               {"sm64-wf-top-us.m64", 600, "13", 0xAB5756DD, 2},
                               {"sm64-pss-jp.m64", 718, "6", 0x34FDF795, 2},
                               {"sm64-idle-pal.m64", 15390, "10204", 0x6C8B55D4, 0},
                               {"mupen-extended-header.m64", 5000, "null", 0x972F5302, 0},
                               {"sonic1-ghz1.bk2", 4806, "605", 0xF3A508AF, 0},
                               {"sonic1-complete-run.bk2", 195493, "200", 0xB9B6F718, 0},
                               {"flicky-demos.gmv", 23202, "14997", 0x8B34B39E, 0},
                               {"pal-partial-frame.gmv", 5, "null", 0xC622F71D, 1}}) {
        SCOPED_TRACE(known.name);
        const std::string path = shared("user-files") / known.name;
        const Movie movie = read(read_file(path));
        std::string bytes = m64_samples(movie.pads);
        if (movie.format != movies::Format::m64) {
            bytes.resize(movie.pads.size());
            std::ranges::transform(movie.pads, bytes.begin(), [](Pad pad) { return static_cast<char>(pad.buttons); });
        }
        EXPECT_EQ(crc32_z(0, bytes_of(bytes).data(), bytes.size()), known.crc);
        EXPECT_EQ(movie.warnings.size(), known.warnings);
        EXPECT_THAT(movie.resets, IsEmpty());
        EXPECT_THAT(run_lockstep({"inspect", path, "--json"}).out,
                    AllOf(StartsWith(R"({"kind": "movie")"),
                          HasSubstr(fmt::format(R"("frames": {}, "first_input_frame": {}, "warnings": [)", known.frames,
                                                known.first_input))));
    }
}

TEST(MovieFiles, M64HasTheShorterOfItsHeaderAndItsBody) {
    std::string file = m64({{}, {0x8000, 1, -2}, {0x4000}});
    EXPECT_THAT(read(file).warnings, IsEmpty());
    put(file, 0x18, 2);
    EXPECT_THAT(read(file).pads, ElementsAre(Pad{}, Pad{0x8000, 1, -2}));
    EXPECT_THAT(read(file).warnings, ElementsAre(HasSubstr("counts 2 samples and the file holds 3")));
    put(file, 0x18, 0xFFFFFFFF);
    file.pop_back();
    EXPECT_EQ(read(file).pads.size(), 2);
    EXPECT_THAT(read(file).warnings, ElementsAre(HasSubstr("plays 2"), HasSubstr("part of a frame")));
}

TEST(MovieFiles, OldM64sHaveAShortHeader) {
    for (const std::size_t version : {1U, 2U}) {
        std::string file = m64({{}, {0x2000}}, 1, version);
        put(file, 0x44, "someone");
        EXPECT_THAT(read(file).pads, ElementsAre(Pad{}, Pad{0x2000}));
        EXPECT_EQ(fact(read(file), "author"), "someone");
    }
    expect_damaged(m64({}, 1, 4), "version 1, 2 or 3 of Mupen's format, found 4");
    expect_damaged(m64({}).substr(0, 0x3FF), "cut short");
    expect_damaged("M64\x1A", "cut short");
}

TEST(MovieFiles, M64ControllersTakeTurnsAndOnlyOneSampleIsAReset) {
    std::string file = m64({{}, {0x8000}, {0x00C0}, {}, {0x00C0, 1}, {}, {0x40C0}, {0x00C0}, {0x1000}}, 2);
    const Movie movie = read(file);
    EXPECT_EQ(movie.pads.size(), 4);
    EXPECT_EQ(movie.first_input_frame, 2);
    EXPECT_THAT(movie.resets, ElementsAre(1, 3));
    EXPECT_TRUE(movie.others_play);
    put(file, 0x20, 0xF4);
    EXPECT_EQ(read(file).pads.size(), 9);
    EXPECT_THAT(read(file).warnings, ElementsAre(HasSubstr("read as 1")));
    put(file, 0x20, 0);
    EXPECT_EQ(read(file).pads.size(), 4);
    put(file, 0x15, 0, 1);
    EXPECT_EQ(read(file).pads.size(), 9);
    put(file, 0x15, 5, 1);
    expect_damaged(file, "1 to 4 controllers");
}

TEST(MovieFiles, M64FlagsCountOnlyFromTheirVersion) {
    std::string file = m64({});
    put(file, 0x17, 7, 1);
    EXPECT_THAT(read(file).warnings, IsEmpty());
    put(file, 0x16, 2, 1);
    EXPECT_EQ(fact(read(file), "emulation"), "Wii VC rounding, correct NaN comparison");
    put(file, 0x1C, 8, 2);
    EXPECT_THAT(read(file).warnings, ElementsAre(HasSubstr("savestate")));
}

TEST(MovieFiles, AnAuthorStaysTextWhateverItsBytes) {
    std::string file = m64({});
    put(file, 0x222, "\x83\x7D\x1B[2J\"\nx");
    put(file, 0x300, std::string(256, 'd'));
    const ScratchFolder folder;
    const std::string path = folder.write("named-wrongly.json", file + "tail");
    EXPECT_THAT(run_lockstep({"inspect", path, "--json"}).out,
                AllOf(HasSubstr(R"("game": "sm64")"), HasSubstr("\"author\": \"\xEF\xBF\xBD}\\u001b[2J\\\" x\""),
                      HasSubstr('"' + std::string(256, 'd') + '"')));
    EXPECT_THAT(run_lockstep({"inspect", path}).out, HasSubstr("\\x1B[2J"));
}

TEST(MovieFiles, GmvsThirdByteFollowsItsPadsAndFlags) {
    const std::string frames("\x00\x01\x00\x00\x00\x09\x1C\x00\x00\x60\x00\x00", 12);
    EXPECT_THAT(read(gmv(frames, 0x1F)).pads, ElementsAre(Pad{}, Pad{}, Pad{0x4C}, Pad{0x30}));
    EXPECT_EQ(read(gmv(frames, 0x1F)).first_input_frame, 2);
    EXPECT_EQ(read(gmv(frames, 0, "66")).pads[1], Pad{0x900});
    const Movie three = read(gmv(frames.substr(3), 0xE0, "66"));
    EXPECT_EQ(three.pads[0], Pad{});
    EXPECT_TRUE(three.others_play);
    EXPECT_EQ(fact(three, "video") + ", " + fact(three, "start"), "50 Hz, savestate");
    EXPECT_EQ(fact(read(gmv(frames, 0xE0, "33", '9')), "start"), "power-on");
    expect_damaged(gmv("").substr(0, 63), "cut short");
}

TEST(MovieFiles, Bk2ColumnsComeFromTheKeyHoweverTheLogWasSaved) {
    const std::string key = "LogKey:#Reset|#P1 Mode|P1 C|P1 Up|P1 X|#P2 Mouse X|P2 Mouse Y|P2 Mouse Left|";
    const std::vector<std::string> rows{"|.|....|    0,    0,l|", "|r|....|  -12,    0,.|", "", "|.|x.?.|0,0,.|",
                                        "|.|.U.C|    0,    0,.|"};
    for (const std::string ending : {"\n", "\r\n", "\r"}) {
        const Movie movie = read(zipped({{"run/header", "\xEF\xBB\xBFplatform Gen " + ending + "PAL 1"},
                                         {"run/Input Log", "\xEF\xBB\xBF" + input_log(key, rows, ending)}}));
        EXPECT_THAT(movie.pads, ElementsAre(Pad{}, Pad{}, Pad{0x801}, Pad{0x120}));
        EXPECT_EQ(movie.first_input_frame, 2);
        EXPECT_THAT(movie.resets, ElementsAre(1));
        EXPECT_TRUE(movie.others_play);
        EXPECT_EQ(fact(movie, "video"), "50 Hz");
    }
}

TEST(MovieFiles, N64StickButtonsOverrideTheAxes) {
    EXPECT_THAT(read(bk2(n64_header, n64_key,
                         {"|..| -128,  127,...........A..r...|", "|..|   10,   20,U.................|",
                          "|..|   10,   20,UDLR..............|", "|..|   10,   20,.D.R.....Z........|"}))
                    .pads,
                ElementsAre(Pad{0x8001, -128, 127}, Pad{0, 10, 127}, Pad{0, -128, 127}, Pad{0x2000, 127, -128}));
    expect_damaged(bk2(n64_header, n64_key, {"|..|  128,    0,..................|"}), "line 3: expected a stick's");
}

TEST(MovieFiles, GymRetrosVariantIsRead) {
    const Movie movie = read(zipped(
        {{"Core.bin", "state"},
         {"Header.txt", "MovieVersion Retro\nAuthor ?\nPlatform GEN\n"},
         {"Input Log.txt", input_log("P1 Z|P1 X|P1 Y|P1 C|P1 Right|P1 Left|P1 Down|P1 Up|P1 Start|P1 Mode|P1 A|P1 B|",
                                     {"|..|............|", "|..|....R......B|"}, "\n")}}));
    EXPECT_THAT(movie.pads, ElementsAre(Pad{}, Pad{0x18}));
    EXPECT_EQ(fact(movie, "start"), "savestate");
}

TEST(MovieFiles, OtherConsolesAreCounted) {
    EXPECT_EQ(read(bk2("Platform GB", "LogKey:#Up|A|Power|", {"|..P|", "|.A.|"})).first_input_frame, 1);
    EXPECT_EQ(read(bk2("Platform PSX", "LogKey:#P1 X|P1 \xE2\x96\xB3|", {"|  128,.|", "|  128,\xE2\x96\xB3|"}))
                  .first_input_frame,
              1);
    const Movie odd = read(bk2("Platform C64", "LogKey:#Key 1|Key ,|", {"|..|", "|1,|", "|..|"}));
    EXPECT_EQ(odd.pads.size(), 3);
    EXPECT_EQ(odd.platform, "C64");
    EXPECT_THAT(odd.warnings, ElementsAre(HasSubstr("line 4")));
}

TEST(MovieFiles, ADamagedBk2NamesThePlace) {
    expect_damaged(bk2(mega_drive_header, mega_drive_key, {"|..|........|........|", "|..|........|"}),
                   "Input Log.txt: line 4: the row has fewer cells than the key's 18");
    expect_damaged(bk2(mega_drive_header, mega_drive_key, {"|..|............|............|"}), "more cells");
    expect_damaged(bk2(mega_drive_header, "", {"|..|........|"}), "no LogKey");
    expect_damaged(zipped({{"Header.txt", "Platform GEN"}}), "no Input Log.txt");
    expect_damaged(zipped({{"Input Log.txt", "|.|"}}), "no Header.txt");
    expect_damaged(zipped({{"Header.txt", "-"}, {"Input Log.txt", std::string("|\0", 2)}}), "UTF-16");
    expect_damaged(bk2(mega_drive_header, mega_drive_key, {}).substr(0, 200), "damaged or cut short");
    EXPECT_EQ(read(zipped({{"game.tap", "-"}})).title, "no movie");
}

TEST(MovieFiles, TheLimitsHoldWhateverAnArchiveClaims) {
    std::string file = zipped({{"Header.txt", "-"}, {"Input Log.txt", std::string(200'000, '\n')}});
    const std::size_t stated_size = file.rfind("PK\x01\x02") + 24;
    put(file, stated_size, largest_file);
    expect_damaged(file, "limit of 256 MiB once unpacked");
    put(file, stated_size, 100);
    expect_damaged(file, "more than its stated 100 bytes");

    constexpr std::size_t too_many = 10'000'001;
    expect_damaged(gmv("") + std::string(3 * too_many, '\xFF'), "limit of 10 million frames");
    file = m64({}) + std::string(4 * too_many, '\0');
    put(file, 0x18, too_many);
    expect_damaged(file, "limit of 10 million frames");
}

std::string mutated(std::string file, Random& random) {
    for (int changes = random.between(1, 4); changes > 0 && !file.empty(); --changes) {
        // Headers are where a byte matters most.
        const std::size_t at = random.below(random.one_in(2) ? std::min<std::size_t>(file.size(), 40) : file.size());
        switch (random.below(8)) {
            case 0: file.resize(at); break;
            case 1: file.erase(at, random.below(9)); break;
            case 2: file.insert(at, file.substr(random.below(file.size()), random.below(9))); break;
            case 3:
            case 4: file[at] = random.pick({'|', '#', ',', '.', '-', '1', ' ', '\n', '\r', '\0', '\xFF'}); break;
            default: file[at] = static_cast<char>(random.next());
        }
    }
    return file;
}

/// Whatever is read can be spliced into and read again, or is refused. True if it was read.
bool survives(const std::string& file) {
    const std::vector<Pad> pads(3, Pad{0x10});
    std::optional<Movie> movie;
    std::string longer;
    try {
        movie = movies::read_movie("movie", file);
        if (movie && movie->format != movies::Format::gmv && movie->console != movies::Console::other) {
            longer = movies::spliced("movie", file, {movie->pads.size() - movie->pads.size() / 3, pads, 0x10});
        }
    } catch (const Error& error) {
        EXPECT_THAT(error.what(), StartsWith("movie: "));
    }
    if (movie && !longer.empty()) {
        EXPECT_EQ(read(longer).pads.at(movie->pads.size() - movie->pads.size() / 3 + 2).buttons & 0x10, 0x10);
    }
    return movie.has_value();
}

TEST(MovieFiles, MutantsAreReadOrRefused) {
    constexpr int rounds = 400;
    const std::vector<std::string> n64_rows(3, "|..|  -10,  127,U..........A..r...|");
    const std::vector<std::string> mega_drive_rows(3, "|.r|U..R.B..|..L....S|");
    const std::vector<std::function<std::string(Random&)>> kinds{
        [](Random& random) {
            return mutated(m64({{1}, {0xC0}, {3, 4, 5}, {}}, 2), random);
        },
        [](Random& random) {
            return mutated(m64({{1}, {2}}, 1, 2), random);
        },
        [](Random& random) { return mutated(gmv("three frames"), random); },
        [&](Random& random) { return mutated(bk2(n64_header, n64_key, n64_rows), random); },
        [&](Random& random) {
            return zipped(
                {{"Header.txt", n64_header}, {"Input Log.txt", mutated(input_log(n64_key, n64_rows), random)}});
        },
        [&](Random& random) {
            return zipped({{"Header.txt", random.one_in(4) ? mutated(mega_drive_header, random) : mega_drive_header},
                           {"Input Log.txt", mutated(input_log(mega_drive_key, mega_drive_rows), random)}});
        }};
    Random random(9);
    for (const auto& mutant : kinds) {
        int accepted = 0;
        for (int round = 0; round < rounds; ++round) {
            accepted += survives(mutant(random)) ? 1 : 0;
        }
        EXPECT_GT(accepted, 0);
        EXPECT_LT(accepted, rounds);
    }
}

}  // namespace
}  // namespace lockstep::testing
