// Where a counted play lost its actions. account.py works it out, and words it.

/** The address of the position just before a loss, or the nearest one that the player has. */
const lossLink = (game, { level, reel }, loss) => link(game, level, Math.max(loss.first - 1, reel.skipped));
const isOnReel = ({ reel }, loss) => loss.last > reel.skipped && loss.first <= reel.skipped + reel.actions;

function accountPanel(game, level, seek) {
  const { account } = level;
  if (!account) return null;
  const mistake = (loss) => {
    const show = (event) => {
      event.preventDefault();
      seek(loss.first - 1);
    };
    const name = isOnReel(level, loss) ? html("a", { href: lossLink(game, level, loss), onclick: show }, loss.name) : loss.name;
    return [name, ` ${loss.text}`];
  };
  const [worst, ...rest] = account.mistakes;
  return panel("account", `Where level ${level.level} lost its actions`,
    html("p", {}, account.summary, account.fatal && ` ${account.fatal}`),
    legend(Object.fromEntries(CAUSES.map((name) =>
      [CAUSE_CLASSES[name], account.by_cause[name] > 0 && `${name}: ${whole(account.by_cause[name])}`]))),
    worst && html("p", { class: "worst" }, html("b", {}, "The worst step. "), mistake(worst)),
    rest.length > 0 && html("ul", { class: "mistakes" }, rest.map((loss) => html("li", {}, mistake(loss)))),
    !level.advice && [
      html("p", { class: "hint" },
        "This level has not been analysed. To find a shorter route, the best move at each step and the actions " +
        "to blame, run this and make the report again:"),
      command(`${game.analyse} --level ${level.level}`),
    ]);
}

/** The costliest mistake of the whole play. */
function worstLink(game) {
  const levels = game.levels.filter((level) => level.account?.mistakes.length);
  const level = levels.sort((a, b) => b.account.mistakes[0].lost - a.account.mistakes[0].lost)[0];
  if (!level) return null;
  const [loss] = level.account.mistakes;
  return html("a", { class: "stop", href: lossLink(game, level, loss) },
    `Worst step: level ${level.level}, ${loss.name.replace("A", "a")} lost ${whole(loss.lost)}`);
}
