// The types of noughts.js. They are generated from the protos and from its comments.

/** Seconds, such as `180s` or `0.500s`. */
export type Duration = string;
/** As RFC 3339 writes it, which `Date.parse` reads. */
export type Timestamp = string;

/** The coach's view of a position. */
export type AnalyzeResponse = {
  /** For the side to move. Unset unless it is proved. */
  outcome?: Outcome;
  /** Every legal move, best first. */
  moves: MoveAnalysis[];
  /** What to play and why, in words that a child can follow. It is about the first of `moves`. Rows and columns count from 1 at the top left. */
  advice: string;
};

/** Who a player can be. The two seats of a room never have the same one. */
export type Character = {
  /** Stable, such as `pip`. */
  id: string;
  /** To show. */
  name: string;
  /** A square SVG portrait. */
  imageUrl: string;
};

/** Whoever has any of this can become the player, so show it only to them. */
export type CreateDeviceCodeResponse = {
  /** Such as `7K2M9-QX4TD`. */
  code: string;
  /** When it stops working. */
  expireTime: Timestamp;
  /** `LINK_BASE#device=CODE`. A browser sends no server what follows the `#`. */
  url: string;
  /** That link as a QR code: rows of `#` for dark and `.` for light. Draw it with a light margin of four squares. */
  qrCode: string[];
};

/** One of your users. */
export type EnsurePlayerRequest = {
  /** Your own id for them: 1 to 256 bytes with no control character, compared exactly. Only keys and the player's own export show it. */
  externalId: string;
  /** See `Player.name`. Left out: unchanged. While a moderator's lock holds, a call with the name that they removed changes neither the name nor the lock. */
  name?: string;
  /** See `Player.name_locked`. Within a minute, the player's earlier seats have a locked name too. Left out: unchanged, and at first false. */
  nameLocked?: boolean;
  /** Their `sub` at `--oidc-issuer`, with which `SignIn` then gives this player. If it has signed in already and the external id is new, its player gets the id. Any other clash with a second player is INVALID_REQUEST. Left out: unchanged. */
  oidcSubject?: string;
};

/** Their player. */
export type EnsurePlayerResponse = {
  /** As they are now. */
  player: Player;
  /** This call made them. */
  created?: boolean;
};

/** Why a call failed. An error has a sentence fit to show a player, in the caller's language, and a `google.rpc.ErrorInfo` detail with the domain `noughts`. The detail's `reason` is one of these names without its prefix, such as `NOT_YOUR_TURN`. Branch on the reason, never on the sentence. Later releases add reasons. Only DEADLINE_EXCEEDED and UNIMPLEMENTED come without one. The second is for a method, encoding or feature that this server lacks, such as accounts. A refusal changes nothing. UNAVAILABLE, a missed deadline and a broken connection are not refusals: the request may have taken effect, and is safe to send again if it has its numbers or a `request_id`. The first four reasons may come before anything else. Among the rest, when several apply, the one listed first is given. Each comment starts with the gRPC code. */
export type ErrorReason =
  | "SERVICE_UNAVAILABLE"
  | "REQUEST_TOO_LARGE"
  | "RATE_LIMITED"
  | "TOO_MANY_STREAMS"
  | "TOKEN_MISSING"
  | "TOKEN_INVALID"
  | "TOKEN_EXPIRED"
  | "PLAYER_SUSPENDED"
  | "NOT_ALLOWED"
  | "ROOM_NOT_FOUND"
  | "OPPONENT_NOT_FOUND"
  | "CHARACTER_NOT_FOUND"
  | "CODE_NOT_FOUND"
  | "ROOM_DAMAGED"
  | "PLAYER_NOT_FOUND"
  | "NOT_SEATED"
  | "INVALID_NAME"
  | "INVALID_RULES"
  | "INVALID_SQUARE"
  | "INVALID_POSITION"
  | "INVALID_REQUEST"
  | "STALE_REQUEST"
  | "ROOM_CLOSED"
  | "ROOM_FULL"
  | "CHARACTER_TAKEN"
  | "GAME_NOT_STARTED"
  | "GAME_OVER"
  | "GAME_IN_PROGRESS"
  | "NOT_YOUR_TURN"
  | "SQUARE_TAKEN"
  | "ILLEGAL_MOVE"
  | "CLAIM_NOT_ALLOWED"
  | "CLAIM_TOO_EARLY"
  | "TOO_MANY_OFFERS"
  | "TOO_MANY_SPECTATORS"
  | "TOO_MANY_ROOMS";

/** How a search is going. */
export type FindMatchResponse = {
  /** The search goes on. */
  searching?: Searching;
  /** The last message. Game 1 has begun. */
  room?: Room;
};

/** The result of one game. Names are as they are now. */
export type FinishedGame = {
  /** Unique and stable. */
  id: string;
  /** Where it was played. */
  roomId: string;
  /** The room's. */
  mode: RoomMode;
  /** The room's. */
  rules: Rules;
  /** Who played X. */
  x: Seat;
  /** Who played O. */
  o: Seat;
  /** Only for a key. Empty if X has none, or is deleted. */
  xExternalId?: string;
  /** Likewise. */
  oExternalId?: string;
  /** With its moves, and the winner in `result`. */
  game: Game;
  /** Both sides moved. */
  played?: boolean;
  /** This result is the one by which the room counts towards ratings. */
  rated?: boolean;
  /** As this game left it, so it is `finished` in one result at most. Unset unless the game was part of a series, as every game of a match is. */
  series?: Series;
  /** The match's. Only for a key. */
  metadata?: Record<string, string>;
};

/** One game of a room. */
export type Game = {
  /** Counts the room's games, from 1. */
  number: number;
  /** One of `X`, `O` and `.` for each square, such as `X...O....`. */
  board: string;
  /** Who moves first; see `Rules.starter`. */
  firstMark: Mark;
  /** The side to move. Unset once the game is over. */
  turn?: Mark;
  /** In the order played. The first is move number 1. */
  moves?: Move[];
  /** Unset until the game is over. */
  result?: GameResult;
  /** When the game began. */
  startTime?: Timestamp;
  /** Unset until the game is over. */
  endTime?: Timestamp;
  /** After this the player who is waiting may call `RoomService.ClaimWin`. Until they do, a late move is still good. Unset where no claim applies: against the computer, on a shared device, with a turn limit, while a clock runs and once the game is over. */
  claimableTime?: Timestamp;
  /** The side whose offer of a draw awaits an answer. */
  drawOfferedBy?: Mark;
  /** Unset unless the rules have a clock. */
  clocks?: Clocks;
  /** The offers of a draw since the last move. */
  drawOffers?: OfferCounts;
  /** When the side to move loses this game and its series, if it has not moved. Set in a room with a `turn_limit`, while no clock runs. */
  forfeitTime?: Timestamp;
  /** Where the side to move may play, ascending. Set while a game with gravity or of Ultimate goes on. */
  playableSquares?: number[];
  /** Every move that the side to move has. Set while its pieces are being moved, or its marks vanish. If this and `playable_squares` are empty, any free square will do. */
  legalMoves?: Move[];
  /** In Ultimate, for each small board row by row: `X` or `O` if it is won, `=` if it is full, or else `.`. */
  smallBoards?: string;
};

