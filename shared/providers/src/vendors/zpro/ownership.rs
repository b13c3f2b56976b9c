//! Which rows a self-service call reaches, and `consultar_agendamentos` on Z-PRO.

use std::collections::BTreeMap;

use agenda_domain::{
    Answer, Appointment, OwnAppointments, ToolError,
    ledger::{Action, Claim, Party, Patient},
    owner::Reach,
};
use futures_util::future::join_all;

use super::{
    api::Zpro,
    evidence::Trace,
    keys::start_key,
    listing::END_OF_TIME,
    requests::{ListRequest, Owner},
    row::Row,
};

/// A name narrows the call to the rows whose name is alike.
fn fits_the_name(owner: &Owner, row: &Row) -> bool {
    owner.second_fact.as_ref().is_none_or(|given| row.name().is_some_and(|name| name.likeness(given).is_alike()))
}

impl Zpro<'_> {
    pub(super) async fn list_own(self, ListRequest { owner }: ListRequest) -> Result<Answer, ToolError> {
        let now = self.scope.call.now();
        let mut own = BTreeMap::new();
        for row in self.rows_booked_by(&self.own_bookings(&owner).await?).await? {
            own.insert(row.id.clone(), row);
        }
        if let Some(phone) = owner.phone() {
            for row in self
                .list(now..=END_OF_TIME, |row| Some(row).filter(|row| row.possible_phones().contains(phone)))
                .await?
            {
                if self.is_on_owners_phone(&owner, &row).await? {
                    own.insert(row.id.clone(), row);
                }
            }
        }
        own.retain(|_, row| row.start >= now && !row.is_cancelled() && fits_the_name(&owner, row));
        // The list is true without them, so a ledger that is down does not hold it back.
        let known = self.claims_with_services(own.values()).await.unwrap_or_default();
        let shown = |row: &Row| Appointment {
            patient_first_name: row.name().map(|name| name.first_name().to_owned()),
            ..self.appointment(row, known.iter().find(|claim| claim.result_id() == Some(&row.id)))
        };
        let mut listed = OwnAppointments::default();
        own.values().for_each(|row| listed.add(shown(row), now));
        Ok(Answer::Appointments(listed))
    }

    /// A title that was given does not tell a row's service, and the write that made the row does.
    async fn claims_with_services(&self, rows: impl Iterator<Item = &Row>) -> Result<Vec<Claim>, ToolError> {
        if !self.practice.has_profile {
            return Ok(Vec::new());
        }
        let keys = &self.scope.ledger.keys(self.scope.call).await?;
        // The sender's records still know a row that staff moved to another time.
        let mut records = Party::new(keys, Patient::default(), self.scope.sender).senders;
        records.extend(rows.map(|row| start_key(keys, row.start)));
        let claims = self.scope.ledger.recall(&records, self.scope.call).await?;
        Ok(claims.into_iter().filter(|claim| claim.intent.service.is_some()).collect())
    }

    pub(super) async fn own_bookings(&self, owner: &Owner) -> Result<Vec<Claim>, ToolError> {
        owner.own_bookings(self.scope.sender, self.scope.ledger, self.scope.call).await
    }

    /// Whether the call reaches `row`, by its phone or by one of the claims in `booked`.
    pub(super) async fn owns(&self, owner: &Owner, row: &Row, booked: &[Claim]) -> Result<bool, ToolError> {
        if !fits_the_name(owner, row) {
            return Ok(false);
        }
        if self.is_on_owners_phone(owner, row).await? {
            return Ok(true);
        }
        let keys = &self.scope.ledger.keys(self.scope.call).await?;
        let is_still_that_patients = |claim: &Claim| {
            let names =
                claim.intent.patient.as_ref().zip(row.name()).and_then(|(patient, name)| patient.likeness(keys, &name));
            claim.is_about(&row.id) && names.is_some_and(|names| names.is_alike())
        };
        if booked.iter().any(is_still_that_patients) {
            return Ok(true);
        }
        let unanswered =
            booked.iter().filter(|claim| claim.result_id().is_none() && claim.intent.action == Action::Book);
        let unanswered = Vec::from_iter(unanswered.filter(|claim| claim.intent.start == Some(row.start)).cloned());
        Ok(self.rows_booked_by(&unanswered).await?.iter().any(|made| made.id == row.id))
    }

    async fn is_on_owners_phone(&self, owner: &Owner, row: &Row) -> Result<bool, ToolError> {
        match &owner.reach {
            Reach::SendersPhone(phone) => self.stands_on(row, phone).await,
            Reach::TwoFacts(phone) => Ok(row.name() == owner.second_fact && self.stands_on(row, phone).await?),
            Reach::OwnBookings(_) => Ok(false),
        }
    }

    /// The rows that these claims made, and that are still their patients'.
    async fn rows_booked_by(&self, claims: &[Claim]) -> Result<Vec<Row>, ToolError> {
        if claims.is_empty() {
            return Ok(Vec::new());
        }
        let keys = self.scope.ledger.keys(self.scope.call).await?;
        let party = Party::new(&keys, Patient::default(), self.scope.sender);
        let traces =
            claims.iter().filter(|claim| claim.intent.action != Action::Cancel).map(|claim| self.trace(claim, &party));
        let row = |trace| match trace {
            Trace::Theirs(row) => Some(Ok(row)),
            Trace::Elsewhere(error) | Trace::Unreadable(error) => Some(Err(error)),
            Trace::Renamed(_) | Trace::Removed | Trace::Absent | Trace::InDoubt => None,
        };
        join_all(traces).await.into_iter().filter_map(row).collect()
    }
}
