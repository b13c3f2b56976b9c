//! `consultar_agendamentos` on a calendar.

use std::collections::BTreeMap;

use agenda_domain::{
    Answer, Appointment, OwnAppointments, ToolError,
    ledger::{Action, Claim, Patient, People},
    requester::Reach,
    values::greetings,
};
use futures_util::future::join_all;

use super::{
    CalendarClinic, END_OF_TIME, Row,
    evidence::Trace,
    requests::{ListRequest, Requester},
};

impl CalendarClinic<'_> {
    pub(crate) async fn list_own(self, ListRequest { requester }: ListRequest) -> Result<Answer, ToolError> {
        let (now, mut listed) = (self.scope.call.now(), OwnAppointments::default());
        let booked = self.own_bookings(&requester).await?;
        let reaches_nothing = |rows: &Result<BTreeMap<_, _>, _>| rows.as_ref().is_ok_and(BTreeMap::is_empty);
        let mut rows = self.as_a_guess(&requester, self.rows_on_phone(&requester), reaches_nothing).await?;

        // The rows are true without these, so a ledger that is down does not hold them back.
        let known = self.known_claims(&requester, rows.values()).await.unwrap_or_default();
        let made = self.trace_own(&booked, &known, &mut listed).await?;
        rows.extend(made.into_iter().map(|row| (row.id.clone(), row)));

        let mut rows = Vec::from_iter(rows.into_values());
        rows.retain(|row| self.may_be_shown(&requester, row) && (row.start >= now || !row.is_closed()));
        let patients = Vec::from_iter(rows.iter().map(|row| (row.possible_phones().pop(), self.name_to_greet(row))));
        let first_names = greetings(patients.iter().map(|(phone, name)| (phone.as_ref(), name.as_ref())));
        for (row, patient_first_name) in rows.iter().zip(first_names) {
            let booking = known.iter().chain(&booked).find(|claim| claim.result_id() == Some(&row.id));
            let clash = row.is_upcoming(now) && self.clash(row, &[]).is_some();
            listed.add(Appointment { patient_first_name, clash, ..self.appointment(row, booking) }, now);
        }
        Ok(Answer::Appointments(listed))
    }

    /// By id.
    async fn rows_on_phone(&self, requester: &Requester) -> Result<BTreeMap<String, Row>, ToolError> {
        let mut rows = BTreeMap::new();
        let Some(phone) = requester.phone() else { return Ok(rows) };
        let window = self.scope.call.now() - OwnAppointments::UNDERWAY_FOR..=END_OF_TIME;
        for row in self.rows_in(window, |row| row.possible_phones().contains(phone)).await? {
            if self.is_on_requesters_phone(requester, &row).await? {
                rows.insert(row.id.clone(), row);
            }
        }
        Ok(rows)
    }

    /// This sender's writes, and those that tell the service of a row with no stamp.
    async fn known_claims(
        &self,
        requester: &Requester,
        rows: impl Iterator<Item = &Row>,
    ) -> Result<Vec<Claim>, ToolError> {
        if matches!(requester.reach, Reach::OwnBookings(_)) {
            return Ok(Vec::new());
        }
        let keys = &self.scope.ledger.keys(self.scope.call).await?;
        let mut records = People::new(keys, Patient::default(), self.scope.sender).senders;
        let unstamped = rows.filter(|row| self.practice.has_profile && row.stamp().is_none());
        records.extend(unstamped.map(|row| self.start_key(keys, row.start)));
        self.scope.ledger.recall(&records, self.scope.call).await
    }

    /// The rows that the `booked` claims made and that are still their patients'. Of those and of the sender's `known`
    /// ones, a booking that has no result and is not found goes to the unsettled.
    async fn trace_own(
        &self,
        booked: &[Claim],
        known: &[Claim],
        listed: &mut OwnAppointments,
    ) -> Result<Vec<Row>, ToolError> {
        if booked.is_empty() && known.is_empty() {
            return Ok(Vec::new());
        }
        let (keys, now) = (self.scope.ledger.keys(self.scope.call).await?, self.scope.call.now());
        let people = &People::new(&keys, Patient::default(), self.scope.sender);
        let is_open_booking = |claim: &Claim| claim.is_open() && claim.intent.action == Action::Book;
        let is_booked = |claim: &Claim| booked.iter().any(|booked| booked.reference == claim.reference);
        let by_phone =
            known.iter().filter(|claim| is_open_booking(claim) && people.booked(&claim.intent) && !is_booked(claim));
        let may_be_listed =
            |claim: &&Claim| claim.intent.action != Action::Cancel || claim.start().is_some_and(|start| start > now);
        let claims = Vec::from_iter(booked.iter().filter(may_be_listed).chain(by_phone));

        let mut rows = Vec::new();
        for (trace, claim) in
            join_all(claims.iter().map(|claim| self.trace(claim, people))).await.into_iter().zip(claims)
        {
            let is_cancel = claim.intent.action == Action::Cancel;
            match trace {
                _ if !is_open_booking(claim) => {}
                Trace::Theirs(_) => claim.note_outcome(true, self.scope.call),
                Trace::Absent if claim.is_settled(now, self.scope.ledger.settle()) => {
                    claim.note_outcome(false, self.scope.call)
                }
                _ => {}
            }
            match trace {
                Trace::Theirs(row) if is_cancel && !self.compare(&row, claim, people).is_still_the_patient() => {}
                Trace::Theirs(row) | Trace::Cancelled(row) if is_booked(claim) => rows.push(row),
                Trace::Elsewhere(error) | Trace::Unreadable(error) if is_booked(claim) && !is_cancel => {
                    return Err(error);
                }
                Trace::Absent if claim.is_settled(now, self.scope.ledger.settle()) => {}
                Trace::Absent | Trace::InDoubt | Trace::Unreadable(_) if is_open_booking(claim) => {
                    listed.add_unsettled(claim, now);
                }
                _ => {}
            }
        }
        Ok(rows)
    }
}
