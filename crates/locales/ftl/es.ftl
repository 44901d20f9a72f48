### Spanish. This translation is a language model's, and has not been checked by a native speaker.
### en.ftl has the notes for translators.

language-name = Español

## Everywhere

cancel = Cancelar
close = Cerrar
got-it = Entendido
no-thanks = No, gracias
try-again = Reintentar
loading = Cargando…
you = Tú
start-a-game = Empezar una partida
start-a-new-game = Empezar otra partida
language = Idioma
nav = Principal
nav-games = Partidas
nav-rules = Reglas
nav-news = { $count } con novedades
badge-playing = Juegas como { $name }
badge-nobody = Aún no juega nadie
badge-not-you = ¿No eres tú?
badge-choose = Elige un perfil

## In the tab's title

news-match = Ya tienes rival
news-turn = Te toca
news-draw = ¿Empate?
news-rematch = ¿Revancha?
news-over = Fin de la partida

## The connection, and trouble

connection-lost = Reconectando…
connection-waiting = Esperando al servidor…
connection-paused = El servidor pide una pausa. Otro intento en { $seconds }{ "\u00a0" }s o menos…
failure-unreachable = No se puede conectar con el servidor.
failure-trace = Si pides ayuda, da este código: { $id }
failure-unknown = Algo salió mal. Prueba a recargar la página.
trouble = Eso no funcionó
trouble-wait = Espera un poco
trouble-retrying = Esta página lo sigue intentando sola.
trouble-no-page = Esa página no existe
trouble-no-room = Esa sala no existe
trouble-no-room-detail = Mira si el enlace está completo. Una sala privada solo se abre para quienes juegan en ella.
trouble-damaged = No se puede abrir esta sala
trouble-check-link = Mira si el enlace está completo, o empieza tu propia partida.
warning-deleted = Tu perfil se borró y este dispositivo lo olvidó. Puedes seguir jugando con un perfil nuevo.
warning-refused = Este servidor ya no te reconoce, así que no puedes abrir tus partidas de antes. Quizá tu perfil se borró desde otro dispositivo. Este dispositivo lo guarda, por si el servidor vuelve a reconocerlo. Puedes seguir jugando con un perfil nuevo.
warning-forgetful = Este navegador no puede recordarte. Puedes jugar, pero si sales o recargas la página, podrías perder tu lugar. Para no perderlo, elige «{ carry }» en la sala y abre ese enlace en tu navegador de siempre.
warning-went-back = El servidor volvió a una copia anterior de sus partidas, así que se deshicieron las últimas jugadas.
warning-seat-taken = Otra persona ocupó el lugar antes. Puedes mirar.
storage-may-be-erased = Este navegador puede olvidarte si pasas una semana sin entrar. Para no perder tus partidas, ve a { $page }.
storage-how-to-keep = Este navegador puede olvidarte si pasas una semana sin entrar. Para seguir siendo tú, abre su menú Compartir y agrega el sitio a la pantalla de inicio. Luego pide un código aquí y escríbelo allí.

## The page before the app has loaded

page-loading = Cargando… Si no pasa nada, recarga esta página.
page-needs-script = { -site } necesita JavaScript.
page-failed = { -site } no se cargó
page-failed-detail = Quizá el servidor está ocupado o se cortó la conexión. Tus partidas están a salvo. Esta página lo sigue intentando sola.

## Home

home-title = Tres en raya.
home-title-call = Te toca.
home-tagline = Tres en raya con amigos, con alguien nuevo o contra la máquina. Sin cuenta y sin prisa.
home-all-games = Ver todas ({ $count })
home-friend = Juega con amigos
home-invite = Envía un enlace y juega a tu ritmo.
home-shared = Por turnos en este dispositivo.
home-quick-match = Partida rápida
home-stranger = Juega con alguien que también busca partida.
home-leaderboard = Mira quién va ganando en las partidas por puntos.
home-computer = Juega contra la máquina
home-devices = En cualquier dispositivo
home-player = Elige tu nombre, lleva tus partidas a otro dispositivo, descárgalas o bórralas.
opponent-level =
    { $level ->
        [easy] Fácil
        [hard] Difícil
       *[medium] Normal
    }
opponent-description =
    { $id ->
        [scribble] Juega por diversión, nunca piensa en bloquear y casi nunca ve que puede ganar.
        [nino] Casi siempre gana si puede y te bloquea, pero nunca ve venir una doble amenaza.
       *[granny-quelonia] No falla en 3×3, en 4×4 ni con tres fichas, y le encantan las emboscadas. En tableros más grandes es fuerte, pero le puedes ganar.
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
        [on-3x3-3] Clásico
        [on-7x6-4] Cuatro en raya
        [on-15x15-5] Cinco en raya
        [on-3x3-3-3-free] Tres fichas, movimiento libre
        [on-3x3-3-3-step] Tres fichas, un paso
        [on-7x6-4-gravity] Cuatro en raya, con caída
        [on-9x9-3-ultimate] Definitivo
        [on-3x3-3-3-vanish] Marcas que se borran
       *[other]
            { $kind ->
                [gravity] { $line } en raya, con caída, en { phrase-size }
               *[other] { $line } en raya en { phrase-size }
            }
    }
game-how = Haz una línea de { $line } en un tablero de { phrase-size }.
game-how-anywhere =
    { $count ->
        [one] Pon 1 ficha. Luego se mueve a cualquier casilla libre.
       *[other] Pon { $count } fichas. Luego se mueven a cualquier casilla libre.
    } Gana quien hace tres en raya.
game-how-one-step =
    { $count ->
        [one] Pon 1 ficha. Luego se mueve un paso por una línea.
       *[other] Pon { $count } fichas. Luego se mueven un paso por una línea.
    } Gana quien hace tres en raya.
game-how-gravity = Las marcas caen al fondo de su columna. Haz una línea de { $line }.
game-how-ultimate = Gana tres tableros pequeños en línea. Tu casilla elige el tablero pequeño en el que juega después el otro lado.
game-how-vanish = Haz tres en raya. Tu cuarta marca borra la más antigua.
game-loser-first = empieza quien pierde
game-rated = por puntos
clock-name = { phrase-time }{ "\u00a0" }+{ "\u00a0" }{ $gain }
clock-how =
    { $gain ->
        [0] Cada quien tiene { phrase-time }. Si se te acaba el tiempo, pierdes.
       *[other] Cada quien tiene { phrase-time } y suma { $gain }{ "\u00a0" }s con cada jugada. Si se te acaba el tiempo, pierdes.
    }
clock-none = A tu ritmo
clock-none-how = Sin reloj: tómate tu tiempo. Tu rival también puede, y quizá esperes días por una jugada.
countdown-days = { $days }d { $hours }h
countdown-hours = { $hours }h { $minutes }min
countdown-minutes = { $minutes }min { $seconds }s
countdown-seconds = { $seconds }s

## Starting a game

computer = Juega contra { $name }
invite = Invita a alguien
invite-detail = Elige quién eres y tendrás un enlace para enviar.
invite-action = Crear invitación
shared = Pasa y juega
shared-detail = Dos personas juegan por turnos en este dispositivo.
stranger = Juega con alguien nuevo
stranger-detail = Juegas con alguien que eligió lo mismo que tú: el juego, el reloj y si es por puntos o no.
stranger-action = Buscar rival
join = { $name } te invita a jugar
join-detail = Eres O. No necesitas una cuenta.
join-action = Entrar a jugar
join-own-invite = ¿Esta invitación es tuya?
form-start = Empezar partida
form-character = Elige un personaje
form-who-plays = ¿Quién juega con { $mark }?
form-character-taken = X eligió a { $lost }, así que ahora O es { $got }.
form-name = Tu nombre
form-name-of = Nombre de { $mark }
form-optional = (opcional)
form-seen-by-link = Solo lo ve quien tenga el enlace de esta partida.
form-seen-by-strangers = Este nombre lo ve gente que no conoces, así que no uses el de verdad.
form-alias = La gente nueva te ve como { $alias }.
form-alias-to-come = La gente nueva te ve con un nombre inventado, que recibes al buscar rival.
form-change = Cambiar
form-game = Juego
form-game-chosen = Juego: { $chosen }
form-clock = Reloj
form-clock-chosen = Reloj: { $chosen }
form-own-size = A tu medida
form-gravity = Las marcas caen
form-gravity-detail = Cada una baja hasta el fondo de su columna.
form-width = Ancho
form-height = Alto
form-line = Línea
form-sizes = Los lados tienen de { $min } a { $max } casillas. Línea es cuántas en raya hacen falta para ganar.
form-width-fault = El ancho debe ser un número entero de { $min } a { $max }.
form-height-fault = El alto debe ser un número entero de { $min } a { $max }.
form-line-fault =
    { $max ->
        [3] La línea debe ser de 3, para que quepa en el tablero.
       *[other] La línea debe ser un número entero de { $min } a { $max }, para que quepa en el tablero.
    }
