// Shares a few streams between all of the app's tabs.
//
// Over HTTP/1.1 a browser opens six connections to a server, for all tabs together. Where WebSockets
// are blocked a stream holds one for good, so six streams would leave none for a move. Each tab
// therefore tells the others what it would like to stream and how badly, and all of them work out
// the same winners.

import { newRequestId } from "../../public/client/noughts.js";
import { BASE } from "./address.js";

/**
 * @typedef {keyof typeof PLACES} Kind
 * @typedef {Partial<Record<Kind, number>>} Bids The highest get the places.
 * @typedef {(signal: AbortSignal) => void} Job Runs until its signal aborts.
 * @typedef {object} Wish
 * @property {() => number | undefined} bid Undefined while neither job is needed.
 * @property {Job} stream Runs while this tab has a place.
 * @property {Job} makeDo Runs while it has none.
 */

/** A search holds one more, but not while there is a live match to be present in. */
const PLACES = { inbox: 1, room: 3, presence: 1 };
const ROLL_CALL_INTERVAL = 4_000;

const thisTab = newRequestId();
/** @type {Map<string, { bids: Bids, hasAnswered: boolean }>} */
const otherTabs = new Map();
/** @type {Map<Kind, Wish & { job?: Job, running?: AbortController }>} */
const wishes = new Map();
const messages = new EventTarget();
/** @type {BroadcastChannel | undefined} */
let channel;
let isOnPage = true;
let usedAt = Date.now();

/** When this tab was last opened, shown or focused. */
export const lastUsed = () => usedAt;

/**
 * Runs one or other of the wish's jobs, as places come and go, until `signal` aborts.
 * @type {(kind: Kind, wish: Wish, signal: AbortSignal) => void}
 */
export function wishForStream(kind, wish, signal) {
  wishes.set(kind, { ...wish });
  signal.addEventListener("abort", () => {
    wishes.get(kind)?.running?.abort();
    wishes.delete(kind);
    rebid();
  });
  rebid();
}

/** @type {(topic: string, detail: unknown) => void} */
export const tellOtherTabs = (topic, detail) => channel?.postMessage({ topic, detail });

/** @type {(topic: string, listener: (detail: any) => void, signal?: AbortSignal) => void} */
export function hearOtherTabs(topic, listener, signal) {
  const hear = (/** @type {Event} */ event) => listener(/** @type {CustomEvent} */ (event).detail);
  messages.addEventListener(topic, hear, { signal });
}

export function startTabs() {
  hearOtherTabs("bids", ({ tab, bids, isRollCall }) => {
    otherTabs.set(tab, { bids, hasAnswered: true });
    // Answering a message, unlike a timer, is not put off in a hidden tab.
    if (isRollCall) sendBids();
    assignJobs();
  });
  const noteUse = () => {
    if (!document.hidden) usedAt = Date.now();
    rebid();
  };
  addEventListener("focus", noteUse);
  document.addEventListener("visibilitychange", noteUse);
  addEventListener("pagehide", leave);
  window.addEventListener("pageshow", (event) => event.persisted && join());
  setInterval(callRoll, ROLL_CALL_INTERVAL);
  join();
}

function join() {
  isOnPage = true;
  try {
    channel = new BroadcastChannel(`noughts:${BASE.pathname}`);
    channel.onmessage = ({ data: { topic, detail } }) =>
      messages.dispatchEvent(new CustomEvent(topic, { detail }));
  } catch {
    // A browser that refuses storage may refuse this too. The tab then acts as if it were alone.
  }
  callRoll();
}

/** A page in the back/forward cache must hold neither a place nor a connection. */
function leave() {
  isOnPage = false;
  rebid();
  channel?.close();
  channel = undefined;
}

/** Forgets the tabs that did not answer last time: they have crashed or been frozen. */
function callRoll() {
  for (const [id, tab] of otherTabs) {
    if (!tab.hasAnswered) otherTabs.delete(id);
    tab.hasAnswered = false;
  }
  sendBids(true);
  assignJobs();
}

function rebid() {
  sendBids();
  assignJobs();
}

/** @returns {Bids} */
const ownBids = () =>
  isOnPage ? Object.fromEntries([...wishes].map(([kind, wish]) => [kind, wish.bid()])) : {};

const sendBids = (isRollCall = false) =>
  tellOtherTabs("bids", { tab: thisTab, bids: ownBids(), isRollCall });

function assignJobs() {
  const bids = ownBids();
  for (const [kind, wish] of wishes) {
    const bid = bids[kind];
    const job = bid === undefined ? undefined : wins(kind, bid) ? wish.stream : wish.makeDo;
    if (job === wish.job) continue;
    wish.running?.abort();
    wish.running = new AbortController();
    wish.job = job;
    job?.(wish.running.signal);
  }
}

/** @type {(kind: Kind, bid: number) => boolean} */
function wins(kind, bid) {
  const ahead = [...otherTabs].filter(([id, { bids }]) => {
    const theirs = bids[kind] ?? -Infinity;
    return theirs > bid || (theirs === bid && id < thisTab);
  });
  return ahead.length < PLACES[kind];
}
