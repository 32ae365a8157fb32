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
const fixed = (number, digits) => (number == null ? "–" : number.toFixed(digits));
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const duration = (seconds) =>
  seconds < 120 ? `${fixed(seconds, 1)} s` : `${fixed(seconds / 60, 1)} min`;

/** A game's address. A second result for the same id gets a number. */
function link(game, level) {
  const copy = RUN.games.filter((each) => each.game_id === game.game_id).indexOf(game);
  return `#${encodeURIComponent(game.game_id)}${copy ? `~${copy}` : ""}${level ? `/${level}` : ""}`;
}

const clearedLevels = (game) => game.levels.filter((level) => level.cleared);
const outOf = (result) => `${result.cleared} / ${result.level_count || "?"}`;
const baselineName = (games) => [...new Set(games.map((game) => game.baseline_kind))].join(" or ");

const tile = (label, value, note) =>
  html("div", { class: "tile" }, html("dt", {}, label), html("dd", {}, html("b", {}, value), note));

const badges = ({ access, kind }) =>
  html("span", { class: "badges" },
    [`${access} access`, kind].map((text) => html("span", { class: "badge" }, text)));

const legend = (entries) =>
  html("ul", { class: "legend" },
    Object.entries(entries).map(([kind, name]) => html("li", {}, html("i", { class: kind }), name)));

const warnings = (lines) => lines.map((line) => html("p", { class: "warning" }, line));
