from itertools import permutations, product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from triplekit.modeling.iped.matching import match
from triplekit.modeling.iped.spans import Pairs, distinct_spans
from triplekit.modeling.words import BiLSTM, Words


@given(st.lists(st.integers(1, 5), min_size=1, max_size=3), st.integers(0, 10**6))
def test_matching_finds_the_cheapest_of_all_assignments(counts, seed):
    costs = torch.rand(len(counts), 5, 5, generator=torch.Generator().manual_seed(seed))
    for cost, count, targets in zip(costs, counts, match(costs, torch.tensor(counts)), strict=True):

        def total(order, cost=cost):
            return sum(cost[block, target].item() for block, target in enumerate(order))

        assert sorted(targets[:count].tolist()) == list(range(count))
        assert total(targets[:count]) == pytest.approx(min(map(total, permutations(range(count)))))


spans = st.tuples(st.integers(0, 3), st.integers(0, 3), st.booleans())


@given(st.lists(st.lists(spans, min_size=6, max_size=6), min_size=1, max_size=3))
def test_distinct_spans_are_the_set_of_live_spans(batch):
    given_spans = torch.tensor(batch)
    ends, mask = distinct_spans(given_spans[..., :2], given_spans[..., 2].bool())
    for sentence, own_ends, own_mask in zip(batch, ends, mask, strict=True):
        expected = sorted({(first, last) for first, last, live in sentence if live})
        assert list(map(tuple, own_ends[own_mask].tolist())) == expected


@given(st.lists(st.integers(0, 4), min_size=1, max_size=4))
def test_pairs_are_the_product_of_the_spans(counts):
    heads, tails = Pairs.among_first(torch.tensor(counts)).select(torch.arange(4).repeat(4, 1))
    expected = [pair for count in counts for pair in product(range(count), repeat=2)]
    assert list(zip(heads.tolist(), tails.tolist(), strict=True)) == expected


def test_the_bilstm_agrees_with_a_packed_one():
    torch.manual_seed(0)
    ours, packed = BiLSTM(8), torch.nn.LSTM(8, 4, batch_first=True, bidirectional=True)
    backwards = {f"{name}_reverse": value for name, value in ours.backwards.state_dict().items()}
    packed.load_state_dict(ours.forwards.state_dict() | backwards)
    states, lengths = torch.randn(3, 6, 8), torch.tensor([6, 3, 1])
    mask = torch.arange(6) < lengths[:, None]
    output, _ = packed(pack_padded_sequence(states, lengths, batch_first=True))
    expected = ours.norm(states + pad_packed_sequence(output, batch_first=True)[0])
    torch.testing.assert_close(ours(Words(states, mask)).states[mask], expected[mask])
