### Everything that Noughts says to players. Many are children, so the words are short and plain.
###
### A message is a whole label or sentence. Names that start with `phrase-` are parts of other
### messages, and each language may have its own. `-site` is the site's name.
###
### $who is `you` or `other`. $name is a player's name, and $mark, $mover and $they are X or O.

language-name = English

## Everywhere

cancel = Cancel
close = Close
got-it = Got it
no-thanks = No thanks
try-again = Try again
loading = Loading…
you = You
start-a-game = Start a game
start-a-new-game = Start a new game
language = Language
nav = Main
nav-games = Games
nav-rules = Rules
nav-news = { $count } with news
badge-playing = Playing as { $name }
badge-nobody = Nobody is playing yet
badge-not-you = Not you?
badge-choose = Choose a player

## In the tab's title

news-match = Opponent found
news-turn = Your turn
news-draw = Draw?
news-rematch = Rematch?
news-over = Game over

## The connection, and trouble

connection-lost = Reconnecting…
connection-waiting = Waiting for the server…
connection-paused = The server asks for a pause. Trying again within { $seconds }s…
failure-unreachable = The server cannot be reached.
failure-trace = If you ask for help, give this code: { $id }
failure-unknown = Something went wrong. Reloading the page may help.
trouble = That did not work
trouble-wait = Wait a little
trouble-retrying = This page keeps trying by itself.
trouble-no-page = There is no such page
trouble-no-room = There is no such room
trouble-no-room-detail = Check that the link is whole. A private room opens only for its players.
trouble-damaged = This room cannot be opened
trouble-check-link = Check that the link is whole, or start a game of your own.
warning-deleted = Your player has been deleted, and this device has forgotten it. You can play on as a new player.
warning-refused = This server no longer knows you, so your earlier games are out of reach. Your player may have been deleted from another device. This device keeps it, in case the server knows it again. You can play on as a new player.
warning-forgetful = This browser cannot remember you. You can play, but leaving or reloading the page may lose your seat. To keep it, choose “{ carry }” in the room, and open that link in your usual browser.
warning-went-back = The server has gone back to an earlier copy of its games, so the latest moves are undone.
warning-seat-taken = Someone else took the seat first. You can watch.
storage-may-be-erased = This browser may forget you after a week without a visit. To keep your games, see { $page }.
storage-how-to-keep = This browser may forget you after a week without a visit. To stay you, choose Add to Home Screen in its Share menu. Then get a code here, and enter it there.

## The page before the app has loaded

page-loading = Loading… If nothing happens, reload this page.
page-needs-script = { -site } needs JavaScript.
page-failed = { -site } did not load
page-failed-detail = The server may be busy, or the connection was cut. Your games are safe. This page keeps trying by itself.

## Home

home-title = Three in a row.
home-title-call = Your move.
home-tagline = Tic-tac-toe with a friend, a stranger or a computer. No account, no hurry.
home-all-games = See all { $count }
home-friend = Play a friend
home-invite = Send a link, then play at your own pace.
home-shared = Take turns on this device.
home-quick-match = Quick match
home-stranger = Meet whoever else is looking for a game.
home-leaderboard = See who leads in rated games.
home-computer = Play the computer
home-devices = On any device
home-player = Set your name, carry your games to another device, or export or delete them.
opponent-level =
    { $level ->
        [easy] Easy
        [hard] Hard
       *[medium] Medium
    }
# No description has a name in it, so that an operator can change just that.
opponent-description =
    { $id ->
        [scribble] Plays for fun, never thinks of blocking, and strolls past most wins.
        [nino] Nearly always takes a win and blocks yours, but never sees a double threat coming.
       *[granny-quelonia] Perfect on 3×3, on 4×4 and with three pieces, and loves a trap. On bigger boards, strong but beatable.
    }

## Kinds of game. $line is how many in a row win. $unit is hours, minutes or seconds.

phrase-size = { $width }{ "\u00a0" }×{ "\u00a0" }{ $height }
phrase-time =
    { $count }{ "\u00a0" }{ $unit ->
        [hours] h
        [minutes] min
       *[seconds] s
    }
board-name =
    { $board ->
        [on-3x3-3] Classic
        [on-7x6-4] Four in a row
        [on-15x15-5] Five in a row
        [on-3x3-3-3-free] Three pieces, move anywhere
        [on-3x3-3-3-step] Three pieces, one step
        [on-7x6-4-gravity] Four in a row, falling
        [on-9x9-3-ultimate] Ultimate
        [on-3x3-3-3-vanish] Vanishing marks
       *[other]
            { $kind ->
                [gravity] { $line } in a row, falling, on { phrase-size }
               *[other] { $line } in a row on { phrase-size }
            }
    }
game-how = Make a line of { $line } on a { phrase-size } board.
game-how-anywhere = Put down { $count } pieces. Then they move to any free square. Three in a row wins.
game-how-one-step = Put down { $count } pieces. Then they move one step along a line. Three in a row wins.
game-how-gravity = Marks fall to the bottom of their column. Make a line of { $line }.
game-how-ultimate = Win three small boards in a line. Your square picks the small board that the other side plays in next.
game-how-vanish = Make three in a row. Your fourth mark makes your oldest one vanish.
game-loser-first = the loser goes first
game-rated = rated
# $gain is in seconds.
clock-name = { phrase-time }{ "\u00a0" }+{ "\u00a0" }{ $gain }
clock-how =
    { $gain ->
        [0] Each side has { phrase-time }. If your time runs out, you lose.
       *[other] Each side has { phrase-time }, and gains { $gain }{ "\u00a0" }s with each move. If your time runs out, you lose.
    }
clock-none = Your own pace
clock-none-how = No clock: take your time. So can the other player, and you may wait days for a move.
countdown-days = { $days }d { $hours }h
countdown-hours = { $hours }h { $minutes }m
countdown-minutes = { $minutes }m { $seconds }s
countdown-seconds = { $seconds }s

## Starting a game

