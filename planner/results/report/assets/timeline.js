// Strips under the scrubber, with a cell for each action: what it lost, and why it was sent.

const STRIP_HEIGHT = 100;
/** Even a loss of one beside a loss of hundreds gets this share of the strip's height. */
const LEAST_BAR = 0.25;

function timelinesOf({ account, intent_track, advice, reasoning_track, reel }, seek) {
  return [
    account && lossStrip(account, reel, seek),
    advice && adviceStrip(advice, reel, seek),
    intent_track && intentStrip(intent_track, seek),
    reasoning_track && reasoningStrip(reasoning_track),
  ].filter(Boolean);
}

/** From `x`, `width` actions wide, and `share` of the strip high. */
const box = (x, width, share = 1) => `M${x} ${STRIP_HEIGHT}h${width}v${-Math.round(share * STRIP_HEIGHT)}h${-width}z`;

/**
 * `shapes` are boxes by class, and `entries` name those classes. `describe(index)` is the caption
 * once the player has shown so many actions.
 */
function strip(kind, length, shapes, entries, describe, seek) {
  const choose = ({ currentTarget, clientX }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    seek(Math.ceil(((clientX - left) / width) * length));
  };
  const drawn = Object.entries(shapes).filter(([, boxes]) => boxes.length);
  const caption = html("p", { class: "caption" });
  const playhead = svg("path", { class: "playhead" });
  const root = html("div", { class: `timeline ${kind}` },
    svg("svg", { viewBox: `0 0 ${length} ${STRIP_HEIGHT}`, preserveAspectRatio: "none", onclick: choose },
      drawn.map(([name, boxes]) => svg("path", { class: name, d: boxes.join("") })),
      playhead),
    legend(Object.fromEntries(drawn.map(([name]) => [name, entries[name]]))),
    caption);
  const follow = (index) => {
    caption.replaceChildren(...describe(index));
    caption.title = caption.textContent;
    playhead.setAttribute("d", `M${index} 0v${STRIP_HEIGHT}`);
  };
  return { root, follow };
}

/** A bar over the actions of each loss. The long ones lie behind, since others may be inside them. */
function lossStrip({ losses, waste_track }, { skipped, actions }, seek) {
  const most = Math.max(1, ...losses.map(([, , lost]) => lost));
  const bars = (cause) => losses.filter((loss) => loss[3] === cause).map(([first, last, lost]) =>
    box(first - 1 - skipped, last - first + 1, Math.max(LEAST_BAR, Math.sqrt(lost / most))));
  const causes = Object.entries(CAUSE_CLASSES).reverse();
  const describe = (index) => {
    const played = skipped + index;
    const mark = waste_track.names[waste_track.codes[index - 1]];
    const loss = losses.findLast(([first, last, , cause]) =>
      first <= played && played <= last && (cause === mark || mark === "none"));
    const [first, last, lost, cause] = loss ?? [];
    const span = last > first ? `, with actions ${whole(first)} to ${whole(last)}` : "";
    return loss ? [`Lost ${whole(lost)}${span}: `, html("b", {}, cause)] : ["Lost: ", html("b", {}, index ? "nothing" : "–")];
  };
  return strip("waste", actions, Object.fromEntries(causes.map(([cause, kind]) => [kind, bars(cause)])),
    Object.fromEntries(causes.map((pair) => [...pair].reverse())), describe, seek);
}

/** An intent reads "explore" or "plan: its goal". Any other is named, and left uncoloured. */
function intentStrip({ names, codes }, seek) {
  const cells = (word) => codes.flatMap((code, x) => (names[code].split(":")[0] === word ? [box(x, 1)] : []));
  return strip("intent", codes.length, { exploring: cells("explore"), planned: cells("plan") },
    { exploring: "exploring", planned: "following a plan" },
    (index) => ["Intent: ", html("b", {}, names[codes[index - 1]] || "–")], seek);
}

function reasoningStrip({ names, codes }) {
  const text = html("pre", { tabindex: 0 });
  const root = html("div", { class: "timeline reasoning" }, html("p", {}, "Reasoning for this action:"), text);
  return { root, follow: (index) => (text.textContent = names[codes[index - 1]] || "–") };
}
