// Real Chromium, driven as a person would use it: by the roles and words on the screen.

import assert from "node:assert/strict";
import { after } from "node:test";
import jsQR from "jsqr";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { Client } from "../../../clients/web/public/client/noughts.js";
import { eventually, TIMEOUT } from "../eventually.js";
import { newPlayer, roomFound, USUAL_RULES } from "../players.js";
import { findProgram } from "../programs.js";

const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--disable-quic",
  "--no-proxy-server",
];
/** A test's pages are too short-lived to repay optimized code or a GPU process. */
const LOW_CPU = [
  "--js-flags=--max-lazy,--no-opt,--no-maglev,--single-threaded",
  "--disable-gpu",
  "--in-process-gpu",
];

/** As in the app's press guard. */
const SETTLING_TIME = 500;

export const TINY_PHONE = { width: 320, height: 568 };
export const PHONE = { width: 360, height: 740 };
export const SMALL_PHONE = { width: 375, height: 553 };
export const DESKTOP = { width: 1200, height: 800 };

/** The headless shell lacks Chromium's own toolbars, which cost as much to draw as our pages. */
const LIGHTEST = ["chromium-headless-shell", "chromium"];

const launch = (programs, { args = [], ...options } = {}) =>
  chromium.launch({
    executablePath: findProgram(...programs),
    args: [...QUIET, ...LOW_CPU, ...args],
    ...options,
  });

/** A `browser` for `Visitor.arrive` that can install an app, which a private window cannot. */
export const ORDINARY_PROFILE = {
  newContext: (options) =>
    chromium.launchPersistentContext("", {
      executablePath: findProgram("chromium"),
      args: [...QUIET, ...LOW_CPU, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*"],
      ...options,
    }),
};

/** A browser that starts when it is first used, and closes when all the tests are over. */
function shared(programs, launchOptions = {}) {
  let browser;
  after(async () => (await browser)?.close());
  return {
    async newContext(options) {
      browser ??= launch(programs, launchOptions);
      return (await browser).newContext(options);
    },
  };
}

const LIGHT_BROWSER = shared(LIGHTEST);
/** A `browser` for `Visitor.arrive` with what the headless shell lacks, such as notifications. */
export const WHOLE_BROWSER = shared(["chromium"]);
/** A `browser` for `Visitor.arrive` with the back/forward cache, which Playwright turns off. */
export const CACHING_BROWSER = shared(["chromium"], {
  ignoreDefaultArgs: ["--disable-back-forward-cache"],
});
/** A `browser` for a test that needs its own flags, or a clipboard that no other test writes to. */
export async function ownBrowser(test, ...args) {
  const browser = await launch(LIGHTEST, { args });
  test.after(() => browser.close());
  return browser;
}

/** Removes the Unicode isolates around names, and collapses white space. */
const plain = (text) =>
  text
    .replace(/[\u2068\u2069]/g, "")
    .replace(/\s+/g, " ")
    .trim();

function misdirectSockets() {
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(`${url}-blocked`);
    }
  };
}

const isStream = (method) => /^Watch|^FindMatch$/.test(method);

/** One tab of one person's browser. */
export class Visitor {
  /**
   * Opens a tab in a new browser context, which has its own storage. An uncaught error or a breach
   * of the content security policy in any of the context's tabs fails `test`. With
   * `withoutSockets` the browser's WebSockets fail, so that a test can route its streams and moves.
   */
  static async arrive(test, { browser = LIGHT_BROWSER, withoutSockets, ...options } = {}) {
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
    if (withoutSockets) await context.addInitScript(misdirectSockets);
    // `problems` is checked last, since a hook that fails keeps later hooks from cleaning up.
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
    /** The method of each stream that this tab has open, by its request or its command. */
    this.streams = new Map();
    /** The commands that this tab has sent on WebSockets, and the answers that it has had. */
    this.frames = [];
    page.on("request", (request) => {
      const method = request.url().match(/noughts\.v1\.\w+\/(\w+)$/)?.[1];
      if (request.isNavigationRequest()) this.streams.clear();
      if (method) this.#noteCall(method, request);
    });
    page.on("requestfinished", (request) => this.streams.delete(request));
    page.on("requestfailed", (request) => this.streams.delete(request));
    page.on("websocket", (socket) => this.#observe(socket));
  }

  #noteCall(method, key) {
    this.calls.push(method);
    if (isStream(method)) this.streams.set(key, method);
  }

