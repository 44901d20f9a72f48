### Brazilian Portuguese. This translation is a language model's, and has not been checked by a
### native speaker. The notes for translators are in en.ftl.

language-name = Português (Brasil)

## Everywhere

cancel = Cancelar
close = Fechar
got-it = Entendi
no-thanks = Não, valeu
try-again = Tentar de novo
loading = Carregando…
you = Você
start-a-game = Começar um jogo
start-a-new-game = Começar outro jogo
language = Idioma
nav = Principal
nav-games = Jogos
nav-rules = Regras
nav-news = { $count } com novidade
badge-playing = Jogando como { $name }
badge-nobody = Ninguém está jogando ainda
badge-not-you = Não é você?
badge-choose = Escolha um perfil

## In the tab's title

news-match = Achamos alguém
news-turn = Sua vez
news-draw = Empate?
news-rematch = Revanche?
news-over = Fim de jogo

## The connection, and trouble

connection-lost = Reconectando…
connection-waiting = Esperando o servidor…
connection-paused = O servidor pediu uma pausa. Vamos tentar de novo em até { $seconds }s…
failure-unreachable = Não deu para falar com o servidor.
failure-trace = Se pedir ajuda, informe este código: { $id }
failure-unknown = Algo deu errado. Recarregar a página pode ajudar.
trouble = Não deu certo
trouble-wait = Espere um pouco
trouble-retrying = Esta página continua tentando sozinha.
trouble-no-page = Essa página não existe
trouble-no-room = Essa sala não existe
trouble-no-room-detail = Veja se o link está inteiro. Uma sala particular só abre para quem joga nela.
trouble-damaged = Não dá para abrir esta sala
trouble-check-link = Veja se o link está inteiro, ou comece seu próprio jogo.
warning-deleted = Seu perfil foi apagado, e este aparelho já se esqueceu dele. Você pode continuar jogando com um perfil novo.
warning-refused = Este servidor não reconhece mais você, então não dá para abrir seus jogos antigos. Talvez seu perfil tenha sido apagado em outro aparelho. Ele fica guardado aqui, caso o servidor volte a reconhecê-lo. Você pode continuar jogando com um perfil novo.
warning-forgetful = Este navegador não consegue se lembrar de você. Dá para jogar, mas você pode perder seu lugar se sair ou recarregar a página. Para não perder, escolha “{ carry }” na sala e abra o link no navegador que você sempre usa.
warning-went-back = O servidor voltou para uma cópia mais antiga dos jogos, então as últimas jogadas foram desfeitas.
warning-seat-taken = Outra pessoa pegou o lugar primeiro. Você pode assistir.
storage-may-be-erased = Este navegador pode esquecer você depois de uma semana sem visitas. Para não perder seus jogos, veja { $page }.
storage-how-to-keep = Este navegador pode esquecer você depois de uma semana sem visitas. Para não perder seu perfil, escolha Adicionar à Tela de Início no menu Compartilhar. Depois pegue um código aqui e digite lá.

## The page before the app has loaded

page-loading = Carregando… Se nada acontecer, recarregue a página.
page-needs-script = { -site } precisa de JavaScript.
page-failed = { -site } não carregou
page-failed-detail = O servidor pode estar ocupado, ou a conexão caiu. Seus jogos estão guardados. Esta página continua tentando sozinha.

## Home

home-title = Jogo da velha.
home-title-call = Sua vez.
home-tagline = Três em linha com amigos, com desconhecidos ou com o computador. Sem conta e sem pressa.
home-all-games = Ver todos ({ $count })
home-friend = Jogar com amigos
home-invite = Mande um link e jogue no seu ritmo.
home-shared = Uma pessoa de cada vez, neste aparelho.
home-quick-match = Jogo rápido
home-stranger = Encontre quem também está procurando um jogo.
home-leaderboard = Veja quem lidera nos jogos valendo pontos.
home-computer = Jogar com o computador
home-devices = Em qualquer aparelho
home-player = Escolha seu nome, leve seus jogos para outro aparelho, baixe ou apague tudo.
opponent-level =
    { $level ->
        [easy] Fácil
        [hard] Difícil
       *[medium] Médio
    }
opponent-description =
    { $id ->
        [scribble] Joga só por diversão, nunca pensa em bloquear e deixa passar quase toda vitória.
        [nino] Quase sempre vence quando pode e bloqueia você, mas nunca vê um ataque duplo chegando.
       *[granny-quelonia] Nunca erra no 3×3, no 4×4 nem com três peças, e adora uma armadilha. Em tabuleiros maiores é forte, mas pode perder.
    }

## Kinds of game. $line is how many in a row win. $unit is hours, minutes or seconds.

phrase-size = { $width }{ "\u00a0" }×{ "\u00a0" }{ $height }
phrase-time =
    { $count }{ "\u00a0" }{ $unit ->
        [hours] h
        [minutes] min
       *[seconds] s
    }
phrase-pieces =
    { $count ->
        [1] 1 peça
       *[other] { $count } peças
    }
board-name =
    { $board ->
        [on-3x3-3] Clássico
        [on-7x6-4] Quatro em linha
        [on-15x15-5] Cinco em linha
        [on-3x3-3-3-free] Três peças, movimento livre
        [on-3x3-3-3-step] Três peças, um passo
        [on-7x6-4-gravity] Quatro em linha, caindo
        [on-9x9-3-ultimate] Supremo
        [on-3x3-3-3-vanish] Marcas que somem
       *[other]
            { $kind ->
                [gravity] { $line } em linha, caindo, no { phrase-size }
               *[other] { $line } em linha no { phrase-size }
            }
    }
game-how = Faça uma linha de { $line } num tabuleiro { phrase-size }.
game-how-anywhere = Coloque { phrase-pieces }. Depois é só mover para qualquer casa vazia. Três em linha vence.
game-how-one-step = Coloque { phrase-pieces }. Depois é só mover um passo por vez, seguindo uma linha. Três em linha vence.
game-how-gravity = As marcas caem até o fundo da coluna. Faça uma linha de { $line }.
game-how-ultimate = Vença três tabuleiros pequenos em linha. Sua casa escolhe o tabuleiro pequeno em que o outro lado joga depois.
game-how-vanish = Faça três em linha. Sua quarta marca faz a mais antiga sumir.
game-loser-first = quem perde começa
game-rated = valendo pontos
clock-name = { phrase-time }{ "\u00a0" }+{ "\u00a0" }{ $gain }
clock-how =
    { $gain ->
        [0] Cada lado tem { phrase-time }. Se o seu tempo acabar, você perde.
       *[other] Cada lado tem { phrase-time } e ganha { $gain }{ "\u00a0" }s a cada jogada. Se o seu tempo acabar, você perde.
    }
clock-none = No seu ritmo
clock-none-how = Sem relógio: jogue com calma. A outra pessoa também pode demorar, e uma jogada pode levar dias.
countdown-days = { $days }d { $hours }h
countdown-hours = { $hours }h { $minutes }min
countdown-minutes = { $minutes }min { $seconds }s
countdown-seconds = { $seconds }s

## Starting a game

computer = Jogar com { $name }
invite = Convidar alguém
invite-detail = Escolha quem você é e receba um link para mandar.
invite-action = Criar convite
shared = Passe e jogue
shared-detail = Duas pessoas jogam neste aparelho, uma de cada vez.
stranger = Jogar com um desconhecido
stranger-detail = Você encontra alguém que escolheu o mesmo jogo, o mesmo relógio e a mesma opção em “{ form-rated }”.
stranger-action = Procurar oponente
join = { $name } chamou você para jogar
join-detail = Você é O. Não precisa de conta.
join-action = Entrar no jogo
join-own-invite = Foi você que criou este convite?
form-start = Começar jogo
form-character = Escolha um personagem
form-who-plays = Quem joga com { $mark }?
form-character-taken = X ficou com { $lost }, então O agora é { $got }.
form-name = Seu nome
form-name-of = Nome de { $mark }
form-optional = (opcional)
form-seen-by-link = Só quem tem o link deste jogo vê o nome.
form-seen-by-strangers = Gente que você não conhece vê este nome, então não use seu nome de verdade.
form-alias = Desconhecidos veem você como { $alias }.
form-alias-to-come = Desconhecidos veem você com um nome inventado, que você recebe ao procurar um jogo.
form-change = Mudar
form-game = Jogo
form-game-chosen = Jogo: { $chosen }
form-clock = Relógio
form-clock-chosen = Relógio: { $chosen }
form-own-size = Outro tamanho
form-gravity = As marcas caem
form-gravity-detail = Cada uma desce até o fundo da coluna.
form-width = Largura
form-height = Altura
form-line = Linha
form-sizes = Os lados têm de { $min } a { $max } casas. Linha é quantas marcas seguidas vencem.
form-width-fault = A largura tem que ser um número inteiro de { $min } a { $max }.
form-height-fault = A altura tem que ser um número inteiro de { $min } a { $max }.
form-line-fault =
    { $max ->
        [3] A linha tem que ser 3, para caber no tabuleiro.
       *[other] A linha tem que ser um número inteiro de { $min } a { $max }, para caber no tabuleiro.
    }
