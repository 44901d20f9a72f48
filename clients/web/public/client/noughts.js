/**
 * A client for the Noughts API, in JSON. It imports nothing and touches no DOM, so it runs as it is
 * in a browser or in Node 20.
 *
 * ```js
 * import { Client } from "./noughts.js";
 *
 * const client = new Client("http://127.0.0.1:8080");
 * await client.createGuest(); // Keep `client.token` to be this player again.
 * const { id } = await client.startComputerGame({ opponentId: "easy" });
 * for await (const { room } of client.watchRoom(id)) {
 *   if (room?.game?.result) await client.closeRoom(id);
 *   else if (room?.game?.turn === "MARK_X") await client.makeMove(room, room.game.board.indexOf("."));
 * }
 * ```
 *
 * - Messages are canonical proto3 JSON: an `int64` is a string, and a field that is zero, false or
 *   empty is left out. A request with a field that the server does not know is `INVALID_REQUEST`.
 * - A failure is a {@link NoughtsError}, except that an aborted call throws its signal's reason.
 * - A call that gets no answer is sent again. That is safe, because commands carry the numbers of
 *   the game and move that they are meant for, and new rooms carry a request id.
 * - Streams share one WebSocket, which also carries moves while it is open. Where there is none or
 *   the network blocks it, they use HTTP, and where HTTP's streams are held back too, they poll.
 * - A stream resumes by itself after a broken connection, a silence or a restart of the server.
 * - A limit's refusal says when to try again, in `retryAfter`. A call throws it; a stream waits
 *   that long and opens again, except that a search throws a wait of over 30 seconds.
 * - A move in a timed game says how long the player took, so that the server can give lag back.
 * - `noughts.d.ts`, which is served beside this file, has the types.
 * - Replies and streams race, so pass each copy of a room through {@link newerRoom}.
 *
 * @module
 */

/** @import { AnalyzeResponse, Character, CreateDeviceCodeResponse, Duration, EnsurePlayerRequest, EnsurePlayerResponse, ErrorReason, FindMatchResponse, FinishedGame, Game, GetInviteResponse, GetLeaderboardResponse, GetMeResponse, GetPlayerStatsRequest, GetPlayerStatsResponse, GetRatingChangesResponse, GetRoomResponse, GetServerInfoResponse, InspectRoomResponse, IssueTokenResponse, ListActionsResponse, ListPlayerResultsRequest, ListPlayerResultsResponse, Mark, ModeratedPlayer, ModerationAction, Move, MoveReview, Opponent, Player, Position, Profile, RatedGame, RecoverPlayerResponse, Room, RoomChange, RoomEvent, RoomRequest, Rules, SearchPlayersResponse, SearchRoomsResponse, Variant, WatchRoomResponse } from "./noughts.js" */

/**
 * @typedef {{ name?: string, characterId?: string, rules?: Partial<Rules>, requestId?: string }} NewRoom
 * @typedef {NewRoom & { rated?: boolean, pool?: string }} Search `name` is used only with
 *   `PUBLIC_NAMES_TYPED`. Only searches with the same `pool`, of up to 64 bytes, meet, and one with
 *   a pool cannot be `rated`.
 * @typedef {WatchRoomResponse & { wentBack?: boolean }} RoomNews With `wentBack`, the server was
 *   restored from a backup, and `room` replaces newer copies.
 * @typedef {GetLeaderboardResponse & { entries: NonNullable<GetLeaderboardResponse["entries"]> }} LeaderboardPage
 * @typedef {FindMatchResponse} SearchNews
 * @typedef {GetInviteResponse} Invite
 * @typedef {GetRatingChangesResponse} RatingChanges
 * @typedef {AnalyzeResponse} Analysis
 * @typedef {CreateDeviceCodeResponse} DeviceCode Whoever has any of this can become the player.
 */

/**
 * @typedef {object} Export Any further kind of part is a list too, named as its plural.
 * @property {Profile} profile
 * @property {{ room: Room, games: Game[] }[]} rooms
 * @property {RatedGame[]} [ratingChanges]
 * @property {RoomRequest[]} [requests]
 * @property {ModerationAction[]} [actions]
 */

/**
 * @typedef {{ wins: number, maxGames?: number }} NewSeries
 * @typedef {{ xPlayerId: string, oPlayerId: string, rules?: Partial<Rules>, series?: NewSeries,
 *   rated?: boolean, private?: boolean, spectatorIds?: string[], turnLimit?: Duration,
 *   metadata?: Record<string, string>, requestId?: string }} NewMatch
 */

/**
 * @typedef {object} Moderation The reply of each method of `ModerationService`.
 * @property {SearchPlayersResponse} SearchPlayers
 * @property {{ player: ModeratedPlayer }} GetPlayer
 * @property {{ player: ModeratedPlayer }} RenamePlayer
 * @property {{ player: ModeratedPlayer }} SuspendPlayer
 * @property {{ player: ModeratedPlayer }} LiftSuspension
 * @property {{ player: ModeratedPlayer }} RevokeTokens
 * @property {RecoverPlayerResponse} RecoverPlayer
 * @property {{ deleted?: boolean }} DeletePlayer
 * @property {SearchRoomsResponse} SearchRooms
 * @property {InspectRoomResponse} InspectRoom
 * @property {{ room: Room }} EndGame
 * @property {{ room: Room, deleted?: boolean }} ForceCloseRoom
 * @property {ListActionsResponse} ListActions
 */

/**
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal] Gives the call up.
 * @property {number} [patience] For how many milliseconds to try again; 0 sends the call once.
 * @property {string} [token] Sent in place of the client's own; empty for none.
 * @property {boolean} [outwaitLimits] Has a limit's refusal waited out, while patience lasts.
 */

const PATIENCE = 45_000;
const ATTEMPT_TIMEOUT = 10_000;
/** The server sends something at least every 15 seconds. */
const SILENCE_TIMEOUT = 25_000;
const FIRST_PAUSE = 100;
const MAX_PAUSE = 2_000;
/** A search that is told to wait for longer throws, so that the player can do something else. */
const MAX_SEARCH_WAIT = 30_000;
/** In how many rooms at once turns are timed. A player may sit in 500. */
const TIMED_ROOMS = 1_000;
/** Of how many readings of the server's time the best is used. */
const TIME_READINGS = 5;
const END_OF_STREAM = 0b10;
const SIGN_IN = "PlayerService/SignIn";
const WATCH_ROOM = "RoomService/WatchRoom";
const WATCH_INBOX = "RoomService/WatchInbox";
/** A new WebSocket or stream that says nothing for this long is taken for blocked. */
const FIRST_MESSAGE_WAIT = 4_000;
/** A way that was blocked is tried again after pauses that double between these. */
const [FIRST_PROBE_PAUSE, LONGEST_PROBE_PAUSE] = [2_000, 300_000];
/** A stream that has a first message at once, and needs no token or room. */
const HEALTH = "grpc.health.v1.Health/Watch";
/** Short, since a poll holds one of the six connections that a browser's tabs share. */
const ROOM_POLL_WAIT = 2_000;
const INBOX_POLL_INTERVAL = 10_000;
/** A search that is held back is heard of only when it ends. */
const HELD_SEARCH_SILENCE = 60_000;
/** A stream that is left unread for this many messages resumes when it is read again. */
const MAX_UNREAD = 1_000;
/** Less than one try may take. */
const FEED_WAIT = "8s";
/** The calls that change a room. */
const COMMAND = /^RoomService\/(MakeMove|Resign|ClaimWin|Offer|Decline|Withdraw|CloseRoom)/;
/** Connect's names for gRPC's codes, by number. */
const CODES = `ok canceled unknown invalid_argument deadline_exceeded not_found already_exists
  permission_denied resource_exhausted failed_precondition aborted out_of_range unimplemented internal
  unavailable data_loss unauthenticated`.split(/\s+/);

