// Shows the page that the address names: "#" is the overview, and "#game/2" a level.

let page = null;
let overviewScroll = 0;

function route() {
  const [name, level] = location.hash.split("/");
  const game = RUN.games.find((each) => link(each) === name);
  if (page) page.player.pause();
  else overviewScroll = scrollY;
  page = game ? new GamePage(game) : null;
  document.querySelector("main").replaceWith(html("main", {}, page ? page.root : overview()));
  document.title = `${game?.game_id ?? RUN.name} · arc-planner`;
  scrollTo(0, page ? 0 : overviewScroll);
  page?.open(game.levels[level - 1]?.reel ? Number(level) : 1);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
  // Space presses a control that the keyboard has moved to.
  if (event.key === " " && event.target.matches("button, [type=checkbox]")) return;
  const command = page?.command(event.key.length === 1 ? event.key.toLowerCase() : event.key);
  if (command) {
    event.preventDefault();
    command();
  }
}

document.getElementById("run").textContent = RUN.name;
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
// A control chosen with the pointer lets go of the focus, so that Space still plays.
addEventListener("click", (event) => event.detail && event.target.closest("button, input")?.blur());
route();
