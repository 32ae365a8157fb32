// Axes for the charts. A scale is `share(value)`, from 0 to 1, and the `ticks` to label.

const PLOT = { left: 48, right: 348, top: 10, bottom: 216, width: 360, height: 256 };
const MOST_TICKS = 6;
const compact = new Intl.NumberFormat("en", { notation: "compact" });

function logScale(least, most) {
  const [low, high] = [Math.floor(Math.log10(least)), Math.log10(most * 1.3)];
  const decades = Array.from({ length: Math.floor(high) - low + 1 }, (_, i) => 10 ** (low + i));
  const fine = decades.flatMap((tick) => [tick, 3 * tick]).filter((tick) => tick <= 10 ** high);
  return {
    ticks: fine.length > MOST_TICKS ? decades : fine,
    share: (value) => (Math.log10(value) - low) / (high - low),
  };
}

function linearScale(most) {
  const decade = 10 ** Math.max(0, Math.floor(Math.log10(most / MOST_TICKS)));
  const step = [1, 2, 5, 10].map((n) => n * decade).find((size) => most / size <= MOST_TICKS);
  const ticks = Array.from({ length: Math.ceil(most / step) + 1 }, (_, i) => i * step);
  return { ticks, share: (value) => value / ticks.at(-1) };
}

/** `draw(x, y)` gives the marks, where `x` and `y` place a value on each axis. */
function chart(kind, across, up, draw) {
  const { left, right, top, bottom, width, height } = PLOT;
  const x = (value) => left + (right - left) * across.share(value);
  const y = (value) => bottom - (bottom - top) * up.share(value);
  return svg("svg", { class: `chart ${kind}`, viewBox: `0 0 ${width} ${height}` },
    across.ticks.map((tick) => [
      svg("path", { class: "rule", d: `M${x(tick)} ${top}V${bottom}` }),
      svg("text", { x: x(tick), y: bottom + 17 }, compact.format(tick)),
    ]),
    up.ticks.map((tick) => [
      svg("path", { class: "rule", d: `M${left} ${y(tick)}H${right}` }),
      svg("text", { class: "end", x: left - 7, y: y(tick) + 4 }, compact.format(tick)),
    ]),
    svg("text", { x: (left + right) / 2, y: height - 4 }, across.title),
    svg("text", { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` }, up.title),
    draw(x, y));
}