/** A refusal, or a call that got no answer. Its `message` is fit to show a player. */
export class NoughtsError extends Error {
  /**
   * @param {string} code The Connect code, such as `failed_precondition`.
   * @param {string} message
   * @param {ErrorReason | ""} [reason] What to branch on, such as `NOT_YOUR_TURN`, or `ROOM_DAMAGED` for a room
   *   whose stored data cannot be read; empty if none was given.
   * @param {number} [retryAfter] The milliseconds that the server asks for before the next try, as
   *   with `RATE_LIMITED` and `TOO_MANY_STREAMS`.
   * @param {Record<string, string>} [metadata] The values in the message, such as `field` and `max`, and
   *   the `trace_id` by which an operator finds the call, if the server is traced.
   */
  constructor(code, message, reason = "", retryAfter = undefined, metadata = {}) {
    super(message);
    this.name = "NoughtsError";
    this.code = code;
    this.reason = reason;
    this.retryAfter = retryAfter;
    this.metadata = metadata;
  }

  /** A refusal changed nothing. Any other failure leaves open whether the call took effect. */
  get isRefusal() {
    return !["unavailable", "deadline_exceeded", "canceled"].includes(this.code);
  }

  /** A refusal that waiting will not cure, as it does a limit's. */
  get isLasting() {
    return this.isRefusal && this.retryAfter === undefined;
  }
}

/**
 * Of two copies of one room, the one to keep.
 * @param {Room | undefined} known
 * @param {Room} arrived
 */
export const newerRoom = (known, arrived) =>
  known && BigInt(known.version) >= BigInt(arrived.version) ? known : arrived;

/** @param {Duration} [duration] */
export const millisecondsIn = (duration = "0s") => Math.round(parseFloat(duration) * 1000);

/**
 * The milliseconds on a side's clock, which stands still until its `turnStartTime`. At 0 the game
 * goes on until the server ends it.
 * @param {Game} game One that has clocks.
 * @param {Mark} mark
 * @param {number} now From {@link Client.serverNow}.
 */
export function timeLeft({ clocks, turn }, mark, now) {
  const remaining = millisecondsIn(mark === "MARK_X" ? clocks?.xRemaining : clocks?.oRemaining);
  if (turn !== mark || !clocks?.turnStartTime) return remaining;
  const used = Math.max(0, now - Date.parse(clocks.turnStartTime));
  return Math.max(0, remaining - used);
}

/** A random `requestId`. Pages served over plain HTTP have no `crypto.randomUUID`. */
export function newRequestId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** One player's connection to one server. */
export class Client {
  #url;
  #options;
  /** @type {number[]} The server's time less `performance.now()`, in the latest messages. */
  #clockOffsets = [];
  /** @type {number | undefined} The same from `getServerInfo`, which rooms' times can be ahead of. */
  #infoOffset;
  /** @type {Map<string, { turn: number, since: number }>} When each timed room's turn first came. */
  #turns = new Map();
  /** @type {Set<object>} The calls and streams whose last try got no answer. */
  #reconnecting = new Set();
  /** @type {Set<() => void>} Each cuts short a pause or a stream. */
  #sleepers = new Set();
  /** @type {Socket | undefined} */
  #socket;
  /** @type {Set<"socket" | "streams">} The ways that new streams do without. */
  #blocked = new Set();
  /** Whether this browser has no connection to spare for a stream. */
  #isOutOfConnections = false;
  /** @type {Promise<string> | undefined} Shared by all that need a new token at once. */
  #pendingToken;

  /**
   * @param {string | URL} url The server, with a proxy's path prefix if there is one. It may end in a
   *   slash.
   * @param {object} [options]
   * @param {string} [options.token] From an earlier {@link Client.createGuest}. A backend gives its
   *   key here.
   * @param {() => Promise<string>} [options.fetchToken] Gets a short-lived token from your own
   *   backend: before the first call, and again when the token has expired or been revoked. Calls
   *   and streams then go on. It is tried again if it fails, unless it throws a refusal.
   * @param {string} [options.language] Such as `pt-BR`, for errors, the coach, descriptions and
   *   notices. By default a browser sends its own.
   * @param {number} [options.patience] The default for calls: 45,000 ms, which outlasts a restart.
   * @param {number} [options.longestTry] How long to wait for each answer: 10,000 ms.
   * @param {number} [options.longestSilence] After this a stream is taken for dead: 25,000 ms.
   * @param {(reconnecting: boolean) => void} [options.onReconnecting] Told true when a call or
   *   stream starts trying again, and false when none is any more.
   * @param {(milliseconds: number) => void} [options.onAskedToWait] Told, after that true, of each
   *   pause whose length the server has set.
   * @param {(token: string) => void} [options.onTokenInvalid] Told before that refusal is thrown.
   */
  constructor(url, options = {}) {
    this.#url = String(url).replace(/\/*$/, "/");
    this.#options = options;
    /** Sent with every call from now on. */
    this.token = options.token;
    /** Likewise. */
    this.language = options.language;
  }

  /**
   * Like `Date.now()`, but by the server's clock once `getServerInfo` or a stream has told it.
   * From then on, setting the device's clock makes no difference. A stream's time is preferred,
   * since a room's deadlines are measured by it.
   */
  serverNow() {
    // A message can only be late, so the largest offset is the truest.
    const offset = this.#clockOffsets.length ? Math.max(...this.#clockOffsets) : this.#infoOffset;
    return offset === undefined ? Date.now() : performance.now() + offset;
  }

