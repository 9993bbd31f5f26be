"""The optimal match between predicted and gold blocks (section 3.3.3)."""

import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor


def match(costs: Tensor, counts: Tensor) -> Tensor:
    """Give each block a target of its own, at the least total cost: [B, N, N] -> [B, N].

    Only a sentence's first `counts` blocks and targets take part. The paper names Hopcroft-Karp,
    which ignores costs, so this solves the assignment problem instead.
    """
    targets = torch.zeros(costs.shape[:2], dtype=torch.long)
    for row, cost, count in zip(targets, costs.detach().cpu(), counts.tolist(), strict=True):
        finite = cost[:count, :count].nan_to_num()  # fp16 training overflows now and then
        row[:count] = torch.from_numpy(linear_sum_assignment(finite.numpy())[1])
    return targets.to(costs.device)
