"""Each function here must give the same compiled as in CPython."""

import enum
import functools
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import InitVar, dataclass, field, replace
from typing import NamedTuple, TypedDict, cast

TOTAL = 0
SQUARES = [lambda n=n: n * n for n in range(3)]
FIRST, SECOND = (lambda: 1), (lambda: lambda: 2)


class Shape(ABC):
    made = 0

    def __init__(self, size):
        self.__size = size
        Shape.made += 1

    @property
    def size(self):
        return self.__size

    @size.setter
    def size(self, value):
        self.__size = max(0, value)

    @abstractmethod
    def area(self): ...

    @classmethod
    def unit(cls):
        return cls(1)

    @staticmethod
    def double(n):
        return 2 * n

    @functools.cached_property
    def history(self):
        return [self.size]


class Square(Shape):
    def __init__(self, size=2):
        super().__init__(size + 1)

    def area(self):
        return self.size**2

    def __repr__(self):
        return f"Square({self.size})"


@functools.total_ordering
class Money:
    __slots__ = ("cents",)

    def __init__(self, cents):
        self.cents = cents

    def __add__(self, other):
        return Money(self.cents + getattr(other, "cents", other))

    __radd__ = __add__

    def __eq__(self, other):
        return self.cents == other.cents

    def __lt__(self, other):
        return self.cents < other.cents

    def __hash__(self):
        return self.cents

    def __bool__(self):
        return self.cents > 0


class Board:
    def __init__(self):
        self.cells, self.log = {}, []

    def __getitem__(self, key):
        return self.cells[key]

    def __setitem__(self, key, value):
        self.cells[key] = value

    def __len__(self):
        return len(self.cells)

    def __iter__(self):
        yield from sorted(self.cells)

    def __call__(self, *args, **named):
        return args, named

    def __enter__(self):
        self.log.append("in")
        return self

    def __exit__(self, kind, error, _):
        self.log.append(kind and kind.__name__)
        return kind is KeyError


class Colour(enum.Enum):
    RED = (1, 0)
    BLUE = (0, 1)

    @property
    def other(self):
        return Colour.BLUE if self is Colour.RED else Colour.RED


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Mode(enum.Flag):
    READ = enum.auto()
    WRITE = enum.auto()


class Point(NamedTuple):
    x: int
    y: int = 0

    def moved(self, by):
        return Point(self.x + by, y=self.y)


class Options(TypedDict):
    depth: int


@dataclass(order=True)
class Piece:
    rank: int
    tags: list = field(default_factory=list, compare=False)
    bonus: InitVar[int] = 0

    def __post_init__(self, bonus):
        self.rank += bonus


@dataclass(frozen=True, slots=True)
class Cell:
    row: int
    column: int = 1


class Blocked(ValueError):
    def __init__(self, where):
        super().__init__(f"blocked at {where}")
        self.where = where


def with_defaults(a, b=2, /, c=3, *rest, d, e=5, **named):
    return a, b, c, rest, d, e, named


def case_arguments():
    spread = with_defaults(*[1, 2], *(3, 4), **{"d": 0, "z": 1}, a=9)
    return with_defaults(1, d=4), spread, Board()(1, k=2)


def case_closures_and_globals():
    global TOTAL
    count = 0

    def bump(by=1):
        nonlocal count
        count += by
        return count

    late = [lambda: n for n in range(3)]  # noqa: B023
    TOTAL += bump() + bump(5)
    return TOTAL, count, [f() for f in late + SQUARES], FIRST(), SECOND()()


def case_classes():
    square = Square.unit()
    square.size -= 5
    square.history.append(7)
    square.extra = "later"
    facts = isinstance(square, Shape | int), hasattr(square, "no"), type(square).__name__
    return (
        Square().area(),
        square.history,
        square.extra,
        Shape.made,
        square.double(2),
        facts,
        f"{[square]}",
    )


def case_operators_of_classes():
    money, board = sum([Money(2), Money(3)]) + 1, Board()
    board[2, 1] = board[0, 5] = 4
    board[0, 5] += 1
    orders = money >= Money(6), money <= Money(1), money != Money(6), not Money(0)
    return money.cents, orders, len({Money(1), Money(1)}), list(board), (0, 5) in board, board[0, 5]


def case_enums():
    both = Mode.READ | Mode.WRITE
    named = Colour((0, 1)).name, Colour["RED"].other.value, [each.name for each in Colour]
    numbers = Level.HIGH + 1, [5, 6, 7][Level.LOW], Level(2) == 2, {1: "low"}[Level.LOW]
    return named, numbers, Mode.READ in both, f"{Colour.RED} {Level.LOW}", len(Level)


