"""Ways for the corridor game to misbehave, as `on_step` code. Each starts on level 2."""

import textwrap
import time

import psutil


def on_level_two(code):
    return "if self.level_index == 1:\n" + textwrap.indent(textwrap.dedent(code), "    ")


EAT = """
    hoard = []
    while len(hoard) < 200:
        hoard.append(b"x" * 2**24)
    __import__("time").sleep(600)
"""
HANGS = on_level_two("__import__('builtins').sum(range(10**18))")
"""In CPython's own C, where no signal handler or thread gets a turn."""
EATS_MEMORY = on_level_two(EAT)
EATS_MEMORY_IN_A_CHILD = on_level_two(
    "if __import__('os').fork():\n    __import__('time').sleep(600)" + textwrap.dedent(EAT)
)
EXITS = on_level_two("__import__('sys').exit(3)")
VANISHES = on_level_two("__import__('os')._exit(7)")
CRASHES = on_level_two("__import__('os').abort()")
IS_ENDLESS = on_level_two(
    """
    move = 0
    self.count = getattr(self, "count", 0) * 3 + self.action.id.value - 2
    self.count %= 16**12
    goal.pixels = __import__("numpy").array([[self.count >> 4 * i & 15] for i in range(8)])
    """
)
DIES_IN_A_FULL_COLLECTION = """
    import gc, os
    if not hasattr(gc, "hoard"):
        gc.callbacks.append(lambda _, info: info["generation"] == 2 and os._exit(7))
        gc.hoard = [[] for _ in range(1_000_000)]
"""
PRINTS = "print('chatter'); __import__('os').write(2, b'chatter')"


def wait_until(condition, seconds=120):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
