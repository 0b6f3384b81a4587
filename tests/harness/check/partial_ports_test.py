"""Ports of part of Mario, ports and traces of the first release, and scenes over the protocol."""
import json

import port_case
from port_case import RECORDINGS

MOVES = RECORDINGS / 'sm64/moves'
DIVE = MOVES / 'corner-dive-into-water.json'  # He plunges on frame 16, its last.
FRAMES = ['verify', 'sm64/frame', '--cases', 1500, '--threads', 1]
SQUARE = {'vertices': [[-900, 0, -900], [-900, 0, 900], [900, 0, 900], [900, 0, -900]],
          'triangles': [[0, 1, 2], [0, 2, 3]]}
COG = {'name': 'cog', 'position': [0, 50, 0], 'angular_velocity': [0, 200, 0], **SQUARE}
COIN = {'name': 'coin', 'interaction': 'coin', 'value': 1, 'position': [0, 0, 0]}
SWIMS_BADLY = "if op == 'step' and reply.get('state', {}).get('action', 0) & 0x2000: reply['state']['y'] = 1e6"


class PartialPorts(port_case.PortTest):
    def having(self, lines='', **declared):
        return self.port(f"if op == 'hello': reply = {dict(routines=['frame'], **declared)}\n{lines}")

    def recorded(self, name, world, start, inputs):
        header = {'format': 1, 'game': 'sm64'}
        if isinstance(world, dict):
            (self.folder / f'{name}-world.json').write_text(json.dumps(header | SQUARE | world))
            world = f'{name}-world.json'
        path = self.folder / f'{name}.json'
        path.write_text(json.dumps(header | {'world': str(world), 'start': start, 'inputs': inputs}))
        self.ran(0, 'test', path, '--update')
        return path

    def long_dive(self, rows=None):
        dive = json.loads(DIVE.read_text())
        path = self.recorded('dive', MOVES / dive['world'], dive['start'], [{'frames': 40}])
        trace = path.with_suffix('.csv')
        trace.write_text(''.join(trace.read_text().splitlines(keepends=True)[:rows and rows + 1]))
        return path

    def cog_ride(self):
        return self.recorded('ride', {'objects': [COG]}, {'x': 300, 'y': 50}, [{'frames': 20}])


class OldTraces(PartialPorts):
    def test_a_trace_may_end_where_the_first_release_stopped(self):
        for rows in 16, 17:
            for more in [], ['--each-frame'], ['--on', self.having()], ['--on', self.port('')]:
                report = self.report(0, 'test', self.long_dive(rows), *more)
                self.assertEqual((report['passed'], report['stopped']), (0, 1))
            (self.folder / 'dive.csv').unlink()

    def test_a_trace_that_ends_anywhere_else_fails(self):
        for rows in 15, 18, 30:
            for more in [], ['--each-frame'], ['--on', self.having()]:
                [failure] = self.report(1, 'test', self.long_dive(rows), *more)['failures']
                self.assertEqual(failure['difference']['frame'], rows)
            (self.folder / 'dive.csv').unlink()

    def test_a_port_of_the_first_release_still_records_such_a_trace(self):
        case = self.long_dive()
        for last, status in (14, 2), (16, 0):
            case.with_suffix('.csv').unlink(missing_ok=True)
            stops = self.having(f"if frame == {last}: reply = {{'exit': 'out_of_scope'}}")
            self.ran(status, 'test', case, '--update', '--on', stops)
        self.assertEqual(self.report(0, 'test', case)['frames'], 15)

    def test_the_last_row_of_a_recording_is_compared(self):
        case = self.copy(DIVE, more_inputs=[{'frames': 5}])
        self.assertEqual(self.report(0, 'test', case)['frames'], 16)
        trace = case.with_suffix('.csv')
        trace.write_text(trace.read_text().replace('\n16,2,', '\n16,3,'))
        self.assertEqual(self.report(1, 'test', case)['failures'][0]['difference']['frame'], 16)


class Cutscenes(PartialPorts):
    def test_a_side_may_play_on_where_the_model_and_its_trace_end(self):
        star = {'interaction': 'star_or_key', 'position': [0, 0, 200]}
        path = self.recorded('star', {'actors': [star]}, {}, [{'frames': 40, 'stick': [0, -80]}])
        plays_on = self.port("reply = last = last if reply.get('exit') == 'out_of_scope' else reply")
        report = self.report(0, 'test', path, '--on', plays_on)
        self.assertEqual((report['passed'], report['stopped']), (0, 1))


