"""The settings of IPED."""

from typing import Any

from .base import RelationConfig


class IPEDConfig(RelationConfig):
    """Settings of `IPEDForTripleExtraction`. The preset `"paper"` is the model as published.

    Args:
        denoiser: `"chained"` predicts each edge given the one before, and scores every pair of the
            proposed spans. `"parallel"` predicts a block's edges and level independently, as the
            paper does.
        threshold: The lowest score of a returned triple. Training chooses it on dev.
        score_scale: Multiplies the logit of each score. Training calibrates it on dev.
        score_shift: Is added to that logit.
        relations: What is known of each label: `wikidata_id`, `inverse` and `symmetric`.
        biaffine_size: The rank of the factorised biaffine layers.
        num_attention_heads: The heads of the level predictor's cross-attention.
        num_blocks: The blocks of a sentence (the paper's N and D).
        blocks_per_word: A long sentence gets this many blocks a word, if that makes more.
        num_timesteps: The length of the forward process (T).
        sampling_steps: The DDIM steps at inference (sigma).
        signal_scale: Clean coordinates lie between minus and plus this value.
        pure_noise_rate: The share of training blocks that are noised to T, where inference starts.
        temperature: How much the chained denoiser flattens an edge's distribution to sample it.
        wrong_spans: How many of its own wrong spans the chained denoiser pairs up in training.
        head_loss_weight: The weight of the up and down edges in the loss (beta 1).
        tail_loss_weight: The weight of the left and right edges (beta 2).
        level_loss_weight: The weight of the level (beta 3).
        co_attention: `False` adds the sentence's mean to a block in place of co-attention.
        biaffine: `False` adds words to blocks in place of the biaffine product.
        cross_attention: `False` gives the level predictor a mean in place of attention.
        level_diffusion: `False` denoises the edges alone.
    """

    model_type = "iped"
    task = "triple-extraction"
    classes = (
        "configuration.iped.IPEDConfig",
        "modeling.iped.model.IPEDForTripleExtraction",
        "processing.iped.IPEDProcessor",
        "pipelines.extraction.TripleExtractionPipeline",
    )
    presets = {
        "default": {},
        "paper": {
            "denoiser": "parallel",
            "threshold": 0.8,  # phi = 4, as a mean of five probabilities
            "head_size": 1024,
            "biaffine_size": 1024,
            "blocks_per_word": 0.0,
            "sampling_steps": 10,
            "pure_noise_rate": 0.0,
        },
    }

    denoiser: str = "chained"
    threshold: float = 0.5
    score_scale: float = 1.0
    score_shift: float = 0.0
    relations: dict[str, dict[str, Any]] | None = None
    biaffine_size: int = 128
    num_attention_heads: int = 4

    num_blocks: int = 30
    blocks_per_word: float = 1.5
    num_timesteps: int = 1000
    sampling_steps: int = 1
    signal_scale: float = 2.0
    pure_noise_rate: float = 0.5
    temperature: float = 2.0
    wrong_spans: int = 4

    head_loss_weight: float = 1.0
    tail_loss_weight: float = 1.0
    level_loss_weight: float = 1.0

    co_attention: bool = True
    biaffine: bool = True
    cross_attention: bool = True
    level_diffusion: bool = True

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        if self.relations:
            self.relations = {r: info for r, info in self.relations.items() if r in self.label2id}
        if self.denoiser not in ("chained", "parallel"):
            raise ValueError(f"denoiser must be 'chained' or 'parallel', not {self.denoiser!r}.")
        if self.num_attention_heads < 1 or self.head_size % (2 * self.num_attention_heads):
            raise ValueError("head_size must be a multiple of twice num_attention_heads.")
        if not 1 <= self.sampling_steps <= self.num_timesteps:
            raise ValueError("sampling_steps must lie between 1 and num_timesteps.")
        if self.num_blocks < 1 or self.wrong_spans < 1:
            raise ValueError("num_blocks and wrong_spans must be at least 1.")

    @property
    def example(self) -> str:
        """An input for the model card."""
        return "Marie Curie was born in Warsaw."
