#include "formats/elf.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>

#include <fmt/format.h>
#include <libelf.h>

#include "formats/file.hpp"
#include "model/error.hpp"

namespace lockstep {
namespace {

template <class T>
T* checked(T* result) {
    if (result == nullptr) {
        throw Error(fmt::format("a damaged or truncated ELF file: {}", elf_errmsg(-1)));
    }
    return result;
}

std::optional<cpu::Kind> cpu_of(Elf32_Half machine) {
    constexpr Elf32_Half em_z80 = 220;
    switch (machine) {
        case EM_68K: return cpu::Kind::m68000;
        case EM_MIPS: return cpu::Kind::vr4300;
        case em_z80: return cpu::Kind::z80;
        default: return std::nullopt;
    }
}

ElfSymbol::Kind kind_of(const Elf32_Sym& symbol) {
    switch (ELF32_ST_TYPE(symbol.st_info)) {
        case STT_FUNC: return ElfSymbol::Kind::function;
        case STT_OBJECT: return ElfSymbol::Kind::object;
        default: return ElfSymbol::Kind::other;
    }
}

class Reader {
public:
    explicit Reader(Elf* handle) : handle_(handle) {}

    void read_section(Elf_Scn* section, std::size_t names, ElfFile& into) {
        const Elf32_Shdr& header = *checked(elf32_getshdr(section));
        if ((header.sh_flags & SHF_ALLOC) == 0 || header.sh_size == 0) {
            return;
        }
        ElfSection read{
            name(names, header.sh_name), header.sh_addr, header.sh_size, {}, (header.sh_flags & SHF_WRITE) != 0};
        if (header.sh_type != SHT_NOBITS) {
            const Elf_Data& data = *checked(elf_rawdata(section, nullptr));
            const auto* first = static_cast<const std::uint8_t*>(data.d_buf);
            count_copy(data.d_size);
            read.load_address = load_address(header);
            read.bytes.assign(first, first + data.d_size);
        }
        loaded_[elf_ndxscn(section)] = into.sections.size();
        into.sections.push_back(std::move(read));
    }

    void read_symbols(Elf_Scn* table, ElfFile& into) {
        const std::size_t names = checked(elf32_getshdr(table))->sh_link;
        const Elf_Data& data = *checked(elf_getdata(table, nullptr));
        if (data.d_type != ELF_T_SYM) {
            throw Error("an ELF file with a compressed symbol table");
        }
        for (const auto& symbol :
             std::span(static_cast<const Elf32_Sym*>(data.d_buf), data.d_size / sizeof(Elf32_Sym))) {
            if (symbol.st_shndx == SHN_UNDEF || symbol.st_name == 0 || ELF32_ST_TYPE(symbol.st_info) == STT_FILE) {
                continue;
            }
            const auto section = loaded_.find(symbol.st_shndx);
            into.symbols.push_back({name(names, symbol.st_name), symbol.st_value, symbol.st_size, kind_of(symbol),
                                    section == loaded_.end() ? std::nullopt : std::optional(section->second)});
        }
    }

private:
    cpu::Address load_address(const Elf32_Shdr& section) {
        constexpr std::size_t most_segments = 4096;
        std::size_t count = 0;
        const Elf32_Phdr* first = elf_getphdrnum(handle_, &count) == 0 ? elf32_getphdr(handle_) : nullptr;
        for (const Elf32_Phdr& segment : std::span(first, first == nullptr ? 0 : std::min(count, most_segments))) {
            if (segment.p_type == PT_LOAD && section.sh_offset - segment.p_offset < segment.p_filesz) {
                return segment.p_paddr + (section.sh_offset - segment.p_offset);
            }
        }
        return section.sh_addr;
    }

    std::string name(std::size_t table, std::size_t offset) {
        std::string text = checked(elf_strptr(handle_, table, offset));
        count_copy(text.size());
        return text;
    }

    // Many headers may point at the same bytes.
    void count_copy(std::size_t size) {
        copied_ += size;
        if (copied_ > largest_file) {
            throw Error(fmt::format("an ELF file that unpacks past the limit of {} MiB", largest_file / mebibyte));
        }
    }

    Elf* handle_;
    std::map<std::size_t, std::size_t> loaded_;  ///< From the file's section numbers to ours.
    std::size_t copied_ = 0;
};

}  // namespace

bool is_elf32(std::span<const std::uint8_t> bytes) {
    constexpr std::array<std::uint8_t, 5> start{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32};
    return bytes.size() >= start.size() && std::ranges::equal(start, bytes.first(start.size()));
}

ElfFile read_elf(std::span<const std::uint8_t> bytes) {
    if (!is_elf32(bytes)) {
        throw Error("not a 32-bit ELF file");
    }
    elf_version(EV_CURRENT);
    std::vector<char> image(bytes.begin(), bytes.end());  // libelf may convert in place.
    const std::unique_ptr<Elf, decltype(&elf_end)> handle(checked(elf_memory(image.data(), image.size())), elf_end);
    const Elf32_Ehdr& header = *checked(elf32_getehdr(handle.get()));
    if (header.e_type == ET_REL) {
        throw Error("an ELF object file; it must be linked first");
    }
    // libelf takes a table that is cut off for no table.
    const std::size_t end = header.e_shoff + std::size_t{header.e_shnum} * sizeof(Elf32_Shdr);
    if (end > bytes.size()) {
        throw Error(fmt::format("a truncated ELF file: it has {} bytes, and its sections are listed up to byte {}",
                                bytes.size(), end));
    }

    ElfFile elf{cpu_of(header.e_machine),
                header.e_ident[EI_DATA] == ELFDATA2MSB ? std::endian::big : std::endian::little};
    Reader reader(handle.get());
    Elf_Scn* symbols = nullptr;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(handle.get(), section)) != nullptr;) {
        reader.read_section(section, header.e_shstrndx, elf);
        if (checked(elf32_getshdr(section))->sh_type == SHT_SYMTAB) {
            symbols = section;
        }
    }
    if (symbols != nullptr) {
        reader.read_symbols(symbols, elf);
    }
    return elf;
}

}  // namespace lockstep
