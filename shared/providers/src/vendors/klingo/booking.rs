//! `agendar` on Klingo.

use agenda_domain::{
    Answer, Appointment, ToolError,
    booking::{BookingFacts, BookingOptions, check_phone},
    ledger::{Action, Claim, Earlier, Evidence, Intent, Party, Sent},
    registration::Facts,
    values::Phone,
};
use tokio::sync::Mutex;

use super::{
    api::{HOLD, Klingo},
    evidence::{holds_slot, weigh},
    keys::slot_lock,
    person::Person,
    refusals::TAKEN,
    requests::{BookingRequest, SlotChoice},
    reserving::is_taken,
    settings::Flow,
    voucher::Voucher,
};

struct KlingoDesk<'a> {
    person: &'a Person<'a>,
    party: &'a Party<'a>,
    slot: &'a SlotChoice,
    action: Action,
    /// As this check of the booking read them. Klingo limits calls, so they are read once for all its rules.
    vouchers: Mutex<Option<Vec<Voucher>>>,
}

impl Klingo<'_> {
    pub(super) async fn book(self, mut request: BookingRequest) -> Result<Answer, ToolError> {
        request.slot.plan = request.slot.plan.or(self.profile.self_pay_plan);
        let BookingRequest { phone, slot, cpf, born, name, additional } = &request;
        check_phone(self.scope.rules, self.scope.sender, Some(phone))?;
        let keys = &self.scope.ledger_keys().await?;
        let person = &self.find_person(Facts { phone, cpf: cpf.as_ref(), born: *born, name: name.as_ref() }).await?;
        if let Some(own) = self.scope.rules.only_phone(self.scope.sender)
            && !person.stands_on(own).await?
        {
            return Err(ToolError::only_own_phone());
        }
        person.renew_registration().await;
        let party = &person.party(keys);
        let action = if self.settings.flow == Flow::Hold { Action::Hold } else { Action::Book };
        let locks = person.charts().iter().map(|chart| slot_lock(keys, chart, slot, action)).collect();
        let intent = slot.asked_by(party.makes(action, locks));
        let desk = KlingoDesk { person, party, slot, action, vouchers: Mutex::default() };
        Ok(slot
            .describe(
                self.scope
                    .book(desk, party, intent, BookingOptions { additional: *additional, ..BookingOptions::default() })
                    .await?,
            )
            .into())
    }
}

impl BookingFacts for KlingoDesk<'_> {
    async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        // No route lists holds.
        if self.action == Action::Hold { Evidence::CannotBeAsked } else { self.person.find_in_agenda(claim).await }
    }

    async fn own_appointment(&self, _: &Earlier) -> Result<Option<Appointment>, ToolError> {
        *self.vouchers.lock().await = None;

        let at_that_time = self.vouchers().await?.into_iter().filter(|voucher| Some(voucher.start) == self.slot.start);
        Ok(at_that_time
            .max_by_key(|voucher| self.slot.is_with(voucher.appointment.professional_id.as_ref()))
            .map(|voucher| voucher.appointment))
    }

    fn is_as_asked(&self, appointment: &Appointment, _: Option<&Claim>) -> bool {
        // One that staff moved to another time is still the booking that was asked for.
        appointment.start != self.slot.start || self.slot.is_with(appointment.professional_id.as_ref())
    }

    async fn is_on_phone(
        &self,
        phone: Option<&Phone>,
        _: Option<&Appointment>,
        _: Option<&Claim>,
    ) -> Result<bool, ToolError> {
        match phone {
            Some(phone) => self.person.stands_on(phone).await,
            None => Ok(false),
        }
    }

    async fn taken(&self, _: &Earlier) -> ToolError {
        HOLD.refused(TAKEN.0, TAKEN.1)
    }

    /// This session cannot read another chart's vouchers.
    async fn follow(&self, claims: &[&Claim]) -> Vec<Evidence> {
        let is_readable =
            |claim: &Claim| claim.intent.action != Action::Hold && self.party.is_patient_of(&claim.intent);
        let vouchers = if claims.iter().any(|claim| is_readable(claim)) { self.vouchers().await.ok() } else { None };
        let now = self.person.klingo().scope.call.now();
        let follow = |claim: &&Claim| {
            vouchers
                .as_ref()
                .filter(|_| is_readable(claim))
                .map_or(Evidence::CannotBeAsked, |vouchers| weigh(claim, vouchers, now))
        };
        claims.iter().map(follow).collect()
    }

    async fn upcoming_on_senders_phone(&self) -> Result<Vec<Appointment>, ToolError> {
        let now = self.person.klingo().scope.call.now();
        let upcoming = Vec::from_iter(
            self.vouchers()
                .await?
                .into_iter()
                .filter(|voucher| voucher.is_upcoming(now))
                .map(|voucher| voucher.appointment),
        );
        Ok(if !upcoming.is_empty() && self.is_on_phone(self.party.sender.phone.as_ref(), None, None).await? {
            upcoming
        } else {
            Vec::new()
        })
    }

    async fn send(&self, claim: &mut Claim) -> Result<Sent, ToolError> {
        if self.action == Action::Hold {
            return self.person.session.hold_only(self.slot).await;
        }
        match self.person.session.hold_and_book(self.slot, claim, None).await {
            Err(error) if is_taken(&error) => self.taken_by_this_patient(error, &claim.intent).await,
            sent => sent,
        }
    }
}

impl KlingoDesk<'_> {
    /// Under the hold flow nothing is looked up.
    async fn vouchers(&self) -> Result<Vec<Voucher>, ToolError> {
        let mut read = self.vouchers.lock().await;
        if read.is_none() && self.action != Action::Hold {
            *read = Some(self.person.vouchers().await?);
        }
        Ok(read.clone().unwrap_or_default())
    }

    async fn taken_by_this_patient(&self, mut taken: ToolError, intent: &Intent) -> Result<Sent, ToolError> {
        let Ok(vouchers) = self.person.vouchers().await else {
            taken.message +=
                " Antes, pergunte se o próprio paciente já marcou esse horário: não foi possível conferir.";
            return Err(taken);
        };
        let own = vouchers.into_iter().find(|voucher| holds_slot(voucher, intent));
        own.map(|voucher| Sent::Already(voucher.appointment)).ok_or(taken)
    }
}
