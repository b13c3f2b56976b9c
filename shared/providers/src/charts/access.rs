//! Which appointments a self-service call reaches.

use agenda_domain::{
    Code, ToolError,
    ledger::{Claim, Keys, Lock},
    owner::{Owner, Reach},
    registration::Facts,
};
use jiff::civil::Date;

use super::{ChartSystem, Row, identification::find_person, keys::RecordKeys, person::Person};

/// The patient of a self-service call, and how much of theirs it reaches.
pub(super) struct Access<'a> {
    pub person: Person<'a>,
    /// `None` reaches every appointment. A sender id reaches only those that these claims made.
    only_made_by: Option<Vec<Claim>>,
}

impl<'a> Access<'a> {
    /// `None`, with no call to the system, for a sender id that has no claim that `matters`.
    pub(super) async fn of(
        system: &'a dyn ChartSystem,
        owner: &Owner<Date>,
        matters: impl Fn(&Claim) -> bool,
    ) -> Result<Option<Self>, ToolError> {
        let scope = system.scope();
        let (phone, only_made_by) = match &owner.reach {
            Reach::SendersPhone(phone) | Reach::TwoFacts(phone) => (phone, None),
            Reach::OwnBookings(phone) => {
                let booked = owner.own_bookings(scope.sender, scope.ledger, scope.call).await?;
                if !booked.iter().any(matters) {
                    return Ok(None);
                }
                (phone.as_ref().ok_or_else(phone_is_needed)?, Some(booked))
            }
        };
        let person = find_person(system, Facts::of(phone, owner.second_fact)).await?;
        let Some(mut booked) = only_made_by else { return Ok(Some(Self { person, only_made_by })) };
        let keys = scope.ledger.keys(scope.call).await?;
        let party = person.party(&keys);
        booked.retain(|claim| party.is_patient_of(&claim.intent));
        Ok(Some(Self { person, only_made_by: Some(booked) }))
    }

    /// For a change of one appointment: the access, and the locks that guard that appointment.
    pub(super) async fn to_change(
        system: &'a dyn ChartSystem,
        owner: &Owner<Date>,
        id: &str,
        keys: &Keys,
    ) -> Result<(Self, Vec<Lock>), ToolError> {
        let access = Self::of(system, owner, |claim| claim.may_be_about(id)).await?;
        let access = access.ok_or_else(ToolError::appointment_not_found)?;
        access.person.renew_registration().await;
        let records = RecordKeys { system, keys };
        let guards = access.person.chart_ids().iter().map(|chart| records.appointment(chart, id)).collect();
        Ok((access, guards))
    }

    /// The patient's appointments, unless the call does not reach the one of this id, be it among them or gone.
    pub(super) async fn rows_around(&self, id: &str) -> Result<Option<Vec<Row>>, ToolError> {
        let rows = self.person.rows().await?;
        let row = rows.iter().find(|row| row.id == id);
        Ok(row.map_or(self.reached(id), |row| self.reaches(row, &rows)).then_some(rows))
    }

    /// `all` are the patient's appointments.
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
    fn reached(&self, id: &str) -> bool {
        self.only_made_by.as_ref().is_none_or(|claims| claims.iter().any(|claim| claim.is_about(id)))
    }
}

fn phone_is_needed() -> ToolError {
    let message =
        "Este canal não informa o telefone. Chame de novo com patientPhone, o telefone do cadastro do paciente.";
    ToolError::unchanged(Code::ValidationError, message)
}