form-name-locked = Juegas como { $name }. Solo quien administra este sitio puede cambiarlo.
form-series-label = Cuántas partidas
form-series-chosen = Partidas: { $chosen }
form-series =
    { $count ->
        [0] Las que quieran
       *[other] A { $count } victorias
    }
form-private = Privada
form-private-detail = Nadie puede mirar.
form-loser-first = Empieza quien pierde
form-loser-first-detail = Quien pierda empieza la siguiente partida.
form-rated = Por puntos
form-rated-detail = Cuenta para el ranking público.

## Looking for a stranger

search = Buscando rival
search-time = Tiempo de búsqueda
search-rated = La partida es por puntos.
search-unrated = La partida es sin puntos.
search-computer = Mejor jugar contra la máquina
search-computer-detail = La máquina juega en el mismo tablero, sin reloj y sin puntos. Si sales de esta página, la búsqueda termina.
search-widen = Aún no hay nadie. Solo juegas con quien eligió lo mismo en «{ form-game }», «{ form-clock }» y «{ form-rated }». Más gente elige esto:
search-widen-unrated = Buscar sin puntos
search-widen-clock = Buscar con { $clock }
search-widen-board = Buscar en Clásico
search-waking = Despertando a la máquina
search-waking-detail = Tu búsqueda terminó. La partida empieza en cuanto responda el servidor.
search-elsewhere = Estás buscando en otro lado
search-elsewhere-detail = Empezaste a buscar en otra pestaña o en otro dispositivo. Solo puedes tener una búsqueda a la vez, así que esta terminó.
search-here = Mejor buscar aquí
search-break = Un descanso de jugar con gente nueva
search-break-detail =
    Tus últimas partidas con gente nueva se anularon, o no jugaste en ellas. Podrás buscar otra vez en { $unit ->
        [days]
            { $count ->
                [one] un día
               *[other] { $count } días
            }
        [hours]
            { $count ->
                [one] una hora
               *[other] { $count } horas
            }
       *[minutes]
            { $count ->
                [one] un minuto
               *[other] { $count } minutos
            }
    }. Mientras tanto, juega contra la máquina o con amigos.
running = Partida en marcha
running-spoken = Hay una partida en marcha.
running-paired = Te tocó jugar con { $name }.
running-your-turn = Te toca contra { $name }.
running-go = Ir a la partida
running-hide = Ocultar
running-finish-first = Ya tienes una partida en marcha. Termínala primero.

## A room

waiting = Envía este enlace
waiting-ended = Esta invitación ya terminó
waiting-who-plays = Quien acepte primero juega contigo.
waiting-who-plays-or-watches = Quien acepte primero juega contigo; los demás pueden mirar.
room-private = Esta sala es privada.
room-mode =
    { $mode ->
        [ROOM_MODE_COMPUTER] contra la máquina
        [ROOM_MODE_SHARED_DEVICE] en un dispositivo
        [ROOM_MODE_QUICK_MATCH] en partida rápida
        [ROOM_MODE_MATCH] en duelo
       *[ROOM_MODE_INVITE] por invitación
    }
waiting-no-need = No hace falta que esperes aquí: la sala está en «{ nav-games }».
waiting-clock = El reloj no corre hasta que tu rival y tú hayan jugado.
share = Compartir
share-link = Enlace a esta sala
share-copy = Copiar enlace
share-qr-code = El enlace en código QR
share-local-only = Este enlace solo funciona en este equipo.
share-local-advice = Para que entre alguien más, inicia el servidor con { $command }, donde { $address } es la dirección de red de este equipo.
link-copied = Enlace copiado.
link-selected = El enlace está seleccionado: cópialo.
room-full = Ya hay dos personas jugando
room-no-watching = Los dos lugares están ocupados, y aquí no se pueden mirar partidas.
room-crowded = Hay demasiada gente mirando
room-crowded-detail = En esta sala no quedan lugares para mirar.
room-awaiting-place = Entrarás en cuanto salga alguien.
room-own-game = ¿Esta partida es tuya?
room-seat-of-another = { $name } tiene un lugar aquí y también juega en este dispositivo.
room-switch = Cambiar a su perfil
table-more = Más sobre esta partida
table-let-watch = Invitar a mirar
title-invite =
    { $who ->
        [you] Tu invitación
       *[other] Invitación de { $name }
    }
title-against = Contra { $name }
title-pair = { $x } contra { $o }
seat-empty = alguien
seat-deleted = Perfil borrado
seat-with-mark = { $name } ({ $mark })
seat-plays = juega con { $mark }
seat-online = En línea
audience = { $count } mirando
audience-with-you =
    { $others ->
        [0] Estás mirando.
        [one] Estás mirando con 1 persona más.
       *[other] Estás mirando con { $others } personas más.
    }

## The board

board = Tablero de { $width } por { $height }
place = fila { $row }, columna { $column }
square =
    { $mark ->
        [none] Vacía, { place }
       *[other] { $mark }, { place }
    }
square-winning = en la línea ganadora
square-in-reach = al alcance
square-in-won-board = en un tablero pequeño que ganó { $mark }
square-fading = es la próxima en borrarse
square-hinted = la pista
aim = Apuntar
aim-left = Izquierda
aim-up = Arriba
aim-down = Abajo
aim-right = Derecha
aim-play = Jugar aquí
aim-closed = Aquí no
aim-taken = Ocupada
aim-at = Apuntas a la { place }.
piece-picked-up = Ficha levantada. Puede ir a { $places }.
piece-put-back = La ficha volvió a su casilla.
piece-blocked = Esa ficha está atrapada: no tiene casillas libres al lado.
piece-too-far = Está muy lejos. Elige una casilla con un punto.
pieces-left =
    { $count ->
        [0] Elige una ficha y luego adónde va.
        [one] Queda 1 ficha por poner.
       *[other] Quedan { $count } fichas por poner.
    }
mark-fades = Tu marca tenue se borra cuando juegues.
mark-still-there = Esa casilla sigue ocupada hasta que se borre la marca.
phrase-small-board =
    { $board ->
        [0] de arriba a la izquierda
        [1] de arriba en el medio
        [2] de arriba a la derecha
        [3] del medio a la izquierda
        [4] del centro
        [5] del medio a la derecha
        [6] de abajo a la izquierda
        [7] de abajo en el medio
       *[8] de abajo a la derecha
    }
small-board-next = Juega en el tablero { phrase-small-board }.
small-board-any = Juega en cualquier tablero amarillo.
small-board-other = Solo puedes jugar donde el tablero está amarillo.
small-board-won = { $mark } gana el tablero { phrase-small-board }.
move-vanished = La marca de la { place } se borró.
move-placed =
    { $who ->
        [you] Pusiste { $mark } en la { place }.
       *[other] { $name } puso { $mark } en la { place }.
    }
move-moved =
    { $who ->
        [you] Moviste { $mark } de la fila { $fromRow }, columna { $fromColumn } a la { place }.
       *[other] { $name } movió { $mark } de la fila { $fromRow }, columna { $fromColumn } a la { place }.
    }

## Above the board. On a small phone the status has one line, and what follows it has two.

status-waiting = Esperando a tu rival.
status-turn =
    { $who ->
        [you] Te toca.
       *[other] Juega { $name }.
    }
status-sending = Enviando tu jugada…
status-cut-off = Esperando al servidor. Si está en pausa, no pierdes tiempo.
status-time-given-back = El servidor hizo una pausa. No se perdió tiempo: devolvió { $time }.
status-first-move =
    { $who ->
        [you] Tienes { $seconds }{ "\u00a0" }s para jugar, o la partida se anula.
       *[other] { $mark } tiene { $seconds }{ "\u00a0" }s para jugar, o la partida se anula.
    }
status-clocks-not-started = El reloj corre cuando ambos hayan jugado. Si se acaba tu tiempo, pierdes.
status-clock-waits =
    { $who ->
        [you] Tu reloj espera hasta que vuelvas.
       *[other] El reloj de { $name } espera hasta que vuelva.
    }
