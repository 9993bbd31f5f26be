"""IPED as a transformers model."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers.utils import ModelOutput

from ...configuration.iped import IPEDConfig
from ..base import RelationModel
from ..words import BiLSTM, WordPooler, Words
from .chained import ChainedDenoiser
from .denoiser import greatest
from .noise import NOISE_SIZE, fixed_noise
from .parallel import ParallelDenoiser

DENOISERS = {"chained": ChainedDenoiser, "parallel": ParallelDenoiser}


@dataclass
class IPEDOutput(ModelOutput):
    """The loss if labels were given, and otherwise the F blocks found in the whole batch.

    Args:
        loss: The mean loss of a window.
        windows: Each block's place in the batch, [F].
        blocks: Its up, down, left and right edges, as words of the window, and its level, [F, 5].
        scores: Its score, from 0 to 1, [F].
    """

    loss: Tensor | None = None
    windows: Tensor | None = None
    blocks: Tensor | None = None
    scores: Tensor | None = None


class IPEDForTripleExtraction(RelationModel):
    """Finds triples. `IPEDProcessor` makes its input and reads its output."""

    config_class = IPEDConfig
    output_class = IPEDOutput
    label_layers = (
        "denoiser.block_encoder.levels.",
        "denoiser.level_predictor.perceptron.4.",
        "denoiser.pair_scorer.level_predictor.perceptron.4.",
    )

    def __init__(self, config: IPEDConfig) -> None:
        super().__init__(config)
        encoder_size = config.encoder_config.hidden_size
        self.word_pooler = WordPooler(encoder_size, config.head_size, config.dropout)
        self.lstm = BiLSTM(config.head_size)
        self.denoiser = DENOISERS[config.denoiser](config)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_pieces: Tensor,
        word_shapes: Tensor,
        word_mask: Tensor,
        labels: Tensor | None = None,
        complete: Tensor | None = None,
        noise: Tensor | None = None,
        timesteps: Tensor | None = None,
        threshold: float | Tensor | None = None,
    ) -> IPEDOutput:
        """Compute the loss on `labels`, or without them find the blocks.

        Args:
            input_ids: The windows' pieces, [B, pieces].
            attention_mask: Which pieces are not padding, [B, pieces].
            word_pieces: The places of each word's first and last piece, [B, L, 2].
            word_shapes: Each word's capitalisation, [B, L].
            word_mask: Which words are not padding, [B, L].
            labels: The gold blocks, padded with -1, [B, M, 5].
            complete: The relations of which `labels` lists every block, [B, K]. By default all.
            noise: Gaussian values, [B, N, 9]. By default random for the loss, and otherwise fixed.
            timesteps: How far each block is noised for the loss, [B, N]. By default random.
            threshold: The lowest score to return. By default the config's.
        """
        if input_ids.shape[0] == 0:  # blank texts have no window
            none = input_ids.new_zeros(0)
            return IPEDOutput(windows=none, blocks=none.view(0, 5), scores=none.float())
        pieces = self.encode(input_ids, attention_mask)
        words = self.lstm(Words(self.word_pooler(pieces, word_pieces, word_shapes), word_mask))

        if labels is not None:
            if noise is None:
                num_blocks = greatest(self.denoiser.count_blocks(words.lengths, labels))
                noise = torch.randn(len(labels), num_blocks, NOISE_SIZE, device=labels.device)
            if timesteps is None:
                timesteps = self.denoiser.draw_timesteps(noise)
            if complete is None:
                complete = word_mask.new_ones(len(labels), self.config.num_labels)
            losses = self.denoiser.loss(words, labels, complete, noise, timesteps)
            return IPEDOutput(loss=losses.mean())

        given = self.with_defaults(word_mask=word_mask, noise=noise, threshold=threshold)
        scale, shift = self.config.score_scale, self.config.score_shift
        uncalibrated = ((given["threshold"].logit() - shift) / scale).sigmoid()
        windows, blocks, scores = self.denoiser.predict(words, given["noise"], uncalibrated)
        scores = (scale * scores.logit() + shift).sigmoid()
        return IPEDOutput(windows=windows, blocks=blocks, scores=scores)

    def with_defaults(self, **inputs: Any) -> dict[str, Tensor]:
        mask, noise, threshold = inputs["word_mask"], inputs.get("noise"), inputs.get("threshold")
        if noise is None:
            num_blocks = greatest(self.denoiser.count_blocks(mask.sum(-1)))
            noise = fixed_noise(num_blocks, mask.device).expand(len(mask), -1, -1)
        threshold = torch.as_tensor(self.config.threshold if threshold is None else threshold)
        return inputs | {"noise": noise, "threshold": threshold.float()}
