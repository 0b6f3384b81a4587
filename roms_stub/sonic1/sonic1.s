| Our own 68000 code for routines of Sonic the Hedgehog. Each takes its arguments where the original does, leaves the
| same results, and overwrites no register that the original keeps. Sound, animation and the camera are left out.

    .include "memory.s"

| The cartridge's tables of 256 shapes.
    .equ shape_angles,  0x62900
    .equ shape_heights, 0x62A00
    .equ shape_widths,  0x63A00

    .text
    .include "trigonometry.s"
    .include "motion.s"
    .include "jump.s"
    .include "sensors.s"
    .include "tables.s"
