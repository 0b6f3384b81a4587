// Makes small big-endian MIPS ELF files, as a linker would.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

namespace lockstep::testing {

inline std::string big_endian(std::initializer_list<std::size_t> numbers, int width = 4) {
    std::string bytes;
    for (const std::size_t number : numbers) {
        for (int byte = width - 1; byte >= 0; --byte) {
            bytes += static_cast<char>(number >> (8 * byte));
        }
    }
    return bytes;
}

struct ElfWriter {
    struct Section {
        std::string name;
        std::uint32_t address;
        std::string bytes;
        std::uint32_t zeroes = 0;  ///< Instead of bytes; such a section is writable.
    };

    std::vector<Section> sections;
    std::map<std::string, std::uint32_t> symbols;

    std::string file() const {
        constexpr std::size_t header_size = 52;
        std::string body;
        std::string names(1, '\0');
        const auto name = [&](const std::string& text) {
            names += text + '\0';
            return names.size() - text.size() - 1;
        };
        const auto place = [&](const std::string& bytes) {
            const std::size_t offset = header_size + body.size();
            body += bytes + std::string((4 - bytes.size() % 4) % 4, '\0');
            return offset;
        };

        std::string headers(40, '\0');
        for (const Section& section : sections) {
            const bool zeroed = section.zeroes != 0;
            headers += big_endian({name(section.name), zeroed ? 8U : 1U, zeroed ? 3U : 6U, section.address,
                                   place(section.bytes), section.bytes.size() + section.zeroes, 0, 0, 4, 0});
        }
        std::string table(16, '\0');
        for (const auto& [text, address] : symbols) {
            table += big_endian({name(text), address, 0}) + big_endian({0x1000, section_of(address)}, 2);
        }
        const std::size_t last = sections.size() + 2;
        headers += big_endian({name(".symtab"), 2, 0, 0, place(table), table.size(), last, 1, 4, 16});
        headers += big_endian({name(".strtab"), 3, 0, 0, place(names), names.size(), 0, 0, 1, 0});
        return big_endian({0x7F454C46, 0x01020100, 0, 0, 0x00020008, 1, 0, 0, header_size + body.size(), 0}) +
               big_endian({header_size, 0, 0, 40, last + 1, last}, 2) + body + headers;
    }

    std::size_t section_of(std::uint32_t address) const {
        constexpr std::size_t absolute = 0xFFF1;
        for (std::size_t i = 0; i < sections.size(); ++i) {
            if (address - sections[i].address < sections[i].bytes.size() + sections[i].zeroes) {
                return i + 1;
            }
        }
        return absolute;
    }
};

}  // namespace lockstep::testing