  /** Reopens every stream and ends every pause. Call it when the device wakes or changes network. */
  reconnect() {
    for (const wake of [...this.#sleepers]) wake();
    this.#socket?.close();
  }

  /**
   * Calls any unary method, trying again until it is answered or patience runs out.
   * @param {string} method Such as `RoomService/GetRoom`.
   * @param {object} [request] Must be safe to repeat, unless `patience` is 0.
   * @param {CallOptions} [options]
   * @returns {Promise<any>}
   */
  async call(method, request = {}, options = {}) {
    // The token is read once: a try after the player has changed would not be a repeat.
    let { token = this.token } = options;
    const { signal, patience = this.#options.patience ?? PATIENCE } = options;
    const isFetched = this.#options.fetchToken && options.token === undefined;
    let refused;
    const deadline = performance.now() + patience;
    const thisCall = {};
    try {
      for (let failures = 0; ; failures++) {
        const attempt = new Attempt(signal);
        let retryAfter;
        try {
          if (isFetched) token = await this.#fetchedToken(refused, attempt);
          const reply = this.#ask(method, token, request, attempt);
          const message = await attempt.within(this.#longestTry, reply);
          if (message.serverTime) this.#infoOffset = offsetOf(message);
          return this.#noteRooms(message);
        } catch (thrown) {
          signal?.throwIfAborted();
          if (attempt.hasTimedOut) this.#freeConnections();
          if (isFetched && token && !refused && endsToken(thrown)) {
            refused = token;
            continue;
          }
          // SignIn gives the same reason for a bad id token, which says nothing of the player's.
          const error = this.#failure(thrown, method === SIGN_IN ? undefined : token);
          ({ retryAfter } = error);
          const isFinal = options.outwaitLimits ? error.isLasting : error.isRefusal;
          if (isFinal || performance.now() + (retryAfter ?? 0) >= deadline) throw error;
        } finally {
          attempt.end();
        }
        this.#setCutOff(thisCall, true);
        await this.#pause(failures, retryAfter, signal);
        // The new token too may expire during an outage.
        if (refused !== this.token) refused = undefined;
      }
    } finally {
      this.#setCutOff(thisCall, false);
    }
  }

  /**
   * @param {CallOptions} [options]
   * @returns {Promise<GetServerInfoResponse>}
   */
  getServerInfo(options) {
    return this.call("InfoService/GetServerInfo", {}, options);
  }

  /**
   * Makes a new player and becomes them. A lost reply leaves behind only a player with no rooms.
   * @param {string} [name]
   * @returns {Promise<{ player: Player, token: string }>}
   */
  createGuest(name) {
    // A token that the server no longer accepts would have this refused too.
    return this.#become("PlayerService/CreateGuest", { name }, { token: "" });
  }

  /**
   * The caller, and a renewed token, which is used from now on: store it in place of the old one.
   * @param {CallOptions} [options]
   * @returns {Promise<GetMeResponse>}
   */
  async getMe(options) {
    const sent = options?.token ?? this.token;
    const me = await this.call("PlayerService/GetMe", {}, options);
    if (this.token === sent) this.token = me.token;
    return me;
  }

  /**
   * Gives the caller the name that a seat gets if it is given none. Strangers see it only with
   * `PUBLIC_NAMES_TYPED`.
   * @type {(name: string, options?: CallOptions) => Promise<Player>}
   */
  async rename(name, options) {
    return (await this.call("PlayerService/UpdateMe", { name }, options)).player;
  }

  /**
   * Takes the caller's name away. Their seats keep the names that they have.
   * @type {(options?: CallOptions) => Promise<Player>}
   */
  async clearName(options) {
    return (await this.call("PlayerService/UpdateMe", { clearName: true }, options)).player;
  }

  /**
   * A code that carries the caller to another device. It works once, for ten minutes, and takes the
   * place of their last one.
   * @param {CallOptions & { linkBase?: string }} [options] `linkBase` is the page that the code's
   *   link opens, if that is not the server's own web app.
   * @returns {Promise<DeviceCode>}
   */
  createDeviceCode({ linkBase, ...options } = {}) {
    return this.call("PlayerService/CreateDeviceCode", { linkBase }, options);
  }

  /**
   * Becomes the player who made a code. Nothing is merged, so keep the token that the client had
   * too. A spent code works again only with the `requestId` that spent it.
   * @param {string} code As it was typed, or its whole link.
   * @param {CallOptions & { requestId?: string }} [options]
   */
  redeemDeviceCode(code, { requestId = newRequestId(), ...options } = {}) {
    return this.#become(
      "PlayerService/RedeemDeviceCode",
      { code, requestId },
      { token: "", ...options },
    );
  }

  /**
   * Becomes the player of an account at the operator's OpenID Connect provider. At the account's
   * first sign-in that is the guest who calls, seats and all. `TOKEN_INVALID` may be about either
   * token, so `onTokenInvalid` is not told.
   * @param {string} idToken
   * @param {CallOptions} [options]
   */
  signIn(idToken, options) {
    return this.#become(SIGN_IN, { idToken }, options);
  }

  /**
   * Revokes all of the caller's tokens and push subscriptions. The new token is used from now on:
   * store it in place of the old one.
   * @param {CallOptions} [options]
   * @returns {Promise<string>}
   */
  async signOutEverywhere(options) {
    const sent = options?.token ?? this.token;
    const request = { requestId: newRequestId() };
    const { token } = await this.call("PlayerService/SignOutEverywhere", request, options);
    if (this.token === sent) this.token = token;
    return token;
  }

  /**
   * All that is stored about the caller. It cannot resume, so it throws unless it is whole.
   * @param {{ signal?: AbortSignal }} [options]
   * @returns {Promise<Export>}
   */
  exportMyData({ signal } = {}) {
    return this.#export("PlayerService/ExportMyData", {}, signal);
  }

  /** @type {(method: string, request: object, signal?: AbortSignal) => Promise<Export>} */
  async #export(method, request, signal) {
    const { token } = this;
    const attempt = new Attempt(signal);
    /** @type {any} */
    const all = { profile: undefined, rooms: [] };
    try {
      for await (const part of this.#read(method, token, request, attempt)) {
        if (part.profile) all.profile = part.profile;
        else if (part.room) all.rooms.push({ ...part, games: [] });
        else if (part.game) all.rooms.at(-1).games.push(part.game);
        else for (const [kind, value] of Object.entries(part)) (all[`${kind}s`] ??= []).push(value);
      }
      return all;
    } catch (thrown) {
      signal?.throwIfAborted();
      throw this.#failure(thrown, token);
    } finally {
      attempt.end();
    }
  }

  /**
   * Deletes the caller for good, and drops their token.
   * @param {CallOptions} [options]
   */
  async deleteMe(options) {
    const sent = options?.token ?? this.token;
    await this.call("PlayerService/DeleteMe", {}, options);
    if (this.token === sent) this.token = undefined;
  }

  /** @type {(options?: CallOptions) => Promise<Character[]>} */
  async listCharacters(options) {
    return (await this.call("MatchmakingService/ListCharacters", {}, options)).characters;
  }

  /**
   * The games to offer, classic first.
   * @type {(options?: CallOptions) => Promise<Variant[]>}
   */
  async listVariants(options) {
    return (await this.call("MatchmakingService/ListVariants", {}, options)).variants;
  }

  /** @type {(options?: CallOptions) => Promise<Opponent[]>} */
  async listOpponents(options) {
    return (await this.call("OpponentService/ListOpponents", {}, options)).opponents ?? [];
  }

  /**
   * Every legal move, best first, and advice about the first.
   * @type {(position: Omit<Position, "rules"> & { rules?: Partial<Rules> }, options?: CallOptions) => Promise<Analysis>}
   */
  analyze(position, options) {
    return this.call("OpponentService/Analyze", { position }, options);
  }

  /**
   * The coach's view of each move of a game, finished or not.
   * @param {Partial<Rules>} rules
   * @param {{ firstMark?: Mark, moves?: Move[] }} game Such as a room's `game`.
   * @param {CallOptions} [options]
   * @returns {Promise<MoveReview[]>}
   */
  async reviewGame(rules, { firstMark, moves }, options) {
    const request = { rules, firstMark, moves };
    return (await this.call("OpponentService/ReviewGame", request, options)).moves ?? [];
  }

  /** @param {NewRoom & { series?: NewSeries, private?: boolean }} [request] */
  createInvite(request = {}) {
    return this.#createRoom("CreateInvite", request);
  }

  /** @param {NewRoom & { opponentId: string }} request */
  startComputerGame(request) {
    return this.#createRoom("StartComputerGame", request);
  }

  /**
   * @param {{ xName?: string, oName?: string, xCharacterId?: string, oCharacterId?: string,
   *   rules?: Partial<Rules>, requestId?: string }} [request]
   */
  startSharedGame(request = {}) {
    return this.#createRoom("StartSharedGame", request);
  }

  /**
   * Looks for a stranger until a message has the `room` or `signal` aborts. It throws a lasting
   * refusal, such as `STALE_REQUEST` if the player begins another search, and the long
   * `RATE_LIMITED` of a player who keeps calling matches off. A pair that was made just before the
   * abort stands, and {@link Client.watchInbox} tells of its room.
   * @param {Search} [search]
   * @param {{ signal?: AbortSignal }} [options]
   * @returns {AsyncGenerator<SearchNews, void>}
   */
  async *findMatch(search = {}, { signal } = {}) {
    // With the same id, a stream that is opened again gets the room that was found meanwhile.
    const request = { ...search, requestId: search.requestId || newRequestId() };
    const method = "MatchmakingService/FindMatch";
    const messages = this.#follow(method, () => request, signal, MAX_SEARCH_WAIT);
    for await (const { message } of messages) {
      yield message;
      if (message.room) return;
    }
  }

  /**
   * A page of one kind of board's ratings: those with a `rank`, then the rest, each best first.
   * @param {{ rules?: Partial<Rules>, pageSize?: number, pageToken?: string }} [request]
   * @param {CallOptions} [options]
   * @returns {Promise<LeaderboardPage>}
   */
  async leaderboard(request = {}, options = undefined) {
    const page = await this.call("MatchmakingService/GetLeaderboard", request, options);
    return { entries: [], ...page };
  }

  /**
   * What a room's rated game did to its players' ratings. Undefined until it has been counted,
   * about a second after its end, and for good if it is not rated.
   * @type {(roomId: string, options?: CallOptions) => Promise<RatingChanges | undefined>}
   */
  async ratingChanges(roomId, options) {
    const changes = await this.call("MatchmakingService/GetRatingChanges", { roomId }, options);
    return changes.x || changes.o ? changes : undefined;
  }

  /**
   * What the caller can do with a link. Every `roomId` may be an id or a whole link.
   * @type {(roomId: string, options?: CallOptions) => Promise<Invite>}
   */
  getInvite(roomId, options) {
    return this.call("MatchmakingService/GetInvite", { roomId }, options);
  }

  /** @type {(roomId: string, seat?: { name?: string, characterId?: string }) => Promise<Room>} */
  async acceptInvite(roomId, seat = {}) {
    return (await this.call("MatchmakingService/AcceptInvite", { ...seat, roomId })).room;
  }

  /** @type {(roomId: string, options?: CallOptions) => Promise<GetRoomResponse>} */
  getRoom(roomId, options) {
    return this.call("RoomService/GetRoom", { roomId }, options);
  }

  /**
   * The caller's rooms, newest first: all of them, or as many as `limit`.
   * @type {(options?: CallOptions & { includeClosed?: boolean, limit?: number }) => Promise<Room[]>}
   */
  listRooms({ includeClosed, limit, ...options } = {}) {
    return this.#allPages("RoomService/ListRooms", { includeClosed }, "rooms", options, limit);
  }

  /**
   * All of a room's games, oldest first.
   * @type {(roomId: string, options?: CallOptions) => Promise<Game[]>}
   */
  listGames(roomId, options) {
    return this.#allPages("RoomService/ListGames", { roomId }, "games", options);
  }

  /**
   * Plays the move that follows those in `seen`. Like the other commands it takes the room as the
   * player saw it, gives the room as it is now, and is refused as `STALE_REQUEST` if it is too late.
   * In a timed game it sends as `thinkTime` how long ago this client first received that turn.
   * @param {Room} seen
   * @param {number} square Counted row by row from the top left, from 0.
   * @param {number} [fromSquare] The piece that moves, once all of a side's pieces are down.
   */
  makeMove(seen, square, fromSquare) {
    const timed = this.#turns.get(seen.id);
    const thinkTime =
      timed?.turn === turnNumber(seen)
        ? `${((performance.now() - timed.since) / 1000).toFixed(3)}s`
        : undefined;
    const fields = { move: { square, fromSquare }, moveNumber: nextMoveNumber(seen), thinkTime };
    return this.#command("MakeMove", seen, fields);
  }

  /**
   * Gives up the game; on a shared device, for the side to move in `seen`.
   * @param {Room} seen
   */
  resign(seen) {
    const mark = seen.mode === "ROOM_MODE_SHARED_DEVICE" ? seen.game?.turn : undefined;
    return this.#command("Resign", seen, { mark });
  }

  /**
   * Gives up the undecided series, during a game or between two.
   * @param {Room} seen
   */
  resignSeries(seen) {
    return this.#command("Resign", seen, { wholeSeries: true });
  }

  /** @param {Room} seen */
  claimWin(seen) {
    return this.#command("ClaimWin", seen);
  }

  /**
   * Offers a draw, or agrees to the other side's offer. It cannot be taken back.
   * @param {Room} seen
   */
  offerDraw(seen) {
    const fields = { moveNumber: nextMoveNumber(seen), requestId: newRequestId() };
    return this.#command("OfferDraw", seen, fields);
  }

  /** @param {Room} seen */
  declineDraw(seen) {
    return this.#command("DeclineDraw", seen, { moveNumber: nextMoveNumber(seen) });
  }

  /** @param {Room} seen */
  offerRematch(seen) {
    return this.#command("OfferRematch", seen, { requestId: newRequestId() });
  }

  /** @param {Room} seen */
  declineRematch(seen) {
    return this.#command("DeclineRematch", seen);
  }

  /** @param {Room} seen */
  withdrawRematch(seen) {
    return this.#command("WithdrawRematch", seen);
  }

  /** @type {(roomId: string) => Promise<Room>} */
  async closeRoom(roomId) {
    return (await this.call("RoomService/CloseRoom", { roomId })).room;
  }

  /**
   * The `applicationServerKey` for `pushManager.subscribe`. A server that runs no notifier refuses
   * with the code `unimplemented`.
   * @type {(options?: CallOptions) => Promise<string>}
   */
  async getPushKey(options) {
    return (await this.call("NotificationService/GetPushKey", {}, options)).publicKey;
  }

  /**
   * Sends the caller's notices to a browser, in place of any other player's. Call it at each start.
   * @param {{ endpoint?: string, keys?: Record<string, string> }} subscription What a
   *   `PushSubscription`'s `toJSON` gives.
   * @param {CallOptions} [options]
   */
  async subscribe({ endpoint, keys }, options) {
    await this.call("NotificationService/Subscribe", { endpoint, keys }, options);
  }

  /** @type {(endpoint: string, options?: CallOptions) => Promise<void>} */
  async unsubscribe(endpoint, options) {
    await this.call("NotificationService/Unsubscribe", { endpoint }, options);
  }

  /**
   * The caller's wins, losses and draws. An API key names any player.
   * @type {(filter?: GetPlayerStatsRequest, options?: CallOptions) => Promise<GetPlayerStatsResponse>}
   */
  getPlayerStats(filter, options) {
    return this.call("ResultService/GetPlayerStats", filter, options);
  }

  /**
   * A page of the caller's finished games, the last to end first. An API key names any player.
   * @type {(request?: ListPlayerResultsRequest, options?: CallOptions) => Promise<ListPlayerResultsResponse>}
   */
  listPlayerResults(request, options) {
    return this.call("ResultService/ListPlayerResults", request, options);
  }

  /**
   * The player for one of your own users, who is made at the first call. Needs an API key, which
   * must never reach a browser. Wherever a key gives a player's id, `ext:` and an external id work too.
   * @type {(user: EnsurePlayerRequest, options?: CallOptions) => Promise<EnsurePlayerResponse>}
   */
  ensurePlayer(user, options) {
    return this.call("BackendService/EnsurePlayer", user, options);
  }

  /**
   * A token that only plays, for your frontend's `fetchToken`. Needs an API key.
   * @type {(playerId: string, options?: CallOptions & { ttl?: Duration }) => Promise<IssueTokenResponse>}
   */
  issueToken(playerId, { ttl, ...options } = {}) {
    return this.call("BackendService/IssueToken", { playerId, ttl }, options);
  }

  /**
   * Seats two players and starts their first game. Needs an API key.
   * @type {(match: NewMatch, options?: CallOptions) => Promise<Room>}
   */
  async createMatch(match, options) {
    const request = { ...match, requestId: match.requestId || newRequestId() };
    return (await this.call("BackendService/CreateMatch", request, options)).room;
  }

  /**
   * All that is stored about a player. Needs an API key.
   * @type {(playerId: string, options?: { signal?: AbortSignal }) => Promise<Export>}
   */
  exportPlayer(playerId, { signal } = {}) {
    return this.#export("BackendService/ExportPlayer", { playerId }, signal);
  }

  /**
   * Follows the feed of all finished games until `signal` aborts; only a lasting refusal throws.
   * Store each page's `cursor` together with what you make of it. Needs an API key.
   * @param {{ afterCursor?: string, signal?: AbortSignal }} [options]
   * @returns {AsyncGenerator<{ results: FinishedGame[], cursor: string }, void>}
   */
  async *watchResults({ afterCursor, signal } = {}) {
    const options = { signal, patience: Infinity, outwaitLimits: true };
    try {
      for (;;) {
        const request = { afterCursor, pageSize: 200, wait: FEED_WAIT };
        const page = await this.call("ResultService/ListResults", request, options);
        afterCursor = page.cursor;
        if (page.results) yield page;
      }
    } catch (error) {
      if (!signal?.aborted) throw error;
    }
  }

  /**
   * Calls a method of `ModerationService`. Needs a moderator's key or an API key.
   * @template {keyof Moderation} Method
   * @param {Method} method
   * @param {object} [request]
   * @param {CallOptions} [options]
   * @returns {Promise<Moderation[Method]>}
   */
  moderate(method, request, options) {
    return this.call(`ModerationService/${method}`, request, options);
  }

  /**
   * Follows a room until it closes or `signal` aborts; only a lasting refusal throws. The first
   * message has the room. From then on each event comes once and in order, and `room` gets older
   * only with `wentBack`.
   * @param {string} roomId
   * @param {{ afterVersion?: string, signal?: AbortSignal }} [options] With `afterVersion`, the
   *   first message also has the events after it.
   * @returns {AsyncGenerator<RoomNews, void>}
   */
  async *watchRoom(roomId, { afterVersion, signal } = {}) {
    const request = () => ({ roomId, afterVersion, brief: true });
    // Kept as text, since the caller is free to change the rooms that it is given.
    let shown = "";
    for await (const { message } of this.#follow(WATCH_ROOM, request, signal)) {
      if (message.change) {
        message.room = changedRoom(JSON.parse(shown), message.change, message.events);
        this.#noteRooms(message);
      }
      const { room } = message;
      if (room) shown = JSON.stringify(room);
      if (room && BigInt(room.version) < BigInt(afterVersion ?? 0)) message.wentBack = true;
      if (room && message.wentBack) {
        this.#turns.delete(room.id);
        this.#noteRooms(message);
      }
      afterVersion = room?.version ?? afterVersion;
      yield message;
      if (room?.status === "ROOM_STATUS_CLOSED") return;
    }
  }

  /**
   * Follows the caller's rooms until `signal` aborts; only a lasting refusal throws. With each
   * message, heartbeats included, it yields all that are open, newest first.
   * @param {{ signal?: AbortSignal }} [options]
   * @returns {AsyncGenerator<Room[], void>}
   */
  async *watchInbox({ signal } = {}) {
    /** @type {Map<string, Room>} */
    const rooms = new Map();
    const messages = this.#follow(WATCH_INBOX, () => ({}), signal);
    for await (const { message, isFirst } of messages) {
      // A room that closed during an outage is simply missing from the first message after it.
      if (isFirst || message.isWhole) rooms.clear();
      for (const room of message.rooms ?? []) {
        if (room.status === "ROOM_STATUS_CLOSED") rooms.delete(room.id);
        else rooms.set(room.id, room);
      }
      yield [...rooms.values()].sort((a, b) => Date.parse(b.createTime) - Date.parse(a.createTime));
    }
  }

  /**
   * The token from `fetchToken`, which is asked again if that is the `refused` one.
   * @type {(refused: string | undefined, attempt: Attempt) => Promise<string | undefined>}
   */
  async #fetchedToken(refused, attempt) {
    const { fetchToken } = this.#options;
    if (!fetchToken || (this.token && this.token !== refused)) return this.token;
    const fetching = (this.#pendingToken ??= fetchToken());
    /** @type {Promise<never>} */
    const givenUp = new Promise((_, reject) => attempt.signal.addEventListener("abort", reject));
    try {
      const fetched = await attempt.within(this.#longestTry, Promise.race([fetching, givenUp]));
      // An error page must not be kept as the token, or no other would ever be fetched.
      if (!/^[!-~]+$/.test(fetched.trim())) throw new Error("fetchToken did not give a token.");
      return (this.token = fetched.trim());
    } finally {
      if (this.#pendingToken === fetching) this.#pendingToken = undefined;
    }
  }

  /** @type {(method: string, request: object, options?: CallOptions) => Promise<{ player: Player, token: string }>} */
  async #become(method, request, options) {
    const me = await this.call(method, request, options);
    this.token = me.token;
    return me;
  }

  /** @type {(method: string, request: { requestId?: string }) => Promise<Room>} */
  async #createRoom(method, request) {
    const requestId = request.requestId || newRequestId();
    return (await this.call(`MatchmakingService/${method}`, { ...request, requestId })).room;
  }

  /** @type {(method: string, seen: Room, fields?: object) => Promise<Room>} */
  async #command(method, seen, fields = {}) {
    // Without a game there is no number to send, and without one a repeat is not safe.
    if (!seen.game) {
      throw seen.status === "ROOM_STATUS_CLOSED"
        ? new NoughtsError("failed_precondition", "This room is closed.", "ROOM_CLOSED")
        : new NoughtsError("failed_precondition", "The game has not started.", "GAME_NOT_STARTED");
    }
    const request = { roomId: seen.id, gameNumber: seen.game.number, ...fields };
    return (await this.call(`RoomService/${method}`, request)).room;
  }

  /** @type {(method: string, request: object, field: string, options?: CallOptions, limit?: number) => Promise<any[]>} */
  async #allPages(method, request, field, options, limit = Infinity) {
    const all = [];
    let pageToken;
    do {
      const pageSize = Math.min(limit - all.length, 200);
      const page = await this.call(method, { ...request, pageSize, pageToken }, options);
      all.push(...(page[field] ?? []));
      pageToken = page.nextPageToken;
    } while (pageToken && all.length < limit);
    return all;
  }