/** What the link leads to. */
export type GetInviteResponse = {
  /** As it is now. */
  room: Room;
  /** The caller's seats: none for a visitor, both on a shared device. */
  myMarks?: Mark[];
  /** The free seat is open to the caller. Accepting can still be refused, as for too many rooms. */
  joinable?: boolean;
  /** The characters that O can be. Empty unless the room is waiting. */
  availableCharacters?: Character[];
};

/** One page. */
export type GetLeaderboardResponse = {
  /** Those with a `rank` come first, and then everyone else. Each part is best first. */
  entries?: LeaderboardEntry[];
  /** Empty on the last page. */
  nextPageToken?: string;
  /** The caller's own, on whatever page it is. Unset if they have no rated game on this kind of board. */
  myEntry?: LeaderboardEntry;
};

/** The caller. */
export type GetMeResponse = {
  /** Their id, name and alias. */
  player: Player;
  /** Keep it in place of the old one, so that the player outlasts a change of the server's secret. It allows no more than the old one, and lasts no longer. */
  token: string;
  /** When their device code stops working. Unset once it has been used, and if they have none. */
  deviceCodeExpireTime?: Timestamp;
};

/** Asks for a player's record. */
export type GetPlayerStatsRequest = {
  /** With a key, required: an id, or `ext:` and an external id. A player may leave it out, and any id but their own is NOT_ALLOWED. */
  playerId?: string;
  /** Only games against this player, or this `Opponent.id`. Left out: anyone. */
  opponentId?: string;
  /** Left out: any. */
  mode?: RoomMode;
  /** Only games that ended at this time or later. */
  startTime?: Timestamp;
  /** Only games that ended before this time. */
  endTime?: Timestamp;
};

/** A player's record. */
export type GetPlayerStatsResponse = {
  /** Games won. */
  wins?: number;
  /** Games lost. */
  losses?: number;
  /** Games drawn. */
  draws?: number;
  /** The same for each board and mode that has a counted game, the most played first. */
  boards?: BoardStats[];
};

/** Both are unset until the game has been counted, and for good if it is not rated. A deleted player's is unset. */
export type GetRatingChangesResponse = {
  /** For X. */
  x?: RatingChange;
  /** For O. */
  o?: RatingChange;
};

/** The room, and the caller's part in it. */
export type GetRoomResponse = {
  /** As it is now. */
  room: Room;
  /** The caller's seats: none for a spectator, both on a shared device. */
  myMarks?: Mark[];
};

/** The server's version and settings. */
export type GetServerInfoResponse = {
  /** The release, such as `0.1.0`. */
  version: string;
  /** How long a turn may last before the other player can claim the win. */
  claimAfter?: Duration;
  /** How long a room may be idle before it closes. */
  closeAfter?: Duration;
  /** Spectators' places in each room. */
  maxSpectators?: number;
  /** The most squares that `Rules` may ask for on a side. */
  maxBoardSide: number;
  /** The server's wall clock. To count down to a room's deadline, prefer a stream's `server_time`: after the wall clock has stepped back, rooms are ahead of it. */
  serverTime: Timestamp;
  /** The base of links, if the operator has set one. If not, `Room.url` starts with the address that the server listens on, and the address at which the player reached it makes a better link. */
  publicUrl?: string;
  /** What strangers see of a player. Ask for no name that nobody will see. */
  publicNames: PublicNames;
  /** The languages that `accept-language` can choose, such as `pt-BR`. The first is the default. */
  languages: string[];
  /** Those of `guests`, `invites`, `quick-match`, `leaderboard`, `coach` and `web-app` that `--disable` has left on. Offer no other. */
  features?: string[];
  /** Every new room is private, whatever its request says. */
  privateRooms?: boolean;
  /** The form of `Room.url`, with `{id}` in it, if the operator has set `--room-link`. Share `Room.url` as it is then. */
  roomLink?: string;
};

/** A room with its history. */
export type InspectRoomResponse = {
  /** As it is now. */
  room: Room;
  /** The latest 1,000, oldest first. */
  events?: RoomEvent[];
};

/** The token. */
export type IssueTokenResponse = {
  /** Send it to that player only. */
  token: string;
  /** From then on it is TOKEN_EXPIRED, and its streams end. */
  expireTime: Timestamp;
};

/** A page of actions. */
export type ListActionsResponse = {
  /** Newest first. */
  actions?: ModerationAction[];
  /** Empty on the last page. */
  nextPageToken?: string;
};

/** Asks for a page of a player's games. */
export type ListPlayerResultsRequest = {
  /** With a key, required: an id, or `ext:` and an external id. A player may leave it out, and any id but their own is NOT_ALLOWED. */
  playerId?: string;
  /** Only games against this player, or this `Opponent.id`. Left out: anyone. */
  opponentId?: string;
  /** Left out: any. */
  mode?: RoomMode;
  /** Only games that ended at this time or later. */
  startTime?: Timestamp;
  /** Only games that ended before this time. */
  endTime?: Timestamp;
  /** Left out: 50. More than 200 counts as 200. */
  pageSize?: number;
  /** The `next_page_token` of the page before. Left out: the first page. */
  pageToken?: string;
};

/** A page of a player's games. */
export type ListPlayerResultsResponse = {
  /** A page also ends after about 128 KiB. */
  results?: FinishedGame[];
  /** Empty on the last page. */
  nextPageToken?: string;
};

/** A side, and the seat that plays it. */
export type Mark = "MARK_X" | "MARK_O";

/** A player, as a moderator sees them. */
export type ModeratedPlayer = {
  /** Their id, name and alias. */
  player: Player;
  /** Empty unless the backend has given one. */
  externalId?: string;
  /** When they were made. */
  createTime: Timestamp;
  /** When they were last looked up, to within an hour. */
  seenTime: Timestamp;
  /** They sign in at the OpenID Connect provider. */
  hasAccount?: boolean;
  /** Unset unless they are suspended. */
  suspension?: Suspension;
};

/** One change that was made through `ModerationService`. Deleting its player erases the names and the reason. */
export type ModerationAction = {
  /** When it was made. */
  actionTime: Timestamp;
  /** Who made it: the NAME of a `--moderator-key`, or else `api-key`, or `admin` for `noughts admin`. */
  actor: string;
  /** Which method made it. */
  kind: ActionKind;
  /** The player that it was about. Empty if it was about a room. */
  playerId?: string;
  /** That player's name until then, which may be empty. */
  playerName?: string;
  /** The room that it was about. Empty if it was about a player. */
  roomId?: string;
  /** Of a rename. */
  newName?: string;
  /** Of a rename. */
  nameLocked?: boolean;
  /** Of a suspension. */
  reason?: string;
  /** Of a suspension. Unset: for good. */
  endTime?: Timestamp;
  /** Of an ended game. Unset: a draw. */
  winner?: Mark;
  /** Of an ended game. */
  gameNumber?: number;
};