form-name-locked = Você joga como { $name }. Só quem cuida deste site pode mudar isso.
form-series-label = Quantos jogos
form-series-chosen = Jogos: { $chosen }
form-series =
    { $count ->
        [0] Quantos quiserem
       *[other] Até { $count } vitórias
    }
form-private = Particular
form-private-detail = Ninguém pode assistir.
form-loser-first = Quem perde começa
form-loser-first-detail = Quem perdeu começa o próximo jogo.
form-rated = Valendo pontos
form-rated-detail = Conta para o ranking, que todo mundo vê.

## Looking for a stranger

search = Procurando oponente
search-time = Tempo de busca
search-rated = O jogo vale pontos.
search-unrated = O jogo não vale pontos.
search-computer = Jogar com o computador
search-computer-detail = O computador joga no mesmo tabuleiro, sem relógio e sem valer pontos. Se você sair desta página, a busca termina.
search-widen = Ninguém ainda. Você só encontra quem escolheu o mesmo jogo, o mesmo relógio e a mesma opção em “{ form-rated }”. Mais gente escolhe isto:
search-widen-unrated = Procurar sem valer pontos
search-widen-clock = Procurar com { $clock }
search-widen-board = Procurar o Clássico
search-waking = Acordando o computador
search-waking-detail = Sua busca terminou. O jogo começa assim que o servidor responder.
search-elsewhere = Você está procurando em outro lugar
search-elsewhere-detail = Você começou uma busca em outra aba ou em outro aparelho. Só dá para fazer uma de cada vez, então esta terminou.
search-here = Procurar aqui
search-break = Uma pausa nos jogos com desconhecidos
search-break-detail =
    Seus últimos jogos com desconhecidos foram cancelados, ou você não jogou neles. Você pode procurar de novo em { $unit ->
        [days]
            { $count ->
                [1] um dia
               *[other] { $count } dias
            }
        [hours] { phrase-hours }
       *[minutes] { phrase-minutes }
    }. Até lá, jogue com o computador ou com amigos.
phrase-hours =
    { $count ->
        [1] uma hora
       *[other] { $count } horas
    }
phrase-minutes =
    { $count ->
        [1] um minuto
       *[other] { $count } minutos
    }
running = Jogo em andamento
running-spoken = Há um jogo em andamento.
running-paired = Você vai jogar com { $name }.
running-your-turn = Sua vez contra { $name }.
running-go = Ir para o jogo
running-hide = Esconder
running-finish-first = Você já tem um jogo em andamento. Termine este primeiro.

## A room

waiting = Mande este link
waiting-ended = Este convite não vale mais
waiting-who-plays = Quem aceitar primeiro joga com você.
waiting-who-plays-or-watches = Quem aceitar primeiro joga com você; as outras pessoas podem assistir.
room-private = Esta sala é particular.
room-mode =
    { $mode ->
        [ROOM_MODE_COMPUTER] contra o computador
        [ROOM_MODE_SHARED_DEVICE] no mesmo aparelho
        [ROOM_MODE_QUICK_MATCH] em jogo rápido
        [ROOM_MODE_MATCH] em duelo
       *[ROOM_MODE_INVITE] por convite
    }
waiting-no-need = Não precisa esperar aqui: a sala fica em “{ nav-games }”.
waiting-clock = O relógio só começa depois que os dois lados jogarem.
share = Compartilhar
share-link = Link desta sala
share-copy = Copiar link
share-qr-code = O link em QR code
share-local-only = Este link só funciona neste computador.
share-local-advice = Para outra pessoa entrar, inicie o servidor com { $command }, em que { $address } é o endereço de rede desta máquina.
link-copied = Link copiado.
link-selected = O link está selecionado: é só copiar.
room-full = Este jogo já tem duas pessoas
room-no-watching = Os dois lugares estão ocupados, e aqui não dá para assistir aos jogos.
room-crowded = Tem gente demais assistindo
room-crowded-detail = Todos os lugares para assistir nesta sala estão ocupados.
room-awaiting-place = Você entra assim que alguém sair.
room-own-game = Este jogo é seu?
room-seat-of-another = { $name } tem um lugar aqui e também joga neste aparelho.
room-switch = Usar esse perfil
table-more = Mais sobre este jogo
table-let-watch = Deixar outros assistirem
title-invite =
    { $who ->
        [you] Seu convite
       *[other] Convite de { $name }
    }
title-against = Contra { $name }
title-pair = { $x } contra { $o }
seat-empty = alguém
seat-deleted = Perfil apagado
seat-with-mark = { $name } ({ $mark })
seat-plays = joga com { $mark }
seat-online = Online
audience = { $count } assistindo
audience-with-you =
    { $others ->
        [0] Você está assistindo.
        [1] Você está assistindo com mais 1 pessoa.
       *[other] Você está assistindo com mais { $others } pessoas.
    }

## The board

board = Tabuleiro, { $width } por { $height }
place = fileira { $row }, coluna { $column }
square =
    { $mark ->
        [none] Vazia, { place }
       *[other] { $mark }, { place }
    }
square-winning = na linha vencedora
square-in-reach = ao alcance
square-in-won-board = num tabuleiro pequeno que { $mark } venceu
square-fading = é a próxima a sumir
square-hinted = a dica
aim = Mira
aim-left = Esquerda
aim-up = Cima
aim-down = Baixo
aim-right = Direita
aim-play = Jogar aqui
aim-closed = Aqui não
aim-taken = Ocupada
aim-at = Mirando na { place }.
piece-picked-up = Você pegou a peça. Ela pode ir para { $places }.
piece-put-back = A peça voltou para o lugar.
piece-blocked = Essa peça está presa: não tem casa vazia do lado dela.
piece-too-far = Aí é longe demais. Escolha uma casa com um pontinho.
pieces-left =
    { $count ->
        [0] Escolha uma peça e para onde ela vai.
        [1] Falta colocar 1 peça.
       *[other] Falta colocar { $count } peças.
    }
mark-fades = Sua marca apagada some quando você jogar.
mark-still-there = Essa casa fica ocupada até a marca sumir.
phrase-small-board =
    { $board ->
        [0] de cima à esquerda
        [1] de cima no meio
        [2] de cima à direita
        [3] do meio à esquerda
        [4] do centro
        [5] do meio à direita
        [6] de baixo à esquerda
        [7] de baixo no meio
       *[8] de baixo à direita
    }
small-board-next = Jogue no tabuleiro { phrase-small-board }.
small-board-any = Jogue em qualquer tabuleiro amarelo.
small-board-other = Só dá para jogar onde o tabuleiro está amarelo.
small-board-won = { $mark } vence o tabuleiro { phrase-small-board }.
move-vanished = A marca da { place } sumiu.
move-placed =
    { $who ->
        [you] Você jogou { $mark } na { place }.
       *[other] { $name } jogou { $mark } na { place }.
    }
move-moved =
    { $who ->
        [you] Você moveu { $mark } da fileira { $fromRow }, coluna { $fromColumn } para a { place }.
       *[other] { $name } moveu { $mark } da fileira { $fromRow }, coluna { $fromColumn } para a { place }.
    }

## Above the board. On a small phone the status has one line, and what follows it has two.

status-waiting = Esperando alguém entrar.
status-turn =
    { $who ->
        [you] Sua vez.
       *[other] Vez de { $name }.
    }
status-sending = Enviando sua jogada…
status-cut-off = Esperando o servidor. Se ele estiver em pausa, você não perde tempo.
status-time-given-back = O servidor fez uma pausa. Ninguém perdeu tempo: devolvemos { $time }.
status-first-move =
    { $who ->
        [you] Jogue em até { $seconds }{ "\u00a0" }s, ou o jogo é cancelado.
       *[other] { $mark } tem { $seconds }{ "\u00a0" }s para jogar, ou o jogo é cancelado.
    }
