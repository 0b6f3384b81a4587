"""Skips, exits, crashes and short traces must neither hide a difference nor make one."""
import gzip
import json
import os
import unittest
from pathlib import Path

import port_case
from port_case import JUMP, OPEN_SKY, RECORDINGS

DEATH = RECORDINGS / 'manic-miner/quirks/crumble-fatal-landing.json'
GROUND_ONLY = "if op == 'start' and request['state']['in_air']: reply = {'skip': 'not in the air'}\n"
TRAPS = "if frame == 3: reply = {'exit': 'trap'}"


class Verdicts(port_case.PortTest):
    def test_rows_that_are_skipped_do_not_cost_the_others(self):
        report = self.report(2, 'test', JUMP, '--each-frame', '--on', self.port(GROUND_ONLY))
        self.assertIn(report['frames'], range(1, 20))
        self.assertIn('not in the air', report['skipped'][0]['reason'])
        wrong = self.port(GROUND_ONLY + "if op == 'step': reply['state']['x'] += 1")
        [group] = self.report(1, 'test', JUMP, '--each-frame', '--on', wrong)['groups']
        self.assertEqual((group['fields'], group['rows']), (['x'], report['frames']))

    def test_a_skip_during_diagnosis_does_not_cost_the_difference(self):
        known = self.folder / 'known.json'
        known.write_text(json.dumps({'format': 1, 'deviations': [{'reason': 'to do', 'fields': ['shoes_timer']}]}))
        wrong = self.port(GROUND_ONLY + '''
if op == 'start': was_in_air = 0
if op == 'step' and 'state' in reply:
    now = reply['state']
    now['shoes_timer'] += was_in_air
    now['y_speed'] += not was_in_air and now['jumping'] and now['y_speed'] == -1664
    was_in_air = now['in_air']''')
        [check] = self.report(1, 'verify', 'sonic1/frame', '--port', wrong, '--deviations', known, '--cases', 1500,
                              '--world', RECORDINGS / 'sonic1/worlds/flat.json', '--threads', 1)['checks']
        self.assertEqual([field['name'] for field in check['difference']['fields']], ['y_speed'])

    def test_a_trap_does_not_excuse_a_short_trace(self):
        [failure] = self.report(1, 'test', self.copy(JUMP, rows=3), '--on', self.port(TRAPS))['failures']
        self.assertEqual(failure['difference']['fields'][0] | {'before': None},
                         {'name': 'exit', 'before': None, 'original': 'end', 'port': 'trap'})

    def test_the_last_exit_is_compared(self):
        immortal = self.port("if op == 'step': reply['exit'] = 'return'")
        [failure] = self.report(1, 'test', DEATH, '--on', immortal)['failures']
        self.assertEqual(failure['difference']['fields'][0]['original'], 'death')

    def test_a_port_that_states_no_exits_is_not_asked_to_play_past_a_death(self):
        case = self.copy(DEATH, more_inputs=[{'frames': 5}])
        report = self.report(0, 'test', case, '--on', self.port("reply.pop('exit', None)"))
        self.assertEqual(report['passed'], 1)
        self.assertIn('exit', report['not_compared'])


class OneSideStops(port_case.PortTest):
    FALLING = ['verify', 'sonic1/frame', '--cases', 400, '--threads', 1, '--world', OPEN_SKY]
    DIES = "if frame == 2: reply = {'exit': 'out_of_scope'}"

    def exits(self, original, port):
        [check] = self.report(1, *self.FALLING, '--original', original, '--port', port)['checks']
        field = check['difference']['fields'][0]
        return field['name'], field['original'], field['port']

    def test_an_original_that_stops_differs_from_any_port_that_plays_on(self):
        for port in 'reference', self.port(''), self.port("reply.pop('exit', None)"):
            self.assertEqual(self.exits(self.port(self.DIES), port), ('exit', 'out_of_scope', 'return'))

    def test_a_port_without_exits_is_let_off_a_trap_only_where_the_reference_traps(self):
        silent = self.port("reply.pop('exit', None)")
        self.assertEqual(self.exits(self.port(TRAPS), silent), ('exit', 'trap', 'return'))

    def test_what_the_reference_leaves_out_is_set_apart_whichever_side_stops(self):
        plays_on = self.port("""
state = reply.get('state') or request.get('state') or globals().get('state')
if reply.get('exit') == 'out_of_scope': reply = {'state': state, 'exit': 'return'}""")
        for sides in (self.port(''), plays_on), (plays_on, self.port('')), ('reference', plays_on):
            [check] = self.report(0, *self.FALLING, '--original', sides[0], '--port', sides[1])['checks']
            self.assertGreater(check['apart']['out_of_scope'], 0)

    @unittest.skipUnless(os.environ.get('LOCKSTEP_SONIC1_ROM'), 'LOCKSTEP_SONIC1_ROM is not set')
    def test_a_rom_in_which_he_always_dies(self):
        image = bytearray(Path(os.environ['LOCKSTEP_SONIC1_ROM']).read_bytes())
        if image[0x13A16] != 0x6D:
            self.skipTest('the image is not REV01 in its plain form')
        image[0x13A16] = 0x6C  # The test of the bottom bound, inverted.
        (self.folder / 'mutant.bin').write_bytes(image)
        self.assertEqual(self.exits(f'rom:{self.folder}/mutant.bin', 'reference')[0], 'exit')


