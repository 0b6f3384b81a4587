"""A port that is `lockstep serve`, but for what a test's own lines do to each reply."""
import json
import subprocess
import sys

program, lines = sys.argv[1:]
tamper = compile(lines, 'tamper', 'exec')
known = {}
with subprocess.Popen([program, 'serve'], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as served:
    for line in sys.stdin:
        print(line, end='', file=served.stdin, flush=True)
        request = json.loads(line)
        known.update(request=request, op=request['op'], reply=json.loads(served.stdout.readline()))
        known['frame'] = known['frame'] + 1 if request['op'] == 'step' else 0
        exec(tamper, known)
        print(json.dumps(known['reply']), flush=True)
