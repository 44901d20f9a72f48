//! A position that is accepted reads back the same, and so does each that follows it.

#![no_main]

use noughts_proto::v1;
use noughts_rules::Game;

/// The numbers of the rules and the turn, the rules' two switches, the recent moves and the board.
type Input<'a> = ([i8; 6], [bool; 2], Vec<(i8, Option<i8>)>, &'a str);

libfuzzer_sys::fuzz_target!(|input: Input<'_>| {
    let [width, height, line_length, pieces, movement, turn] = input.0.map(i32::from);
    let [gravity, ultimate] = input.1;
    let rules = v1::Rules {
        width,
        height,
        line_length,
        pieces,
        movement,
        gravity,
        ultimate,
        ..v1::Rules::default()
    };
    let read = |(to, from): (i8, Option<i8>)| v1::Move {
        square: Some(to.into()),
        from_square: from.map(i32::from),
    };
    let recent_moves = input.2.into_iter().map(read).collect();
    let position = v1::Position { rules: Some(rules), board: input.3.into(), turn, recent_moves };
    let Ok(game) = Game::try_from(position) else { return };
    let following = game.position().legal_moves().take(9).map(|played| {
        let mut next = game.clone();
        next.play(played).expect("it is legal");
        next
    });
    for game in following.filter(|it| it.position().outcome().is_none()).chain([game.clone()]) {
        let written = v1::Position::from(&game);
        let read = Game::try_from(written.clone()).expect("a position that play has reached");
        assert_eq!(v1::Position::from(&read), written);
    }
});