computer = Play { $name }
invite = Invite a friend
invite-detail = Choose who you are, and you get a link to send.
invite-action = Create invite
shared = Pass and play
shared-detail = Two players take turns on this device.
stranger = Play a stranger
stranger-detail = You meet someone who has chosen the same game and clock, and like you wants it rated or not.
stranger-action = Find an opponent
join = { $name } invites you to play
join-detail = You are O. No account is needed.
join-action = Join game
join-own-invite = Is this your own invite?
form-start = Start game
form-character = Pick a character
form-who-plays = Who plays { $mark }?
# $lost and $got are characters.
form-character-taken = X has { $lost }, so O is now { $got }.
form-name = Your name
form-name-of = { $mark }’s name
form-optional = (optional)
form-seen-by-link = Only people who have this game’s link see it.
form-seen-by-strangers = Strangers see this name, so do not use your real one.
form-alias = Strangers see you as { $alias }.
form-alias-to-come = Strangers see you under a made-up name, which you get when you search.
form-change = Change
form-game = Game
form-game-chosen = Game: { $chosen }
form-clock = Clock
form-clock-chosen = Clock: { $chosen }
form-own-size = Your own size
form-gravity = Marks fall
form-gravity-detail = Each drops to the bottom of its column.
form-width = Width
form-height = Height
form-line = Line
form-sizes = Sides are { $min } to { $max } squares. Line is how many in a row win.
form-width-fault = The width must be a whole number from { $min } to { $max }.
form-height-fault = The height must be a whole number from { $min } to { $max }.
form-line-fault =
    { $max ->
        [3] The line must be 3, to fit on the board.
       *[other] The line must be a whole number from { $min } to { $max }, to fit on the board.
    }
form-name-locked = You play as { $name }. Only whoever runs this site can change that.
form-series-label = How many games
form-series-chosen = Games: { $chosen }
form-series =
    { $count ->
        [0] As many as you like
       *[other] First to { $count } wins
    }
form-private = Private
form-private-detail = Nobody can watch.
form-loser-first = The loser goes first
form-loser-first-detail = The next game starts with whoever lost.
form-rated = Rated
form-rated-detail = It counts for the public leaderboard.

## Looking for a stranger

search = Looking for an opponent
search-time = Time searched
search-rated = The game is rated.
search-unrated = The game is not rated.
search-computer = Play the computer instead
search-computer-detail = The computer plays the same board, with no clock and no rating. Leaving this page ends the search.
search-widen = Nobody yet. You meet only someone who has chosen the same game, clock and Rated. More people choose this:
search-widen-unrated = Search without Rated
search-widen-clock = Search with { $clock }
search-widen-board = Search for Classic
search-waking = Waking the computer up
search-waking-detail = Your search has ended. The game starts as soon as the server answers.
search-elsewhere = You are searching somewhere else
search-elsewhere-detail = You began a search in another tab or on another device. A player has one at a time, so this one has ended.
search-here = Search here instead
search-break = A break from strangers
search-break-detail =
    Your last few games with strangers were called off, or you did not move in them. You can search again in { $unit ->
        [days] { $count } days
        [hours] { $count } hours
       *[minutes]
            { $count ->
                [one] a minute
               *[other] { $count } minutes
            }
    }. Until then, play the computer or a friend.
running = Running game
running-spoken = A game is running.
running-paired = You were paired with { $name }.
running-your-turn = Your turn against { $name }.
running-go = Go to the game
running-hide = Hide
running-finish-first = You already have a game going. Finish this one first.

## A room

waiting = Send this link
waiting-ended = This invite has ended
waiting-who-plays = The first to accept plays you.
waiting-who-plays-or-watches = The first to accept plays you; anyone else can watch.
room-private = This room is private.
room-mode =
    { $mode ->
        [ROOM_MODE_COMPUTER] against the computer
        [ROOM_MODE_SHARED_DEVICE] on one device
        [ROOM_MODE_QUICK_MATCH] with a stranger
        [ROOM_MODE_MATCH] in a match
       *[ROOM_MODE_INVITE] with a friend
    }
waiting-no-need = You need not wait here: the room is under { nav-games }.
waiting-clock = No clock runs until you have both moved.
share = Share
share-link = Link to this room
share-copy = Copy link
share-qr-code = The link as a QR code
share-local-only = This link works only on this computer.
share-local-advice = To let a friend in, start the server with { $command }, where { $address } is this machine’s network address.
link-copied = Link copied.
link-selected = The link is selected: copy it.
room-full = This game has two players
room-no-watching = Both seats are taken, and games cannot be watched here.
room-crowded = Too many people are watching
room-crowded-detail = Every spectator’s place in this room is taken.
room-awaiting-place = You get in as soon as somebody leaves.
room-own-game = Is this your game?
room-seat-of-another = { $name } has a seat here, and also plays on this device.
room-switch = Switch to them
table-more = More about this game
table-let-watch = Let others watch
title-invite =
    { $who ->
        [you] Your invite
       *[other] { $name }’s invite
    }
title-against = Against { $name }
title-pair = { $x } against { $o }
seat-empty = a friend
seat-deleted = Deleted player
seat-with-mark = { $name } ({ $mark })
# Read out after the name.
seat-plays = plays { $mark }
seat-online = Online
audience = { $count } watching
audience-with-you =
    { $others ->
        [0] You are watching.
        [one] You are watching with 1 other.
       *[other] You are watching with { $others } others.
    }

## The board

board = Board, { $width } by { $height }
place = row { $row }, column { $column }
square =
    { $mark ->
        [none] Empty, { place }
       *[other] { $mark }, { place }
    }
square-winning = in the winning line
square-in-reach = in reach
square-in-won-board = in a small board that { $mark } won
square-fading = vanishes next
square-hinted = the hint
aim = Aim
aim-left = Left
aim-up = Up
aim-down = Down
aim-right = Right
aim-play = Play here
aim-closed = Not here
aim-taken = Taken
aim-at = Aiming at { place }.
piece-picked-up = Picked up. It can go to { $places }.
piece-put-back = Put back.
piece-blocked = That piece is stuck: it has no free square next to it.
piece-too-far = That is too far. Pick a square with a dot.
pieces-left =
    { $count ->
        [0] Pick a piece, then where it goes.
        [one] 1 piece left to put down.
       *[other] { $count } pieces left to put down.
    }
mark-fades = Your faded mark goes when you play.
mark-still-there = That square is taken until the mark has gone.
# One of Ultimate's nine small boards, row by row.
phrase-small-board =
    { $board ->
        [0] top left
        [1] top middle
        [2] top right
        [3] middle left
        [4] middle
        [5] middle right
        [6] bottom left
        [7] bottom middle
       *[8] bottom right
    }
small-board-next = Play in the { phrase-small-board } board.
small-board-any = Play in any yellow board.
small-board-other = You can play only where the board is yellow.
small-board-won = { $mark } wins the { phrase-small-board } board.
move-vanished = The mark at { place } is gone.
move-placed =
    { $who ->
        [you] You played { $mark } at { place }.
       *[other] { $name } played { $mark } at { place }.
    }
move-moved =
    { $who ->
        [you] You moved { $mark } from row { $fromRow }, column { $fromColumn } to { place }.
       *[other] { $name } moved { $mark } from row { $fromRow }, column { $fromColumn } to { place }.
    }

## Above the board. On a small phone the status has one line, and what follows it has two.

