//! `confirmar` on Klingo.

use agenda_domain::{
    Answer, Appointment, ToolError,
    ledger::{Action, Change, Claim, Earlier, Evidence, Intent, Party, Sent, Write},
};

use super::{api::Klingo, person::Person, requests::ChangeRequest, voucher::Voucher};

/// Of an upcoming voucher that was just seen in the patient's own list, so that no cancelled one is revived.
struct Confirmation<'a> {
    person: &'a Person<'a>,
    party: Party<'a>,
    id: u64,
    voucher: Voucher,
    intent: Intent,
}

impl Klingo<'_> {
    pub(super) async fn confirm(self, ChangeRequest { owner, id }: ChangeRequest) -> Result<Answer, ToolError> {
        let (keys, voucher_id) = (&self.scope.ledger_keys().await?, &id.to_string());
        let (access, guards) = &self.access_to(voucher_id, &owner, keys).await?;
        let plan = || async {
            let mut vouchers = access.vouchers_around(voucher_id).await?.into_iter().flatten();
            let voucher =
                vouchers.find(|voucher| voucher.id == *voucher_id && voucher.is_upcoming(self.scope.call.now()));
            Ok(voucher.map(|voucher| {
                let party = access.person.party(keys);
                let intent = Intent {
                    start: Some(voucher.start),
                    ..party.changes(Action::Confirm, voucher_id, guards.clone(), None)
                };
                Confirmation { person: &access.person, party, id, voucher, intent }
            }))
        };
        Ok(self.scope.ledger.change(guards, plan, |claim| access.may_hear_of(claim), self.scope.call).await?.into())
    }
}

impl Write for Confirmation<'_> {
    fn intent(&self) -> &Intent {
        &self.intent
    }

    fn party(&self) -> &Party<'_> {
        &self.party
    }

    async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        match claim.intent.action {
            Action::Confirm => self.person.find_confirmation(claim, std::slice::from_ref(&self.voucher)).await,
            _ => self.person.find_in_agenda(claim).await,
        }
    }

    async fn send(&self, _: &mut Claim) -> Result<Sent, ToolError> {
        self.person.klingo().send_confirmation(self.id).await?;
        Ok(Sent::Done(self.voucher.appointment.clone()))
    }
}

impl Change for Confirmation<'_> {
    /// Were it sent for a voucher that staff confirmed, the day's list could not tell later whether it had landed.
    async fn check(&self, _: &Earlier) -> Result<Option<Appointment>, ToolError> {
        Ok(match self.person.klingo().is_confirmed(&self.voucher.appointment).await {
            Ok(true) => Some(self.voucher.appointment.clone()),
            Ok(false) | Err(_) => None,
        })
    }
}
