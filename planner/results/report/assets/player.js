// Plays one level, with the search's mask and click candidates on top.

const ACTION_NAMES = { 1: "up", 2: "down", 3: "left", 4: "right", 7: "undo" };
const ACTION_MS = 260;
const ANIMATION_MS = 45;
const FINISHED_MS = 2000;
const KEY_PRESSES = {
  " ": "play", ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last",
  n: "onward", m: "mask", c: "clicks",
};

function actionName({ id, x, y }) {
  if (id === 0) return "RESET";
  const name = id === CLICK ? `click ${x}, ${y}` : ACTION_NAMES[id];
  return `ACTION${id}${name ? ` · ${name}` : ""}`;
}

function proofOf({ actions, lower_bound }) {
  if (!lower_bound) return "";
  return lower_bound === actions ? " It is proved that none is shorter." : ` It takes at least ${whole(lower_bound)}.`;
}

function whatIsShown(level) {
  if (level.cleared) return `Cleared in ${counted(level.actions, "action")}.${proofOf(level)}`;
  if (level.uncounted_actions) return `Won in ${counted(level.uncounted_actions, "action")}, but not counted: ${NOT_COUNTED}.`;
  if (level.direct_actions) {
    return `Entered directly, and cleared in ${counted(level.direct_actions, "action")}. It counts in no score.`;
  }
  if (!level.reel.actions) return "Not cleared. This is the level's first frame.";
  return `Not cleared. ${level.searched ? "This is the way to the best state found" : "These actions went into it"}.`;
}

class Player {
  /** `onMove(actions played)` follows the position, and `onEnd()` asks for the next level. */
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
    this.part("mask").onchange = this.part("clicks").onchange = () => this.show(this.index);
    for (const button of this.part("speeds").children) {
      button.onclick = () => this.setSpeed(Number(button.value));
    }
    this.setSpeed(1);
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  /** Actions played, counting those that the reel leaves out. */
  get played() {
    return this.level.reel.skipped + this.index;
  }

  /** `hasNext` says whether a cleared level follows this one. */
  load(level, steps, hasNext) {
    Object.assign(this, { level, steps, hasNext, last: steps.length - 1 });
    this.timelines = timelinesOf(level, (index) => this.seek(index));
    this.part("timelines").replaceChildren(...this.timelines.map((timeline) => timeline.root));
    this.part("showing").textContent = whatIsShown(level);
    this.part("onward").disabled = this.part("option").hidden = !hasNext;
    this.part("scrub").max = this.last;
    this.part("played").hidden = !steps.some((step) => step.id === CLICK);
    this.root.classList.toggle("still", this.last === 0);
    this.offer("mask", "Counter mask", level.mask.length, "cell");
    this.offer("clicks", "Click candidates", level.click_count, "click");
  }

  offer(name, label, count, noun) {
    const box = this.part(name);
    box.disabled = box.closest(".overlay").hidden = count === 0;
    box.nextElementSibling.textContent = `${label} (${counted(count, noun)})`;
  }

  setSpeed(speed) {
    this.speed = speed;
    for (const button of this.part("speeds").children) {
      button.setAttribute("aria-pressed", Number(button.value) === speed);
    }
  }

  seek(index) {
    this.pause();
    this.show(Math.max(0, Math.min(this.last, index)));
  }

  seekPlayed(played) {
    this.seek(played - this.level.reel.skipped);
  }

  /** On a phone the board may be far from what was pressed. */
  reveal() {
    this.part("screen").scrollIntoView({ block: "nearest" });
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
    this.timer = setTimeout(then, milliseconds / this.speed);
  }

  advance(index, frame) {
    this.show(index, frame);
    if (frame + 1 < this.steps[index].frames.length) {
      this.after(ANIMATION_MS, () => this.advance(index, frame + 1));
    } else if (index < this.last) {
      this.after(ACTION_MS, () => this.advance(index + 1, 0));
    } else if (this.goesOn) {
      this.after(FINISHED_MS, () => {
        this.pause();
        if (this.goesOn) this.onEnd();
      });
    } else {
      this.pause();
    }
  }

  /** Unless the reader asks for more, playing rests on the finished board. */
  get goesOn() {
    return this.hasNext && this.part("onward").checked;
  }

  show(index, frame = -1) {
    const { reel, mask, clicks } = this.level;
    const step = this.steps[index];
    this.index = this.part("scrub").value = index;
    this.part("action").textContent = this.caption(index);
    this.part("position").textContent = `${whole(this.played)} / ${whole(reel.total)}`;
    paintFrame(this.context, step.frames.at(frame));
    if (this.part("mask").checked) paintMask(this.context, mask);
    if (this.part("clicks").checked) paintCandidates(this.context, clicks, this.played > 0);
    if (step.id === CLICK) paintClick(this.context, step);
    for (const timeline of this.timelines) timeline.follow(index);
    this.onMove(this.played);
  }

  caption(index) {
    const { reel, cleared, searched, uncounted_actions } = this.level;
    if (index === 0) return reel.skipped ? `First ${counted(reel.skipped, "action")} left out` : "Start";
    const step = this.steps[index];
    const left = reel.total - reel.skipped - reel.actions;
    const outcome = cleared ? "cleared" : uncounted_actions ? "won" : searched && "best state";
    const ending = index === this.last && (left ? `last ${counted(left, "action")} left out` : outcome);
    return [actionName(step), ending || (step.died && "died")].filter(Boolean).join(" · ");
  }
}