status-waiting = Waiting for a friend to join.
status-turn =
    { $who ->
        [you] Your turn.
       *[other] { $name }’s turn.
    }
status-sending = Your move is on its way…
status-cut-off = Waiting for the server. If it is taking a break, you lose no time.
status-time-given-back = The server took a break. No time was lost: { $time } given back.
status-first-move =
    { $who ->
        [you] Move within { $seconds }{ "\u00a0" }s, or the game is called off.
       *[other] { $mark } has { $seconds }{ "\u00a0" }s to move, or the game is called off.
    }
status-clocks-not-started = Clocks start when you have both moved. If yours runs out, you lose.
status-clock-waits =
    { $who ->
        [you] Your clock waits until you come back.
       *[other] { $name }’s clock waits until they come back.
    }
change-score = { $score }.
change-joined = { $name } joined.
change-game-begins = Game { $number } begins.
clock-label =
    { $who ->
        [you] Your clock
       *[other] { $name }’s clock
    }
clock-low = You have less than 10 seconds left.
left = { $name } has left.
left-claim-soon = { $name } has left. You can claim the win in { $time }.
left-claim-now = { $name } has left. You can claim the win, or wait.
claim-now = { $name } has not moved in time. Claim the win, or keep waiting.
claim-later = If { $name } does not move, you can claim the win in { $time }.
claim-if-away = If you are away when { $name } moves, your clock waits until you look at this game again. But if you stay away too long, { $name } can claim the win.
claim-against-you-now = { $name } can claim the win now. Until then, you can still move.
claim-against-you-soon = Move within { $time }, or { $name } can claim the win.
claim-too-late = { $name } moved just in time, so the game goes on.
draw-offered =
    { $who ->
        [you] You offered a draw.
       *[other] { $name } offers a draw.
    }
draw-declined =
    { $who ->
        [you] You said no to a draw.
       *[other] { $name } said no to a draw.
    }
draw-played-on = No draw: { $name } played on.
# $rated is true after a rated game, whose rematch is not rated.
rematch-wanted =
    { $rated ->
        [true] { $name } wants an unrated rematch.
       *[false] { $name } wants a rematch.
    }
rematch-offered =
    { $rated ->
        [true] You offered an unrated rematch. Waiting for { $name }.
       *[false] You offered a rematch. Waiting for { $name }.
    }
rematch-declined =
    { $who ->
        [you] You said no to a rematch.
       *[other] { $name } said no to a rematch.
    }

## How a game or a room ended. $reader is `player` or `spectator`.

result-wins =
    { $who ->
        [you] You win!
       *[other] { $name } wins!
    }
result-resigned =
    { $who ->
        [you] You resigned.
       *[other] { $name } resigned.
    }
result-ruling = A moderator decided the game.
result-ruled-draw = A moderator called it a draw.
result-stayed-away =
    { $who ->
        [you] You stayed away too long.
       *[other] { $name } stayed away too long.
    }
result-timeout =
    { $who ->
        [you] You ran out of time.
       *[other] { $name } ran out of time.
    }
result-deleted =
    { $reader ->
        [player] Your opponent was deleted during the game.
       *[spectator] A player was deleted during the game.
    }
result-timeout-draw =
    { $who ->
        [you] You ran out of time, but the other side had no line left to make. Cat’s game!
       *[other] { $name } ran out of time, but the other side had no line left to make. Cat’s game!
    }
result-board-full = Cat’s game!
result-agreement = A draw was agreed. Cat’s game!
result-repetition = The same board three times. Cat’s game!
result-move-limit = A thousand moves and no line. Cat’s game!
result-abandoned = The game was not finished.
result-nobody-wins = Nobody wins.
closed = This room is closed.
closed-by = { $name } closed the room.
closed-left = { $name } has left.
closed-idle = The room closed, since nobody played for too long.
closed-by-operator = Whoever runs this server closed the room.
closed-called-off =
    { $who ->
        [you] You called the game off.
       *[other] { $name } called the game off.
    }
closed-no-move =
    { $who ->
        [you] You did not move, so the game was called off.
       *[other] { $name } did not move, so the game was called off.
    }
closed-deleted =
    { $reader ->
        [player] Your opponent deleted their player, so the room closed.
       *[spectator] Someone deleted their player, so the room closed.
    }
closed-operator-deleted =
    { $reader ->
        [player] Whoever runs this server deleted your opponent’s player, so the room closed.
       *[spectator] Whoever runs this server deleted a player, so the room closed.
    }

## A series: games that are played until one side has won enough
series-terms =
    { $count ->
        [one] The first to win a game wins the match.
       *[other] The first to win { $count } games wins the match.
    }
series-next-game = Next game in { $seconds }s.
series-ready =
    { $who ->
        [you] You are ready.
       *[other] { $name } is ready.
    }
series-turn-limit =
    { $who ->
        [you] Move within { $time }, or you lose the match.
       *[other] { $name } has { $time } to move.
    }
series-won =
    { $who ->
        [you] You won the match!
       *[other] { $name } won the match.
    }
series-drawn = The match is a draw.
series-over = The match is over.

## The score. $figure is $count in large type, and the word beside it has little room.

score = Score
score-final = Final score
score-none = Nobody wins or loses.
score-wins-counted =
    { $count ->
        [one] { $figure } win
       *[other] { $figure } wins
    }
score-draws-counted =
    { $count ->
        [one] { $figure } Cat’s game
       *[other] { $figure } Cat’s games
    }
# These three stand under the number that they count.
score-wins =
    { $count ->
        [one] Win
       *[other] Wins
    }
score-draws =
    { $count ->
        [one] Cat’s game
       *[other] Cat’s games
    }
score-losses =
    { $count ->
        [one] Loss
       *[other] Losses
    }
score-line = Wins { $wins } · Cat’s games { $draws } · Losses { $losses }
score-of = { $label } { $count }
score-streak =
    { $who ->
        [you] You won { $count } in a row.
       *[other] { $name } won { $count } in a row.
    }

## Buttons under the board. On a small phone, three share a row.

