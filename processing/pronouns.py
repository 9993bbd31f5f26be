"""Pronouns, which point at an entity and name none."""

_PRONOUNS = frozenset(
    """
    i me my mine myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what that this these those there here
    """.split()  # noqa: SIM905
)


def is_pronoun(text: str) -> bool:
    """Whether `text` is an English pronoun. `US`, `IT` and `WHO` are names."""
    return text.lower() in _PRONOUNS and (len(text) == 1 or not text.isupper())
