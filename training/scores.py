"""Precision, recall and F1 from counts."""


def precision_recall_f1(correct: int, predicted: int, gold: int) -> dict[str, float]:
    """The three scores, from 0 to 1, with the counts behind them."""
    return {
        "precision": correct / predicted if predicted else 0.0,
        "recall": correct / gold if gold else 0.0,
        "f1": 2 * correct / (predicted + gold) if correct else 0.0,
        "correct": correct,
        "predicted": predicted,
        "gold": gold,
    }
