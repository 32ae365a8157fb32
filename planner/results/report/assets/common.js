// The run's data, and small builders. Strings only ever become text nodes or attribute values.

const RUN = JSON.parse(document.getElementById("data").textContent);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const whole = (number) => (number == null ? "–" : number.toLocaleString("en"));
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const duration = (seconds) =>
  seconds < 120 ? `${seconds.toFixed(1)}\u00a0s` : `${(seconds / 60).toFixed(1)}\u00a0min`;

const gamesIn = (total) => RUN.games.filter((game) => RUN.totals[game.group] === total);
const resultsOf = ({ game_id }) => RUN.games.filter((game) => game.game_id === game_id);
/** Whether exploring was free. Otherwise there are no steps, only actions, and all are scored. */
const explored = ({ kind }) => kind === "replayed";
const stepName = (result) => (explored(result) ? "step" : "action");
/** A run may hold several imported plays of one game. */
const entryName = ({ kind }) => (kind === "imported" ? "play" : "game");
const isLonger = (level) => level.cleared && level.baseline > 0 && level.actions > level.baseline;
const levelsLeft = (result) => (result.won === true ? 0 : result.level_count && result.level_count - result.cleared);
const outOf = (result) => `${result.cleared} / ${result.level_count || "?"}`;
const baselineName = (games) => [...new Set(games.map((game) => game.baseline_kind))].join(" or ");
const gameName = (game) => (game.title || game.game_id) + (game.play > 1 ? `, play ${game.play}` : "");

/** Each cleared level that has a baseline, with its game. */
const comparedLevels = (games) =>
  games.flatMap((game) =>
    game.levels.filter((level) => level.cleared && level.baseline).map((level) => ({ game, ...level })));

const STOP_MEANS = {
  out_of_time: "the time ran out",
  exhausted: "the search ran out of new states to try",
  not_repeatable: "the game does not repeat itself, so a route did not replay",
  done: "only earlier levels were asked for",
  interrupted: "the run was interrupted",
  failed: "the work on this game failed",
  running: "the run had not finished",
};

function whyStopped(game) {
  if (game.problem && game.stop === "won") return "its route did not replay";
  if (game.stop === "out_of_steps") return `the ${stepName(game)}s ran out`;
  return STOP_MEANS[game.stop] ?? (game.kind === "imported" ? "the recording ends" : "no reason is stored");
}

const NOT_COUNTED = "the game ends by win(), which the toolkit does not count as a level";

function standingOf(game, level) {
  if (level.cleared) return "cleared";
  if (level.uncounted_actions) return "not counted";
  if (level.direct_actions) return "entered directly";
  return level.level === game.cleared + 1 ? "not cleared" : "not reached";
}

function stopLink(game) {
  const next = game.cleared + 1;
  const isUncounted = game.levels[next - 1]?.uncounted_actions;
  return (isUncounted || !game.won) &&
    html("a", { class: "stop", href: link(game, next) },
      isUncounted ? `Level ${next} is won, but not counted` : `Stopped at level ${next}: ${whyStopped(game)}`);
}

/** A mark as well as a colour tells a ratio above 1 from one below. */
const ratio = (level) =>
  isLonger(level) ? html("span", { class: "longer" }, `▲ ${level.ratio_text}`) : level.ratio_text;

const badges = ({ access, kind, agent }) =>
  html("span", { class: "badges" },
    agent && html("span", { class: "badge" }, agent),
    kind !== "imported" && html("span", { class: "badge" }, `${access} access`),
    html("span", { class: `badge ${kind}` }, kind));

const legend = (entries) =>
  html("ul", { class: "legend" },
    Object.entries(entries).map(([kind, name]) => name && html("li", {}, html("i", { class: kind }), name)));

const panel = (kind, title, ...children) =>
  html("section", { class: `panel ${kind}` }, html("h2", {}, title), children);
const aside = (...children) => html("p", { class: "aside" }, children);
/** Whatever outside help the games had, which no figure of theirs should stand without. */
const helpGiven = (games) =>
  [...new Set(games.flatMap((game) => game.provenance))].map((line) => html("p", { class: "help" }, `Outside help: ${line}`));
const warnings = (lines) => lines.filter(Boolean).map((line) => html("p", { class: "warning" }, line));

/** Acts at once, and then at most once in each `milliseconds`. The last call is never lost. */
function throttled(act, milliseconds) {
  let [resting, wanted] = [false, false];
  const run = () => {
    if (resting) return void (wanted = true);
    [resting, wanted] = [true, false];
    act();
    setTimeout(() => {
      resting = false;
      if (wanted) run();
    }, milliseconds);
  };
  return run;
}

const COPIED_MS = 1500;

function copyButton(label, text) {
  const copy = async ({ target }) => {
    try {
      await navigator.clipboard.writeText(text());
      target.textContent = "Copied";
      setTimeout(() => (target.textContent = label), COPIED_MS);
    } catch {
      prompt(label, text()); // A page served over plain HTTP has no clipboard.
    }
  };
  return html("button", { class: "copy", "aria-live": "polite", onclick: copy }, label);
}
