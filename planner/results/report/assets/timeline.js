// Strips under the scrubber, with a cell for each action: its waste, and why it was sent.

const WASTE_LEGEND = Object.fromEntries(Object.entries(WASTE_CLASSES).map((pair) => pair.reverse()));

function timelinesOf({ waste_track, intent_track, advice, reasoning_track }, seek) {
  return [
    waste_track && timeline("Waste", waste_track, (name) => WASTE_CLASSES[name], WASTE_LEGEND, seek),
    intent_track &&
      timeline("Intent", intent_track, intentClass, { exploring: "exploring", planned: "following a plan" }, seek),
    advice && adviceStrip(advice, seek),
    reasoning_track && reasoningStrip(reasoning_track),
  ].filter(Boolean);
}

/** An intent reads "explore" or "plan: its goal". Any other is named, and left uncoloured. */
const intentClass = (intent) => ({ explore: "exploring", plan: "planned" })[intent.split(":")[0]];

/** A strip, and `follow(index)`, which names the action that the player has just shown. */
function timeline(title, { names, codes }, classOf, entries, seek) {
  const cells = (kind) =>
    codes.map((code, x) => (classOf(names[code]) === kind ? `M${x} 0h1v1h-1z` : "")).join("");
  const choose = ({ currentTarget, clientX }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    seek(Math.ceil(((clientX - left) / width) * codes.length));
  };
  const now = html("b", {});
  const playhead = svg("path", { class: "playhead" });
  const root = html("div", { class: `timeline ${title.toLowerCase()}` },
    svg("svg", { viewBox: `0 0 ${codes.length} 1`, preserveAspectRatio: "none", onclick: choose },
      Object.keys(entries).map((kind) => svg("path", { class: kind, d: cells(kind) })),
      playhead),
    html("div", { class: "heading" }, html("p", {}, `${title}: `, now), legend(entries)));
  const follow = (index) => {
    now.textContent = now.title = names[codes[index - 1]] || "–";
    playhead.setAttribute("d", `M${index} 0v1`);
  };
  return { root, follow };
}
