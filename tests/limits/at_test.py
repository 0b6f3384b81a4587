"""At each large limit, with the costliest content that we know, the program stays within its caps."""
import json
from collections.abc import Iterator

from capped import (COLLISION, GIB, LARGEST_FILE, MIB, MOST_FRAMES, MOST_TRIANGLES, ROOT, SCENARIO, CappedTest, filled,
                    main, repeated)

MOST_VALUES = 50_000_000


class LargeTest(CappedTest):
    memory = 4 * GIB
    seconds = 150


class Json(LargeTest):
    def test_numbers(self) -> None:
        head = SCENARIO + '"inputs": ['
        self.refuses('inputs[0]: expected an object', 'run',
                     self.write('t.json', head, repeated('0,', MOST_VALUES - 5), '0]}'))
        self.refuses('limit of 50000000 values', 'run', self.write('t.json', filled(head, '0,', '0]}')))

    def test_blank_lines_before_a_mistake(self) -> None:
        self.refuses('not JSON', 'run', self.write('t.json', filled('[', '\n', '}')))

    def test_a_run_of_inputs_for_every_frame(self) -> None:
        play = self.write('t.json', SCENARIO, '"inputs": [', repeated('{"frames":1,"buttons":[]},', MOST_FRAMES - 1),
                          '{"frames":1}]}')
        self.assertIn('10,000,000', self.ends(0, 'inspect', play))


class Traces(LargeTest):
    memory = 256 * MIB

    def test_ten_million_frames(self) -> None:
        play = self.scenario(MOST_FRAMES)
        self.assertIn(f'\n{MOST_FRAMES},', self.ends(0, 'run', play))
        trace = (self.folder / 'out').rename(play.with_suffix('.csv'))
        self.assertEqual(json.loads(self.ends(0, 'test', play, '--json'))['frames'], MOST_FRAMES)
        self.assertEqual(json.loads(self.ends(0, 'compare', trace, trace, '--json'))['frames'], MOST_FRAMES + 1)

    def test_no_trace_is_written_that_could_not_be_read(self) -> None:
        play = {'format': 1, 'game': 'sm64', 'world': str(ROOT / 'tests/recordings/sm64/worlds/flat.json'),
                'start': dict.fromkeys(['x', 'z', 'slide_vel_x', 'slide_vel_z', 'peak_height'], -1.23456789e-10),
                'inputs': [{'frames': MOST_FRAMES, 'buttons': ['z']}]}
        self.refuses('limit of 1 GiB', 'test', self.write('t.json', json.dumps(play)), '--update', memory=4 * GIB)
        self.assertFalse((self.folder / 't.csv').exists())

    def test_a_gibibyte_once_unpacked(self) -> None:
        row = '0,1'.ljust(MIB - 2) + '\r\n'
        head = 'frame,x'.ljust(MIB - 2) + '\r\n'
        self.assertIn('1,023', self.ends(0, 'inspect', self.packed('t.csv.gz', head, row, 1023)))
        self.refuses('limit of 1 GiB', 'inspect', self.packed('t.csv.gz', head + '\n', '\n' * MIB, 1023))


class Meshes(LargeTest):
    memory = 2 * GIB

    def test_a_million_triangles_in_the_most_cells(self) -> None:
        floor = [[-1990, 0, -1990], [-1990, 0, 1990], [1990, 0, -1990]]
        wall = [[-1990, 0, -1990], [-1990, 900, -1990], [1990, 0, 1990]]
        for vertices in (floor, wall):
            self.ends(0, 'run', self.play_in(self.mesh(vertices, MOST_TRIANGLES), 'sm64'))

    def test_an_obj(self) -> None:
        def faces() -> Iterator[str]:
            yield from repeated('v -32768 -32768 -32768\nv -32768 -32768 -32760\nv -32760 -32768 -32768\n'
                                'usemtl SURFACE_ICE\nf -1 -2 -3\nusemtl SURFACE_HARD\n', MOST_TRIANGLES)
        self.ends(0, 'import', self.write('t.obj', faces()), '--scale', '1', '-o', 'world.json')

    def test_one_face_of_an_obj(self) -> None:
        self.refuses('255 corners', 'inspect', self.write('t.obj', filled('v 0 0 0\nf', ' 1', '')))

    def test_collision_source(self) -> None:
        lists = repeated('COL_TRI_INIT(0, 1000),' + 'COL_TRI(0,1,2),' * 1000, 279)
        source = self.write('t.c', '#if 1\n' * 64, COLLISION, lists, 'COL_END()\n', '#endif\n' * 64)
        self.ends(0, 'import', source, '-o', 'world.json')


class Others(LargeTest):
    def test_a_file_of_no_kind(self) -> None:
        self.refuses('not a ROM', 'inspect', self.sparse('t.bin', LARGEST_FILE), memory=512 * MIB)

    def test_a_search_keeps_to_its_memory(self) -> None:
        search = ['search', ROOT / 'docs/examples/search/foot-of-the-stairs.json', '--goal=y>9000', '--threads=1',
                  '--memory=64M', '--steps=5000000', '--checkpoint=kept', '-o', 'r.json']
        self.ends(1, *search, memory=256 * MIB)


if __name__ == '__main__':
    main()
