// One game's page: its player, its graph, and a row for each level.

const STOP_MEANS = {
  out_of_time: "The time ran out.",
  out_of_steps: "The steps ran out.",
  exhausted: "The search ran out of new states to try.",
  not_repeatable: "The game does not repeat itself, so a route did not replay.",
  interrupted: "The run was interrupted.",
  failed: "The work on this game failed.",
  running: "The run had not finished.",
};

class GamePage {
  constructor(game) {
    this.game = game;
    this.player = new Player((played) => this.graph?.follow(played), () => this.turn(1, true));
    this.graphSlot = html("div", { class: "slot" });
    this.tabs = game.levels.filter((level) => level.reel).map((level) =>
      html("button", { class: level.cleared ? "" : "open", onclick: () => this.open(level.level) },
        `Level ${level.level}`));
    this.root = html("article", {},
      gameHeader(game),
      html("nav", { class: "tabs", "aria-label": "Levels" }, this.tabs),
      html("div", { class: "columns" },
        this.tabs.length > 0 && this.player.root,
        html("div", { class: "side" }, whyLeft(game), this.graphSlot, levelTable(game), gameFacts(game))));
  }

  async open(number, playing = false) {
    const level = this.game.levels[number - 1];
    if (!level?.reel) return;
    this.number = number;
    const steps = await unpack(level.reel);
    if (this.number !== number || !this.root.isConnected) return;
    history.replaceState(null, "", link(this.game, number));
    this.tabs.forEach((tab, index) => tab.setAttribute("aria-current", index + 1 === number));
    const seek = (played) => this.player.seek(played - level.reel.skipped);
    this.graph = level.graph && graphPanel(level, seek);
    this.graphSlot.replaceChildren(this.graph?.root ?? "");
    this.player.load(level, steps);
    if (playing) this.player.play();
  }

  turn(levels, playing = false) {
    this.open(this.number + levels, playing);
  }

  /** What a key does, if anything. */
  command(key) {
    const buttons = {
      " ": "play", ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last",
      m: "mask", c: "clicks",
    };
    const turns = { "[": -1, "]": 1 };
    if (!this.player.steps) return null;
    if (key in buttons) return () => this.player.part(buttons[key]).click();
    return key in turns ? () => this.turn(turns[key]) : null;
  }
}

function gameHeader(game) {
  const neighbour = (offset, label) => {
    const other = RUN.games[RUN.games.indexOf(game) + offset];
    return other && html("a", { href: link(other) }, label);
  };
  return html("header", {},
    html("nav", { class: "crumbs" },
      html("a", { href: "#" }, "← All games"), neighbour(-1, "Previous"), neighbour(1, "Next")),
    html("h1", {}, game.title || game.game_id, badges(game)),
    html("p", { class: "lead" },
      html("b", {}, `Score ${fixed(game.score, 2)} · ${outOf(game)} levels`),
      ` · ${[game.game_id, ...game.tags].join(" · ")}`),
    warnings([game.problem].filter(Boolean)));
}

function whyLeft(game) {
  if (game.won) return null;
  const reason = game.problem && game.stop === "won" ? "Its route did not replay." : STOP_MEANS[game.stop];
  return html("section", { class: "panel why" },
    html("h2", {}, `Why level ${game.cleared + 1} was not cleared`),
    html("p", {}, reason ?? "The solution file gives no reason."),
    game.detail && html("p", { class: "aside" }, game.detail),
    game.unfinished > 0 && html("p", { class: "aside" }, `${counted(game.unfinished, "action")} went into it.`));
}

function levelTable(game) {
  const headings = ["Level", "Actions", game.baseline_kind, "Ratio", "Score", "Steps", "States"];
  const cells = (level) => [
    level.level,
    whole(level.actions),
    whole(level.baseline),
    fixed(level.ratio, 2),
    fixed(level.score, 1),
    whole(level.steps),
    whole(level.states),
  ];
  return html("section", { class: "panel scroll" },
    html("table", {},
      html("tr", {}, headings.map((heading) => html("th", {}, heading))),
      game.levels.map((level) =>
        html("tr", { class: level.cleared ? "" : "uncleared" }, cells(level).map((cell) => html("td", {}, cell))))));
}

function gameFacts({ cost, budget, notes }) {
  const ways = Object.entries(cost.backtracks).map(([way, count]) => `${whole(count)} by ${way}`);
  return html("section", { class: "panel" },
    html("h2", {}, "Exploration"),
    html("p", {},
      counted(cost.steps, "step"),
      cost.states > 0 && `, ${counted(cost.states, "state")}`,
      ` and ${counted(cost.deaths, "death")} in ${duration(cost.seconds)}.`,
      budget && ` Budget: ${budget}.`,
      ways.length > 0 && ` Backtracks: ${ways.join(", ")}.`),
    notes.map((note) => html("p", { class: "aside" }, note)));
}
