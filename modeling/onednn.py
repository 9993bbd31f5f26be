"""Faster fp32 inference on x86 CPUs, where torch's linear layers take half the speed on offer."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

LEAST_PIECES = 48  # below that, the detour costs more than it saves


def fastest_kernels(weight: Tensor, input_ids: Tensor) -> AbstractContextManager[Any]:
    """A context in which layers with such a weight run on oneDNN, if that can serve them."""
    plain_inference = not (torch.compiler.is_compiling() or torch.is_grad_enabled())
    serves = torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()
    suits = weight.is_cpu and weight.dtype == torch.float32
    if plain_inference and serves and suits and input_ids.numel() >= LEAST_PIECES:
        return _OneDnnLinear()
    return nullcontext()


class _OneDnnLinear(TorchFunctionMode):
    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        plain_linear = function is torch.nn.functional.linear and len(args) == 3 and not types
        # Accelerate turns autocast on inside the model's call, so it cannot be ruled out earlier.
        if plain_linear and not torch.is_autocast_enabled("cpu"):
            return torch.ops.mkldnn._linear_pointwise(*args, "none", [], "")
        return function(*args, **kwargs or {})