change-score = { $score }.
change-joined = Entró { $name }.
change-game-begins = Empieza la partida { $number }.
clock-label =
    { $who ->
        [you] Tu reloj
       *[other] Reloj de { $name }
    }
clock-low = Te quedan menos de 10 segundos.
left = { $name } se fue.
left-claim-soon = { $name } se fue. Podrás pedir la victoria en { $time }.
left-claim-now = { $name } se fue. Puedes pedir la victoria o esperar.
claim-now = { $name } no jugó a tiempo. Pide la victoria o sigue esperando.
claim-later = Si { $name } no juega, podrás pedir la victoria en { $time }.
claim-if-away = Si no estás cuando { $name } juegue, tu reloj espera hasta que vuelvas a mirar esta partida. Pero si tardas demasiado, { $name } podrá pedir la victoria.
claim-against-you-now = { $name } ya puede pedir la victoria. Mientras no lo haga, puedes jugar.
claim-against-you-soon = Tienes { $time } para jugar, o { $name } podrá pedir la victoria.
claim-too-late = { $name } jugó justo a tiempo, así que la partida sigue.
draw-offered =
    { $who ->
        [you] Pediste empate.
       *[other] { $name } pide empate.
    }
draw-declined =
    { $who ->
        [you] Dijiste que no al empate.
       *[other] { $name } dijo que no al empate.
    }
draw-played-on = No hay empate: { $name } siguió jugando.
rematch-wanted =
    { $rated ->
        [true] { $name } quiere una revancha sin puntos.
       *[false] { $name } quiere la revancha.
    }
rematch-offered =
    { $rated ->
        [true] Pediste una revancha sin puntos. Esperando a { $name }.
       *[false] Pediste la revancha. Esperando a { $name }.
    }
rematch-declined =
    { $who ->
        [you] Dijiste que no a la revancha.
       *[other] { $name } dijo que no a la revancha.
    }

## How a game or a room ended. $reader is `player` or `spectator`.

result-wins =
    { $who ->
        [you] ¡Ganaste!
       *[other] ¡Ganó { $name }!
    }
result-resigned =
    { $who ->
        [you] Te rendiste.
       *[other] { $name } se rindió.
    }
result-ruling = Un moderador decidió la partida.
result-ruled-draw = Un moderador declaró empate.
result-stayed-away =
    { $who ->
        [you] Tardaste demasiado en volver.
       *[other] { $name } tardó demasiado en volver.
    }
result-timeout =
    { $who ->
        [you] Te quedaste sin tiempo.
       *[other] { $name } se quedó sin tiempo.
    }
result-deleted =
    { $reader ->
        [player] El perfil de tu rival se borró durante la partida.
       *[spectator] Se borró un perfil durante la partida.
    }
result-timeout-draw =
    { $who ->
        [you] Te quedaste sin tiempo, pero tu rival ya no podía hacer ninguna línea. ¡Empate!
       *[other] { $name } se quedó sin tiempo, pero su rival ya no podía hacer ninguna línea. ¡Empate!
    }
result-board-full = ¡Empate!
result-agreement = Hubo acuerdo. ¡Empate!
result-repetition = El mismo tablero tres veces. ¡Empate!
result-move-limit = Mil jugadas y ninguna línea. ¡Empate!
result-abandoned = La partida quedó sin terminar.
result-nobody-wins = Nadie gana.
closed = Esta sala está cerrada.
closed-by = { $name } cerró la sala.
closed-left = { $name } se fue.
closed-idle = La sala se cerró porque nadie jugó en mucho tiempo.
closed-by-operator = Quien administra este servidor cerró la sala.
closed-called-off =
    { $who ->
        [you] Anulaste la partida.
       *[other] { $name } anuló la partida.
    }
closed-no-move =
    { $who ->
        [you] No jugaste, así que la partida se anuló.
       *[other] { $name } no jugó, así que la partida se anuló.
    }
closed-deleted =
    { $reader ->
        [player] Tu rival borró su perfil, así que la sala se cerró.
       *[spectator] Alguien borró su perfil, así que la sala se cerró.
    }
closed-operator-deleted =
    { $reader ->
        [player] Quien administra este servidor borró el perfil de tu rival, así que la sala se cerró.
       *[spectator] Quien administra este servidor borró un perfil, así que la sala se cerró.
    }

## A series: games that are played until one side has won enough
series-terms =
    { $count ->
        [one] Gana la serie quien gane primero una partida.
       *[other] Gana la serie quien gane primero { $count } partidas.
    }
series-next-game = Siguiente partida en { $seconds } s.
series-ready =
    { $who ->
        [you] Ya quieres empezar.
       *[other] { $name } ya quiere empezar.
    }
series-turn-limit =
    { $who ->
        [you] Juega en { $time }, o pierdes el duelo.
       *[other] { $name } tiene { $time } para jugar.
    }
series-won =
    { $who ->
        [you] ¡Ganaste la serie!
       *[other] { $name } ganó la serie.
    }
series-drawn = La serie terminó en empate.
series-over = El duelo terminó.

## The score. $figure is $count in large type, and the word beside it has little room.

score = Marcador
score-final = Marcador final
score-none = Nadie gana ni pierde.
score-wins-counted =
    { $count ->
        [one] { $figure } ganada
       *[other] { $figure } ganadas
    }
score-draws-counted =
    { $count ->
        [one] { $figure } empate
       *[other] { $figure } empates
    }
score-wins =
    { $count ->
        [one] Ganada
       *[other] Ganadas
    }
score-draws =
    { $count ->
        [one] Empate
       *[other] Empates
    }
score-losses =
    { $count ->
        [one] Perdida
       *[other] Perdidas
    }
score-line = Ganadas { $wins } · Empates { $draws } · Perdidas { $losses }
score-of = { $label } { $count }
score-streak =
    { $who ->
        [you] Ganaste { phrase-streak }.
       *[other] { $name } ganó { phrase-streak }.
    }
phrase-streak =
    { $count ->
        [one] 1 partida
       *[other] { $count } seguidas
    }

## Buttons under the board. On a small phone, three share a row.

command-cancel-invite = Cancelar invitación
command-call-off = Anular
command-claim = Pedir victoria
command-resign = Rendirme
command-offer-draw = Pedir empate
command-accept-draw = Aceptar empate
command-decline-draw = Rechazar
command-stop = Parar
command-close-room = Cerrar sala
command-next-game = Siguiente partida
command-give-up-series = Dejar la serie
command-play-again = Jugar otra
command-rematch = Revancha
command-unrated-rematch = Revancha amistosa
command-accept-rematch = Aceptar revancha
command-decline-rematch = No, gracias
command-withdraw-rematch = Cancelar revancha
command-new-opponent = Cambiar rival
confirm-go-back = Volver
confirm-keep-playing = Seguir jugando
confirm-cancel-invite = ¿Cancelar esta invitación?
confirm-cancel-invite-detail = Nadie podrá entrar con su enlace.
confirm-call-off = ¿Anular esta partida?
confirm-call-off-detail = Nadie gana ni pierde. Si anulas varias partidas seguidas, tendrás que esperar un rato para volver a jugar con alguien nuevo.
confirm-resign = ¿Te rindes en esta partida?
confirm-resign-for = ¿{ $name } se rinde?
confirm-resign-detail = Cuenta como victoria para { $name }.
confirm-give-up-series = ¿Te rindes en toda la serie?
confirm-give-up-series-detail = Gana { $name }, sea cual sea el marcador.
confirm-offer-draw = ¿Pedir empate?
confirm-offer-draw-detail = No podrás echarte atrás. Vale hasta que { $name } responda o juegue.
confirm-stop = ¿Parar de jugar?
confirm-stop-unfinished = Esta partida no ha terminado y no contará.
confirm-close-room = ¿Cerrar esta sala?
confirm-close-room-detail = Ya no se podrá jugar en ella. El marcador y las repeticiones se guardan.

## Hints, replays and reviews. A fork is a move that makes two ways to win at once.

hint = Pista
hint-thinking = El entrenador está pensando…
hint-no-answer = El entrenador no respondió.
hint-try-again = Toca «{ hint }» para intentarlo otra vez.
replays = Repeticiones
replay-open = Repetición de la partida { $number }
replay-title = Partida { $number }
replay-empty = El tablero está vacío.
replay-move = Jugada { $number } de { $last }.
replay-slider = Jugada
replay-back = Atrás
replay-next = Adelante
replay-play = Ver
replay-pause = Pausa
review-open = Repasar
review-ask = Preguntar al entrenador
review-ask-again = Preguntar otra vez
review-found =
    { $count ->
        [0] El entrenador no encontró errores.
        [one] El entrenador encontró 1 error.
       *[other] El entrenador encontró { $count } errores.
    }
