//! What Z-PRO's agenda proves of an earlier write, given that staff edit its rows.

use std::cmp::Reverse;

use agenda_domain::{
    Appointment, ToolError,
    ledger::{Action, Claim, Earlier, Evidence, Intent, Party, is_same_patient},
    values::Likeness,
};
use jiff::Timestamp;

use super::{
    api::Zpro,
    comparison::Comparison,
    keys::{former_booking_key, start_key},
    lookup::Located,
    row::Row,
};

pub(super) enum Trace {
    /// The row that the write made or changed, which is still its patient's.
    Theirs(Row),
    /// That row, on the same phone and in a name that is not alike.
    Renamed(Row),
    /// A cancel's row was removed for good, which is all that it wanted.
    Removed,
    Absent,
    /// It is not at its start, and the rest of the agenda cannot be read.
    Elsewhere(ToolError),
    /// A row at its start may be the one, though it is not seen to be.
    InDoubt,
    Unreadable(ToolError),
}

impl Zpro<'_> {
    pub(super) async fn trace(&self, claim: &Claim, party: &Party<'_>) -> Trace {
        let intent = &claim.intent;
        let traced = match (claim.result_id().or(intent.appointment_id.as_deref()), intent.start) {
            (Some(id), _) => {
                let expected = claim.result().and_then(|result| result.start).or(intent.start);
                self.locate(id, expected).await.map(|located| match located {
                    Located::Row(row) => self.trace_in(row, claim, party),
                    Located::Gone if intent.action == Action::Cancel => Trace::Removed,
                    Located::Gone => Trace::Absent,
                    Located::Elsewhere(error) => Trace::Elsewhere(error),
                })
            }
            (None, Some(start)) => self.trace_at(start, claim, party).await,
            (None, None) => Ok(Trace::InDoubt),
        };
        traced.unwrap_or_else(Trace::Unreadable)
    }

    /// What the very row that `claim` is about says of it.
    pub(super) fn trace_in(&self, row: Row, claim: &Claim, party: &Party) -> Trace {
        let shows = match claim.intent.action {
            Action::Cancel | Action::Confirm => {
                return if self.shows(&row, &claim.intent) { Trace::Theirs(row) } else { Trace::Absent };
            }
            Action::Move if claim.is_open() => self.shows(&row, &claim.intent),
            _ => true,
        };
        let comparison = Comparison::of(&row, claim, party);
        match row.name() {
            _ if !shows || row.is_cancelled() => Trace::Absent,
            _ if comparison.is_alike() || !row.tells_whose => Trace::Theirs(row),
            None if comparison.same_phone == Some(true) => Trace::Theirs(row),
            // With neither a name nor a phone left, nothing says that it went to someone else.
            None if row.possible_phones().is_empty() => Trace::Renamed(row),
            _ if comparison.is_on_booked_phone => Trace::Renamed(row),
            // The name and the phone both changed: it was given away.
            _ => Trace::Absent,
        }
    }

    /// Looks for a booking whose row's id is not known.
    async fn trace_at(&self, start: Timestamp, claim: &Claim, party: &Party<'_>) -> Result<Trace, ToolError> {
        let mut rows =
            Vec::from_iter(self.rows_at(start).await?.into_iter().map(|row| (Comparison::of(&row, claim, party), row)));
        rows.retain(|(comparison, row)| comparison.proves_it_landed() || comparison.leaves_doubt() || !row.tells_whose);
        if rows.is_empty() {
            return Ok(Trace::Absent);
        }
        let former = rows.iter().filter_map(|(_, row)| Some(former_booking_key(party.keys, &row.name()?, start)));
        let keys = Vec::from_iter(former.chain([start_key(party.keys, start)]));
        let mut others = self.scope.ledger.recall(&keys, self.scope.call).await?;
        others.retain(|other| other.owner != claim.owner);
        let fits_another_better = |mine: &Comparison, row: &Row| {
            let may_have_made_it =
                |other: &&Claim| other.intent.patient.is_some() && other.result_id().is_none_or(|id| id == row.id);
            let mut theirs = others.iter().filter(may_have_made_it).map(|other| Comparison::of(row, other, party));
            theirs.any(|theirs| theirs.proves_it_landed() && theirs.strength() > mine.strength())
        };
        rows.retain(|(comparison, row)| !fits_another_better(comparison, row));
        rows.sort_by_key(|(comparison, _)| Reverse(comparison.strength()));
        // Staff may have put this patient's name on a row that another booking made, which proves nothing either way.
        let is_anothers = |row: &Row| others.iter().any(|other| other.result_id() == Some(&row.id));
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
            Trace::Removed => Evidence::found(claim.intent.cancelled()),
            Trace::Absent => Evidence::Absent,
            Trace::Elsewhere(_) => Evidence::Elsewhere,
            Trace::InDoubt => Evidence::InDoubt,
            Trace::Unreadable(error) => Evidence::Unreadable(error),
        }
    }

    /// Whether `row` is as a change wants it.
    pub(super) fn shows(&self, row: &Row, change: &Intent) -> bool {
        let is_with = |name: &String| row.owners(self.practice).first().is_some_and(|owner| owner.name == *name);
        match change.action {
            Action::Cancel => row.is_cancelled(),
            Action::Confirm => row.is_confirmed(),
            _ => {
                !row.is_cancelled()
                    && change.interval() == Some(row.interval(self.practice.slot))
                    && change.professional_id.iter().all(is_with)
            }
        }
    }

    /// The claim that `made` the row knows what a title that was given, or a reply with no title, does not tell.
    pub(super) fn appointment(&self, row: &Row, made: Option<&Claim>) -> Appointment {
        let intent = made.map(|claim| &claim.intent);
        let professional = row.owners(self.practice).first().map(|owner| owner.name.clone());
        let service = intent.and_then(|intent| intent.service.clone());
        Appointment {
            professional: professional.or_else(|| intent?.professional_id.clone()),
            service: service.or_else(|| Some(self.practice.service_in(&row.title)?.name.clone())),
            ..row.appointment()
        }
    }

    /// Whether `row`, whoever made it, is this call's patient's.
    pub(super) async fn is_patients(&self, row: &Row, party: &Party<'_>, earlier: &Earlier) -> Result<bool, ToolError> {
        let names = row.name().zip(party.patient.name.as_ref()).map(|(name, given)| name.likeness(given));
        if !names.is_some_and(Likeness::is_alike) {
            return Ok(false);
        }
        let phone = self.phone_of(row).await?;
        let same_phone = phone.as_ref().zip(party.patient.phone.as_ref()).map(|(phone, given)| phone == given);
        let is_senders = phone.is_some() && phone == party.sender.phone
            || earlier.claims().any(|claim| claim.is_about(&row.id) && party.booked(&claim.intent));
        Ok(is_same_patient(names, same_phone, is_senders))
    }
}
