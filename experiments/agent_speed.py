"""The docs' random agent through `play --agent`, beside the same agent on the toolkit.

    python experiments/agent_speed.py GAMES_DIR [GAME...] [--actions 5000]

Figures are CPU seconds on one core, with the games built. Ours include starting the game and
saving the play, and leave out the toolkit's confirmation. The scorecards must be equal. Both
begin by loading the game into the toolkit, which the second ratio leaves out.
"""

import argparse
import gc
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from planner import Status
from planner.results.verify import scorecard_of
from planner.runs.agents import playing
from planner.runs.agents.loading import load_agent
from planner.runs.play import Rules
from planner.worlds.catalog.lookup import open_catalog
from planner.worlds.competition import CompetitionSession
from planner.worlds.simulator.compiled import build_game, load_library
from planner.worlds.simulator.shadowed import ShadowedSession
from planner.worlds.supervision import supervised

AGENT = load_agent(Path(__file__).parents[1] / "docs/random_agent.py")


def clocked(owner, name):
    """The seconds of each later call. It is for a forked process, so nothing is put back."""
    plain, calls = getattr(owner, name), []

    def timed(*arguments):
        began = process_time()
        result = plain(*arguments)
        calls.append(process_time() - began)
        return result

    setattr(owner, name, timed)
    return calls


def on_toolkit(game, actions):
    gc.freeze()  # As `play_agent` does.
    loading, began = clocked(CompetitionSession, "__init__"), process_time()
    session, agent = CompetitionSession(game), AGENT.seeded(0)
    for _ in range(actions):
        if session.step(agent.choose(session.last)).status is Status.WON:
            break
    return scorecard_of(session), process_time() - began, sum(loading)


def on_ours(game, actions):
    loading = clocked(CompetitionSession, "__init__")
    following, replaying = clocked(ShadowedSession, "confirm"), clocked(playing, "checked")
    with TemporaryDirectory() as out:
        began = process_time()
        solution = playing.play_agent(game, Path(out), Rules(actions, quick=True), AGENT)
        return solution.scorecard, process_time() - began - sum(following + replaying), loading[0]


def print_row(name, toolkit, their_load, ours, our_load, verdict=""):
    ratios = f"{toolkit / ours:.1f} | {(toolkit - their_load) / (ours - our_load):.1f}"
    print(f"| {name} | {toolkit:.2f} | {ours:.2f} | {ratios} | {verdict} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games_dir", type=Path)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--actions", type=int, default=5000)
    options = parser.parse_args()
    catalog, rows = open_catalog(options.games_dir), []
    load_library()  # As `play` does.
    print("| Game | Toolkit, s | Ours, s | Ratio | Once loaded | Score |")
    for game in [catalog.find(name) for name in options.games] or catalog.newest():
        build_game(game)
        theirs, *toolkit = supervised(partial(on_toolkit, game, options.actions))
        card, *ours = supervised(partial(on_ours, game, options.actions))
        rows.append((*toolkit, *ours))
        print_row(
            game.id, *rows[-1], f"{card.score:.4f}, {'equal' if card == theirs else 'DIFFERS'}"
        )
    print_row("All", *map(sum, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
