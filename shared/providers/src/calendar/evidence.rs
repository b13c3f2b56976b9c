//! What a calendar proves of an earlier write, given that staff edit its rows.

use std::cmp::Reverse;

use agenda_domain::{
    ToolError,
    ledger::{Action, Claim, Evidence, Intent, People},
};
use jiff::Timestamp;

use super::{CalendarClinic, Origin, Row, comparison::Comparison, lookup::Located};

pub(super) enum Trace {
    /// The row that the write made or changed, which is still its patient's.
    Theirs(Row),
    /// That row, on the same phone and in a name that is not alike.
    Renamed(Row),
    /// That row, still its patient's, and cancelled since.
    Cancelled(Row),
    /// That row is another patient's now.
    GivenAway,
    /// A cancel's row was removed for good, which is all that it wanted.
    Removed,
    Absent,
    /// It is not at its start, and the rest of the agenda cannot be read.
    Elsewhere(ToolError),
    /// A row at its start may be the one, though it is not seen to be.
    InDoubt,
    Unreadable(ToolError),
}

impl CalendarClinic<'_> {
    pub(super) async fn trace(&self, claim: &Claim, people: &People<'_>) -> Trace {
        let intent = &claim.intent;
        let traced = match (claim.result_id().or(intent.appointment_id.as_deref()), intent.start) {
            (Some(id), _) => self.locate(id, claim.start()).await.map(|located| match located {
                Located::Row(row) => self.trace_in(*row, claim, people),
                Located::Gone if intent.action == Action::Cancel => Trace::Removed,
                Located::Gone => Trace::Absent,
                Located::Elsewhere(error) => Trace::Elsewhere(error),
            }),
            (None, Some(start)) if intent.carries_reference => self.trace_by_reference(start, claim, people).await,
            (None, Some(start)) => match self.rows_at(start).await {
                Ok(rows) => self.trace_by_patient(rows, start, claim, people).await,
                Err(error) => Err(error),
            },
            (None, None) => Ok(Trace::InDoubt),
        };
        traced.unwrap_or_else(Trace::Unreadable)
    }

    /// What the very row that `claim` is about says of it.
    pub(super) fn trace_in(&self, row: Row, claim: &Claim, people: &People) -> Trace {
        match claim.intent.action {
            Action::Cancel | Action::Confirm if self.shows(&row, &claim.intent) => return Trace::Theirs(row),
            Action::Cancel | Action::Confirm => return Trace::Absent,
            Action::Move if claim.is_open() && !self.shows(&row, &claim.intent) => return Trace::Absent,
            _ => {}
        }
        let comparison = self.compare(&row, claim, people);
        let is_nameless_on_the_phone = row.name().is_none() && comparison.same_phone == Some(true);
        let is_theirs = comparison.is_still_the_patient() || !row.tells_whose || is_nameless_on_the_phone;
        match (is_theirs && !self.may_be_given_away(&row), row.is_cancelled()) {
            (true, false) => Trace::Theirs(row),
            (true, true) => Trace::Cancelled(row),
            // With neither a name nor a phone left, nothing says that it went to someone else.
            (false, false) if is_theirs || !comparison.has_changed_phone || row.is_a_block() => Trace::Renamed(row),
            (false, _) => Trace::GivenAway,
        }
    }

    /// Looks for a booking whose row has our stamp: at its start, and then wherever staff may have moved it.
    async fn trace_by_reference(
        &self,
        start: Timestamp,
        claim: &Claim,
        people: &People<'_>,
    ) -> Result<Trace, ToolError> {
        let found = |row: Option<Row>| row.map_or(Trace::Absent, |row| self.trace_in(row, claim, people));
        if let Some(id) = self.calendar.id_of(&claim.reference) {
            return self.calendar.get(&id).await.map(found);
        }
        let mut rows = self.rows_at(start).await?;
        if let Some(row) = rows.iter().find(|row| row.was_made_by(&claim.reference)) {
            return Ok(found(Some(row.clone())));
        }
        rows.retain(|row| matches!(row.origin, Origin::Unknown));
        match self.trace_by_patient(rows, start, claim, people).await? {
            Trace::Absent => {}
            trace => return Ok(trace),
        }
        let name = people.patient.name.as_ref().filter(|_| people.is_patient_of(&claim.intent));
        Ok(found(self.rows_ahead(name, |row| row.was_made_by(&claim.reference)).await?.pop()))
    }

    /// Looks among rows that cannot show our reference for one of the booking's patient.
    async fn trace_by_patient(
        &self,
        rows: Vec<Row>,
        start: Timestamp,
        claim: &Claim,
        people: &People<'_>,
    ) -> Result<Trace, ToolError> {
        let standing = rows.into_iter().filter(|row| !row.is_cancelled());
        let mut rows = Vec::from_iter(standing.map(|row| (self.compare(&row, claim, people), row)));
        rows.retain(|(comparison, row)| comparison.proves_it_landed() || comparison.leaves_doubt() || !row.tells_whose);
        if rows.is_empty() {
            return Ok(Trace::Absent);
        }
        let former = rows.iter().filter_map(|(_, row)| self.format_1_booking_key(people.keys, &row.name()?, start));
        let keys = Vec::from_iter(former.chain([self.start_key(people.keys, start)]));
        let mut others = self.scope.ledger.recall(&keys, self.scope.call).await?;
        others.retain(|other| other.reference != claim.reference);
        let fits_another_better = |mine: &Comparison, row: &Row| {
            let may_have_made_it =
                |other: &&Claim| other.intent.patient.is_some() && other.result_id().is_none_or(|id| id == row.id);
            let mut theirs = others.iter().filter(may_have_made_it).map(|other| self.compare(row, other, people));
            theirs.any(|theirs| theirs.proves_it_landed() && theirs.strength() > mine.strength())
        };
        rows.retain(|(comparison, row)| !fits_another_better(comparison, row));
        rows.sort_by_key(|(comparison, _)| Reverse(comparison.strength()));

        // Staff may have put this patient's name on a row that another booking made, which proves nothing either way.
        let is_anothers =
            |row: &Row| row.stamp().is_some() || others.iter().any(|other| other.result_id() == Some(&row.id));
        Ok(match rows.iter().find(|(comparison, row)| comparison.proves_it_landed() && !is_anothers(row)) {
            Some((_, row)) => Trace::Theirs(row.clone()),
            None if rows.iter().all(|(comparison, row)| is_anothers(row) && !comparison.proves_it_landed()) => {
                Trace::Absent
            }
            None => Trace::InDoubt,
        })
    }

    /// For a caller that only asks whether the write landed, in whatever name its row now stands.
    pub(super) fn landed(&self, trace: Trace, claim: &Claim) -> Evidence {
        match trace {
            Trace::Theirs(row) | Trace::Renamed(row) => Evidence::found(self.appointment(&row, Some(claim))),
            Trace::Cancelled(_) | Trace::GivenAway if claim.intent.action == Action::Book => Evidence::Undone,
            Trace::Removed => Evidence::found(claim.intent.cancelled()),
            Trace::Cancelled(_) | Trace::GivenAway | Trace::Absent => Evidence::Absent,
            Trace::Elsewhere(_) => Evidence::Elsewhere,
            Trace::InDoubt => Evidence::InDoubt,
            Trace::Unreadable(error) => Evidence::Unreadable(error),
        }
    }

    /// Whether `row` is as a change wants it.
    pub(super) fn shows(&self, row: &Row, change: &Intent) -> bool {
        let is_with = |name: &String| self.professionals_of(row).first().is_some_and(|first| first.name == *name);
        let is_for = |service: &String| {
            row.stamp().and_then(|stamp| stamp.service.as_ref()).is_none_or(|stamped| stamped == service)
                || self.practice.services_in(&row.title).first().is_some_and(|named| named.name == *service)
        };
        match change.action {
            Action::Cancel => row.is_cancelled(),
            Action::Confirm => row.is_confirmed() && change.start == Some(row.start),
            _ => {
                !row.is_cancelled()
                    && change.interval() == Some(row.interval(self.practice.slot))
                    && change.professional_id.iter().all(is_with)
                    && change.service.iter().all(is_for)
            }
        }
    }
}
