import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layout_writers import WRITERS, doccano, label_studio
from samples import ROWS, named, placed, row

from triplekit import load_annotations
from triplekit.dataset_scripts import files
from triplekit.dataset_scripts.annotations import read_annotations

SAMPLES = Path(__file__).parent / "annotations"
NATIVE = [json.loads(line) for line in (SAMPLES / "native.jsonl").read_bytes().splitlines()]
ONE_ROW_A_TRIPLE = ("deepke.csv", "opennre.txt", "plain.csv", "spreadsheet.csv")


@pytest.fixture
def read(tmp_path):
    """Reads the files that it is given, or one JSON record."""

    def read(contents, **options):
        contents = contents if "." in next(iter(contents)) else {"a.json": json.dumps(contents)}
        for name, content in contents.items():
            (tmp_path / name).write_bytes(content.encode())
        return read_annotations(tmp_path, **options)

    return read


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
def test_every_sample_gives_the_native_rows(name):
    rows = load_annotations(SAMPLES / name).to_list()
    if name == "spert.json":  # it has lost the spacing
        rows, expected = (
            [str(named(r["triples"])).replace(" ", "") for r in s] for s in (rows, NATIVE)
        )
    else:
        expected = NATIVE[:-1] if name in ONE_ROW_A_TRIPLE else NATIVE
    assert rows == expected


@st.composite
def random_row(draw):
    word = st.text("abé北🎉\"',;|\\{", max_size=3)
    words = [f"w{i}{each}z" for i, each in enumerate(draw(st.lists(word, min_size=2, max_size=6)))]
    labels = st.sampled_from(["r", "01", "1", "null", "née"])
    fact = st.tuples(st.permutations(words), labels).map(lambda f: (f[0][0], f[1], f[0][1]))
    return row(" ".join(words), *draw(st.lists(fact, min_size=1, max_size=3, unique=True)))


@pytest.mark.parametrize("layout", WRITERS)
@settings(max_examples=15)
@given(rows=st.lists(random_row(), min_size=1, max_size=3, unique_by=lambda each: each["text"]))
def test_random_rows_come_back_from_each_layout(tmp_path_factory, layout, rows):
    folder = tmp_path_factory.mktemp(layout)
    for name, content in WRITERS[layout](rows).items():
        (folder / name).write_bytes(content.encode())
    assert load_annotations(folder).to_list() == rows
    pairs = load_annotations(folder, task="relation-classification")
    assert [(*each["entities"], each["label"]) for each in pairs] == [
        (t["head"], t["tail"], t["relation"]) for each in rows for t in each["triples"]
    ]


def test_a_null_label_is_no_triple_only_in_its_own_layout_and_only_for_extraction(read):
    rows = [row("Ann met Bo", ("Ann", "NA", "Bo"))]
    assert read(WRITERS["opennre"](rows)).rows[0]["triples"] == []
    assert read(WRITERS["opennre"](rows), task="relation-classification").rows[0]["label"] == "NA"
    assert read(WRITERS["native"](rows)).rows[0]["triples"] == rows[0]["triples"]


