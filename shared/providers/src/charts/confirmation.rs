//! `confirmar`.

use agenda_domain::{
    Answer, Appointment, ToolError,
    ledger::{Action, Change, Claim, Earlier, Evidence, Intent, People, Sent, Write},
};

use super::{ChartSystem, Row, access::Access, person::Person, requests::ChangeRequest};

/// Of an upcoming appointment that was just seen in the patient's own list, so that no cancelled one is revived.
struct Confirmation<'a> {
    person: &'a Person<'a>,
    people: People<'a>,
    row: Row,
    intent: Intent,
}

pub(crate) async fn confirm(system: &dyn ChartSystem, request: ChangeRequest) -> Result<Answer, ToolError> {
    let (scope, id) = (system.scope(), &request.id);
    let keys = &scope.ledger_keys().await?;
    let (access, guards) = &Access::to_change(system, &request.requester, id, keys).await?;
    let plan = || async {
        let mut rows = access.rows_around(id, None).await?.into_iter().flatten();
        Ok(rows.find(|row| row.id == *id && row.is_upcoming(scope.call.now())).map(|row| {
            let people = access.person.people(keys);
            let intent = Intent { start: Some(row.start), ..people.changes(Action::Confirm, id, guards.clone(), None) };
            Confirmation { person: &access.person, people, row, intent }
        }))
    };
    Ok(scope.ledger.change(guards, plan, |claim| access.may_hear_of(claim), scope.call).await?.into())
}

impl Write for Confirmation<'_> {
    fn intent(&self) -> &Intent {
        &self.intent
    }

    fn people(&self) -> &People<'_> {
        &self.people
    }

    async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        match claim.intent.action {
            Action::Confirm => self.person.find_confirmation(claim, std::slice::from_ref(&self.row)).await,
            _ => self.person.find_in_agenda(claim).await,
        }
    }

    async fn send(&self, _: &mut Claim) -> Result<Sent, ToolError> {
        self.person.system.confirm(&self.row).await
    }
}

impl Change for Confirmation<'_> {
    /// Were it sent for an appointment that staff confirmed, nothing could tell later whether it had landed.
    async fn check(&self, _: &Earlier) -> Result<Option<Appointment>, ToolError> {
        let is_confirmed = match self.row.is_confirmed {
            Some(shown) => shown,
            None => self.person.system.is_confirmed(&self.row).await.unwrap_or(false),
        };
        Ok(is_confirmed.then(|| self.row.appointment.clone()))
    }
}
