// The actions that were lost, in plays where every action counts.

const CAUSE_CLASSES = { "no effect": "idle", loop: "loop", detour: "detour", "failed attempt": "failed", "not judged": "unjudged" };
const CAUSES_MEAN =
  "A loop came back to an earlier frame, a failed attempt ended in a death or a reset, and a detour is " +
  "whatever else made a level longer than the shortest route known.";
/** As in the columns of `planner waste`, where a stretch that is not judged is a detour. */
const CAUSES = ["no effect", "loop", "failed attempt", "detour"];

/** Only a play that was replayed has an account. */
const accounts = (game) => game.levels.flatMap((level) => level.account ?? []);
const judged = (game) => sum(accounts(game).map((account) => account.actions));
const wasted = (game) => sum(accounts(game).map((account) => account.lost));
const percent = (share) => `${Math.round(100 * share)}%`;

/** The overview's account of a section's losses, by cause. */
function wastePanel(games) {
  const actions = sum(games.map(judged));
  if (!actions) return null;
  const [lost, levels] = [sum(games.map(wasted)), games.flatMap(accounts)];
  const missing = games.filter((game) => game.spent && !judged(game));
  const kinds = CAUSES.map((name) =>
    ({ name, kind: CAUSE_CLASSES[name], count: sum(levels.map((account) => account.by_cause[name])) }));
  return panel("losses", "Lost actions",
    html("p", {}, levels.some((account) => account.is_floor) && "At least ",
      `${whole(lost)} of ${counted(actions, "action")} lost (${percent(lost / actions)}).`),
    html("div", { class: "shares" },
      kinds.map(({ kind, count }) => html("i", { class: kind, style: `width: ${(100 * count) / actions}%` }))),
    legend(Object.fromEntries(kinds.map(({ name, kind, count }) => [kind, `${name}: ${whole(count)}`]))),
    aside(CAUSES_MEAN, missing.length > 0 && ` This leaves out ${counted(missing.length, "play")} that did not replay.`));
}
