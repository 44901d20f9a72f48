// The rules, and how to play well.

import { heading, html } from "../app/dom.js";
import { PROVISIONAL } from "../app/ratings.js";
import { CLASSIC, PRESETS } from "../app/variations.js";
import { boardPicture } from "../parts/board.js";
import { gameSummary } from "../parts/game-summary.js";

/** @typedef {import("../parts/board.js").Scene & { title: string, text: string, picture: string }} Lesson */

/** @type {Lesson[]} */
const RULES = [
  {
    title: "Make a line",
    text: "Take turns to put your mark on an empty square. Three of yours across, down or corner to corner win. X starts the first game, and after that you take turns to start.",
    board: "XO..XO..X",
    line: [0, 4, 8],
    picture: "X has the diagonal from the top left.",
  },
  {
    title: "The cat’s game",
    text: "If the board fills up and nobody has a line, it is a draw, known as a cat’s game. A line made on the very last square still wins.",
    board: "XOXXOOOXX",
    picture: "A full board with no line.",
  },
];

/** @type {Lesson[]} */
const TIPS = [
  {
    title: "Take the center, then corners",
    text: "Four lines run through the center, three through a corner and only two through an edge. The more lines a mark is on, the more it can do.",
    board: "O...X....",
    latest: { square: 4 },
    picture: "X has the center, and O a corner.",
  },
  {
    title: "Win before you block",
    text: "Each turn, look for a line of your own to finish. Only if there is none, look for one to block. Here X can ignore O’s threat and win.",
    board: "XX.OO....",
    latest: { square: 2 },
    picture:
      "X has two in the top row and O two in the middle row. The top right square wins for X.",
  },
  {
    title: "Make a double threat",
    text: "One threat gets blocked. A fork, which makes two at once, wins because only one can be stopped. Here X threatens the left column and the bottom row.",
    board: "X.O.O.X.X",
    latest: { square: 6 },
    picture: "X has three corners. O has the center and the top right corner.",
  },
  {
    title: "Perfect play is a draw",
    text: "If neither side slips, every game goes to the cat. So you need never lose, and you win only by giving the other side chances to go wrong.",
    board: "XXOOOXXOX",
    picture: "A full board with no line.",
  },
];

/** @type {[string, string][]} */
const MISTAKES = [
  ["Missing a block.", "Before you build a plan, check what the last move threatens."],
  ["Blocking when you could win.", "A finished line ends the game, whatever else is on the board."],
  ["Opening on an edge.", "It need not lose, but it is on the fewest lines."],
  ["Leaving the center after a corner opening.", "Every other answer loses to good play."],
  ["Answering the center with an edge.", "Only a corner holds the draw."],
  [
    "Taking a corner between two opposite corners.",
    "If you have the center, play an edge: your threat makes them block before they can make two of their own.",
  ],
];

/** @type {[string, string][]} */
const WITH_OTHERS = [
  [
    "Playing by link",
    "Move when it suits you: the tab’s title shows when it is your turn. You can resign at any point, and a rematch starts when you both want one. If the other player stays away too long, a countdown runs out and you can claim the win.",
  ],
  [
    "Playing a stranger",
    "You meet someone who has chosen the same game and clock, and like you wants it rated or not. Until your first move you can call the game off, and it counts for nobody. That also happens if either of you takes over 30 seconds for it. With a clock, you can claim the win when the other player has left for a minute of their turn.",
  ],
  [
    "Clocks",
    "An invite or a game with a stranger can have a clock. With 3 min + 2, each side has three minutes and gains two seconds with each move. Your clock runs during your turns, once you have both moved. If it runs out you lose, or draw if the other side has no line left to make. If the server takes a break, you get that time back.",
  ],
  [
    "Offering a draw",
    "Once you have both moved, either of you can offer a draw, on either’s turn. An offer cannot be taken back. It stands until the other player accepts, declines or moves. You can ask three times between two moves.",
  ],
  [
    "Ratings",
    `A rated game with a stranger moves your rating, which starts at 1500. Rematches do not, and nor does a game that ends before you have both moved. You have one rating for each kind of board, whatever the clock. ${PROVISIONAL}`,
  ],
];

export function rulesScreen() {
  const mistakes = MISTAKES.map(([name, cure]) => html("li", {}, html("b", {}, name), ` ${cure}`));
  const content = html(
    "div",
    { class: "rules" },
    heading("Rules and tips"),
    lessons("How to play", RULES),
    variations(),
    lessons("How to win", TIPS),
    html(
      "section",
      {},
      html("h2", {}, "Common mistakes"),
      html("ul", { class: "card" }, ...mistakes),
    ),
    ...WITH_OTHERS.map(([title, text]) =>
      html("section", {}, html("h2", {}, title), html("p", { class: "card" }, text)),
    ),
  );
  return { title: "Rules and tips", content };
}

function variations() {
  const games = PRESETS.flatMap(({ rules }) => (rules === CLASSIC ? [] : gameSummary(rules)));
  const more = html(
    "p",
    { class: "hint" },
    "Choose one when you start a game, or make up your own size, or let the loser go first. A longer line wins too. With three pieces, it is a draw when the same board comes up for the third time. The coach gives hints against the computer and in pass and play, and can review any finished game.",
  );
  const card = html("div", { class: "card variations" }, ...games, more);
  return html("section", {}, html("h2", {}, "Other ways to play"), card);
}

/** @type {(title: string, list: Lesson[]) => HTMLElement} */
function lessons(title, list) {
  const cards = list.map((lesson) =>
    html(
      "div",
      { class: "card lesson" },
      boardPicture(CLASSIC, lesson, lesson.picture).element,
      html("h3", {}, lesson.title),
      html("p", {}, lesson.text),
    ),
  );
  return html("section", {}, html("h2", {}, title), html("div", { class: "lessons" }, ...cards));
}
