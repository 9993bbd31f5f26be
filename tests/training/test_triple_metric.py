import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ROWS

from triplekit import TripleMetric, load_benchmark
from triplekit.training.triple_metric import best_threshold, score_triples

names = st.sampled_from(["Ada", "Ada Quill", "Bo Quill", "Nova"])
facts = st.tuples(names, st.sampled_from(["r", "s"]), names)
texts = st.lists(st.tuples(st.lists(facts, max_size=5), st.lists(facts, max_size=5)), min_size=1)


def slow_scores(pairs, view=lambda name: name, relation=None):
    predicted, gold = [], []
    for index, both in enumerate(pairs):
        for seen, triples in zip((predicted, gold), both, strict=True):
            for h, r, t in triples:
                if (index, view(h), r, view(t)) not in seen and relation in (None, r):
                    seen.append((index, view(h), r, view(t)))
    correct = sum(fact in gold for fact in predicted)
    if not correct:
        return 0, 0, 0
    precision, recall = correct / len(predicted), correct / len(gold)
    return precision, recall, 2 * precision * recall / (precision + recall)


def headline(scores):
    return pytest.approx((scores["precision"], scores["recall"], scores["f1"]))


@given(texts)
def test_scores_agree_with_counting_by_hand(pairs):
    predictions, references = zip(*pairs, strict=True)
    exact = TripleMetric().compute(predictions=predictions, references=references)
    assert slow_scores(pairs) == headline(exact)
    for relation, scores in exact["per_relation"].items():
        assert slow_scores(pairs, relation=relation) == headline(scores)
    loose = TripleMetric().compute(
        predictions=predictions, references=references, match="last_word"
    )
    assert slow_scores(pairs, lambda name: name.rpartition(" ")[2]) == headline(loose)
    assert (exact["match"], loose["match"]) == ("exact", "last_word")


def test_pipeline_results_are_scored_as_they_come(extract):
    metric = TripleMetric()
    absent = {"text": "Elsewhere", "start": None, "end": None}
    metric.add(prediction=[], reference=[{"head": absent, "relation": "new", "tail": absent}])
    metric.add_batch(predictions=extract(ROWS), references=[each["triples"] for each in ROWS])
    scores = metric.compute()
    assert (scores["correct"], scores["predicted"], scores["gold"]) == (9, 9, 10)


@pytest.mark.parametrize(
    ("gold", "slices"),
    [
        ([], {"Q=0"}),
        ([("a", "r", "b"), ("c", "r", "d")], {"Normal", "Q=2"}),
        ([("a", "r", "b"), ("a", "r", "c")], {"SEO", "Q=2"}),
        ([("a", "r", "b"), ("a", "s", "b")], {"EPO", "Q=2"}),
        ([("University of Tartu", "r", "Tartu")], {"Normal", "SOO", "Q=1"}),
        ([("a", r, t) for r in "rs" for t in "bcd"], {"SEO", "EPO", "Q>=5"}),
    ],
)
def test_slices(gold, slices):
    assert set(score_triples([[]], [gold])["slices"]) == slices


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("nyt", {"Normal": 3266, "SEO": 1297, "EPO": 978, "SOO": 45}),
        # The paper prints 245 Normal sentences, which leaves one of the 703 in no slice.
        ("webnlg", {"Normal": 246, "SEO": 457, "EPO": 26, "SOO": 84}),
    ],
)
def test_slices_have_the_sizes_in_the_paper(data_dir, name, published):
    rows = load_benchmark(name, "last_word", data_dir / name / "last_word")["test"]
    slices = [score_triples([[]], [triples])["slices"] for triples in rows["triples"]]
    assert {part: sum(part in each for each in slices) for part in published} == published


scored = st.lists(st.tuples(facts, st.integers(1, 9)), max_size=5)


@given(st.lists(st.tuples(scored, st.lists(facts, max_size=5)), min_size=1, max_size=6))
def test_no_threshold_beats_the_best(pairs):
    def f1(threshold):
        kept = [([fact for fact, n in found if n / 10 >= threshold], gold) for found, gold in pairs]
        return slow_scores(kept)[2]

    predictions = [
        [{"head": h, "relation": r, "tail": t, "score": n / 10} for (h, r, t), n in found]
        for found, _ in pairs
    ]
    best = best_threshold(predictions, [gold for _, gold in pairs])
    assert f1(best or 0) == pytest.approx(max(f1(n / 10) for n in range(11)))


def test_a_space_that_slipped_into_a_span_is_no_error():
    scores = TripleMetric().compute(
        predictions=[[("Ada", "r", "Bo")]], references=[[("Ada ", "r", "Bo")]]
    )
    assert scores["f1"] == 1
