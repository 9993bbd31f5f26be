import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import PAIRS, new_classifier, new_trainer

from triplekit import PGLNetConfig
from triplekit.modeling.pglnet.convolution import GraphConvolution, adjacency
from triplekit.modeling.pglnet.pruning import AttentionPruning, FixedPruning
from triplekit.modeling.words import Words
from triplekit.processing.trees import build_tree

CONFIG = PGLNetConfig(head_size=12, dropout=0.0)
VARIANTS = [
    {},
    {"preset": "paper"},
    {"preset": "paper_nary"},
    *({"pruning": name} for name in ("full_tree", "k_hop", "no_graph")),
]


def random_case(seed, size):
    torch.manual_seed(seed)
    links = {word: int(torch.randint(max(word, 1), ())) for word in range(size)}
    tree = build_tree(size, links, [range(size // 2, size // 2 + 1), range(size - 1, size)])
    words = Words(torch.randn(1, size, 12), torch.ones(1, size, dtype=torch.bool))
    return words, tree, torch.tensor([tree.parents]), torch.tensor([tree.hops])


@given(st.integers(0, 999), st.integers(2, 9))
def test_pruning_agrees_with_its_definition(seed, size):
    words, tree, parents, hops = random_case(seed, size)
    pruning = AttentionPruning(CONFIG)
    weights = pruning(words, parents, hops)[0].tolist()
    one_hop = FixedPruning(CONFIG.changed(pruning="k_hop"))(words, parents, hops)[0].tolist()
    for head in range(3):
        query, key = (
            f(words.states)[0, :, 4 * head :][:, :4] for f in (pruning.query, pruning.key)
        )
        attention = (query @ key.T / 2).softmax(-1).tolist()
        for word, parent in enumerate(tree.parents):
            farthest = max(tree.hops[word], tree.hops[parent])
            support = (attention[word][parent] + attention[parent][word]) / 2 * size
            expected = 1 if farthest == 0 else min(max(support - 0.5, 0), 1)
            assert weights[head][word] == pytest.approx(expected, abs=1e-5)
            assert one_hop[head][word] == (farthest <= 1)


@given(st.integers(0, 999), st.integers(2, 9))
def test_convolution_agrees_with_a_loop_over_neighbours(seed, size):
    words, tree, parents, _ = random_case(seed, size)
    weights = torch.rand(1, 3, size) * (parents != torch.arange(size))
    convolution, by_head = GraphConvolution(CONFIG), []
    for head in range(3):
        states = list(words.states[0])
        for layer, bias in zip(convolution.weights, convolution.biases, strict=True):
            sums, totals = [layer(state) for state in states], [1.0] * size
            for word, parent in enumerate(tree.parents):
                for one, other in ((word, parent), (parent, word)):
                    sums[one] = sums[one] + weights[0, head, word] * layer(states[other])
                    totals[one] = totals[one] + weights[0, head, word]
            states = [(s / t + bias.weight[head]).relu() for s, t in zip(sums, totals, strict=True)]
        by_head.append(torch.stack(states))
    actual = convolution(words.states, adjacency(weights, parents))[0]
    torch.testing.assert_close(actual, convolution.merge(torch.cat(by_head, -1)))


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_gradients_reach_every_weight_and_so_the_attention(encoder, settings):
    model, processor = new_classifier(encoder, **settings)
    model(**processor(PAIRS)).loss.backward()
    assert [n for n, p in model.named_parameters() if p.grad is None or not p.grad.any()] == []


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_padding_changes_no_result(encoder, settings):
    model, processor = new_classifier(encoder, **settings)
    alone = torch.cat([model.eval()(**processor(each)).logits for each in PAIRS])
    torch.testing.assert_close(model(**processor(PAIRS)).logits, alone)


def test_the_papers_model_learns_and_then_needs_a_tree(encoder, tmp_path):
    trainer = new_trainer(*new_classifier(encoder, "paper"), PAIRS, tmp_path, max_steps=120)
    trainer.train()
    assert trainer.evaluate(PAIRS)["eval_accuracy"] == 1
    with pytest.raises(ValueError, match="needs a dependency tree"):
        trainer.pipeline()("<e1>Orbis</e1> sued <e2>Nova</e2>.")
    assert trainer.pipeline()(trainer.model.config.example)["label"]


def test_the_processor_serves_in_a_users_own_loop(classify):
    inputs = classify.processor([*(each | {"label": None} for each in PAIRS), ""])
    inputs = inputs.to(classify.device)
    results = classify.processor.post_process(classify.model(**inputs), inputs)
    assert [each["label"] for each in results[:-1]] == [each["label"] for each in PAIRS]
    assert results[-1] == []


def test_a_row_without_a_needed_tree_is_named_before_training(encoder, tmp_path):
    tagged = [{"text": "<e1>Orbis</e1> sued <e2>Nova</e2>.", "label": "sued(e1,e2)"}]
    for rows, dev, message in ((PAIRS + tagged, None, "Row 6"), (PAIRS, tagged, "Dev: Row 1")):
        with pytest.raises(ValueError, match=f"{message}.*needs a dependency tree"):
            new_trainer(*new_classifier(encoder, "paper"), rows, tmp_path, dev)


def test_a_directed_label_is_learned_both_ways(encoder, tmp_path):
    tagged = [{"text": "<e1>Orbis</e1> sued <e2>Nova</e2>.", "label": "sued(e1,e2)"}]
    model, processor = new_classifier(encoder)
    examples = new_trainer(model, processor, tagged, tmp_path).train_dataset
    drawn = {model.config.id2label[examples[epoch].label] for epoch in range(40)}
    assert drawn == {"sued(e1,e2)", "sued(e2,e1)"}
