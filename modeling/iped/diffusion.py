"""The diffusion process over block coordinates. It knows nothing of the network.

All of it is computed in fp32 from two numbers: half precision cannot tell late words apart, and a
stored schedule would not survive `from_pretrained`.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

from torch import Tensor

COSINE_OFFSET = 0.008


@dataclass(frozen=True)
class BlockDiffusion:
    """A cosine noise schedule with DDIM sampling. Blocks are [B, N, 5], timesteps [B, N]."""

    num_timesteps: int
    scale: float

    def alpha_bar(self, timesteps: Tensor) -> Tensor:
        """The share of signal left, from 1 at timestep 0 to 0 at T: [B, N, 1]."""
        quarter_turn = math.pi / 2 / (1 + COSINE_OFFSET)
        angle = (timesteps[..., None] / self.num_timesteps + COSINE_OFFSET) * quarter_turn
        return (angle.cos() / math.cos(COSINE_OFFSET * quarter_turn)).square().clamp(max=1)

    def add_noise(self, clean: Tensor, noise: Tensor, timesteps: Tensor) -> Tensor:
        """The forward process (eq. 2)."""
        alpha_bar = self.alpha_bar(timesteps)
        return alpha_bar.sqrt() * clean + (1 - alpha_bar).sqrt() * noise

    def step(self, noisy: Tensor, clean: Tensor, now: Tensor, then: Tensor) -> Tensor:
        """One DDIM step from timestep `now` to `then`, towards the predicted blocks (eq. 3)."""
        alpha_bar = self.alpha_bar(now)
        noise = (noisy - alpha_bar.sqrt() * clean) / (1 - alpha_bar).sqrt()
        return self.add_noise(clean, noise, then)

    def schedule(self, steps: int) -> list[tuple[int, int]]:
        """The evenly spaced (now, then) timesteps that lead from T to 0."""
        return list(pairwise(self.num_timesteps * left // steps for left in range(steps, -1, -1)))

    def log_likelihood(self, noisy: Tensor, clean: Tensor, timesteps: Tensor) -> Tensor:
        """The log-density of `noisy` given `clean` (eq. 1), up to a constant."""
        alpha_bar = self.alpha_bar(timesteps)
        return -(noisy - alpha_bar.sqrt() * clean).square() / (2 * (1 - alpha_bar))

    def to_coordinates(self, indices: Tensor, sizes: Tensor) -> Tensor:
        """Map each index to the centre of its cell, of `sizes` cells from -scale to scale."""
        return ((2 * indices + 1) / sizes - 1) * self.scale

    def to_indices(self, coordinates: Tensor, sizes: Tensor) -> Tensor:
        """Map each coordinate to the nearest cell."""
        indices = ((coordinates / self.scale + 1) / 2 * sizes).long()
        return indices.clamp(min=0).minimum(sizes - 1)
