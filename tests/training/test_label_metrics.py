import pytest
from hypothesis import given
from hypothesis import strategies as st

from triplekit import LabelMetric, PubMedMetric, SemEvalMetric, TACREDMetric


@pytest.mark.parametrize(("case", "official"), [(1, 64.09), (2, 6.35), (3, 11.11), (5, 44.44)])
def test_semeval_gives_the_official_scorers_figure(data_dir, case, official):
    folder = data_dir / "semeval" / "scorer_examples"
    answers, key = (
        dict(line.split() for line in (folder / f"{name}{case}.txt").read_text().splitlines())
        for name in ("proposed_answer", "answer_key")
    )
    scores = SemEvalMetric().compute(
        predictions=[answers.get(number) for number in key], references=list(key.values())
    )
    assert round(100 * scores["f1"], 2) == official


def test_semeval_counts_direction_and_leaves_other_out():
    scores = SemEvalMetric().compute(
        predictions=["A(e1,e2)", "A(e2,e1)", "B(e1,e2)", "B(e1,e2)", "Other"],
        references=["A(e1,e2)", "A(e1,e2)", "B(e1,e2)", "Other", "Other"],
    )
    assert scores["f1"] == pytest.approx((1 / 2 + 2 / 3) / 2)
    assert list(scores["per_label"]) == ["A", "B"]


@given(st.lists(st.tuples(*[st.sampled_from(["a", "b", "no_relation"])] * 2), min_size=1))
def test_micro_and_macro_agree_with_counting(pairs):
    def f1(labels):
        right = sum(found == gold and gold in labels for found, gold in pairs)
        return right and 2 * right / sum(label in labels for each in pairs for label in each)

    found, gold = map(list, zip(*pairs, strict=True))
    micro = TACREDMetric().compute(predictions=found, references=gold)["f1"]
    macro = LabelMetric().compute(predictions=found, references=gold)["f1"]
    assert micro == pytest.approx(f1({"a", "b"}))
    assert macro == pytest.approx(sum(f1({label}) for label in set(gold)) / len(set(gold)))


def test_pubmed_has_five_classes_and_two_for_all_and_single_sentences():
    scores = PubMedMetric().compute(
        predictions=[{"label": label} for label in ("response", "response", "None", "None")],
        references=["response", "resistance", "None", "response"],
        single_sentence=[True, True, False, False],
    )
    assert (scores["accuracy"], scores["two_class_accuracy"]) == (0.5, 0.75)
    assert scores["single_sentence_accuracy"] == 0.5
    assert scores["single_sentence_two_class_accuracy"] == 1
