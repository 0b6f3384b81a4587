// BizHawk's movies: a ZIP archive with a header, and a log that has a row for each video frame.
#include <algorithm>
#include <filesystem>
#include <utility>

#include <fmt/format.h>

#include "each_format.hpp"
#include "formats/csv.hpp"
#include "formats/file.hpp"
#include "formats/zip.hpp"
#include "log_key.hpp"

namespace lockstep::movies::bk2 {
namespace {

constexpr std::string_view newline = "\r\n";

/// A member of the archive, read a line at a time. BizHawk ends a line at LF, CRLF or CR.
class Lines {
public:
    Lines(const std::string& file, const Zip& zip, const std::string& member)
        : place_(file + ": " + member), text_(zip.read(member)) {
        if (text_.find('\0') != std::string::npos) {
            throw Error(place_ + ": this is UTF-16 or no text at all, and must be saved as UTF-8");
        }
        rewind();
    }

    void rewind() {
        next_ = text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
        number_ = 0;
    }

    bool next(std::string_view& line) {
        const std::string_view rest = std::string_view(text_).substr(next_);
        line = {rest.begin(), std::ranges::find_if(rest, [](char byte) { return byte == '\r' || byte == '\n'; })};
        next_ = std::min(next_ + line.size() + (rest.substr(line.size()).starts_with(newline) ? 2 : 1), text_.size());
        ++number_;
        return !rest.empty();
    }

    std::string_view text() const { return text_; }
    /// Where the next line begins.
    std::size_t position() const { return next_; }

    /// Names the latest line.
    [[noreturn]] void fail(std::string_view cause) const {
        throw Error(fmt::format("{}: line {}: {}", place_, number_, cause));
    }

private:
    std::string place_;
    std::string text_;
    std::size_t next_ = 0;
    std::size_t number_ = 0;
};

bool is_row(std::string_view line) {
    return line.starts_with('|');
}

/// BizHawk knows a member by its name without the extension. Empty if there is none.
std::string find_member(const std::string& name, const Zip& zip, std::string_view wanted) {
    std::string found;
    for (const std::string& member : zip.members()) {
        if (column_name(std::filesystem::path(member).stem().string()) == wanted &&
            !std::exchange(found, member).empty()) {
            throw Error(fmt::format("{}: the archive has a second {}", name, in_quotes(member)));
        }
    }
    return found;
}

/// Lines of a key, a space and a value. The first of a key counts.
class Header {
public:
    Header(const std::string& name, const Zip& zip) {
        const std::string member = find_member(name, zip, "header");
        if (member.empty()) {
            throw Error(name + ": the archive has no Header.txt, which a BizHawk movie needs");
        }
        Lines lines(name, zip, member);
        for (std::string_view line; entries_.size() < most_entries && lines.next(line);) {
            if (const std::size_t space = line.find(' '); space != std::string_view::npos) {
                entries_.push_back({column_name(line_of(line.substr(0, space))), line_of(line.substr(space))});
            }
        }
    }

    /// `key` is in lower case. Gym Retro writes `?` for what it does not know.
    std::string operator[](std::string_view key) const {
        const auto entry = std::ranges::find(entries_, key, &Fact::name);
        return entry == entries_.end() || entry->value == "?" ? "" : entry->value;
    }

    bool is_set(std::string_view key) const { return (*this)[key] == "1" || column_name((*this)[key]) == "true"; }

    Console console() const {
        const std::string platform = column_name((*this)["platform"]);
        if (platform == "gen") {
            return Console::mega_drive;
        }
        return platform == "n64" ? Console::nintendo_64 : Console::other;
    }

private:
    static constexpr std::size_t most_entries = 4096;

