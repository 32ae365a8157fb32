"""What each search that a run may name does, in the words that the page shows."""

from planner.findings import Cost

MEANINGS = {
    "breadth": "Tries every move in every state, the nearest to the start first.",
    "beam": "Goes one action deeper at a time, and keeps only the most promising states.",
    "events": "Prefers states in which something rare has happened, such as a door opening.",
    "regions": "Looks for new places, and anew each time that something lasting has changed.",
    "sweeps": "Moves one part of the board at a time through all of its positions.",
    "borrowing": "Tries in one state the actions that made something new happen in another.",
    "decisions": "Takes a whole walk, and the move that changes the board at its end, as one move.",
    "errands": "Goes by the walks that would bring things to where the win check wants them.",
    "splicing": "Searches each part alone, and joins the best ways of all parts.",
    "study": "Finds out which of the game's variables make a state.",
    "climbing": "Tries every key and click, and follows whichever comes nearer to the win check.",
    "doubts": "Goes back to try undo, and the clicks that it had passed over.",
    "roam": "Tries whatever is untried nearest to where the game stands.",
    "blind": "Plays at random.",
    "encore": "Plays the route that cleared the level before.",
    "revisit": "Goes back to the best states of an earlier search.",
    "shuffles": "Learns how each button moves the cells, and plans with that.",
    "toggles": "Learns which cells each click or press turns, and solves the equations.",
    "stamps": "Learns what each stroke of a tool paints, and plans with that.",
    "drawing": "Tries whole drawings, a click for each cell.",
    "tours": "Tries whole walks over the board.",
}


def explain_searches(cost: Cost) -> dict[str, str]:
    """Those that `Cost.describe_searches` names."""
    words = cost.describe_searches().replace(";", " ").split()
    return {name: MEANINGS[name] for name in words if name in MEANINGS}
