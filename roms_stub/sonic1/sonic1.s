| Our own 68000 code for routines of Sonic the Hedgehog. Each takes its arguments where the original does, leaves the
| same results, and overwrites no register that the original keeps. Sound, animation and the camera are left out.

    .include "memory.s"

    .text
    .include "trigonometry.s"
    .include "motion.s"
    .include "jump.s"
    .include "sensors.s"
    .include "tables.s"
