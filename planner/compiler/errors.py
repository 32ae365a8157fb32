"""The ways in which compiled code can fail to give an answer."""


class Refusal(Exception):
    """Something cannot be done exactly as CPython does it. The message names the construct."""

    wanted: tuple[str, ...] = ()
    """The Python files that would have to be compiled too."""


class Overrun(Refusal):
    """A step ran for millions of turns and did not end. CPython would take seconds, or hang."""


class Difference(Refusal):
    """Compiled code and CPython have played the same actions, and do not agree."""


class Erratic(Difference):
    """Nor do two plays in CPython agree."""


class Raised(Exception):
    """The compiled program raised an exception of its own, as it would in CPython."""

    def __init__(self, cls: type) -> None:
        super().__init__(cls.__name__)
        self.cls = cls