  #observe(socket) {
    const commands = new Map();
    const end = (id) => this.streams.delete(commands.get(Number(id)));
    socket.on("framesent", ({ payload }) => {
      const { id, ...command } = JSON.parse(payload);
      const [kind] = Object.keys(command);
      this.frames.push(command);
      if (kind === "stopWatching") end(id);
      else if (kind !== "authenticate") {
        commands.set(id, command);
        this.#noteCall(kind[0].toUpperCase() + kind.slice(1), command);
      }
    });
    socket.on("framereceived", ({ payload }) => {
      const answer = JSON.parse(payload);
      this.frames.push(answer);
      if (answer.end) end(answer.id);
    });
    socket.on("close", () => [...commands.keys()].forEach(end));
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

  async press(name) {
    // The same button again at once would be a double click.
    if (name === this.lastPressed) await this.takeInTheScreen();
    this.lastPressed = name;
    await this.button(name).click();
  }

  async pressKeys(...keys) {
    for (const key of keys) {
      if (key === "Enter" || key === "Space") await this.takeInTheScreen();
      await this.page.keyboard.press(key);
    }
  }

  /** Lets the time pass in which the app takes a press for one that was meant for what was before. */
  takeInTheScreen() {
    return this.page.waitForTimeout(SETTLING_TIME + 50);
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

  /** Presses a button, and then the button of the same name in the confirmation dialog. */
  async pressAndConfirm(name) {
    await this.press(name);
    await this.page.getByRole("dialog").getByRole("button", { name }).click();
  }

  async text(selector = "body") {
    // `text` is polled, and a locator costs several times as much.
    const read = (selector) =>
      Array.from(document.querySelectorAll(selector), (it) => it.innerText);
    return plain((await this.page.evaluate(read, selector)).join(" "));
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

  /** Decodes the QR code from a screenshot of it. */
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
    await this.press("Yes, this link is mine");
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
    return [...this.streams.values()].includes(method);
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
    return this.page.evaluate((squares) => {
      const markOn = (it) => (it.querySelector(".x") ? "X" : it.querySelector(".o") ? "O" : ".");
      return Array.from(document.querySelectorAll(squares), markOn).join("");
    }, `${selector} .square`);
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
    return this.page.locator("[role=gridcell] > button").nth(index);
  }

  /** Waits for the square to be playable, and so for this player's turn. */
  play(index) {
    return this.square(index).click();
  }

  /** Unfolds a form's choice of games, and picks one. */
  async chooseGame(name) {
    await this.page.getByText(/^Game:/).click();
    await this.page.getByRole("radio", { name: new RegExp(`^${name}(?!, falling)`) }).check();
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

  /** Starts a search and waits until the server has queued it, so that the next searcher is O. */
  async waitForStranger(...choices) {
    const earlier = this.frames.length;
    await this.search(...choices);
    await eventually(() => this.frames.slice(earlier).some((it) => it.findMatch?.searching), true);
  }

  /** Fakes `document.hidden` and its event, since headless Chromium treats every tab as visible. */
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
    const kind = method[0].toLowerCase() + method.slice(1).replace("*", "");
    const releaseFrames = await this.page.evaluateHandle((kind) => {
      const [{ send }, held] = [WebSocket.prototype, []];
      WebSocket.prototype.send = function (text) {
        if (text.includes(`,"${kind}`)) held.push(() => send.call(this, text));
        else send.call(this, text);
      };
      return () => {
        WebSocket.prototype.send = send;
        for (const sendLate of held) sendLate();
      };
    }, kind);
    return () => {
      release();
      // The page may have been left meanwhile.
      return releaseFrames.evaluate((it) => it()).catch(() => {});
    };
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

/** Moves with which the first player wins along the top row. */
export const TOP_ROW_WIN = [0, 3, 1, 4, 2];
export const CATS_GAME = [0, 1, 2, 4, 3, 5, 7, 6, 8];

/** Ada, without a browser, has invited Ben to a game with this clock. */
export async function timedGame(test, server, clock) {
  const ada = await newPlayer(server, "Ada");
  const { id, url } = await ada.createInvite({ rules: { clock } });
  const ben = await Visitor.arrive(test);
  await ben.join(url);
  const room = async () => (await ada.getRoom(id)).room;
  return { ada, ben, room, adaPlays: async (square) => ada.makeMove(await room(), square) };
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
