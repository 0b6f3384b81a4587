"""The README's walk-through, before and after the mend."""
import re
import shlex

import port_case
from port_case import MEND_DRAG, OPEN_SKY, ROOT, SONIC_JS

WALK_THROUGH = (ROOT / 'README.md').read_text().split('### Check a port')[1].split('\n### ')[0]
COMMANDS = [shlex.split(line)
            for line in re.findall(r'^ +build/lockstep (.*adapter.js"(?: --allow-skips)?)', WALK_THROUGH, re.MULTILINE)]


class WalkThrough(port_case.PortTest):
    def test_three_routines_agree_as_it_is(self):
        statuses = [check['status'] for check in self.report(1, *COMMANDS[0])['checks']]
        self.assertEqual(sorted(statuses), ['agree', 'agree', 'agree', 'differ'])

    def test_the_mend_makes_both_pass(self):
        for text in MEND_DRAG:
            self.assertIn(f'`{text}`', WALK_THROUGH)
        mended = self.edited(SONIC_JS / 'adapter.js', MEND_DRAG)
        verify, test = (self.report(0, *(mended if 'adapter.js' in word else word for word in command))
                        for command in COMMANDS)
        self.assertEqual([check['status'] for check in verify['checks']], ['agree'] * 4)
        self.assertGreater(test['frames'], 500)

    def test_mended_it_plays_whole_frames_in_the_open_sky(self):
        mended = self.edited(SONIC_JS / 'adapter.js', MEND_DRAG)
        [check] = self.report(0, 'verify', 'sonic1/frame', '--port', mended, '--world', OPEN_SKY)['checks']
        self.assertEqual(check['status'], 'agree')


if __name__ == '__main__':
    port_case.main()
