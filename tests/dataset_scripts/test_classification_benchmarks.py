import pytest
from benchmark_files import HEADS, write, write_benchmark

from triplekit import PGLNetProcessor, load_benchmark
from triplekit.dataset_scripts import pubmed, semeval, tacred
from triplekit.dataset_scripts.download import git_blob_id


def test_semeval_gives_raw_text_and_the_parses_that_are_there(tmp_path):
    write_benchmark("semeval", tmp_path)
    lines = (f"a\tb\tc\t<e1> Orbis </e1> sued <e2> Nova </e2> {n} .\n" for n in range(10))
    write(tmp_path / "parses" / "test.txt", "".join(lines))
    write(
        tmp_path / "parses" / "test.txt.dep", "0\t2\tx\n2\t1\tx\n2\t3\tx\n3\t4\tx\n2\t5\tx\n\n" * 10
    )
    splits = load_benchmark("semeval", data_dir=tmp_path)
    assert splits.num_rows == {"train": 9, "validation": 1, "test": 10}
    first = splits["test"][0]
    assert (first["text"], first["heads"]) == ("Orbis sued Nova 0.", [2, 0, 2, 3, 2])
    assert first["entities"][1] == {"text": "Nova", "start": 11, "end": 15}
    assert "heads" not in splits["train"].column_names


@pytest.mark.parametrize(
    ("variant", "labels"),
    [("original", ["sued", "sued"]), ("revisited", ["new", "sued"]), ("retacred", ["newer"])],
)
def test_tacred_variants_relabel(tmp_path, variant, labels):
    test = load_benchmark("tacred", variant, write_benchmark("tacred", tmp_path))["test"]
    assert test["label"] == labels
    assert (test[0]["text"], test[0]["heads"]) == ("Orbis ( a lab ) sued Nova", HEADS)


def test_without_its_files_tacred_says_where_to_get_them(tmp_path):
    for folder in (None, tmp_path):
        with pytest.raises(FileNotFoundError, match="LDC2018T24"):
            load_benchmark("tacred", data_dir=folder)


def test_a_pubmed_fold_is_tested_and_never_trained_on(tmp_path):
    splits = load_benchmark("pubmed", data_dir=write_benchmark("pubmed", tmp_path), fold=3)
    folds = {name: {text[-2] for text in rows["text"]} for name, rows in splits.items()}
    assert folds["test"] == {"3"} and folds["train"] == set("0124")
    with pytest.raises(ValueError, match="other variant"):
        load_benchmark("pubmed", "binary", tmp_path)


def test_the_real_files_are_the_pinned_ones(data_dir):
    folders = [("semeval", source) for source in semeval.SOURCES]
    folders += [("semeval/parses", semeval.PARSES)]
    folders += [(f"pubmed/{variant}", source) for variant, source in pubmed.SOURCES.items()]
    folders += [(f"tacred/{name}", source) for name, source in tacred.RELABELLINGS.values()]
    for folder, source in folders:
        for name, checksum in source.files.items():
            assert git_blob_id((data_dir / folder / name).read_bytes()) == checksum


def test_real_semeval_and_tacred_load_whole(data_dir):
    splits = load_benchmark("semeval", data_dir=data_dir / "semeval")
    assert (len(splits["train"]) + len(splits["validation"]), len(splits["test"])) == (8000, 2717)
    assert all(0 in heads for heads in splits["test"]["heads"][:])
    assert set(load_benchmark("tacred", data_dir=data_dir / "tacred").num_rows.values()) == {20}


@pytest.mark.parametrize(("variant", "count"), [("ternary", 6987), ("binary", 6087)])
def test_real_pubmed_loads_whole_and_its_longest_keeps_its_entities(
    data_dir, encoder, variant, count
):
    splits = load_benchmark("pubmed", variant, data_dir / "pubmed" / variant)
    rows = [row for split in splits.values() for row in split.to_list()]
    assert len(rows) == count
    longest = max(rows, key=lambda row: len(row["words"]))
    (window,) = PGLNetProcessor.from_encoder(encoder, [longest["label"]]).windows(longest)
    assert list(map(window.entity, window.entities)) == longest["entities"]
