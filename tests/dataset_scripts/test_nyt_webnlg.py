import json
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import named, placed

from triplekit import load_benchmark
from triplekit.dataset_scripts import download, nyt_webnlg
from triplekit.dataset_scripts.placement import place_triples

RECORDS = [
    {"text": "Ada sued Orbis .", "triple_list": [["Ada", "sued", "Orbis"]] * 2},
    {"text": "Bo left Medellin .", "triple_list": [["Bo", "left", "Medellín"]]},
    {"text": "Nothing .", "triple_list": []},
]


def test_a_folder_gives_the_splits_that_it_has_with_nothing_dropped(tmp_path):
    (tmp_path / "dev.json").write_text(json.dumps(RECORDS))
    splits = load_benchmark("nyt", data_dir=tmp_path)
    assert list(splits) == ["validation"]
    twice, absent, empty = splits["validation"]["triples"]
    assert (len(twice), placed(twice), empty) == (2, {(0, 3, "sued", 9, 14)}, [])
    assert absent[0]["tail"] == {"text": "Medellín", "start": None, "end": None}


@pytest.mark.parametrize(
    ("content", "message"),
    [('[\n{"text": }]', "test.json, line 2"), ('[{"text": "a"}]', "line 1.*triple_list")],
)
def test_a_malformed_file_is_named(tmp_path, content, message):
    (tmp_path / "test.json").write_text(content)
    with pytest.raises(ValueError, match=message):
        load_benchmark("webnlg", data_dir=tmp_path)


def test_wrong_arguments_name_the_choices(tmp_path):
    with pytest.raises(ValueError, match="nyt, webnlg"):
        load_benchmark("web")
    with pytest.raises(ValueError, match="exact, last_word"):
        load_benchmark("nyt", "star")
    with pytest.raises(FileNotFoundError, match=r"train\.json"):
        load_benchmark("nyt", data_dir=tmp_path)


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The one file of a stand-in source, served on loopback."""
    path = tmp_path / "site" / "owner" / "name" / "commit" / "data" / "test.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(RECORDS))
    checksum = subprocess.check_output(["git", "hash-object", path], text=True).strip()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        source = download.Source("owner/name", "commit", "data", {"test.json": checksum})
        monkeypatch.setitem(nyt_webnlg.SOURCES, ("nyt", "exact"), source)
        monkeypatch.setattr(download, "RAW_GITHUB", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        monkeypatch.setattr(download, "cached_assets_path", lambda *_: tmp_path / "cache")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield path
        server.shutdown()


def test_files_are_downloaded_once(published):
    assert len(load_benchmark("nyt")["test"]) == 3
    published.unlink()
    assert len(load_benchmark("nyt")["test"]) == 3


def test_a_changed_file_is_refused(published, tmp_path):
    published.write_text("[]")
    with pytest.raises(OSError, match="checksum"):
        load_benchmark("nyt")
    assert not (tmp_path / "cache" / "test.json").exists()


def test_a_failed_download_says_which_file_to_put_where(published, tmp_path):
    target = tmp_path / "cache" / "test.json"
    published.rename(tmp_path / "by-hand")
    with pytest.raises(OSError, match=f"commit/data/test.json .* as {target}"):
        load_benchmark("nyt")
    target.parent.mkdir()
    (tmp_path / "by-hand").rename(target)
    assert len(load_benchmark("nyt")["test"]) == 3


@pytest.mark.parametrize(("name", "variant"), nyt_webnlg.SOURCES)
def test_the_real_files_are_the_pinned_ones_and_load_whole(data_dir, name, variant):
    folder = data_dir / name / variant
    for split, rows in load_benchmark(name, variant, folder).items():
        path = folder / nyt_webnlg.SPLIT_FILES[split]
        checksum = nyt_webnlg.SOURCES[name, variant].files[path.name]
        assert download.git_blob_id(path.read_bytes()) == checksum
        raw = [
            (r["text"], sorted(map(tuple, r["triple_list"]))) for r in json.loads(path.read_bytes())
        ]
        assert [(each["text"], named(each["triples"])) for each in rows] == raw


@pytest.mark.parametrize(
    ("text", "triples", "expected"),
    [
        ("Annabel says Ann left Rome", [("Ann", "r", "Annabel")], {(13, 16, "r", 0, 7)}),
        ("Orbis won; Orbis bought Nova", [("Orbis", "r", "Nova")], {(11, 16, "r", 24, 28)}),
        ("Oslo Airport is in Oslo", [("Oslo Airport", "r", "Oslo")], {(0, 12, "r", 19, 23)}),
        ("Oslo Airport", [("Oslo Airport", "r", "Oslo")], {(0, 12, "r", 0, 4)}),
    ],
)
def test_which_mention_a_name_gets(text, triples, expected):
    assert placed(place_triples(text, triples)) == expected


names = st.text("ab .", max_size=3)


@given(st.text("ab .", max_size=20), st.lists(st.tuples(names, st.just("r"), names), max_size=4))
def test_placing_keeps_every_triple_and_gives_true_offsets(text, triples):
    result = place_triples(text, triples)
    assert named(result) == sorted(triples)
    for entity in (triple[side] for triple in result for side in ("head", "tail")):
        if entity["text"] and entity["text"] in text:
            assert text[entity["start"] : entity["end"]] == entity["text"]
        else:
            assert entity["start"] is entity["end"] is None
