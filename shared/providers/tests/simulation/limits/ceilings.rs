//! How often each known limit may excuse a breach. A regression that hides in an excuse raises its count.

use super::Limit::{self, *};
use crate::report::Harm;

impl Limit {
    /// In how many of 10,000 schedules: for a wrong result, and for a leak.
    fn rates(self) -> (u32, u32) {
        match self {
            NothingTiesTwoCalls => (450, 0),
            TwoPeopleFitOneCall => (540, 40),
            OnePersonHasTwoCharts => (14, 0),
            SharedPhoneHidesAChart => (6, 0),
            StaffRace => (460, 28),
            TwoSendersAtOnce => (55, 0),
            WriteWasOnItsWay => (20, 0),
            JustWrittenAndUnreadable => (48, 4),
            ListIsUnreadable => (22, 0),
            SearchLags => (22, 0),
            EditedBeforeItWasFound => (6, 0),
            MovedToANewId => (25, 0),
            MovedRowIsAmbiguous => (150, 0),
            StaffReuseARow => (1, 20),
            RewrittenByStaff => (8, 0),
            LostReplyFindsAnothersRow => (4, 65),
            DigitsOfTwoCountries => (9, 2),
            RegistrationIsUnresolved => (3, 0),
            TriesAreUsedUp => (1, 0),
            CancelledElsewhereStillCounts => (80, 0),
            PlanIsNotKnown => (6, 0),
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