/** One turn's play. */
export type Move = {
  /** Where the mark goes, counted row by row from the top left, from 0: the center of a classic board is 4. Required. */
  square: number;
  /** The piece that moves. Required once all of a side's `Rules.pieces` are on the board, and ILLEGAL_MOVE at any other time. Where marks vanish, a request may leave it out, and replies name the mark that went. */
  fromSquare?: number;
};

/** One move that was played. */
export type MoveReview = {
  /** As in the request. */
  move: Move;
  /** For the side that made it. Unset unless it is proved. */
  outcome?: Outcome;
  /** The gravest first. Empty for a move with no fault that the coach can prove. */
  mistakes?: Mistake[];
  /** What to play instead, in the position before this move. Set exactly when there are `mistakes`. */
  betterMove?: Move;
  /** In words that a child can follow. Always set where there are `mistakes`; empty for a move that there is nothing to say about. */
  explanation?: string;
};

/** A computer player. */
export type Opponent = {
  /** Built in are `scribble`, `nino` and `granny-quelonia`, and an operator may add more. In a request, `easy`, `medium`, `hard` and `unbeatable` work too, and letter case does not matter. */
  id: string;
  /** To show. */
  name: string;
  /** How hard they are to beat. */
  difficulty: Difficulty;
  /** A sentence or two about how they play. */
  description?: string;
  /** A square SVG portrait. */
  imageUrl: string;
};

/** Someone who plays. */
export type Player = {
  /** Public, and never a credential. */
  id: string;
  /** Empty if the player has given none. Names need not be unique. By default only people who have the link to one of the player's rooms see it. A name in a request is trimmed and put in NFC. It must then be 1 to 24 grapheme clusters in at most 256 bytes, of any script, emoji included. One with nothing visible, a control character or a text-direction override is INVALID_NAME, and so is one with a word from `--blocked-names`. */
  name?: string;
  /** What strangers see, such as "Brave Otter 27": see `PublicNames`. The server makes it from harmless words. It never changes, and need not be unique. */
  alias: string;
  /** A moderator or the backend has fixed the name. It is then the one in every new seat and on leaderboards, whatever a request says, so ask for none. A locked player without a name goes by their alias. */
  nameLocked?: boolean;
};

/** A board outside any room. Either side may have started. */
export type Position = {
  /** Left out: classic. */
  rules?: Rules;
  /** As in `Game.board`. */
  board: string;
  /** The side to move. Required. */
  turn: Mark;
  /** The last moves, oldest first, for what the board cannot show. Ultimate needs one, and vanishing marks one for each mark on the board. Repetitions are counted among them. All of `Game.moves` will always do. */
  recentMoves?: Move[];
};

/** What is stored about a player, apart from their rooms. */
export type Profile = {
  /** Their id, name and alias. */
  player: Player;
  /** When they were made. */
  createTime: Timestamp;
  /** When they were last looked up, to within an hour. */
  seenTime?: Timestamp;
  /** Unset for a guest. */
  account?: Account;
  /** One for each board that they have a rated game on. */
  ratings?: BoardRating[];
  /** Where their notices are pushed. */
  pushEndpoints?: string[];
  /** When each of `push_endpoints` was last subscribed, in the same order. */
  pushSubscribeTimes?: Timestamp[];
  /** When their device code stops or stopped working. Unset if none is stored. */
  deviceCodeExpireTime?: Timestamp;
  /** The language of each of `push_endpoints`, in the same order. */
  pushLanguages?: string[];
  /** Their id in the operator's own backend, if it has given one. */
  externalId?: string;
  /** Unset unless they are suspended. */
  suspension?: Suspension;
  /** Names that a moderator took away, kept so that `EnsurePlayer` does not bring them back. They are in lower case and without accents. */
  removedNames?: string[];
};

/** One player's side of a rated game. */
export type RatedGame = {
  /** Where it was played. */
  roomId: string;
  /** Their seat. */
  mark: Mark;
  /** Before the game. */
  oldRating: number;
  /** After it. */
  newRating: number;
  /** How unsure the new rating was. */
  newDeviation: number;
  /** See `RatingChange.provisional`. */
  provisional?: boolean;
};

/** As `CreateDeviceCodeResponse`. Whoever has any of this can become the player. */
export type RecoverPlayerResponse = {
  /** For `PlayerService.RedeemDeviceCode`. */
  code: string;
  /** When it stops working. */
  expireTime: Timestamp;
  /** The code as a link. */
  url: string;
  /** That link as a QR code. */
  qrCode: string[];
};

/** Two seats and the games played between them. */
export type Room = {
  /** Twelve random characters of Crockford's base 32. Every `room_id` in a request is read loosely: in any letter case, with spaces or hyphens, with `O` for `0` and `I` or `L` for `1`, or as the whole pasted link, even with a query, brackets or the rest of its message. */
  id: string;
  /** `PUBLIC_URL/r/ID`, or as `--room-link` has it. The one link both invites and lets people watch. */
  url: string;
  /** The number of the room's last event. Of two copies of a room, keep the one with the higher version. */
  version: string;
  /** Who sits here. */
  mode: RoomMode;
  /** What the room is waiting for. */
  status: RoomStatus;
  /** The same for all of the room's games. */
  rules: Rules;
  /** Whoever created the room or was paired as X, for as long as it lasts. */
  x: Seat;
  /** Unset until an invite is accepted. */
  o?: Seat;
  /** The latest game. Unset until an invite is accepted. */
  game?: Game;
  /** The score of the finished games. */
  tally?: Tally;
  /** The side whose offer of a rematch has had no answer. */
  rematchOfferedBy?: Mark;
  /** The side that said no to a rematch. Cleared by the next offer. */
  rematchDeclinedBy?: Mark;
  /** The event that `version` counts up to. */
  lastEvent: RoomEvent;
  /** When the room was made. */
  createTime: Timestamp;
  /** When the room closes by itself: `GetServerInfoResponse.close_after` past its creation or its latest move, game start, game end or `clock_started`. Offers and watching do not put it off, but an outage does. In a quick match it is 30 seconds into the first turn of either side: in game 1, and in every game if the clock starts at an hour or less. It counts from any `Game.forfeit_time` or `Series.next_game_time`, and is never before a running clock runs out. Unset once closed. */
  expireTime?: Timestamp;
  /** Unset while the room is open. */
  closeTime?: Timestamp;
  /** The room counts once towards ratings: a quick match by game 1, unless that is abandoned, and a backend's match by its outcome. Rematches never do. It becomes false if that is decided with no game in which both sides moved. */
  rated?: boolean;
  /** The match was to be rated, but was decided before both sides had moved. */
  ratingCancelled?: boolean;
  /** The offers of a rematch since the latest game ended. */
  rematchOffers?: OfferCounts;
  /** Set in every match, and in an invite that asked for one. */
  series?: Series;
  /** Once both seats are taken, the room is ROOM_NOT_FOUND to all but its players, a match's `spectator_ids` and keys. */
  private?: boolean;
  /** See `CreateMatchRequest.turn_limit`. */
  turnLimit?: Duration;
  /** See `CreateMatchRequest.metadata`. Only in replies to a key, and in an export. */
  metadata?: Record<string, string>;
};

