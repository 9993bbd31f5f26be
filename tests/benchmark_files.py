"""Small files in the publishers' layouts."""

import json

TOKENS = ["Orbis", "-LRB-", "a", "lab", "-RRB-", "sued", "Nova"]
HEADS = [6, 4, 4, 1, 4, 0, 6]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())


def write_benchmark(name, folder):
    if name in ("nyt", "webnlg"):
        record = {"text": "Orbis sued Nova .", "triple_list": [["Orbis", "sued", "Nova"]]}
        for split in ("train", "dev", "test"):
            write(folder / f"{split}.json", [record])
    elif name == "semeval":
        record = '{0}\t"<e1>Orbis</e1> sued <e2>Nova</e2> {0}."\r\nsued(e1,e2)\r\nComment:\r\n\r\n'
        for file in ("TRAIN_FILE.TXT", "TEST_FILE_FULL.TXT"):
            write(folder / file, "".join(map(record.format, range(10))))
    elif name == "tacred":
        ends = {"subj_start": 0, "subj_end": 0, "obj_start": 6, "obj_end": 6}
        record = {"token": TOKENS, "stanford_head": list(map(str, HEADS)), "relation": "sued"}
        for split in ("train", "dev", "test"):
            write(folder / f"{split}.json", [record | ends | {"id": key} for key in "ab"])
            write(folder / "tacrev" / f"{split}_patch.json", [{"id": "a", "relation": "new"}])
            write(folder / "retacred" / f"{split}_id2label.json", {"b": "newer"})
    else:
        places = {"first": 0, "second": 3, "third": 6}
        ends = {f"{role}_{end}": at for role, at in places.items() for end in ("start", "end")}
        for fold in range(5):
            tree = {"stanford_head": HEADS, "stanford_deprel": ["dep"] * 7}
            records = [
                {"token": [*TOKENS[:6], f"n{fold}{n}"], "relation": "None", **tree, **ends}
                for n in range(3)
            ]
            write(folder / str(fold) / "test.json", records)
    return folder
