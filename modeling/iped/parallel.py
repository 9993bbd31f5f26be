"""The paper's denoiser: a block's four edges and its level are predicted independently."""

import torch
from torch import Tensor
from torch.nn import functional

from ...configuration.iped import IPEDConfig
from ..words import IMPOSSIBLE, Words, take
from .denoiser import Denoiser, Found, count_gold, first_n, repeat_gold
from .matching import match
from .predictors import LevelPredictor

BLOCKS_PER_FIXED_LEVEL = 3


class ParallelDenoiser(Denoiser):
    """Level K stands for no relation, so that a sentence can be empty.

    Without level diffusion, a block stays on the level where it starts, or says no relation.
    """

    def __init__(self, config: IPEDConfig) -> None:
        super().__init__(config)
        self.level_predictor = LevelPredictor(config, config.biaffine_size, config.num_labels + 1)

    def forward(self, words: Words, blocks: Tensor, timesteps: Tensor) -> list[Tensor]:
        """Log-probabilities of the clean block: four of [B, N, L] and one of [B, N, K + 1]."""
        edges, levels = self.block_encoder(words, blocks, timesteps)
        if not self.config.level_diffusion:
            edges = edges + levels  # the block must know which table it is in
        padding = ~words.mask[:, None, :, None]
        logits, pooled = [], []
        for predictor in self.edge_predictors:
            edge_logits, features = predictor(words, edges)
            logits.append(edge_logits)
            pooled.append(features.masked_fill(padding, IMPOSSIBLE).amax(2))

        memory = torch.stack(pooled, 2).flatten(0, 1)  # [B * N, 4, rank]: a block's own edges
        present = torch.ones_like(memory[..., 0], dtype=torch.bool)
        level_logits = self.level_predictor(
            levels.flatten(0, 1), present[:, :1], Words(memory, present)
        ).unflatten(0, blocks.shape[:2])
        if not self.config.level_diffusion:
            allowed = functional.one_hot(blocks[..., 4], level_logits.shape[-1]).bool()
            allowed[..., -1] = True
            level_logits = level_logits.masked_fill(~allowed, IMPOSSIBLE)
        return [part.log_softmax(-1) for part in (*logits, level_logits)]

    def loss(
        self, words: Words, gold: Tensor, complete: Tensor, noise: Tensor, timesteps: Tensor
    ) -> Tensor:
        sizes, num_blocks = self.sizes(words), noise.shape[1]
        counts = self.count_blocks(words.lengths, gold)
        targets = repeat_gold(gold, num_blocks)
        from_gold = first_n(count_gold(gold), num_blocks)
        clean = self.diffusion.to_coordinates(targets, sizes)
        noisy = self.diffusion.add_noise(clean, noise[..., :5], timesteps)
        # The other blocks are Gaussian, and a Gaussian block stays one under noise.
        blocks = self.diffusion.to_indices(noisy.where(from_gold[..., None], noise[..., :5]), sizes)
        if not self.config.level_diffusion:
            any_level = (torch.special.ndtr(noise[..., 4]) * (sizes[..., 4] - 1)).round().long()
            blocks[..., 4] = targets[..., 4].where(from_gold, any_level)

        log_probs = self(words, blocks, timesteps)
        choices = targets[:, None].expand(-1, num_blocks, -1, -1)  # [B, N blocks, N targets, 5]
        losses = -torch.stack([p.gather(2, choices[..., i]) for i, p in enumerate(log_probs)], -1)
        costs = self.edge_loss(losses[..., :4]) + self.config.level_loss_weight * losses[..., 4]
        matched = match(costs, counts)

        has_target = from_gold[:, :1]
        if not self.config.level_diffusion:
            has_target = has_target & (take(targets, matched)[..., 4] == blocks[..., 4])
        no_relation = -self.config.level_loss_weight * log_probs[4][..., -1]
        no_relation = no_relation * complete.all(-1, keepdim=True)
        per_block = costs.gather(2, matched[..., None])[..., 0].where(has_target, no_relation)
        return (per_block * first_n(counts, num_blocks)).sum(-1) / counts

    def predict(self, words: Words, noise: Tensor, threshold: Tensor) -> Found:
        sizes, noisy, num_labels = self.sizes(words), noise[..., :5], self.config.num_labels
        for now, then in self.diffusion.schedule(self.config.sampling_steps):
            timesteps = torch.full_like(noisy[..., 0], now)
            blocks = self.diffusion.to_indices(noisy, sizes)
            if not self.config.level_diffusion:
                blocks[..., 4] = torch.arange(noise.shape[1], device=noise.device) % num_labels
            *edges, levels = self(words, blocks, timesteps)
            best = [part.max(-1) for part in (*edges, levels[..., :-1])]
            blocks = torch.stack([part.indices for part in best], -1)
            clean = self.diffusion.to_coordinates(blocks, sizes)
            noisy = self.diffusion.step(noisy, clean, timesteps, torch.full_like(timesteps, then))

        scores = torch.stack([part.values for part in best]).exp().mean(0)
        kept = (
            first_n(self.count_blocks(words.lengths), noise.shape[1])
            & (scores >= threshold)
            & (levels.argmax(-1) < num_labels)
            & (blocks[..., 0] <= blocks[..., 1])
            & (blocks[..., 2] <= blocks[..., 3])
        )
        return Found(kept.nonzero()[:, 0], blocks[kept], scores[kept])

    def count_blocks(self, lengths: Tensor, gold: Tensor | None = None) -> Tensor:
        counts = super().count_blocks(lengths, gold)
        if self.config.level_diffusion:
            return counts
        return counts.clamp(min=BLOCKS_PER_FIXED_LEVEL * self.config.num_labels)
