"""Skips, exits and short traces must neither hide a difference nor make one."""
import json
import shlex
import tempfile
from pathlib import Path

import port_case
from port_case import ROOT

RECORDINGS = ROOT / 'tests/recordings'
JUMP = RECORDINGS / 'sonic1/seed/jump-held.json'
DEATH = RECORDINGS / 'manic-miner/quirks/crumble-fatal-landing.json'
GROUND_ONLY = "if op == 'start' and request['state']['in_air']: reply = {'skip': 'not in the air'}\n"
TRAPS = "if frame == 3: reply = {'exit': 'trap'}"


class Verdicts(port_case.PortTest):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def port(self, lines):
        return 'exec:' + shlex.join(['python3', str(ROOT / 'tests/ports/tampering.py'), str(self.program), lines])

    def copy(self, original, rows=None, more_inputs=()):
        scenario = json.loads(original.read_text())
        scenario['world'] = str(original.parent / scenario['world'])
        scenario['inputs'] += more_inputs
        (self.folder / 'case.json').write_text(json.dumps(scenario))
        lines = original.with_suffix('.csv').read_text().splitlines(keepends=True)
        (self.folder / 'case.csv').write_text(''.join(lines[:rows and rows + 1]))
        return self.folder / 'case.json'

    def test_rows_that_are_skipped_do_not_cost_the_others(self):
        report = self.report(0, 'test', JUMP, '--each-frame', '--on', self.port(GROUND_ONLY))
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

    def test_an_update_loses_neither_columns_nor_rows(self):
        case = self.copy(JUMP)
        for lines in ("if op == 'step': reply['state'] = {'x': 0}", TRAPS):
            self.output(2, 'test', case, '--update', '--on', self.port(lines))
            self.assertEqual(case.with_suffix('.csv').read_text(), JUMP.with_suffix('.csv').read_text())


if __name__ == '__main__':
    port_case.main()
