"""Prints the sine and arctangent tables as assembly."""
import math
import struct

TURN = 4096
QUARTER_TURN = TURN // 4
RATIO_STEPS = 1024


def sine_bits(index: int) -> int:
    # In double precision sin(pi) and sin(2 pi) are tiny, not zero. The game has +0 there.
    value = 0.0 if index % (TURN // 2) == 0 else math.sin(index * 2 * math.pi / TURN)
    return int.from_bytes(struct.pack('>f', value), 'big')


def arctangent(index: int) -> int:
    return round(math.atan(index / RATIO_STEPS) * 32768 / math.pi)


def main() -> None:
    print('.balign 4')
    print('sine_table:')
    for index in range(TURN + QUARTER_TURN):
        print(f'.word {sine_bits(index):#010x}')
    print('arctangent_table:')
    for index in range(RATIO_STEPS + 1):
        print(f'.half {arctangent(index)}')


if __name__ == '__main__':
    main()
