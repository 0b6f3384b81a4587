"""Prints the stub's sine and arctangent tables, from their formulas."""
import math

# The cartridge's two wrong entries. The formula gives -115.
SINE_EXCEPTIONS = {147: -117, 237: -117}


def sine(angle: int) -> int:
    return SINE_EXCEPTIONS.get(angle, math.trunc(256 * math.sin(angle * math.pi / 128)))


def arctangent(slope: int) -> int:
    return round(math.atan(slope / 256) * 128 / math.pi)


print('sines:')
for angle in range(256):
    print(f'    .word {sine(angle)}')
print('arctangents:')
for slope in range(257):
    print(f'    .byte {arctangent(slope)}')
print('    .even')
