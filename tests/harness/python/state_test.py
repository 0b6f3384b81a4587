"""Worlds and states."""
import copy
import gc
import json
import math
import os
import pickle
import shutil
import unittest

import numpy

import lockstep
from lockstep import State
from support import RECORDINGS, ModuleTest, bits, world


class Worlds(ModuleTest):
    def test_a_path_is_text_or_a_path_and_need_not_be_utf8(self):
        path = self.folder() / os.fsdecode(b'fl\xe4t \xc3\xa9.json')
        shutil.copy(RECORDINGS / 'sm64/worlds/flat.json', path)
        for given in path, str(path):
            loaded = lockstep.World(given)
            self.assertEqual((loaded.game, loaded.path), ('sm64', path))
        with self.refused(r'fl.t é.json.gone: cannot read'):
            lockstep.World(f'{path}.gone')
        self.assertRaises(ValueError, lockstep.World, f'{path}\0')
        self.assertRaises(TypeError, lockstep.World, 3)

    def test_another_kind_of_file_is_named(self):
        with self.refused('expected a world, found a scenario'):
            lockstep.World(RECORDINGS / 'sonic1/seed/gravity.json')
        with self.refused('gravity.csv'):
            lockstep.World(RECORDINGS / 'sonic1/seed/gravity.csv')

    def test_arrays_and_text_hold_what_the_file_does(self):
        flat = world('sm64', 'flat')
        vertices = json.loads(flat.path.read_text())['vertices']
        self.assertEqual(flat.arrays()['vertices'].tolist(), vertices)
        self.assertEqual(flat.arrays()['water_boxes'].shape, (0, 6))
        self.assertEqual(json.loads(flat.text())['vertices'], vertices)

    def test_a_state_keeps_its_world_alive(self):
        mario = State(world('sm64', 'flat'), y=100, action='freefall').copy()
        gc.collect()
        for _ in range(20):
            mario.step()
        self.assertEqual((mario['y'], mario.world.game), (0, 'sm64'))

    def test_a_state_needs_the_right_kind_of_place(self):
        self.assertIsNone(State('stos-miner').world)
        with self.refused('sonic1 needs a world'):
            State('sonic1')
        with self.refused('did you mean "stos-miner"'):
            State('stos_miner')
        self.assertRaises(TypeError, State, None)
        self.assertRaises(AttributeError, State.__new__(State).step)


