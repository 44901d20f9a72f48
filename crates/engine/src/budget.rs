//! The limits on a search: a node budget and a time limit.

/// Polled every fraction of a millisecond. Once true, a search returns its best result so far.
pub type TimeIsUp<'a> = &'a dyn Fn() -> bool;

const NODES_PER_TIME_CHECK: u64 = 256;

/// Counts the nodes (positions) that a search visits.
pub(crate) struct Budget<'a> {
    nodes: u64,
    max_nodes: u64,
    time_is_up: TimeIsUp<'a>,
    has_timed_out: bool,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(time_is_up: TimeIsUp<'a>) -> Self {
        Self { nodes: 0, max_nodes: u64::MAX, time_is_up, has_timed_out: false }
    }

    /// Counts one node. Returns false if the budget was already spent.
    pub(crate) fn spend_node(&mut self) -> bool {
        if self.is_spent() {
            return false;
        }
        self.nodes += 1;
        self.has_timed_out = self.nodes.is_multiple_of(NODES_PER_TIME_CHECK) && (self.time_is_up)();
        true
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.has_timed_out || self.nodes >= self.max_nodes
    }

    /// Runs `work` with at most `nodes` of the remaining budget.
    pub(crate) fn with_limit<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.max_nodes;
        self.max_nodes = outer.min(self.nodes + nodes);
        let result = work(self);
        self.max_nodes = outer;
        result
    }
}
