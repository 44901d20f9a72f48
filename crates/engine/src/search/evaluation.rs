//! Evaluates a free square for one side, from the patterns that a mark there would make in all four
//! directions.

use std::sync::LazyLock;

use super::pattern::Pattern;

/// A square's four patterns, as indexes into [`Pattern::ALL`] at four bits each.
pub(super) type Patterns = u16;

/// The strongest threat that a mark on a square would make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    #[default]
    None,
    /// Threatens a fork.
    Three,
    /// Threatens forks in two directions.
    DoubleThree,
    /// Threatens a line.
    Four,
    /// Threatens a line, and has a follow-up in another direction.
    FourAndMore,
    /// Threatens a line on two squares.
    Fork,
    /// Makes a line.
    Win,
}

impl Threat {
    pub(super) const COUNT: usize = Self::Win as usize + 1;
}

#[derive(Clone, Copy, Default)]
pub(super) struct Evaluation {
    pub threat: Threat,
    /// The square's part in the position's score when its side is to move.
    pub when_moving: i16,
    /// The square's part when its side is waiting. Also used for move ordering.
    pub when_waiting: i16,
}

pub(super) static EVALUATIONS: LazyLock<Box<[Evaluation; 1 << Patterns::BITS]>> =
    LazyLock::new(|| {
        let evaluation = |patterns: Patterns| {
            let pattern =
                |direction: u16| Pattern::ALL.get(usize::from(patterns >> (4 * direction) & 0xf));
            Some(Evaluation::of([*pattern(0)?, *pattern(1)?, *pattern(2)?, *pattern(3)?]))
        };
        let all: Box<[_]> =
            (0..=Patterns::MAX).map(|patterns| evaluation(patterns).unwrap_or_default()).collect();
        all.try_into().ok().expect("there is one for each number")
    });

impl Evaluation {
    fn of(mut patterns: [Pattern; 4]) -> Self {
        patterns.sort_by(|a, b| b.cmp(a));
        let threat = match (patterns[0], patterns[1]) {
            (Pattern::Five, _) => Threat::Win,
            (Pattern::OpenFour, _) | (Pattern::Four, Pattern::Four) => Threat::Fork,
            (Pattern::Four, second) if second >= Pattern::OpenTwo => Threat::FourAndMore,
            (Pattern::Four, _) => Threat::Four,
            (_, second) if second >= Pattern::OpenThree => Threat::DoubleThree,
            (first, _) if first >= Pattern::OpenThree => Threat::Three,
            _ => Threat::None,
        };
        let points = patterns.map(points);
        // Patterns that cross are worth more than each alone, since one mark advances both.
        let crossings = (0..4).flat_map(|a| (0..a).map(move |b| points[a] * points[b]));
        let score = points.iter().sum::<i32>() + crossings.sum::<i32>() / CROSSING_DIVISOR;
        let when_moving = score * INITIATIVE_PERCENT / 100;
        Self { threat, when_moving: when_moving as i16, when_waiting: score as i16 }
    }
}

/// These weights were chosen by comparing them in self-play.
fn points(pattern: Pattern) -> i32 {
    match pattern {
        Pattern::Dead | Pattern::One => 0,
        Pattern::OpenOne => 1,
        Pattern::Two => 2,
        Pattern::OpenTwo => 6,
        Pattern::WideTwo => 7,
        Pattern::Three => 9,
        Pattern::OpenThree => 17,
        Pattern::WideThree | Pattern::Four => 20,
        Pattern::OpenFour => 40,
        Pattern::Five => 100,
    }
}

const CROSSING_DIVISOR: i32 = 8;
const INITIATIVE_PERCENT: i32 = 138;
