// Shows the page that the address names, and hands it the keys.

let page = null;
let overviewScroll = 0;

function route() {
  const { game, level, played, notice } = locate(location.hash);
  if (!game || game !== page?.game) enter(game);
  document.getElementById("notice").replaceChildren(...warnings([notice]));
  document.title = `${game ? `${gameName(game)}, level ${level}` : RUN.name} · arc-planner`;
  document.getElementById("games").value = game ? link(game) : "#";
  page?.open(level, played);
}

function enter(game) {
  if (page) page.player.pause();
  else overviewScroll = scrollY;
  page = game ? new GamePage(game) : null;
  document.querySelector("main").replaceWith(html("main", {}, page ? page.root : overview()));
  scrollTo(0, page ? 0 : overviewScroll);
}

const SPACE_PRESSES = "button, summary, [type=checkbox]";

/** The keys drive the player wherever the focus is, but for those that press what has it. */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
  if (event.key === " " && event.target.matches(SPACE_PRESSES)) return;
  const command = page?.command(event.key.length === 1 ? event.key.toLowerCase() : event.key);
  if (command) {
    event.preventDefault();
    command();
  }
}

/** The second stop of Tab on every page, so that no game is far away. */
function offerGames(select) {
  const options = (total) => sorted(gamesIn(total)).map((game) => html("option", { value: link(game) }, gameName(game)));
  const group = (total) => html("optgroup", { label: totalName(total) }, options(total));
  fill(select, {}, [html("option", { value: "#" }, "Go to a game"), RUN.totals.map(RUN.totals.length > 1 ? group : options)]);
  let byPointer = false;
  select.addEventListener("pointerdown", () => (byPointer = true));
  select.addEventListener("keydown", () => (byPointer = false));
  select.onchange = () => {
    location.hash = select.value;
    if (byPointer) select.blur();
  };
}

document.getElementById("run").textContent = RUN.name;
offerGames(document.getElementById("games"));
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
// What is pressed with the pointer lets go of the focus, so that Space still plays.
addEventListener("click", ({ detail, target }) => {
  const pressed = target.closest("label")?.control ?? target.closest(SPACE_PRESSES);
  if (detail && pressed) setTimeout(() => pressed.blur());
});
route();
