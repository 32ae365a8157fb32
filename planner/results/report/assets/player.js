// Plays one level, with the search's mask and click candidates on top.

const ACTION_NAMES = { 1: "up", 2: "down", 3: "left", 4: "right", 7: "undo" };
const ACTION_MS = 260;
const ANIMATION_MS = 45;
const NUMBERED_CLICKS = 12;

function actionName({ id, x, y }) {
  if (id === 0) return "RESET";
  const name = id === CLICK ? `click ${x}, ${y}` : ACTION_NAMES[id];
  return `ACTION${id}${name ? ` · ${name}` : ""}`;
}

class Player {
  /** `onMove(actions played)` follows the position, and `onEnd()` the end of a played level. */
  constructor(onMove, onEnd) {
    Object.assign(this, { onMove, onEnd, timer: null });
    this.root = document.getElementById("player").content.firstElementChild.cloneNode(true);
    this.context = this.part("screen").getContext("2d");
    this.part("scrub").oninput = (event) => this.seek(event.target.valueAsNumber);
    this.part("first").onclick = () => this.seek(0);
    this.part("back").onclick = () => this.seek(this.index - 1);
    this.part("play").onclick = () => (this.timer ? this.pause() : this.play());
    this.part("forward").onclick = () => this.seek(this.index + 1);
    this.part("last").onclick = () => this.seek(Infinity);
    this.part("mask").onchange = () => this.show(this.index);
    // Candidates belong to the level's first frame.
    this.part("clicks").onchange = ({ target }) => this.seek(target.checked ? 0 : this.index);
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  load(level, steps) {
    Object.assign(this, { level, steps, last: steps.length - 1 });
    this.part("scrub").max = this.last;
    for (const name of ["scrub", "first", "back", "play", "forward", "last", "speed"]) {
      this.part(name).disabled = this.last === 0;
    }
    this.offer("mask", "Counter mask", level.mask.length, "cell");
    this.offer("clicks", "Click candidates", level.click_count, "click");
    this.seek(0);
  }

  offer(name, label, count, noun) {
    const box = this.part(name);
    box.disabled = count === 0;
    const amount = count ? counted(count, noun) : "none stored";
    box.nextElementSibling.textContent = `${label} (${amount})`;
  }

  seek(index) {
    this.pause();
    this.show(Math.max(0, Math.min(this.last, index)));
  }

  play() {
    if (this.last === 0) return;
    if (this.index === this.last) this.show(0);
    this.part("play").textContent = "Pause";
    this.after(ACTION_MS, () => this.advance(this.index + 1, 0));
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.part("play").textContent = "Play";
  }

  after(milliseconds, then) {
    this.timer = setTimeout(then, milliseconds / this.part("speed").value);
  }

  advance(index, frame) {
    this.show(index, frame);
    if (frame + 1 < this.steps[index].frames.length) {
      this.after(ANIMATION_MS, () => this.advance(index, frame + 1));
    } else if (index < this.last) {
      this.after(ACTION_MS, () => this.advance(index + 1, 0));
    } else {
      this.after(3 * ACTION_MS, () => {
        this.pause();
        this.onEnd();
      });
    }
  }

  show(index, frame = -1) {
    const { reel, mask, clicks } = this.level;
    const step = this.steps[index];
    const played = reel.skipped + index;
    this.index = this.part("scrub").value = index;
    this.part("action").textContent = this.caption(index);
    this.part("position").textContent = `${whole(played)} / ${whole(reel.skipped + this.last)}`;
    paintFrame(this.context, step.frames.at(frame));
    if (this.part("mask").checked) paintMask(this.context, mask);
    if (this.part("clicks").checked && played === 0) paintCandidates(this.context, clicks);
    if (step.id === CLICK) paintClick(this.context, step);
    this.onMove(played);
  }

  caption(index) {
    const { skipped } = this.level.reel;
    if (index === 0) return skipped ? `First ${counted(skipped, "action")} left out` : "Start";
    const step = this.steps[index];
    const cleared = index === this.last && this.level.cleared;
    return actionName(step) + (cleared ? " · cleared" : step.died ? " · died" : "");
  }
}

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

function paintCandidates(context, clicks) {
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
}

function paintClick(context, { x, y }) {
  traceCircle(context, x, y, 24);
  for (const [strokeStyle, lineWidth] of [["#000", 12], ["#fff", 6]]) {
    Object.assign(context, { strokeStyle, lineWidth }).stroke();
  }
}
