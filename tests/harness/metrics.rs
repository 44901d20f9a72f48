use std::collections::BTreeSet;

use super::Suite;

impl Suite {
    /// The sum of every process's series that have this name and these labels' values.
    pub(crate) fn metric_if_any(&self, name: &str, labels: &[&str]) -> Option<f64> {
        (self.metrics().lines().filter_map(|line| line.rsplit_once(' ')))
            .filter(|(series, _)| series.split('{').next() == Some(name))
            .filter(|(series, _)| labels.iter().all(|value| series.contains(&format!("{value}\""))))
            .map(|(_, value)| value.parse().unwrap())
            .reduce(|sum, value| sum + value)
    }

    pub(crate) fn metric(&self, name: &str, labels: &[&str]) -> f64 {
        self.metric_if_any(name, labels).unwrap_or(0.0)
    }

    pub(crate) fn assert_that_the_manual_has_every_metric(&self) {
        let (metrics, manual) = (self.metrics(), include_str!("../../docs/operations.md"));
        let names =
            metrics.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next());
        for name in BTreeSet::from_iter(names) {
            assert!(manual.contains(&format!("`{name}`")), "{name}");
        }
    }
}
