"""Just past each limit there is a refusal that names it. Where it costs little, the limit itself is tried too."""
import json
import os
from pathlib import Path

from capped import (BINDING, COLLISION, GIB, HELLO, LARGEST_FILE, MESH, MIB, MOST_FRAMES, MOST_TRIANGLES, PIT, ROOT,
                    SCENARIO, CappedTest, filled, main, repeated)

RETURN = b'\xC9'
SMALL = [[0, 0, 0], [0, 0, 9], [9, 0, 0]]
WHOLE_MAP = [[-8000, 0, -8000], [-8000, 0, 8000], [8000, 0, -8000]]
CORNERS = 'v 0 0 0\nv 0 0 9\nv 9 0 0\n'


class Files(CappedTest):
    def test_a_file_is_refused_unread(self) -> None:
        big = self.sparse('big', LARGEST_FILE + 1)
        play = self.play_in(big, 'sm64')
        for command in (['inspect', big], ['run', big], ['test', big], ['run', play], ['cpu-test', big],
                        ['import', big, '-o', 'w.json'], ['scan', 'pedro', big], ['verify', '--original', f'rom:{big}'],
                        ['verify', '--deviations', big],
                        ['search', PIT, '--goal=y>0', '-o', 'r.json', '--memory=16M', '--force',
                         '--checkpoint', big]):
            self.refuses('limit of 256 MiB', *command, memory=128 * MIB)

    def test_a_file_without_end(self) -> None:
        self.refuses('limit of 256 MiB', 'inspect', '/dev/zero')
        self.refuses('limit of 1 MiB a line', 'compare', '/dev/zero', '/dev/zero')

    def test_a_file_once_unpacked(self) -> None:
        self.refuses('once unpacked, larger than the limit of 256 MiB', 'cpu-test',
                     self.packed('cases.gz', ' ', ' ' * MIB, 256))

    def test_a_pipe_that_the_user_did_not_name_is_not_waited_for(self) -> None:
        os.mkfifo(self.folder / 'pipe.json')
        self.refuses('not a regular file', 'run', self.play_in(self.folder / 'pipe.json', 'sm64'))
        self.scenario(3)
        self.ends(0, 'test', self.folder, '--update')

    def test_a_path(self) -> None:
        self.refuses('limit of 4096 bytes a path', 'run', self.play_in(Path('a/' * 2048 + 'a'), 'sm64'))

    def test_a_trace(self) -> None:
        big = self.sparse('play.csv', GIB + 1)
        for command in (['inspect', big], ['compare', big, big], ['test', self.scenario(1)]):
            self.refuses('limit of 1 GiB', *command)

    def test_a_line_of_a_trace(self) -> None:
        for filler in (' ', ',', '\N{NO-BREAK SPACE}'):
            padding = filler * ((MIB - 4) // len(filler.encode()))
            self.ends(0, 'inspect', self.write('t.csv', 'frame,x\n0,10', padding, '\n'))
            self.refuses('limit of 1 MiB a line', 'inspect', self.write('t.csv', 'frame,x\n0,10', padding, ' \n'))

    def test_the_columns_of_a_trace(self) -> None:
        def table(columns: int) -> Path:
            return self.write('t.csv', ','.join(f'{"x" * 240}{n}' for n in range(columns)), '\n', '1,' * columns)
        self.ends(0, 'compare', table(4096), 't.csv')
        self.refuses('limit of 4096 columns', 'compare', table(4097), 't.csv')

    def test_the_keys_of_an_object(self) -> None:
        def members(count: int) -> Path:
            return self.write('t.json', json.dumps(dict.fromkeys(range(count), 0)))
        self.refuses('"format" is missing', 'inspect', members(100_000))
        self.refuses('limit of 100000 keys', 'inspect', members(100_001))

    def test_the_line_breaks_in_json(self) -> None:
        self.refuses('"format" is missing', 'run', self.write('t.json', '{', '\n' * 1_000_000, '}'))
        self.refuses('limit of 1000000 line breaks', 'run', self.write('t.json', '{', '\n' * 1_000_001, '}'))

    def test_a_row_with_a_quote_that_is_never_closed(self) -> None:
        self.refuses('limit of 1 MiB a row', 'inspect', self.write('t.csv', 'frame,x\n0,"', repeated('1,2\n', MIB)))

    def test_a_long_string_takes_memory_in_proportion(self) -> None:
        self.refuses('"format" is missing', 'run', self.write('t.json', filled('{"', 'a', '": 0}', 24 * MIB)),
                     memory=256 * MIB)
        cavern = filled('{"format": 1, "game": "manic-miner", "legend": {}, "rows": ["', 'a', '"' + ',""' * 15 + ']}',
                        24 * MIB)
        self.refuses('expected 32 characters', 'inspect', self.write('t.json', cavern), memory=256 * MIB)

    def test_the_frames_of_a_scenario(self) -> None:
        self.ends(0, 'inspect', self.scenario(MOST_FRAMES))
        self.refuses('10000000', 'run', self.scenario(MOST_FRAMES + 1))
        two_runs = self.write('t.json', SCENARIO, f'"inputs": [{{"frames": {MOST_FRAMES}}}, {{"frames": 1}}]}}')
        self.refuses('limit of 10000000 frames', 'run', two_runs)

    def test_a_binding(self) -> None:
        self.ends(0, 'inspect', self.binding(RETURN, filled(BINDING, '#\n', '', MIB)))
        self.refuses('limit of 1 MiB', 'inspect', self.binding(RETURN, filled(BINDING, '#\n', '', MIB + 1)))
        self.refuses('unknown key', 'inspect', self.binding(RETURN, filled(BINDING + 'b.x = [', '0,', ']', MIB)))
        fields = (f'f{n} = {{type = "u8", at = 0}}\n' for n in range(32_000))
        self.ends(0, 'inspect', self.binding(RETURN, BINDING, fields))


class Nesting(CappedTest):
    def test_json(self) -> None:
        self.refuses('expected an object', 'run', self.write('t.json', '[' * 64, ']' * 64))
        for depth in (65, MIB):
            self.refuses('limit of 64 levels', 'run', self.write('t.json', '[' * depth, ']' * depth))

    def test_toml(self) -> None:
        self.refuses('unknown key', 'inspect', self.write('t.toml', 'a = ', '[' * 64, ']' * 64))
        for depth in (65, 100_000):
            for text in (f'a = {"[" * depth}{"]" * depth}', f'a = {"{a = " * depth}1{"}" * depth}',
                         f'{"a." * depth}a = 1'):
                self.refuses('limit of 64 levels', 'inspect', self.write('t.toml', text))

    def test_the_dots_of_toml(self) -> None:
        def floats(count: int) -> Path:
            return self.write('t.toml', 'a = [', '0.5,' * count, ']')
        self.refuses('unknown key', 'inspect', floats(10_064))
        self.refuses('10000 dots', 'inspect', floats(10_065))
        key = 'a.' * 64 + 'a = '
        deepest = self.write('t.toml', 'a.' * 10_000, f'{key}[\n{{' * 127, 'a = 1', '}]' * 127)
        self.refuses('limit of 64 levels', 'inspect', deepest)

    def test_a_condition(self) -> None:
        search = ['search', PIT, '-o', 'r.json', '--threads=1', '--goal']
        self.ends(0, *search, 'x < 0 or y > 0 and (' * 64 + 'y > 0' + ')' * 64)
        self.refuses('limit of 64 levels', *search, '(' * 65 + 'y > 0' + ')' * 65)
        self.ends(0, *search, '!' * 4090 + ' y > 0')
        self.refuses('limit of 4096 characters', *search, '!' * 4091 + ' y > 0')

    def test_conditionals_in_c(self) -> None:
        def source(depth: int) -> Path:
            return self.write('t.c', '#if 1\n' * depth, COLLISION, 'COL_TRI_INIT(0, 1), COL_TRI(0, 1, 2), COL_END()\n',
                              '#endif\n' * depth)
        self.ends(0, 'inspect', source(64))
        self.refuses('limit of 64', 'inspect', source(65))


class Meshes(CappedTest):
    def test_the_triangles_of_a_world(self) -> None:
        self.refuses('limit of 1000000', 'inspect', self.mesh(SMALL, MOST_TRIANGLES + 1))

    def test_the_triangles_of_objects_count_too(self) -> None:
        shape = f'"vertices": {SMALL}, "triangles": [[0,1,2]'
        world = self.write('t.json', MESH, shape, '], "objects": [{"name": "a", ', shape,
                           repeated(',[0,1,2]', MOST_TRIANGLES - 1), ']}]}')
        self.refuses('limit of 1000000', 'inspect', world)

    def test_the_triangles_of_an_obj(self) -> None:
        self.refuses('limit of 1000000 triangles', 'inspect',
                     self.write('t.obj', CORNERS, repeated('f 1 2 3\n', MOST_TRIANGLES + 1)))

    def test_the_vertices_of_an_obj(self) -> None:
        self.refuses('limit of 3000000 vertices', 'inspect',
                     self.write('t.obj', repeated('v 0 0 0\n', 3 * MOST_TRIANGLES + 1)))

    def test_the_size_of_collision_source(self) -> None:
        self.refuses('limit of 4 MiB', 'inspect', self.write('t.c', COLLISION, repeated(' ', 4 * MIB)))

    def test_the_macros_of_collision_source(self) -> None:
        self.refuses('MiB in all', 'inspect',
                     self.write('t.c', '#define A ', 'a' * 999, '\n', 'A ' * 20_000, COLLISION))

    def test_the_arrays_of_collision_source(self) -> None:
        self.refuses('limit of 4096 arrays', 'inspect', self.write('t.c', 'a[] = {COL_INIT(), COL_END()};' * 4097))

    def test_the_cells_that_triangles_cover(self) -> None:
        self.refuses('limit of 16000000 cells', 'inspect', self.mesh(WHOLE_MAP, 16_000_000 // 256 + 1))

    def test_the_pools_of_machine_code(self) -> None:
        verify = ['verify', 'sm64/find_floor', '--cases=10', '--threads=1', '--world']
        inside_a_cell = [[x + 500, y, z + 500] for x, y, z in SMALL]
        self.ends(0, *verify, self.mesh(inside_a_cell, 2300), memory=4 * GIB)
        self.refuses('holds at most 2300', *verify, self.mesh(inside_a_cell, 2301), memory=4 * GIB)
        self.ends(0, *verify, self.mesh(SMALL, 7000 // 4), memory=4 * GIB)
        self.refuses('holds at most 7000', *verify, self.mesh(SMALL, 7000 // 4 + 1), memory=4 * GIB)


class Sides(CappedTest):
    def test_a_request(self) -> None:
        def request(size: int) -> Path:
            return self.write('requests', filled(HELLO[:-1] + ', "more": [', '0,', '0]}', size), '\n')
        self.assertIn('"routines"', self.ends(0, 'serve', stdin=request(16 * MIB)))
        self.refuses('limit of 16 MiB', 'serve', stdin=request(16 * MIB + 1))
        self.refuses('limit of 16 MiB', 'serve', stdin=Path('/dev/zero'))

    def test_a_reply(self) -> None:
        def port(size: int) -> str:
            return self.port(filled('{"routines": [', '"x",', '"object_fall"]}', size), 'y_speed')
        verify = ['verify', 'sonic1/object_fall', '--cases=1', '--threads=1', '--port']
        self.ends(1, *verify, port(16 * MIB), memory=2 * GIB)
        self.assertLess((self.folder / 'out').stat().st_size, MIB)
        self.refuses('limit of 16 MiB', *verify, port(16 * MIB + 1))
        self.refuses('limit of 16 MiB', *verify, 'exec:cat /dev/zero')

    def test_the_deadline(self) -> None:
        for port in ('sleep 1000', 'sh -c "while :; do printf .; sleep 0.2; done"'):
            self.refuses('no reply in 1 s', 'verify', 'sonic1/jump', '--timeout=1', '--port', 'exec:' + port)

    def test_the_budget(self) -> None:
        def verify(code: bytes) -> list[object]:
            return ['verify', self.binding(code), '--port', self.port('{"routines": ["work"]}', 'a'), '--threads=1']
        self.assertIn('--budget raises it', self.ends(1, *verify(b'\x18\xFE')))  # jr to itself
        countdown = verify(b'\x3E\x00\x3D\x20\xFD' + RETURN)  # ld a,0; dec a; jr nz,-3; ret
        self.ends(0, *countdown, '--budget=514')
        self.assertIn('--budget raises it', self.ends(1, *countdown, '--budget=513'))


class Search(CappedTest):
    def test_the_moves(self) -> None:
        def moves(more: str) -> str:
            return '--moves=' + '|'.join(f'stick:{n}:0' for n in range(64)) + '+' + '|'.join(
                f'camera_yaw:{n}' for n in range(64)) + more
        search = ['search', ROOT / 'docs/examples/search/foot-of-the-stairs.json', '--goal=y>9000', '--steps=50000',
                  '--threads=1', '-o', 'r.json']
        self.ends(1, *search, moves(''))
        self.refuses('limit of 4096 moves', *search, moves(',a'))

    def test_the_length_of_a_route(self) -> None:
        self.refuses('limit of 10000000 frames', 'search', self.scenario(1), '--goal=y<0', '-o', 'r.json',
                     f'--frames={MOST_FRAMES}')


class OutOfMemory(CappedTest):
    def test_while_reading(self) -> None:
        zeros = self.write('t.json', filled('[', '0,', '0]', 32 * MIB))
        self.refuses('out of memory', 'run', zeros, memory=128 * MIB)

    def test_it_is_never_a_verdict_or_a_crash(self) -> None:
        for *command, most in (['verify', 'sonic1/jump', '--cases=9000', 6 * GIB],
                               ['verify', 'sm64/apply_gravity', '--cases=9000', 12 * GIB],
                               ['scan', 'pedro', ROOT / 'docs/examples/scans/cogs.json', GIB],
                               ['search', PIT, '--goal=y>225', '-o', 'r.json', GIB]):
            for halvings in range(7):
                memory = max(most >> halvings, 64 * MIB)
                with self.subTest(command=command[0], memory=memory):
                    status, message = self.attempt(*command, '--threads=4', memory=memory)
                    self.assertIn(status, (0, 2) if halvings else (0,), message)
                    self.assertEqual('out of memory' in message, status == 2, message)


if __name__ == '__main__':
    main()
