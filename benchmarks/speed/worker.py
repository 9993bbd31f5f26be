"""Runs one peer in the peers' environment: its arguments are the first line, then a job a line."""

import json
import sys
from contextlib import redirect_stdout

import peers
from table_filling import table_filling

with redirect_stdout(sys.stderr):
    name, *arguments = json.loads(input())
    run = (vars(peers) | {"table_filling": table_filling})[name](*arguments)
for line in sys.stdin:
    print(run(json.loads(line)), flush=True)