status-clocks-not-started = O tempo corre depois que os dois jogarem. Se o seu acabar, você perde.
status-clock-waits =
    { $who ->
        [you] Seu relógio espera você voltar.
       *[other] O relógio espera { $name } voltar.
    }
change-score = { $score }.
change-joined = { $name } entrou.
change-game-begins = Começa o jogo { $number }.
clock-label =
    { $who ->
        [you] Seu relógio
       *[other] Relógio de { $name }
    }
clock-low = Você tem menos de 10 segundos.
left = { $name } saiu.
left-claim-soon = { $name } saiu. Você pode pedir a vitória em { $time }.
left-claim-now = { $name } saiu. Você pode pedir a vitória ou esperar.
claim-now = { $name } não jogou a tempo. Peça a vitória ou espere mais.
claim-later = Se { $name } não jogar, você pode pedir a vitória em { $time }.
claim-if-away = Se você estiver fora quando { $name } jogar, seu relógio espera até você abrir este jogo de novo. Mas se você demorar demais, { $name } pode pedir a vitória.
claim-against-you-now = { $name } já pode pedir a vitória. Enquanto não pedir, você ainda pode jogar.
claim-against-you-soon = Jogue em até { $time }, ou { $name } pode pedir a vitória.
claim-too-late = { $name } jogou bem a tempo, então o jogo continua.
draw-offered =
    { $who ->
        [you] Você propôs empate.
       *[other] { $name } propôs empate.
    }
draw-declined =
    { $who ->
        [you] Você não quis o empate.
       *[other] { $name } não quis o empate.
    }
draw-played-on = Sem empate: { $name } continuou jogando.
rematch-wanted =
    { $rated ->
        [true] { $name } quer uma revanche amistosa, sem valer pontos.
       *[false] { $name } quer uma revanche.
    }
rematch-offered =
    { $rated ->
        [true] Você pediu revanche, sem valer pontos. Esperando { $name }.
       *[false] Você pediu revanche. Esperando { $name }.
    }
rematch-declined =
    { $who ->
        [you] Você não quis a revanche.
       *[other] { $name } não quis a revanche.
    }

## How a game or a room ended. $reader is `player` or `spectator`.

result-wins =
    { $who ->
        [you] Você venceu!
       *[other] { $name } venceu!
    }
result-resigned =
    { $who ->
        [you] Você desistiu.
       *[other] { $name } desistiu.
    }
result-ruling = A moderação decidiu o jogo.
result-ruled-draw = A moderação deu empate.
result-stayed-away =
    { $who ->
        [you] Você ficou fora tempo demais.
       *[other] { $name } ficou fora tempo demais.
    }
result-timeout =
    { $who ->
        [you] Seu tempo acabou.
       *[other] O tempo de { $name } acabou.
    }
result-deleted =
    { $reader ->
        [player] O perfil da outra pessoa foi apagado durante o jogo.
       *[spectator] Um perfil foi apagado durante o jogo.
    }
result-timeout-draw =
    { $who ->
        [you] Seu tempo acabou, mas o outro lado não tinha mais como fazer uma linha. Deu velha!
       *[other] O tempo de { $name } acabou, mas o outro lado não tinha mais como fazer uma linha. Deu velha!
    }
result-board-full = Deu velha!
result-agreement = Empate combinado. Deu velha!
result-repetition = O mesmo tabuleiro três vezes. Deu velha!
result-move-limit = Mil jogadas e nenhuma linha. Deu velha!
result-abandoned = O jogo ficou sem terminar.
result-nobody-wins = Ninguém venceu.
closed = Esta sala está fechada.
closed-by = { $name } fechou a sala.
closed-left = { $name } saiu.
closed-idle = A sala fechou porque ninguém jogou por muito tempo.
closed-by-operator = Quem cuida deste servidor fechou a sala.
closed-called-off =
    { $who ->
        [you] Você cancelou o jogo.
       *[other] { $name } cancelou o jogo.
    }
closed-no-move =
    { $who ->
        [you] Você não jogou, então o jogo foi cancelado.
       *[other] { $name } não jogou, então o jogo foi cancelado.
    }
closed-deleted =
    { $reader ->
        [player] A outra pessoa apagou o perfil dela, então a sala fechou.
       *[spectator] Alguém apagou o próprio perfil, então a sala fechou.
    }
closed-operator-deleted =
    { $reader ->
        [player] Quem cuida deste servidor apagou o perfil da outra pessoa, então a sala fechou.
       *[spectator] Quem cuida deste servidor apagou um perfil, então a sala fechou.
    }

## A series: games that are played until one side has won enough
series-terms =
    { $count ->
        [one] Quem ganhar um jogo primeiro vence a série.
       *[other] Quem ganhar { $count } jogos primeiro vence a série.
    }
series-next-game = Próximo jogo em { $seconds } s.
series-ready =
    { $who ->
        [you] Você já quer começar.
       *[other] { $name } já quer começar.
    }
series-turn-limit =
    { $who ->
        [you] Jogue em { $time }, ou você perde o duelo.
       *[other] { $name } tem { $time } para jogar.
    }
series-won =
    { $who ->
        [you] Você venceu a série!
       *[other] { $name } venceu a série.
    }
series-drawn = A série terminou empatada.
series-over = O duelo acabou.

## The score. $figure is $count in large type, and the word beside it has little room.

score = Placar
score-final = Placar final
score-none = Ninguém vence nem perde.
score-wins-counted =
    { $count ->
        [1] { $figure } vitória
       *[other] { $figure } vitórias
    }
score-draws-counted =
    { $count ->
        [1] { $figure } empate
       *[other] { $figure } empates
    }
score-wins =
    { $count ->
        [1] Vitória
       *[other] Vitórias
    }
score-draws =
    { $count ->
        [1] Empate
       *[other] Empates
    }
score-losses =
    { $count ->
        [1] Derrota
       *[other] Derrotas
    }
score-line = Vitórias { $wins } · Empates { $draws } · Derrotas { $losses }
score-of = { $label } { $count }
score-streak =
    { $who ->
        [you] Você venceu { phrase-streak }.
       *[other] { $name } venceu { phrase-streak }.
    }
phrase-streak =
    { $count ->
        [1] 1 vez
       *[other] { $count } seguidas
    }

## Buttons under the board. On a small phone, three share a row.

command-cancel-invite = Cancelar convite
command-call-off = Cancelar jogo
command-claim = Pedir vitória
command-resign = Desistir
command-offer-draw = Propor empate
command-accept-draw = Aceitar empate
command-decline-draw = Recusar
command-stop = Parar
command-close-room = Fechar sala
command-next-game = Próximo jogo
command-give-up-series = Sair da série
command-play-again = Jogar outra
command-rematch = Revanche
command-unrated-rematch = Revanche amistosa
command-accept-rematch = Aceitar revanche
command-decline-rematch = Não, valeu
command-withdraw-rematch = Cancelar pedido
command-new-opponent = Outra pessoa
confirm-go-back = Voltar
confirm-keep-playing = Continuar jogando
confirm-cancel-invite = Cancelar este convite?
confirm-cancel-invite-detail = Ninguém mais vai poder entrar pelo link.
confirm-call-off = Cancelar este jogo?
confirm-call-off-detail = Ninguém vence nem perde. Se você cancelar vários jogos seguidos, vai ter que esperar um pouco para jogar com desconhecidos outra vez.
confirm-resign = Desistir deste jogo?
confirm-resign-for = Desistir em nome de { $name }?
confirm-resign-detail = Conta como vitória de { $name }.
confirm-give-up-series = Desistir da série inteira?
confirm-give-up-series-detail = { $name } vence, seja qual for o placar.
confirm-offer-draw = Propor empate?
confirm-offer-draw-detail = Não dá para voltar atrás. A proposta vale até { $name } responder ou jogar.
confirm-stop = Parar de jogar?
confirm-stop-unfinished = Este jogo não terminou e não vai contar.
confirm-close-room = Fechar esta sala?
confirm-close-room-detail = Não vai mais dar para jogar nela. O placar e os replays ficam guardados.

## Hints, replays and reviews. A fork is a move that makes two ways to win at once.

