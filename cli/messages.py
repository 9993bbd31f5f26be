"""What the command says besides its results."""

import sys


def report(error: Exception) -> None:
    """Print an error as one line."""
    message = str(error)
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}"
    print(f"triplekit: error: {' '.join(message.split())}", file=sys.stderr)
