# Super Mario 64 (US): collision, the air and water steps, and platforms, equivalent to the original's routines as Mario
# calls them. What only objects' behaviours and the camera need is left out, as is the ridden shell.
#
# Calls follow o32. Pointers and integers arrive in $a0-$a3, the first two floats in $f12 and $f14 and later ones as
# bits in $a2 and $a3; results leave in $v0 or $f0; $s0-$s7 and $f20-$f30 are preserved. Helpers that the original
# lacks say what they take. The assembler fills the delay slots.

        .include "layout.s"
        .include "macros.s"

        .text
        .include "angles.s"
        .include "terrain.s"
        .include "objects.s"
        .include "floors.s"
        .include "walls.s"
        .include "air_forces.s"
        .include "air_step.s"
        .include "water_step.s"
        .include "platforms.s"
        .include "tables.s"
