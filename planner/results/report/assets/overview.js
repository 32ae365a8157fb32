// The front page: a section for each run, access and kind of result, since those never add up.

const ACCESS_MEANS = {
  api: "The planner saw frames only, and moved only by the toolkit's public actions.",
  frames: "The planner saw frames only, and rewound the game through snapshots.",
  engine: "The planner read the game's own state and code, and rewound it through snapshots.",
};
const KIND_MEANS = {
  replayed:
    "Exploring was free and only the final routes are scored, so this is not like for like " +
    "with a first attempt.",
  "first-contact": "Each game was met once, and every action counts, resets included.",
  imported: "These plays come from recordings, not from the planner. Every action counts, resets included.",
};
const LONGEST_SHOWN = 8;

function overview() {
  const alone = RUN.totals.length === 1;
  const progress = progressOfRuns();
  return [
    warnings(RUN.problems),
    !alone && progress,
    RUN.totals.map((total) => groupSection(total, alone && progress)),
  ];
}

function groupSection(total, progress) {
  const games = gamesIn(total);
  const baseline = baselineName(games);
  const means = [total.kind !== "imported" && !total.agent && ACCESS_MEANS[total.access], KIND_MEANS[total.kind]];
  const count = counted(games.length, entryName(total));
  return html("section", { class: "group" },
    html("h1", {}, total.run === RUN.name ? count : `${total.run}: ${count}`, badges(total)),
    html("p", { class: "lead" }, means.filter(Boolean).join(" ")),
    helpGiven(games),
    tiles(total, games),
    wastePanel(games),
    html("div", { class: "charts" }, progress, scatter(games, baseline), longestPanel(games, baseline)),
    cardDeck(total, games, baseline));
}

const tile = (label, value, ...notes) =>
  html("div", { class: "tile" },
    html("dt", {}, label),
    html("dd", {}, html("b", { style: `--letters: ${value.length}` }, value), notes.filter(Boolean).join("; ")));

function tiles(total, games) {
  const unscored = total.games - total.scored;
  const compared = total.compared < total.actions ? `the ${whole(total.compared)} with a baseline are ` : "";
  const budgets = [...new Set(games.map((game) => game.budget))];
  return html("dl", { class: "tiles" },
    total.scored > 0
      ? tile("Score", total.score_text,
        total.games > 1 ? `of 100, the mean over ${total.games} games` : "of 100",
        total.plays > total.games && "a game counts by its best play",
        unscored > 0 && `${unscored} with no score counted as 0`)
      : tile("Score", "–", "no game has a score"),
    tile("Levels cleared", outOf(total),
      total.level_count > 0 && `${counted(levelsLeft(total), "level")} left`,
      total.games > 1 && `${counted(total.won, "game")} won`,
      total.proven > 0 && `${whole(total.proven)} proved shortest`),
    tile("Actions to clear them", whole(total.actions),
      total.baseline > 0 && `${compared}${total.ratio_text} × ${baselineName(games)} (${whole(total.baseline)})`),
    tile(explored(total) ? "Exploration steps" : "Actions in all", whole(sum(games.map((game) => game.spent))),
      total.seconds > 0 && `in ${duration(total.seconds)}`,
      budgets.length > 1 ? "budgets differ" : budgets[0] && `budget ${budgets[0]} a game`));
}

/** The highest ratios, and all the others that are above 1. */
function longestPanel(games, baseline) {
  const levels = comparedLevels(games).sort((a, b) => b.ratio - a.ratio);
  if (!levels.length) return null;
  const rest = levels.slice(LONGEST_SHOWN).filter(isLonger);
  return panel("longest", "The highest ratios",
    aside(`Longer than ${baseline}: ${levels.filter(isLonger).length || "none"} of ${counted(levels.length, "cleared level")}`),
    levelList(levels.slice(0, LONGEST_SHOWN)),
    rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more above 1`), levelList(rest)));
}

const levelList = (levels) =>
  html("ul", { class: "level-list" },
    levels.map(({ game, ...level }) =>
      html("li", {},
        html("a", { href: link(game, level.level) }, `${gameName(game)}, level ${level.level}`),
        html("span", { class: "aside" }, `${whole(level.actions)} ÷ ${whole(level.baseline)}`),
        html("b", {}, ratio(level)))));
