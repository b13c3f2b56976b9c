//! Whether an earlier write stands among a patient's appointments.

use agenda_domain::ledger::{Action, Claim, Evidence, Intent};

use super::{Row, person::Person};

/// Whether a system shows our reference is not known, so an appointment is also matched by time and professional.
pub(super) fn holds_slot(row: &Row, intent: &Intent) -> bool {
    let professionals = row.appointment.professional_id.as_ref().zip(intent.professional_id.as_ref());
    Some(row.start) == intent.start && professionals.is_none_or(|(booked, asked)| booked == asked)
}

impl Person<'_> {
    pub(super) async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        self.rows().await.map_or_else(Evidence::Unreadable, |rows| self.weigh(claim, &rows))
    }

    /// What became of a confirmation, given the patient's `rows`. One that staff have moved is asked about afresh.
    pub(super) async fn find_confirmation(&self, claim: &Claim, rows: &[Row]) -> Evidence {
        let is_that_one = |row: &&Row| claim.is_about(&row.id) && Some(row.start) == claim.intent.start;
        let Some(row) = rows.iter().find(is_that_one) else { return Evidence::Absent };
        let confirmed = if claim.is_open() { self.system.is_confirmed(row).await } else { Ok(true) };
        Evidence::of(confirmed.map(|confirmed| confirmed.then(|| row.appointment.clone())))
    }

    /// Whether `claim` made `row`, which is one of `all` the patient's.
    pub(super) fn made(&self, claim: &Claim, row: &Row, all: &[Row]) -> bool {
        matches!(self.weigh(claim, all), Evidence::Found(made) if made.id.as_ref() == Some(&row.id))
    }

    /// `rows` are all the patient's uncancelled ones.
    pub(super) fn weigh(&self, claim: &Claim, rows: &[Row]) -> Evidence {
        let (intent, now) = (&claim.intent, self.system.scope().call.now());
        let found = |row: &Row| Evidence::found(row.appointment.clone());
        let changed_one_stands = rows.iter().any(|row| Some(&row.id) == intent.appointment_id.as_ref());
        if intent.action == Action::Cancel {
            let cancelled = || claim.result().cloned().unwrap_or_else(|| intent.cancelled());
            return if changed_one_stands { Evidence::Absent } else { Evidence::found(cancelled()) };
        }
        if let Some(id) = claim.result_id() {
            return rows.iter().find(|row| row.id == id).map_or(Evidence::Absent, found);
        }
        let by_reference = rows.iter().find(|row| row.reference.as_ref() == Some(&claim.owner));
        let unexplained = |row: &Row| row.start > now && row.reference.is_none();
        match by_reference.or_else(|| rows.iter().find(|row| holds_slot(row, intent))) {
            // A move cancels the old appointment, so while that stands, one at the new time is another booking.
            _ if changed_one_stands => Evidence::Absent,
            Some(row) => found(row),
            // A slot id that tells no time could be any appointment that shows no reference.
            None if intent.start.is_none() && rows.iter().any(unexplained) => Evidence::CannotBeAsked,
            None => Evidence::Absent,
        }
    }
}