class Declarations(PartialPorts):
    def test_a_port_that_says_nothing_has_the_first_ten_groups(self):
        report = self.report(0, 'test', self.long_dive(), '--on', self.having(SWIMS_BADLY))
        self.assertEqual((report['passed'], report['stopped'], report['frames'], report['not_ported']),
                         (0, 1, 15, {'group swimming': 25}))
        self.assertIn('swim_strength', report['not_compared'])
        self.assertRegex(self.output(0, 'test', self.long_dive(), '--on', self.having()), r'group swimming +25\n')

    def test_such_a_port_is_sent_nothing_new(self):
        strict = """
state = request.get('state', {})
if 'swim_strength' in state or op == 'scene' or state.get('action', 0) & 0x2000: sys.exit(1)"""
        [check] = self.report(0, *FRAMES, '--port', self.having('import sys' + strict))['checks']
        self.assertGreater(check['cases_compared'], 0.8 * 1500)

    def test_a_port_is_held_to_what_it_declares(self):
        for declared in {'groups': ['attacks', 'swimming']}, {'actions': ['dive', 'water_plunge']}, {'groups': ['all']}:
            port = self.having(SWIMS_BADLY, **declared)
            [failure] = self.report(1, 'test', self.long_dive(), '--on', port)['failures']
            self.assertEqual(failure['difference']['frame'], 16)

    def test_it_goes_on_after_what_it_lacks(self):
        report = self.report(0, 'test', self.long_dive(), '--on', self.having(groups=['swimming']))
        self.assertEqual((report['frames'], report['not_ported']), (24, {'group attacks': 16}))

    def test_its_own_word_on_a_frame_excuses_nothing(self):
        gives_up = self.having("if frame == 3: reply = {'exit': 'out_of_scope'}", groups=['attacks'])
        self.ran(1, 'test', self.long_dive(), '--on', gives_up)

    def test_nothing_compared_is_no_pass(self):
        self.ran(2, 'test', self.long_dive(), '--on', self.having(groups=['poles']))
        self.assertIn('nothing was compared', self.errors(2, *FRAMES, '--port', self.having(actions=[])))

    def test_generated_play_keeps_to_what_it_has(self):
        for declared in {'groups': ['jumps']}, {'groups': ['swimming']}, {'actions': ['walking']}:
            [check] = self.report(0, *FRAMES, '--port', self.having(**declared))['checks']
            self.assertEqual(check['cases'] + sum(check['not_ported'].values()), 1500)
            self.assertGreater(check['cases_compared'], 1500 / 2, declared)

    def test_an_unknown_name_is_refused(self):
        self.assertIn('did you mean "swimming"?', self.errors(2, *FRAMES, '--port', self.having(groups=['swiming'])))


class Scenes(PartialPorts):
    def test_a_moving_world_is_one_world_and_a_scene_a_frame(self):
        log = self.folder / 'log'
        logs = f"print(op, *request.get('kinds', []), file=open({str(log)!r}, 'a'))"
        self.assertEqual(self.report(0, 'test', self.cog_ride(), '--on', self.port(logs))['passed'], 1)
        lines = log.read_text().splitlines()
        self.assertEqual(sum(line.startswith('world') for line in lines), 1)
        self.assertEqual(lines.count('scene object far_object platform'), 20)

    def test_a_port_without_scenes_gets_them_as_worlds(self):
        report = self.report(0, 'test', self.cog_ride(), '--on', self.having(groups=['all'], kinds=['all']))
        self.assertEqual((report['passed'], report['frames']), (1, 20))

    def test_a_kind_that_it_lacks_is_counted(self):
        report = self.report(0, 'test', self.cog_ride(), '--on', self.having())
        self.assertEqual((report['frames'], report['not_ported']), (1, {'kind platform': 19}))

    def test_run_stops_where_the_port_lacks_a_kind(self):
        self.assertIn('lacks the kind platform', self.ran(3, 'run', self.cog_ride(), '--on', self.having()).stderr)

    def test_a_port_without_scenes_is_not_started_on_a_surface_that_has_gone(self):
        path = self.recorded('drop', {}, {'y': 50}, [{'frames': 2}])
        lift = {'name': 'lift', 'position': [0, 50, 0], **SQUARE}
        path.write_text(json.dumps(json.loads(path.read_text()) | {
            'scenes': {'objects': [lift], 'list': [{'objects': [0]}, {}]},
            'inputs': [{'frames': 2, 'scene': 0}, {'frames': 9, 'scene': 1}]}))
        self.ran(0, 'test', path, '--update', '--force')
        for more in [], ['--each-frame']:
            self.assertEqual(self.report(0, 'test', path, '--on', self.having(), *more)['passed'], 1)

    def test_a_difference_names_the_kinds_that_bore(self):
        case = self.recorded('coin', {'actors': [COIN]}, {'health': 1000}, [{'frames': 1}])
        ignores = "if op == 'step': reply['state']['health'] = 1000"
        blamed = self.having(ignores, kinds=['coin', 'healing'])
        self.assertEqual(self.report(1, 'test', case, '--on', blamed)['failures'][0]['difference']['kinds'],
                         ['healing', 'coin'])
        self.assertIn('kinds that bore on this frame: healing, coin', self.output(1, 'test', case, '--on', blamed))
        report = self.report(0, 'test', case, '--on', self.having(ignores, kinds=['healing']), '--allow-skips')
        self.assertEqual(report['not_ported'], {'kind coin': 1})

    def test_a_scene_may_be_declined(self):
        declines = self.port("if op == 'scene': reply = {'skip': 'no cogs'}")
        self.assertIn('no cogs', self.errors(2, 'test', self.cog_ride(), '--on', declines))


if __name__ == '__main__':
    port_case.main()
