// Every kind of game on the smallest phone, with every tap and every Enter made twice. The board and
// the clocks never move, and no second half does anything.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../eventually.js";
import { newPlayer, roomFound, USUAL_RULES } from "../players.js";
import { Server } from "../server.js";
import { TINY_PHONE, Visitor } from "./visitor.js";

const ON_ITS_SIDE = { width: TINY_PHONE.height, height: TINY_PHONE.width };
const LONG_NAME = "W".repeat(24);
/** The calls that change nothing. */
const READS = /^(Get|List|Watch|CreateGuest)/;

/** Runs in the page: notes every place that the board and the clocks have had, in each room. */
function watchPlaces() {
  window.places = {};
  const note = () => {
    const boxes = [...document.querySelectorAll("[role=grid], .clock")].map((it) =>
      it.getBoundingClientRect(),
    );
    if (boxes.length === 0) return;
    const isInView = boxes.every(
      (it) => it.top >= 0 && it.left >= 0 && it.bottom <= innerHeight && it.right <= innerWidth,
    );
    const place = JSON.stringify([isInView, boxes.map((it) => [it.x, it.y, it.width, it.height])]);
    (window.places[location.pathname] ??= new Set()).add(place);
  };
  new MutationObserver(note).observe(document, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
  addEventListener("scroll", note, { capture: true });
}

/** Someone who does everything twice. */
class Doubler {
  static async arrive(test, viewport) {
    const visitor = await Visitor.arrive(test, { viewport, hasTouch: true });
    await visitor.context.addInitScript(watchPlaces);
    const devTools = await visitor.context.newCDPSession(visitor.page);
    return Object.assign(new Doubler(), { visitor, devTools });
  }

  /** The second half says that it was made 200 ms after the first, however slow the machine is. */
  async #twice(method, down, up) {
    const start = Date.now() / 1000;
    for (const timestamp of [start, start + 0.2]) {
      await this.devTools.send(method, { ...down, timestamp });
      await this.devTools.send(method, { ...up, timestamp });
      await this.visitor.page.waitForTimeout(200);
    }
  }

  async tap(control) {
    await control.click({ trial: true });
    await this.visitor.takeInTheScreen();
    const { x, y, width, height } = await control.boundingBox();
    const touchPoints = [{ x: x + width / 2, y: y + height / 2 }];
    await this.#twice(
      "Input.dispatchTouchEvent",
      { type: "touchStart", touchPoints },
      { type: "touchEnd", touchPoints: [] },
    );
  }

  async enter(control) {
    await control.focus();
    await this.visitor.takeInTheScreen();
    const key = { key: "Enter", windowsVirtualKeyCode: 13 };
    await this.#twice(
      "Input.dispatchKeyEvent",
      { type: "keyDown", text: "\r", ...key },
      { type: "keyUp", ...key },
    );
  }

  press = (name) => this.tap(this.visitor.button(name));
  answer = (name) => this.tap(this.visitor.page.getByRole("dialog").getByRole("button", { name }));
  play = (square) => this.tap(this.visitor.square(square));

  /** Checks which commands have been sent since the last check, and that nothing has moved. */
  async hasSent(commands) {
    const { calls, page } = this.visitor;
    await eventually(() => calls.filter((call) => !READS.test(call)).join(" "), commands);
    calls.length = 0;
    for (const places of await page.evaluate(() =>
      Object.values(window.places).map((it) => [...it]),
    )) {
      assert.equal(places.length, 1, places.join("\n"));
      assert.ok(JSON.parse(places[0])[0], `it is out of view: ${places[0]}`);
    }
  }
}

for (const [shape, viewport] of Object.entries({
  upright: TINY_PHONE,
  "on its side": ON_ITS_SIDE,
})) {
  test(`doubled presses in pass and play and against the computer, ${shape}`, async (t) => {
    const server = await Server.start(t);
    const doubler = await Doubler.arrive(t, viewport);
    const { visitor, press, answer, play } = doubler;
    await visitor.open(`${server.url}/#/shared`);
    await visitor.chooseGame("Three pieces, one step");
    await press("Start game");
    await play(0);
    await press("Hint");
    await visitor.sees("Play the", ".advice");
    await press("Resign");
    await answer("Keep playing");
    await visitor.seesBoard("X........");
    await doubler.hasSent("StartSharedGame MakeMove Analyze");

    await visitor.open(`${server.url}/#/computer/scribble`);
    await visitor.chooseGame("Five in a row");
    await press("Start game");
    await play(112);
    await play(224);
    await press(/^Play here/);
    await visitor.seesBoard(/^[.O]{224}X$/);
    await press("Resign");
    await answer("Resign");
    await press("Stop");
    await answer("Go back");
    await doubler.enter(visitor.button("Play again"));
    await visitor.seesBoard(/^\.*O\.*$/);
    await doubler.hasSent("StartComputerGame MakeMove Resign OfferRematch");
  });

  test(`doubled presses against a friend and a stranger, ${shape}`, async (t) => {
    const server = await Server.start(t, "--public-names", "typed");
    const doubler = await Doubler.arrive(t, viewport);
    const { visitor, press, answer, play } = doubler;
    const ben = await newPlayer(server, LONG_NAME);
    await visitor.open(`${server.url}/#/stranger`);
    await press("Find an opponent");
    await visitor.sees("Looking for an opponent");
    let { id } = await roomFound(ben.findMatch({ rules: USUAL_RULES }));
    const room = async () => (await ben.getRoom(id)).room;
    await play(0);
    await ben.makeMove(await room(), 3);
    await press("Offer draw");
    await answer("Offer draw");
    await ben.declineDraw(await room());
    await doubler.enter(visitor.square(1));
    await ben.offerDraw(await ben.makeMove(await room(), 4));
    await press("Decline");
    await play(2);
    await visitor.seesStatus("You win!");
    await press("Rematch");
    await ben.closeRoom(id);
    await visitor.sees("has left.", ".status");
    await doubler.hasSent(
      "FindMatch MakeMove OfferDraw MakeMove DeclineDraw MakeMove OfferRematch",
    );

    const invite = await ben.createInvite({ rules: { width: 7, height: 6, lineLength: 4 } });
    ({ id } = invite);
    await visitor.open(invite.url);
    await press("Join game");
    await ben.makeMove(await room(), 0);
    await visitor.follow("Games");
    await doubler.tap(visitor.page.locator(".row").first());
    await visitor.seesStatus("Your turn.");
    await server.kill();
    await doubler.enter(visitor.square(1));
    await visitor.seesStatus("Your move is on its way…");
    await visitor.sees("Reconnecting…");
    await server.revive();
    await visitor.seesStatus(`${LONG_NAME}’s turn.`);
    await doubler.hasSent(/^AcceptInvite( MakeMove)+$/);
    assert.equal((await room()).game.moves.length, 2);
  });
}