command-cancel-invite = Cancel invite
command-call-off = Call off
command-claim = Claim the win
command-resign = Resign
command-offer-draw = Offer draw
command-accept-draw = Accept draw
command-decline-draw = Decline
command-stop = Stop
command-close-room = Close room
command-next-game = Next game
command-give-up-series = Leave match
command-play-again = Play again
command-rematch = Rematch
command-unrated-rematch = Unrated rematch
command-accept-rematch = Accept rematch
command-decline-rematch = No thanks
command-withdraw-rematch = Withdraw offer
command-new-opponent = New opponent
confirm-go-back = Go back
confirm-keep-playing = Keep playing
confirm-cancel-invite = Cancel this invite?
confirm-cancel-invite-detail = Nobody will be able to join by its link.
confirm-call-off = Call this game off?
confirm-call-off-detail = Nobody wins or loses. If you call off several games in a row, you must wait a while to play a stranger again.
confirm-resign = Resign this game?
confirm-resign-for = Resign for { $name }?
confirm-resign-detail = It counts as a win for { $name }.
confirm-give-up-series = Give up the whole match?
confirm-give-up-series-detail = { $name } wins it, whatever the score.
confirm-offer-draw = Offer a draw?
confirm-offer-draw-detail = You cannot take it back. It stands until { $name } answers or moves.
confirm-stop = Stop playing?
confirm-stop-unfinished = This game is unfinished, and will not count.
confirm-close-room = Close this room?
confirm-close-room-detail = No more games can be played in it. The score and the replays stay.

## Hints, replays and reviews. A fork is a move that makes two ways to win at once.

hint = Hint
hint-thinking = The coach is thinking…
hint-no-answer = The coach did not answer.
hint-try-again = Press { hint } to try again.
replays = Replays
replay-open = Replay game { $number }
replay-title = Game { $number }
replay-empty = The board is empty.
replay-move = Move { $number } of { $last }.
replay-slider = Move
replay-back = Back
replay-next = Next
replay-play = Play
replay-pause = Pause
review-open = Review game
review-ask = Ask the coach
review-ask-again = Ask again
review-found =
    { $count ->
        [0] The coach found no mistakes.
        [one] The coach found 1 mistake.
       *[other] The coach found { $count } mistakes.
    }
review-found-yours =
    { $count ->
        [0] The coach found no mistakes in your moves.
        [one] The coach found 1 mistake in your moves.
       *[other] The coach found { $count } mistakes in your moves.
    }
review-inexact = On a board this big, it can miss some.
review-lost-at-start = The other side could force a win from the start, so try going first.
review-mistakes = Mistakes
review-jump = Move { $number }
review-jump-label = Move { $number } by { $mark }: { $mistakes }
review-star = The star shows a better move.
mistake-losing-move = The move that lost
mistake-missed-win = Missed a win
mistake-missed-block = Missed a block
mistake-allowed-fork = Allowed a fork
mistake-missed-fork = Missed a fork
mistake-edge-opening = Opened on an edge
mistake-now-lost = Gave the other side a way to win
mistake-no-longer-won = Let a win slip away
mistake-other = There was a better move

## Ratings

ratings = Ratings
rating-counts = This game is rated.
rating-counts-series = This match is rated, by who wins it in the end.
rating-working = Working out the new ratings…
rating-own = Your rating: { $change }
rating-of-first-game = From game 1, which was rated:
rating-spoken =
    { $provisional ->
        [true] Your rating went from { $old } to { $new }, and is provisional.
       *[false] Your rating went from { $old } to { $new }.
    }
rating-not-played = The rated game ended before both players had moved, so no rating has changed.
rating-not-finished = The rated game was not finished, so no rating has changed.
rating-not-for-rematches = Rematches are not rated.
rating-provisional = A question mark means that a rating is provisional: it rests on few games, and may still move a lot.
leaderboard = Leaderboard
leaderboard-boards = Kinds of board
leaderboard-empty = Nobody has played a rated game on this board yet.
# These four head narrow columns.
leaderboard-rank = Rank
leaderboard-player = Player
leaderboard-rating = Rating
leaderboard-games = Games
leaderboard-no-rank = No rank
leaderboard-you = (you)
leaderboard-provisional = provisional
leaderboard-more = Show more
leaderboard-own =
    { $games ->
        [one] Your rating is { $rating } after 1 game.
       *[other] Your rating is { $rating } after { $games } games.
    }
leaderboard-own-rank = You are number { $rank }.
leaderboard-play-on = Keep playing to get a rank.
leaderboard-play-again = Play again to get your rank back.
leaderboard-how-to-rank = To get a rank, play rated games here until your question mark goes. To keep it, play one at least every 90 days.

## The list of games, and notices

games = Your games
games-none = You have no games under way.
games-closed = Closed rooms
games-none-closed = None of your rooms has closed.
notices = Notices
notices-off = Get a notice when it is your turn, even with this page closed.
notices-on = Notices are on for this device. You can turn them off under { nav-games }.
notices-on-here = Notices are on for this device. They pause while another player uses it.
notices-blocked = This browser blocks notices from { -site }. To get them, allow notifications in its settings for this site.
notices-need-home-screen = To get a notice when it is your turn, choose Add to Home Screen in the browser’s Share menu. You are a new player in that app until you enter a code there, which you get here under { player }.
notices-turn-on = Turn on notices
notices-turn-off = Turn off notices
notices-not-on = Notices are not on.
notices-still-on = Notices could not be turned off. Try again.
notices-failed = This browser could not set up notices. It may be offline, in a private window, or have its push service turned off.
notices-unreadable = There is news of your games.

## A player is who someone is here: a name and games, with no account.

player = Your player
player-detail = Your name, your devices and your data.
player-nobody = Nobody is playing yet. Your first game makes a player.
player-needed = This site takes no new players by itself. Ask whoever runs it for a code, and enter that under “{ player }”.
record = Your record
record-none = Your finished games will be counted here.
record-detail = Games on one device do not count, and nor do those that end before both have moved.
player-sign-out = Your other devices
player-sign-out-detail = Did you leave your player on a device that is not yours? You can sign out everywhere but here.
player-sign-out-action = Sign out the others
player-sign-out-done = Only this device has your player now.
confirm-sign-out = Sign out on all other devices?
confirm-sign-out-detail = You keep your games. To play on another device again, you will need a new code from this one.
player-name = Your name
player-name-detail = It is your name in games with friends and the computer, unless you type another there. Anyone who has such a game’s link sees it, and so does whoever uses this device.
player-name-private = Strangers never see this name. In quick matches and on the leaderboard you are { $alias }.
player-name-public = Strangers see this name too, in quick matches and on the leaderboard.
player-name-public-detail = With no name, they see you as { $alias }.
player-name-field = Your own name
player-name-save = Save name
player-name-clear = Clear name
player-name-saved = Saved. Earlier games keep the name that they had.
player-name-cleared = Cleared. Earlier games keep the name that they had.
player-enter-code = Enter a code
player-share-device = Share this device
player-share-device-detail = Several people can play on one device, each with their own games.
player-share-device-action = Switch, add or forget a player
player-export = Export your data
player-export-detail = One JSON file has all that the server stores about you: profile, ratings, rooms and games.
player-export-action = Download my data
player-export-working = Gathering your data…
player-export-done = Look for { $file } among your downloads.
player-delete = Delete your player
player-delete-detail = This ends your games and erases your name and ratings, on every device.
player-delete-action = Delete my player
confirm-delete = Delete your player for good?
confirm-delete-detail = This cannot be undone, and holds on all your devices. You lose the games under way, and your name and ratings are erased. Your opponents keep the games, without your name.
confirm-delete-yes = Delete for good
confirm-delete-no = Keep my player
players = Who is playing?
players-detail = Each player has their own games.
players-unnamed = Your player
players-playing = Playing now
players-refused = The server does not know this player at the moment.
players-new = New player
players-started = You are a new player, { $name }.
players-switch = Switch
players-switch-to = Switch to { $name }
players-switched = Now playing as { $name }.
players-forget = Forget
players-forget-named = Forget { $name }
players-forgotten = This device has forgotten { $name }.
players-bring = Bring a player from another device
players-caution = Anyone at this device can play as any of these players. On a computer that is not yours, forget your player before you leave.
confirm-forget = Forget { $name } on this device?
confirm-forget-detail = Unless this player is on another device too, their games and ratings are lost to them for good. To keep them, first get a code under { player } and use it on another device. Nothing is deleted from the server.
confirm-forget-yes = Forget player
confirm-forget-no = Keep player