/** What some moves did to the room that the stream showed last. The `events` beside it are all `move_made`, and the game goes on. To make the whole room: 1. Append each event's move to `game.moves`. 2. Set `last_event` to the last event, and `version` to its version. 3. Unset `game.draw_offers`. 4. Apply each field below as it says. Nothing else has changed. */
export type RoomChange = {
  /** Write each into `game.board`. */
  squares?: SquareChange[];
  /** Replaces `game.turn`. */
  turn?: Mark;
  /** Replaces `expire_time`. */
  expireTime?: Timestamp;
  /** Replaces `game.claimable_time`, even if it is unset. */
  claimableTime?: Timestamp;
  /** Replaces `game.draw_offered_by`, even if it is unset. */
  drawOfferedBy?: Mark;
  /** If set, replaces `game.clocks.x_remaining`. */
  xRemaining?: Duration;
  /** If set, replaces `game.clocks.o_remaining`. */
  oRemaining?: Duration;
  /** If true, `game.clocks.turn_start_time` becomes the last event's `event_time`. If not, it becomes unset. */
  clockRunning?: boolean;
  /** Replaces `game.forfeit_time`, even if it is unset. */
  forfeitTime?: Timestamp;
  /** Replaces `game.playable_squares`, even if it is empty. */
  playableSquares?: number[];
  /** Replaces `game.legal_moves`, even if it is empty. */
  legalMoves?: Move[];
  /** Replaces `game.small_boards`. */
  smallBoards?: string;
};

/** One change to a room. A call may make several: a winning move is `move_made` and then `game_ended`. */
export type RoomEvent = {
  /** A room's events are numbered 1, 2, 3 and so on, with no gap. */
  version: string;
  /** Never earlier than the event before. */
  eventTime: Timestamp;
  /** The room's latest game once this has happened; 0 before the first. */
  gameNumber?: number;
  /** Always the first event. */
  roomCreated?: RoomCreated;
  /** An invite was accepted. */
  playerJoined?: PlayerJoined;
  /** The first game or a rematch began. */
  gameStarted?: GameStarted;
  /** A mark was placed. */
  moveMade?: MoveMade;
  /** The game is over. */
  gameEnded?: GameEnded;
  /** A side asked to play again. */
  rematchOffered?: RematchOffered;
  /** A side said no to playing again. */
  rematchDeclined?: RematchDeclined;
  /** A side took its offer back. */
  rematchWithdrawn?: RematchWithdrawn;
  /** Nothing follows it but `player_deleted` and `player_renamed`. */
  roomClosed?: RoomClosed;
  /** A side proposed a draw, or agreed to one. */
  drawOffered?: DrawOffered;
  /** A side said no to a draw. An offer that lapses by a move has no event. */
  drawDeclined?: DrawDeclined;
  /** A seat lost its name. */
  playerDeleted?: PlayerDeleted;
  /** The server had an outage, and the room's deadlines have been put off. */
  timeGivenBack?: TimeGivenBack;
  /** A clock that was waiting for its player to come back has started. */
  clockStarted?: ClockStarted;
  /** A moderator or the backend changed a seat's name. */
  playerRenamed?: PlayerRenamed;
};

/** A request that made or found a room. */
export type RoomRequest = {
  /** As it was sent. Empty for a search that had none. */
  requestId: string;
  /** The room that it led to. */
  roomId: string;
};

/** What a room plays. Whatever is left out is as in classic tic-tac-toe, and replies spell the defaults out. docs/rules.md explains the rules. Give all three sizes or none. A side is 3 to `GetServerInfoResponse.max_board_side` squares, and a line 3 up to the longer side. Rules that make no game are INVALID_RULES, and so are any two of `pieces`, `gravity` and `ultimate`. */
export type Rules = {
  /** Squares in a row. */
  width: number;
  /** Squares in a column. */
  height: number;
  /** Marks in a row, a column or a diagonal that win. A longer line wins too. */
  lineLength: number;
  /** How many marks each side has: 0 for no limit or, on 3 by 3 only, 3. Once a side's three are down, it moves or loses one of them each turn. */
  pieces?: number;
  /** How far such a piece moves. Left out: anywhere. Any other needs `pieces`. */
  movement?: Movement;
  /** Who starts each game after the first. Left out: alternate. */
  starter?: Starter;
  /** Left out: no clocks. Only for two people: against the computer and on a shared device it is INVALID_RULES. */
  clock?: Clock;
  /** A mark goes on the lowest free square of its column. With the sizes left out, the board is 7 by 6, with lines of 4. */
  gravity?: boolean;
  /** Nine classic boards in one of 9 by 9, with lines of 3. A move's place in its small board names the small board of the next move. One that is won or full is closed, and being sent there frees the choice. Three won boards in a line win. */
  ultimate?: boolean;
};

/** A page of players. */
export type SearchPlayersResponse = {
  /** Those that match. */
  players?: ModeratedPlayer[];
  /** Empty on the last page. */
  nextPageToken?: string;
};

/** A page of rooms. */
export type SearchRoomsResponse = {
  /** Those that match. */
  rooms?: Room[];
  /** Empty on the last page. */
  nextPageToken?: string;
};

/** A kind of game. */
export type Variant = {
  /** Such as `classic` or `ultimate`. It never changes. */
  id?: string;
  /** To show. */
  name?: string;
  /** How to play, in a sentence or two. */
  description?: string;
  /** To start it with. */
  rules?: Rules;
};

/** News of a room. A message with no `room`, `change` or `presence` is a heartbeat. */
export type WatchRoomResponse = {
  /** Set in the first message, and when the room has changed and there is no `change`: its state as of the last of `events`. */
  room?: Room;
  /** Every event since the message before, in order, none twice. */
  events?: RoomEvent[];
  /** More than 1,000 events were missed, and `events` has only the newest 1,000. */
  eventsTruncated?: boolean;
  /** Set in the first message and when it has changed, at most once a second. */
  presence?: Presence;
  /** The caller's seats, in every message: none for a spectator, both on a shared device. */
  myMarks?: Mark[];
  /** Count down from this, because a device's own clock may be wrong. */
  serverTime?: Timestamp;
  /** Only with `WatchRoomRequest.brief`. */
  change?: RoomChange;
};

/** How a game ends for one side if both play perfectly from here. */
export type Outcome = "OUTCOME_WIN" | "OUTCOME_DRAW" | "OUTCOME_LOSS";

/** One move that could be played. */
export type MoveAnalysis = {
  /** For the side to move. */
  move: Move;
  /** For the side that makes it. Unset unless it is proved. */
  outcome?: Outcome;
  /** All that apply. */
  ideas?: Idea[];
};

/** A search that goes on. */
export type Searching = {
  /** When it began. */
  startTime?: Timestamp;
};

/** Who sits in a room. */
export type RoomMode =
  | "ROOM_MODE_INVITE"
  | "ROOM_MODE_COMPUTER"
  | "ROOM_MODE_SHARED_DEVICE"
  | "ROOM_MODE_QUICK_MATCH"
  | "ROOM_MODE_MATCH";