hint = Dica
hint-thinking = O treinador está pensando…
hint-no-answer = O treinador não respondeu.
hint-try-again = Aperte “{ hint }” para tentar de novo.
replays = Replays
replay-open = Replay do jogo { $number }
replay-title = Jogo { $number }
replay-empty = O tabuleiro está vazio.
replay-move = Jogada { $number } de { $last }.
replay-slider = Jogada
replay-back = Voltar
replay-next = Avançar
replay-play = Ver
replay-pause = Pausar
review-open = Rever jogo
review-ask = Perguntar ao treinador
review-ask-again = Perguntar de novo
review-found =
    { $count ->
        [0] O treinador não achou nenhum erro.
        [1] O treinador achou 1 erro.
       *[other] O treinador achou { $count } erros.
    }
review-found-yours =
    { $count ->
        [0] O treinador não achou nenhum erro nas suas jogadas.
        [1] O treinador achou 1 erro nas suas jogadas.
       *[other] O treinador achou { $count } erros nas suas jogadas.
    }
review-inexact = Num tabuleiro tão grande, ele pode deixar algum passar.
review-lost-at-start = O outro lado podia forçar a vitória desde o início, então experimente começar você.
review-mistakes = Erros
review-jump = Jogada { $number }
review-jump-label = Jogada { $number }, de { $mark }: { $mistakes }
review-star = A estrela mostra uma jogada melhor.
mistake-losing-move = A jogada que perdeu o jogo
mistake-missed-win = Não viu a vitória
mistake-missed-block = Não bloqueou
mistake-allowed-fork = Permitiu um ataque duplo
mistake-missed-fork = Não viu um ataque duplo
mistake-edge-opening = Começou pela borda
mistake-now-lost = Deu ao outro lado um jeito de vencer
mistake-no-longer-won = Deixou a vitória escapar
mistake-other = Tinha uma jogada melhor

## Ratings

ratings = Pontos
rating-counts = Este jogo vale pontos.
rating-counts-series = Esta série vale pontos, conforme quem vencer no final.
rating-working = Calculando os pontos…
rating-own = Seus pontos: { $change }
rating-of-first-game = Do jogo 1, que valeu pontos:
rating-spoken =
    { $provisional ->
        [true] Seus pontos foram de { $old } para { $new } e são provisórios.
       *[false] Seus pontos foram de { $old } para { $new }.
    }
rating-not-played = O jogo valendo pontos acabou antes de os dois lados jogarem, então os pontos não mudaram.
rating-not-finished = O jogo valendo pontos ficou sem terminar, então os pontos não mudaram.
rating-not-for-rematches = Revanche não vale pontos.
rating-provisional = A interrogação quer dizer que os pontos são provisórios: eles vêm de poucos jogos e ainda podem mudar muito.
leaderboard = Ranking
leaderboard-boards = Tipos de tabuleiro
leaderboard-empty = Ninguém jogou valendo pontos neste tabuleiro ainda.
leaderboard-rank = Nº
leaderboard-player = Nome
leaderboard-rating = Pontos
leaderboard-games = Jogos
leaderboard-no-rank = Sem posição
leaderboard-you = (você)
leaderboard-provisional = provisórios
leaderboard-more = Mostrar mais
leaderboard-own =
    { $games ->
        [1] Você tem { $rating } pontos depois de 1 jogo.
       *[other] Você tem { $rating } pontos depois de { $games } jogos.
    }
leaderboard-own-rank = Você está em { $rank }º lugar.
leaderboard-play-on = Continue jogando para ter uma posição.
leaderboard-play-again = Jogue de novo para recuperar sua posição.
leaderboard-how-to-rank = Para ter uma posição, jogue aqui valendo pontos até sua interrogação sumir. Para manter a posição, jogue valendo pontos pelo menos uma vez a cada 90 dias.

## The list of games, and notices

games = Seus jogos
games-none = Você não tem jogos em andamento.
games-closed = Salas fechadas
games-none-closed = Nenhuma sala sua fechou.
notices = Avisos
notices-off = Receba um aviso quando for sua vez, mesmo com esta página fechada.
notices-on = Os avisos estão ligados neste aparelho. Você pode desligar em “{ nav-games }”.
notices-on-here = Os avisos estão ligados neste aparelho. Eles param enquanto outro perfil estiver em uso.
notices-blocked = Este navegador bloqueia os avisos de { -site }. Para receber, permita as notificações deste site nas configurações do navegador.
notices-need-home-screen = Para receber um aviso quando for sua vez, escolha Adicionar à Tela de Início no menu Compartilhar do navegador. Nesse app você fica com um perfil novo até digitar lá um código, que você pega aqui em “{ player }”.
notices-turn-on = Ligar avisos
notices-turn-off = Desligar avisos
notices-not-on = Os avisos não estão ligados.
notices-still-on = Não deu para desligar os avisos. Tente de novo.
notices-failed = Este navegador não conseguiu ligar os avisos. Ele pode estar sem internet, numa janela anônima ou com o serviço de notificações desligado.
notices-unreadable = Tem novidade nos seus jogos.

## A player is who someone is here: a name and games, with no account.

player = Seu perfil
player-detail = Seu nome, seus aparelhos e seus dados.
player-nobody = Ninguém está jogando ainda. Seu primeiro jogo cria um perfil.
player-needed = Este site não cria perfis sozinho. Peça um código a quem cuida dele e digite em “{ player }”.
record = Seus resultados
record-none = Os jogos que você terminar vão ser contados aqui.
record-detail = Não contam os jogos no mesmo aparelho, nem os que acabam antes de os dois jogarem.
player-sign-out = Seus outros aparelhos
player-sign-out-detail = Deixou seu perfil em um aparelho que não é seu? Você pode sair de todos, menos deste.
player-sign-out-action = Sair dos outros
player-sign-out-done = Agora só este aparelho tem o seu perfil.
confirm-sign-out = Sair de todos os outros aparelhos?
confirm-sign-out-detail = Seus jogos continuam seus. Para jogar de novo em outro aparelho, você vai precisar de um código novo deste.
player-name = Seu nome
player-name-detail = É o seu nome nos jogos com amigos e com o computador, a não ser que você digite outro lá. Quem tem o link de um desses jogos vê o nome, e quem usa este aparelho também.
player-name-private = Desconhecidos nunca veem este nome. Nos jogos rápidos e no ranking, você é { $alias }.
player-name-public = Gente que você não conhece também vê este nome, nos jogos rápidos e no ranking.
player-name-public-detail = Sem um nome, você aparece como { $alias }.
player-name-field = Nome que você quer usar
player-name-save = Salvar nome
player-name-clear = Apagar nome
player-name-saved = Nome salvo. Os jogos antigos ficam com o nome que tinham.
player-name-cleared = Nome apagado. Os jogos antigos ficam com o nome que tinham.
player-enter-code = Digitar um código
player-share-device = Dividir este aparelho
player-share-device-detail = Várias pessoas podem jogar no mesmo aparelho, cada uma com seus jogos.
player-share-device-action = Trocar, criar ou esquecer um perfil
player-export = Baixar seus dados
player-export-detail = Um arquivo JSON com tudo o que o servidor guarda sobre você: perfil, pontos, salas e jogos.
player-export-action = Baixar meus dados
player-export-working = Juntando seus dados…
player-export-done = Procure { $file } nos seus downloads.
player-delete = Apagar seu perfil
player-delete-detail = Isso encerra seus jogos e apaga seu nome e seus pontos, em todos os aparelhos.
player-delete-action = Apagar meu perfil
confirm-delete = Apagar seu perfil para sempre?
confirm-delete-detail = Não dá para desfazer, e vale para todos os seus aparelhos. Você perde os jogos em andamento, e seu nome e seus pontos são apagados. Quem jogou com você fica com os jogos, sem o seu nome.
confirm-delete-yes = Apagar para sempre
confirm-delete-no = Manter meu perfil
players = Quem está jogando?
players-detail = Cada perfil tem seus próprios jogos.
players-unnamed = Seu perfil
players-playing = Jogando agora
players-refused = O servidor não reconhece este perfil no momento.
players-new = Novo perfil
players-started = Você tem um perfil novo, { $name }.
players-switch = Trocar
players-switch-to = Trocar para { $name }
players-switched = Agora você joga como { $name }.
players-forget = Esquecer
players-forget-named = Esquecer { $name }
players-forgotten = Este aparelho esqueceu { $name }.
players-bring = Trazer um perfil de outro aparelho
players-caution = Quem usar este aparelho pode jogar com qualquer um destes perfis. Num computador que não é seu, escolha “{ players-forget }” no seu perfil antes de sair.
confirm-forget = Esquecer { $name } neste aparelho?
confirm-forget-detail = Se este perfil não estiver também em outro aparelho, você perde os jogos e os pontos dele para sempre. Para não perder, pegue antes um código em “{ player }” e use em outro aparelho. Nada é apagado do servidor.
confirm-forget-yes = Esquecer perfil
confirm-forget-no = Manter perfil

