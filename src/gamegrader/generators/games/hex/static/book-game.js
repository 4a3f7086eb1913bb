// A game in which White's first moves are given: Black's replies to them, or what follows the student's own replies.
import { follow } from "./answer.js";
import { board, stones, turnAfter } from "./board.js";
import { hasOnly, namesIn } from "./parts.js";

export default function bookGame(about, write, holder) {
  const { moves } = about;
  const figure = board(about, press);
  const isFinish = Boolean(about.replies);
  // Both sides' moves may have been typed in turn.
  const blacksIn = (names) => (names.length > 1 && names[0] === moves[0] ? names.filter((_, at) => at % 2) : names);
  let [replies, given] = [[], []];

  /** A reply that has not been given is left out of the line, though it keeps its turn. */
  function line() {
    const black = blacksIn(isFinish ? replies : given);
    const opening = moves.flatMap((move, at) => [move, black[at]]);
    return isFinish ? [...opening, ...given] : opening.slice(0, 2 * black.length + 1);
  }

  function press(name) {
    if (!isFinish) given = blacksIn(given);
    if (given.includes(name)) given = given.slice(0, given.indexOf(name));
    else if (line().includes(name) || (!isFinish && given.length >= moves.length)) return;
    else given = [...given, name];
    write(given.join(", "));
    paint();
  }

  function paint() {
    const isOver = !isFinish && given.length >= moves.length;
    // In a finish, only its own moves are numbered.
    const look = (name) => (isFinish ? (stones(given, "white")(name) ?? unnumbered(stones(line(), "white")(name))) : stones(line(), "white")(name));
    figure.paint(look, isOver ? "" : turnAfter(line(), "white"));
  }

  const unnumbered = (stone) => stone && { kind: stone.kind, says: stone.kind };
  if (isFinish) {
    follow(holder, about.replies, (text) => {
      replies = namesIn(text, figure.names);
      paint();
    });
  }
  return {
    help: isFinish ? "The board starts from your own replies. Click the moves in order." : "Click Black's reply, and White's next move is played.",
    view: [figure.view],
    load(text) {
      given = namesIn(text, figure.names);
      paint();
      return hasOnly(text, given);
    },
  };
}
