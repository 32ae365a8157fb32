// The actions that led nowhere, in plays where every action counts.

const WASTE_CLASSES = { "no effect": "idle", loop: "loop", "failed attempt": "failed" };
const WASTE_MEANS = "A loop came back to an earlier frame, and a failed attempt ended in a death or a reset.";

/** Only a play that was replayed has its waste counted. */
const judged = (game) => sum(Object.values(game.waste));
const wasted = (game) => judged(game) - (game.waste.none ?? 0);
const percent = (share) => `${Math.round(100 * share)}%`;

/** The overview's account of a section's waste, by kind. */
function wastePanel(games) {
  const actions = sum(games.map(judged));
  if (!actions) return null;
  const lost = sum(games.map(wasted));
  const missing = games.filter((game) => game.spent && !judged(game));
  const kinds = Object.entries(WASTE_CLASSES).map(([name, kind]) =>
    ({ name, kind, count: sum(games.map((game) => game.waste[name] ?? 0)) }));
  return panel("losses", "Waste",
    html("p", {}, `${whole(lost)} of ${counted(actions, "action")} led nowhere (${percent(lost / actions)}).`),
    html("div", { class: "shares" },
      kinds.map(({ kind, count }) => html("i", { class: kind, style: `width: ${(100 * count) / actions}%` }))),
    legend(Object.fromEntries(kinds.map(({ name, kind, count }) => [kind, `${name}: ${whole(count)}`]))),
    aside(WASTE_MEANS, missing.length > 0 && ` This leaves out ${counted(missing.length, "play")} that did not replay.`));
}