## Carrying a player to another device

carry = Continuar em outro aparelho
carry-how = Um código leva seu nome e seus jogos para outro aparelho ou navegador, como o que você sempre usa, se agora estiver dentro de um app de conversa. Ele vale por dez minutos e uma vez só, e este aparelho também continua funcionando.
carry-get-code = Pegar um código
carry-get-new-code = Pegar outro código
carry-secret = Quem tiver este código ou o link dele vira você.
carry-secret-detail = Não mostre para ninguém. No outro aparelho, escaneie, abra o link ou digite o código em “{ player }”.
carry-time-left = Vale uma vez só, por mais { $time }.
carry-link = Seu link secreto
carry-copy = Copiar link secreto
carry-qr-code = Seu link secreto em QR code
carry-local-only = Este link só funciona nos navegadores deste computador.
carry-expired = Esse código não vale mais.
carry-spent = Esse código já foi usado ou foi trocado por um mais novo.
code-from-player = No aparelho que tem seus jogos, abra “{ player }” e pegue um código.
code-from-room = O lugar é do navegador que entrou no jogo. Abra esta sala lá, escolha “{ carry }” e digite o código aqui.
code-field = Código ou link
code-use = Usar código
code-missing = Digite o código que aparece no seu outro aparelho.
code-malformed = Isso não é um código. Um código tem dez letras e números, como 7K2M9-QX4TD.
code-own = Esse código foi criado aqui. Use no seu outro aparelho.
code-was-own = Você já é { $name } aqui.
code-redeemed = Agora você é { $name } aqui também.
bring = Trazer seu perfil para este aparelho?
bring-detail = Com este link, você passa a usar o perfil de quem o criou, com o nome e os jogos dessa pessoa.
bring-keeps-player = O perfil que está aqui agora também continua neste aparelho.
bring-warning = Só continue se foi você que criou o link, ou se chegou aqui ao entrar na sua conta.
bring-warning-detail = Se alguém mandou o link para você, essa pessoa vai poder ver seus próximos jogos e jogar no seu lugar.
bring-yes = Sim, este link é meu
bring-useless = Este link não faz nada aqui

## Rules and tips. A `picture` describes a board to someone who cannot see it.

rules = Regras e dicas
rules-how-to-play = Como jogar
rules-how-to-win = Como vencer
rules-mistakes = Erros comuns
rules-variations = Outros jeitos de jogar
rules-variations-detail = Escolha um ao começar um jogo, invente seu próprio tamanho ou deixe quem perdeu começar. Uma linha mais comprida também vence. Com três peças, dá empate quando o mesmo tabuleiro aparece pela terceira vez. O treinador dá dicas nos jogos com o computador e no “{ shared }”, e pode rever qualquer jogo que já terminou.
lesson-line = Faça uma linha
    .text = Na sua vez, ponha sua marca numa casa vazia. Vence quem fizer uma linha de três, deitada, em pé ou na diagonal. X começa o primeiro jogo, e depois cada lado começa uma vez.
    .picture = X tem a diagonal que sai do canto de cima à esquerda.
lesson-draw = Deu velha!
    .text = Se o tabuleiro enche e ninguém faz uma linha, é empate: deu velha. Uma linha feita na última casa ainda vence.
    .picture = Um tabuleiro cheio, sem nenhuma linha.
lesson-center = Comece no centro ou num canto
    .text = Quatro linhas passam pelo centro, três por um canto e só duas por uma borda. O centro é o começo mais fácil. Um canto arma mais armadilhas, e por isso o treinador começa nele.
    .picture = X tem o centro, e O tem um canto.
lesson-win-first = Vença antes de bloquear
    .text = Na sua vez, procure uma linha sua para completar. Só se não tiver nenhuma, procure uma para bloquear. Aqui, X pode ignorar o ataque de O e vencer.
    .picture = X tem duas marcas na fileira de cima, e O tem duas na do meio. X vence no canto de cima à direita.
lesson-fork = Faça um ataque duplo
    .text = Um ataque sozinho é fácil de bloquear. O ataque duplo, que são dois de uma vez, vence porque só dá para parar um. Aqui, X ataca na coluna da esquerda e na fileira de baixo.
    .picture = X tem três cantos. O tem o centro e o canto de cima à direita.
lesson-perfect = Jogo perfeito dá empate
    .text = Se ninguém errar, sempre dá velha. Então dá para nunca perder, e você só vence dando ao outro lado chances de errar.
    .picture = Um tabuleiro cheio, sem nenhuma linha.
lesson-gravity = Solte sua marca numa coluna
    .text = Escolha uma coluna. Sua marca cai até o fundo ou para em cima de outra. Vence quem fizer quatro em linha, deitada, em pé ou na diagonal. Cuidado: cada marca dá ao outro lado um lugar para pousar.
    .picture = As marcas estão empilhadas desde o fundo. X tem quatro na diagonal.
lesson-ultimate-send = Sua casa manda o outro lado
    .text = São nove tabuleiros pequenos. A casa que você escolhe num deles diz qual tabuleiro vem depois. Aqui X jogou numa casa de cima à direita, então O tem de jogar no tabuleiro de cima à direita. Se ele já foi vencido ou está cheio, O pode jogar em qualquer um aberto.
    .picture = X tem a casa de cima à direita do tabuleiro do centro. O tabuleiro de cima à direita está aceso.
lesson-ultimate-win = Vença três tabuleiros em linha
    .text = Três em linha vencem um tabuleiro pequeno, e ele se fecha. Três tabuleiros pequenos em linha vencem o jogo. Se todos se fecharem e ninguém tiver uma linha, dá empate.
    .picture = X venceu os três tabuleiros pequenos de uma diagonal, e O venceu outros dois.
lesson-vanish = Só ficam três marcas
    .text = Sua quarta marca faz a mais antiga sumir. Ela fica apagada, para você saber antes. Ela some antes de a linha valer: aqui, o canto de baixo à direita não daria a vitória a X. Três em linha vence, e a mesma posição três vezes dá empate.
    .picture = X tem o centro, a borda de baixo e o canto de cima à esquerda, que está apagado.
slip-no-block = Esquecer de bloquear.
    .text = Antes de fazer um plano, veja o que a última jogada está atacando.
slip-no-win = Bloquear quando dava para vencer.
    .text = Uma linha completa acaba o jogo, não importa o resto do tabuleiro.
slip-edge = Começar pela borda.
    .text = Não quer dizer que você vai perder, mas é por onde passam menos linhas.
slip-corner-reply = Não pegar o centro quando o jogo começa num canto.
    .text = Qualquer outra resposta perde para quem joga bem.
slip-center-reply = Responder ao centro com uma borda.
    .text = Só um canto segura o empate.
slip-opposite-corners = Pegar um canto entre dois cantos opostos.
    .text = Se você tem o centro, jogue numa borda: assim o outro lado tem que bloquear antes de conseguir um ataque duplo.
about-links = Jogar por link
    .text = Jogue quando quiser: o título da aba mostra quando é sua vez. Você pode desistir a qualquer hora, e a revanche começa quando os dois lados querem. Se a outra pessoa ficar fora tempo demais, uma contagem chega ao fim e você pode pedir a vitória.
about-strangers = Jogar com desconhecidos
    .text = Você encontra alguém que escolheu o mesmo jogo, o mesmo relógio e a mesma opção em “{ form-rated }”. Antes da sua primeira jogada, você pode cancelar o jogo, e ele não conta para ninguém. Isso também acontece se alguém levar mais de 30 segundos na primeira jogada. Com relógio, você pode pedir a vitória se a outra pessoa sair por um minuto na vez dela.
