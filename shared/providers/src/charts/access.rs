//! Which appointments a self-service call reaches.

use agenda_domain::{
    Code, ToolError,
    ledger::{Claim, Keys, Lock},
    registration::Facts,
    requester::{Reach, Requester},
};
use futures_util::future::try_join_all;
use jiff::{Timestamp, civil::Date};

use super::{
    ChartSystem, Row,
    identification::{MustKnow, as_a_guess, find_people, finds_nobody, refusal},
    keys::RecordKeys,
    person::Person,
    pre_registration::SOMEBODY_ELSES,
};

/// A patient of a self-service call, and how much of theirs it reaches.
pub(super) struct Access<'a> {
    pub person: Person<'a>,
    /// `None` reaches every appointment. A sender id reaches only those that these claims made.
    only_made_by: Option<Vec<Claim>>,
}

impl<'a> Access<'a> {
    /// One for each chart that the call reaches. A sender id with no claim that `matters` has none, and the system is
    /// not asked.
    pub(super) async fn all(
        system: &'a dyn ChartSystem,
        requester: &Requester<Date>,
        matters: impl Fn(&Claim) -> bool,
    ) -> Result<Vec<Self>, ToolError> {
        let people = match &requester.reach {
            Reach::SendersPhone(phone) => {
                find_people(system, Facts::of(phone, requester.second_fact), MustKnow::Nothing).await?
            }
            Reach::TwoFacts(phone) => {
                let facts = Facts::of(phone, requester.second_fact);
                as_a_guess(system, facts, &[Code::PatientNotFound], find_people(system, facts, MustKnow::BirthDate))
                    .await?
            }
            Reach::OwnBookings(_) => return Self::by_sender_id(system, requester, matters).await,
        };
        Ok(people.into_iter().map(|person| Self { person, only_made_by: None }).collect())
    }

    /// An id reaches only the charts that it booked in, and cannot tell any other from none.
    async fn by_sender_id(
        system: &'a dyn ChartSystem,
        requester: &Requester<Date>,
        matters: impl Fn(&Claim) -> bool,
    ) -> Result<Vec<Self>, ToolError> {
        let scope = system.scope();
        let booked = requester.own_bookings(scope.sender, scope.ledger, scope.call).await?;
        if !booked.iter().any(matters) {
            return Ok(Vec::new());
        }
        let Reach::OwnBookings(Some(phone)) = &requester.reach else { return Err(phone_is_needed()) };
        let keys = &scope.ledger.keys(scope.call).await?;
        // An empty list would be untrue for an id that booked on this phone, if it has yet to say for which relative, or
        // if the system opened the wrong chart.
        let booked_on_it = booked.iter().any(|claim| claim.intent.is_for_phone(keys, phone));
        let proves_nothing = |error: &ToolError| {
            error.code == Code::PatientAmbiguous && requester.second_fact.is_none()
                || *error == refusal(system, SOMEBODY_ELSES)
        };
        let people = match find_people(system, Facts::of(phone, requester.second_fact), MustKnow::Nothing).await {
            Err(error) if finds_nobody(&error) && !(booked_on_it && proves_nothing(&error)) => Vec::new(),
            people => people?,
        };
        let access = |person: Person<'a>| {
            let people = person.people(keys);
            let claims = Vec::from_iter(booked.iter().filter(|claim| people.is_patient_of(&claim.intent)).cloned());
            (!claims.is_empty()).then_some(Self { person, only_made_by: Some(claims) })
        };
        Ok(people.into_iter().filter_map(access).collect())
    }

    /// For a change of one appointment: the access to its chart, and the locks that guard it.
    pub(super) async fn to_change(
        system: &'a dyn ChartSystem,
        requester: &Requester<Date>,
        id: &str,
        keys: &Keys,
    ) -> Result<(Self, Vec<Lock>), ToolError> {
        let mut all = Self::all(system, requester, |claim| claim.may_be_about(id)).await?;
        if all.len() > 1 {
            let lists = try_join_all(all.iter().map(|access| access.person.all_rows(None))).await?;
            let mut has_it = lists.iter().map(|rows| rows.iter().any(|row| row.id == id));
            all.retain(|_| has_it.next() == Some(true));
        }
        let access = all.pop().ok_or_else(ToolError::appointment_not_found)?;
        access.person.renew_registration().await;
        let records = RecordKeys { system, keys };
        let guards = access.person.chart_ids().iter().map(|chart| records.appointment(chart, id)).collect();
        Ok((access, guards))
    }

    /// The patient's appointments, unless the call does not reach the one of this id, be it among them or gone.
    pub(super) async fn rows_around(&self, id: &str, also: Option<Timestamp>) -> Result<Option<Vec<Row>>, ToolError> {
        let rows = self.person.rows(also).await?;
        let row = rows.iter().find(|row| row.id == id);
        Ok(row.map_or(self.reached(id), |row| self.reaches(row, &rows)).then_some(rows))
    }

    /// `all` are the patient's standing appointments.
    pub(super) fn reaches(&self, row: &Row, all: &[Row]) -> bool {
        self.only_made_by.as_ref().is_none_or(|claims| claims.iter().any(|claim| self.person.made(claim, row, all)))
    }

    pub(super) fn reaches_every_row(&self) -> bool {
        self.only_made_by.is_none()
    }

    pub(super) fn may_hear_of(&self, earlier: &Claim) -> bool {
        self.reaches_every_row() || earlier.intent.appointment_id.as_deref().is_some_and(|id| self.reached(id))
    }

    /// Whether the call may be told what became of an appointment that is gone.
    pub(super) fn reached(&self, id: &str) -> bool {
        self.only_made_by.as_ref().is_none_or(|claims| claims.iter().any(|claim| claim.is_about(id)))
    }
}

fn phone_is_needed() -> ToolError {
    let message =
        "Este canal não informa o telefone. Chame de novo com patientPhone, o telefone do cadastro do paciente.";
    ToolError::unchanged(Code::ValidationError, message)
}