  /**
   * The messages of a stream that is opened again whenever it ends.
   * @param {string} method
   * @param {() => object} request Asked each time, so that it can say where to resume.
   * @param {AbortSignal} [signal]
   * @param {number} [longestWait] A limit's refusal that asks for more is thrown.
   */
  async *#follow(method, request, signal, longestWait = Infinity) {
    const thisStream = {};
    let failures = 0;
    let refused;
    try {
      while (!signal?.aborted) {
        let { token } = this;
        const attempt = new Attempt(signal);
        let retryAfter;
        let wasWoken = false;
        const wake = () => {
          wasWoken = true;
          attempt.end();
        };
        this.#sleepers.add(wake);
        try {
          if (this.#options.fetchToken) token = await this.#fetchedToken(refused, attempt);
          let isFirst = true;
          for await (const message of this.#open(method, token, request(), attempt)) {
            if (signal?.aborted) break;
            [failures, refused] = [0, undefined];
            this.#setCutOff(thisStream, false);
            if (message.serverTime) {
              this.#clockOffsets = [...this.#clockOffsets, offsetOf(message)].slice(-TIME_READINGS);
            }
            yield { message: this.#noteRooms(message), isFirst };
            isFirst = false;
          }
        } catch (thrown) {
          const hasAnother = this.#options.fetchToken || (this.token && this.token !== token);
          if (hasAnother && token && !refused && endsToken(thrown)) {
            refused = token;
            continue;
          }
          const error = this.#failure(thrown, token);
          ({ retryAfter } = error);
          if (error.isLasting || (retryAfter ?? 0) > longestWait) throw error;
        } finally {
          this.#sleepers.delete(wake);
          attempt.end();
        }
        if (wasWoken || signal?.aborted) continue;
        this.#setCutOff(thisStream, true);
        await this.#pause(failures++, retryAfter, signal);
        if (refused !== this.token) refused = undefined;
      }
    } finally {
      this.#setCutOff(thisStream, false);
    }
  }

  /**
   * The messages of a stream that is opened once, in the first way that gives any. A way is taken
   * for blocked only once the next has worked, since the server may just be down.
   * @type {(method: string, token: string | undefined, request: any, attempt: Attempt) => AsyncGenerator<any, void>}
   */
  async *#open(method, token, request, attempt) {
    const hasSocket = "WebSocket" in globalThis && !this.#blocked.has("socket");
    const ways = /** @type {const} */ ([
      ["socket", this.#readSocket, hasSocket],
      ["streams", this.#read, !this.#blocked.has("streams")],
      [undefined, this.#poll, true],
    ]);
    /** @type {("socket" | "streams")[]} */
    const failed = [];
    for (const [name, read] of ways.filter(([, , isUsable]) => isUsable)) {
      const step = new Attempt(attempt.signal);
      const messages = read.call(this, method, token, request, step);
      let first;
      try {
        const wait = Math.min(FIRST_MESSAGE_WAIT, this.#longestTry);
        first = await (name === "streams" ? step.within(wait, messages.next()) : messages.next());
      } catch (thrown) {
        const isBlocked = name === "socket" ? !this.#socket?.hasWorked : step.hasTimedOut;
        if (!name || !isBlocked || attempt.signal.aborted) throw thrown;
        failed.push(name);
        continue;
      }
      for (const way of failed) this.#blocked.add(way);
      if (this.#blocked.size > 0) this.#probeBlockedWays(attempt.signal);
      if (first.done) return;
      yield first.value;
      return yield* messages;
    }
  }

  /**
   * Moves the streams back to a better way once it works, since a passing fault looks like a block.
   * @param {AbortSignal} signal
   */
  async #probeBlockedWays(signal) {
    for (let pause = FIRST_PROBE_PAUSE; ; pause = Math.min(2 * pause, LONGEST_PROBE_PAUSE)) {
      await this.#sleep(pause, signal);
      // A stream would work at once in a crowded browser, and then hold its connection again.
      const isSparing = this.#isOutOfConnections && pause < LONGEST_PROBE_PAUSE;
      for (const way of /** @type {const} */ (["socket", "streams"])) {
        if (signal.aborted) return;
        if (!this.#blocked.has(way) || (way === "streams" && isSparing)) continue;
        const probe = new Attempt(signal);
        // Stopping a watch that does not exist is the cheapest command that gets an answer.
        const messages =
          way === "socket"
            ? this.#readSocket("/StopWatching", this.token, {}, probe)
            : this.#read(HEALTH, undefined, {}, probe);
        const works = await probe.within(FIRST_MESSAGE_WAIT, messages.next()).catch(() => false);
        probe.end();
        if (!works) continue;
        this.#blocked.delete(way);
        this.#blocked.delete("streams");
        this.#isOutOfConnections = false;
        return this.reconnect();
      }
    }
  }

  /** @type {(method: string, token: string | undefined, request: any, attempt: Attempt) => AsyncGenerator<any, void>} */
  async *#readSocket(method, token, request, attempt) {
    if (!this.#socket?.isOpen) {
      // Cleared first, in case a page's policy forbids a new one.
      this.#socket = undefined;
      this.#socket = new Socket(new URL("ws", new URL(this.#url, globalThis.location?.href)));
    }
    const answers = this.#socket.send(method, { token, language: this.language }, request, attempt);
    yield* attempt.eachWithin(this.#longestSilence, answers);
  }

  /** @type {(method: string, token: string | undefined, request: any, attempt: Attempt) => AsyncGenerator<any, void>} */
  async *#read(method, token, request, attempt) {
    const opening = this.#post(method, token, envelope(request), attempt.signal);
    const response = await attempt.within(this.#longestTry, opening);
    yield* attempt.eachWithin(this.#longestSilence, readEnvelopes(response));
  }

  /**
   * Stands in for a stream on a network that passes on only whole responses.
   * @type {(method: string, token: string | undefined, request: any, attempt: Attempt) => AsyncGenerator<any, void>}
   */
  async *#poll(method, token, request, attempt) {
    /** @type {(method: string, request: object) => Promise<any>} */
    const ask = (method, request) =>
      attempt.within(ROOM_POLL_WAIT + this.#longestTry, this.#ask(method, token, request, attempt));
    if (method === WATCH_ROOM) {
      const { roomId } = request;
      let { afterVersion } = request;
      for (let wait = 0; ; wait = ROOM_POLL_WAIT) {
        const news = await ask("RoomService/WaitRoom", {
          roomId,
          afterVersion,
          wait: `${wait / 1000}s`,
        });
        if (wait && news.room.version === afterVersion) delete news.room;
        afterVersion = news.room?.version ?? afterVersion;
        yield news;
      }
    } else if (method === WATCH_INBOX) {
      const options = { token: token ?? "", signal: attempt.signal, patience: 0 };
      for (;;) {
        yield { rooms: await this.listRooms(options), isWhole: true };
        await this.#sleep(INBOX_POLL_INTERVAL, attempt.signal);
      }
    }
    // A search ends with its room, so that does arrive. Only the news before it has to be made up.
    for (;;) {
      await ask("InfoService/GetServerInfo", {});
      yield { searching: {} };
      const search = new Attempt(attempt.signal);
      try {
        const opening = this.#post(method, token, envelope(request), search.signal);
        const response = await search.within(HELD_SEARCH_SILENCE, opening);
        return yield* search.eachWithin(HELD_SEARCH_SILENCE, readEnvelopes(response));
      } catch (thrown) {
        if (!search.hasTimedOut) throw thrown;
      }
    }
  }

  /**
   * One try of a unary call.
   * @type {(method: string, token: string | undefined, request: object, attempt: Attempt) => Promise<any>}
   */
  async #ask(method, token, request, attempt) {
    const socket = this.#socket;
    if (socket?.isOpen && socket.hasWorked && COMMAND.test(method)) {
      const caller = { token, language: this.language };
      return (await socket.send(method, caller, request, attempt).next()).value;
    }
    return (await this.#post(method, token, JSON.stringify(request), attempt.signal)).json();
  }

  /**
   * Without a WebSocket, the streams of several tabs can hold all of a browser's connections, and
   * leave a call waiting for ever. So after a call has hung, this client polls.
   */
  #freeConnections() {
    if (!this.#blocked.has("socket") || this.#blocked.has("streams")) return;
    this.#isOutOfConnections = true;
    this.#blocked.add("streams");
    this.reconnect();
  }

  /**
   * @param {string} method
   * @param {string | undefined} token
   * @param {string | Uint8Array<ArrayBuffer>} body JSON for a unary call, an envelope for a stream.
   * @param {AbortSignal} signal
   */
  async #post(method, token, body, signal) {
    const headers = {
      "content-type": typeof body === "string" ? "application/json" : "application/connect+json",
      "connect-protocol-version": "1",
      ...(this.language && { "accept-language": this.language }),
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const url = `${this.#url}${method === HEALTH ? "" : "noughts.v1."}${method}`;
    const response = await fetch(url, { method: "POST", headers, body, signal });
    if (response.ok) return response;
    const text = await response.text();
    throw errorInBody(text) ?? errorOfProxy(response.status);
  }

  get #longestTry() {
    return this.#options.longestTry ?? ATTEMPT_TIMEOUT;
  }

  get #longestSilence() {
    return this.#options.longestSilence ?? SILENCE_TIMEOUT;
  }

  /** @type {(thrown: unknown, token?: string) => NoughtsError} */
  #failure(thrown, token) {
    if (!(thrown instanceof NoughtsError)) return Object.assign(unreachable(), { cause: thrown });
    if (token && thrown.reason === "TOKEN_INVALID") this.#options.onTokenInvalid?.(token);
    return thrown;
  }

  /** @type {(message: any) => any} */
  #noteRooms(message) {
    const { room, rooms = [] } = message;
    for (const each of [room, ...rooms]) if (each?.game?.clocks) this.#noteTurn(each);
    return message;
  }

  /**
   * Another copy of the same turn, or a late copy of an earlier one, changes nothing.
   * @param {Room} room
   */
  #noteTurn(room) {
    const turn = turnNumber(room);
    if (turn <= (this.#turns.get(room.id)?.turn ?? 0)) return;
    // A map keeps its order, so the room that has been quiet for longest comes first.
    this.#turns.delete(room.id);
    this.#turns.set(room.id, { turn, since: performance.now() });
    const [quietest = ""] = this.#turns.keys();
    if (this.#turns.size > TIMED_ROOMS) this.#turns.delete(quietest);
  }

  /** @type {(callOrStream: object, isCutOff: boolean) => void} */
  #setCutOff(callOrStream, isCutOff) {
    const before = this.#reconnecting.size > 0;
    if (isCutOff) this.#reconnecting.add(callOrStream);
    else this.#reconnecting.delete(callOrStream);
    const now = this.#reconnecting.size > 0;
    if (now !== before) this.#options.onReconnecting?.(now);
  }

  /**
   * Pauses double, with jitter so that a restarted server is not met by everyone at once.
   * What the server asked for comes on top.
   * @type {(failures: number, retryAfter?: number, signal?: AbortSignal) => Promise<void>}
   */
  #pause(failures, retryAfter, signal) {
    const longest = Math.min(FIRST_PAUSE * 2 ** failures, MAX_PAUSE);
    const length = (retryAfter ?? 0) + (longest * (1 + Math.random())) / 2;
    if (retryAfter !== undefined) this.#options.onAskedToWait?.(length);
    return this.#sleep(length, signal);
  }

  /** @type {(milliseconds: number, signal?: AbortSignal) => Promise<void>} */
  #sleep(milliseconds, signal) {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#sleepers.delete(wake);
        signal?.removeEventListener("abort", wake);
        resolve();
      };
      const timer = setTimeout(wake, signal?.aborted ? 0 : milliseconds);
      this.#sleepers.add(wake);
      signal?.addEventListener("abort", wake);
    });
  }
}