about-clocks = Relógios
    .text = Um convite ou um jogo com um desconhecido pode ter relógio. Com 3 min + 2, cada lado tem três minutos e ganha dois segundos a cada jogada. Seu relógio corre na sua vez, depois que os dois lados já jogaram. Se o tempo acabar, você perde, ou empata se o outro lado não tiver mais como fazer uma linha. Se o servidor fizer uma pausa, você recebe esse tempo de volta.
about-draws = Propor empate
    .text = Depois que os dois lados jogaram, qualquer um pode propor empate, na vez de quem for. Não dá para voltar atrás. A proposta vale até a outra pessoa aceitar, recusar ou jogar. Você pode propor três vezes entre uma jogada e outra.
about-ratings = Pontos
    .text = Um jogo valendo pontos com desconhecidos muda seus pontos, que começam em 1500. A revanche é amistosa: não vale pontos. Um jogo que acaba antes de os dois lados jogarem também não vale. Você tem pontos separados para cada tipo de tabuleiro, seja qual for o relógio. { rating-provisional }

## The moderators' console. Its readers are grown-ups who need not know computers.
console-title = Moderação
console-sign-in = Entrar
console-sign-in-detail = Digite a chave que você recebeu de quem cuida deste site. Esta aba guarda a chave até você sair ou fechar a aba.
console-key = Sua chave
console-key-wrong = Essa não é uma chave de moderação. Veja se ela está inteira, sem nada a mais.
console-sign-out = Sair
console-players = Perfis
console-rooms = Salas
console-actions = O que a moderação fez
console-player = Perfil
console-room = Sala
console-find-player = Parte de um nome ou apelido
console-find-room = Parte do nome de quem joga, ou o link da sala
console-search = Buscar
console-more = Mostrar mais
console-nothing = Nada foi encontrado.
console-done = Feito.
console-sure = Tem certeza?
console-name = Nome
console-alias = Apelido
console-external-id = Código no seu site
console-id = Código
console-made = Criação
console-seen = Última visita
console-now = Agora
console-unnamed = (sem nome)
console-new-name = Novo nome
console-lock = Travar o nome
console-lock-detail = A pessoa não pode mudar o nome, nem digitar outro para um jogo.
console-name-locked = O nome está travado.
console-rename = Mudar o nome
console-suspension = Suspensão
console-how-long = Por quanto tempo
console-days =
    { $count ->
        [0] Para sempre
        [one] Um dia
       *[other] { $count } dias
    }
console-reason = Motivo
console-reason-detail = O resto da moderação vê o motivo, e a pessoa também, se baixar os próprios dados.
console-suspend = Suspender
console-suspended-until = Suspensão até { $time }.
console-suspended-for-good = Suspensão para sempre.
console-lift = Tirar a suspensão
console-access = Aparelhos e dados
console-recover = Criar um código para voltar
console-recover-detail = Entregue só a esta pessoa, que digita o código em “{ player }”. Ele vale uma vez, até { $time }.
console-recover-needs-key = Só a chave de API do site pode criar um código para quem perdeu o aparelho.
console-revoke = Desconectar de tudo
console-revoke-warning = Todos os aparelhos perdem este perfil. Quem não tem conta só consegue voltar com um código novo.
console-delete = Apagar o perfil
console-delete-warning = Não dá para desfazer. Os jogos acabam, e o nome e os pontos são apagados.
console-step-in = Intervir
console-give-game = Dar o jogo a { $name }
console-call-draw = Dar empate
console-end-game-warning = O jogo acaba na hora, e não dá para desfazer.
console-close-warning = Ninguém mais joga nesta sala. Um jogo em andamento não conta para ninguém.
console-events = O que aconteceu, do mais novo ao mais antigo
console-event =
    { $kind ->
        [roomCreated] A sala foi criada.
        [playerJoined] { $mark } entrou.
        [gameStarted] O jogo { $number } começou.
        [moveMade] { $mark } jogou.
        [gameEnded] O jogo { $number } acabou.
        [drawOffered] { $mark } propôs empate.
        [drawDeclined] { $mark } recusou o empate.
        [rematchOffered] { $mark } quis outro jogo.
        [rematchDeclined] { $mark } recusou outro jogo.
        [rematchWithdrawn] { $mark } retirou a proposta.
        [playerRenamed] O nome de { $mark } mudou.
        [playerDeleted] O perfil de { $mark } foi apagado.
        [roomClosed] A sala fechou.
       *[other] Os relógios foram ajustados.
    }
console-action =
    { $kind ->
        [ACTION_KIND_RENAME_PLAYER] O nome { $name } mudou para { $newName }
        [ACTION_KIND_SUSPEND_PLAYER] O perfil { $name } foi suspenso
        [ACTION_KIND_LIFT_SUSPENSION] A suspensão de { $name } foi retirada
        [ACTION_KIND_REVOKE_TOKENS] O perfil { $name } foi desconectado de tudo
        [ACTION_KIND_RECOVER_PLAYER] Foi criado um código para { $name }
        [ACTION_KIND_DELETE_PLAYER] Um perfil foi apagado
        [ACTION_KIND_END_GAME] Um jogo da sala { $room } foi encerrado
       *[ACTION_KIND_FORCE_CLOSE_ROOM] A sala { $room } foi fechada
    }
console-ruling =
    { $mark ->
        [none] Deu empate.
       *[other] { $mark } ganhou.
    }
console-by = Por { $actor }

## The coach. On the 3 by 3 board $square and $from are 0 to 8, row by row. On another they are
## `far`, and $row and $column tell the place. With gravity $square is `column`. $from is `none` for a mark that is put down.

phrase-at =
    { $square ->
        [0] no canto de cima à esquerda
        [1] na borda de cima
        [2] no canto de cima à direita
        [3] na borda esquerda
        [4] no centro
        [5] na borda direita
        [6] no canto de baixo à esquerda
        [7] na borda de baixo
        [8] no canto de baixo à direita
        [column] na coluna { $column }
       *[far] na { place }
    }
phrase-to =
    { $square ->
        [0] para o canto de cima à esquerda
        [1] para a borda de cima
        [2] para o canto de cima à direita
        [3] para a borda esquerda
        [4] para o centro
        [5] para a borda direita
        [6] para o canto de baixo à esquerda
        [7] para a borda de baixo
        [8] para o canto de baixo à direita
       *[far] para a { place }
    }
phrase-from =
    { $from ->
        [0] do canto de cima à esquerda
        [1] da borda de cima
        [2] do canto de cima à direita
        [3] da borda esquerda
        [4] do centro
        [5] da borda direita
        [6] do canto de baixo à esquerda
        [7] da borda de baixo
       *[8] do canto de baixo à direita
    }
phrase-move =
    { $from ->
        [none] jogar { phrase-at }
       *[other] mover { phrase-from } { phrase-to }
    }
phrase-moving =
    { $from ->
        [none] jogando { phrase-at }
       *[other] movendo { phrase-from } { phrase-to }
    }
phrase-line =
    { $line ->
        [3] três em linha
        [4] quatro em linha
        [5] cinco em linha
        [boards] três tabuleiros em linha
       *[other] { $line } em linha
    }

coach-play =
    { $from ->
        [none] Jogue { phrase-at }.
       *[other] Mova { phrase-from } { phrase-to }.
    }
coach-because-wins = Assim você faz { phrase-line } e vence!
coach-because-delays = Isso bloqueia { $they } por enquanto, mas { $they } ainda pode garantir a vitória.
coach-because-hopes = { $they } pode garantir a vitória, mas talvez não veja como, então continue.
coach-because-repeats = Isso repete a mesma posição pela terceira vez, o que dá empate.
coach-because-forks = Assim você tem dois jeitos de fazer { phrase-line }, e { $they } só pode bloquear um.
coach-because-blocks = Isso bloqueia { $they }, que está quase fazendo { phrase-line }.
coach-because-forces-win = Daí você pode vencer, não importa o que { $they } faça.
coach-because-blocks-fork = Isso impede { $they } de ter dois jeitos de vencer ao mesmo tempo.
coach-because-only-safe = Com qualquer outra jogada, { $they } pode vencer.
coach-because-threatens = Aí falta só uma jogada para você fazer { phrase-line }, e { $they } tem que bloquear.
coach-because-last = É a única jogada que sobrou.
coach-because-center = O centro tem mais espaço para fazer linhas.
coach-because-corner = Três linhas passam por um canto, então ele é bom para fazer armadilhas.
coach-because-safe = É uma jogada segura: { $they } não consegue garantir a vitória.
coach-because-builds = Parece o melhor jeito de montar suas linhas e atrapalhar { $they }.

