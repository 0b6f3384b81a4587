"""Batches of queries, and pedro lists."""
import dataclasses
import json
import unittest
from pathlib import Path

import numpy

import lockstep
from support import ModuleTest, world


class Batches(ModuleTest):
    def test_each_hit_is_that_of_the_games_machine_code(self):
        gaps = world('sm64', 'gaps')
        for surface, find in ('floor', lockstep.find_floors), ('ceil', lockstep.find_ceilings):
            def port(state, **given):
                try:
                    hits = find(given['world'], [state['x']] * 16, state['y'], state['z'])  # Enough for vectors.
                except lockstep.Stopped as stopped:
                    return {}, stopped.exit
                return {surface: hits.triangle[3], f'{surface}_height': hits.height[3]}, 'return'
            check = lockstep.verify(f'sm64/find_{surface}', port, original='stub', world=gaps, cases=1000)
            self.assertTrue(check, str(check))

    def test_layout_and_type_do_not_change_a_result(self):
        gaps = world('sm64', 'gaps')
        line = numpy.arange(-4000, 4000, 100)
        hits = lockstep.find_floors(gaps, line[:, None], 300, line)
        self.assertEqual((hits.triangle.dtype, hits.height.dtype, hits.height.shape), ('int32', 'float32', (80, 80)))
        self.assertGreater(len(numpy.unique(hits.triangle)), 10)
        rows = [lockstep.find_floors(gaps, x, 300.0, line.tolist()).height for x in line]
        self.assertEqual(numpy.array(rows).tobytes(), hits.height.tobytes())
        x, z = numpy.meshgrid(line, line, indexing='ij')
        for odd in x.astype('>f4'), numpy.asfortranarray(x, 'f4'), x.astype('i2'), x[::-1].astype('f4')[::-1]:
            self.assertEqual(lockstep.find_floors(gaps, odd, 300, z).height.tobytes(), hits.height.tobytes())

    def test_no_surface_and_no_point(self):
        flat = world('sm64', 'flat')
        self.assertEqual(lockstep.find_floors(flat, 5000, 0, 0), (-1, -11000))
        self.assertEqual(lockstep.find_ceilings(flat, 0, 0, 0), (-1, 20000))
        self.assertEqual(lockstep.find_floors(flat, [], 0, 0).height.shape, (0,))

    def test_bad_arrays_are_refused(self):
        flat = world('sm64', 'flat')
        for x in ['1'], [None], [1j], [True], [1e39], numpy.ma.array([1], mask=[True]), numpy.array([1], 'm8[s]'):
            with self.subTest(x), self.refused('^x: '):
                lockstep.find_floors(flat, x, 0, 0)
        with self.refused(r'x \(2,\), y \(3,\), z \(\)'):
            lockstep.find_floors(flat, [1, 2], [1, 2, 3], 0)

    def test_a_trap_names_its_point(self):
        x = numpy.zeros(5000)
        x[[4321, 4500]] = numpy.nan
        with self.assertRaisesRegex(lockstep.Stopped, r'point 4321 \(nan, 1, 2\): trap'):
            lockstep.find_floors(world('sm64', 'flat'), x, 1, 2)

    def test_another_games_world_is_refused(self):
        for ask in lockstep.pedro_spots, lambda place: lockstep.find_ceilings(place, [], [], []):
            with self.refused('expected a world of sm64, found one of sonic1'):
                ask(world('sonic1', 'flat'))
            self.assertRaises(TypeError, ask, 'flat.json')

    def test_with_mario_only_the_objects_near_him_count(self):
        cogs = lockstep.World('docs/examples/scans/cogs.json')
        x = numpy.full(64, 300)
        for mario, height in (None, 600), ((300, 1599, 200), 600), ((300, 1600, 200), 0):
            self.assertEqual(set(lockstep.find_floors(cogs, x, 5000, 200, mario=mario).height), {height})
        self.assertEqual(lockstep.find_ceilings(cogs, 300, 0, 200, mario=(5000, 0, 0)).triangle, -1)
        with self.refused('mario: expected three finite numbers'):
            lockstep.find_floors(cogs, 0, 0, 0, mario=(1, 2))


class Pedro(ModuleTest):
    def test_the_list_is_the_programs(self):
        cogs = json.loads(Path('docs/examples/scans/cogs.json').read_text())
        cogs['objects'][1]['angles'] = [0, 4096, 0]
        for place in world('sm64', 'gaps'), lockstep.World(self.json_file(**cogs)):
            rows = json.loads(self.program('scan', 'pedro', place.path, '--json'))['rows']
            self.assertTrue(rows)
            self.assertEqual([dataclasses.asdict(spot) for spot in lockstep.pedro_spots(place)], rows)
        self.assertEqual(lockstep.pedro_spots(world('sm64', 'flat')), [])


if __name__ == '__main__':
    unittest.main()
