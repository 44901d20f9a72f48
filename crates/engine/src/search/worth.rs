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
    /// The same when it is not.
    pub when_waiting: i16,
    /// How soon to try the square.
    pub urgency: i16,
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
        const V: [i32; 12] = [0, 0, 1, 2, 6, 7, 7, 17, 20, 16, 40, 100];
        let v = shapes.map(|shape| V[shape as usize]);
        let sum: i32 = v.iter().sum();
        let pairs = (sum * sum - v.iter().map(|v| v * v).sum::<i32>()) / 2;
        let score = sum + pairs / 5;
        Self {
            threat,
            when_moving: (score * 5 / 4) as i16,
            when_waiting: score as i16,
            urgency: score as i16,
        }
    }
}
