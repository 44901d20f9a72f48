# Finds a stranger and plays one game, with nothing but Godot 3's own WebSocket and JSON. One HTTP
# request makes the guest. A real game would keep its token, and call `play` at a tap on a square.
extends Node

# Any number but 0 will do as a command's id. It comes back as text.
enum { AUTHENTICATE = 1, SEARCH, WATCH, MOVE }

const UNAVAILABLE := 14
# The server sends something at least every 15 seconds.
const LONGEST_SILENCE := 25.0

var server := "http://127.0.0.1:8080"
var socket := WebSocketClient.new()
var token := ""
var search_id := str(OS.get_unix_time())
var room := {}
var silence := 0.0


func _ready() -> void:
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--server="):
			server = argument.trim_prefix("--server=")
	var http := HTTPRequest.new()
	add_child(http)
	var url := server + "/noughts.v1.PlayerService/CreateGuest"
	http.request(url, ["content-type: application/json"], true, HTTPClient.METHOD_POST, "{}")
	var reply: Array = yield(http, "request_completed")
	if reply[1] != HTTPClient.RESPONSE_OK:
		finish("No guest could be made at " + server, 1)
		return
	token = parse_json(reply[3].get_string_from_utf8()).token

	socket.connect("connection_established", self, "on_open")
	socket.connect("data_received", self, "on_message")
	socket.connect("connection_closed", self, "reconnect")
	socket.connect("connection_error", self, "reconnect")
	reconnect()


func _process(delta: float) -> void:
	silence += delta
	if silence > LONGEST_SILENCE:
		silence = 0.0
		socket.disconnect_from_host()
	socket.poll()


func reconnect(_was_clean := false) -> void:
	yield(get_tree().create_timer(0.5), "timeout")
	socket.connect_to_url("ws" + server.trim_prefix("http") + "/ws", ["noughts.v1.json"])


func send(command: Dictionary) -> void:
	socket.get_peer(1).put_packet(to_json(command).to_utf8())


# A watch starts with the whole room, so after any break it is enough to ask again.
func on_open(_protocol: String) -> void:
	send({"id": AUTHENTICATE, "authenticate": {"token": token}})
	if room.empty():
		send({"id": SEARCH, "findMatch": {"requestId": search_id}})
	else:
		watch()


func watch() -> void:
	send({"id": WATCH, "watchRoom": {"roomId": room.id, "brief": true}})


func on_message() -> void:
	silence = 0.0
	var answer: Dictionary = parse_json(socket.get_peer(1).get_packet().get_string_from_utf8())
	var code := int(answer.get("end", {}).get("code", 0))
	if code == UNAVAILABLE or answer.get("end", {}).has("retryDelay"):
		socket.disconnect_from_host()
	elif code != 0 and int(answer.get("id", 0)) == MOVE:
		print(answer.end.message)
	elif code != 0:
		finish(answer.end.message, 1)
	elif answer.get("findMatch", {}).has("room"):
		room = answer.findMatch.room
		print("Others can watch at ", room.url)
		watch()
	elif answer.has("watchRoom"):
		on_news(answer.watchRoom)


func on_news(news: Dictionary) -> void:
	if news.has("room"):
		room = news.room
	elif news.has("change"):
		apply(news.change, news.events)
	else:
		return
	var game: Dictionary = room.game
	print(game.board)
	if game.has("result"):
		finish("Winner: " + game.result.get("winner", "nobody"), 0)
	elif game.turn in news.myMarks:
		play(game.board.find("."))


# `RoomChange` in the protos also says how to update the clocks and deadlines.
func apply(change: Dictionary, events: Array) -> void:
	var board: String = room.game.board
	for changed in change.squares:
		board[int(changed.square)] = changed.symbol
	room.game.board = board
	room.game.turn = change.turn
	for event in events:
		room.game["moves"] = room.game.get("moves", []) + [event.moveMade.move]


# With its two numbers, a move is safe to send again.
func play(square: int) -> void:
	var move := {"roomId": room.id, "move": {"square": square}, "gameNumber": room.game.number}
	move["moveNumber"] = room.game.get("moves", []).size() + 1
	send({"id": MOVE, "brief": true, "makeMove": move})


func finish(message: String, exit_code: int) -> void:
	print(message)
	get_tree().quit(exit_code)
