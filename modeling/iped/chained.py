"""The default denoiser: blocks propose spans edge by edge, and every pair of spans is scored."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...configuration.iped import IPEDConfig
from ..words import IMPOSSIBLE, Words, take
from .denoiser import Denoiser, Found, count_gold, first_n, repeat_gold
from .noise import sample
from .spans import MAX_DISTANCE, Pairs, PairScorer, SpanEncoder, distance_ids, distinct_spans

NEARLY_COMPLETE = 0.9  # of the relations


class ChainedDenoiser(Denoiser):
    """Each edge is predicted given those before it, so a block cannot mix two triples."""

    def __init__(self, config: IPEDConfig) -> None:
        super().__init__(config)
        size = config.head_size
        self.links = nn.ModuleList(nn.Linear(size, size) for _ in range(3))
        self.distance_bias = nn.Embedding(2 * MAX_DISTANCE + 1, 3)
        self.span_encoder = SpanEncoder(config)
        self.pair_scorer = PairScorer(config)

    def loss(
        self, words: Words, gold: Tensor, complete: Tensor, noise: Tensor, timesteps: Tensor
    ) -> Tensor:
        counts, has_gold = self.count_blocks(words.lengths, gold), count_gold(gold) > 0
        live = first_n(counts, noise.shape[1])
        targets = repeat_gold(gold, noise.shape[1])
        clean = self.diffusion.to_coordinates(targets, self.sizes(words))
        noisy = self.diffusion.add_noise(clean, noise[..., :5], timesteps)
        state, evidence = self._read_blocks(words, noisy, timesteps)

        _, logits = self._chain(words, state, evidence, noise, forced=targets)
        losses = -logits.log_softmax(-1).gather(-1, targets[..., :4, None])[..., 0]
        edge_loss = (self.edge_loss(losses) * live).sum(-1) / counts * has_gold
        with torch.no_grad():
            proposed, _ = self._chain(words, state, evidence, noise)
        level_loss = self._level_loss(words, gold, complete, proposed, live)
        return edge_loss + self.config.level_loss_weight * level_loss

    def predict(self, words: Words, noise: Tensor, threshold: Tensor) -> Found:
        counts, noisy, proposals = self.count_blocks(words.lengths), noise[..., :5], []
        for now, then in self.diffusion.schedule(self.config.sampling_steps):
            timesteps = torch.full_like(noisy[..., 0], now)
            edges, _ = self._chain(words, *self._read_blocks(words, noisy, timesteps), noise)
            proposals.append(edges)
            if then > 0:
                blocks = torch.cat([edges, self._best_levels(words, edges)], -1)
                clean = self.diffusion.to_coordinates(blocks, self.sizes(words))
                earlier = torch.full_like(timesteps, then)
                noisy = self.diffusion.step(noisy, clean, timesteps, earlier)

        live = first_n(counts, noise.shape[1]).repeat(1, len(proposals))
        ends, mask = _spans_of(torch.cat(proposals, 1), live)
        spans = self.span_encoder(words, ends)
        # A triple scores no more than its entities do, so weaker spans need no pairing.
        strong = mask & (spans.logits.sigmoid() >= threshold)
        # One is always paired, as ONNX Runtime cannot reshape empty tensors.
        counts = strong.sum(-1).minimum(words.lengths.maximum(counts)).clamp(min=1)
        spans = spans.top(spans.logits.masked_fill(~mask, IMPOSSIBLE), counts)
        pairs = Pairs.among_first(counts)
        cap = torch.minimum(*pairs.select(spans.logits))
        scores = self.pair_scorer(words, spans, pairs).minimum(cap[:, None]).sigmoid()

        kept, levels = (scores >= threshold).nonzero(as_tuple=True)
        edges = torch.cat(pairs.select(spans.ends), -1)[kept]
        blocks = torch.cat([edges, levels[:, None]], -1)
        return Found(pairs.mask.nonzero()[kept, 0], blocks, scores[kept, levels])

    def _read_blocks(self, words: Words, noisy: Tensor, timesteps: Tensor) -> tuple[Tensor, Tensor]:
        """The blocks' states [B, N, d], and their coordinates' evidence on edges [B, N, 4, L]."""
        sizes = self.sizes(words)
        blocks = self.diffusion.to_indices(noisy, sizes)
        if not self.config.level_diffusion:
            blocks[..., 4] = 0
        edges, levels = self.block_encoder(words, blocks, timesteps)
        cells = self.diffusion.to_coordinates(words.positions, sizes[..., :1, None])
        evidence = self.diffusion.log_likelihood(noisy[..., :4, None], cells, timesteps[..., None])
        return edges + levels, evidence.clamp(min=IMPOSSIBLE / 10)

    def _chain(
        self,
        words: Words,
        state: Tensor,
        evidence: Tensor,
        noise: Tensor,
        forced: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The edges [B, N, 4], forced or else sampled, and their logits [B, N, 4, L]."""
        edges: list[Tensor] = []
        all_logits = []
        for index, predictor in enumerate(self.edge_predictors):
            logits = evidence[:, :, index]
            if edges:
                state = state + self.links[index - 1](take(words.states, edges[-1]))
                distances = words.positions - edges[-1][..., None]
                logits = logits + self.distance_bias.weight[:, index - 1][distance_ids(distances)]
                if index % 2:  # a span's end never precedes its start
                    logits = logits.masked_fill(distances < 0, IMPOSSIBLE)
            logits = logits + predictor.logits(words, functional.gelu(state))
            all_logits.append(logits)
            if forced is None:
                edges.append(sample(logits / self.config.temperature, noise[..., 5 + index]))
            else:
                edges.append(forced[..., index])
        return torch.stack(edges, -1), torch.stack(all_logits, 2)

    def _best_levels(self, words: Words, edges: Tensor) -> Tensor:
        """The likeliest relation between each block's own spans: [B, N, 4] -> [B, N, 1]."""
        spans = self.span_encoder(words, edges.unflatten(-1, (2, 2)).flatten(1, 2))
        heads = 2 * torch.arange(edges.shape[1], device=edges.device).expand(edges.shape[:2])
        pairs = Pairs(heads, heads + 1, torch.ones_like(heads, dtype=torch.bool))
        return self.pair_scorer(words, spans, pairs).argmax(-1).view(*heads.shape, 1)

    def _level_loss(
        self, words: Words, gold: Tensor, complete: Tensor, proposed: Tensor, live: Tensor
    ) -> Tensor:
        """Tell the entities from the model's wrong spans, and name the relations of their pairs."""
        is_gold = gold[..., 0] >= 0
        edges = torch.cat([gold[..., :4], proposed], 1)
        ends, mask = _spans_of(edges, torch.cat([is_gold, live], 1))
        spans = self.span_encoder(words, ends)
        is_entity = (_equal(gold[..., :2], ends) | _equal(gold[..., 2:4], ends)).any(1) & mask
        # Where labels are partial, a span that no triple lists may yet be an entity.
        known = is_entity | mask & (complete.float().mean(-1, keepdim=True) > NEARLY_COMPLETE)
        entity_loss = functional.binary_cross_entropy_with_logits(
            spans.logits, is_entity.float(), known.float(), reduction="none"
        )

        counts = (is_entity.sum(-1) + self.config.wrong_spans).minimum(mask.sum(-1))
        priority = spans.logits.masked_fill(is_entity, -IMPOSSIBLE).masked_fill(~mask, IMPOSSIBLE)
        spans, pairs = spans.top(priority, counts), Pairs.among_first(counts)
        logits = self.pair_scorer(words, spans, pairs)

        heads = _equal(gold[..., :2], spans.ends).byte().argmax(-1)
        tails = _equal(gold[..., 2:4], spans.ends).byte().argmax(-1)
        first_pair = counts.square().cumsum(0) - counts.square()
        gold_pairs = first_pair[:, None] + heads * counts[:, None] + tails
        holds = torch.zeros_like(logits, dtype=torch.bool)
        holds[gold_pairs[is_gold], gold[..., 4][is_gold]] = True
        pair_loss = logits.new_zeros(pairs.mask.shape)
        fails = ~holds & complete.repeat_interleave(counts.square(), 0, output_size=len(logits))
        pair_loss[pairs.mask] = _multi_label_loss(logits, holds, fails)
        return entity_loss.sum(-1) + pair_loss.sum(-1)


def _spans_of(edges: Tensor, live: Tensor) -> tuple[Tensor, Tensor]:
    """The distinct heads and tails of the live blocks."""
    ends = torch.cat([edges[..., :2], edges[..., 2:]], 1)
    return distinct_spans(ends, live.repeat(1, 2))


def _equal(some: Tensor, others: Tensor) -> Tensor:
    """Which spans are the same: [B, M, 2], [B, S, 2] -> [B, M, S]."""
    return (some[:, :, None] == others[:, None]).all(-1)


def _multi_label_loss(logits: Tensor, holds: Tensor, fails: Tensor) -> Tensor:
    """log(1 + sum of e^s over false labels) + log(1 + sum of e^-s over true ones): [Q]."""
    false, true = logits.masked_fill(~fails, IMPOSSIBLE), (-logits).masked_fill(~holds, IMPOSSIBLE)
    return functional.softplus(false.logsumexp(-1)) + functional.softplus(true.logsumexp(-1))
