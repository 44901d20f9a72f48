//! Patterns: what a mark on a free square would make of one line through it.
//!
//! The names are Gomoku's. They count the marks that a line lacks, so they serve any line length: a
//! "four" lacks one, a "three" two, and so on. An open pattern can become the next open one, and an
//! open four wins in two ways.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pattern {
    /// There is no room for a line.
    Dead,
    One,
    OpenOne,
    Two,
    OpenTwo,
    /// Open, and part of three possible lines or more.
    WideTwo,
    Three,
    OpenThree,
    WideThree,
    Four,
    OpenFour,
    Five,
}

impl Pattern {
    pub(super) const ALL: [Self; 12] = {
        use Pattern::*;
        [
            Dead, One, OpenOne, Two, OpenTwo, WideTwo, Three, OpenThree, WideThree, Four, OpenFour,
            Five,
        ]
    };

    /// The masks have a bit for each square that could share a line with the one in their middle.
    fn of(own: u64, blocked: u64, line_length: u32) -> Self {
        let (line, own) = ((1 << line_length) - 1, own | 1 << (line_length - 1));
        let lines = (0..line_length).map(|start| line << start).filter(|line| line & blocked == 0);
        let gaps = lines.map(|line: u64| line & !own);
        let Some(lacking) = gaps.clone().map(u64::count_ones).min() else { return Self::Dead };
        let best = gaps.filter(|gap| gap.count_ones() == lacking);
        // Open means that two lines lack the same squares, except for one each.
        let is_open = best.clone().any(|a| best.clone().any(|b| (a ^ b).count_ones() == 2));
        match (lacking, is_open, best.count() > 2) {
            (0, ..) => Self::Five,
            (1, true, _) => Self::OpenFour,
            (1, ..) => Self::Four,
            (2, true, true) => Self::WideThree,
            (2, true, _) => Self::OpenThree,
            (2, ..) => Self::Three,
            (3, true, true) => Self::WideTwo,
            (3, true, _) => Self::OpenTwo,
            (3, ..) => Self::Two,
            (_, true, _) => Self::OpenOne,
            _ => Self::One,
        }
    }
}

/// One row, column or diagonal: for each side, a bit for each of its marks. The bits beyond the
/// board are set for both.
pub(super) type Line = [u64; 2];

/// The bit of the first column or row. It leaves padding for the longest line on either side.
pub(super) const FIRST_BIT: u32 = 20;

/// Reads patterns off lines, with a cache if the line length is short enough to allow one.
pub(super) struct PatternReader {
    line_length: u32,
    /// Both sides' patterns, indexed by the squares around. Inverted, so that zero means unset.
    cache: Vec<u8>,
}

impl PatternReader {
    pub(super) fn new(line_length: u32) -> Self {
        const MAX_CACHED_LINE_LENGTH: u32 = 6;
        let entries =
            if line_length <= MAX_CACHED_LINE_LENGTH { 1 << (4 * (line_length - 1)) } else { 0 };
        Self { line_length, cache: vec![0; entries] }
    }

    /// How many squares away a mark can change a pattern.
    pub(super) fn reach(&self) -> u32 {
        self.line_length - 1
    }

    /// Each side's pattern on a free square, as an index into [`Pattern::ALL`].
    #[inline]
    pub(super) fn read(&mut self, line: Line, bit: u32) -> [u8; 2] {
        let reach = self.reach();
        let both = if self.cache.is_empty() {
            self.compute(line, bit)
        } else {
            let half = (1 << reach) - 1;
            let around = |marks: u64| {
                (marks >> (bit - reach)) & half | ((marks >> (bit + 1)) & half) << reach
            };
            let key = (around(line[0]) | around(line[1]) << (2 * reach)) as usize;
            if self.cache[key] == 0 {
                self.cache[key] = !self.compute(line, bit);
            }
            !self.cache[key]
        };
        [both & 0xf, both >> 4]
    }

    #[cold]
    fn compute(&self, line: Line, bit: u32) -> u8 {
        let [x, o] = line.map(|marks| marks >> (bit - self.reach()));
        Pattern::of(x, o, self.line_length) as u8 | (Pattern::of(o, x, self.line_length) as u8) << 4
    }
}

#[cfg(test)]
mod tests {
    use super::{Pattern::*, *};

    /// `*` is the square in question, and the row is as long as the text.
    #[track_caller]
    fn check(line_length: u32, row: &str, expected: Pattern) {
        let without = |letters: &str| {
            let bits = row.chars().zip(FIRST_BIT..).filter(|&(it, _)| letters.contains(it));
            bits.fold(u64::MAX, |marks, (_, bit)| marks ^ 1 << bit)
        };
        let bit = FIRST_BIT + row.find('*').unwrap() as u32;
        let [pattern, _] =
            PatternReader::new(line_length).read([without(".*O"), without(".*X")], bit);
        assert_eq!(Pattern::ALL[usize::from(pattern)], expected, "{row}");
    }

    #[test]
    fn five_in_a_row_has_its_usual_patterns() {
        for (row, expected) in [
            ("OXX*XO", Dead),
            ("*....", One),
            ("...*...", OpenOne),
            ("OX*....", Two),
            (".X..*.", OpenTwo),
            ("...X*...", WideTwo),
            ("X.*.X", Three),
            ("O.XX*.O", Three),
            ("..XX.*..", OpenThree),
            ("..XX*..", WideThree),
            ("OXXX*..", Four),
            (".XX.X*.", Four),
            (".XXX*.", OpenFour),
            ("X.X*X.X", OpenFour),
            ("XXX*XX", Five),
        ] {
            check(5, row, expected);
        }
    }

    #[test]
    fn other_lengths_count_what_a_line_lacks() {
        check(3, "..*..", WideThree);
        check(4, ".XX*.", OpenFour);
        check(8, ".XXX*XXX.", OpenFour);
        check(19, "XXXXXXXXXXXXXXXXX.*", Four);
    }
}