review-found-yours =
    { $count ->
        [0] El entrenador no encontró errores en tus jugadas.
        [one] El entrenador encontró 1 error en tus jugadas.
       *[other] El entrenador encontró { $count } errores en tus jugadas.
    }
review-inexact = En un tablero tan grande, se le puede escapar alguno.
review-lost-at-start = El otro lado podía forzar la victoria desde el principio, así que prueba a empezar tú.
review-mistakes = Errores
review-jump = Jugada { $number }
review-jump-label = Jugada { $number }, de { $mark }: { $mistakes }
review-star = La estrella marca una jugada mejor.
mistake-losing-move = La jugada que perdió la partida
mistake-missed-win = No vio que podía ganar
mistake-missed-block = No bloqueó
mistake-allowed-fork = Permitió una doble amenaza
mistake-missed-fork = No vio una doble amenaza
mistake-edge-opening = Empezó en un borde
mistake-now-lost = Le dio a su rival una forma de ganar
mistake-no-longer-won = Dejó escapar la victoria
mistake-other = Había una jugada mejor

## Ratings

ratings = Puntos
rating-counts = Esta partida es por puntos.
rating-counts-series = Esta serie es por puntos, según quién gane al final.
rating-working = Calculando los puntos…
rating-own = Tus puntos: { $change }
rating-of-first-game = De la partida 1, que fue por puntos:
rating-spoken =
    { $provisional ->
        [true] Tus puntos pasaron de { $old } a { $new } y son provisionales.
       *[false] Tus puntos pasaron de { $old } a { $new }.
    }
rating-not-played = La partida por puntos terminó antes de que ambos jugaran, así que los puntos no cambian.
rating-not-finished = La partida por puntos quedó sin terminar, así que los puntos no cambian.
rating-not-for-rematches = Las revanchas son amistosas: sin puntos.
rating-provisional = Un signo de interrogación quiere decir que los puntos son provisionales: vienen de pocas partidas y aún pueden cambiar mucho.
leaderboard = Ranking
leaderboard-boards = Tipos de tablero
leaderboard-empty = Aún nadie ha jugado por puntos en este tablero.
leaderboard-rank = N.º
leaderboard-player = Nombre
leaderboard-rating = Puntos
leaderboard-games = Partidas
leaderboard-no-rank = Sin puesto
leaderboard-you = (tú)
leaderboard-provisional = provisionales
leaderboard-more = Ver más
leaderboard-own =
    { $games ->
        [one] Tienes { $rating } puntos después de 1 partida.
       *[other] Tienes { $rating } puntos después de { $games } partidas.
    }
leaderboard-own-rank = Estás en el puesto { $rank }.
leaderboard-play-on = Sigue jugando para tener un puesto.
leaderboard-play-again = Juega otra vez para recuperar tu puesto.
leaderboard-how-to-rank = Para tener un puesto, juega aquí por puntos hasta que desaparezca tu signo de interrogación. Para no perderlo, juega por puntos al menos una vez cada 90 días.

## The list of games, and notices

games = Tus partidas
games-none = No tienes partidas en marcha.
games-closed = Salas cerradas
games-none-closed = No tienes salas cerradas.
notices = Avisos
notices-off = Recibe un aviso cuando te toque, aunque esta página esté cerrada.
notices-on = Los avisos están activados en este dispositivo. Puedes desactivarlos en «{ nav-games }».
notices-on-here = Los avisos están activados en este dispositivo. Se pausan mientras se usa otro perfil.
notices-blocked = Este navegador bloquea los avisos de { -site }. Para recibirlos, permite las notificaciones de este sitio en sus ajustes.
notices-need-home-screen = Para recibir un aviso cuando te toque, abre el menú Compartir del navegador y agrega el sitio a la pantalla de inicio. En esa app tendrás un perfil nuevo hasta que escribas allí un código. Pídelo aquí, en «{ player }».
notices-turn-on = Activar avisos
notices-turn-off = Desactivar avisos
notices-not-on = Los avisos no están activados.
notices-still-on = No se pudieron desactivar los avisos. Inténtalo otra vez.
notices-failed = Este navegador no pudo activar los avisos. Quizá está sin conexión, en una ventana privada o con su servicio de notificaciones apagado.
notices-unreadable = Hay novedades en tus partidas.

## A player is who someone is here: a name and games, with no account.

player = Tu perfil
player-detail = Tu nombre, tus dispositivos y tus datos.
player-nobody = Aún no juega nadie. Con tu primera partida se crea un perfil.
player-needed = Este sitio no crea perfiles por sí solo. Pide un código a quien lo administra y escríbelo en «{ player }».
record = Tus resultados
record-none = Aquí se contarán las partidas que termines.
record-detail = No cuentan las partidas en un solo dispositivo, ni las que terminan antes de que jueguen los dos.
player-sign-out = Tus otros dispositivos
player-sign-out-detail = ¿Dejaste tu perfil en un dispositivo que no es tuyo? Puedes salir de todos, menos de este.
player-sign-out-action = Salir de los demás
player-sign-out-done = Ahora solo este dispositivo tiene tu perfil.
confirm-sign-out = ¿Salir de todos los demás dispositivos?
confirm-sign-out-detail = Conservas tus partidas. Para volver a jugar en otro dispositivo, necesitarás un código nuevo de este.
player-name = Tu nombre
player-name-detail = Es tu nombre al jugar con amigos o contra la máquina, salvo que escribas otro allí. Lo ve quien tenga el enlace de una de esas partidas, y también quien use este dispositivo.
player-name-private = La gente nueva nunca ve este nombre. En las partidas rápidas y en el ranking eres { $alias }.
player-name-public = Este nombre también lo ve gente que no conoces, en las partidas rápidas y en el ranking.
player-name-public-detail = Si no pones un nombre, te ven como { $alias }.
player-name-field = Tu propio nombre
player-name-save = Guardar nombre
player-name-clear = Quitar nombre
player-name-saved = Guardado. Las partidas de antes siguen con el nombre que tenían.
player-name-cleared = Nombre quitado. Las partidas de antes siguen con el nombre que tenían.
player-enter-code = Escribir un código
player-share-device = Comparte este dispositivo
player-share-device-detail = Varias personas pueden jugar en un dispositivo, cada una con sus partidas.
player-share-device-action = Cambiar, agregar u olvidar un perfil
player-export = Descarga tus datos
player-export-detail = Un archivo JSON con todo lo que el servidor guarda sobre ti: perfil, puntos, salas y partidas.
player-export-action = Descargar mis datos
player-export-working = Reuniendo tus datos…
player-export-done = Busca { $file } en tus descargas.
player-delete = Borra tu perfil
player-delete-detail = Esto termina tus partidas y borra tu nombre y tus puntos en todos los dispositivos.
player-delete-action = Borrar mi perfil
confirm-delete = ¿Borrar tu perfil para siempre?
confirm-delete-detail = No se puede deshacer, y vale para todos tus dispositivos. Pierdes las partidas en marcha, y se borran tu nombre y tus puntos. Tus rivales conservan las partidas, sin tu nombre.
confirm-delete-yes = Borrar para siempre
confirm-delete-no = Conservar mi perfil
players = ¿Quién juega?
players-detail = Cada perfil tiene sus propias partidas.
players-unnamed = Tu perfil
players-playing = Jugando ahora
players-refused = El servidor no reconoce este perfil por ahora.
players-new = Nuevo perfil
players-started = Tienes un perfil nuevo: { $name }.
players-switch = Cambiar
players-switch-to = Cambiar a { $name }
players-switched = Ahora juegas como { $name }.
players-forget = Olvidar
players-forget-named = Olvidar a { $name }
players-forgotten = Este dispositivo olvidó a { $name }.
players-bring = Traer un perfil de otro dispositivo
players-caution = Quien use este dispositivo puede jugar con cualquiera de estos perfiles. Si el equipo no es tuyo, elige «{ players-forget }» en tu perfil antes de irte.
confirm-forget = ¿Olvidar a { $name } en este dispositivo?
confirm-forget-detail = Si este perfil no está también en otro dispositivo, perderá sus partidas y sus puntos para siempre. Para conservarlos, primero pide un código en «{ player }» y úsalo en otro dispositivo. No se borra nada del servidor.
confirm-forget-yes = Olvidar perfil
confirm-forget-no = Conservar perfil

