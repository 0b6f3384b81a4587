// The files that a binding names, as copiers, linkers and decompilations leave them.
#include "formats/file.hpp"
#include "formats/zip.hpp"
#include "support/elf_writer.hpp"
#include "workbench.hpp"

namespace lockstep::testing {
namespace {

using ::testing::HasSubstr;

using ProgramFiles = Workbench;

std::string flipped(const std::string& image, std::size_t bits) {
    std::string file = image;
    for (std::size_t i = 0; i < image.size(); ++i) {
        file[i ^ bits] = image[i];
    }
    return file;
}

TEST_F(ProgramFiles, ANintendo64sCartridgeOrRamRunsInAnyByteOrder) {
    const std::string tables = R"(
        memory = [{ file = 'rom.z64', offset = 0x1000, at = 0x80000400 }, { at = 0x80100000, size = 0x1000 }]
        fields.got = { type = 'u32', register = 'v0' }
        routines.f = { entry = 0x80000400, registers.sp = 0x80100F00, writes = ['got'] })";
    for (const std::string mark : {".long 0x80371240", ".org 0x188; .long 0x03400008, 0"}) {
        build("vr4300", 0x80000000, mark + "; .org 0x1000; li $v0,0x1234; jr $ra");
        for (const std::size_t bits : {0U, 1U, 2U, 3U}) {
            folder.write("rom.z64", flipped(read_file(folder / "code.bin"), bits));
            expect_result(tables, "", R"("got": 4660)");
        }
    }
}

TEST_F(ProgramFiles, AMegaDrivesCartridgeRunsSwappedInterleavedOrZipped) {
    for (const std::string name : {"SEGA", " SEGA"}) {
        build("m68000", 0, ".org 0x100; .ascii \"" + name + "\"; .org 0x4200; move.w #0x1234,d0; rts; .org 0x8000");
        const std::string image = read_file(folder / "code.bin");
        std::string smd(0x200 + image.size(), '\0');
        for (std::size_t i = 0; i < image.size(); ++i) {
            smd[0x200 + (i & 0x4000U) + (i & 0x3FFFU) / 2 + (i % 2 == 0 ? 0x2000 : 0)] = image[i];
        }
        for (const std::string& file :
             {image, flipped(image, 1), smd, zipped({{"readme.txt", "hi"}, {"a.smd", smd}})}) {
            folder.write("rom.bin", file);
            expect_result(R"(memory = [{ file = 'rom.bin', at = 0 }, { at = 0xFF0000, size = 0x10000 }]
                             fields.got = { type = 'u16', register = 'd0' }
                             routines.f = { entry = 0x4200, registers.sp = 0xFFFE00, writes = ['got'] })",
                          "", R"("got": 4660)");
        }
    }
}

TEST_F(ProgramFiles, A68000IgnoresTheTopByteOfEveryAddress) {
    for (const std::uint32_t code : {0x200U, 0x80000200U, 0xE0FFF800U}) {
        build("m68000", code, R"(
            f: move.w speed,d0; bmi out; add.w (a0),d0; add.w step,d0; movea.l pointer,a1; add.w (a1),d0
               move.w d0,spare; move.w d0,speed; rts
            out: bra out
            .data; step: .word 100; .size step,2
            .bss; speed: .space 2; fixed: .space 2; spare: .space 2; pointer: .space 4)",
              "-Tdata=0xE0FFF000");
        for (const char* ram : {"0xFFF000", "0xE0FFF000", "0xFFFFF000"}) {
            const std::string tables = fmt::format(R"(
                constant = ['step']
                memory = [{{ file = 'code.elf', at = {} }}, {{ at = {}, size = 0x1000 }}]
                fields.speed = {{ type = 'i16', at = 'speed' }}
                [routines.f]
                entry = 'f'
                registers = {{ sp = 0xE1000000, a0 = 'fixed' }}
                reads = ['speed']
                writes = ['speed']
                clobbers = ['d0', 'a1']
                set = [{{ at = 'fixed', type = 'u16', value = 10 }}, {{ at = 'pointer', type = 'u32', value = 'fixed' }}]
                scratch = [['spare', 2]]
                exits.out = 'out')",
                                                   code & 0xFFFFFFU, ram);
            expect_result(tables, R"("speed": 1)", R"("speed": 121)");
            if (ram[2] == 'E' && code == 0xE0FFF800) {
                expect_pass(tables);
            }
        }
    }
}

