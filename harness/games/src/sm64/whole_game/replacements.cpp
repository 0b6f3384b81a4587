#include "replacements.hpp"

#include <algorithm>
#include <stdexcept>

namespace lockstep::games::sm64 {
namespace {

constexpr auto left_out = std::to_array<Symbol>({
    // These wait, or work the video and the caches. The pad's bytes are already where the game reads them.
    {"osRecvMesg", 0x80322800, 0x803218D0},
    {"osContStartReadData", 0x80323A60, 0x80322B30},
    {"osGetTime", 0x80325070, 0x80324140},
    {"osSendMesg", 0x80322C20, 0x80321CF0},
    {"osViSwapBuffer", 0x80323A00, 0x80322AD0},
    {"osViBlack", 0x80323340, 0x80322410},
    {"osViSetSpecialFeatures", 0x803233B0, 0x80322480},
    {"osInvalDCache", 0x803243B0, 0x80323480},
    {"osInvalICache", 0x80324610, 0x803236E0},
    {"osWritebackDCacheAll", 0x80322F40, 0x80322010},
    {"osContGetReadData", 0x80323B24, 0x80322BF4},
    // The sound driver, at its entry points. Its state only ever chooses sounds.
    {"audio_set_sound_mode", 0x8032231C, 0x80321434},
    {"audio_signal_game_loop_tick", 0x8031FD84, 0x8031EED0},
    {"drop_queued_background_music", 0x80321D38, 0x80320E74},
    {"fade_volume_scale", 0x803206BC, 0x8031F810},
    {"fadeout_background_music", 0x80321CE4, 0x80320E20},
    {"func_80321080", 0x80321F48, 0x80321080},
    {"func_803210D4", 0x80321F9C, 0x803210D4},
    {"play_course_clear", 0x80322078, 0x803211B0},
    {"play_dialog_sound", 0x803218F4, 0x80320A68},
    {"play_music", 0x803219AC, 0x80320AE8},
    {"play_peachs_jingle", 0x803220B4, 0x803211EC},
    {"play_power_star_jingle", 0x80322168, 0x803212A0},
    {"play_puzzle_jingle", 0x803220F0, 0x80321228},
    {"play_race_fanfare", 0x803221B8, 0x803212F0},
    {"play_secondary_music", 0x80321E48, 0x80320F84},
    {"play_sound", 0x8031EB00, 0x8031DC78},
    {"play_star_fanfare", 0x8032212C, 0x80321264},
    {"play_toads_jingle", 0x803221F4, 0x8032132C},
    {"seq_player_fade_out", 0x80320678, 0x8031F7CC},
    {"seq_player_lower_volume", 0x80320E3C, 0x8031FFB4},
    {"seq_player_unlower_volume", 0x80320EC4, 0x80320040},
    {"set_audio_muted", 0x803210D4, 0x80320248},
    {"set_sound_moving_speed", 0x803218D8, 0x80320A4C},
    {"sound_banks_disable", 0x8032174C, 0x803208C0},
    {"sound_banks_enable", 0x8032180C, 0x80320980},
    {"sound_reset", 0x80322230, 0x80321368},
    {"stop_background_music", 0x80321BAC, 0x80320CE8},
    {"stop_sound", 0x80321474, 0x803205E8},
    {"stop_sounds_from_source", 0x80321584, 0x803206F8},
    {"stop_sounds_in_continuous_banks", 0x8032171C, 0x80320890},
    // The face on the title screen, which needs the TLB and touches nothing else of the game.
    {"gdm_setup", 0x8019C4EC, 0x8019C3AC},
    {"gdm_maketestdl", 0x8019C684, 0x8019C544},
    {"geo_draw_mario_head_goddard", 0x802764B0, 0x80275F00},
});

/// osPiStartDma(message, priority, direction, from, to, size, queue)
std::uint32_t copy_from_cartridge(Hardware& hardware) {
    Processor& processor = hardware.processor;
    const cpu::Address stack = processor.get(Processor::sp);
    const auto to = processor.memory().read<std::uint32_t>(stack + 16);
    const auto size = processor.memory().read<std::uint32_t>(stack + 20);
    if (hardware.rom.empty()) {
        throw std::out_of_range("no cartridge");
    }
    const auto rest = hardware.rom.subspan(std::min<std::size_t>(processor.get(Processor::a3), hardware.rom.size()));
    // As in Mupen, nothing comes from past the cartridge's end.
    const auto bytes = rest.first(std::min<std::size_t>(size, rest.size()));
    processor.load(to, bytes);
    hardware.budget -= std::min<std::uint64_t>(hardware.budget, bytes.size());
    return 0;
}

/// osContInit(queue, ports, statuses)
std::uint32_t find_one_pad(Hardware& hardware) {
    hardware.processor.memory().write<std::uint8_t>(hardware.processor.get(Processor::a1), 1);
    return 0;
}

/// osEepromLongRead(queue, block, buffer, size) and osEepromLongWrite
template <bool Writes>
std::uint32_t transfer_eeprom(Hardware& hardware) {
    Processor& processor = hardware.processor;
    const std::size_t start = std::size_t{processor.get(Processor::a1) & 0xFFU} * 8;
    const std::size_t size = processor.get(Processor::a3);
    if (start + size > hardware.eeprom.size()) {
        return ~0U;
    }
    const auto chip = std::span(hardware.eeprom).subspan(start, size);
    if (Writes) {
        std::ranges::copy(processor.memory().bytes(processor.get(Processor::a2), size), chip.begin());
    } else {
        processor.load(processor.get(Processor::a2), chip);
    }
    return 0;
}

/// __ll_lshift, by which a cap flickers. It is the only 64-bit code that runs, and Unicorn has none.
std::uint32_t shift_long_long(Hardware& hardware) {
    Processor& processor = hardware.processor;
    const std::uint64_t value = std::uint64_t{processor.get(Processor::a0)} << 32U | processor.get(Processor::a1);
    const std::uint64_t shifted = value << (processor.get(Processor::a3) & 63U);
    processor.set(Processor::v1, static_cast<std::uint32_t>(shifted));
    return static_cast<std::uint32_t>(shifted >> 32U);
}

/// osGetTime gives both halves of a long long.
std::uint32_t give_nothing(Hardware& hardware) {
    hardware.processor.set(Processor::v1, 0);
    return 0;
}

}  // namespace

std::vector<Replacement> replacements(Emulator emulator) {
    std::vector<Replacement> all{
        {{"osPiStartDma", 0x80324460, 0x80323530}, copy_from_cartridge},
        {{"osContInit", 0x80323CC0, 0x80322D90}, find_one_pad},
        {{"osEepromProbe", 0x80324080, 0x80323150}, [](Hardware&) { return 1U; }},
        {{"osEepromLongRead", 0x80324690, 0x80323760}, transfer_eeprom<false>},
        {{"osEepromLongWrite", 0x803247D0, 0x803238A0}, transfer_eeprom<true>},
    };
    for (const Symbol& routine : left_out) {
        all.push_back({routine, give_nothing});
    }
    if (emulator == Emulator::unicorn) {
        all.push_back({{"__ll_lshift", 0x80324194, 0x80323264}, shift_long_long});
    }
    return all;
}

}  // namespace lockstep::games::sm64