class GeneratedWorlds(port_case.PortTest):
    def test_a_port_need_not_know_how_far_objects_reach(self):
        always_solid = self.port(f"""
if op == 'hello':
    reply = {{'routines': ['frame']}}
import json
if op == 'world':
    for object in json.load(open(request['path'])).get('objects', []):
        print(object['collision_distance'], file=open({str(self.folder / 'seen')!r}, 'a'))""")
        self.output(0, 'verify', 'sm64/frame', '--cases', 80, '--threads', 1, '--port', always_solid)
        self.assertGreater(min(map(float, (self.folder / 'seen').read_text().split())), 2**32)


class HiddenFields(port_case.PortTest):
    WRONG = "if frame >= 3 and 'state' in reply: reply['state']['attributes'][7] ^= 1"

    def test_one_that_the_trace_lacks_is_held_to_the_reference(self):
        for options in [], ['--each-frame']:
            wrong = self.WRONG.replace('frame >= 3', "op == 'step'") if options else self.WRONG
            [failure] = self.report(1, 'test', DEATH, '--on', self.port(wrong), *options)['failures']
            self.assertEqual([field['name'] for field in failure['difference']['fields']], ['attributes[7]'])
            self.assertEqual(failure['difference']['frame'], 1 if options else 3)
        self.assertEqual(self.report(0, 'test', DEATH, '--on', self.port(''))['not_compared'], [])

    def test_it_is_listed_once_the_reference_has_left_the_trace(self):
        case = self.copy(DEATH)
        case.with_suffix('.csv').unlink()
        own_rules = self.port(self.WRONG)
        self.output(0, 'test', case, '--update', '--on', own_rules)
        self.assertIn('attributes', self.report(0, 'test', case, '--on', own_rules)['not_compared'])
        self.output(1, 'test', case)

    def test_a_saved_call_lists_what_it_does_not_expect(self):
        call = {'format': 1, 'game': 'sonic1', 'routine': 'object_fall', 'state': {},
                'expect': {'state': {'y_speed': 56}, 'exit': 'return'}}
        (self.folder / 'call.json').write_text(json.dumps(call))
        self.assertIn('x_sub', self.report(0, 'test', self.folder, '--on', self.port(''))['not_compared'])


class TooLittleCompared(port_case.PortTest):
    def test_a_routine_that_is_mostly_skipped_is_no_pass_among_others(self):
        skipper = self.port("""
starts = globals().get('starts', 0) + (op == 'start')
if op == 'start' and starts > 1: reply = {'skip': 'one is enough'}""")
        command = ['verify', 'sonic1/calc_sine', 'sonic1/object_fall', 'sonic1/frame', '--cases', 600, '--threads', 1,
                   '--port', skipper]
        checks = self.report(2, *command)['checks']
        self.assertEqual([check['status'] for check in checks], ['agree', 'agree', 'undecided'])
        skipped = checks[2]['skipped']['one is enough']
        self.assertTrue(self.output(0, *command, '--allow-skips').endswith(f' {skipped} skipped\n'))

    def test_a_start_that_is_skipped_counts_for_the_frames_that_it_had(self):
        skipper = self.port("""
starts = globals().get('starts', 0) + (op == 'start')
if op == 'start' and starts % 5: reply = {'skip': 'one in five is enough'}""")
        [check] = self.report(2, 'verify', 'tonypa/frame', '--cases', 1000, '--threads', 1, '--port', skipper)['checks']
        self.assertEqual(check['cases'] + sum(check['skipped'].values()), 1000)

    def test_exhaustive_means_that_every_input_was_compared(self):
        for most, status in (1, 2), (255, 0):
            traps = self.port(f"if op == 'call' and request['state']['angle'] >= {most}: reply = {{'exit': 'trap'}}")
            [check] = self.report(status, 'verify', 'sonic1/calc_sine', '--original', traps, '--port', traps)['checks']
            self.assertEqual((check['exhaustive'], check['cases_compared']), (False, most))

    def test_a_folder_that_is_mostly_skipped(self):
        for name in 'abc':
            case = self.copy(JUMP, name=name)
        case.with_suffix('.csv').unlink()
        self.assertIn('2 passed, 0 failed, 1 skipped', self.output(0, 'test', self.folder).splitlines()[-1])
        (self.folder / 'b.csv').unlink()
        self.output(2, 'test', self.folder, '--junit', self.folder / 'results.xml')
        self.assertIn('errors="1"', (self.folder / 'results.xml').read_text())
        self.output(125, 'test', self.folder, '--bisect')
        self.output(0, 'test', self.folder, '--allow-skips')

    def test_a_trace_is_found_under_each_of_its_names(self):
        trace = self.copy(JUMP).with_suffix('.csv')
        wrong = trace.read_bytes().replace(b'\n20,256,', b'\n20,5,')
        for name in 'case.CSV', 'case.csv.gz', 'case.CSV.GZ':
            other = self.folder / name
            other.write_bytes(gzip.compress(wrong) if name.lower().endswith('z') else wrong)
            if trace.exists():
                self.assertIn('not clear which', self.errors(2, 'test', self.folder))
                trace.unlink()
            for path in self.folder, other:
                self.assertEqual(self.report(1, 'test', path)['failures'][0]['difference']['frame'], 20)
            other.unlink()


