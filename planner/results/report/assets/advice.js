// Under the player: how far each position of an analysed play is from the goal.

const ADVICE_LEGEND = { distance: "distance to the goal", failed: "dead end", unknown: "no way known" };

function adviceStrip(positions, { actions }, seek) {
  const most = Math.max(1, ...positions.map(({ distance }) => distance ?? 0));
  const bars = (share) => positions.flatMap((position, x) => (share(position) ? [box(x - 0.5, 1, share(position))] : []));
  const shapes = {
    unknown: bars(({ certainty }) => Number(certainty === "unknown")),
    failed: bars(({ certainty }) => Number(certainty === "dead end")),
    distance: bars(({ distance }) => distance && Math.max(0.05, distance / most)),
  };
  const describe = (index) => [positions[index] ? describePosition(positions[index]) : "The level is cleared."];
  return strip("advice", actions, shapes, ADVICE_LEGEND, describe, seek);
}

function describePosition({ distance, certainty, best }) {
  const place = {
    exact: `${counted(distance, "action")} from the goal (proved).`,
    "upper bound": `At most ${counted(distance, "action")} from the goal.`,
    "dead end": "A dead end without undo or reset (proved).",
    unknown: "No way to the goal is known from here.",
  }[certainty];
  return best.length > 0 ? `${place} Best next: ${best.map(actionName).join(", or ")}.` : place;
}