## Carrying a player to another device

carry = Seguir en otro dispositivo
carry-how = Un código lleva tu nombre y tus partidas a otro dispositivo o navegador, como el de siempre si ahora estás en el de una app de chat. Dura diez minutos y sirve una sola vez. Este dispositivo también sigue funcionando.
carry-get-code = Pedir un código
carry-get-new-code = Pedir otro código
carry-secret = Quien tenga este código o su enlace podrá hacerse pasar por ti.
carry-secret-detail = No se lo muestres a nadie. En el otro dispositivo, escanéalo, abre el enlace o escríbelo en «{ player }».
carry-time-left = Sirve una sola vez. Tienes { $time } para usarlo.
carry-link = Tu enlace privado
carry-copy = Copiar enlace privado
carry-qr-code = Tu enlace privado en código QR
carry-local-only = Este enlace solo funciona en los navegadores de este equipo.
carry-expired = A ese código se le acabó el tiempo.
carry-spent = Ese código ya se usó, o lo reemplazó uno más nuevo.
code-from-player = En el dispositivo que tiene tus partidas, abre «{ player }» y pide un código.
code-from-room = Cada lugar es del navegador que lo ocupó. Abre allí esta sala, elige «{ carry }» y escribe el código aquí.
code-field = Código o enlace
code-use = Usar código
code-missing = Escribe el código que muestra tu otro dispositivo.
code-malformed = Eso no es un código. Un código tiene diez letras y números, como 7K2M9-QX4TD.
code-own = Ese código se creó aquí. Úsalo en tu otro dispositivo.
code-was-own = Aquí ya eres { $name }.
code-redeemed = Ahora también eres { $name } aquí.
bring = ¿Traer tu perfil a este dispositivo?
bring-detail = Con este enlace usarás el perfil de quien lo creó, con su nombre y sus partidas.
bring-keeps-player = El perfil que está aquí ahora también se queda en este dispositivo.
bring-warning = Sigue solo si lo creaste tú, o si llegaste aquí al iniciar sesión.
bring-warning-detail = Si te lo envió otra persona, podría ver tus próximas partidas y jugar en tu lugar.
bring-yes = Sí, este enlace es mío
bring-useless = Este enlace no sirve aquí

## Rules and tips. A `picture` describes a board to someone who cannot see it.

rules = Reglas y consejos
rules-how-to-play = Cómo jugar
rules-how-to-win = Cómo ganar
rules-mistakes = Errores comunes
rules-variations = Otras formas de jugar
rules-variations-detail = Elige una al empezar una partida, haz un tablero a tu medida o deja que empiece quien pierde. Una línea más larga también gana. Con tres fichas, hay empate cuando sale el mismo tablero por tercera vez. El entrenador da pistas contra la máquina y en «{ shared }», y puede repasar cualquier partida terminada.
lesson-line = Haz una línea
    .text = Por turnos, cada quien pone su ficha en una casilla vacía. Ganas con tres tuyas en horizontal, en vertical o en diagonal. X empieza la primera partida, y después se empieza por turnos.
    .picture = X tiene la diagonal que sale de arriba a la izquierda.
lesson-draw = El empate
    .text = Si el tablero se llena y nadie tiene una línea, es un empate. Una línea hecha en la última casilla también gana.
    .picture = Un tablero lleno, sin ninguna línea.
lesson-center = Empieza en el centro o en una esquina
    .text = Por el centro pasan cuatro líneas; por una esquina, tres; y por un borde, solo dos. El centro es el comienzo más fácil. Una esquina tiende más trampas, y por eso el entrenador empieza ahí.
    .picture = X tiene el centro, y O una esquina.
lesson-win-first = Gana antes de bloquear
    .text = En cada turno, busca una línea tuya que puedas terminar. Solo si no hay ninguna, busca una que bloquear. Aquí X puede ignorar la amenaza de O y ganar.
    .picture = X tiene dos en la fila de arriba, y O dos en la del medio. X gana con la casilla de arriba a la derecha.
lesson-fork = Haz una doble amenaza
    .text = Una sola amenaza se bloquea. Una doble amenaza gana, porque son dos a la vez y solo se puede parar una. Aquí X amenaza la columna izquierda y la fila de abajo.
    .picture = X tiene tres esquinas. O tiene el centro y la esquina de arriba a la derecha.
lesson-perfect = Sin errores, hay empate
    .text = Si nadie se equivoca, todas las partidas terminan en empate. Así que nunca tienes por qué perder, y solo ganas si le das a tu rival ocasiones de equivocarse.
    .picture = Un tablero lleno, sin ninguna línea.
lesson-gravity = Suelta tu marca en una columna
    .text = Elige una columna. Tu marca cae hasta el fondo o queda encima de otra. Ganas con cuatro tuyas en horizontal, en vertical o en diagonal. Cuidado: cada marca le da al otro lado un lugar donde caer.
    .picture = Las marcas están apiladas desde el fondo. X tiene cuatro en diagonal.
lesson-ultimate-send = Tu casilla manda al otro lado
    .text = Hay nueve tableros pequeños. La casilla que eliges en uno dice qué tablero sigue. Aquí X jugó en una casilla de arriba a la derecha, así que O debe jugar en el tablero de arriba a la derecha. Si ya está ganado o lleno, O puede jugar en cualquiera que siga abierto.
    .picture = X tiene la casilla de arriba a la derecha del tablero del centro. El tablero de arriba a la derecha está iluminado.
lesson-ultimate-win = Gana tres tableros en línea
    .text = Tres en raya ganan un tablero pequeño, y lo cierran. Tres tableros pequeños en línea ganan la partida. Si se cierran todos y nadie tiene una línea, hay empate.
    .picture = X ganó los tres tableros pequeños de una diagonal, y O ganó otros dos.
lesson-vanish = Solo quedan tres marcas
    .text = Tu cuarta marca borra la más antigua. Se ve tenue, para que lo sepas antes. Se borra antes de que cuente la línea: aquí, la esquina de abajo a la derecha no le daría la victoria a X. Gana quien hace tres en raya, y la misma posición tres veces es empate.
    .picture = X tiene el centro, el borde de abajo y la esquina de arriba a la izquierda, que está tenue.
slip-no-block = Olvidarte de bloquear.
    .text = Antes de hacer un plan, mira qué amenaza la última jugada.
slip-no-win = Bloquear cuando puedes ganar.
    .text = Una línea completa termina la partida, haya lo que haya en el tablero.
slip-edge = Empezar en un borde.
    .text = No tienes por qué perder, pero por ahí pasan menos líneas.
slip-corner-reply = No ocupar el centro si tu rival empieza en una esquina.
    .text = Cualquier otra respuesta pierde si tu rival juega bien.
slip-center-reply = Responder al centro con un borde.
    .text = Solo una esquina salva el empate.
slip-opposite-corners = Ocupar una esquina entre dos esquinas opuestas.
    .text = Si tienes el centro, juega en un borde: tu amenaza obliga a tu rival a bloquear antes de poder hacer dos suyas.
about-links = Jugar con un enlace
    .text = Juega cuando quieras: el título de la pestaña te dice cuándo te toca. Puedes rendirte en cualquier momento, y la revancha empieza cuando tu rival y tú la quieren. Si tu rival tarda demasiado en volver, se acaba una cuenta regresiva y puedes pedir la victoria.
about-strangers = Jugar con alguien nuevo
    .text = Juegas con alguien que eligió lo mismo que tú: el juego, el reloj y si es por puntos o no. Antes de tu primera jugada puedes anular la partida, y no cuenta para nadie. También se anula si alguien tarda más de 30 segundos en hacer su primera jugada. Con reloj, puedes pedir la victoria si tu rival se va durante un minuto en su turno.
about-clocks = Relojes
    .text = Una invitación o una partida con alguien nuevo puede tener reloj. Con 3 min + 2, cada quien tiene tres minutos y suma dos segundos con cada jugada. Tu reloj corre en tus turnos, una vez que tu rival y tú han jugado. Si se acaba tu tiempo, pierdes, o empatas si tu rival ya no puede hacer ninguna línea. Si el servidor hace una pausa, recuperas ese tiempo.
about-draws = Pedir empate
    .text = Una vez que tu rival y tú han jugado, cualquiera puede pedir empate, le toque o no. Si lo pides, no puedes echarte atrás: vale hasta que tu rival acepte, lo rechace o juegue. Puedes pedirlo tres veces entre una jugada y la siguiente.
