"""Writes the vectors beside this file. No emulator has a part in what they expect."""
import gzip
import json
from pathlib import Path

import m68000
import z80

for cpu in (m68000, z80):
    lines = ''.join(json.dumps(case) + '\n' for case in cpu.cases())
    Path(__file__).with_name(f'{cpu.__name__}.jsonl.gz').write_bytes(gzip.compress(lines.encode(), mtime=0))
