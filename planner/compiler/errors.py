"""The two ways in which compiled code can fail to give an answer."""


class Refusal(Exception):
    """Something cannot be done exactly as CPython does it. The message names the construct."""


class Overrun(Refusal):
    """A step did not end, or filled the heap. CPython would hang on it, or fill the memory."""


class Raised(Exception):
    """The compiled program raised an exception of its own, as it would in CPython."""

    def __init__(self, cls: type) -> None:
        super().__init__(cls.__name__)
        self.cls = cls
