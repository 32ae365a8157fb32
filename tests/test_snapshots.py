import gc
import random
import sys
import tracemalloc
import weakref
from collections import OrderedDict, defaultdict, deque

import numpy as np
import pytest

from planner.worlds.simulator import snapshots
from planner.worlds.simulator.snapshots import Heap


class Box:
    shared = 0


class Slotted:
    __slots__ = ("first", "second")


def heap_of(*roots):
    return Heap(roots, __name__, ())


def counter():
    count = 0

    def bump(by):
        nonlocal count
        count += by
        return count

    return bump


def view_of_hidden_array():
    return np.rot90(np.zeros((3, 4), np.int8))[1:]


def half_used_gauss():
    rng = random.Random(1)
    rng.gauss()
    return rng


CHANGES = {
    "list": (lambda: [1], lambda x: x.append(2), list),
    "equal value": (lambda: [1], lambda x: x.__setitem__(0, True), repr),
    "renamed key": (lambda: {"a": 1}, lambda x: x.update(b=x.pop("a")), dict),
    "key order": (lambda: OrderedDict(a=0, b=0), lambda x: x.move_to_end("a"), list),
    "defaultdict": (lambda: defaultdict(list), lambda x: x[1].append(2), repr),
    "set": (lambda: {1}, lambda x: x.add(2), set),
    "deque": (lambda: deque([1, 2], 2), lambda x: x.append(3), list),
    "bytearray": (lambda: bytearray(2), lambda x: x.append(1), bytes),
    "item moved": (lambda: [[1], []], lambda x: x[1].append(x[0].pop()), repr),
    "in a tuple": (lambda: (([],),), lambda x: x[0][0].append(1), repr),
    "attribute": (Box, lambda x: setattr(x, "new", 1), lambda x: dict(vars(x))),
    "slot": (Slotted, lambda x: setattr(x, "second", 1), lambda x: hasattr(x, "second")),
    "closure": (counter, lambda x: x(1), lambda x: x(0)),
    "bound method": (lambda: [].append, lambda x: x(1), lambda x: list(x.__self__)),
    "array": (lambda: np.zeros((2, 3), order="F"), lambda x: x.fill(1), np.ndarray.tolist),
    "view": (view_of_hidden_array, lambda x: x.fill(1), np.ndarray.tolist),
    "objects": (lambda: np.array([[], None], object), lambda x: x[0].append(1), repr),
    "Random": (lambda: random.Random(1), lambda x: x.random(), lambda x: x.getstate()),
    "gauss": (half_used_gauss, lambda x: x.gauss(), lambda x: x.getstate()),
    "RandomState": (
        lambda: np.random.RandomState(1),
        lambda x: x.normal(),
        lambda x: x.get_state()[2:],
    ),
    "transposed": (
        lambda: np.zeros((2, 3, 4), np.int8).transpose(1, 0, 2).copy("K"),
        lambda x: x.__setitem__((2, 0, 3), 1),
        np.ndarray.tolist,
    ),
    "Generator": (
        lambda: np.random.default_rng(1),
        lambda x: x.random(),
        lambda x: x.bit_generator.state,
    ),
}


@pytest.mark.parametrize("young", [False, True])
@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_undone_and_redone_in_place(name, young):
    make, change, read = CHANGES[name]
    holder = [] if young else [make()]
    heap = heap_of(holder)
    if young:
        holder.append(make())
    item = holder[0]
    before, first = read(item), heap.save()
    change(item)
    after, second = read(item), heap.save()
    assert before != after
    heap.load(first)
    assert holder[0] is item and read(item) == before
    heap.load(second)
    assert read(item) == after


def test_class_attributes_are_state():
    heap = heap_of(Box)
    Box.shared, Box.added = 1, 2
    heap.load(heap.start)
    assert Box.shared == 0 and not hasattr(Box, "added")


@pytest.mark.parametrize("seed", range(10))
def test_any_snapshot_comes_back_after_random_edits(seed, monkeypatch):
    monkeypatch.setattr(snapshots, "SLACK", 12)
    rng = random.Random(seed)
    root = [[] for _ in range(4)]

    def lists():
        found = [root]
        for item in found:
            found += [x for x in item if isinstance(x, list) and all(x is not y for y in found)]
        return found

    def picture():
        return [(id(x), [id(y) if isinstance(y, list) else y for y in x]) for x in lists()]

    heap = heap_of(root)
    saved = [(heap.start, picture())]
    for _ in range(300):
        for _ in range(3):
            target = rng.choice(lists())
            if target and rng.random() < 0.3:
                target.pop(rng.randrange(len(target)))
            else:
                target.append(rng.choice([[], [[]], rng.randrange(3), rng.choice(lists())]))
        if rng.random() < 0.6:
            saved.append((heap.save(), picture()))
        if rng.random() < 0.5:
            snapshot, expected = rng.choice(saved[-5:] if rng.random() < 0.8 else saved)
            heap.load(snapshot)
            assert picture() == expected


@pytest.mark.parametrize("make", [lambda: np.zeros(5000), lambda: [[] for _ in range(100)]])
def test_getsizeof_tells_roughly_what_a_snapshot_costs(make):
    holder = [None]
    heap = heap_of(holder)
    tracemalloc.start()
    kept = []
    for _ in range(20):
        holder[0] = make()
        kept.append(heap.save())
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert used / 2 < sum(map(sys.getsizeof, kept)) < used * 3


def test_what_only_dropped_snapshots_hold_is_freed(monkeypatch):
    monkeypatch.setattr(snapshots, "SLACK", 12)
    holder = [None]
    heap = heap_of(holder)
    made = []
    for _ in range(500):
        holder[0] = Box()
        made.append(weakref.ref(holder[0]))
        heap.save()
    gc.collect()
    assert sum(ref() is not None for ref in made) < 50
