//! How long a search may go on.

/// Asked every fraction of a millisecond. Once it says yes, a search ends with the best that it has.
pub type TimeIsUp<'a> = &'a dyn Fn() -> bool;

const STEPS_BETWEEN_ASKING: u64 = 256;

/// Counts the positions that a search looks at.
pub(crate) struct Effort<'a> {
    steps: u64,
    most_steps: u64,
    time_is_up: TimeIsUp<'a>,
    has_timed_out: bool,
}

impl<'a> Effort<'a> {
    pub(crate) fn new(time_is_up: TimeIsUp<'a>) -> Self {
        Self { steps: 0, most_steps: u64::MAX, time_is_up, has_timed_out: false }
    }

    /// Takes a step, unless none is left.
    pub(crate) fn step(&mut self) -> bool {
        if self.is_spent() {
            return false;
        }
        self.steps += 1;
        self.has_timed_out = self.steps.is_multiple_of(STEPS_BETWEEN_ASKING) && (self.time_is_up)();
        true
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.has_timed_out || self.steps >= self.most_steps
    }

    /// Does a part of the work in at most that many of the steps that are left.
    pub(crate) fn within<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.most_steps;
        self.most_steps = outer.min(self.steps + steps);
        let done = work(self);
        self.most_steps = outer;
        done
    }
}