def case_records():
    x, y = point = Point(1).moved(2)
    pieces = sorted([Piece(3), Piece(1, ["a"], bonus=1), Piece(rank=0)])
    cells = {Cell(1): 1, replace(Cell(1), column=2): 2}
    with suppress(AttributeError):
        Cell(1).row = 2
    shown = repr(pieces[1]), str(point), point._replace(y=4).y, point._asdict()
    return x, y, point == (3, 0), shown, cells[Cell(1, 2)], cast(dict[str, int], Options(depth=1))


def case_exceptions():
    log = []
    for attempt in range(4):
        try:
            try:
                log.append([1, {}, 0, None][attempt] and 1 // (attempt - 2))
                if attempt == 1:
                    raise Blocked((1, 2))
                if attempt == 2:
                    continue
                int("x") if attempt else None
            finally:
                log.append("finally")
        except Blocked as error:
            log.append((str(error), error.where))
        except (KeyError, ValueError):
            break
        else:
            log.append("else")
    return log


def case_with():
    board = Board()
    with board as same, Board():
        same["missing"]
    for _ in range(2):
        with board:
            break
    return board.log


def case_generators():
    def walk(depth):
        if depth:
            yield from walk(depth - 1)
        for i in range(depth):
            yield depth, i

    log = []
    lazy = (log.append(n) or n for n in range(5))
    return list(walk(3)), next(lazy), any(n > 1 for n in lazy), log, next(iter([]), "none")


def case_comprehensions():
    x = [1, 2]
    nested = [[x * y for y in range(x)] for x in x if (last := x)]
    return (
        nested,
        x,
        last,
        {k: v for k, v in zip("ab", x, strict=True)},
        list({n % 5 for n in range(30, 0, -7)}),
    )


def classify(value):
    match value:
        case 0 | None:
            return "nothing"
        case Point(x, y=0) if x > 1:
            return "far"
        case [first, *rest, "end"]:
            return first, rest
        case {"key": str(text)}:
            return text
        case Colour.RED:
            return "red"
        case other:
            return type(other).__name__


def case_match():
    values = 0, None, Point(2), Point(1), (1, 2, 3, "end"), {"key": "v"}, Colour.RED, "end", 1.5
    return [classify(value) for value in values]


def case_assignment():
    first, *middle, (a, b) = [1, 2, 3, (4, 5)]
    items = [0, 1, 2, 3, 4, 5]
    i = 0
    i, items[i] = 2, 9
    items[1:3], items[::3] = [7], ["x", "y"]
    del items[-1], i
    a, b = b, a
    return first, middle, a, b, items, 1 < a <= 5 != b, (a and []) or b


def case_loops():
    found = []
    for i, (a, b) in enumerate(zip(range(9, 0, -4), "abc", strict=False)):
        while a:
            a //= 2
            if a == 2:
                break
        else:
            found.append((i, b))
    for n in {3, 11, 19, 1}:
        found.append(n)
    return found


def case_text():
    name, ratio = "näme", 2 / 3
    methods = " a,b ".strip().split(","), "x-1".rpartition("-"), name.upper()[::-1], "ab" * 2
    return (
        f"{name!r:>8}|{ratio:.2f}|{12:03d}|{(1,)}|{None}",
        "%s=%d" % ("a", 1),  # noqa: UP031
        methods,
        ord(name[1]),
    )


def case_imports_inside():
    import math as maths
    from os import sep

    return maths.gcd(12, 18), sep, 2**70 // 3, -(2**62) - 1, round(2.5), round(2.675, 2)


def case_an_unbound_variable():
    if TOTAL < 0:
        never = 1
    return never


def case_a_failed_assertion():
    assert TOTAL < 0, "not so"


def case_blanks_in_a_string():
    found = []
    for text in "{}", "t{}:{}/", "{{}}{}", "{}}}", "{0}{0}", "{:3}", "{", "", "é{}":
        for values in (), (7,), ("a", -2), (True,), (2.5, None):
            try:
                found.append(text.format(*values))
            except (IndexError, ValueError, TypeError) as error:
                found.append(type(error).__name__)
    return found


def case_keywords_in_any_order():
    def take(a, b=2, c=3, *, d=4, **rest):
        return a, b, c, d, rest

    found = [take(1, d=5, b=6), take(c=7, e=8, a=9), take(1, 2, e=0, d=1, c=2)]
    try:
        take(1, 2, d=3, b=4)
    except TypeError:
        found.append("twice")
    return found


class _Tool:
    @staticmethod
    def double(number):
        return 2 * number


def case_a_static_method_on_several_objects():
    tools = [_Tool(), _Tool(), _Tool]
    setattr(tools[1], "".join(["dou", "ble"]), abs)
    return [tool.double(-3) for tool in tools * 2]
