// The front page: a section for each access and kind of result, since those never add up.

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
};

function overview() {
  return [warnings(RUN.problems), RUN.totals.map(groupSection)];
}

function groupSection(total) {
  const { access, kind } = total;
  const games = RUN.games.filter((game) => game.access === access && game.kind === kind);
  const baseline = baselineName(games);
  return html("section", { class: "group" },
    html("div", { class: "summary" },
      html("div", {},
        html("h1", {}, counted(games.length, "game"), badges(total)),
        html("p", { class: "lead" }, `${ACCESS_MEANS[access]} ${KIND_MEANS[kind]}`),
        tiles(total, games)),
      scatter(games, baseline)),
    html("div", { class: "heading" },
      html("h2", {}, "Actions on every level"),
      legend({ ours: "ours", baseline, missed: "not cleared" })),
    html("div", { class: "cards" }, games.map(card)));
}

function tiles(total, games) {
  const cleared = games.flatMap(clearedLevels);
  const compared = cleared.filter((level) => level.baseline);
  const [ours, theirs] = ["actions", "baseline"].map((key) => sum(compared.map((l) => l[key])));
  const budgets = [...new Set(games.map((game) => game.budget))];
  return html("dl", { class: "tiles" },
    tile("Score", fixed(total.score, 2),
      games.length > 1 ? "of 100, the mean over games" : "of 100"),
    tile("Levels cleared", outOf(total),
      games.length > 1 && `${counted(games.filter((game) => game.won).length, "game")} won`),
    tile("Actions to clear them", whole(sum(cleared.map((level) => level.actions))),
      theirs > 0 && `${fixed(ours / theirs, 2)} × ${baselineName(games)} (${whole(theirs)})`),
    tile("Exploration steps", whole(total.steps),
      [`in ${duration(total.seconds)}`,
        budgets.length > 1 ? "; budgets differ" : budgets[0] && `; budget ${budgets[0]} a game`]));
}

/** Each cleared level as a dot, on logarithmic axes. */
function scatter(games, baseline) {
  const dots = games.flatMap((game) =>
    clearedLevels(game).filter((level) => level.baseline).map((level) => ({ game, ...level })));
  if (!dots.length) return null;
  const largest = Math.max(10, ...dots.flatMap((dot) => [dot.actions, dot.baseline]));
  const share = (count) => Math.log(count) / Math.log(largest * 1.3);
  const [left, right, top, bottom] = [52, 410, 8, 236];
  const x = (count) => left + (right - left) * share(count);
  const y = (count) => bottom - (bottom - top) * share(count);
  const ticks = [1, 3, 10, 30, 100, 300, 1000, 3000, 10000].filter((tick) => tick <= largest * 1.3);
  return html("figure", { class: "panel" },
    svg("svg", { class: "scatter", viewBox: "0 0 420 276" },
      svg("path", { class: "better", d: `M${left} ${bottom}H${right}V${top}Z` }),
      ticks.map((tick) => [
        svg("path", { class: "rule", d: `M${x(tick)} ${top}V${bottom}M${left} ${y(tick)}H${right}` }),
        svg("text", { x: x(tick), y: bottom + 16 }, whole(tick)),
        svg("text", { class: "end", x: left - 6, y: y(tick) + 4 }, whole(tick)),
      ]),
      svg("text", { x: (left + right) / 2, y: 272 }, `${baseline} actions`),
      svg("text", { transform: `translate(10 ${(top + bottom) / 2}) rotate(-90)` }, "our actions"),
      svg("text", { class: "end", x: right - 8, y: bottom - 8 }, `fewer than ${baseline}`),
      dots.map((dot) =>
        svg("a", { href: link(dot.game, dot.level), tabindex: -1 },
          svg("circle", { cx: x(dot.baseline), cy: y(dot.actions), r: 4.5 },
            svg("title", {}, `${dot.game.game_id} ${levelSummary(dot.game, dot)}`))))));
}

const levelSummary = (game, level) =>
  `level ${level.level}: ${level.cleared ? counted(level.actions, "action") : "not cleared"}, ` +
  `${game.baseline_kind} ${whole(level.baseline)}`;

function card(game) {
  return html("a", { class: "panel card", href: link(game) },
    html("div", { class: "head" },
      game.thumbnail && html("img", { src: game.thumbnail, alt: "" }),
      html("div", { class: "name" },
        html("h3", {}, game.title || game.game_id),
        html("span", {}, `${outOf(game)} levels · ${counted(game.cost.steps, "step")}`)),
      html("b", { class: "score", title: "Score" }, fixed(game.score, 1))),
    bars(game),
    game.problem && html("p", { class: "warning" }, "Not confirmed in full by a replay."));
}

/** A pair of bars for each level, on a scale of the game's own. */
function bars(game) {
  const ours = (level) => (level.cleared ? level.actions : 0);
  const tallest = Math.max(1, ...game.levels.flatMap((level) => [ours(level), level.baseline]));
  const bar = (kind, count) =>
    count > 0 && html("i", { class: kind, style: `height: ${(100 * count) / tallest}%` });
  return html("ol", { class: "bars" },
    game.levels.map((level) =>
      html("li", { title: levelSummary(game, level) },
        html("div", {},
          bar("ours", ours(level)), bar(level.cleared ? "baseline" : "missed", level.baseline)),
        html("b", {}, ours(level) || "–"),
        html("span", {}, level.baseline ?? "–"))));
}
