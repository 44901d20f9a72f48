// Real Chromium, driven as a person would use it: by the roles and words on the screen.

import assert from "node:assert/strict";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import jsQR from "jsqr";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { Client } from "../../../clients/web/public/client/noughts.js";
import { findProgram } from "../programs.js";

/** Generous, because the machine may be busy. Nothing waits this long unless it fails. */
const TIMEOUT = 30_000;
const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--disable-quic",
  "--no-proxy-server",
];

export const PHONE = { width: 360, height: 740 };
export const SMALL_PHONE = { width: 375, height: 553 };
export const DESKTOP = { width: 1200, height: 800 };

export const launch = ({ args = [], ...options } = {}) =>
  chromium.launch({
    executablePath: findProgram("chromium"),
    args: [...QUIET, ...args],
    ...options,
  });

/** As a visitor's `browser`. Other visitors have private windows, in which no app can be installed. */
export const ORDINARY_PROFILE = {
  newContext: (options) =>
    chromium.launchPersistentContext("", {
      executablePath: findProgram("chromium"),
      args: [...QUIET, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*"],
      ...options,
    }),
};

/** A browser that starts when it is first used, and lasts until the file's tests are over. */
function shared(...programs) {
  let browser;
  after(async () => (await browser)?.close());
  return {
    async newContext(options) {
      browser ??= launch({ executablePath: findProgram(...programs) });
      return (await browser).newContext(options);
    },
  };
}

/** The shell lacks Chromium's own toolbars, which cost as much to draw as our pages. */
const LIGHT_BROWSER = shared("chromium-headless-shell", "chromium");
/** As a visitor's `browser`, for what else the shell lacks, such as notifications. */
export const WHOLE_BROWSER = shared("chromium");

/** Waits until `read` gives `expected`, or text that matches it. */
export async function eventually(read, expected, timeout = TIMEOUT) {
  const deadline = Date.now() + timeout;
  for (;;) {
    const actual = await read();
    const isPattern = expected instanceof RegExp;
    if (isPattern ? expected.test(actual) : isDeepStrictEqual(actual, expected)) return;
    if (Date.now() > deadline) (isPattern ? assert.match : assert.deepEqual)(actual, expected);
    await pause(50);
  }
}

/** Without the invisible marks around names, and with all white space as single spaces. */
const plain = (text) =>
  text
    .replace(/[\u2068\u2069]/g, "")
    .replace(/\s+/g, " ")
    .trim();

/** One tab of one person's browser. */
export class Visitor {
  /**
   * A person with storage of their own. An uncaught error or a breach of the content security
   * policy in any of their tabs fails `test`.
   */
  static async arrive(test, { browser = LIGHT_BROWSER, ...options } = {}) {
    // Without motion there is no animation to wait for before each click.
    const context = await browser.newContext({
      viewport: PHONE,
      reducedMotion: "reduce",
      ...options,
    });
    context.setDefaultTimeout(TIMEOUT);
    const problems = [];
    context.on("weberror", (error) => problems.push(error.error().stack));
    await context.addInitScript(() =>
      addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) =>
        reportError(new Error(`${violatedDirective} refused ${blockedURI}`)),
      ),
    );
    // Checked after every other hook, since one that fails keeps the rest from cleaning up.
    test.after(async () => {
      await context.close();
      test.after(() => assert.deepEqual(problems, []));
    });
    return new Visitor(await context.newPage());
  }

  constructor(page) {
    this.page = page;
    this.context = page.context();
    /** The API's methods that this tab has called, in order. */
    this.calls = [];
    /** The streams that it has open. */
    this.streams = new Set();
    page.on("request", (request) => {
      const method = request.url().match(/noughts\.v1\.\w+\/(\w+)$/)?.[1];
      if (request.isNavigationRequest()) this.streams.clear();
      if (method) this.calls.push(method);
      if (method?.startsWith("Watch") || method === "FindMatch") this.streams.add(request);
    });
    page.on("requestfinished", (request) => this.streams.delete(request));
    page.on("requestfailed", (request) => this.streams.delete(request));
  }

  async newTab() {
    return new Visitor(await this.context.newPage());
  }

  open(url) {
    return this.page.goto(url);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  press(name) {
    return this.button(name).click();
  }

  async pressKeys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The name of whatever has the focus. */
  focused() {
    return this.page.evaluate(
      () => document.activeElement.ariaLabel ?? document.activeElement.textContent,
    );
  }

  follow(name) {
    return this.page.getByRole("link", { name }).click();
  }

  /** Presses a button, and then its namesake in the dialog that asks whether to. */
  async pressAndConfirm(name) {
    await this.press(name);
    await this.page.getByRole("dialog").getByRole("button", { name }).click();
  }

  async text(selector = "body") {
    return plain((await this.page.locator(selector).allInnerTexts()).join(" "));
  }

  /** Waits for words, given as text or as a pattern. */
  sees(words, selector = "body") {
    const escaped = () => new RegExp(words.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
    return eventually(() => this.text(selector), words instanceof RegExp ? words : escaped());
  }

  seesStatus(status) {
    return eventually(() => this.text(".status-line"), status);
  }

  /** The face of the clock of `x` or `o`. */
  clock(side) {
    return this.text(`.seat.${side} [role=timer]`);
  }

  seesTitle(title) {
    return eventually(async () => plain(await this.page.title()), title);
  }

  /** What a camera would read in the QR code on screen. */
  async scan() {
    const code = this.page.getByRole("img", { name: "QR code" });
    await code.scrollIntoViewIfNeeded();
    await code.evaluate((picture) => picture.decode?.());
    const { data, width, height } = PNG.sync.read(await code.screenshot());
    return jsQR(new Uint8ClampedArray(data), width, height, { inversionAttempts: "dontInvert" })
      ?.data;
  }

  /** What the app has stored of the player who was chosen last, or null. */
  storedPlayer() {
    return this.page.evaluate(() => {
      const stored = (key) => JSON.parse(localStorage.getItem(`noughts:/:${key}`));
      return stored(`player:${stored("chosen")}`);
    });
  }

  /** All that is in the browser's storage, as text. */
  storage() {
    return this.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  }

  /** Stores and chooses a player as the app does. The tab must be at the server's origin. */
  storePlayer({ player, token }) {
    return this.page.evaluate(
      (known) => {
        localStorage.setItem(`noughts:/:player:${known.id}`, JSON.stringify(known));
        localStorage.setItem("noughts:/:chosen", JSON.stringify(known.id));
      },
      { ...player, token },
    );
  }

  /** Brings a player to this browser by their device link. */
  async bring(client) {
    const { player } = await client.getMe();
    await this.open((await client.createDeviceCode()).url);
    await this.press("Yes, I made this link");
    await this.seesPlaying(player.name ?? player.alias);
  }

  /** Goes from any screen but a game's to the list of this device's players. */
  async openPlayers() {
    await this.page.locator("#player-badge").click();
    await this.sees("Who is playing?", "h1");
  }

  seesPlaying(name) {
    return eventually(() => this.text("#player-badge"), `Playing as ${name} Not you?`);
  }

  timesCalled(method) {
    return this.calls.filter((called) => called === method).length;
  }

  hasStream(method) {
    return [...this.streams].some((stream) => stream.url().endsWith(method));
  }

  /**
   * Goes back to a page in the back/forward cache. Playwright loses hold of such a page, so this
   * gives a function that evaluates an expression in it.
   */
  async returnToCachedPage() {
    const session = await this.context.newCDPSession(this.page);
    const evaluate = async (expression) =>
      (await session.send("Runtime.evaluate", { expression })).result.value;
    await evaluate("history.back()");
    return evaluate;
  }

  /** The marks that are drawn, such as `X...O....`. */
  board(selector = "[role=grid]") {
    return this.page
      .locator(`${selector} .square`)
      .evaluateAll((squares) =>
        squares
          .map((square) =>
            square.querySelector(".x") ? "X" : square.querySelector(".o") ? "O" : ".",
          )
          .join(""),
      );
  }

  seesBoard(board, selector) {
    return eventually(() => this.board(selector), board);
  }

  /** The numbers of the squares that match `selector`, such as `.latest`. */
  squaresThatAre(selector, board = "[role=grid]") {
    return this.page
      .locator(`${board} .square`)
      .evaluateAll(
        (squares, selector) =>
          squares.flatMap((square, index) => (square.matches(selector) ? index : [])),
        selector,
      );
  }

  square(index) {
    return this.page.getByRole("gridcell").getByRole("button").nth(index);
  }

  /** Waits for the square to be playable, and so for this player's turn. */
  play(index) {
    return this.square(index).click();
  }

  /** Unfolds a form's choice of games, and picks one. */
  async chooseGame(name) {
    await this.page.getByText(/^Game:/).click();
    await this.page.getByRole("radio", { name }).check();
  }

  async chooseClock(name) {
    await this.page.getByText(/^Clock:/).click();
    await this.page.getByRole("radio", { name }).check();
  }

  /** Opens a new pass-and-play room in which `moves`, as squares or `[from, to]`, have been played. */
  async openSharedGame(server, rules, moves = []) {
    const client = new Client(server.url);
    const me = await client.createGuest();
    let room = await client.startSharedGame({ xName: "Ada", oName: "Ben", rules });
    for (const move of moves) room = await client.makeMove(room, ...[move].flat().reverse());
    await this.open(`${server.url}/healthz`);
    await this.storePlayer(me);
    await this.open(room.url);
    await this.page.getByRole("grid").waitFor();
    return { client, room };
  }

  async takeSeat(action, name, character) {
    if (character) await this.page.getByRole("radio", { name: character }).check();
    await this.page.getByLabel("Your name").fill(name);
    await this.press(action);
  }

  /** Makes an invite, and gives the link that the screen offers. */
  async invite(url, name = "Ada", character = undefined) {
    await this.open(`${url}/#/invite`);
    await this.takeSeat("Create invite", name, character);
    return this.page.getByLabel("Link to this room").inputValue();
  }

  async join(link, name = "Ben", character = undefined) {
    await this.open(link);
    await this.takeSeat("Join game", name, character);
    await this.page.getByRole("grid").waitFor();
  }

  /** Fills in the form for a quick match, and sends it. */
  async search(url, { name, game, clock, rated } = {}) {
    await this.open(`${url}/#/stranger`);
    if (game) await this.chooseGame(game);
    if (clock) await this.chooseClock(clock);
    if (rated) await this.page.getByRole("switch", { name: "Rated" }).check();
    if (name) await this.page.getByLabel("Your name").fill(name);
    await this.press("Find an opponent");
  }

  /** Like `search`, and waits until the server has it, so that whoever comes next is O. */
  async waitForStranger(...choices) {
    const searching = this.page.waitForResponse("**/FindMatch");
    await this.search(...choices);
    await searching;
  }

  /** Headless Chromium shows every tab, so the page is told what a real one would tell it. */
  setHidden(hidden) {
    return this.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  }

  /** Keeps this tab's calls of a method from the server until the function returned is called. */
  async hold(method) {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await this.page.route(`**/${method}`, (route) => released.then(() => route.continue()));
    return release;
  }
}

/** Ada as X and Ben as O, each in a browser of their own, before the first move. */
export async function twoPlayers(test, url, options) {
  const [host, friend] = [await Visitor.arrive(test, options), await Visitor.arrive(test, options)];
  const link = await host.invite(url);
  await friend.join(link);
  await host.seesStatus("Your turn.");
  return { host, friend, link };
}

/** Plays the squares in order, the first by `first`. */
export async function takeTurns(first, second, squares) {
  for (const [index, square] of squares.entries()) await (index % 2 ? second : first).play(square);
}

/** Whoever starts wins along the top row. */
export const TOP_ROW_WIN = [0, 3, 1, 4, 2];
export const CATS_GAME = [0, 1, 2, 4, 3, 5, 7, 6, 8];

/** A player without a browser, for the other side of a test. */
export async function guest(server) {
  const { token } = await server.call("PlayerService/CreateGuest");
  const call = async (method, request) => (await server.call(method, request, token)).room;
  return {
    invite: (request = {}) => call("MatchmakingService/CreateInvite", { name: "Ada", ...request }),
    accept: (roomId, name = "Ben") => call("MatchmakingService/AcceptInvite", { roomId, name }),
    play: (roomId, square) => call("RoomService/MakeMove", { roomId, move: { square } }),
    call,
  };
}

/** The app's client, as a new player. */
export async function newPlayer(server, name = undefined) {
  const client = new Client(server.url);
  await client.createGuest(name);
  return client;
}

export const aliasOf = async (client) => (await client.getMe()).player.alias;

/** Ada, without a browser, has invited Ben to a game with this clock. */
export async function timedGame(test, server, clock) {
  const ada = await newPlayer(server, "Ada");
  const { id, url } = await ada.createInvite({ rules: { clock } });
  const ben = await Visitor.arrive(test);
  await ben.join(url);
  const room = async () => (await ada.getRoom(id)).room;
  return { ada, ben, room, adaPlays: async (square) => ada.makeMove(await room(), square) };
}

/** The room that a search ends with. */
export async function roomFound(search) {
  for await (const { room } of search) if (room) return room;
  assert.fail("The search ended without a room.");
}

/** The clock that the app's search comes with, and so the rules that meet it. */
export const USUAL_RULES = { clock: { initial: "600s", increment: "5s" } };

/** Pairs two players who have no browsers, and gives the room and who is X and O. */
export async function quickMatch(first, second, search = {}) {
  const [room] = await Promise.all([first, second].map((it) => roomFound(it.findMatch(search))));
  const isFirstX = room.x.playerId === (await first.getMe()).player.id;
  return { room, x: isFirstX ? first : second, o: isFirstX ? second : first };
}

/** Plays a rated quick match that `loser` resigns, and waits until it has been counted. */
export async function ratedGame(winner, loser, rules = undefined) {
  const { room, x, o } = await quickMatch(winner, loser, { rules, rated: true });
  await loser.resign(await o.makeMove(await x.makeMove(room, 0), 1));
  await eventually(async () => (await winner.ratingChanges(room.id)) !== undefined, true);
  return room;
}

/** Ada, in a browser, is X in a quick match against Ben, who has none. */
export async function strangers(test, server, { rules = USUAL_RULES, ...choices } = {}) {
  const [ada, ben] = [await Visitor.arrive(test), await newPlayer(server, "Ben")];
  await ada.waitForStranger(server.url, choices);
  const { id, url } = await roomFound(ben.findMatch({ rules, rated: choices.rated }));
  await ada.seesStatus("Your turn.");
  const room = async () => (await ben.getRoom(id)).room;
  async function benPlays(square) {
    await eventually(async () => (await room()).game.turn, "MARK_O");
    return ben.makeMove(await room(), square);
  }
  return { ada, ben, url, room, benPlays };
}

/** Has a player who has no browser online in a room, until the function returned is called. */
export async function attend(test, client, roomId) {
  const leaving = new AbortController();
  test.after(() => leaving.abort());
  await client.watchRoom(roomId, { signal: leaving.signal }).next();
  return () => leaving.abort();
}