/** Who plays a side. */
export type Seat = {
  /** Empty for the computer. */
  playerId?: string;
  /** The name that the seat was taken with or a moderator has given it, or "Deleted player". In a quick match it is by default the player's alias: see `PublicNames`. */
  name: string;
  /** A `Character.id`. Empty for the computer. */
  characterId?: string;
  /** An `Opponent.id`. Empty for a person. */
  opponentId?: string;
  /** Its player has been deleted. */
  deleted?: boolean;
};

/** Games that are played until one side has won enough, such as "first to 3". `Room.tally` has the score. Until it is decided, the next game starts when both sides have called `OfferRematch` or at `next_game_time`, and `CloseRoom` and `DeclineRematch` are GAME_IN_PROGRESS. Then a match closes. An invite stays open for rematches, which are no part of the series. A request gives only `wins` and `max_games`. */
export type Series = {
  /** The wins that decide it: 1 to 100. */
  wins: number;
  /** After this many games the tally decides it: `wins` to 300. Left out: three times `wins`. */
  maxGames: number;
  /** It has been decided. A room that closes before then was cancelled. */
  finished?: boolean;
  /** Unset until it is decided, and for a draw. It is not always the side with more wins, since the other may have given up or passed the turn limit. */
  winner?: Mark;
  /** Set between its games: 15 seconds after the last one. */
  nextGameTime?: Timestamp;
};

/** How a game ended. */
export type GameResult = {
  /** Unset for a draw and for an abandoned game. */
  winner?: Mark;
  /** What ended it. */
  reason: EndReason;
  /** Every square of every winning run, ascending. Empty unless a line won. In Ultimate, all the squares of the winning small boards. */
  line?: number[];
};

/** What a game's clocks show. To count down, take the time since `turn_start_time` off the side to move. Measure that from a stream's `server_time`, since the device's own clock may be wrong. For a side that sends `MakeMoveRequest.think_time`, the game ends up to 2 seconds after zero. */
export type Clocks = {
  /** What X had left when a clock last started, or when the game ended. */
  xRemaining?: Duration;
  /** Likewise for O. */
  oRemaining?: Duration;
  /** When the clock of the side to move started. After `time_given_back` it is when the clock starts again, which can be 3 seconds ahead: show it standing until then. Unset while none is running. */
  turnStartTime?: Timestamp;
};

/** How often each side has offered something. Unset while neither has. Each may offer three times. */
export type OfferCounts = {
  /** X's offers. */
  x?: number;
  /** O's offers. */
  o?: number;
};

/** A player's Glicko-2 rating on one kind of board. */
export type LeaderboardEntry = {
  /** The `name` is their alias. If it is locked, or with `PUBLIC_NAMES_TYPED`, it is the name that they have now, which may be empty. */
  player: Player;
  /** Starts at 1500. Round it to show it. */
  rating: number;
  /** How uncertain the rating is. Starts at 500, and falls with each game. */
  deviation: number;
  /** Rated games played. */
  games: number;
  /** The deviation has never yet been below 110. Show it, as with `1662?`. */
  provisional?: boolean;
  /** 1 plus the number of ranked players with a higher rating. A player is ranked if they are not provisional and have a rated game on this board in the last 90 days. Otherwise it is 0. */
  rank?: number;
};

/** A player's record on one board, in one mode. */
export type BoardStats = {
  /** Without a clock. */
  rules: Rules;
  /** The mode. */
  mode: RoomMode;
  /** Games won. */
  wins?: number;
  /** Games lost. */
  losses?: number;
  /** Games drawn. */
  draws?: number;
};

/** What one game did to one rating. */
export type RatingChange = {
  /** Before the game. */
  oldRating: number;
  /** After it. */
  newRating: number;
  /** The new one is; see `LeaderboardEntry.provisional`. */
  provisional?: boolean;
};

/** Which name a player has in a quick match's seats and on leaderboards. */
export type PublicNames = "PUBLIC_NAMES_GENERATED" | "PUBLIC_NAMES_TYPED";

/** A stop on all of a player's calls. */
export type Suspension = {
  /** Unset: for good. */
  endTime?: Timestamp;
  /** As the moderator wrote it. */
  reason?: string;
};

/** The methods of `ModerationService` that change something. */
export type ActionKind =
  | "ACTION_KIND_RENAME_PLAYER"
  | "ACTION_KIND_SUSPEND_PLAYER"
  | "ACTION_KIND_LIFT_SUSPENSION"
  | "ACTION_KIND_REVOKE_TOKENS"
  | "ACTION_KIND_RECOVER_PLAYER"
  | "ACTION_KIND_DELETE_PLAYER"
  | "ACTION_KIND_END_GAME"
  | "ACTION_KIND_FORCE_CLOSE_ROOM";

/** What was wrong with a move. Each is named only if another move avoided it. */
export type Mistake =
  | "MISTAKE_MISSED_WIN"
  | "MISTAKE_MISSED_BLOCK"
  | "MISTAKE_ALLOWED_FORK"
  | "MISTAKE_MISSED_FORK"
  | "MISTAKE_EDGE_OPENING"
  | "MISTAKE_WORSE_OUTCOME"
  | "MISTAKE_LOSING_MOVE";

/** How hard an opponent is to beat. */
export type Difficulty = "DIFFICULTY_EASY" | "DIFFICULTY_MEDIUM" | "DIFFICULTY_HARD";

/** An account at an OpenID Connect provider. */
export type Account = {
  /** The provider. */
  issuer?: string;
  /** Its id for the account. */
  subject?: string;
};

/** A Glicko-2 rating as it is stored. */
export type BoardRating = {
  /** The board, as `MatchmakingService.GetLeaderboard` takes it. */
  rules?: Rules;
  /** 1500 at the start. */
  rating?: number;
  /** How unsure that is. */
  deviation?: number;
  /** How much it tends to change. */
  volatility?: number;
  /** Games counted. */
  games?: number;
  /** When the last of them was counted. */
  countTime?: Timestamp;
  /** See `LeaderboardEntry.provisional`. */
  provisional?: boolean;
  /** Those of the games that they played as X. Of games from before 0.2.0, half. */
  gamesAsX?: number;
};

/** Where a room is in its life. */
export type RoomStatus =
  "ROOM_STATUS_WAITING" | "ROOM_STATUS_PLAYING" | "ROOM_STATUS_GAME_OVER" | "ROOM_STATUS_CLOSED";

/** A room's running score. Abandoned games do not count. */
export type Tally = {
  /** Games that X won. */
  xWins?: number;
  /** Games that O won. */
  oWins?: number;
  /** Cat's games. */
  draws?: number;
  /** X's wins in a row, up to the latest game. A draw ends both streaks. */
  xStreak?: number;
  /** O's wins in a row, likewise. */
  oStreak?: number;
};

/** A square whose content has changed. */
export type SquareChange = {
  /** Its index in `Game.board`. Always set. */
  square: number;
  /** Its new character there: `X`, `O` or `.`. */
  symbol: string;
};

/** The room came to be. */
export type RoomCreated = Record<string, never>;

