"""The one error that users see."""


class PlannerError(Exception):
    """Bad input or a failed environment. The message is one line that names the cause."""


def one_line(error: BaseException) -> str:
    """Name somebody else's exception in a line."""
    text = " ".join(str(error).split())
    return f"{type(error).__name__}: {text[:300]}" if text else type(error).__name__