/** One WebSocket, which closes once nothing is waiting for an answer on it. */
class Socket {
  isOpen = true;
  /** Whether a message has ever come through it. */
  hasWorked = false;
  #socket;
  #timer = setTimeout(() => this.close(), FIRST_MESSAGE_WAIT);
  /** @type {string[]} What was sent before the connection was made. */
  #unsent = [];
  /** @type {Map<number, (answer: any) => void>} By the ids of their commands. */
  #listeners = new Map();
  #lastId = 0;
  /** As it was last sent. */
  #caller = "";

  /** @param {URL} url */
  constructor(url) {
    this.#socket = new WebSocket(url.href.replace(/^http/, "ws"));
    this.#socket.onopen = () => this.#unsent.splice(0).forEach((it) => this.#socket.send(it));
    this.#socket.onerror = this.#socket.onclose = () => this.close();
    this.#socket.onmessage = ({ data }) => {
      const answer = JSON.parse(data);
      this.hasWorked = true;
      clearTimeout(this.#timer);
      this.#listeners.get(Number(answer.id))?.(answer);
    };
  }

  /**
   * Sends a command, and gives its answers until its `end`. It is stopped when `attempt` ends.
   * @param {string} method
   * @param {{ token?: string, language?: string }} caller
   * @param {object} request
   * @param {Attempt} attempt
   * @returns {AsyncGenerator<any, void>}
   */
  async *send(method, caller, request, attempt) {
    attempt.signal.throwIfAborted();
    const kind = method.replace(/.*\/(.)/, (_, first) => first.toLowerCase());
    const id = ++this.#lastId;
    /** @type {any[]} An answer of `undefined` stands for a broken connection. */
    const unread = [];
    let wake = () => {};
    let isWatching = !COMMAND.test(method);
    const stop = () => {
      if (!this.#listeners.delete(id)) return;
      unread.push(undefined);
      wake();
      // A silence means that the connection is dead for the others too.
      if (attempt.hasTimedOut || this.#listeners.size === 0) this.close();
      else if (isWatching) this.#write({ id, stopWatching: {} });
    };
    this.#listeners.set(id, (answer) => {
      isWatching &&= !answer?.end;
      unread.push(answer);
      if (unread.length >= MAX_UNREAD) stop();
      wake();
    });
    attempt.signal.addEventListener("abort", stop);
    if (this.#caller !== JSON.stringify(caller)) this.#write({ id: -1, authenticate: caller });
    this.#caller = JSON.stringify(caller);
    this.#write({ id, [kind]: request });
    for (;;) {
      while (unread.length === 0) await new Promise((resolve) => (wake = () => resolve(undefined)));
      const answer = unread.shift();
      if (!answer) throw unreachable();
      if (answer.end?.code) throw errorFromEnd(answer.end);
      if (answer.end) return;
      yield answer[kind];
    }
  }

  close() {
    if (!this.isOpen) return;
    this.isOpen = false;
    clearTimeout(this.#timer);
    this.#socket.close();
    for (const listener of this.#listeners.values()) listener(undefined);
    this.#listeners.clear();
  }

  /** @param {object} command */
  #write(command) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(command));
    else this.#unsent.push(JSON.stringify(command));
  }
}

/** One try of a call or a stream, which ends with its caller's signal or when it takes too long. */
class Attempt {
  hasTimedOut = false;
  #controller = new AbortController();
  signal = this.#controller.signal;

  /** @param {AbortSignal} [caller] */
  constructor(caller) {
    if (caller?.aborted) this.end();
    else caller?.addEventListener("abort", () => this.end(), { signal: this.signal });
  }

  /**
   * @template T
   * @param {number} milliseconds
   * @param {Promise<T>} step Fails when this attempt's signal aborts.
   */
  within(milliseconds, step) {
    const timer = setTimeout(() => {
      this.hasTimedOut = true;
      this.end();
    }, milliseconds);
    return step.finally(() => clearTimeout(timer));
  }

  /** @type {(milliseconds: number, messages: AsyncGenerator<any, void>) => AsyncGenerator<any, void>} */
  async *eachWithin(milliseconds, messages) {
    for (;;) {
      const { done, value } = await this.within(milliseconds, messages.next());
      if (done) return;
      yield value;
    }
  }

  end() {
    this.#controller.abort();
  }
}

/**
 * Applies brief news, as `RoomChange` in the protos says to.
 * @type {(room: Room, change: RoomChange, events: RoomEvent[]) => Room}
 */
function changedRoom(room, change, events) {
  const { squares = [], turn, expireTime, claimableTime, forfeitTime, drawOfferedBy } = change;
  const before = /** @type {Game} */ (room.game);
  const lastEvent = /** @type {RoomEvent} */ (events.at(-1));
  const board = [...before.board];
  for (const { square, symbol } of squares) board[square] = symbol;
  const clocks = before.clocks && {
    xRemaining: change.xRemaining ?? before.clocks.xRemaining,
    oRemaining: change.oRemaining ?? before.clocks.oRemaining,
    turnStartTime: change.clockRunning ? lastEvent.eventTime : undefined,
  };
  const moves = [...(before.moves ?? []), ...events.map(({ moveMade }) => moveMade?.move)];
  const changed = {
    turn,
    claimableTime,
    forfeitTime,
    drawOfferedBy,
    drawOffers: undefined,
    clocks,
    moves,
    playableSquares: change.playableSquares,
    legalMoves: change.legalMoves,
    smallBoards: change.smallBoards,
  };
  const game = { ...before, ...changed, board: board.join("") };
  // JSON leaves out what is undefined, as the server would have.
  const after = { ...room, version: lastEvent.version, lastEvent, expireTime, game };
  return JSON.parse(JSON.stringify(after));
}

/** @param {Room} room */
const nextMoveNumber = ({ game }) => (game?.moves?.length ?? 0) + 1;

/**
 * Grows with every move and game of a room. No game has over 1,000 moves.
 * @param {Room} room
 */
const turnNumber = (room) => (room.game?.number ?? 0) * 10_000 + nextMoveNumber(room);

/** @param {{ serverTime: string }} message */
const offsetOf = ({ serverTime }) => Date.parse(serverTime) - performance.now();

/** @param {unknown} thrown */
const endsToken = (thrown) =>
  thrown instanceof NoughtsError && ["TOKEN_EXPIRED", "TOKEN_INVALID"].includes(thrown.reason);

const unreachable = () =>
  new NoughtsError("unavailable", "The server cannot be reached.", "SERVICE_UNAVAILABLE");

/** @param {{ code: string, message?: string, details?: any[] }} error As Connect sends it. */
function errorFromJson({ code, message, details }) {
  const detail = (/** @type {string} */ name) =>
    details?.find(({ type }) => type === `google.rpc.${name}`)?.debug;
  const retry = detail("RetryInfo");
  const retryAfter = retry && millisecondsIn(retry.retryDelay);
  const sentence = message || "Something went wrong.";
  const { reason, metadata } = detail("ErrorInfo") ?? {};
  return new NoughtsError(code, sentence, reason, retryAfter, metadata);
}

/** @param {{ code: number, message?: string, reason?: string, retryDelay?: Duration, metadata?: Record<string, string> }} end */
function errorFromEnd({ code, message, reason = "", retryDelay, metadata }) {
  const name = /** @type {ErrorReason} */ (reason.replace("ERROR_REASON_", ""));
  const retryAfter = retryDelay ? millisecondsIn(retryDelay) : undefined;
  const sentence = message || "Something went wrong.";
  return new NoughtsError(CODES[code] ?? "unknown", sentence, name, retryAfter, metadata);
}

/** @param {string} text */
function errorInBody(text) {
  try {
    const error = JSON.parse(text);
    return typeof error.code === "string" ? errorFromJson(error) : undefined;
  } catch {
    return undefined;
  }
}

/** @param {number} status Of an answer that is not Connect's, so not the server's own. */
function errorOfProxy(status) {
  if (status >= 500 || status === 408 || status === 429) return unreachable();
  return new NoughtsError("unknown", `The server answered with HTTP status ${status}.`);
}

/**
 * A byte of flags, four of length, and the message.
 * @param {object} message
 */
function envelope(message) {
  const json = new TextEncoder().encode(JSON.stringify(message));
  const bytes = new Uint8Array(5 + json.length);
  new DataView(bytes.buffer).setUint32(1, json.length);
  bytes.set(json, 5);
  return bytes;
}

/**
 * The messages of one response, however the network has cut it up.
 * @param {Response} response
 * @returns {AsyncGenerator<any, void>}
 */
async function* readEnvelopes(response) {
  if (!response.body || !response.headers.get("content-type")?.includes("connect+json")) {
    throw unreachable();
  }
  const reader = response.body.getReader();
  let unread = new Uint8Array();
  for (;;) {
    const end = unread.length < 5 ? Infinity : 5 + new DataView(unread.buffer).getUint32(1);
    if (unread.length < end) {
      const { done, value } = await reader.read();
      // A stream that is whole says so in its last envelope.
      if (done) throw unreachable();
      const joined = new Uint8Array(unread.length + value.length);
      joined.set(unread);
      joined.set(value, unread.length);
      unread = joined;
      continue;
    }
    const message = JSON.parse(new TextDecoder().decode(unread.subarray(5, end)));
    if ((unread[0] ?? 0) & END_OF_STREAM) {
      if (message.error) throw errorFromJson(message.error);
      return;
    }
    unread = unread.slice(end);
    yield message;
  }
}