class Fields(ModuleTest):
    def setUp(self):
        self.sonic = State(world('sonic1', 'flat'))
        self.mario = State(world('sm64', 'flat'))
        caverns = map(lockstep.World, sorted((RECORDINGS / 'manic-miner/worlds').iterdir()))
        self.willy = next(willy for willy in map(State, caverns) if willy['items_left'])

    def test_a_start_has_a_scenarios_defaults_but_an_update_sets_only_what_it_names(self):
        mario = State(self.mario.world, x=5)
        mario['x'] = 7
        self.assertEqual((mario['x'], mario['gfx_x']), (7, 5))

    def test_an_unknown_name_suggests_the_nearest(self):
        for use in (lambda: self.sonic['y_sped'], lambda: self.sonic.update(y_sped=1),
                    lambda: State(self.sonic.world, y_sped=1)):
            with self.refused('^unknown field "y_sped"; did you mean "y_speed"') as caught:
                use()
            self.assertIsInstance(caught.exception, KeyError)
        self.assertEqual(['x' in self.sonic, 'z' in self.sonic, 3 in self.sonic], [True, False, False])
        with self.refused('did you mean "freefall"'):
            self.mario['action'] = 'freefal'
        with self.refused('unknown field'):
            self.sonic['x' + 'é' * 100]
        self.assertRaises(AttributeError, setattr, self.sonic, 'x', 1)

    def test_numbers_of_every_kind_are_taken(self):
        for value in -32768, 32767, 3.0, numpy.int16(-4), numpy.uint64(5), numpy.float32(6), numpy.array(7):
            self.sonic['x'] = value
            self.assertEqual((self.sonic['x'], type(self.sonic['x'])), (value, int))
        for value in True, numpy.False_, numpy.True_:
            self.sonic['in_air'] = value
            self.assertEqual(self.sonic['in_air'], int(value))

    def test_a_value_that_does_not_fit_changes_nothing(self):
        unfit = [(self.sonic, 'x', [32768, -32769, 2**64, 1.5, math.nan, math.inf, None, '1', b'1', True, numpy.True_,
                                    [1], numpy.array([1]), 1j, numpy.uint64(2**64 - 1), numpy.float32(0.5)]),
                 (self.sonic, 'in_air', [2, -1]),
                 (self.mario, 'x', [1e39, '1.5', '0x1', None, True, numpy.complex64(1)]),
                 (self.mario, 'floor', [2, -2]),
                 (self.mario, 'flags', [0x80000000]),
                 (self.willy, 'items_left', [9]),
                 (self.willy, 'item_attributes', [0, [1], [1] * 6, [255] * 5, 'abcde', set(range(5)),
                                                  dict.fromkeys(range(5), 1), numpy.ones((5, 1), int)])]
        for state, name, values in unfit:
            before = state.copy()
            for value in values:
                with self.subTest(name=name, value=value):
                    with self.refused(f'^{name}'):
                        state.update({'y': 8, name: value})
                    with self.refused(f'^{name}'):
                        State(state.world, **{name: value})
                    self.assertEqual(state, before)

    def test_floats_keep_their_bits(self):
        self.mario['x'] = 0.1
        self.assertEqual(self.mario['x'], float(numpy.float32(0.1)))
        for pattern in 0x80000000, 1, 0x7F800000, 0x7F800001, 0xFFC01234:
            scalar = numpy.array([pattern], numpy.uint32).view(numpy.float32)[0]
            self.mario.update(x=f'0x{pattern:08X}', y=scalar)
            self.mario['z'] = self.mario['x']
            row = lockstep.run(self.mario, [])
            self.assertEqual([row[name].view(numpy.uint32)[0] for name in 'xyz'], [pattern] * 3)
            self.assertEqual(self.mario, self.mario.copy())
        self.assertNotEqual(State(self.mario.world, x=0.0), State(self.mario.world, x=-0.0))
        self.assertEqual(bits(State(self.mario.world, x=-0.0)['x']), bits(-0.0))

    def test_a_column_and_the_hidden_field_that_it_shows_follow_each_other(self):
        other = self.willy.copy()
        self.willy['items_mask'] = 0
        other['item_attributes'] = numpy.zeros(5, numpy.uint8)
        self.assertEqual((self.willy['items_left'], self.willy['item_attributes']), (0, (0,) * 5))
        self.assertEqual(other, self.willy)
        with self.refused('follows from other fields'):
            other.update(items_mask=1, item_attributes=[0] * 5)

    def test_copies_are_independent(self):
        for state in self.sonic, self.mario, self.willy, State('stos-miner'):
            for duplicate in (State.copy, copy.copy, copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one, 0)),
                              lambda one: pickle.loads(pickle.dumps(one))):
                fields, twin = dict(state), duplicate(state)
                self.assertEqual(twin, state)
                twin.step('a' if state.game in ('sonic1', 'sm64') else 'jump')
                self.assertNotEqual(twin, state)
                self.assertEqual(dict(state), fields)


class Steps(ModuleTest):
    def test_a_bad_input_plays_no_frame(self):
        mario = State(world('sm64', 'flat'))
        before = mario.copy()
        for given, message in [({'buttons': ['A']}, 'did you mean "a"'), ({'buttons': 'ab'}, 'unknown button'),
                               ({'buttons': {'a': False}}, 'expected a list'), ({'buttons': 1}, 'expected a list'),
                               ({'buttons': [1]}, "button's name"), ({'stik': (0, 0)}, 'did you mean "stick"'),
                               ({'stick': (0, 128)}, r'stick\[1\]: .* -128 to 127'), ({'stick': 0}, 'sequence of 2'),
                               ({'camera_yaw': 65536}, 'camera_yaw'), ({'frames': 2}, 'unknown key')]:
            with self.subTest(given), self.refused(message):
                mario.step(**given)
        self.assertEqual(mario, before)

    def test_a_trap_is_raised_and_leaves_the_state_as_it_was(self):
        mario = State(world('sm64', 'flat'), y=100, action='freefall', vel_y=math.nan)
        before = mario.copy()
        with self.assertRaisesRegex(lockstep.Stopped, 'trap: .*NaN') as caught:
            mario.step('a', stick=(0, 127))
        self.assertEqual((caught.exception.exit, caught.exception.trace, mario), ('trap', None, before))


if __name__ == '__main__':
    unittest.main()
