// The states around a route, where branches.py placed them.

const ROW_HEIGHT = 15;
const MARGIN = 16;

/** A panel, and `follow(actions played)`, which marks the player's state in it. */
function graphPanel(level, seek) {
  const { spots, shortcuts, states, added } = level.graph;
  const rows = spots.map(([, row]) => row);
  const [top, bottom] = [Math.min(-1, ...rows), Math.max(1, ...rows)];
  const columns = Math.max(...spots.map(([column]) => column));
  const pitch = Math.max(16, Math.min(70, Math.min(500, innerWidth - 90) / columns));
  const [width, height] = [columns * pitch + 2 * MARGIN, (bottom - top) * ROW_HEIGHT + 2 * MARGIN];
  const at = spots.map(([column, row]) => [MARGIN + column * pitch, MARGIN + (row - top) * ROW_HEIGHT]);

  const curve = ([from, to]) => {
    const [[x1, y1], [x2, y2]] = [at[from], at[to]];
    return `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
  };
  const edges = (kind, pairs) => svg("path", { class: kind, d: pairs.map(curve).join("") });
  const tree = spots.map(([, , , parent], spot) => [parent, spot]);
  const known = rows.filter((row) => !row).length - added; // The route's spots come first.
  const dot = ([, row, kind], spot) => {
    const place = { cx: at[spot][0], cy: at[spot][1] };
    return row
      ? svg("circle", { ...place, r: 3.2, class: kind })
      : svg("circle", { ...place, r: 5, class: `ours ${kind}`, onclick: () => seek(spot) });
  };
  const marker = svg("circle", { class: "marker", r: 9, cy: at[0][1] });
  const scroller = html("div", { class: "scroll" },
    svg("svg", { class: "graph", width, height, role: "img", "aria-label": "The state graph" },
      edges("shortcut", shortcuts),
      edges("branch", tree.filter(([, spot]) => rows[spot])),
      edges("route", tree.slice(0, known)),
      edges("route added", tree.slice(known, known + added)),
      spots.map(dot),
      marker));

  const root = html("section", { class: "panel" },
    html("div", { class: "heading" },
      html("h2", {}, `States around the ${level.cleared ? "route" : "way to the best state"}`),
      legend({ ours: "route", baseline: "explored", dead: "death", cleared: "clear" })),
    scroller,
    aside(
      level.states > states ? `The nearest ${states} of ${whole(level.states)} states. ` : `The nearest ${counted(states, "state")}. `,
      added > 0 && `Dashed: the search kept no graph around the last ${counted(added, "action")}. `,
      "Choose a state on the route to see it."));
  const follow = (played) => {
    const [x] = at[Math.min(played, at.length - 1)];
    marker.setAttribute("cx", x);
    scroller.scrollLeft = x - scroller.clientWidth / 2;
  };
  return { root, follow };
}
