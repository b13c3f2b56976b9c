//! Whether an earlier write stands among the patient's vouchers.

use agenda_domain::ledger::{Action, Claim, Evidence, Intent};
use jiff::Timestamp;

use super::{person::Person, voucher::Voucher};

impl Person<'_> {
    /// What became of a confirmation, given the patient's `vouchers`. One that staff have moved is asked about afresh.
    pub(super) async fn find_confirmation(&self, claim: &Claim, vouchers: &[Voucher]) -> Evidence {
        let is_that_one = |voucher: &&Voucher| claim.is_about(&voucher.id) && Some(voucher.start) == claim.intent.start;
        let Some(Voucher { appointment, .. }) = vouchers.iter().find(is_that_one) else { return Evidence::Absent };
        let confirmed = if claim.is_open() { self.klingo().is_confirmed(appointment).await } else { Ok(true) };
        Evidence::of(confirmed.map(|confirmed| confirmed.then(|| appointment.clone())))
    }

    pub(super) async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        match self.vouchers().await {
            Ok(vouchers) => weigh(claim, &vouchers, self.klingo().scope.call.now()),
            Err(error) => Evidence::Unreadable(error),
        }
    }
}

/// Whether Klingo shows our reference is not known, so a voucher is also matched by time and doctor.
pub(super) fn holds_slot(voucher: &Voucher, intent: &Intent) -> bool {
    let doctors = voucher.appointment.professional_id.as_ref().zip(intent.professional_id.as_ref());
    Some(voucher.start) == intent.start && doctors.is_none_or(|(booked, asked)| booked == asked)
}

pub(super) fn weigh(claim: &Claim, vouchers: &[Voucher], now: Timestamp) -> Evidence {
    let intent = &claim.intent;
    let found = |voucher: &Voucher| Evidence::found(voucher.appointment.clone());
    let changed_one_stands = vouchers.iter().any(|voucher| Some(&voucher.id) == intent.appointment_id.as_ref());
    if intent.action == Action::Cancel {
        let cancelled = || claim.result().cloned().unwrap_or_else(|| intent.cancelled());
        return if changed_one_stands { Evidence::Absent } else { Evidence::found(cancelled()) };
    }
    if let Some(id) = claim.result_id() {
        return vouchers.iter().find(|voucher| voucher.id == id).map_or(Evidence::Absent, found);
    }
    let by_reference = vouchers.iter().find(|voucher| voucher.reference.as_ref() == Some(&claim.owner));
    let unexplained = |voucher: &Voucher| voucher.start > now && voucher.reference.is_none();
    match by_reference.or_else(|| vouchers.iter().find(|voucher| holds_slot(voucher, intent))) {
        // A move cancels the old voucher, so while that stands, one at the new time is another booking.
        _ if changed_one_stands => Evidence::Absent,
        Some(voucher) => found(voucher),
        // A slot id that tells no time could be any voucher that shows no reference.
        None if intent.start.is_none() && vouchers.iter().any(unexplained) => Evidence::CannotBeAsked,
        None => Evidence::Absent,
    }
}
