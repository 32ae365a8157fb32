// One game's page: a tab for each level, the player, and what is known about the open level.

/** Browsers refuse a page that rewrites its address much more often. */
const ADDRESS_MS = 350;

class GamePage {
  constructor(game) {
    this.game = game;
    this.player = new Player((played) => this.follow(played), () => this.playOn());
    this.keepPlace = throttled(() => this.writeAddress(), ADDRESS_MS);
    this.stage = html("div", { class: "stage" });
    this.details = html("div", { class: "side slot" });
    this.tabs = game.levels.map((level) => tab(game, level));
    this.root = html("article", {},
      gameHeader(game, copyButton("Copy link", () => new URL(this.address(), location).href)),
      html("nav", { class: "tabs", "aria-label": "Levels" }, this.tabs),
      html("div", { class: "columns" },
        this.stage,
        html("div", { class: "side" },
          this.details, levelTable(game), wasteTable(game), gameFacts(game), progressOfGame(game))));
  }

  async open(number, played) {
    const level = this.game.levels[number - 1] ?? { level: number };
    const playing = this.playNext;
    Object.assign(this, { number, playNext: false, ready: false });
    this.player.pause();
    const steps = level.reel && (await unpack(level.reel));
    if (this.number !== number || !this.root.isConnected) return;
    const focused = document.activeElement;
    this.lay(level, steps);
    if (!focused.isConnected || !focused.getClientRects().length) this.tabs[number - 1]?.focus();
    if (!steps) return;
    this.ready = true;
    this.player.seekPlayed(played);
    if (playing) this.player.play();
  }

  lay(level, steps) {
    for (const each of this.root.querySelectorAll("[data-level]")) {
      each.setAttribute("aria-current", Number(each.dataset.level) === level.level);
    }
    const seek = (played) => {
      this.player.seekPlayed(played);
      this.player.reveal();
    };
    this.graph = steps && level.graph && graphPanel(level, seek);
    const panels = [
      accountPanel(this.game, level, seek), unclearedPanel(this.game, level, seek), insightPanel(level), this.graph?.root,
    ];
    this.details.replaceChildren(...panels.filter(Boolean));
    const shown = steps ? this.player.root : noFramesPanel(this.game, level);
    if (!shown.isConnected) this.stage.replaceChildren(shown); // Moving it would drop the focus.
    if (steps) this.player.load(level, steps, level.level < this.game.cleared);
  }

  address() {
    const played = this.ready && this.player.played;
    return played ? link(this.game, this.number, played) : link(this.game, this.number);
  }

  follow(played) {
    this.graph?.follow(played);
    if (this.isBehind()) this.keepPlace();
  }

  /** Whether the address names this level, at another action than the player's. */
  isBehind() {
    const { game, level, played } = locate(location.hash);
    return this.ready && game === this.game && level === this.number && played !== this.player.played;
  }

  /** So that a reload, or Back, comes to the same action. */
  writeAddress() {
    if (this.root.isConnected && this.isBehind()) history.replaceState(null, "", this.address());
  }

  /** Through the address, so that Back comes back. */
  turn(levels) {
    const number = locate(location.hash).level + levels;
    if (this.game.levels[number - 1]) location.hash = link(this.game, number);
  }

  /** The reader did not turn this page, so it adds nothing to the history. */
  playOn() {
    this.playNext = true;
    location.replace(link(this.game, this.number + 1));
  }

  /** What a key does, if anything. */
  command(key) {
    const turns = { "[": -1, "]": 1 };
    if (key in turns) return () => this.turn(turns[key]);
    return this.ready && key in KEY_PRESSES ? () => this.player.part(KEY_PRESSES[key]).click() : null;
  }
}

function tab(game, level) {
  const state = standingOf(game, level);
  const attributes = {
    class: state.replace(" ", "-"), href: link(game, level.level), title: state, "data-level": level.level,
  };
  return html("a", attributes, html("span", {}, "Level "), level.level);
}

function gameHeader(game, copyLink) {
  const games = RUN.totals.flatMap((total) => sorted(gamesIn(total)));
  const neighbour = (offset, label) => {
    const other = games[games.indexOf(game) + offset];
    return other && html("a", { href: link(other), title: gameName(other) }, label);
  };
  const { run } = RUN.totals[game.group];
  const score = game.score == null ? "No score" : `Score ${game.score_text}`;
  return html("header", {},
    html("nav", { class: "crumbs", "aria-label": "Games" },
      html("a", { href: "#" }, "← All games"), neighbour(-1, "Previous game"), neighbour(1, "Next game")),
    html("div", { class: "title" }, html("h1", {}, gameName(game), badges(game)), copyLink),
    html("p", { class: "lead" },
      html("b", {}, `${score} · ${outOf(game)} levels`),
      ` · ${[game.game_id, ...(run === RUN.name ? [] : [`run ${run}`]), ...game.tags].join(" · ")}`,
      stopLink(game), worstLink(game)),
    helpGiven([game]),
    warnings([game.problem]));
}

function gameFacts(game) {
  const { cost, budget, notes } = game;
  const ways = Object.entries(cost.backtracks).map(([way, count]) => `${whole(count)} by ${way}`);
  const counts = [
    counted(game.spent, stepName(game)),
    cost.states > 0 && counted(cost.states, "state"),
    cost.deaths > 0 && counted(cost.deaths, "death"),
  ];
  return panel("facts", explored(game) ? "Exploration" : "The whole play",
    html("p", {},
      explored(game) && "In all, ",
      counts.filter(Boolean).join(", "),
      cost.seconds > 0 && ` in ${duration(cost.seconds)}`,
      ".",
      budget && ` Budget: ${budget}.`,
      ways.length > 0 && ` Backtracks: ${ways.join(", ")}.`),
    notes.filter((note) => !game.provenance.includes(note)).map((note) => aside(note)),
    explored(game) && costTable(game));
}