## Carrying a player to another device

carry = Continue on another device
carry-how = A code takes your name and games to another device or browser, such as your usual one if you are in a chat app’s. It is good for ten minutes and one use, and this device goes on working too.
carry-get-code = Get a code
carry-get-new-code = Get a new code
carry-secret = Whoever has this code or its link becomes you.
carry-secret-detail = Show it to nobody. On the other device, scan it, open the link, or enter it under { player }.
carry-time-left = Good for one use, within { $time }.
carry-link = Your private link
carry-copy = Copy private link
carry-qr-code = Your private link as a QR code
carry-local-only = This link works only in browsers on this computer.
carry-expired = That code has expired.
carry-spent = That code has been used, or a newer one has replaced it.
code-from-player = On the device that has your games, open { player } and get a code.
code-from-room = A seat belongs to the browser that took it. Open this room there, choose “{ carry }”, and enter the code here.
code-field = Code or link
code-use = Use code
code-missing = Enter the code that your other device shows.
code-malformed = That is not a code. A code has ten letters and digits, like 7K2M9-QX4TD.
code-own = That code was made here. Use it on your other device.
code-was-own = You are { $name } here already.
code-redeemed = You are { $name } here too.
bring = Bring your player to this device?
bring-detail = This link makes you the player who made it, with their name and games.
bring-keeps-player = The player who is here now stays on this device too.
bring-warning = Go on only if you made it yourself, or came here by signing in.
bring-warning-detail = If someone sent it to you, they could see your next games and play in your place.
bring-yes = Yes, this link is mine
bring-useless = This link does nothing here

## Rules and tips. A `picture` describes a board to someone who cannot see it.

rules = Rules and tips
rules-how-to-play = How to play
rules-how-to-win = How to win
rules-mistakes = Common mistakes
rules-variations = Other ways to play
rules-variations-detail = Choose one when you start a game, or make up your own size, or let the loser go first. A longer line wins too. With three pieces, it is a draw when the same board comes up for the third time. The coach gives hints against the computer and in pass and play, and can review any finished game.
lesson-line = Make a line
    .text = Take turns to put your mark on an empty square. Three of yours across, down or corner to corner win. X starts the first game, and after that you take turns to start.
    .picture = X has the diagonal from the top left.
lesson-draw = The cat’s game
    .text = If the board fills up and nobody has a line, it is a draw, known as a cat’s game. A line made on the very last square still wins.
    .picture = A full board with no line.
lesson-center = Start in the center or a corner
    .text = Four lines run through the center, three through a corner and only two through an edge. The center is the easiest start. A corner sets the most traps, so the coach starts there.
    .picture = X has the center, and O a corner.
lesson-win-first = Win before you block
    .text = Each turn, look for a line of your own to finish. Only if there is none, look for one to block. Here X can ignore O’s threat and win.
    .picture = X has two in the top row and O two in the middle row. The top right square wins for X.
lesson-fork = Make a double threat
    .text = One threat gets blocked. A fork, which makes two at once, wins because only one can be stopped. Here X threatens the left column and the bottom row.
    .picture = X has three corners. O has the center and the top right corner.
lesson-perfect = Perfect play is a draw
    .text = If neither side slips, every game goes to the cat. So you need never lose, and you win only by giving the other side chances to go wrong.
    .picture = A full board with no line.
lesson-gravity = Drop your mark in a column
    .text = Pick a column. Your mark falls to the bottom, or lands on top of another. Four of yours across, up or slanting win. Take care: each mark gives the other side a place to land on.
    .picture = Marks are piled up from the bottom. X has four in a slanting line.
lesson-ultimate-send = Your square sends the other side
    .text = There are nine small boards. The square that you pick in one says which board comes next. Here X took a top right square, so O must play in the top right board. If that board is won or full, O may play in any open one.
    .picture = X has the top right square of the middle board. The top right board is lit up.
lesson-ultimate-win = Win three boards in a line
    .text = Three in a row wins a small board, and closes it. Three small boards in a line win the game. If every board is closed and nobody has a line, it is a draw.
    .picture = X has won the three small boards on a diagonal, and O two others.
lesson-vanish = Only three marks stay
    .text = Your fourth mark makes your oldest one vanish. It looks faded, so you can see it coming. It goes before a line counts: here the bottom right corner would not win for X. Three in a row wins, and the same position three times is a draw.
    .picture = X has the center, the bottom edge and the top left corner, which is faded.
slip-no-block = Missing a block.
    .text = Before you build a plan, check what the last move threatens.
slip-no-win = Blocking when you could win.
    .text = A finished line ends the game, whatever else is on the board.
slip-edge = Opening on an edge.
    .text = It need not lose, but it is on the fewest lines.
slip-corner-reply = Leaving the center after a corner opening.
    .text = Every other answer loses to good play.
slip-center-reply = Answering the center with an edge.
    .text = Only a corner holds the draw.
slip-opposite-corners = Taking a corner between two opposite corners.
    .text = If you have the center, play an edge: your threat makes them block before they can make two of their own.
about-links = Playing by link
    .text = Move when it suits you: the tab’s title shows when it is your turn. You can resign at any point, and a rematch starts when you both want one. If the other player stays away too long, a countdown runs out and you can claim the win.
about-strangers = Playing a stranger
    .text = You meet someone who has chosen the same game and clock, and like you wants it rated or not. Until your first move you can call the game off, and it counts for nobody. That also happens if either of you takes over 30 seconds for it. With a clock, you can claim the win when the other player has left for a minute of their turn.
