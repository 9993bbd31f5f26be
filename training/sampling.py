"""The order and the content of training examples, fixed by the seed and the epoch alone."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from typing import Any

from torch.utils.data import Dataset, Sampler

Augmentation = Callable[[Any, random.Random], Any]

BATCHES_SORTED_TOGETHER = 20


class Examples(Dataset):
    """Windows, augmented anew in each epoch: index i + epoch * len(self) is window i."""

    def __init__(self, windows: Sequence[Any], augment: Augmentation, seed: int) -> None:
        self.windows, self.augment, self.seed = windows, augment, seed

    def __len__(self) -> int:
        return len(self.windows)

    def __getitem__(self, index: int) -> Any:
        return self.augment(self.windows[index % len(self)], random.Random(f"{self.seed} {index}"))


class LengthSampler(Sampler[int]):
    """Shuffles examples into batches of like length, to spend little on padding.

    The stock length sampler draws from the global generator, so a resumed run would differ. The
    epoch is asked for, because `set_epoch` does not reach a sampler that is sharded and resumed.
    """

    def __init__(self, examples: Examples, batch_size: int, epoch: Callable[[], int]) -> None:
        self.sizes = [window.size for window in examples.windows]
        self.batch_size, self.seed, self.epoch = batch_size, examples.seed, epoch

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[int]:
        epoch = self.epoch()
        generator = random.Random(f"{self.seed} {epoch}")
        order = generator.sample(range(len(self)), len(self))
        whole = len(order) - len(order) % self.batch_size  # the short batch must come last
        groups = batched(order[:whole], self.batch_size * BATCHES_SORTED_TOGETHER, strict=False)
        by_size = (index for group in groups for index in sorted(group, key=self.sizes.__getitem__))
        batches = list(batched(by_size, self.batch_size, strict=True))
        generator.shuffle(batches)
        for batch in [*batches, order[whole:]]:
            yield from (index + epoch * len(self) for index in batch)
