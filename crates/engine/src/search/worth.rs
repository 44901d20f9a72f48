//! What a free square is worth to one side, given the shapes that it would make in all four
//! directions.

use std::sync::LazyLock;

use super::shape::Shape;

/// The four shapes' numbers, at four bits each.
pub(super) type Shapes = u16;

/// The most that a mark on a square would do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    #[default]
    None,
    /// It would be ready to fork.
    Three,
    /// It would be ready to fork in two directions.
    DoubleThree,
    /// It would threaten a line.
    Four,
    /// The same, with something to follow it up.
    FourAndMore,
    /// It would threaten a line on two squares.
    Fork,
    /// It would make a line.
    Win,
}

impl Threat {
    pub(super) const COUNT: usize = Self::Win as usize + 1;
}

#[derive(Clone, Copy, Default)]
pub(super) struct Worth {
    pub threat: Threat,
    /// Its part in a position's score, when the side is to move.
    pub when_moving: i16,
    /// The same when it is not. It also says how soon to try the square.
    pub when_waiting: i16,
}

pub(super) static WORTHS: LazyLock<Box<[Worth; 1 << Shapes::BITS]>> = LazyLock::new(|| {
    let worth = |shapes: Shapes| {
        let shape = |direction: u16| Shape::ALL.get(usize::from(shapes >> (4 * direction) & 0xf));
        Some(Worth::of([*shape(0)?, *shape(1)?, *shape(2)?, *shape(3)?]))
    };
    let all: Box<[_]> = (0..=Shapes::MAX).map(|shapes| worth(shapes).unwrap_or_default()).collect();
    all.try_into().ok().expect("there is one for each number")
});

impl Worth {
    fn of(mut shapes: [Shape; 4]) -> Self {
        shapes.sort_by(|a, b| b.cmp(a));
        let threat = match (shapes[0], shapes[1]) {
            (Shape::Five, _) => Threat::Win,
            (Shape::OpenFour, _) | (Shape::Four, Shape::Four) => Threat::Fork,
            (Shape::Four, second) if second >= Shape::OpenTwo => Threat::FourAndMore,
            (Shape::Four, _) => Threat::Four,
            (_, second) if second >= Shape::OpenThree => Threat::DoubleThree,
            (first, _) if first >= Shape::OpenThree => Threat::Three,
            _ => Threat::None,
        };
        let points = shapes.map(points);
        // Shapes that cross are worth more than each alone, since one mark advances both.
        let crossings = (0..4).flat_map(|a| (0..a).map(move |b| points[a] * points[b]));
        let score = points.iter().sum::<i32>() + crossings.sum::<i32>() / CROSSING_DIVISOR;
        let when_moving = score * INITIATIVE_PERCENT / 100;
        Self { threat, when_moving: when_moving as i16, when_waiting: score as i16 }
    }
}

/// These weights were compared in games of the engine against itself.
fn points(shape: Shape) -> i32 {
    match shape {
        Shape::Dead | Shape::One => 0,
        Shape::OpenOne => 1,
        Shape::Two => 2,
        Shape::OpenTwo => 6,
        Shape::WideTwo => 7,
        Shape::Three => 9,
        Shape::OpenThree => 17,
        Shape::WideThree | Shape::Four => 20,
        Shape::OpenFour => 40,
        Shape::Five => 100,
    }
}

const CROSSING_DIVISOR: i32 = 8;
const INITIATIVE_PERCENT: i32 = 138;
