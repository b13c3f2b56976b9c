//! How often each known limit may excuse a breach. A regression that hides in an excuse raises its count.

use super::Limit::{self, *};
use crate::report::Harm;

impl Limit {
    /// In how many of 10,000 schedules: for a wrong result, and for a leak.
    fn rates(self) -> (u32, u32) {
        match self {
            NothingTiesTwoCalls => (500, 0),
            TwoPeopleFitOneCall => (700, 80),
            OnePersonHasTwoCharts => (30, 0),
            SharedPhoneHidesAChart => (20, 0),
            StaffRace => (680, 90),
            TwoSendersAtOnce => (110, 0),
            WriteWasOnItsWay => (30, 0),
            JustWrittenAndUnreadable => (110, 45),
            ListIsUnreadable => (75, 0),
            SearchLags => (25, 0),
            EditedBeforeItWasFound => (25, 0),
            MovedToANewId => (60, 0),
            MovedRowIsAmbiguous => (230, 0),
            StaffReuseARow => (10, 30),
            RewrittenByStaff => (45, 0),
            LostReplyFindsAnothersRow => (30, 140),
            DigitsOfTwoCountries => (15, 10),
            RegistrationIsUnresolved => (25, 0),
            TriesAreUsedUp => (10, 0),
            CancelledElsewhereStillCounts => (90, 0),
            PlanIsNotKnown => (30, 0),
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
