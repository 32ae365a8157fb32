// What the player draws on top of a frame.

const NUMBERED_CLICKS = 12;
const FADED = 0.55;

const cellWidth = (context) => context.canvas.width / SIZE;

/** A chequer, which shows on every colour. */
function paintMask(context, mask) {
  const half = cellWidth(context) / 2;
  for (const cell of mask) {
    const [x, y] = [(cell % SIZE) * 2 * half, Math.floor(cell / SIZE) * 2 * half];
    context.fillStyle = "#0ff";
    context.fillRect(x, y, half, half);
    context.fillRect(x + half, y + half, half, half);
  }
}

function traceCircle(context, x, y, radius) {
  const centre = [x, y].map((cell) => (cell + 0.5) * cellWidth(context));
  context.beginPath();
  context.arc(...centre, radius, 0, 2 * Math.PI);
  return centre;
}

/** Candidates were ranked on the level's first frame, so they fade on the others. */
function paintCandidates(context, clicks, faded) {
  context.save();
  context.globalAlpha = faded ? FADED : 1;
  Object.assign(context, { font: "bold 20px sans-serif", textAlign: "center", lineWidth: 3 });
  for (const [rank, [x, y]] of [...clicks.entries()].reverse()) {
    const numbered = rank < NUMBERED_CLICKS;
    const [left, top] = traceCircle(context, x, y, numbered ? 15 : 5);
    Object.assign(context, { fillStyle: "#fff", strokeStyle: "#000" });
    context.fill();
    context.stroke();
    context.fillStyle = "#000";
    if (numbered) context.fillText(rank + 1, left, top + 7);
  }
  context.restore();
}

function paintClick(context, { x, y }) {
  traceCircle(context, x, y, 24);
  for (const [strokeStyle, lineWidth] of [["#000", 12], ["#fff", 6]]) {
    Object.assign(context, { strokeStyle, lineWidth }).stroke();
  }
}
