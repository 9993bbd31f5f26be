"""Rows written in each layout, as its tool would."""

import csv
import io
import json


def ends(entity):
    return [entity["start"], entity["end"]]


def utf16(text, entity):
    return [len(text[:end].encode("utf-16-le")) // 2 for end in ends(entity)]


def tokens(text, entity):
    """The entity's first token and the one after its last, in a text split at spaces."""
    return [text[: entity["start"]].count(" "), text[: entity["end"]].count(" ") + 1]


def numbered(row):
    """The entities, and each triple as the head's number, the relation and the tail's."""
    entities = [t[side] for t in row["triples"] for side in ("head", "tail")]
    return entities, [(2 * i, t["relation"], 2 * i + 1) for i, t in enumerate(row["triples"])]


def parts(row):
    return [(t["head"], t["relation"], t["tail"]) for t in row["triples"]]


def doccano(row):
    entities, links = numbered(row)
    spans = [utf16(row["text"], each) for each in entities]
    yield {
        "text": row["text"],
        "entities": [
            {"id": i, "start_offset": a, "end_offset": b} for i, (a, b) in enumerate(spans)
        ],
        "relations": [{"from_id": h, "type": r, "to_id": t} for h, r, t in links],
    }


def label_studio(row):
    entities, links = numbered(row)
    result = [{"id": i, "type": "labels", "value": each} for i, each in enumerate(entities)]
    left = {"type": "relation", "direction": "left"}
    result += [left | {"from_id": t, "to_id": h, "labels": [r]} for h, r, t in links]
    yield {"data": {"body": row["text"]}, "annotations": [{"result": result}]}


def prodigy(row):
    relations = [{"head_span": h, "label": r, "child_span": t} for h, r, t in parts(row)]
    yield {"text": row["text"], "answer": "accept", "relations": relations}


def casrel(row):
    yield {
        "text": row["text"],
        "triple_list": [[h["text"], r, t["text"]] for h, r, t in parts(row)],
    }


def copyre(row):
    mentions = [{"em1Text": h["text"], "label": r, "em2Text": t["text"]} for h, r, t in parts(row)]
    yield {"sentText": row["text"], "relationMentions": mentions}


def duie(row):
    listed = [{"subject": h["text"], "predicate": r, "object": t["text"]} for h, r, t in parts(row)]
    yield {"text": row["text"], "spo_list": listed}


def tplinker(row):
    listed = next(duie(row))["spo_list"]
    for each, (head, _, tail) in zip(listed, parts(row), strict=True):
        each |= {"subj_char_span": ends(head), "obj_char_span": ends(tail)}
    yield {"text": row["text"], "relation_list": listed}


def spert(row):
    entities, links = numbered(row)
    spans = [tokens(row["text"], each) for each in entities]
    yield {
        "tokens": row["text"].split(" "),
        "entities": [{"start": start, "end": end} for start, end in spans],
        "relations": [{"head": h, "type": r, "tail": t} for h, r, t in links],
    }


def docred(row):
    entities, links = numbered(row)
    yield {
        "sents": [row["text"].split(" ")],
        "vertexSet": [[{"sent_id": 0, "pos": tokens(row["text"], each)}] for each in entities],
        "labels": [{"h": h, "r": r, "t": t} for h, r, t in links],
    }


def opennre(row):
    for head, relation, tail in parts(row):
        h, t = ({"pos": tokens(row["text"], each)} for each in (head, tail))
        yield {"token": row["text"].split(" "), "h": h, "t": t, "relation": relation}


def tacred(row):
    for record in opennre(row):
        (a, b), (c, d) = record.pop("h")["pos"], record.pop("t")["pos"]
        yield record | {"subj_start": a, "subj_end": b - 1, "obj_start": c, "obj_end": d - 1}


def json_file(records, dump=json.dumps):
    return lambda rows: {"a.json": "\n".join(dump(r) for row in rows for r in records(row))}


def deepke(rows, separator=","):
    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator)
    writer.writerow(["sentence", "relation", "head", "head_offset", "tail", "tail_offset"])
    for row in rows:
        for h, r, t in parts(row):
            writer.writerow([row["text"], r, h["text"], h["start"], t["text"], t["start"]])
    return {"a.csv": output.getvalue()}


def brat(rows):
    files = {}
    for number, row in enumerate(rows):
        entities, links = numbered(row)
        lines = [f"R{h}\t{r} From:T{h} To:T{t}" for h, r, t in links]
        lines += [f"T{i}\tE {e['start']} {e['end']}\t{e['text']}" for i, e in enumerate(entities)]
        files |= {f"{number}.txt": row["text"], f"{number}.ann": "\n".join(lines)}
    return files


def semeval(rows):
    records = []
    for row in rows:
        for head, relation, tail in parts(row):
            text = row["text"]
            tags = zip([*ends(head), *ends(tail)], ["<e1>", "</e1>", "<e2>", "</e2>"], strict=True)
            for place, tag in sorted(tags, reverse=True):
                text = text[:place] + tag + text[place:]
            records.append(f'{len(records)}\t"{text}"\r\n{relation}\r\nComment:\r\n\r\n')
    return {"a.txt": "".join(records)}


JSON = [doccano, label_studio, prodigy, casrel, copyre, duie, tplinker, spert, docred, tacred]
WRITERS = {records.__name__: json_file(records) for records in JSON} | {
    "native": json_file(lambda row: [row]),
    "opennre": json_file(opennre, repr),
    "deepke": deepke,
    "tsv": lambda rows: deepke(rows, "\t"),
    "brat": brat,
    "semeval": semeval,
}