/** A player took the free seat. */
export type PlayerJoined = {
  /** The seat. */
  mark?: Mark;
};

/** A game began. */
export type GameStarted = {
  /** Who moves first. */
  firstMark?: Mark;
};

/** A side moved. */
export type MoveMade = {
  /** Who moved. */
  mark?: Mark;
  /** Where. */
  move?: Move;
};

/** A game ended. */
export type GameEnded = {
  /** How. */
  result?: GameResult;
};

/** A rematch was offered, or an offer was taken up. */
export type RematchOffered = {
  /** Who offered. */
  mark?: Mark;
};

/** A rematch was declined. */
export type RematchDeclined = {
  /** Who declined. */
  mark?: Mark;
};

/** An offer of a rematch was taken back. */
export type RematchWithdrawn = {
  /** Whose offer it was. */
  mark?: Mark;
};

/** The room closed. */
export type RoomClosed = {
  /** Who closed it. Unset when it was neither player. */
  mark?: Mark;
  /** An operator, a moderator or the backend closed it, or deleted one of its players. With neither this nor `mark`, it was idle for too long or is a decided match. */
  byOperator?: boolean;
};

/** A draw was offered, or an offer was taken up. */
export type DrawOffered = {
  /** Who offered. */
  mark?: Mark;
};

/** An offer of a draw was declined. */
export type DrawDeclined = {
  /** Who declined. */
  mark?: Mark;
};

/** A player was deleted. */
export type PlayerDeleted = {
  /** Their seat. */
  mark?: Mark;
};

/** A stretch of over 2 seconds in which nobody could have moved counts towards no deadline, and nor do the 3 seconds after it. A room is put right when it is next used or due, so this can come long after the outage. */
export type TimeGivenBack = {
  /** How much later the room's deadlines now are. It may cover several outages. */
  duration?: Duration;
};

/** In an invite with a clock, a side that has watched this game, and is offline when the other makes their first move, has no clock running until it watches again or moves. Until then `Game.claimable_time` applies. */
export type ClockStarted = {
  /** Whose clock. */
  mark?: Mark;
};

/** A seat has a new name. */
export type PlayerRenamed = {
  /** The seat. */
  mark?: Mark;
};

/** Where a piece that is on the board may go. */
export type Movement = "MOVEMENT_ANYWHERE" | "MOVEMENT_ADJACENT" | "MOVEMENT_VANISH";

/** Who moves first in a rematch. X always starts game 1. */
export type Starter = "STARTER_ALTERNATE" | "STARTER_LOSER";

/** The time that each side has for a whole game. A side's clock runs during its turns, once it has made its first move. */
export type Clock = {
  /** What each side starts with: 1 second to 1 day. */
  initial: Duration;
  /** What a side gains with each of its moves: 0 to 1 hour. */
  increment?: Duration;
};

/** Who is looking at a room. It changes no version and is not stored. */
export type Presence = {
  /** People watching without a seat. One player's streams count once; each stream without a token counts by itself. */
  spectators?: number;
  /** X has a `WatchRoom` stream open on this room. */
  xOnline?: boolean;
  /** O has one open. Always true of the computer. */
  oOnline?: boolean;
  /** Set while the side to move has left a quick match whose clock starts at an hour or less: it has watched this game, and is now offline. After this time, 60 seconds into its absence on its own turn, the other may call `RoomService.ClaimWin`. The 60 seconds start again after an outage, and when another replica may have taken the room over. */
  claimableTime?: Timestamp;
};

/** Something that a move does. A threat is a square on which a side could make a line with its next move. */
export type Idea =
  "IDEA_WINS" | "IDEA_BLOCKS" | "IDEA_FORKS" | "IDEA_BLOCKS_FORK" | "IDEA_CENTER" | "IDEA_CORNER";

/** What ends a game. Later releases add reasons, so show `GameResult.winner` alone for one that you do not know. */
export type EndReason =
  | "END_REASON_LINE"
  | "END_REASON_BOARD_FULL"
  | "END_REASON_RESIGNATION"
  | "END_REASON_NO_SHOW"
  | "END_REASON_ABANDONED"
  | "END_REASON_REPETITION"
  | "END_REASON_MOVE_LIMIT"
  | "END_REASON_TIMEOUT"
  | "END_REASON_AGREEMENT"
  | "END_REASON_TIMEOUT_DRAW"
  | "END_REASON_RULING";

/**
 * The milliseconds on a side's clock, which stands still until its `turnStartTime`. At 0 the game
 * goes on until the server ends it.
 * @param {Game} game One that has clocks.
 * @param {Mark} mark
 * @param {number} now From {@link Client.serverNow}.
 */
