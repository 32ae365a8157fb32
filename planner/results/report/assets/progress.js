// Levels cleared against the steps spent on a game, with a line for each result.

const LINE_COLOURS = 6;

function totalName({ run, access, kind, agent }) {
  const words = [run !== RUN.name && run, agent, kind !== "imported" && access, kind];
  return [...new Set(words.filter(Boolean))].join(" · "); // A run is often named for its access.
}

/** The legend leads to each result's section. */
const progressOfRuns = () =>
  progress(RUN.totals.map((total, index) => {
    const onclick = () => document.querySelectorAll(".group")[index].scrollIntoView();
    const name = totalName(total);
    return line(RUN.totals.length > 1 ? html("button", { onclick }, name) : name, gamesIn(total));
  }), " a game");

/** Every result for this game in the report. The legend leads to the others. */
const progressOfGame = (shown) =>
  progress(resultsOf(shown).map((game) => {
    const name = totalName(RUN.totals[game.group]) + (game.kind === "imported" ? ` · play ${game.play}` : "");
    return line(game === shown ? name : html("a", { href: link(game) }, name), [game]);
  }), "");

function line(name, games) {
  const clears = games.flatMap((game) => game.cleared_at).sort((a, b) => a - b);
  const end = Math.max(...games.map((game) => game.spent), ...clears);
  return { name, games, clears, end, estimated: games.some((game) => game.estimated) };
}

function progress(lines, per) {
  const clears = lines.flatMap((each) => each.clears);
  if (!clears.length) return null;
  const unit = lines.some(({ games }) => explored(games[0])) ? "steps" : "actions";
  const across = logScale(Math.min(...clears) * 0.9, Math.max(...lines.map((each) => each.end)));
  const up = linearScale(Math.max(...lines.map((each) => each.clears.length)));
  const colour = (index) => `series-${index % LINE_COLOURS}`;
  const stairs = (x, y) => lines.map(({ clears, end, estimated }, index) =>
    end > 0 && svg("path", {
      class: `stairs ${colour(index)}${estimated ? " estimated" : ""}`,
      d: `M${PLOT.left} ${y(0)}${clears.map((at, n) => `H${x(at)}V${y(n + 1)}`).join("")}H${Math.max(PLOT.left, x(end))}`,
    }));
  return panel("progress", `Levels cleared against ${unit}`,
    chart("", { ...across, title: unit + per }, { ...up, title: "levels cleared" }, stairs),
    html("div", {},
      html("ul", { class: "legend" },
        lines.map((each, index) => html("li", {}, html("i", { class: colour(index) }), each.name, lineSummary(each)))),
      lines.some((each) => each.estimated) &&
        aside("Dashed: the run did not store when it cleared each level, so each level's own steps are added up.")));
}

function lineSummary({ games, clears }) {
  const cleared = sum(games.map((game) => game.cleared));
  return [
    `: ${counted(cleared, "level")}`,
    games.length > 1 && ` in ${counted(games.length, entryName(games[0]))}`,
    cleared > clears.length && ` (${cleared - clears.length} with no steps stored)`,
  ];
}
