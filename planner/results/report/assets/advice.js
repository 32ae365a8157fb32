// Under the player: how far each position of a play is from the goal, and why each action was sent.

const ADVICE_HEIGHT = 24;
const ADVICE_LEGEND = { planned: "distance", loop: "actions lost", failed: "dead end" };

/** A bar for the distance at each position, with what the action before it lost on top. */
function adviceStrip({ positions, fatal }, seek) {
  const most = Math.max(1, ...positions.map(({ distance }) => distance ?? 0));
  const bars = (height) =>
    positions.map((position, x) => {
      const size = ADVICE_HEIGHT * Math.min(1, height(position, x) / most);
      return size > 0 ? `M${x} ${ADVICE_HEIGHT}h1v${-size}h-1z` : "";
    }).join("");
  const heights = {
    planned: ({ distance }) => distance,
    failed: ({ certainty }) => (certainty === "dead end" ? most : 0),
    loop: ({ lost }) => lost,
  };
  const choose = ({ currentTarget, clientX }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    seek(Math.floor(((clientX - left) / width) * positions.length));
  };
  const now = html("p", { class: "now" });
  const playhead = svg("path", { class: "playhead" });
  const root = html("div", { class: "timeline advice" },
    svg("svg", { viewBox: `0 0 ${positions.length} ${ADVICE_HEIGHT}`, preserveAspectRatio: "none", onclick: choose },
      Object.entries(heights).map(([kind, height]) => svg("path", { class: kind, d: bars(height) })),
      playhead),
    html("div", { class: "heading" }, now, aside(fatal), legend(ADVICE_LEGEND)));
  const follow = (index) => {
    now.textContent = positions[index] ? describePosition(positions[index]) : "The level is cleared.";
    playhead.setAttribute("d", `M${Math.min(index + 0.5, positions.length)} 0v${ADVICE_HEIGHT}`);
  };
  return { root, follow };
}

function describePosition({ distance, certainty, best, lost }) {
  const place = {
    exact: `${counted(distance, "action")} from the goal (proved).`,
    "upper bound": `At most ${counted(distance, "action")} from the goal.`,
    "dead end": "A dead end without undo or reset (proved).",
    unknown: "No way to the goal is known from here.",
  }[certainty];
  const next = best.length > 0 && `Best next: ${best.map(actionName).join(", or ")}.`;
  const cost = lost > 0 && `The play's next action loses ${whole(lost)}.`;
  return [place, next, cost].filter(Boolean).join(" ");
}

function reasoningStrip({ names, codes }) {
  const text = html("pre", { tabindex: 0 });
  const root = html("div", { class: "timeline reasoning" }, html("p", {}, "Reasoning for this action:"), text);
  return { root, follow: (index) => (text.textContent = names[codes[index - 1]] || "–") };
}
