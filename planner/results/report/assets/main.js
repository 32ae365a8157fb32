// Shows the page that the address names, and hands it the keys.

let page = null;
let overviewScroll = 0;

function route() {
  const { game, level, played, notice } = locate(location.hash);
  if (!game || game !== page?.game) enter(game);
  document.getElementById("notice").replaceChildren(...warnings([notice]));
  document.title = `${game ? `${gameName(game)}, level ${level}` : RUN.name} · arc-planner`;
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
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " " && event.target.matches(SPACE_PRESSES)) return;
  const command = page?.command(event.key.length === 1 ? event.key.toLowerCase() : event.key);
  if (command) {
    event.preventDefault();
    command();
  }
}

document.getElementById("run").textContent = RUN.name;
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
// What is pressed with the pointer lets go of the focus, so that Space still plays.
addEventListener("click", ({ detail, target }) => {
  const pressed = target.closest("label")?.control ?? target.closest(SPACE_PRESSES);
  if (detail && pressed) setTimeout(() => pressed.blur());
});
route();
