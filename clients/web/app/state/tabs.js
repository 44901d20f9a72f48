// Shares a few streams between all of the app's tabs.
//
// Over HTTP/1.1 a browser opens six connections to a server, for all tabs together. Where WebSockets
// are blocked a stream holds one for good, so six streams would leave none for a move. Each tab
// therefore tells the others what it would like to stream and how badly, and all of them work out
// the same winners.

import { newRequestId } from "../../public/client/noughts.js";
import { BASE } from "./address.js";

/**
 * @typedef {keyof typeof MAX_STREAMS} Kind
 * @typedef {Partial<Record<Kind, number>>} Priorities The tabs with the highest may stream.
 * @typedef {(signal: AbortSignal) => void} Job Runs until its signal aborts.
 * @typedef {object} StreamRequest
 * @property {() => number | undefined} priority Undefined while neither job is needed.
 * @property {Job} stream Runs while this tab may stream.
 * @property {Job} fallback Runs while it may not.
 */

/** A search holds one more, but not while there is a live match to be present in. */
const MAX_STREAMS = { inbox: 1, room: 3, presence: 1 };
const PING_INTERVAL = 4_000;

const thisTab = newRequestId();
/** @type {Map<string, { priorities: Priorities, hasAnswered: boolean }>} */
const otherTabs = new Map();
/** @type {Map<Kind, StreamRequest & { job?: Job, running?: AbortController }>} */
const requests = new Map();
const messages = new EventTarget();
/** @type {BroadcastChannel | undefined} */
let channel;
let isOnPage = true;
let usedAt = Date.now();

/** When this tab was last opened, shown or focused. */
export const lastUsed = () => usedAt;

/**
 * Runs one or other of the request's jobs, as other tabs come and go, until `signal` aborts.
 * @type {(kind: Kind, request: StreamRequest, signal: AbortSignal) => void}
 */
export function requestStream(kind, request, signal) {
  requests.set(kind, { ...request });
  signal.addEventListener("abort", () => {
    requests.get(kind)?.running?.abort();
    requests.delete(kind);
    refresh();
  });
  refresh();
}

/** @type {(topic: string, detail: unknown) => void} */
export const broadcast = (topic, detail) => channel?.postMessage({ topic, detail });

/** @type {(topic: string, listener: (detail: any) => void, signal?: AbortSignal) => void} */
export function onBroadcast(topic, listener, signal) {
  const hear = (/** @type {Event} */ event) => listener(/** @type {CustomEvent} */ (event).detail);
  messages.addEventListener(topic, hear, { signal });
}

export function startTabs() {
  onBroadcast("priorities", ({ tab, priorities, isPing }) => {
    otherTabs.set(tab, { priorities, hasAnswered: true });
    // Answering a message, unlike a timer, is not put off in a hidden tab.
    if (isPing) sendPriorities();
    assignJobs();
  });
  const noteUse = () => {
    if (!document.hidden) usedAt = Date.now();
    refresh();
  };
  addEventListener("focus", noteUse);
  document.addEventListener("visibilitychange", noteUse);
  addEventListener("pagehide", leave);
  window.addEventListener("pageshow", (event) => event.persisted && join());
  setInterval(pingTabs, PING_INTERVAL);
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
  pingTabs();
}

/** A page in the back/forward cache must hold neither a stream nor a connection. */
function leave() {
  isOnPage = false;
  refresh();
  channel?.close();
  channel = undefined;
}

/** Forgets the tabs that did not answer last time: they have crashed or been frozen. */
function pingTabs() {
  for (const [id, tab] of otherTabs) {
    if (!tab.hasAnswered) otherTabs.delete(id);
    tab.hasAnswered = false;
  }
  sendPriorities(true);
  assignJobs();
}

function refresh() {
  sendPriorities();
  assignJobs();
}

/** @returns {Priorities} */
const ownPriorities = () =>
  isOnPage
    ? Object.fromEntries([...requests].map(([kind, request]) => [kind, request.priority()]))
    : {};

const sendPriorities = (isPing = false) =>
  broadcast("priorities", { tab: thisTab, priorities: ownPriorities(), isPing });

function assignJobs() {
  const priorities = ownPriorities();
  for (const [kind, request] of requests) {
    const priority = priorities[kind];
    const job =
      priority === undefined ? undefined : wins(kind, priority) ? request.stream : request.fallback;
    if (job === request.job) continue;
    request.running?.abort();
    request.running = new AbortController();
    request.job = job;
    job?.(request.running.signal);
  }
}

/** @type {(kind: Kind, priority: number) => boolean} */
function wins(kind, priority) {
  const ahead = [...otherTabs].filter(([id, { priorities }]) => {
    const theirs = priorities[kind] ?? -Infinity;
    return theirs > priority || (theirs === priority && id < thisTab);
  });
  return ahead.length < MAX_STREAMS[kind];
}
