"""`run` and `step`, against the recordings and the program."""
import csv
import io
import itertools
import json
import pickle
import unittest
from pathlib import Path

import numpy

import lockstep
from support import RECORDINGS, ModuleTest, world

SCENARIOS = sorted(path for path in RECORDINGS.glob('*/*/*.json') if path.with_suffix('.csv').exists())
TUTORIALS = [Path('docs/examples/tutorials') / name for name in ('stos-jump.json', 'mid-air-landing.json')]


def rows_of(*arguments):
    try:
        return lockstep.run(*arguments)
    except lockstep.Stopped as stopped:
        return stopped.trace


def column_like(array, cells):
    if array.dtype != numpy.float32:
        return numpy.array(cells, numpy.int64)
    return numpy.array([numpy.uint32(int(cell, 16)).view(numpy.float32) if cell.startswith('0x') else float(cell)
                        for cell in cells], numpy.float32)


def exactly(array):
    return (array.view(numpy.uint32) if array.dtype == numpy.float32 else array).tolist()


def start_and_inputs(path):
    scenario = json.loads(path.read_text())
    place = lockstep.World(path.parent / scenario['world']) if 'world' in scenario else scenario['game']
    if 'variant' in scenario:
        place = rows_of(path).end.world
    return lockstep.State(place, **scenario.get('start', {})), scenario['inputs']


class Runs(ModuleTest):
    def assert_has_rows(self, trace, text):
        header, *rows = csv.reader(io.StringIO(text))
        if trace.exit == 'out_of_scope' and len(rows) == len(trace['frame']) + 1:
            rows.pop()  # The game went on for a frame.
        self.assertEqual(list(trace), header)
        for name, cells in zip(header, zip(*rows)):
            self.assertEqual(exactly(trace[name]), exactly(column_like(trace[name], cells)), name)

    def test_every_recording_is_met_bit_for_bit(self):
        exits = set()
        for path in SCENARIOS:
            with self.subTest(path):
                trace = rows_of(path)
                exits.add(trace.exit)
                self.assert_has_rows(trace, path.with_suffix('.csv').read_text())
                self.assertEqual(lockstep.State(trace.end.world, **trace.end), trace.end)
        self.assertLessEqual({'return', 'death', 'portal', 'warp', 'out_of_scope'}, exits)

    def test_the_program_prints_the_same(self):
        for path in TUTORIALS:
            self.assert_has_rows(lockstep.run(str(path)), self.program('run', path))

    def test_stepping_copying_and_updating_give_the_same_rows(self):
        for path in SCENARIOS[::12] + TUTORIALS:
            with self.subTest(path):
                state, inputs = start_and_inputs(path)
                trace = rows_of(path)
                self.assertEqual(rows_of(state, inputs).end, trace.end)
                frames = (keys for keys in inputs for _ in range(keys.pop('frames')))
                ys, exit = [state['y']], 'return'
                for keys in itertools.islice(frames, len(trace['frame']) - 1):
                    state = state.copy()
                    state['y'] = state['y']
                    exit = state.step(**keys)
                    ys.append(state['y'])
                self.assertEqual((ys, state), (trace['y'].tolist(), trace.end))
                self.assertEqual(exit, 'return' if trace.exit == 'out_of_scope' else trace.exit)

    def test_columns_have_their_fields_types(self):
        types = {'u8': 'uint8', 'i8': 'int8', 'u16': 'uint16', 'i16': 'int16', 'u32': 'uint32', 'i32': 'int32',
                 'f32': 'float32'}
        for game in 'sonic1', 'sm64', 'manic-miner':
            listed = json.loads(self.program('list', f'{game}/frame', '--json'))
            fields = {field['name']: types[field['type']] for field in listed['games'][0]['routines'][0]['fields']}
            trace = rows_of(next(path for path in SCENARIOS if game in path.parts))
            self.assertLessEqual({(name, str(array.dtype)) for name, array in trace.items()},
                                 {('frame', 'int32'), *fields.items()})

    def test_a_stop_is_raised_with_the_rows_before_it(self):
        with self.assertRaisesRegex(lockstep.Stopped, r'sand.json: stopped at frame 16: out_of_scope') as caught:
            lockstep.run(RECORDINGS / 'sm64/moves/corner-deep-sand.json')
        stopped = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((stopped.exit, stopped.trace['frame'][-1]), ('out_of_scope', 15))
        self.assertEqual(stopped.trace.end, caught.exception.trace.end)

    def test_bad_inputs_are_named(self):
        sonic = lockstep.State(world('sonic1', 'flat'))
        for inputs, message in [([{}, {'frame': 1}], r'inputs\[1\]: .*did you mean "frames"'),
                                ([{'frames': -1}], 'frames: expected'), (['right'], 'expected a dict'),
                                (itertools.repeat({'frames': 10**6}), 'limit of 10000000 frames')]:
            with self.subTest(message), self.refused(message):
                lockstep.run(sonic, inputs)
        for arguments in (sonic,), (sonic, {'frames': 1}), (TUTORIALS[0], []), (sonic.world,):
            self.assertRaises(TypeError, lockstep.run, *arguments)
        with self.refused('flat.json'):
            lockstep.run(sonic.world.path)


if __name__ == '__main__':
    unittest.main()
