"""Plants faults in ports that compute their own results. A default run must find each, and hint at nothing else."""
import port_case
from faults import FAULTS
from port_case import MEND_DRAG, OPEN_SKY, ROOT, SONIC_JS


class Strength(port_case.PortTest):
    def verify(self, status, target, *edits):
        game = target.split('/')[0]
        if game == 'sonic1':
            side = [self.edited(SONIC_JS / 'adapter.js', MEND_DRAG, *edits), '--world', OPEN_SKY]
        else:
            side = [self.edited(ROOT / f'tests/harness/check/strength/{game}.js', *edits)]
        return self.report(status, 'verify', target, '--port', *side)['checks']


def agrees_without_faults(game):
    def test(self):
        agreeing = {check['routine'] for check in self.verify(0, game) if check['status'] == 'agree'}
        self.assertEqual(agreeing, {fault.routine for fault in FAULTS[game]})
    return test


def finds(game, fault):
    def test(self):
        [check] = self.verify(1, f'{game}/{fault.routine}', (fault.right, fault.wrong))
        difference = check['difference']
        self.assertRegex('\n'.join(field['name'] for field in difference['fields']), f'(?m)^{fault.field}$')
        self.assertEqual(bool(difference['hints']), bool(fault.hint), difference)
        for hint in difference['hints']:
            self.assertRegex(hint, fault.hint, difference)
    return test


for game, faults in FAULTS.items():
    prefix = 'test_' + game.replace('-', '_')
    setattr(Strength, f'{prefix}_agrees_without_faults', agrees_without_faults(game))
    for fault in faults:
        setattr(Strength, f'{prefix}_{fault.name}', finds(game, fault))

if __name__ == '__main__':
    port_case.main()
