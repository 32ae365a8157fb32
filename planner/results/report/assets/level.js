// Panels about the open level.

const LOW_BAR = 0.2;
const FIRST_NAMES = 8;
const STEERING_MEANS =
  "What the search steered by: the win check, which is the game's own test for a cleared level, or a guessed goal.";
const ITEM_MEANS =
  "These are conditions in the game's own code. One may be tested for several things in turn, such as each target: " +
  "“item 3” is then the third of them.";

/** Stands in for the player. */
function noFramesPanel(game, { level }) {
  if (level > game.cleared + 1) return panel("absent", `Level ${level} was not reached`, stopLink(game));
  return panel("absent", `No frames of level ${level}`, aside("The game could not be replayed this far."));
}

/** How far the work came on the level that it stopped at, and how to go on. */
function unclearedPanel(game, level, seek) {
  if (game.won || level.level !== game.cleared + 1) return null;
  const why = whyStopped(game);
  return panel("why", `Why level ${level.level} was not cleared`,
    html("p", {}, `${why[0].toUpperCase()}${why.slice(1)}. `, spentOn(game, level)),
    game.detail && !(level.searched && game.detail.startsWith("level ")) && aside(game.detail),
    explored(game) && bestState(level, seek),
    html("h3", {}, explored(game) ? "To go on" : "To search it, exploring for free"),
    command(game.command));
}

/** Each word is a box, so that no line breaks inside an option. */
const command = (text) =>
  html("div", { class: "command" },
    html("code", {}, text.split(" ").map((word, index) => [index > 0 && " ", html("span", {}, word)])),
    copyButton("Copy", () => text));

function spentOn(game, { searched, steps, states, seconds }) {
  if (!searched) return game.unfinished > 0 && `${counted(game.unfinished, "action")} went into it.`;
  return `This level took ${counted(steps, "step")} and ${counted(states ?? 0, "state")} in ${duration(seconds)}.`;
}

/** The way that the player shows is the one that the search took, which may be roundabout. */
function howFar(actions, depth) {
  if (!actions) return "No state seemed nearer to the goal than the start.";
  const way = `The search came to it in ${counted(actions, "action")}`;
  if (depth == null) return `${way}, which may not be the fewest. `;
  return depth < actions ? `${way}, and saw a way of ${whole(depth)}, which is its depth. ` : `${way}. `;
}

const barWarning = (left) =>
  left != null && left <= LOW_BAR &&
  `Its step budget is ${left ? `nearly spent: ${percent(left)} of the bar is left` : "spent: the bar is empty"}. ` +
  "There may be too few actions left to clear the level from there.";

function bestState({ searched, reel, depth, bar_left, unmet, goal_parts }, seek) {
  if (!searched) return aside("This run holds no best state for the level.");
  const actions = reel && reel.skipped + reel.actions;
  return [
    html("h3", {}, "The best state"),
    reel && html("p", {},
      howFar(actions, depth),
      actions > 0 && html("button", { class: "best", onclick: () => seek(actions) }, "Show it")),
    warnings([barWarning(bar_left)]),
    unmet.count > 0
      ? names("Unmet there", unmet, "unmet")
      : aside(goal_parts.count ? "Every goal part that the search knew of holds there." : "The search knew of no goal parts."),
  ];
}

function insightPanel({ cleared, variables, goal_parts, searches, search_meanings }) {
  if (!variables?.count && !goal_parts?.count && !searches) return null;
  return panel("insight", "What the search found",
    searches && html("p", {}, `${searches[0].toUpperCase()}${searches.slice(1)}.`),
    searches && glossary(searches, search_meanings),
    names(cleared ? "Goal parts" : "Goal parts, met or not", goal_parts),
    names("Variables", variables));
}

function glossary(searches, meanings) {
  const entries = Object.entries(meanings);
  if (/^won by \S+ by /.test(searches)) entries.push(["by …", STEERING_MEANS]);
  return html("details", { class: "glossary" },
    html("summary", {}, "What these searches do"),
    html("dl", {}, entries.map(([name, meaning]) => [html("dt", {}, name), html("dd", {}, meaning)])));
}

/** A long list folds, as a box that scrolls would not show that it holds more. */
function names(title, { count, shown, more }, kind = "") {
  const items = shown.map((name) => html("li", {}, name));
  const rest = items.slice(FIRST_NAMES);
  return count > 0 && html("div", { class: `names ${kind}` },
    aside(`${title} (${whole(count)})`),
    html("ul", {}, items.slice(0, FIRST_NAMES)),
    rest.length > 0 && html("details", {},
      html("summary", {}, "The rest of the list"),
      html("ul", {}, rest, more > 0 && html("li", { class: "more" }, `and ${whole(more)} not listed`))),
    shown.some((name) => /, items? \d/.test(name)) && aside(ITEM_MEANS));
}
