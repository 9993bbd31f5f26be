import json
from contextlib import chdir

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import CLASSES, PAIRS, SUED, new_classifier, new_trainer
from transformers import pipeline

TASK = "relation-classification"


def spans(*ends):
    return [{"start": start, "end": end} for start, end in ends]


def edges(result):
    return {(e["head"]["text"], e["dependent"]["text"]) for e in result["graph"] if e["on_path"]}


def test_tags_and_offsets_give_the_same_plain_result(classify):
    result = classify(SUED)
    assert result["label"] == "sued(e1,e2)" and json.loads(json.dumps(result)) == result
    assert classify({"text": "Orbis sued Kestrel.", "entities": spans((0, 5), (11, 18))}) == result


def test_direction_follows_the_tags(classify):
    assert classify("<e2>Orbis</e2> sued <e1>Kestrel</e1>.")["label"] == "sued(e2,e1)"


def test_top_k_gives_a_ranked_list(classify):
    assert classify(SUED, top_k=1) == [classify(SUED)]
    scores = [each["score"] for each in classify(SUED, top_k=None)]
    assert len(scores) == len(CLASSES) and scores == sorted(scores, reverse=True)
    assert sum(scores) == pytest.approx(1, abs=1e-3)


def test_all_pairs_equal_each_pair_alone(classify):
    text, entities = "Orbis sued Kestrel and Nova.", spans((0, 5), (11, 18), (23, 27))
    results = classify({"text": text, "entities": entities}, all_pairs=True)
    assert len({(each["head"]["text"], each["tail"]["text"]) for each in results}) == 6
    for each in results:
        alone = classify({"text": text, "entities": [each["head"], each["tail"]]})
        assert each["label"] == alone["label"]
    assert classify({"text": text, "entities": entities[:1]}, all_pairs=True) == []


def test_the_graph_shows_the_path_in_the_users_own_offsets(classify):
    assert edges(classify(PAIRS[1], return_graph=True)) == {("was", "Nova"), ("was", "Vesta")}
    result = classify(SUED, return_graph=True)
    assert edges(result) == {("Orbis", "sued"), ("sued", "Kestrel")}
    for word in (edge["dependent"] for edge in result["graph"]):
        assert SUED[word["start"] : word["end"]] == word["text"]


def test_a_mark_inside_a_word_splits_it(classify):
    result = classify("The <e1>Orbis</e1>lab<e2>Nova</e2>", return_graph=True)
    assert edges(result) == {("Orbis", "lab"), ("lab", "Nova")}


@given(st.integers(0, 400), st.integers(0, 400), st.integers(0, 400))
def test_a_window_holds_both_entities_and_the_middle_if_it_fits(classify, before, between, after):
    text = "a " * before + "<e1>Ada Quill</e1> " + "in " * between + "<e2>Nova</e2>" + " a" * after
    (window,) = classify.processor.windows(text)
    assert [window.entity(each)["text"] for each in window.entities] == ["Ada Quill", "Nova"]
    assert window.size == min(before + between + after + 7, 254)
    if between + 7 <= 254:
        assert window.entities[1].start - window.entities[0].stop == between


def test_results_do_not_depend_on_batch_order_or_call(classify):
    items = [*PAIRS, SUED, "<e1>Ada</e1>" + " a" * 1000 + " <e2>Nova</e2>"]
    state, alone = torch.get_rng_state(), [classify(item) for item in items]
    together = classify(items[::-1], batch_size=3)[::-1]
    assert together == [pytest.approx(each, abs=2e-4) for each in alone]
    assert torch.get_rng_state().equal(state)


def test_odd_input_gives_one_result_an_input(classify):
    assert classify([]) == classify("") == []
    assert list(classify(iter(["  ", SUED]))) == [[], classify(SUED)]


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (None, "Input 1.*None"),
        ("No tags.", "two entities"),
        ("<e1>a</e1> <e2>b", "<e2> is never closed"),
        ("a</e1> <e2>b</e2>", "</e1> closes"),
        ("<e1>a</e1> <e1>b</e1>", "twice"),
        ("<e1>a</e1> <e3>b</e3>", "<e2> is due"),
        ("<e1>a</e1> <e2> </e2>", "Entity 2 holds no word"),
        ("<e1>a</e1> <e2>b</e2> <e3>c</e3>", "all_pairs"),
        (f"<e1>{'a ' * 300}</e1> <e2>b</e2>", "room for"),
        ({"text": "a b", "entities": spans((0, 1), (2, 9))}, "Entity 2, 2 to 9"),
        ({"text": "a b", "entities": ["a", "b"]}, "Entity 1 needs"),
        (PAIRS[0] | {"heads": [0]}, "1 heads for 4 words"),
    ],
)
def test_a_mistake_is_named(classify, item, message):
    with pytest.raises((TypeError, ValueError), match=message):
        classify([SUED, item])


def test_a_model_that_learned_no_trees_reads_none(encoder, tmp_path):
    bare = [each | {"heads": None} for each in PAIRS]
    trainer = new_trainer(*new_classifier(encoder), bare, tmp_path)
    assert trainer.predict(PAIRS) == trainer.predict(bare)


@pytest.fixture
def parser(tmp_path):
    """A spaCy pipeline that hangs every word from the last."""
    spacy = pytest.importorskip("spacy")

    def attach(doc):
        for token in doc:
            token.head, token.dep_ = doc[-1], "dep"
        return doc

    if not spacy.Language.has_factory("attach"):
        spacy.Language.component("attach", func=attach)
    nlp = spacy.blank("en")
    nlp.add_pipe("attach")
    nlp.to_disk(tmp_path / "parser")
    return str(tmp_path / "parser")


def test_a_checkpoint_names_its_parser_and_never_runs_without_it(
    classifier_folder, parser, tmp_path
):
    classify = pipeline(TASK, classifier_folder, parser=parser)
    classify.save_pretrained(tmp_path / "model")
    assert str(tmp_path) not in (tmp_path / "model" / "processor_config.json").read_text()
    with chdir(tmp_path):  # where the parser's name is its folder
        result = pipeline(TASK, "model")(SUED, return_graph=True)
    assert pipeline(TASK, tmp_path / "model", parser=False)(SUED)["label"] == "sued(e1,e2)"
    assert edges(result) == {(".", "Orbis"), (".", "Kestrel")}
    classify.processor.parser = "xx_missing"
    with pytest.raises(OSError, match="spacy download xx_missing"):
        classify(SUED)
