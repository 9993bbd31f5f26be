"""Print the rows that `triplekit extract` wrote, one fact a line."""

import json
import sys
from pathlib import Path

rows = map(json.loads, Path(sys.argv[1]).read_bytes().splitlines())
lines = [
    f"{t['score']:.2f}  ({t['head']['text']}, {t['relation']}, {t['tail']['text']})"
    for row in rows
    for t in row["triples"]
]
print("\n".join(lines) or "No facts found.")