about-ratings = Puntos
    .text = Empiezas con 1500 puntos, que cambian con cada partida por puntos contra alguien nuevo. No cambian con las revanchas, ni si la partida termina antes de que tu rival y tú hayan jugado. Cada tipo de tablero tiene sus propios puntos, sin importar el reloj. { rating-provisional }

## The moderators' console. Its readers are grown-ups who need not know computers.
console-title = Moderación
console-sign-in = Entrar
console-sign-in-detail = Escribe la clave que te dio quien administra este sitio. Esta pestaña la guarda hasta que salgas o la cierres.
console-key = Tu clave
console-key-wrong = Esa no es una clave de moderación. Mira si está completa, sin nada de más.
console-sign-out = Salir
console-players = Perfiles
console-rooms = Salas
console-actions = Lo que hizo la moderación
console-player = Perfil
console-room = Sala
console-find-player = Parte de un nombre o apodo
console-find-room = Parte del nombre de quien juega, o el enlace de la sala
console-search = Buscar
console-more = Mostrar más
console-nothing = No se encontró nada.
console-done = Hecho.
console-sure = ¿Seguro?
console-name = Nombre
console-alias = Apodo
console-external-id = Id en tu sitio
console-id = Id
console-made = Creación
console-seen = Última visita
console-now = Ahora
console-unnamed = (sin nombre)
console-new-name = Nombre nuevo
console-lock = Bloquear el nombre
console-lock-detail = La persona no puede cambiarlo ni escribir otro para una partida.
console-name-locked = El nombre está bloqueado.
console-rename = Cambiar el nombre
console-suspension = Suspensión
console-how-long = Por cuánto tiempo
console-days =
    { $count ->
        [0] Para siempre
        [one] Un día
       *[other] { $count } días
    }
console-reason = Motivo
console-reason-detail = El resto de la moderación ve el motivo, y la persona también si descarga sus datos.
console-suspend = Suspender
console-suspended-until = Suspensión hasta el { $time }.
console-suspended-for-good = Suspensión para siempre.
console-lift = Quitar la suspensión
console-access = Dispositivos y datos
console-recover = Crear un código para volver
console-recover-detail = Dáselo solo a esta persona, que lo escribe en «{ player }». Sirve una vez, hasta el { $time }.
console-recover-needs-key = Solo la clave de API del sitio puede crear un código para quien perdió su dispositivo.
console-revoke = Cerrar todas las sesiones
console-revoke-warning = Todos los dispositivos pierden este perfil. Quien no tiene cuenta solo puede volver con un código nuevo.
console-delete = Borrar el perfil
console-delete-warning = No se puede deshacer. Sus partidas terminan, y se borran su nombre y sus puntos.
console-step-in = Intervenir
console-give-game = Dar la partida a { $name }
console-call-draw = Declarar empate
console-end-game-warning = La partida termina enseguida, y no se puede deshacer.
console-close-warning = Nadie podrá volver a jugar en esta sala. Una partida en marcha no cuenta para nadie.
console-events = Lo que pasó, lo último primero
console-event =
    { $kind ->
        [roomCreated] Se creó la sala.
        [playerJoined] { $mark } entró.
        [gameStarted] Empezó la partida { $number }.
        [moveMade] { $mark } jugó.
        [gameEnded] Terminó la partida { $number }.
        [drawOffered] { $mark } pidió empate.
        [drawDeclined] { $mark } rechazó el empate.
        [rematchOffered] { $mark } quiso otra partida.
        [rematchDeclined] { $mark } rechazó otra partida.
        [rematchWithdrawn] { $mark } retiró su oferta.
        [playerRenamed] Cambió el nombre de { $mark }.
        [playerDeleted] Se borró el perfil de { $mark }.
        [roomClosed] La sala se cerró.
       *[other] Se ajustaron los relojes.
    }
console-action =
    { $kind ->
        [ACTION_KIND_RENAME_PLAYER] El nombre { $name } cambió a { $newName }
        [ACTION_KIND_SUSPEND_PLAYER] Se suspendió a { $name }
        [ACTION_KIND_LIFT_SUSPENSION] Se quitó la suspensión de { $name }
        [ACTION_KIND_REVOKE_TOKENS] Se cerraron todas las sesiones de { $name }
        [ACTION_KIND_RECOVER_PLAYER] Se creó un código para { $name }
        [ACTION_KIND_DELETE_PLAYER] Se borró un perfil
        [ACTION_KIND_END_GAME] Se terminó una partida de la sala { $room }
       *[ACTION_KIND_FORCE_CLOSE_ROOM] Se cerró la sala { $room }
    }
console-ruling =
    { $mark ->
        [none] Fue empate.
       *[other] Ganó { $mark }.
    }
console-by = Por { $actor }

## The coach. On the 3 by 3 board $square and $from are 0 to 8, row by row. On another they are
## `far`, and $row and $column tell the place. With gravity $square is `column`. $from is `none` for a mark that is put down.

phrase-at =
    { $square ->
        [0] en la esquina de arriba a la izquierda
        [1] en el borde de arriba
        [2] en la esquina de arriba a la derecha
        [3] en el borde izquierdo
        [4] en el centro
        [5] en el borde derecho
        [6] en la esquina de abajo a la izquierda
        [7] en el borde de abajo
        [8] en la esquina de abajo a la derecha
        [column] en la columna { $column }
       *[far] en la { place }
    }
phrase-to =
    { $square ->
        [0] hasta la esquina de arriba a la izquierda
        [1] hasta el borde de arriba
        [2] hasta la esquina de arriba a la derecha
        [3] hasta el borde izquierdo
        [4] hasta el centro
        [5] hasta el borde derecho
        [6] hasta la esquina de abajo a la izquierda
        [7] hasta el borde de abajo
        [8] hasta la esquina de abajo a la derecha
       *[far] hasta la { place }
    }
phrase-from =
    { $from ->
        [0] desde la esquina de arriba a la izquierda
        [1] desde el borde de arriba
        [2] desde la esquina de arriba a la derecha
        [3] desde el borde izquierdo
        [4] desde el centro
        [5] desde el borde derecho
        [6] desde la esquina de abajo a la izquierda
        [7] desde el borde de abajo
       *[8] desde la esquina de abajo a la derecha
    }
phrase-move =
    { $from ->
        [none] jugando { phrase-at }
       *[other] moviendo { phrase-from } { phrase-to }
    }
phrase-line =
    { $line ->
        [3] tres en raya
        [4] cuatro en raya
        [5] cinco en raya
        [boards] tres tableros en raya
       *[other] { $line } en raya
    }

coach-play =
    { $from ->
        [none] Juega { phrase-at }.
       *[other] Mueve { phrase-from } { phrase-to }.
    }
coach-because-wins = ¡Así haces { phrase-line } y ganas!
coach-because-delays = Así bloqueas a { $they } por ahora, aunque { $they } aún puede ganar si juega bien.
coach-because-hopes = { $they } tiene una forma segura de ganar, pero quizá no la vea, así que sigue jugando.
coach-because-repeats = Así se repite la misma posición por tercera vez, y eso es empate.
coach-because-forks = Así tienes dos formas de hacer { phrase-line }, y { $they } solo puede bloquear una.
coach-because-blocks = Así bloqueas a { $they }, que está a punto de hacer { phrase-line }.
coach-because-forces-win = Desde ahí puedes ganar, haga lo que haga { $they }.
coach-because-blocks-fork = Así evitas que { $they } tenga dos formas de ganar a la vez.
coach-because-only-safe = Con cualquier otra jugada, { $they } puede ganar.
coach-because-threatens = Así quedas a una jugada de hacer { phrase-line }, y { $they } tiene que bloquear.
coach-because-last = Es la única jugada que queda.
coach-because-center = En el centro hay más espacio para hacer líneas.
coach-because-corner = Por una esquina pasan tres líneas, así que es buena para preparar emboscadas.
coach-because-safe = Así estás a salvo: { $they } no tiene una forma segura de ganar.
coach-because-builds = Parece la mejor forma de hacer crecer tus líneas y estorbar a { $they }.