    std::vector<Fact> entries_;
};

/// Reads up to the key, which comes before the rows.
LogKey read_key(Lines& lines, Console console) {
    for (std::string_view line; lines.next(line) && !is_row(line);) {
        if (line.find('|') != std::string_view::npos) {
            return blaming(lines, [&] { return LogKey(line, console); });
        }
    }
    lines.fail("no LogKey line comes before the rows to say what their cells mean");
}

std::size_t count_rows(const std::string& name, Lines& lines) {
    std::size_t rows = 0;
    for (std::string_view line; lines.next(line);) {
        require_within_limit(name, rows += is_row(line) ? 1U : 0U);
    }
    lines.rewind();
    return rows;
}

void read_rows(Movie& movie, Lines& lines, LogKey& key) {
    Frame frame;
    std::string_view before;
    for (std::string_view line; lines.next(line);) {
        if (!is_row(line)) {
            continue;
        }
        if (std::exchange(before, line) != line) {
            frame = blaming(lines, [&] { return key.read(line); });
        }
        if (frame.resets) {
            movie.resets.push_back(movie.pads.size());
        }
        movie.others_play = movie.others_play || frame.others_play;
        add_frame(movie, frame.pad, frame.has_input);
    }
}

void read_log(Movie& movie, const std::string& name, Lines& lines) {
    const std::size_t rows = count_rows(name, lines);
    if (rows == 0) {
        return;
    }
    try {
        LogKey key = read_key(lines, movie.console);
        if (movie.console != Console::other && key.buttons() == 0) {
            lines.fail("the key names no button of the console's usual controller");
        }
        movie.facts.push_back({"controllers", fmt::to_string(key.players())});
        read_rows(movie, lines, key);
    } catch (const Error& error) {
        // Some keyboards have keys that are named, or marked, with the log's own punctuation.
        if (movie.console != Console::other) {
            throw;
        }
        movie.warnings.push_back(error.what() + std::string("; from there on, rows are only counted"));
        movie.pads.resize(rows);
    }
}

/// It gives up once it is past the limit of a file.
std::string spliced_log(Lines lines, Console console, const Splice& splice) {
    LogKey key = read_key(lines, console);
    const std::string_view old = lines.text();
    std::string log;
    std::size_t copied = 0;
    const auto copy_up_to = [&](std::size_t end) {
        log += old.substr(copied, end - copied);
        copied = end;
    };
    auto pad = splice.pads.begin();
    const auto add_row = [&](std::string_view row) {
        log += blaming(lines, [&] { return key.rewrite(row, *pad++, splice.mask); });
    };

    std::size_t frame = 0;
    std::size_t end_of_rows = lines.position();
    std::string_view last_row;
    for (std::string_view line; pad != splice.pads.end() && lines.next(line);) {
        if (!is_row(line)) {
            continue;
        }
        last_row = line;
        end_of_rows = lines.position();
        if (frame++ >= splice.at) {
            copy_up_to(static_cast<std::size_t>(line.data() - old.data()));
            copied += line.size();
            add_row(line);
        }
    }
    if (pad != splice.pads.end()) {
        const std::string_view ending = old.find('\r') != std::string_view::npos ? newline : "\n";
        copy_up_to(end_of_rows);
        log += log.ends_with('\n') || log.ends_with('\r') ? "" : ending;
        if (!last_row.empty()) {
            key.read(last_row);  // It shows which columns are axes.
        }
        for (const std::string row = key.blank_row(); pad != splice.pads.end() && log.size() <= largest_file;) {
            add_row(row);
            log += ending;
        }
    }
    copy_up_to(old.size());
    return log;
}

std::string blank_key(Console console) {
    const bool is_n64 = console == Console::nintendo_64;
    const std::span<const Button> buttons = is_n64 ? buttons_of(console) : buttons_of(console).first(8);
    std::string key = is_n64 ? "LogKey:#Reset|Power|" : "LogKey:#Power|Reset|";
    for (int player = 1; player <= (is_n64 ? 1 : 2); ++player) {
        key += is_n64 ? "#P1 X Axis|P1 Y Axis|P1 A Up|P1 A Down|P1 A Left|P1 A Right|" : "#";
        for (const Button& button : buttons) {
            key += fmt::format("P{} {}|", player, button.bizhawk_name);
        }
    }
    return key;
}

}  // namespace

bool is_movie(const std::string& name, std::string_view contents) {
    return is_zip(contents) && std::ranges::any_of(Zip(name, contents).members(), [](const std::string& member) {
               const std::filesystem::path path(member);
               return column_name(path.stem().string()) == "input_log" || member == "Header.txt";
           });
}

Movie read(const std::string& name, std::string_view contents) {
    const Zip zip(name, contents);
    const std::string log = find_member(name, zip, "input_log");
    if (log.empty()) {
        throw Error(name + ": the archive has no Input Log.txt, which a BizHawk movie needs");
    }
    const Header header(name, zip);
    Movie movie{.format = Format::bk2, .console = header.console(), .title = header["gamename"]};
    movie.platform = movie.console != Console::other || header["platform"].empty() ? std::string(name_of(movie.console))
                                                                                   : header["platform"];
    movie.facts = {{"version", header["movieversion"]},
                   {"core", header["core"]},
                   {"checksum", header["sha1"].empty() ? header["md5"] : header["sha1"]},
                   {"author", header["author"]},
                   {"rerecords", header["rerecordcount"]}};
    Lines lines(name, zip, log);
    read_log(movie, name, lines);
    const char* usual_rate = movie.console == Console::other ? "" : "60 Hz";
    movie.facts.push_back({"video", header.is_set("pal") ? "50 Hz" : usual_rate});
    note_origin(movie, header.is_set("startsfromsavestate") || !find_member(name, zip, "core").empty(),
                header.is_set("startsfromsaveram"));
    return movie;
}

std::string blank(const Game& game) {
    const Console console = game.controller->console;
    const bool is_n64 = console == Console::nintendo_64;
    Members members{
        {"Header.txt",
         fmt::format("MovieVersion BizHawk v2.0.0\r\nPlatform {}\r\nCore {}\r\nGameName {}\r\nrerecordCount 0\r\n",
                     is_n64 ? "N64" : "GEN", is_n64 ? "Mupen64Plus" : "Genplus-gx", game.title)},
        {"Input Log.txt", fmt::format("[Input]\r\n{}\r\n[/Input]\r\n", blank_key(console))}};
    if (!is_n64) {
        // Some versions read rows by the core's pads and not by the key, so the core must have two of three buttons.
        members.emplace_back("SyncSettings.json",
                             R"({"o":{"$type":"BizHawk.Emulation.Cores.Consoles.Sega.gpgx.GPGX+GPGXSyncSettings, )"
                             R"(BizHawk.Emulation.Cores","UseSixButton":false,"ControlTypeLeft":1,)"
                             R"("ControlTypeRight":1}})");
    }
    return zipped(members);
}

std::string spliced(const std::string& name, std::string_view contents, const Splice& splice) {
    const Zip zip(name, contents);
    const std::string log = find_member(name, zip, "input_log");
    Members members;
    std::size_t size = 0;
    for (const std::string& member : zip.members()) {
        members.emplace_back(member, member == log
                                         ? spliced_log(Lines(name, zip, log), Header(name, zip).console(), splice)
                                         : zip.read(member));
        if (size += members.back().second.size(); size > largest_file) {
            throw Error(name + ": the movie would be larger than the limit of 256 MiB once unpacked");
        }
    }
    return zipped(members);
}

}  // namespace lockstep::movies::bk2