coach-missed-win = { $mover } podia ter feito { phrase-line } na hora, { phrase-moving }.
coach-win-beats-block = Vencer é melhor que bloquear.
coach-missed-block = Agora { $they } pode fazer { phrase-line }, { phrase-at }.
coach-missed-fork = { $mover } não viu um ataque duplo: { phrase-move } dá dois jeitos de fazer { phrase-line }, e { $they } só pode bloquear um.
coach-allowed-fork = Agora { $they } pode ter dois jeitos de vencer ao mesmo tempo, { phrase-moving }.
coach-edge-opening = Só duas linhas passam por uma borda, então é um começo fraco.
coach-still-a-draw = Jogando bem, ainda dá empate, mas { phrase-move } é melhor.
coach-now-lost = Agora { $they } pode garantir a vitória.
coach-now-drawn = Agora { $they } pode segurar o empate.
coach-could-have-won = { $mover } podia ter vencido { phrase-moving }.
coach-could-have-drawn = { $mover } podia ter se salvado { phrase-moving }.
coach-could-have-stopped = { $mover } podia ter impedido isso { phrase-moving }.
coach-could-have-delayed = O jogo já estava perdido: { phrase-move } só teria adiado isso.
coach-better-defence = { $mover } tinha uma defesa melhor, { phrase-moving }: o treinador não acha vitória certa contra ela.
coach-opens-above = Essa marca deixa { $they } jogar em cima dela.
coach-opens-board = Isso deixa { $they } jogar no tabuleiro pequeno de que precisa.
coach-opens-square = Isso libera uma casa de que { $they } precisa.
coach-wins = { $mover } faz { phrase-line } e vence.
coach-forks = Ataque duplo! { $mover } tem dois jeitos de fazer { phrase-line }.
coach-forces-win = A partir daqui, { $mover } pode garantir a vitória.
coach-blocks = { $mover } bloqueia a linha de { $they }.
coach-blocks-in-vain = { $mover } bloqueia a linha de { $they }, mas { $they } ainda pode garantir a vitória.
coach-already-lost = Nenhuma jogada impedia { $they } de garantir a vitória.
coach-had-a-win = { $mover } tinha um jeito garantido de vencer, começando por { phrase-move }.

## Notices on a device: a title, and a line about the game with $name

push-title-turn = Sua vez
push-title-match = Você tem um confronto
push-title-hurry = Seu tempo está acabando
push-title-claim = Você pode pedir a vitória
push-title-rematch = Revanche?
push-title-over = Fim de jogo
push-title-other = { -site }
push-joined = { $name } entrou no seu jogo.
push-begun = Começou um jogo com { $name }.
push-moved = { $name } jogou.
push-claim-near = Jogue logo, ou { $name } pode pedir a vitória.
push-clock-low = Seu tempo está acabando no jogo com { $name }.
push-claim-open = { $name } não jogou a tempo.
push-won = Você venceu o jogo com { $name }.
push-won-by-deletion = O perfil da outra pessoa foi apagado, então você venceu.
push-lost = { $name } venceu.
push-drew = Você empatou com { $name }.
push-unfinished = Seu jogo com { $name } ficou sem terminar.
push-rematch = A outra pessoa quer jogar de novo.
push-other = Tem novidade no seu jogo com { $name }.

## What a chat app shows of a link. $game and $clock are from board-name and clock-name.

preview-home = Jogo da velha com amigos, no seu ritmo, ou contra o computador.
preview-unknown = Um jogo da velha.
preview-invite =
    { $board ->
        [on-3x3-3] { $name } chamou você para um jogo da velha
       *[other] { $name } chamou você para jogar: { $game }
    }
preview-alone = Jogo de { $name }
preview-game = Jogo: { $game }.
preview-timed-game = Jogo: { $game }. Relógio: { $clock }.
preview-join = Escolha um personagem e jogue. Não precisa de conta.
preview-watch = Assista a este jogo.
preview-full = Os dois lugares estão ocupados.
preview-closed = Esta sala está fechada. Veja como foram os jogos.

## Errors. Those about tokens and malformed requests are read by programmers.

error-try-again =
    { $unit ->
        [hours] Tente de novo em { phrase-hours }.
        [minutes] Tente de novo em { phrase-minutes }.
        [seconds]
            { $count ->
                [1] Tente de novo em um segundo.
               *[other] Tente de novo em { $count } segundos.
            }
       *[moment] Tente de novo daqui a pouco.
    }
phrase-things =
    { $limit ->
        [connections] conexões
        [pages] páginas
        [unread_replies] respostas não lidas
        [open_streams] transmissões abertas
        [new_players] perfis novos
        [device_codes] códigos de aparelho
        [wrong_keys] chaves erradas
        [new_rooms] salas novas
        [player_changes] mudanças de perfil
        [costly_requests] pedidos pesados
        [requests_for_analysis] pedidos de análise
        [exports] downloads de dados
       *[requests] pedidos
    }
error-too-many-from-player = Você passou do limite de { phrase-things }.
error-too-many-from-network = Sua rede passou do limite de { phrase-things }.
error-name-too-long = Um nome pode ter no máximo { $max } caracteres.
error-name-too-large = Um nome pode ocupar no máximo { $max } bytes. Use menos emojis ou acentos.
error-no-such-character = Esse personagem não existe. Escolha um destes: { $choices }.
error-no-such-opponent = Esse oponente não existe. Escolha um destes: { $choices }.
error-too-many-rooms =
    { $max ->
        [1] Você já tem 1 sala aberta. Feche essa sala primeiro.
       *[other] Você já tem { $max } salas abertas. Feche uma primeiro.
    }
error-too-many-spectators =
    { $max ->
        [0] Aqui não dá para assistir aos jogos.
        [1] O único lugar para assistir está ocupado. Tente de novo mais tarde.
       *[other] Os { $max } lugares para assistir estão ocupados. Tente de novo mais tarde.
    }
error-side = Cada lado do tabuleiro precisa ter de { $min } a { $max } casas.
error-line-length = Uma linha precisa ter pelo menos { $min } casas e caber no tabuleiro.
error-board-malformed = O tabuleiro precisa de um X, O ou . para cada uma das { $count } casas.
error-board-impossible = Com essas marcas no tabuleiro, não pode ser a vez de { $mark }.
error-too-many-pieces = Cada lado tem só { $max } peças.
error-move-unplayable = Não dá para fazer a jogada { $number }.
error-request-id-too-long = O id de uma requisição pode ter no máximo { $max } bytes.
error-pool-too-long = O nome de um pool pode ter no máximo { $max } bytes.
error-link-base = A base do link deve ser um endereço web de no máximo { $max } bytes.
error-request-too-large = A requisição tem mais de { $max } KiB.
error-request-malformed = A requisição está malformada: { $detail }.
error-command-malformed = Um comando está malformado: { $detail }.
error-json = O JSON da requisição está malformado: { $detail }.
error-unknown-field = A requisição tem um campo desconhecido, "{ $field }".
error-nearest-field = O campo conhecido mais parecido é "{ $nearest }".
error-duration-text = Escreva `{ $field }` em segundos, como "3600s".
error-no-fields = Ela não aceita nenhum campo ali.
error-room-incomplete = A sala precisa de { $detail }.
error-id-token =
    { $fault ->
        [unsigned] Esse token de ID não foi assinado com uma chave privada.
        [forged] Esse token de ID não foi assinado pelo provedor.
        [expired] Esse token de ID expirou.
        [early] Esse token de ID ainda não é válido.
        [issuer] Esse token de ID é de outro provedor.
        [audience] Esse token de ID é para outro aplicativo.
        [party] Esse token de ID foi emitido para outro aplicativo.
        [incomplete] Esse token de ID está incompleto.
        [subject] Esse token de ID não indica nenhuma conta.
       *[malformed] Esse token de ID está malformado.
    }