coach-missed-win = { $mover } podía haber hecho { phrase-line } de una vez, { phrase-move }.
coach-win-beats-block = Ganar es mejor que bloquear.
coach-missed-block = Ahora { $they } puede hacer { phrase-line } { phrase-at }.
coach-missed-fork = { $mover } no vio una doble amenaza: { phrase-move } tenía dos formas de hacer { phrase-line }, y { $they } solo podía bloquear una.
coach-allowed-fork = Ahora { $they } puede tener dos formas de ganar a la vez, { phrase-move }.
coach-edge-opening = Por un borde solo pasan dos líneas, así que es un comienzo flojo.
coach-still-a-draw = Sin errores sigue siendo empate, pero se consigue más { phrase-move }.
coach-now-lost = Ahora { $they } tiene una forma segura de ganar.
coach-now-drawn = Ahora { $they } puede salvar el empate.
coach-could-have-won = { $mover } podía haber ganado { phrase-move }.
coach-could-have-drawn = { $mover } podía haberse salvado { phrase-move }.
coach-could-have-stopped = { $mover } podía haberlo evitado { phrase-move }.
coach-could-have-delayed = La partida ya estaba perdida: { phrase-move } solo se habría retrasado eso.
coach-better-defence = { $mover } tenía una defensa mejor, { phrase-move }: el entrenador no ve una victoria segura contra ella.
coach-opens-above = Esa marca deja que { $they } juegue encima.
coach-opens-board = Eso deja que { $they } juegue en el tablero pequeño que necesita.
coach-opens-square = Eso libera una casilla que { $they } necesita.
coach-wins = { $mover } hace { phrase-line } y gana.
coach-forks = ¡Doble amenaza! { $mover } tiene dos formas de hacer { phrase-line }.
coach-forces-win = Desde aquí, { $mover } tiene una forma segura de ganar.
coach-blocks = { $mover } bloquea la línea de { $they }.
coach-blocks-in-vain = { $mover } bloquea la línea de { $they }, pero { $they } aún tiene una forma segura de ganar.
coach-already-lost = Con cualquier jugada, { $they } tenía una forma segura de ganar.
coach-had-a-win = { $mover } tenía una forma segura de ganar, que empezaba { phrase-move }.

## Notices on a device: a title, and a line about the game with $name

push-title-turn = Te toca
push-title-match = Tienes un encuentro
push-title-hurry = Se te acaba el tiempo
push-title-claim = Puedes pedir la victoria
push-title-rematch = ¿Revancha?
push-title-over = Fin de la partida
push-title-other = { -site }
push-joined = { $name } entró en tu partida.
push-begun = Empezó una partida con { $name }.
push-moved = { $name } ya jugó.
push-claim-near = Juega pronto, o { $name } podrá pedir la victoria.
push-clock-low = Te queda poco tiempo en tu partida con { $name }.
push-claim-open = { $name } no jugó a tiempo.
push-won = Le ganaste a { $name }.
push-won-by-deletion = El perfil de tu rival se borró, así que ganaste.
push-lost = Ganó { $name }.
push-drew = Empataste con { $name }.
push-unfinished = Tu partida con { $name } quedó sin terminar.
push-rematch = Tu rival quiere jugar otra vez.
push-other = Hay novedades en tu partida con { $name }.

## What a chat app shows of a link. $game and $clock are from board-name and clock-name.

preview-home = Tres en raya con amigos, a tu ritmo, o contra la máquina.
preview-unknown = Una partida de tres en raya.
preview-invite =
    { $board ->
        [on-3x3-3] { $name } te invita a jugar tres en raya
       *[other] { $name } te invita a jugar: { $game }
    }
preview-alone = Partida de { $name }
preview-game = Juego: { $game }.
preview-timed-game = Juego: { $game }. Reloj: { $clock }.
preview-join = Elige un personaje y juega. No necesitas una cuenta.
preview-watch = Mira esta partida.
preview-full = Los dos lugares están ocupados.
preview-closed = Esta sala está cerrada. Mira cómo fueron sus partidas.

## Errors. Those about tokens and malformed requests are read by programmers.

error-try-again =
    { $unit ->
        [hours]
            { $count ->
                [one] Inténtalo otra vez en una hora.
               *[other] Inténtalo otra vez en { $count } horas.
            }
        [minutes]
            { $count ->
                [one] Inténtalo otra vez en un minuto.
               *[other] Inténtalo otra vez en { $count } minutos.
            }
        [seconds]
            { $count ->
                [one] Inténtalo otra vez en un segundo.
               *[other] Inténtalo otra vez en { $count } segundos.
            }
       *[moment] Inténtalo otra vez en un momento.
    }
phrase-too-many =
    { $limit ->
        [connections] demasiadas conexiones
        [pages] demasiadas páginas
        [unread_replies] demasiadas respuestas sin leer
        [open_streams] demasiados flujos abiertos
        [new_players] demasiados perfiles nuevos
        [device_codes] demasiados códigos de dispositivo
        [wrong_keys] demasiadas claves incorrectas
        [new_rooms] demasiadas salas nuevas
        [player_changes] demasiados cambios de perfil
        [costly_requests] demasiadas solicitudes pesadas
        [requests_for_analysis] demasiadas solicitudes de análisis
        [exports] demasiadas descargas de datos
       *[requests] demasiadas solicitudes
    }
error-too-many-from-player = Hay { phrase-too-many } de tu parte.
error-too-many-from-network = Hay { phrase-too-many } desde tu red.
error-name-too-long = Un nombre puede tener como máximo { $max } caracteres.
error-name-too-large = Un nombre puede ocupar como máximo { $max } bytes. Usa menos emojis o tildes.
error-no-such-character = Ese personaje no existe. Elige entre: { $choices }.
error-no-such-opponent = Ese rival no existe. Elige entre: { $choices }.
error-too-many-rooms =
    { $max ->
        [one] Ya tienes 1 sala abierta. Ciérrala primero.
       *[other] Ya tienes { $max } salas abiertas. Cierra una primero.
    }
error-too-many-spectators =
    { $max ->
        [0] Aquí no se pueden mirar partidas.
        [one] El único lugar para mirar está ocupado. Inténtalo más tarde.
       *[other] Los { $max } lugares para mirar están ocupados. Inténtalo más tarde.
    }
error-side = Cada lado del tablero debe tener de { $min } a { $max } casillas.
error-line-length = La línea debe ser de { $min } o más, y caber en el tablero.
error-board-malformed = Un tablero necesita una X, una O o un punto (.) por cada una de sus { $count } casillas.
error-board-impossible = Con esas fichas en el tablero, no puede tocarle a { $mark }.
error-too-many-pieces =
    { $max ->
        [one] Cada quien tiene solo 1 ficha.
       *[other] Cada quien tiene solo { $max } fichas.
    }
error-move-unplayable = No se puede hacer la jugada { $number }.
error-request-id-too-long = El id de una solicitud puede ocupar como máximo { $max } bytes.
error-pool-too-long = El nombre de un grupo puede ocupar como máximo { $max } bytes.
error-link-base = La base del enlace debe ser una dirección web de { $max } bytes como máximo.
error-request-too-large = La solicitud ocupa más de { $max } KiB.
error-request-malformed = La solicitud está mal formada: { $detail }.
error-command-malformed = Un comando está mal formado: { $detail }.
error-json = El JSON de la solicitud está mal formado: { $detail }.
error-unknown-field = La solicitud tiene un campo desconocido: "{ $field }".
error-nearest-field = El campo conocido más parecido es "{ $nearest }".
error-duration-text = Escribe `{ $field }` en segundos, como "3600s".
error-no-fields = Ahí no admite ninguno.
error-room-incomplete = La sala necesita { $detail }.
error-id-token =
    { $fault ->
        [unsigned] Ese token de ID no está firmado con una clave privada.
        [forged] Ese token de ID no está firmado por el proveedor.
        [expired] Ese token de ID expiró.
        [early] Ese token de ID aún no es válido.
        [issuer] Ese token de ID es de otro proveedor.
        [audience] Ese token de ID es para otra aplicación.
        [party] Ese token de ID se emitió a otra aplicación.
        [incomplete] Ese token de ID está incompleto.
        [subject] Ese token de ID no indica ninguna cuenta.
       *[malformed] Ese token de ID está mal formado.
    }