about-clocks = Clocks
    .text = An invite or a game with a stranger can have a clock. With 3 min + 2, each side has three minutes and gains two seconds with each move. Your clock runs during your turns, once you have both moved. If it runs out you lose, or draw if the other side has no line left to make. If the server takes a break, you get that time back.
about-draws = Offering a draw
    .text = Once you have both moved, either of you can offer a draw, on either’s turn. An offer cannot be taken back. It stands until the other player accepts, declines or moves. You can ask three times between two moves.
about-ratings = Ratings
    .text = A rated game with a stranger moves your rating, which starts at 1500. Rematches do not, and nor does a game that ends before you have both moved. You have one rating for each kind of board, whatever the clock. { rating-provisional }

## The moderators' console. Its readers are grown-ups who need not know computers.
console-title = Moderation
console-sign-in = Sign in
console-sign-in-detail = Enter the key that whoever runs this site gave you. This tab keeps it until you sign out or close it.
console-key = Your key
console-key-wrong = That is not a moderator’s key. Check that you have all of it, and nothing more.
console-sign-out = Sign out
console-players = Players
console-rooms = Rooms
console-actions = What moderators did
console-player = Player
console-room = Room
console-find-player = Part of a name or alias
console-find-room = Part of a player’s name, or a room’s link
console-search = Search
console-more = Show more
console-nothing = Nothing was found.
console-done = Done.
console-sure = Are you sure?
console-name = Name
console-alias = Alias
console-external-id = Id on your site
console-id = Id
console-made = Made
console-seen = Last seen
console-now = Now
console-unnamed = (no name)
console-new-name = New name
console-lock = Lock the name
console-lock-detail = The player cannot change it, or type another for a game.
console-name-locked = The name is locked.
console-rename = Rename
console-suspension = Suspension
console-how-long = For how long
console-days =
    { $count ->
        [0] For good
        [one] One day
       *[other] { $count } days
    }
console-reason = Reason
console-reason-detail = Other moderators see the reason, and so does the player if they download their data.
console-suspend = Suspend
console-suspended-until = Suspended until { $time }.
console-suspended-for-good = Suspended for good.
console-lift = Lift the suspension
console-access = Devices and data
console-recover = Make a code to get back in
console-recover-detail = Give it only to this player, who enters it under “{ player }”. It works once, until { $time }.
console-recover-needs-key = Only the site’s API key can make a code for a player who has lost their device.
console-revoke = Sign out everywhere
console-revoke-warning = Every device loses this player. One who has no account can come back only with a new code.
console-delete = Delete the player
console-delete-warning = This cannot be undone. Their games end, and their name and ratings are erased.
console-step-in = Step in
console-give-game = Give the game to { $name }
console-call-draw = Call it a draw
console-end-game-warning = The game ends at once, and this cannot be undone.
console-close-warning = Nobody can play in this room again. A game under way counts for nobody.
console-events = What happened, the latest first
console-event =
    { $kind ->
        [roomCreated] The room was made.
        [playerJoined] { $mark } joined.
        [gameStarted] Game { $number } began.
        [moveMade] { $mark } moved.
        [gameEnded] Game { $number } ended.
        [drawOffered] { $mark } offered a draw.
        [drawDeclined] { $mark } said no to a draw.
        [rematchOffered] { $mark } wanted another game.
        [rematchDeclined] { $mark } said no to another game.
        [rematchWithdrawn] { $mark } took an offer back.
        [playerRenamed] { $mark } was renamed.
        [playerDeleted] { $mark } was deleted.
        [roomClosed] The room closed.
       *[other] The clocks were adjusted.
    }
console-action =
    { $kind ->
        [ACTION_KIND_RENAME_PLAYER] { $name } was renamed to { $newName }
        [ACTION_KIND_SUSPEND_PLAYER] { $name } was suspended
        [ACTION_KIND_LIFT_SUSPENSION] The suspension of { $name } was lifted
        [ACTION_KIND_REVOKE_TOKENS] { $name } was signed out everywhere
        [ACTION_KIND_RECOVER_PLAYER] A code was made for { $name }
        [ACTION_KIND_DELETE_PLAYER] A player was deleted
        [ACTION_KIND_END_GAME] A game in room { $room } was ended
       *[ACTION_KIND_FORCE_CLOSE_ROOM] Room { $room } was closed
    }
console-ruling =
    { $mark ->
        [none] It was a draw.
       *[other] { $mark } won it.
    }
console-by = By { $actor }

## The coach. On the 3 by 3 board $square and $from are 0 to 8, row by row. On another they are
## `far`, and $row and $column tell the place. With gravity $square is `column`. $from is `none` for a mark that is put down.

phrase-square =
    { $square ->
        [0] the top left corner
        [1] the top edge
        [2] the top right corner
        [3] the left edge
        [4] the center
        [5] the right edge
        [6] the bottom left corner
        [7] the bottom edge
        [8] the bottom right corner
        [column] column { $column }
       *[far] { place }
    }
phrase-from =
    { $from ->
        [0] the top left corner
        [1] the top edge
        [2] the top right corner
        [3] the left edge
        [4] the center
        [5] the right edge
        [6] the bottom left corner
        [7] the bottom edge
       *[8] the bottom right corner
    }
phrase-move =
    { $from ->
        [none] playing { phrase-square }
       *[other] moving from { phrase-from } to { phrase-square }
    }
phrase-line =
    { $line ->
        [3] three in a row
        [4] four in a row
        [5] five in a row
        [boards] three boards in a row
       *[other] { $line } in a row
    }

# A hint is this, and then one of the reasons.
coach-play =
    { $from ->
        [none] Play { phrase-square }.
       *[other] Move from { phrase-from } to { phrase-square }.
    }
coach-because-wins = That makes { phrase-line }, and you win!
coach-because-delays = That blocks { $they } for now, though { $they } can still force a win.
coach-because-hopes = { $they } can force a win, but may not find it, so play on.
coach-because-repeats = That makes the same position for the third time, which is a draw.
coach-because-forks = That gives you two ways to make { phrase-line }, and { $they } can block only one.
coach-because-blocks = That blocks { $they }, who is about to make { phrase-line }.
coach-because-forces-win = From there you can win whatever { $they } does.
coach-because-blocks-fork = That stops { $they } from getting two ways to win at once.
coach-because-only-safe = After any other move, { $they } can win.
coach-because-threatens = Then you are one move from { phrase-line }, and { $they } has to block.
coach-because-last = It is the only move left.
coach-because-center = The middle has the most room for lines.
coach-because-corner = A corner is on three lines, so it is good for setting traps.
coach-because-safe = That is safe: { $they } cannot force a win.
coach-because-builds = It looks like the best way to build your lines and get in { $they }'s way.

