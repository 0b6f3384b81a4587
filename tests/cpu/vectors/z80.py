"""Z80 cases, worked out from Zilog's manual, with flags 3 and 5 as "The Undocumented Z80 Documented" has them."""
import itertools

S, Z, F5, H, F3, P, N, C = (0x80 >> bit for bit in range(8))
CODE, DATA = 0x1000, 0x2000
REGISTERS = 'a f b c d e h l i ix iy sp im iff1 iff2 wz q af_ bc_ de_ hl_'.split()


def case(name, code, t_states, before=(), after=(), memory=((), ()), ports=(), to=None):
    """`to` is the next address, if the instruction jumps. R counts opcodes in its low seven bits."""
    start = {**dict.fromkeys(REGISTERS, 0), **dict(before)}
    fetches = 2 if code[0] in (0xCB, 0xED) else 1
    return {'name': name, 'tstates': t_states, 'ports': list(ports),
            'initial': {**start, 'r': 0xFF, 'pc': CODE, 'ram': [*map(list, enumerate(code, CODE)), *memory[0]]},
            'final': {**start, **dict(after), 'r': 0x7F + fetches, 'pc': CODE + len(code) if to is None else to,
                      'ram': list(memory[1])}}


def signed(value, bits):
    return value - (value >> (bits - 1) << bits)


def flags_of(byte):
    return byte & (S | F5 | F3) | Z * (byte == 0)


def parity(byte):
    return P * (bin(byte).count('1') % 2 == 0)


def add(a, b, carry, direction, bits=8):
    """The flags come from the top byte."""
    exact = a + direction * (b + carry)
    result = exact % (1 << bits)
    half = 1 << (bits - 4)
    overflows = signed(a, bits) + direction * (signed(b, bits) + carry) != signed(result, bits)
    flags = result >> (bits - 8) & (S | F5 | F3) | Z * (result == 0) | P * overflows | N * (direction < 0)
    return result, flags | H * (not 0 <= a % half + direction * (b % half + carry) < half) | C * (exact != result)


def arithmetic():
    names = ['add', 'adc', 'sub', 'sbc', 'and', 'xor', 'or', 'cp']
    operands = [(0x7F, 1, 0), (0x80, 1, 1), (0xFF, 1, 0), (0x0F, 0x28, 1), (5, 5, 0), (0, 0xFF, 1)]
    for (index, name), (a, b, carry) in itertools.product(enumerate(names), operands):
        if name in ('and', 'xor', 'or'):
            result = {'and': a & b, 'xor': a ^ b, 'or': a | b}[name]
            flags = flags_of(result) | parity(result) | H * (name == 'and')
        else:
            result, flags = add(a, b, carry * (name in ('adc', 'sbc')), 1 if name.startswith('a') else -1)
        if name == 'cp':
            result, flags = a, flags & ~(F5 | F3) | b & (F5 | F3)
        yield case(f'{name} {a:#x},{b:#x}', [0x80 | index << 3], 4, {'a': a, 'b': b, 'f': carry},
                   {'a': result, 'f': flags})
    for (name, opcode, direction), b in itertools.product([('inc', 4, 1), ('dec', 5, -1)], (0, 1, 0x7F, 0x80, 0xFF)):
        result, flags = add(b, 1, 0, direction)
        yield case(f'{name} {b:#x}', [opcode], 4, {'b': b, 'f': C}, {'b': result, 'f': flags | C})
    for (name, opcode, direction), (a, b) in itertools.product(
            [('adc', 0x5A, 1), ('sbc', 0x52, -1)], [(0x7FFF, 0), (0x8000, 0), (0xFFFF, 0), (0x1000, 0x0FFF)]):
        result, flags = add(a, b, 1, direction, 16)
        yield case(f'{name} hl,de {a:#x},{b:#x}', [0xED, opcode], 15,
                   {'h': a >> 8, 'l': a & 255, 'd': b >> 8, 'e': b & 255, 'f': C},
                   {'h': result >> 8, 'l': result & 255, 'f': flags})


def decimals():
    """`daa` must turn a binary sum or difference into the decimal one."""
    for (a, b), direction in itertools.product([(15, 27), (99, 1), (90, 90), (8, 9), (40, 40)], (1, -1)):
        binary, flags = add(int(str(a), 16), int(str(b), 16), 0, direction)
        exact = a + direction * b
        result = int(str(exact % 100), 16)
        after = flags_of(result) | parity(result) | (binary ^ result) & H | flags & N | C * (exact != exact % 100)
        yield case(f'daa after {a}{direction * b:+}', [0x27], 4, {'a': binary, 'f': flags}, {'a': result, 'f': after})


def shifts():
    names = ['rlc', 'rrc', 'rl', 'rr', 'sla', 'sra', 'sll', 'srl']
    for (index, name), (b, carry) in itertools.product(enumerate(names), [(0x81, 0), (0x54, 1), (0x80, 0)]):
        leaving = b & 1 if index % 2 else b >> 7
        entering = [leaving, leaving, carry, carry, 0, b >> 7, 1, 0][index]
        result = b >> 1 | entering << 7 if index % 2 else (b << 1 | entering) & 255
        yield case(f'{name} {b:#x}', [0xCB, index << 3], 8, {'b': b, 'f': carry},
                   {'b': result, 'f': flags_of(result) | parity(result) | leaving})


def others():
    # Flags 3 and 5 come from A, and from F too unless the last instruction set flags, which Q records.
    for a, q in itertools.product((0, F5), (0, F3 | C)):
        kept = a | (0 if q else F3)
        yield case(f'scf with a {a}, q {q}', [0x37], 4, {'a': a, 'f': F3 | C, 'q': q}, {'f': kept | C})
        yield case(f'ccf with a {a}, q {q}', [0x3F], 4, {'a': a, 'f': F3 | C, 'q': q}, {'f': kept | H})
    yield case('djnz jumps', [0x10, 0xFC], 13, after={'b': 255}, to=CODE - 2)
    yield case('djnz runs out', [0x10, 0xFC], 8, {'b': 1}, {'b': 0})
    yield case('call', [0xCD, 0x34, 0x12], 17, after={'sp': 0xFFFE}, to=0x1234,
               memory=((), [[0xFFFE, 3], [0xFFFF, CODE >> 8]]))
    copy = {'h': DATA >> 8, 'd': 0x30}
    memory = ([[DATA, 0x0A]], [[0x3000, 0x0A]])
    yield case('ldir ends', [0xED, 0xB0], 16, {**copy, 'c': 1}, {'l': 1, 'e': 1, 'c': 0, 'f': F5 | F3}, memory)
    # Between rounds, flags 3 and 5 come from the address of the instruction.
    yield case('ldir goes on', [0xED, 0xB0], 21, {**copy, 'c': 2}, {'l': 1, 'e': 1, 'c': 1, 'f': P}, memory, to=CODE)
    yield case('in b,(c)', [0xED, 0x40], 12, {'b': 0x7F, 'c': 0xFE}, {'b': 0xBD, 'f': flags_of(0xBD) | parity(0xBD)},
               ports=[[0x7FFE, 0xBD, 'r']])
    yield case('out (n),a', [0xD3, 0xFE], 11, {'a': 0x18}, ports=[[0x18FE, 0x18, 'w']])


def cases():
    return [*arithmetic(), *decimals(), *shifts(), *others()]
