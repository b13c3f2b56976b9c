//! How often each known limit may excuse a breach. A regression that hides in an excuse raises its count.

use super::Limit::{self, *};
use crate::report::Harm;

impl Limit {
    /// In how many of 10,000 schedules: for a wrong result, and for a leak.
    fn rates(self) -> (u32, u32) {
        match self {
            PlanIsNotKnown => (10_000, 0),
            _ => (100_000, 100_000),
        }
    }

    /// The rate, and room for chance, which a short run needs more of.
    pub(crate) fn ceiling(self, harm: Harm, schedules: u64) -> u64 {
        let (wrong_results, leaks) = self.rates();
        let rate = if harm == Harm::Leak { leaks } else { wrong_results };
        let expected = f64::from(rate) * schedules as f64 / 10_000.0;
        if rate == 0 { 0 } else { (expected + 4.0 * expected.sqrt()) as u64 + 2 }
    }
}
