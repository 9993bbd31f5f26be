"""A plain table filler in the manner of GPLinker, with random heads: good for timing only."""

from collections.abc import Callable, Iterator
from itertools import batched
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

BATCH_SIZE = 8 * torch.get_num_threads()  # faster than 32 on a CPU
HEAD_SIZE = 64
ENTITIES_PER_TABLE = 3  # heads, and also tails, in an average sentence


class Tables(nn.Linear):
    """Scores every pair of tokens in each of `count` tables."""

    def __init__(self, width: int, count: int) -> None:
        super().__init__(width, count * 2 * HEAD_SIZE)

    def forward(self, states: Tensor) -> Tensor:
        queries, keys = super().forward(states).unflatten(-1, (2, -1, HEAD_SIZE)).unbind(2)
        return torch.einsum("bitd,bjtd->btij", queries, keys)  # (batch, table, token, token)


def table_filling(
    encoder: str, labels: list[str], sample: list[str], triples: int
) -> Callable[[list[Any]], int]:
    """Build a function that extracts triples from sentences, and counts them."""
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model = AutoModel.from_pretrained(encoder, add_pooling_layer=False, dtype=torch.float32).eval()
    width = model.config.hidden_size
    entities, starts, ends = (Tables(width, count) for count in (2, len(labels), len(labels)))

    def encode(texts: list[str]) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        encoded = tokenizer(texts).encodings
        encoded.sort(key=len)
        for batch in batched(encoded, BATCH_SIZE, strict=False):
            for row in batch:
                row.pad(len(batch[-1]), pad_id=tokenizer.pad_token_id)
            ids = torch.tensor([row.ids for row in batch])
            mask = torch.tensor([row.attention_mask for row in batch])
            offsets = torch.tensor([row.offsets for row in batch])
            states = model(ids, attention_mask=mask).last_hidden_state
            in_text = offsets[..., 1] > 0
            valid = (in_text[:, None, :, None] & in_text[:, None, None, :]).triu()
            yield states, entities(states).masked_fill(~valid, -torch.inf), offsets

    def link(states: Tensor, spans: Tensor, offsets: Tensor) -> tuple[Tensor, Tensor]:
        heads, tails = spans[:, 0].nonzero(), spans[:, 1].nonzero()  # rows: sentence, start, end
        i, j = (heads[:, None, 0] == tails[None, :, 0]).nonzero(as_tuple=True)
        (row, h0, h1), (_, t0, t1) = heads[i].T, tails[j].T
        scores = torch.minimum(starts(states)[row, :, h0, t0], ends(states)[row, :, h1, t1])
        bounds = offsets[row, torch.stack([h0, h1, t0, t1]), torch.tensor([[0], [1], [0], [1]])]
        return scores, torch.cat([row[None], bounds]).T  # (pair, relation), (pair, 5)

    with torch.inference_mode():
        batches = list(encode(sample))
        cells = torch.cat([spans.transpose(0, 1).flatten(1) for _, spans, _ in batches], dim=1)
        span_cut = cells.topk(ENTITIES_PER_TABLE * len(sample)).values[:, -1, None, None]
        links = [link(states, spans >= span_cut, offsets)[0] for states, spans, offsets in batches]
        link_cut = torch.cat(links).flatten().topk(triples).values[-1]

    @torch.inference_mode()
    def run(texts: list[str]) -> int:
        found: list[tuple[list[int], str]] = []
        for states, spans, offsets in encode(texts):
            scores, pairs = link(states, spans >= span_cut, offsets)
            pair, relation = (scores >= link_cut).nonzero(as_tuple=True)
            found += zip(pairs[pair].tolist(), [labels[r] for r in relation.tolist()], strict=True)
        return len(found)

    return run