class Crashes(port_case.PortTest):
    WRONG_SINE = "if 'sine' in reply.get('state', {}) and request['state']['angle'] == 9: reply['state']['sine'] = 0\n"

    def test_a_crash_in_one_routine_costs_no_other(self):
        port = self.port(self.WRONG_SINE + "if request.get('routine') == 'object_fall': raise SystemExit(3)")
        report = self.report(1, 'verify', 'sonic1/object_fall', 'sonic1/calc_sine', 'sonic1/speed_to_pos', '--cases',
                             300, '--threads', 1, '--port', port, '--bisect', '--save', self.folder)
        self.assertEqual([check['status'] for check in report['checks']], ['crash', 'differ', 'agree'])
        self.assertIn('exit status 3', report['errors'][0])
        self.assertEqual(self.report(0, 'test', self.folder)['passed'], 2)
        replayed = self.report(1, 'test', self.folder, '--on', port)
        self.assertEqual((replayed['failed'], len(replayed['errors'])), (1, 1))

    def test_a_crash_on_one_input_hides_no_difference_before_or_after_it(self):
        for angle in 2, 5, 20:
            port = self.port(self.WRONG_SINE + f"if op == 'call' and request['state']['angle'] == {angle}: exit(3)")
            [check] = self.report(1, 'verify', 'sonic1/calc_sine', '--threads', 1, '--port', port)['checks']
            self.assertEqual(check['difference']['start']['angle'], 9)

    def test_a_port_that_only_fails_after_a_difference_keeps_it(self):
        marker = self.folder / 'differed'
        for routine, op in ('object_fall', 'call'), ('frame', 'step'):
            marker.unlink(missing_ok=True)
            port = self.port(f"""
import os
if op == '{op}' and 'state' in reply:
    reply['state']['y_speed'] += 1
    with open({str(marker)!r}, 'a') as file: file.write('.')
    if os.path.getsize({str(marker)!r}) > 1: exit(3)""")
            [check] = self.report(1, 'verify', f'sonic1/{routine}', '--cases', 8, '--threads', 1, '--world', OPEN_SKY,
                                  '--port', port)['checks']
            self.assertEqual(check['difference']['fields'][0]['name'], 'y_speed')

    def test_a_difference_that_does_not_come_again_is_kept(self):
        once = self.port("""
calls = globals().get('calls', 0) + (op in ('call', 'step') and 'state' in reply)
if calls == 3 and op in ('call', 'step') and 'state' in reply: reply['state']['y_speed'] += 1""")
        for routine in 'object_fall', 'frame':
            [check] = self.report(1, 'verify', f'sonic1/{routine}', '--threads', 1, '--port', once)['checks']
            self.assertIn('keeps state', check['difference']['hints'][-1])

    def test_a_crash_alone_is_no_verdict_and_is_saved(self):
        port = self.port('if frame == 2: exit(3)')
        self.output(125, 'verify', 'sonic1/frame', '--port', port, '--threads', 1, '--bisect', '--save', self.folder)
        self.assertEqual(self.report(0, 'test', self.folder)['frames'], 2)
        self.assertIn('exit status 3', self.errors(2, 'test', self.folder, '--on', port))

    def test_a_bad_file_costs_no_difference(self):
        self.copy(JUMP, rows=3)
        (self.folder / 'a.json').write_text('{')
        report = self.report(1, 'test', self.folder)
        self.assertEqual(report['failed'], 1)
        self.assertIn('a.json', report['errors'][0])

    def test_a_port_that_always_hangs_is_given_up(self):
        hangs = self.port("if op == 'step': __import__('time').sleep(60)")
        self.assertIn('more files were not tried', self.errors(2, 'test', JUMP.parent, '--on', hangs, '--timeout', 1))


if __name__ == '__main__':
    port_case.main()