@pytest.mark.parametrize(
    "content",
    [
        "text,head,relation,tail\nAnn met Bo,Ann,NA,Bo",
        "\ufeffsep=;\r\nMy labels;;\r\n\r\nOBJECT ;Text;Predicate;Subject;\r\n"
        ";;;\r\nBo;Ann met Bo; NA;ann;\r\n",
        '"Text"\t"Head"\t"Relation"\t"Tail"\rAnn met Bo\tAnn\tNA\tBo\rtext\thead\trelation\ttail\r',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert placed(read({"a.csv": content}).rows[0]["triples"]) == {(0, 3, "NA", 8, 10)}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "a,b\n1,2", "a.csv, line 1: no header"),
        ("a.csv", "text,head,relation,tail\n\nA, b,A,r,b", "line 3: 5 cells under 4"),
        (
            "a.csv",
            'text,head,relation,tail\n"A\nb",A,r,b\nA b,A,,b',
            "line 4: the relation is empty",
        ),
        ("a.csv", 'text,head,relation,tail\n"A b,A,r,b\n', "line 2.*quote"),
        (
            "a.csv",
            "text,head,relation,label,tail\nA b,A,r,s,b",
            "two columns could be the relation",
        ),
        ("a.json", '[\n{"text": "a", "triple_list": []},\n{"text": "b"}]', "line 3.*triple_list"),
        ("a.json", '[{"text": "a", "triple_list": []},', "ends before its list"),
        ("a.json", '{"foo": 1}', "no known layout has the keys foo"),
        ("a.json", '{"text": "a", "label": [], "annotator": 1}', "JSON-MIN.*as JSON"),
        ("a.json", "{'h': __import__('os'), 't': 1}", "neither JSON nor a Python literal"),
        ("a.json", '{"a":' * 100_000, "nested too deeply"),
        ("a.txt", '1\t"<e1>a</e1> <e2>b</e2>"\n2\t"c"', "line 1: the sentence has no label"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_file_gets_its_line_and_its_cause(read, name, content, message):
    with pytest.raises(ValueError, match=message):
        read({name: content})


def test_a_doccano_archive_merges_its_files_in_either_unit(tmp_path):
    emoji = NATIVE[1]
    in_characters = next(doccano(emoji))
    for each, side in zip(in_characters["entities"], ("head", "tail"), strict=True):
        entity = emoji["triples"][0][side]
        each |= {
            "start_offset": entity["start"],
            "end_offset": entity["end"],
            "id": str(each["id"]),
        }
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("admin.jsonl", json.dumps(next(doccano(emoji | {"triples": []}))))
        archive.writestr("other.jsonl", json.dumps(in_characters))
        archive.writestr("__MACOSX/._admin.jsonl", b"\xff")
    assert load_annotations(tmp_path / "export.zip").to_list() == [emoji]


def test_what_is_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1000)
    (tmp_path / "a.json").write_text(" " * 2000)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(tmp_path / "a.json", "a.json")
    for name in ("a.json", "a.zip"):
        with pytest.raises(ValueError, match="over the limit"):
            load_annotations(tmp_path / name)


def test_label_studio_counts_what_is_not_gold(read):
    task = next(label_studio(row("🎉 Ann met Bo", ("Ann", "met", "Bo"), ("Bo", "x", "Ann"))))
    result = task["annotations"][0]["result"]
    for region in result[:4]:  # as older versions count
        region["value"] = region["value"] | {n: region["value"][n] + 1 for n in ("start", "end")}
    result[4]["direction"], result[5]["labels"] = "bi", []
    task["annotations"].append({"was_cancelled": True, "result": []})
    undone = {"data": task["data"], "annotations": [], "predictions": task["annotations"]}
    loaded = read({"a.json": json.dumps([task, undone], indent=1)})
    (only,) = loaded.rows
    assert placed(only["triples"]) == {(2, 5, "met", 10, 12), (10, 12, "met", 2, 5)}
    assert [line[:16] for line in loaded.report()] == ["1 relations with", "1 tasks with no "]


def test_prodigy_finds_a_span_by_its_last_token(read):
    tokens = [{"start": start, "end": start + 1} for start in (0, 2, 4)]
    spans, relation = [{"token_start": 0, "token_end": 1}], {"head": 1, "child": 2, "label": "r"}
    record = {"text": "A B c", "answer": "accept", "tokens": tokens, "spans": spans}
    assert named(read(record | {"relations": [relation]}).rows[0]["triples"]) == [("A B", "r", "c")]


def test_brat_keeps_line_ends_and_counts_what_it_cannot_hold(read):
    lines = [
        "T1\tP 0 3;5 8\tAnn Lee",
        "T2\tV 9 12\tmet",
        "T3\tP 0 3;13 15\tAnn Bo",
        "E1\tMeet:T2 Who:T1",
        "R1\tdid Agent:T1 Act:E1",
        "R2\tlost Arg1:T3 Arg2:T1",
        "#1\tAnnotatorNotes T1\tcheck",
        "*\tEquiv T1 T3",
    ]
    loaded = read({"a.txt": "Ann\r\nLee met Bo", "a.ann": "\r\n".join(lines)})
    assert named(loaded.rows[0]["triples"]) == [("Ann\r\nLee", "did", "met")]
    assert [count for count, _ in loaded.notes.values()] == [2, 1]


def test_a_name_is_found_whatever_its_accents_and_one_that_is_missing_is_counted(read):
    triples = [["Ines", "in", "Málaga"], ["Ines", "in", "Rome"]]
    loaded = read({"text": "Ine\u0301s left Malaga", "triple_list": triples})
    found, missing = loaded.rows[0]["triples"]
    assert named([found]) == [("Ine\u0301s", "in", "Malaga")] and missing["tail"]["start"] is None
    assert "1 entities are not in their text" in loaded.report()[0]


def test_tagged_texts_are_rows_to_classify(read):
    loaded = read({"a.csv": "text,label\n<e2>Ann</e2> met <e1>Bo</e1>,01"})
    assert loaded.task == "relation-classification"
    assert [e["text"] for e in loaded.rows[0]["entities"]] == ["Bo", "Ann"]
    assert loaded.rows[0]["label"] == "01"


def test_a_format_overrides_the_keys(read):
    both = ROWS[0] | {"triple_list": []}
    assert read(both).rows[0]["triples"] and not read(both, format="CasRel").rows[0]["triples"]