# A review names both sides by their marks, since anyone may read it.
coach-missed-win = { $mover } could have made { phrase-line } right away, by { phrase-move }.
coach-win-beats-block = Winning beats blocking.
coach-missed-block = Now { $they } can make { phrase-line }, at { phrase-square }.
coach-missed-fork = { $mover } missed a fork: { phrase-move } gives two ways to make { phrase-line }, and { $they } can block only one.
coach-allowed-fork = Now { $they } can get two ways to win at once, by { phrase-move }.
coach-edge-opening = An edge is on only two lines, so it is a weak start.
coach-still-a-draw = It is still a draw with good play, but { phrase-move } is stronger.
coach-now-lost = Now { $they } can force a win.
coach-now-drawn = Now { $they } can hold the draw.
coach-could-have-won = { $mover } could have won by { phrase-move }.
coach-could-have-drawn = { $mover } could have stayed safe by { phrase-move }.
coach-could-have-stopped = { $mover } could have stopped that by { phrase-move }.
coach-could-have-delayed = The game was lost already: { phrase-move } would only have delayed that.
coach-better-defence = { $mover } had a better defence, by { phrase-move }: the coach finds no sure win against that.
coach-opens-above = That mark lets { $they } play on top of it.
coach-opens-board = That lets { $they } play in the small board that { $they } needs.
coach-opens-square = That frees a square that { $they } needs.
coach-wins = { $mover } makes { phrase-line } and wins.
coach-forks = A fork! { $mover } has two ways to make { phrase-line }.
coach-forces-win = { $mover } can force a win from here.
coach-blocks = { $mover } blocks { $they }'s line.
coach-blocks-in-vain = { $mover } blocks { $they }'s line, but { $they } can still force a win.
coach-already-lost = No move could stop { $they } from forcing a win.
coach-had-a-win = { $mover } had a sure way to win, starting by { phrase-move }.

## Notices on a device: a title, and a line about the game with $name

push-title-turn = Your turn
push-title-match = You have a match
push-title-hurry = Your time is nearly up
push-title-claim = You can claim the win
push-title-rematch = Rematch?
push-title-over = Game over
push-title-other = { -site }
push-joined = { $name } has joined your game.
push-begun = A game with { $name } has begun.
push-moved = { $name } has moved.
push-claim-near = Move soon, or { $name } can claim the win.
push-clock-low = Your clock is running low in your game with { $name }.
push-claim-open = { $name } has not moved in time.
push-won = You won against { $name }.
push-won-by-deletion = The other player was deleted, so you won.
push-lost = { $name } won.
push-drew = You drew with { $name }.
push-unfinished = Your game with { $name } was not finished.
push-rematch = They want to play again.
push-other = There is news of your game with { $name }.

## What a chat app shows of a link. $game and $clock are from board-name and clock-name.

preview-home = Tic-tac-toe with a friend, at your own pace, or against the computer.
preview-unknown = A game of tic-tac-toe.
preview-invite =
    { $board ->
        [on-3x3-3] { $name } invites you to tic-tac-toe
       *[other] { $name } invites you to play: { $game }
    }
preview-alone = { $name }'s game
preview-game = Game: { $game }.
preview-timed-game = Game: { $game }. Clock: { $clock }.
preview-join = Pick a character and play. No account is needed.
preview-watch = Watch this game.
preview-full = Both seats are taken.
preview-closed = This room is closed. See how its games went.

## Errors. Those about tokens and malformed requests are read by programmers.

error-try-again =
    { $unit ->
        [hours] Try again in { $count } hours.
        [minutes] Try again in { $count } minutes.
        [seconds] Try again in { $count } seconds.
       *[moment] Try again in a moment.
    }
phrase-things =
    { $limit ->
        [connections] connections
        [pages] pages
        [unread_replies] unread replies
        [open_streams] open streams
        [new_players] new players
        [device_codes] device codes
        [wrong_keys] wrong keys
        [new_rooms] new rooms
        [player_changes] player changes
        [costly_requests] costly requests
        [requests_for_analysis] requests for analysis
        [exports] exports
       *[requests] requests
    }
error-too-many-from-player = There are too many { phrase-things } from you.
error-too-many-from-network = There are too many { phrase-things } from your network.
error-name-too-long = A name can be at most { $max } characters long.
error-name-too-large = A name can take up at most { $max } bytes. Use fewer emoji or accents.
error-no-such-character = There is no such character. Choose one of: { $choices }.
error-no-such-opponent = There is no such opponent. Choose one of: { $choices }.
error-too-many-rooms = You already have { $max } open rooms. Close one first.
error-too-many-spectators =
    { $max ->
        [0] Games cannot be watched here.
        [one] The only place for a spectator is taken. Try again later.
       *[other] All { $max } places for spectators are taken. Try again later.
    }
error-side = A side of the board must be { $min } to { $max } squares.
error-line-length = A line must be at least { $min } long, and fit on the board.
error-board-malformed = A board needs one X, O or . for each of its { $count } squares.
error-board-impossible = With those marks on the board it cannot be { $mark }'s turn.
error-too-many-pieces = A side has only { $max } pieces.
error-move-unplayable = Move { $number } cannot be played.
error-request-id-too-long = A request id can be at most { $max } bytes long.
error-pool-too-long = A pool's name can be at most { $max } bytes long.
error-link-base = The link's base must be a web address of at most { $max } bytes.
error-request-too-large = The request is larger than { $max } KiB.
# $detail is a parser's own words, in English.
error-request-malformed = The request is malformed: { $detail }.
error-command-malformed = A command is malformed: { $detail }.
error-json = The request's JSON is malformed: { $detail }.
error-unknown-field = The request has an unknown field, "{ $field }".
error-nearest-field = The nearest known one is "{ $nearest }".
error-duration-text = Write `{ $field }` in seconds, such as "3600s".
error-no-fields = It takes none there.
error-room-incomplete = The room needs { $detail }.
error-id-token =
    { $fault ->
        [unsigned] That id token is not signed with a private key.
        [forged] That id token is not signed by the provider.
        [expired] That id token has expired.
        [early] That id token is not valid yet.
        [issuer] That id token is from another provider.
        [audience] That id token is for another application.
        [party] That id token was issued to another application.
        [incomplete] That id token is incomplete.
        [subject] That id token names no account.
       *[malformed] That id token is malformed.
    }
