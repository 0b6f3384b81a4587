"""68000 cases, worked out from the definitions in Motorola's Programmer's Reference Manual."""
import itertools

X, N, Z, V, C = 16, 8, 4, 2, 1
CODE, DATA, STACK = 0x1000, 0x2000, 0x3000
SIZES = {'b': (0, 8), 'w': (1, 16), 'l': (2, 32)}
SHIFTS = ['as', 'ls', 'rox', 'ro']


def case(name, words, before=(), after=(), ccr=(0, 0), memory=((), ()), vector=0, to=None):
    """Registers that are not named keep a pattern. `to` is the next address, if the instruction jumps."""
    start = {**{f'd{i}': 0x11111111 * i for i in range(8)}, **{f'a{i}': DATA + 16 * i for i in range(7)},
             'usp': 0x4000, 'ssp': STACK, **dict(before)}
    code = [[CODE + 2 * i, word] for i, word in enumerate(words)]
    following = CODE + 2 * len(words) if to is None else to
    return {'name': name, 'vector': vector,
            'initial': {**start, 'sr': 0x2700 | ccr[0], 'pc': CODE + 4, 'ram': code + list(memory[0])},
            'final': {**start, **dict(after), 'sr': 0x2700 | ccr[1], 'pc': following + 4, 'ram': list(memory[1])}}


def signed(value, bits):
    return value - (value >> (bits - 1) << bits)


def sign_and_zero(value, bits):
    return N * (value >> (bits - 1)) | Z * (value == 0)


def in_register(value, bits):
    """The bits above an operand must stay."""
    return 0xA5A5A5A5 >> bits << bits | value


def arithmetic():
    opcodes = {'add': 0xD001, 'sub': 0x9001, 'cmp': 0xB001, 'addx': 0xD101, 'subx': 0x9101}
    for (name, opcode), (suffix, (size, bits)) in itertools.product(opcodes.items(), SIZES.items()):
        top, full = 1 << (bits - 1), (1 << bits) - 1
        for a, b, ccr in [(top - 1, 1, 0), (top, 1, X), (full, 1, Z), (0, top, X | Z), (5, 5, 0), (5, 4, X | Z)]:
            direction = 1 if name.startswith('add') else -1
            extend = int(name.endswith('x') and ccr & X != 0)
            exact = a + direction * (b + extend)
            result = exact & full
            overflows = signed(a, bits) + direction * (signed(b, bits) + extend) != signed(result, bits)
            flags = sign_and_zero(result, bits) | V * overflows | (X | C) * (exact != result)
            if name.endswith('x'):
                flags &= ~Z | ccr
            if name == 'cmp':
                result, flags = a, flags & ~X | ccr & X
            yield case(f'{name}.{suffix} {b:#x},{a:#x}', [opcode | size << 6], {'d0': in_register(a, bits), 'd1': b},
                       {'d0': in_register(result, bits)}, (ccr, flags))


def shift(kind, left, value, bits, count, ccr):
    """A bit at a time."""
    extend, carry, overflow = ccr // X, 0, 0
    for _ in range(count):
        sign = value >> (bits - 1)
        carry = sign if left else value & 1
        entering = {'as': 0 if left else sign, 'ls': 0, 'rox': extend, 'ro': carry}[kind]
        value = (value << 1 | entering) % (1 << bits) if left else value >> 1 | entering << (bits - 1)
        overflow |= kind == 'as' and value >> (bits - 1) != sign
        extend = extend if kind == 'ro' else carry
    return value, sign_and_zero(value, bits) | X * extend | V * overflow | C * (extend if kind == 'rox' else carry)


