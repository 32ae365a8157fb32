// A card for each game of the overview, in the order that the reader chooses.

/** What each order sorts by. Its first press puts the highest first, except for names. */
const ORDERS = {
  Name: (game) => gameName(game),
  Score: (game) => game.score,
  "Levels left": levelsLeft,
  Ratio: (game) => game.ratio,
  Spent: (game) => game.spent,
  Lost: (game) => (judged(game) ? wasted(game) : null),
};
const order = { by: "Name", descending: false };

/** Games that lack the figure come last, either way. */
function sorted(games) {
  const key = ORDERS[order.by];
  const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
  const known = games.filter((game) => key(game) != null);
  known.sort((a, b) => compare(key(a), key(b)) * (order.descending ? -1 : 1));
  return [...known, ...games.filter((game) => key(game) == null)];
}

function cardDeck(total, games, baseline) {
  const cards = html("div", { class: "cards" });
  const offered = Object.keys(ORDERS).filter((by) => by !== "Lost" || games.some(judged));
  const buttons = offered.map((by) => {
    const choose = () => {
      Object.assign(order, { by, descending: order.by === by ? !order.descending : by !== "Name" });
      for (const deck of document.querySelectorAll(".deck")) deck.dispatchEvent(new Event("sort"));
    };
    const label = by === "Spent" ? (explored(total) ? "Steps" : "Actions in all") : by;
    return html("button", { value: by, onclick: choose }, label);
  });
  const deal = () => {
    cards.replaceChildren(...sorted(games).map(card));
    for (const button of buttons) {
      button.setAttribute("aria-pressed", button.value === order.by);
      button.className = order.descending ? "descending" : "ascending";
    }
  };
  const deck = html("div", { class: "deck" },
    html("div", { class: "heading" },
      html("h2", {}, "Actions on every level"),
      legend({ ours: "actions", longer: `longer than ${baseline}`, baseline, missed: "not cleared" })),
    games.length > 1 && html("div", { class: "sort", role: "group" }, aside("Sort by"), buttons),
    cards);
  deck.addEventListener("sort", deal);
  deal();
  return deck;
}

function card(game) {
  const left = levelsLeft(game) > 0 && html("span", { class: "left" }, `${counted(levelsLeft(game), "level")} left`);
  return html("div", { class: "panel card" },
    html("a", { class: "head", href: link(game) },
      game.thumbnail && html("img", { src: game.thumbnail, alt: "" }),
      html("div", { class: "name" },
        html("h3", {}, gameName(game)),
        html("p", {}, `${outOf(game)} cleared`, left && [" · ", left])),
      html("p", { class: "score" }, html("b", {}, game.score_text), game.score == null ? "no score" : "score")),
    bars(game),
    game.actions > 0 && html("p", { class: "aside scored" },
      `${counted(game.actions, "action")} to clear`, game.ratio && [" · ratio ", ratio(game)]),
    html("p", { class: "aside spent" },
      counted(game.spent, stepName(game)), explored(game) ? " of exploring" : " in all",
      judged(game) > 0 && ` · ${whole(wasted(game))} lost`),
    stopLink(game),
    game.problem && html("p", { class: "warning" }, "Not confirmed in full by a replay."));
}

const levelSummary = (game, level) =>
  `level ${level.level}: ${level.cleared ? counted(level.actions, "action") : standingOf(game, level)}, ` +
  `${game.baseline_kind} ${whole(level.baseline)}`;

/** A pair of bars for each level, on a scale of the game's own. */
function bars(game) {
  const ours = (level) => (level.cleared ? level.actions : 0);
  const tallest = Math.max(1, ...game.levels.flatMap((level) => [ours(level), level.baseline]));
  const bar = (kind, count) =>
    count > 0 && html("i", { class: kind, style: `height: ${(100 * count) / tallest}%` });
  const pair = (level) => {
    const kind = isLonger(level) ? "longer" : "ours";
    const title = levelSummary(game, level);
    return html("a", { href: link(game, level.level), title, "aria-label": title, tabindex: -1 },
      html("div", {}, bar(kind, ours(level)), bar(level.cleared ? "baseline" : "missed", level.baseline)),
      html("b", { class: kind }, ours(level) || "–"),
      html("span", {}, level.baseline ?? "–"));
  };
  return html("div", { class: "bars" }, game.levels.map(pair));
}