error-not-seated = Only the room's players can do that.
error-stale = The game has moved on since then. Look again.
error-room-closed = This room is closed.
error-room-full = Both seats are taken.
error-character-taken = The other player has that character. Choose another.
error-game-not-started = The game starts when your friend joins.
error-game-over = The game is over.
error-game-in-progress = Finish or resign this game first.
error-not-your-turn = It is not your turn.
error-claim-not-allowed = You can claim a win only while you wait for another person to move.
error-claim-too-early = The other player still has time to move.
error-too-many-offers = You have asked three times. Now it is up to the other player.
error-catching-up = The server is catching up after a pause. Try again in a moment.
error-off-board = Choose a square on the board.
error-square-taken = That square is taken.
error-must-move-piece = All of your pieces are on the board. Choose one to move.
error-must-place-piece = You cannot move a piece now. Place a new one.
error-not-own-piece = You can move only a piece of your own.
error-not-oldest = Only your oldest mark can vanish.
error-not-lowest = A mark falls to the lowest free square of its column.
error-other-small-board = The last move sends you to another small board.
error-closed-small-board = That small board has been won already.
error-too-far = A piece moves one step, along a line.
error-board-floating = With gravity, no mark can have a free square below it.
error-board-needs-moves = This board does not say enough by itself. Give at least { $count } of the last moves as recent_moves.
error-board-other-moves = The recent moves do not lead to this board. Give them oldest first.
error-board-over = The game on that board is already over.
error-name-disturbs = A name cannot contain control characters or change the direction of text.
error-name-invisible = A name needs at least one visible character.
error-some-sizes = Give the width, the height and the line length, or none.
error-unknown-movement = This server does not know that way for pieces to move.
error-unknown-starter = This server does not know that way to choose who starts.
error-movement-without-pieces = Pieces move only when each side has three.
error-mixed-rules = Choose only one of pieces, gravity and ultimate.
error-ultimate-board = Ultimate is played on 9 by 9, with lines of 3. Leave the sizes out.
error-pieces-board = Three pieces each is played on the 3 by 3 board.
error-pieces = A side has either three pieces or no limit.
error-clock-initial = A clock starts with 1 second to 1 day.
error-clock-increment = A clock gains 0 to 1 hour with each move.
error-clock-mode = Clocks are only for games between two people.
error-no-turn = Say whose turn it is.
error-no-such-room = There is no such room. Check that the link is whole.
error-several-rooms = That has links to several rooms. Give one.
error-no-such-code = That code is wrong, used or too old. Get a new one on your other device.
error-page-size = A page size cannot be negative.
error-page-token = That page token is not from this list.
error-stopping = The server is stopping. Try again in a moment.
error-part-down = Part of the server is not answering. Try again in a moment.
error-storage = The server cannot use its storage just now. Try again in a moment.
error-room-damaged = This room's data is damaged, so it cannot be opened. Other rooms still work.
error-overload = The server is too busy to begin anything new.
error-room-busy = The room is too busy just now. Try again.
error-computer-busy = The computer has too much to think about. Try again in a moment.
error-stream-behind = This stream cannot be kept up to date. Open it again.
error-answer-cut = The answer was cut short. Try again.
error-search-interrupted = The search was interrupted. Try again in a moment.
error-search-replaced = You are now searching somewhere else.
error-search-banned = You left several matches before they began, which keeps others waiting.
error-pool-rated = A search in a named pool cannot be rated.
error-token-needed = This call needs a player's token.
error-token-missing = This call needs a player. Get a token from CreateGuest, and send it as `authorization: Bearer TOKEN`.
error-token-scheme = Send the token as `authorization: Bearer TOKEN`.
error-token-unchecked = The server cannot check tokens just now. Try again in a moment.
error-token-foreign = That token is not one of this server's.
error-unknown-player = This server does not know that player.
error-player-deleted = That player has been deleted.
error-token-revoked = You have been signed out on this device.
error-token-expired = This sign-in has run out. Sign in again.
error-token-only-plays = This sign-in is only for playing. Ask the site that you came from.
error-suspended = This player has been suspended.
error-key-wrong = That is not one of this server's keys or tokens.
error-key-missing = This call needs a key. Send it as `authorization: Bearer KEY`.
error-key-only-moderates = A moderator's key cannot make this call.
error-no-such-player = There is no such player.
error-no-such-player-in = There is no such player as the one in `{ $field }`.
error-not-a-player-id = That is not a player's id. Put `ext:` before an id of your own.
error-own-results = A player can see only their own results.
error-name-blocked = That name cannot be used here. Please choose another.
error-name-locked = Your name is locked, and cannot be changed here.
error-series-in-progress = The series is not over yet.
error-series = A series needs 1 to { $wins } wins, and from that many to { $games } games.
error-match-same-player = A match needs two different players.
error-turn-limit = A turn limit must be from 10 seconds to 7 days.
error-ttl = A token's `ttl` must be more than zero, and at most 366 days.
error-too-many-items = `{ $field }` can have at most { $max } items.
error-too-many-bytes = `{ $field }` can have at most { $max } bytes.
error-external-id = `{ $field }` must be 1 to 256 bytes, with no control character.
error-subject-taken = That `{ $field }` belongs to another player.
error-no-provider = `{ $field }` needs a server with an --oidc-issuer.
error-time = `{ $field }` is not a valid time.
error-time-past = The end of a suspension must be in the future.
error-reason = A reason can have at most { $max } bytes, and no control character.
error-cursor-stale = The server has been restored from a backup that is older than that cursor. Start again without one.
error-sign-in-unchecked = That sign-in cannot be checked just now.
error-name-and-clear = Give a name or clear it, not both.
error-first-mark = The first to move is X or O.
error-version = A version cannot be negative.
error-push-keys = Those are not a subscription's keys.
error-endpoint-malformed = The endpoint is not a URL.
error-endpoint-too-long = The endpoint is too long.
error-endpoint-private = The endpoint must be a public https address.
error-command-id = A command needs an id other than 0.
error-command-unknown = That is no command of this server's.
error-command-fields = A command has too many fields.
error-connect-version = Connect-Protocol-Version must be 1.
error-connect-timeout = Connect-Timeout-Ms must be a number of at most ten digits.
error-base64 = The message is not URL-safe base64.
error-base64-body = The request's body is not base64.
error-gzip = The request is not the gzip that it says it is.
error-not-one-message = A request must be exactly one message, after its five-byte prefix.
error-body-cut = The request's body is cut short or malformed.
error-think-time = A think time cannot be negative.
error-mark = A mark is X or O.
error-draw-needs-two = Only two people can agree on a draw.
error-resign-other = You can resign only for your own side.
error-move-number = Move numbers start at 1.
error-move-number-alone = A move number needs a game number.
error-game-number = Game numbers start at 1.
error-wait = A wait cannot be negative.