def shifts():
    for (index, kind), left in itertools.product(enumerate(SHIFTS), (0, 1)):
        name = kind + 'rl'[left]
        for (suffix, (size, bits)), ccr in zip(SIZES.items(), (X, 0, X)):
            value = 0xC3 << (bits - 8) | 1
            for count in (0, 1, 2, bits, bits + 1, 64 + 3):
                result, flags = shift(kind, left, value, bits, count % 64, ccr)
                yield case(f'{name}.{suffix} by {count}', [0xE220 | left << 8 | size << 6 | index << 3],
                           {'d0': in_register(value, bits), 'd1': count}, {'d0': in_register(result, bits)},
                           (ccr, flags))
        for value, (mode, extension) in itertools.product((0x8001, 0x4000), [(0x10, []), (0x28, [0])]):
            result, flags = shift(kind, left, value, 16, 1, X)
            yield case(f'{name} {value:#x} in memory', [0xE0C0 | index << 9 | left << 8 | mode, *extension],
                       ccr=(X, flags), memory=([[DATA, value]], [[DATA, result]]))


def products_and_quotients():
    for a, b in [(0xFFFF, 0xFFFF), (0x8000, 0x8000), (0x7FFF, 0xFFFE), (0, 9)]:
        for name, opcode, product in [('mulu', 0xC0C1, a * b), ('muls', 0xC1C1, signed(a, 16) * signed(b, 16))]:
            product %= 1 << 32
            yield case(f'{name} {b:#x},{a:#x}', [opcode], {'d0': in_register(a, 16), 'd1': b}, {'d0': product},
                       (X | V | C, X | sign_and_zero(product, 32)))
    for a, b in [(7, 2), (-7, 2), (7, -2), (-7, -2), (1, 2), (-0x8000, 1)]:
        quotient = int(a / b)
        yield case(f'divs {b},{a}', [0x81C1], {'d0': a % (1 << 32), 'd1': b & 0xFFFF},
                   {'d0': (a - quotient * b & 0xFFFF) << 16 | quotient & 0xFFFF},
                   (V | C, sign_and_zero(quotient & 0xFFFF, 16)))
    yield case('divu to the top bit', [0x80C1], {'d0': 0xFFFE0003, 'd1': 0xFFFF}, {'d0': 0x0002FFFF}, (0, N))


def flow_and_faults():
    for ccr in (0, C, V, Z, N, N | V):
        n, z, v, c = (ccr & flag != 0 for flag in (N, Z, V, C))
        conditions = {'hi': not c and not z, 'cc': not c, 'ne': not z, 'vc': not v, 'pl': not n, 'ge': n == v,
                      'gt': n == v and not z}
        for index, (name, holds) in enumerate(conditions.items(), 1):
            yield case(f'b{name} with flags {ccr}', [0x6010 | index << 9], ccr=(ccr, ccr), to=CODE + 2 + 16 * holds)
    yield case('dbf runs out', [0x51C8, 0x10], {'d0': 0x10000}, {'d0': 0x1FFFF})
    yield case('jsr (a7)', [0x4E97], after={'ssp': STACK - 4}, to=STACK,
               memory=((), [[STACK - 4, 0], [STACK - 2, CODE + 2]]))
    yield case('a byte moves a7 by two', [0x1F01], after={'ssp': STACK - 2}, memory=((), [[STACK - 2, 0x1100]]))
    yield case('move to ccr drops unused bits', [0x44FC, 0xFFEA], ccr=(0, N | V))
    yield case('the top byte is no address', [0x3010], {'a0': 0xFF000000 | DATA}, {'d0': 0x8123}, (0, N),
               ([[DATA, 0x8123]], ()))
    yield case('a word at an odd address', [0x3010], {'a0': DATA + 1}, vector=3)
    yield case('a jump to an odd address', [0x4ED0], {'a0': DATA + 1}, vector=3)
    yield case('extb is of a later CPU', [0x49C0], vector=4)
    yield case('divu by zero', [0x80C1], {'d1': 0x10000}, vector=5)
    yield case('chk below zero', [0x4181], {'d0': 0xFFFF}, vector=6)
    yield case('trapv', [0x4E76], ccr=(V, V), vector=7)
    yield case('trap #3', [0x4E43], vector=35)


def cases():
    return [*arithmetic(), *shifts(), *products_and_quotients(), *flow_and_faults()]