/// Boot code, assets at segmented addresses, and two overlays that each have a table and variables.
class Decompilation : public Workbench {
protected:
    Decompilation() {
        folder.write("link.ld", R"(SECTIONS {
            .boot 0xA4000040 : AT(0x40) { *(.boot) }
            .text : AT(0x1000) { *(.text) }
            .red 0x80200000 : AT(0x2000) { *(.red) }
            .red.rodata : AT(0x2100) { *(.red.rodata) }
            .red.bss (NOLOAD) : { . += 0x100; }
            .blue 0x80200000 : AT(0x3000) { *(.blue) }
            .blue.rodata : AT(0x3100) { *(.blue.rodata) }
            .blue.bss (NOLOAD) : { . += 0x100; }
            .castle 0x07000000 : AT(0x4000) { *(.castle) }
            .course 0x07000000 : AT(0x5000) { *(.course) }
            /DISCARD/ : { *(.MIPS.abiflags .reginfo) } })");
        build("vr4300", 0x80000400, R"(
            main: li $v0,1; jr $ra
            .section .boot,"ax"; boot: jr $ra
            .section .red,"ax"; red: lw $v0,reds; jr $ra
            .section .red.rodata,"a"; reds: .long 2
            .section .blue,"ax"; blue: lw $v0,blues; jr $ra
            .section .blue.rodata,"a"; blues: .long 3
            .section .castle,"aw"; castle: .long 0
            .section .course,"aw"; course: .long 0)",
              "-T link.ld --no-check-sections");
    }

    static std::string tables(std::string_view entry, std::string_view overlays = "") {
        return fmt::format(R"(
            memory = [{{ file = 'code.elf', overlays = [{}] }}, {{ at = 0x80100000, size = 0x1000 }}]
            fields.got = {{ type = 'u32', register = 'v0' }}
            routines.f = {{ entry = {}, registers = {{ sp = 0x80100F00, a0 = 'castle' }}, writes = ['got'] }}
            )",
                           overlays, entry);
    }
};

TEST_F(Decompilation, TheEntryChoosesItsOverlay) {
    expect_result(tables("'main'"), "", R"("got": 1)");
    expect_result(tables("'red'"), "", R"("got": 2)");
    expect_result(tables("'blue'"), "", R"("got": 3)");
    expect_result(tables("0x80200000", "'.blue'"), "", R"("got": 3)");
    EXPECT_THAT(run_lockstep(verifying(tables("'red'"))).out, HasSubstr("less the overlays .blue, .blue.rodata"));
}

TEST_F(Decompilation, NoOverlayIsGuessedOrRunInPlaceOfAnother) {
    expect_refusal(verifying(tables("0x80200000")), {"game.toml:7", R"(one of ".red", ".blue" under `overlays`)"});
    expect_refusal(verifying(tables("'red'", "'.blue'")), {"game.toml:7", ".red and .blue share addresses"});
    expect_refusal(verifying(tables("'red'", "'.bleu'")), {"game.toml:5", R"(did you mean ".blue")"});
    expect_refusal(verifying(tables("'main'") + "fields.x = { type = 'u8', at = 'course' }"),
                   {R"(its section, ".course", is not loaded)"});
}

TEST_F(Decompilation, ItMayHaveFarMoreSectionsThanABindingHasRegions) {
    ElfWriter elf{{}, {{"castle", 0x07000000}}};
    for (std::uint32_t i = 0; i < 1000; ++i) {
        // jr ra; li v0,i
        elf.sections.push_back({fmt::format(".f{}", i), 0x80800000 + 8 * i, big_endian({0x03E00008, 0x24020000 + i})});
        elf.sections.push_back({fmt::format(".asset{}", i), 0x07000000, "data"});
    }
    folder.write("code.elf", elf.file());
    expect_result(tables("0x80801F38"), "", R"("got": 999)");
}

}  // namespace
}  // namespace lockstep::testing