export function timeLeft({ clocks, turn }: Game, mark: Mark, now: number): number;
/** A random `requestId`. Pages served over plain HTTP have no `crypto.randomUUID`. */
export function newRequestId(): string;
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
  constructor(
    code: string,
    message: string,
    reason?: ErrorReason | "",
    retryAfter?: number,
    metadata?: Record<string, string>,
  );
  code: string;
  reason: "" | ErrorReason;
  retryAfter: number | undefined;
  metadata: Record<string, string>;
  /** A refusal changed nothing. Any other failure leaves open whether the call took effect. */
  get isRefusal(): boolean;
  /** A refusal that waiting will not cure, as it does a limit's. */
  get isLasting(): boolean;
}
export function newerRoom(known: Room | undefined, arrived: Room): Room;
export function millisecondsIn(duration?: Duration): number;
/** One player's connection to one server. */
export class Client {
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
  constructor(
    url: string | URL,
    options?: {
      token?: string | undefined;
      fetchToken?: (() => Promise<string>) | undefined;
      language?: string | undefined;
      patience?: number | undefined;
      longestTry?: number | undefined;
      longestSilence?: number | undefined;
      onReconnecting?: ((reconnecting: boolean) => void) | undefined;
      onAskedToWait?: ((milliseconds: number) => void) | undefined;
      onTokenInvalid?: ((token: string) => void) | undefined;
    },
  );
  /** Sent with every call from now on. */
  token: string | undefined;
  /** Likewise. */
  language: string | undefined;
  /**
   * Like `Date.now()`, but by the server's clock once `getServerInfo` or a stream has told it.
   * From then on, setting the device's clock makes no difference. A stream's time is preferred,
   * since a room's deadlines are measured by it.
   */
  serverNow(): number;
  /** Reopens every stream and ends every pause. Call it when the device wakes or changes network. */
  reconnect(): void;
  /**
   * Calls any unary method, trying again until it is answered or patience runs out.
   * @param {string} method Such as `RoomService/GetRoom`.
   * @param {object} [request] Must be safe to repeat, unless `patience` is 0.
   * @param {CallOptions} [options]
   * @returns {Promise<any>}
   */
  call(method: string, request?: object, options?: CallOptions): Promise<any>;
  /**
   * @param {CallOptions} [options]
   * @returns {Promise<GetServerInfoResponse>}
   */
  getServerInfo(options?: CallOptions): Promise<GetServerInfoResponse>;
  /**
   * Makes a new player and becomes them. A lost reply leaves behind only a player with no rooms.
   * @param {string} [name]
   * @returns {Promise<{ player: Player, token: string }>}
   */
  createGuest(name?: string): Promise<{
    player: Player;
    token: string;
  }>;
  /**
   * The caller, and a renewed token, which is used from now on: store it in place of the old one.
   * @param {CallOptions} [options]
   * @returns {Promise<GetMeResponse>}
   */
  getMe(options?: CallOptions): Promise<GetMeResponse>;
  rename(name: string, options?: CallOptions): Promise<Player>;
  clearName(options?: CallOptions): Promise<Player>;
  /**
   * A code that carries the caller to another device. It works once, for ten minutes, and takes the
   * place of their last one.
   * @param {CallOptions & { linkBase?: string }} [options] `linkBase` is the page that the code's
   *   link opens, if that is not the server's own web app.
   * @returns {Promise<DeviceCode>}
   */
  createDeviceCode({
    linkBase,
    ...options
  }?: CallOptions & {
    linkBase?: string;
  }): Promise<DeviceCode>;
  /**
   * Becomes the player who made a code. Nothing is merged, so keep the token that the client had
   * too. A spent code works again only with the `requestId` that spent it.
   * @param {string} code As it was typed, or its whole link.
   * @param {CallOptions & { requestId?: string }} [options]
   */
  redeemDeviceCode(
    code: string,
    {
      requestId,
      ...options
    }?: CallOptions & {
      requestId?: string;
    },
  ): Promise<{
    player: Player;
    token: string;
  }>;
  /**
   * Becomes the player of an account at the operator's OpenID Connect provider. At the account's
   * first sign-in that is the guest who calls, seats and all. `TOKEN_INVALID` may be about either
   * token, so `onTokenInvalid` is not told.
   * @param {string} idToken
   * @param {CallOptions} [options]
   */
  signIn(
    idToken: string,
    options?: CallOptions,
  ): Promise<{
    player: Player;
    token: string;
  }>;
  /**
   * Revokes all of the caller's tokens and push subscriptions. The new token is used from now on:
   * store it in place of the old one.
   * @param {CallOptions} [options]
   * @returns {Promise<string>}
   */
  signOutEverywhere(options?: CallOptions): Promise<string>;
  /**
   * All that is stored about the caller. It cannot resume, so it throws unless it is whole.
   * @param {{ signal?: AbortSignal }} [options]
   * @returns {Promise<Export>}
   */
  exportMyData({ signal }?: { signal?: AbortSignal }): Promise<Export>;
  /**
   * Deletes the caller for good, and drops their token.
   * @param {CallOptions} [options]
   */
  deleteMe(options?: CallOptions): Promise<void>;
  listCharacters(options?: CallOptions): Promise<Character[]>;
  listVariants(options?: CallOptions): Promise<Variant[]>;
  listOpponents(options?: CallOptions): Promise<Opponent[]>;
  analyze(
    position: Omit<Position, "rules"> & {
      rules?: Partial<Rules>;
    },
    options?: CallOptions,
  ): Promise<Analysis>;
  /**
   * The coach's view of each move of a game, finished or not.
   * @param {Partial<Rules>} rules
   * @param {{ firstMark?: Mark, moves?: Move[] }} game Such as a room's `game`.
   * @param {CallOptions} [options]
   * @returns {Promise<MoveReview[]>}
   */
  reviewGame(
    rules: Partial<Rules>,
    {
      firstMark,
      moves,
    }: {
      firstMark?: Mark;
      moves?: Move[];
    },
    options?: CallOptions,
  ): Promise<MoveReview[]>;
  /** @param {NewRoom & { series?: NewSeries, private?: boolean }} [request] */
  createInvite(
    request?: NewRoom & {
      series?: NewSeries;
      private?: boolean;
    },
  ): Promise<Room>;
  /** @param {NewRoom & { opponentId: string }} request */
  startComputerGame(
    request: NewRoom & {
      opponentId: string;
    },
  ): Promise<Room>;
  /**
   * @param {{ xName?: string, oName?: string, xCharacterId?: string, oCharacterId?: string,
   *   rules?: Partial<Rules>, requestId?: string }} [request]
   */
  startSharedGame(request?: {
    xName?: string;
    oName?: string;
    xCharacterId?: string;
    oCharacterId?: string;
    rules?: Partial<Rules>;
    requestId?: string;
  }): Promise<Room>;
  /**
   * Looks for a stranger until a message has the `room` or `signal` aborts. It throws a lasting
   * refusal, such as `STALE_REQUEST` if the player begins another search, and the long
   * `RATE_LIMITED` of a player who keeps calling matches off. A pair that was made just before the
   * abort stands, and {@link Client.watchInbox} tells of its room.
   * @param {Search} [search]
   * @param {{ signal?: AbortSignal }} [options]
   * @returns {AsyncGenerator<SearchNews, void>}
   */
  findMatch(
    search?: Search,
    {
      signal,
    }?: {
      signal?: AbortSignal;
    },
  ): AsyncGenerator<SearchNews, void>;
  /**
   * A page of one kind of board's ratings: those with a `rank`, then the rest, each best first.
   * @param {{ rules?: Partial<Rules>, pageSize?: number, pageToken?: string }} [request]
   * @param {CallOptions} [options]
   * @returns {Promise<LeaderboardPage>}
   */
  leaderboard(
    request?: {
      rules?: Partial<Rules>;
      pageSize?: number;
      pageToken?: string;
    },
    options?: CallOptions,
  ): Promise<LeaderboardPage>;
  ratingChanges(roomId: string, options?: CallOptions): Promise<RatingChanges | undefined>;
  getInvite(roomId: string, options?: CallOptions): Promise<Invite>;
  acceptInvite(
    roomId: string,
    seat?: {
      name?: string;
      characterId?: string;
    },
  ): Promise<Room>;
  getRoom(roomId: string, options?: CallOptions): Promise<GetRoomResponse>;
  listRooms(
    options?: CallOptions & {
      includeClosed?: boolean;
      limit?: number;
    },
  ): Promise<Room[]>;
  listGames(roomId: string, options?: CallOptions): Promise<Game[]>;
  /**
   * Plays the move that follows those in `seen`. Like the other commands it takes the room as the
   * player saw it, gives the room as it is now, and is refused as `STALE_REQUEST` if it is too late.
   * In a timed game it sends as `thinkTime` how long ago this client first received that turn.
   * @param {Room} seen
   * @param {number} square Counted row by row from the top left, from 0.
   * @param {number} [fromSquare] The piece that moves, once all of a side's pieces are down.
   */
  makeMove(seen: Room, square: number, fromSquare?: number): Promise<Room>;
  /**
   * Gives up the game; on a shared device, for the side to move in `seen`.
   * @param {Room} seen
   */
  resign(seen: Room): Promise<Room>;
  /**
   * Gives up the undecided series, during a game or between two.
   * @param {Room} seen
   */
  resignSeries(seen: Room): Promise<Room>;
  /** @param {Room} seen */
  claimWin(seen: Room): Promise<Room>;
  /**
   * Offers a draw, or agrees to the other side's offer. It cannot be taken back.
   * @param {Room} seen
   */
  offerDraw(seen: Room): Promise<Room>;
  /** @param {Room} seen */
  declineDraw(seen: Room): Promise<Room>;
  /** @param {Room} seen */
  offerRematch(seen: Room): Promise<Room>;
  /** @param {Room} seen */
  declineRematch(seen: Room): Promise<Room>;
  /** @param {Room} seen */
  withdrawRematch(seen: Room): Promise<Room>;
  closeRoom(roomId: string): Promise<Room>;
  getPushKey(options?: CallOptions): Promise<string>;
  /**
   * Sends the caller's notices to a browser, in place of any other player's. Call it at each start.
   * @param {{ endpoint?: string, keys?: Record<string, string> }} subscription What a
   *   `PushSubscription`'s `toJSON` gives.
   * @param {CallOptions} [options]
   */
  subscribe(
    {
      endpoint,
      keys,
    }: {
      endpoint?: string;
      keys?: Record<string, string>;
    },
    options?: CallOptions,
  ): Promise<void>;
  unsubscribe(endpoint: string, options?: CallOptions): Promise<void>;
  getPlayerStats(
    filter?: GetPlayerStatsRequest,
    options?: CallOptions,
  ): Promise<GetPlayerStatsResponse>;
  listPlayerResults(
    request?: ListPlayerResultsRequest,
    options?: CallOptions,
  ): Promise<ListPlayerResultsResponse>;
  ensurePlayer(user: EnsurePlayerRequest, options?: CallOptions): Promise<EnsurePlayerResponse>;
  issueToken(
    playerId: string,
    options?: CallOptions & {
      ttl?: Duration;
    },
  ): Promise<IssueTokenResponse>;
  createMatch(match: NewMatch, options?: CallOptions): Promise<Room>;
  exportPlayer(
    playerId: string,
    options?: {
      signal?: AbortSignal;
    },
  ): Promise<Export>;
  /**
   * Follows the feed of all finished games until `signal` aborts; only a lasting refusal throws.
   * Store each page's `cursor` together with what you make of it. Needs an API key.
   * @param {{ afterCursor?: string, signal?: AbortSignal }} [options]
   * @returns {AsyncGenerator<{ results: FinishedGame[], cursor: string }, void>}
   */
  watchResults({
    afterCursor,
    signal,
  }?: {
    afterCursor?: string;
    signal?: AbortSignal;
  }): AsyncGenerator<
    {
      results: FinishedGame[];
      cursor: string;
    },
    void
  >;
  /**
   * Calls a method of `ModerationService`. Needs a moderator's key or an API key.
   * @template {keyof Moderation} Method
   * @param {Method} method
   * @param {object} [request]
   * @param {CallOptions} [options]
   * @returns {Promise<Moderation[Method]>}
   */
  moderate<Method extends keyof Moderation>(
    method: Method,
    request?: object,
    options?: CallOptions,
  ): Promise<Moderation[Method]>;
  /**
   * Follows a room until it closes or `signal` aborts; only a lasting refusal throws. The first
   * message has the room. From then on each event comes once and in order, and `room` gets older
   * only with `wentBack`.
   * @param {string} roomId
   * @param {{ afterVersion?: string, signal?: AbortSignal }} [options] With `afterVersion`, the
   *   first message also has the events after it.
   * @returns {AsyncGenerator<RoomNews, void>}
   */
  watchRoom(
    roomId: string,
    {
      afterVersion,
      signal,
    }?: {
      afterVersion?: string;
      signal?: AbortSignal;
    },
  ): AsyncGenerator<RoomNews, void>;
  /**
   * Follows the caller's rooms until `signal` aborts; only a lasting refusal throws. With each
   * message, heartbeats included, it yields all that are open, newest first.
   * @param {{ signal?: AbortSignal }} [options]
   * @returns {AsyncGenerator<Room[], void>}
   */
  watchInbox({ signal }?: { signal?: AbortSignal }): AsyncGenerator<Room[], void>;
  #private;
}
export type NewRoom = {
  name?: string;
  characterId?: string;
  rules?: Partial<Rules>;
  requestId?: string;
};
/**
 * `name` is used only with
 *  `PUBLIC_NAMES_TYPED`. Only searches with the same `pool`, of up to 64 bytes, meet, and one with
 *  a pool cannot be `rated`.
 */
