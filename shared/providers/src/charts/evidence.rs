//! Whether an earlier write stands among a patient's appointments.

use agenda_domain::ledger::{Action, Claim, Evidence, Intent};

use super::{Row, RowState, keys::RecordKeys, person::Person};

/// Whether a system shows our reference is not known, so an appointment is also matched by time and professional.
pub(super) fn holds_slot(row: &Row, intent: &Intent) -> bool {
    let professionals = row.appointment.professional_id.as_ref().zip(intent.professional_id.as_ref());
    Some(row.start) == intent.start && professionals.is_none_or(|(booked, asked)| booked == asked)
}

/// What became of a booking for a patient whom this call did not identify.
pub(super) async fn find_anothers(RecordKeys { system, keys }: RecordKeys<'_>, claim: &Claim) -> Evidence {
    let read = match (claim.result_id(), claim.start()) {
        (Some(id), _) => system.appointment(id).await.map(|read| read.map(Vec::from_iter)),
        (None, Some(start)) => system.appointments_at(start).await,
        (None, None) => None,
    };
    let Some((read, patient)) = read.zip(claim.intent.patient.as_ref()) else { return Evidence::CannotBeAsked };
    let is_still_theirs =
        |row: &Row| row.state != RowState::Cancelled && patient.has_chart(keys, &row.chart) == Some(true);
    Evidence::of(read.map(|rows| rows.into_iter().find(is_still_theirs).map(|row| row.appointment)))
}

impl Person<'_> {
    pub(super) async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        self.rows(claim.start()).await.map_or_else(Evidence::Unreadable, |rows| self.weigh(claim, &rows))
    }

    /// What became of a confirmation, given the patient's `rows`. One that staff have moved is asked about afresh.
    pub(super) async fn find_confirmation(&self, claim: &Claim, rows: &[Row]) -> Evidence {
        let is_that_one = |row: &&Row| claim.is_about(&row.id) && Some(row.start) == claim.intent.start;
        let Some(row) = rows.iter().find(is_that_one) else { return Evidence::Absent };
        let confirmed =
            if claim.is_open() { self.system.is_confirmed(row).await } else { Ok(row.is_confirmed != Some(false)) };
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
        let is_the_changed_one = |row: &Row| Some(&row.id) == intent.appointment_id.as_ref();
        let changed_one_stands = rows.iter().any(is_the_changed_one);
        if intent.action == Action::Cancel {
            let cancelled = || claim.result().cloned().unwrap_or_else(|| intent.cancelled());
            return if changed_one_stands { Evidence::Absent } else { Evidence::found(cancelled()) };
        }
        let by_reference = rows.iter().find(|row| row.reference.as_ref() == Some(&claim.reference));
        if let Some(id) = claim.result_id() {
            // When staff move an appointment, it may get another id.
            return rows.iter().find(|row| row.id == id).or(by_reference).map_or(Evidence::Absent, found);
        }
        // One that shows another reference was made by another booking.
        let may_be_its_own = |row: &&Row| intent.action == Action::Move || row.reference.is_none();
        let mut at_that_time = rows.iter().filter(may_be_its_own).filter(|row| holds_slot(row, intent));
        let unexplained = |row: &Row| row.start > now && row.reference.is_none();
        match by_reference.or(at_that_time.clone().find(|row| is_the_changed_one(row))).or(at_that_time.next()) {
            Some(row) if is_the_changed_one(row) && self.system.capabilities().moves_in_place => found(row),
            // A move ends the old appointment, so while that stands, one at the new time is another booking.
            _ if changed_one_stands => Evidence::Absent,
            Some(row) => found(row),
            // A slot id that tells no time could be any appointment that shows no reference.
            None if intent.start.is_none() && rows.iter().any(unexplained) => Evidence::CannotBeAsked,
            None => Evidence::Absent,
        }
    }
}
