"""Python functions as ports."""
import itertools
import json
import runpy
import shlex
import shutil
import sys
import traceback
import unittest

import numpy

import lockstep
from support import FALL, ModuleTest, object_fall, world


def unwrapped_fall(sonic):
    speed = sonic['y_speed'] + 0x38
    return object_fall(sonic) | {'y_speed': speed}


def stepped(game):
    def port(state, input, world=None):
        player = lockstep.State(world or game, **state)
        try:
            return player, player.step(**input)
        except lockstep.Stopped as stopped:
            return {}, stopped.exit
    return port


class Verdicts(ModuleTest):
    def test_a_right_port_agrees(self):
        for original in 'reference', 'stub':
            check = lockstep.verify(FALL, lambda sonic: (object_fall(sonic), 'return'), original=original, cases=2000)
            self.assertEqual((bool(check), check.status, check.cases, check.not_compared, check.difference),
                             (True, 'agree', 2000, [], None))
            self.assertIn(f'original: {original}', str(check))

    def test_a_missed_wrap_is_reported_as_it_is_for_a_process(self):
        script = ('import json, sys; sys.path.insert(0, "tests/harness/python")\n'
                  'from verify_test import unwrapped_fall\n'
                  'for request in map(json.loads, sys.stdin):\n'
                  '    state = "state" in request and unwrapped_fall(request["state"])\n'
                  '    print(json.dumps({"routines": ["object_fall"], "state": state}), flush=True)')
        side = 'exec:' + shlex.join([sys.executable, '-c', script])
        printed = self.program('verify', FALL, '--port', side, '--seed', 7, '--threads', 1, '--json', status=1)
        [expected] = json.loads(printed)['checks']
        check = lockstep.verify(FALL, unwrapped_fall, seed=7)
        self.assertEqual((bool(check), check.status), (False, 'differ'))
        self.assertEqual((check.cases, check.difference), (expected['cases'], expected['difference']))
        self.assertEqual(check.difference['fields'],
                         [{'name': 'y_speed', 'before': 32712, 'original': -32768, 'port': 32768}])
        self.assertIn('wrap', check.difference['hints'][0])

    def test_numpy_scalars_are_taken_as_they_are(self):
        for port, agrees in (object_fall, True), (unwrapped_fall, False):
            for scalar in numpy.int64, numpy.float32:
                check = lockstep.verify(FALL, lambda sonic: {key: scalar(value) for key, value in port(sonic).items()},
                                        cases=2000)
                self.assertEqual(bool(check), agrees)

    def test_what_is_left_out_is_named(self):
        check = lockstep.verify(FALL, lambda sonic: {'y_speed': object_fall(sonic)['y_speed']}, cases=100)
        self.assertEqual(check.not_compared, ['exit', 'x', 'x_speed', 'x_sub', 'y', 'y_sub'])
        self.assertIn('not compared', str(check))

    def test_a_port_cannot_put_a_case_aside(self):
        for exit in 'trap', 'budget', 'out_of_scope':
            check = lockstep.verify(FALL, lambda sonic: ({}, exit))
            self.assertEqual(check.difference['fields'][0]['port'], exit)

    def test_a_reply_that_breaks_the_rules_is_an_error(self):
        for reply, message in [({}, 'nothing would be compared'), ({'x_speed': 0}, 'nothing would be compared'),
                               (None, 'expected a dict, found None'), ({'y': None}, 'y: expected a whole number'),
                               ({'y': 0.5}, 'found 0.5'), ({'y': 2**64}, '64 bits'), ({1: 1}, "field's name"),
                               ({'y_sped': 0}, 'did you mean "y_speed"'), (({'y': 0}, 'retrun'), 'did you mean'),
                               (({'y': 0}, 'unstated'), 'unknown exit'), ((1, 2), 'an exit')]:
            with self.subTest(reply), self.refused(f'its reply: .*{message}.*\n{FALL} was called with'):
                lockstep.verify(FALL, lambda sonic: reply)

    def test_the_set_of_fields_cannot_change(self):
        calls = itertools.count()
        with self.refused('this reply lacks x,'):
            lockstep.verify(FALL, lambda sonic: object_fall(sonic) if next(calls) < 500 else {'y': 0})

    def test_an_exception_reaches_the_caller_as_itself_from_any_stage(self):
        calls = itertools.count()
        lockstep.verify(FALL, lambda sonic: [next(calls), unwrapped_fall(sonic)][1], cases=500)
        last = next(calls) - 1  # That one is made for a hint.
        for failing, kind in itertools.product((0, last // 2, last), (KeyError, KeyboardInterrupt, lockstep.Error)):
            calls, thrown = itertools.count(), kind('mine')

            def port(sonic):
                if next(calls) == failing:
                    raise thrown
                return unwrapped_fall(sonic)
            try:
                lockstep.verify(FALL, port, cases=500)
                self.fail('nothing was raised')
            except kind as caught:
                self.assertIs(caught, thrown)
                self.assertEqual(traceback.extract_tb(caught.__traceback__)[-1].name, 'port')
                self.assertEqual('was called with' in str(vars(caught)), kind is not KeyboardInterrupt)


class Targets(ModuleTest):
    def test_frames_of_every_game(self):
        for game in 'sonic1', 'sm64', 'manic-miner', 'stos-miner', 'tonypa':
            with self.subTest(game):
                check = lockstep.verify(f'{game}/frame', stepped(game), cases=200, groups='all', kinds='all')
                self.assertEqual((check.status, check.not_compared), ('agree', []), str(check))

    def test_a_failing_frame_is_saved_for_the_program(self):
        def deaf(state, input, world):
            return stepped('sonic1')(state, {}, world)
        folder = self.folder()
        check = lockstep.verify('sonic1/frame', deaf, save=folder)
        self.assertEqual((check.status, check.difference['frame'], check.saved.parent), ('differ', 1, folder))
        self.assertEqual(json.loads(self.program('test', check.saved, '--json'))['passed'], 1)

    def test_worlds_outlive_the_check_and_a_given_one_is_passed_on(self):
        seen = []

        def port(state, input, world):
            seen.append(world)
            return stepped('sm64')(state, input, world)
        lockstep.verify('sm64/frame', port, cases=80)
        self.assertEqual((len(set(seen)), len({one.text() for one in set(seen)}), seen[0].path), (8, 8, None))
        seen.clear()
        flat = world('sm64', 'flat')
        lockstep.verify('sm64/frame', port, cases=80, world=flat)
        self.assertEqual(set(seen), {flat})

    def test_a_binding_file(self):
        folder = shutil.copytree('docs/examples/z80-binding', self.folder() / 'ball')
        self.output('sh', '-c', 'z80-unknown-coff-as -o ball.o ball.s && '
                    'z80-unknown-coff-ld -Ttext=0x8000 -e 0 --oformat binary -o ball.bin ball.o', cwd=folder)
        move_ball = runpy.run_path(folder / 'port.py')['move_ball']
        self.assertTrue(lockstep.verify(folder / 'ball.toml', lambda ball: ball | move_ball(ball), cases=2000))
        self.assertIn('path on ball.toml', str(lockstep.verify(folder / 'ball.toml/move_ball', lambda ball: ball)))

    def test_bad_arguments(self):
        for target, options, message in [('sonic1', {}, 'one of: calc_sine'), ('sonic1/fall', {}, 'unknown'),
                                         (FALL, {'world': world('sm64', 'flat')}, 'expected a world of sonic1'),
                                         (FALL, {'cases': 0}, 'cases: '), (FALL, {'seed': -1}, 'seed: '),
                                         (FALL, {'original': 'exec:true'}, 'unknown original'),
                                         (FALL, {'original': 'rom:README.md'}, 'not a ROM'),
                                         ('tonypa/frame', {'original': 'stub'}, 'no machine code')]:
            with self.subTest(message), self.refused(message):
                lockstep.verify(target, object_fall, **options)
        self.assertRaises(TypeError, lockstep.verify, FALL, 'object_fall')


if __name__ == '__main__':
    unittest.main()