error-not-seated = Só quem joga nesta sala pode fazer isso.
error-stale = O jogo já mudou. Olhe de novo.
error-room-closed = Esta sala está fechada.
error-room-full = Os dois lugares estão ocupados.
error-character-taken = A outra pessoa já pegou esse personagem. Escolha outro.
error-game-not-started = O jogo começa quando a outra pessoa entrar.
error-game-over = O jogo acabou.
error-game-in-progress = Primeiro termine este jogo ou desista dele.
error-not-your-turn = Não é sua vez.
error-claim-not-allowed = Você só pode pedir a vitória enquanto espera outra pessoa jogar.
error-claim-too-early = A outra pessoa ainda tem tempo para jogar.
error-too-many-offers = Você já pediu três vezes. Agora é com a outra pessoa.
error-catching-up = O servidor está voltando de uma pausa. Tente de novo daqui a pouco.
error-off-board = Escolha uma casa do tabuleiro.
error-square-taken = Essa casa está ocupada.
error-must-move-piece = Todas as suas peças estão no tabuleiro. Escolha uma para mover.
error-must-place-piece = Agora não dá para mover uma peça. Coloque uma nova.
error-not-own-piece = Você só pode mover uma peça sua.
error-not-oldest = Só a sua marca mais antiga pode sumir.
error-not-lowest = A marca cai até a casa vazia mais baixa da coluna.
error-other-small-board = A última jogada manda você para outro tabuleiro pequeno.
error-closed-small-board = Esse tabuleiro pequeno já foi vencido.
error-too-far = A peça anda um passo, seguindo uma linha.
error-board-floating = Com gravidade, nenhuma marca pode ter uma casa vazia embaixo.
error-board-needs-moves = Este tabuleiro sozinho não basta. Informe pelo menos { $count } das últimas jogadas em recent_moves.
error-board-other-moves = As jogadas recentes não levam a este tabuleiro. Informe primeiro as mais antigas.
error-board-over = O jogo desse tabuleiro já acabou.
error-name-disturbs = Um nome não pode ter caracteres de controle nem mudar a direção do texto.
error-name-invisible = Um nome precisa de pelo menos um caractere visível.
error-some-sizes = Informe a largura, a altura e o tamanho da linha, ou nenhum dos três.
error-unknown-movement = Este servidor não conhece esse jeito de mover as peças.
error-unknown-starter = Este servidor não conhece esse jeito de escolher quem começa.
error-movement-without-pieces = As peças só se movem quando cada lado tem três.
error-mixed-rules = Escolha só um entre pieces, gravity e ultimate.
error-ultimate-board = O Supremo é jogado em 9 por 9, com linhas de 3. Omita os tamanhos.
error-pieces-board = O jogo com três peças é no tabuleiro 3 por 3.
error-pieces = Cada lado tem três peças ou não tem limite.
error-clock-initial = O tempo inicial do relógio vai de 1 segundo a 1 dia.
error-clock-increment = O relógio ganha de 0 a 1 hora a cada jogada.
error-clock-mode = O relógio é só para jogos entre duas pessoas.
error-no-turn = Diga de quem é a vez.
error-no-such-room = Essa sala não existe. Veja se o link está inteiro.
error-several-rooms = Aí tem links de várias salas. Use só um.
error-no-such-code = Esse código está errado, já foi usado ou é antigo demais. Pegue um novo no seu outro aparelho.
error-page-size = O tamanho da página não pode ser negativo.
error-page-token = Esse token de página não é desta lista.
error-stopping = O servidor está desligando. Tente de novo daqui a pouco.
error-part-down = Uma parte do servidor não está respondendo. Tente de novo daqui a pouco.
error-storage = O servidor não consegue usar o armazenamento agora. Tente de novo daqui a pouco.
error-room-damaged = Os dados desta sala estão com defeito, então ela não abre. As outras salas continuam funcionando.
error-overload = O servidor está ocupado demais para começar algo novo.
error-room-busy = A sala está ocupada demais agora. Tente de novo.
error-computer-busy = O computador tem coisa demais para pensar. Tente de novo daqui a pouco.
error-stream-behind = Não dá para manter esta transmissão em dia. Abra de novo.
error-answer-cut = A resposta veio cortada. Tente de novo.
error-search-interrupted = A busca foi interrompida. Tente de novo daqui a pouco.
error-search-replaced = Agora você está procurando em outro lugar.
error-search-banned = Você saiu de vários jogos antes de começarem, e isso deixa outras pessoas esperando.
error-pool-rated = Uma busca num pool com nome não pode valer pontos.
error-token-needed = Esta chamada precisa do token de um perfil.
error-token-missing = Esta chamada precisa de um perfil. Obtenha um token com CreateGuest e envie como `authorization: Bearer TOKEN`.
error-token-scheme = Envie o token como `authorization: Bearer TOKEN`.
error-token-unchecked = O servidor não consegue verificar tokens agora. Tente de novo daqui a pouco.
error-token-foreign = Esse token não é deste servidor.
error-unknown-player = Este servidor não reconhece esse perfil.
error-player-deleted = Esse perfil foi apagado.
error-token-revoked = Sua sessão foi encerrada neste aparelho.
error-token-expired = Sua sessão expirou. Entre de novo.
error-token-only-plays = Esta sessão serve só para jogar. Pergunte no site por onde você entrou.
error-suspended = Este perfil está suspenso.
error-key-wrong = Essa chave ou esse token não é deste servidor.
error-key-missing = Esta chamada precisa de uma chave. Envie como `authorization: Bearer KEY`.
error-key-only-moderates = Uma chave de moderação não pode fazer esta chamada.
error-no-such-player = Esse perfil não existe.
error-no-such-player-in = O perfil indicado em `{ $field }` não existe.
error-not-a-player-id = Isso não é o id de um perfil. Ponha `ext:` antes de um id seu.
error-own-results = Cada pessoa só pode ver os próprios resultados.
error-name-blocked = Esse nome não pode ser usado aqui. Escolha outro.
error-name-locked = Seu nome está fixado e não pode ser mudado aqui.
error-series-in-progress = A série ainda não acabou.
error-series = Uma série precisa de 1 a { $wins } vitórias, e desse número até { $games } jogos.
error-match-same-player = Um confronto precisa de dois perfis diferentes.
error-turn-limit = O limite por vez deve ser de 10 segundos a 7 dias.
error-ttl = O `ttl` de um token deve ser maior que zero e de no máximo 366 dias.
error-too-many-items = `{ $field }` pode ter no máximo { $max } itens.
error-too-many-bytes = `{ $field }` pode ter no máximo { $max } bytes.
error-external-id = `{ $field }` deve ter de 1 a 256 bytes, sem caracteres de controle.
error-subject-taken = Esse `{ $field }` é de outro perfil.
error-no-provider = `{ $field }` precisa de um servidor com --oidc-issuer.
error-time = `{ $field }` não é uma data válida.
error-time-past = O fim de uma suspensão deve estar no futuro.
error-reason = Um motivo pode ter no máximo { $max } bytes, sem caracteres de controle.
error-cursor-stale = O servidor foi restaurado de uma cópia anterior a esse cursor. Comece de novo sem cursor.
error-sign-in-unchecked = Não dá para verificar esse login agora.
error-name-and-clear = Informe um nome ou apague o nome, não as duas coisas.
error-first-mark = Quem começa é X ou O.
error-version = Uma versão não pode ser negativa.
error-push-keys = Essas não são as chaves de uma inscrição.
error-endpoint-malformed = O endpoint não é uma URL.
error-endpoint-too-long = O endpoint é longo demais.
error-endpoint-private = O endpoint deve ser um endereço https público.
error-command-id = Um comando precisa de um id diferente de 0.
error-command-unknown = Este servidor não tem esse comando.
error-command-fields = Um comando tem campos demais.
error-connect-version = Connect-Protocol-Version deve ser 1.
error-connect-timeout = Connect-Timeout-Ms deve ser um número de no máximo dez dígitos.
error-base64 = A mensagem não está em base64 seguro para URL.
error-base64-body = O corpo da requisição não está em base64.
error-gzip = A requisição diz que é gzip, mas não é.
error-not-one-message = Uma requisição deve ter exatamente uma mensagem, depois do prefixo de cinco bytes.
error-body-cut = O corpo da requisição está cortado ou malformado.
error-think-time = O tempo para pensar não pode ser negativo.
error-mark = Uma marca é X ou O.
error-draw-needs-two = Só duas pessoas podem combinar um empate.
error-resign-other = Você só pode desistir pelo seu próprio lado.
error-move-number = Os números das jogadas começam em 1.
error-move-number-alone = Um número de jogada precisa de um número de jogo.
error-game-number = Os números dos jogos começam em 1.
error-wait = Uma espera não pode ser negativa.
