"""Platt scaling, so that of the triples scored 0.9, nine in ten are right."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, logit

FEWEST_OF_EACH = 50


def fit_calibration(judged: Sequence[tuple[float, bool]]) -> tuple[float, float]:
    """The scale and shift of the logits that best fit these scores to whether they were right.

    Too few right ones or wrong ones leave the scores as they are.
    """
    signs = np.array([1 if right else -1 for _, right in judged])
    if min((signs > 0).sum(), (signs < 0).sum()) < FEWEST_OF_EACH:
        return 1.0, 0.0
    logits = logit(np.clip([score for score, _ in judged], 1e-5, 1 - 1e-5))

    def loss(parameters: np.ndarray) -> float:
        return -log_expit(signs * (parameters[0] * logits + parameters[1])).mean()

    scale, shift = minimize(loss, [1.0, 0.0], bounds=[(0.1, 10), (-10, 10)]).x
    return round(float(scale), 4), round(float(shift), 4)
