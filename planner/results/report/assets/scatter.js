// Each cleared level's actions against its baseline, on logarithmic axes.

const DOT_RADIUS = 4;
const SHARED_RADIUS = 6.5;

function scatter(games, baseline) {
  const levels = comparedLevels(games);
  if (!levels.length) return null;
  const scale = logScale(1, Math.max(10, ...levels.flatMap((level) => [level.actions, level.baseline])));
  const chosen = html("div", { class: "chosen", "aria-live": "polite" });
  const list = (members) => chosen.replaceChildren(levelList(members));
  const { left, right, top, bottom } = PLOT;
  return panel("", `Actions against ${baseline}`,
    chart("scatter", { ...scale, title: `${baseline} actions` }, { ...scale, title: "actions" }, (x, y) => [
      svg("path", { class: "better", d: `M${left} ${bottom}H${right}V${top}Z` }),
      svg("text", { class: "start", x: left + 6, y: top + 14 }, `longer than ${baseline}`),
      svg("text", { class: "end", x: right - 6, y: bottom - 8 }, `shorter than ${baseline}`),
      gather(levels, x, y).map((spot) => dot(spot, list)),
    ]),
    aside("A dot is a level. A number counts levels that lie together: choose it to list them. " +
      `Orange is the share of them that is longer than ${baseline}.`),
    chosen);
}

/** Levels whose dots would touch share one, at the place of the longest for its baseline. */
function gather(levels, x, y) {
  const spots = [];
  for (const level of [...levels].sort((a, b) => b.ratio - a.ratio)) {
    const [cx, cy] = [x(level.baseline), y(level.actions)];
    const near = spots.find((spot) => Math.hypot(spot.cx - cx, spot.cy - cy) < 2 * SHARED_RADIUS);
    if (near) near.members.push(level);
    else spots.push({ cx, cy, members: [level] });
  }
  return spots;
}

function dot({ cx, cy, members }, list) {
  const [first] = members;
  const share = members.filter(isLonger).length / members.length;
  const kind = share === 1 ? "longer" : "ours";
  const title = svg("title", {},
    members.map((level) => `${gameName(level.game)} ${levelSummary(level.game, level)}`).join("\n"));
  if (members.length === 1) {
    return svg("a", { class: kind, href: link(first.game, first.level), tabindex: -1 },
      title, svg("circle", { cx, cy, r: DOT_RADIUS }));
  }
  return svg("g", { class: `shared ${kind}`, onclick: () => list(members) },
    title, svg("circle", { cx, cy, r: SHARED_RADIUS }),
    share > 0 && share < 1 && slice(cx, cy, share),
    svg("text", { x: cx, y: cy + 3 }, members.length));
}

function slice(cx, cy, share) {
  const [r, angle] = [SHARED_RADIUS, 2 * Math.PI * share];
  const arc = `A${r} ${r} 0 ${Number(share > 0.5)} 1 ${cx + r * Math.sin(angle)} ${cy - r * Math.cos(angle)}`;
  return svg("path", { class: "slice", d: `M${cx} ${cy}v${-r}${arc}z` });
}