export type Search = NewRoom & {
  rated?: boolean;
  pool?: string;
};
/**
 * With `wentBack`, the server was
 *  restored from a backup, and `room` replaces newer copies.
 */
export type RoomNews = WatchRoomResponse & {
  wentBack?: boolean;
};
export type LeaderboardPage = GetLeaderboardResponse & {
  entries: NonNullable<GetLeaderboardResponse["entries"]>;
};
export type SearchNews = FindMatchResponse;
export type Invite = GetInviteResponse;
export type RatingChanges = GetRatingChangesResponse;
export type Analysis = AnalyzeResponse;
/**
 * Whoever has any of this can become the player.
 */
export type DeviceCode = CreateDeviceCodeResponse;
/**
 * Any further kind of part is a list too, named as its plural.
 */
export type Export = {
  profile: Profile;
  rooms: {
    room: Room;
    games: Game[];
  }[];
  ratingChanges?: RatedGame[] | undefined;
  requests?: RoomRequest[] | undefined;
  actions?: ModerationAction[] | undefined;
};
export type NewSeries = {
  wins: number;
  maxGames?: number;
};
export type NewMatch = {
  xPlayerId: string;
  oPlayerId: string;
  rules?: Partial<Rules>;
  series?: NewSeries;
  rated?: boolean;
  private?: boolean;
  spectatorIds?: string[];
  turnLimit?: Duration;
  metadata?: Record<string, string>;
  requestId?: string;
};
/**
 * The reply of each method of `ModerationService`.
 */
export type Moderation = {
  SearchPlayers: SearchPlayersResponse;
  GetPlayer: {
    player: ModeratedPlayer;
  };
  RenamePlayer: {
    player: ModeratedPlayer;
  };
  SuspendPlayer: {
    player: ModeratedPlayer;
  };
  LiftSuspension: {
    player: ModeratedPlayer;
  };
  RevokeTokens: {
    player: ModeratedPlayer;
  };
  RecoverPlayer: RecoverPlayerResponse;
  DeletePlayer: {
    deleted?: boolean;
  };
  SearchRooms: SearchRoomsResponse;
  InspectRoom: InspectRoomResponse;
  EndGame: {
    room: Room;
  };
  ForceCloseRoom: {
    room: Room;
    deleted?: boolean;
  };
  ListActions: ListActionsResponse;
};
export type CallOptions = {
  /**
   * Gives the call up.
   */
  signal?: AbortSignal | undefined;
  /**
   * For how many milliseconds to try again; 0 sends the call once.
   */
  patience?: number | undefined;
  /**
   * Sent in place of the client's own; empty for none.
   */
  token?: string | undefined;
  /**
   * Has a limit's refusal waited out, while patience lasts.
   */
  outwaitLimits?: boolean | undefined;
};
