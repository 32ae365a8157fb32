// Addresses: "#" is the overview, "#game/2" a level, and "#game/2/15" that level after 15 actions.

const link = (game, ...place) => `#${[encodeURIComponent(game.address), ...place].join("/")}`;

/** What an address names, and a `notice` about any part of it that is not in the report. */
function locate(hash) {
  const [name, level, played] = hash.slice(1).split("/");
  const game = findGame(name.toLowerCase());
  if (!game) return { notice: name && `This report has no game "${name}".` };
  if (game.levels[Number(level) - 1]) return { game, level: Number(level), played: parseInt(played) || 0 };
  return { game, level: 1, played: 0, notice: level && `${gameName(game)} has no level "${level}".` };
}

const withoutVersion = ({ address, game_id }) => game_id.split("-")[0] + address.slice(game_id.length);

/** By its full address, or else by its id without the version. */
function findGame(name) {
  const named = (text) => encodeURIComponent(text).toLowerCase() === name;
  return RUN.games.find((game) => named(game.address)) ??
    RUN.games.find((game) => named(game.game_id) || named(withoutVersion(game)));
}
