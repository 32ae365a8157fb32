// Tables with a row for each level of a game. A row opens its level.

const lowerBound = ({ lower_bound, actions }) => whole(lower_bound) + (lower_bound && lower_bound === actions ? " ✓" : "");

function levelTable(game) {
  const baseline = game.baseline_kind;
  const direct = game.levels.filter((level) => level.direct_actions)
    .map((level) => `level ${level.level} in ${counted(level.direct_actions, "action")}`);
  const columns = {
    Actions: (level) => (level.uncounted_actions ? `(${whole(level.uncounted_actions)})` : whole(level.actions)),
    ...(game.levels.some((level) => level.lower_bound) && { "At least": lowerBound }),
    [baseline]: (level) => whole(level.baseline),
    Ratio: ratio,
    Score: (level) => level.score_text,
  };
  return panel("levels", "Levels",
    table(game, game.levels, columns),
    game.proven > 0 && aside("✓ marks a route that is proved shortest."),
    game.levels.some((level) => level.uncounted_actions) && aside(`In brackets and in no score: ${NOT_COUNTED}.`),
    direct.length > 0 && aside(`Entered directly, and not counted: ${direct.join(", ")}.`),
    game.levels.some((level) => level.baseline) && aside(
      `Ratio is actions ÷ ${baseline}, and ▲ marks a level that is longer than ${baseline}. ` +
      `A level scores 100 × (${baseline} ÷ actions)², up to 115, so fewer actions score above 100. ` +
      "The game's score weights levels by their number, and is at most the share of that weight cleared."));
}

/** Apart from the scores, since one table of both is too wide for a phone. */
function costTable(game) {
  const levels = game.levels.filter((level) => level.steps || level.states);
  const columns = { Steps: (level) => whole(level.steps), States: (level) => whole(level.states) };
  return levels.length > 0 && [
    table(game, levels, columns),
    aside("A level's steps and states are counted up to its first clear."),
  ];
}

function wasteTable(game) {
  const levels = game.levels.filter((level) => level.account);
  if (!levels.length) return null;
  const columns = {
    Actions: ({ account }) => whole(account.actions),
    "Shortest known": ({ account }) => whole(account.shortest),
    Lost: ({ account }) => html("b", {}, whole(account.lost), account.is_floor && "+"),
    ...Object.fromEntries(CAUSES.map((name) => [name, ({ account }) => whole(account.by_cause[name])])),
  };
  return panel("wasted", "Lost actions",
    table(game, levels, columns),
    aside(
      `${CAUSES_MEAN} The shortest known is the fewest actions of any result in this report, of a play with its ` +
      "waste cut out, or of a way that the analysis found.",
      levels.some(({ account }) => account.is_floor) && " + means at least: the play ends where no way on is known."));
}

function table(game, levels, columns) {
  const row = (level) => {
    const href = link(game, level.level);
    const open = (event) => {
      if (!event.target.closest("a")) location.hash = href;
      document.querySelector(".tabs").scrollIntoView({ block: "nearest" });
    };
    return html("tr", { class: level.cleared ? "" : "uncleared", "data-level": level.level, onclick: open },
      html("td", {}, html("a", { href, "aria-label": `Open level ${level.level}` }, level.level)),
      Object.values(columns).map((cell) => html("td", {}, cell(level))));
  };
  return html("div", { class: "scroll" },
    html("table", {},
      html("tr", {}, ["Level", ...Object.keys(columns)].map((heading) => html("th", {}, heading))),
      levels.map(row)));
}