error-not-seated = Solo pueden hacer eso quienes juegan en la sala.
error-stale = La partida ya avanzó. Mira otra vez.
error-room-closed = Esta sala está cerrada.
error-room-full = Los dos lugares están ocupados.
error-character-taken = Tu rival ya tiene ese personaje. Elige otro.
error-game-not-started = La partida empieza cuando entre tu rival.
error-game-over = La partida ya terminó.
error-game-in-progress = Primero termina esta partida o ríndete.
error-not-your-turn = No te toca.
error-claim-not-allowed = Solo puedes pedir la victoria mientras esperas a que juegue otra persona.
error-claim-too-early = Tu rival aún tiene tiempo para jugar.
error-too-many-offers = Ya lo pediste tres veces. Ahora decide tu rival.
error-catching-up = El servidor se está poniendo al día tras una pausa. Inténtalo otra vez en un momento.
error-off-board = Elige una casilla del tablero.
error-square-taken = Esa casilla está ocupada.
error-must-move-piece = Todas tus fichas están en el tablero. Elige una para moverla.
error-must-place-piece = Ahora no puedes mover una ficha. Pon una nueva.
error-not-own-piece = Solo puedes mover tus fichas.
error-not-oldest = Solo puede borrarse tu marca más antigua.
error-not-lowest = La marca cae hasta la casilla libre más baja de su columna.
error-other-small-board = La última jugada te manda a otro tablero pequeño.
error-closed-small-board = Ese tablero pequeño ya está ganado.
error-too-far = Una ficha se mueve un paso, por una línea.
error-board-floating = Con gravedad, ninguna marca puede tener una casilla libre debajo.
error-board-needs-moves = Este tablero no basta por sí solo. Da al menos { $count } de las últimas jugadas en recent_moves.
error-board-other-moves = Las jugadas recientes no llevan a este tablero. Da primero las más antiguas.
error-board-over = La partida de ese tablero ya terminó.
error-name-disturbs = Un nombre no puede tener caracteres de control ni cambiar la dirección del texto.
error-name-invisible = Un nombre necesita al menos un carácter visible.
error-some-sizes = Indica el ancho, el alto y el largo de la línea, o ninguno.
error-unknown-movement = Este servidor no conoce esa forma de mover las fichas.
error-unknown-starter = Este servidor no conoce esa forma de elegir quién empieza.
error-movement-without-pieces = Las fichas solo se mueven cuando cada quien tiene tres.
error-mixed-rules = Elige solo uno entre pieces, gravity y ultimate.
error-ultimate-board = El Definitivo se juega en 9 por 9, con líneas de 3. Omite los tamaños.
error-pieces-board = Con tres fichas se juega en el tablero de 3 por 3.
error-pieces = Cada quien tiene tres fichas, o no hay límite.
error-clock-initial = Un reloj empieza con un tiempo de entre 1 segundo y 1 día.
error-clock-increment = Un reloj suma entre 0 y 1 hora con cada jugada.
error-clock-mode = Los relojes son solo para partidas entre dos personas.
error-no-turn = Indica a quién le toca.
error-no-such-room = Esa sala no existe. Mira si el enlace está completo.
error-several-rooms = Ahí hay enlaces a varias salas. Indica solo uno.
error-no-such-code = Ese código está mal, ya se usó o es muy viejo. Pide uno nuevo en tu otro dispositivo.
error-page-size = El tamaño de página no puede ser negativo.
error-page-token = Ese token de página no es de esta lista.
error-stopping = El servidor se está deteniendo. Inténtalo otra vez en un momento.
error-part-down = Una parte del servidor no responde. Inténtalo otra vez en un momento.
error-storage = El servidor no puede usar su almacenamiento ahora. Inténtalo otra vez en un momento.
error-room-damaged = Los datos de esta sala están dañados, así que no se puede abrir. Las otras salas sí funcionan.
error-overload = El servidor está demasiado ocupado para empezar algo nuevo.
error-room-busy = La sala está demasiado ocupada ahora. Inténtalo otra vez.
error-computer-busy = La máquina tiene demasiado en qué pensar. Inténtalo otra vez en un momento.
error-stream-behind = Este flujo no se puede mantener al día. Ábrelo otra vez.
error-answer-cut = La respuesta se cortó. Inténtalo otra vez.
error-search-interrupted = La búsqueda se interrumpió. Inténtalo otra vez en un momento.
error-search-replaced = Ahora estás buscando en otro lado.
error-search-banned = Dejaste varias partidas antes de que empezaran, y eso hace esperar a los demás.
error-pool-rated = Una búsqueda en un grupo con nombre no puede ser por puntos.
error-token-needed = Esta llamada necesita el token de un perfil.
error-token-missing = Esta llamada necesita un perfil. Obtén un token con CreateGuest y envíalo como `authorization: Bearer TOKEN`.
error-token-scheme = Envía el token como `authorization: Bearer TOKEN`.
error-token-unchecked = El servidor no puede comprobar tokens ahora. Inténtalo otra vez en un momento.
error-token-foreign = Ese token no es de este servidor.
error-unknown-player = Este servidor no reconoce ese perfil.
error-player-deleted = Ese perfil se borró.
error-token-revoked = Se cerró tu sesión en este aparato.
error-token-expired = Tu sesión caducó. Vuelve a entrar.
error-token-only-plays = Esta sesión solo sirve para jugar. Pregunta en el sitio por el que entraste.
error-suspended = Este perfil está suspendido.
error-key-wrong = Esa clave o ese token no es de este servidor.
error-key-missing = Esta llamada necesita una clave. Envíala como `authorization: Bearer KEY`.
error-key-only-moderates = Una clave de moderación no puede hacer esta llamada.
error-no-such-player = Ese perfil no existe.
error-no-such-player-in = El perfil indicado en `{ $field }` no existe.
error-not-a-player-id = Eso no es el id de un perfil. Pon `ext:` delante de un id tuyo.
error-own-results = Cada persona solo puede ver sus propios resultados.
error-name-blocked = Ese nombre no se puede usar aquí. Elige otro.
error-name-locked = Tu nombre está fijado y no se puede cambiar aquí.
error-series-in-progress = La serie todavía no terminó.
error-series = Una serie necesita de 1 a { $wins } victorias, y desde ese número hasta { $games } partidas.
error-match-same-player = Un encuentro necesita dos perfiles distintos.
error-turn-limit = El límite por turno debe ser de 10 segundos a 7 días.
error-ttl = El `ttl` de un token debe ser mayor que cero y de 366 días como máximo.
error-too-many-items = `{ $field }` puede tener como máximo { $max } elementos.
error-too-many-bytes = `{ $field }` puede ocupar como máximo { $max } bytes.
error-external-id = `{ $field }` debe ocupar de 1 a 256 bytes, sin caracteres de control.
error-subject-taken = Ese `{ $field }` es de otro perfil.
error-no-provider = `{ $field }` necesita un servidor con --oidc-issuer.
error-time = `{ $field }` no es una fecha válida.
error-time-past = El final de una suspensión debe estar en el futuro.
error-reason = Un motivo puede ocupar como máximo { $max } bytes, sin caracteres de control.
error-cursor-stale = El servidor se restauró desde una copia anterior a ese cursor. Empieza de nuevo sin cursor.
error-sign-in-unchecked = Ahora no se puede comprobar ese inicio de sesión.
error-name-and-clear = Indica un nombre o quítalo, pero no las dos cosas.
error-first-mark = Quien empieza debe ser X u O.
error-version = Una versión no puede ser negativa.
error-push-keys = Esas no son las claves de una suscripción.
error-endpoint-malformed = El endpoint no es una URL.
error-endpoint-too-long = El endpoint es demasiado largo.
error-endpoint-private = El endpoint debe ser una dirección https pública.
error-command-id = Un comando necesita un id distinto de 0.
error-command-unknown = Este servidor no tiene ese comando.
error-command-fields = Un comando tiene demasiados campos.
error-connect-version = Connect-Protocol-Version debe ser 1.
error-connect-timeout = Connect-Timeout-Ms debe ser un número de diez dígitos como máximo.
error-base64 = El mensaje no está en base64 apto para URL.
error-base64-body = El cuerpo de la solicitud no está en base64.
error-gzip = La solicitud dice ser gzip, pero no lo es.
error-not-one-message = Una solicitud debe ser exactamente un mensaje, tras su prefijo de cinco bytes.
error-body-cut = El cuerpo de la solicitud está cortado o mal formado.
error-think-time = El tiempo para pensar no puede ser negativo.
error-mark = Una ficha es X u O.
error-draw-needs-two = Solo dos personas pueden acordar un empate.
error-resign-other = No puedes rendirte por tu rival.
error-move-number = Los números de jugada empiezan en 1.
error-move-number-alone = Un número de jugada necesita un número de partida.
error-game-number = Los números de partida empiezan en 1.
error-wait = Una espera no puede ser negativa.
