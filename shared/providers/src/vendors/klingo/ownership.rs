//! Which vouchers a self-service call reaches, and `consultar_agendamentos` on Klingo.

use agenda_domain::{
    Answer, Appointment, Code, OwnAppointments, ToolError,
    ledger::{Action, Claim, Evidence, Keys, Lock},
    owner::Reach,
    registration::Facts,
};
use jiff::Timestamp;

use super::{
    api::Klingo,
    evidence::weigh,
    keys::{time_key, voucher_lock},
    person::Person,
    requests::{ListRequest, Owner},
    voucher::Voucher,
};

/// The patient of a self-service call, and how much of theirs it reaches.
pub(super) struct Access<'a> {
    pub person: Person<'a>,
    /// `None` reaches every voucher. A sender id reaches only those that these claims made.
    only_made_by: Option<Vec<Claim>>,
}

impl<'a> Klingo<'a> {
    pub(super) async fn list_own(self, ListRequest { owner }: ListRequest) -> Result<Answer, ToolError> {
        let is_booking = |claim: &Claim| claim.intent.action != Action::Cancel;
        let Some(access) = self.access(&owner, is_booking).await? else {
            return Ok(Answer::Appointments(OwnAppointments::default()));
        };
        let vouchers = access.person.vouchers().await?;
        let first_name = access.person.session.name.as_ref().map(|name| name.first_name().to_owned());
        let upcoming = Vec::from_iter(
            vouchers
                .iter()
                .filter(|voucher| voucher.start >= self.scope.call.now() && access.reaches(voucher, &vouchers)),
        );
        // The list is true without the plans, so a ledger that is down does not hold it back.
        let known = access.person.claims_on(&upcoming).await.unwrap_or_default();
        let shown = upcoming.into_iter().map(|voucher| {
            let appointment = Appointment { patient_first_name: first_name.clone(), ..voucher.appointment.clone() };
            let booking = known.iter().find(|claim| {
                claim.intent.booking_lock().is_some() && made(claim, voucher, &vouchers, self.scope.call.now())
            });
            booking.map_or(appointment.clone(), |claim| claim.intent.complete(appointment))
        });
        let mut own = OwnAppointments::default();
        shown.for_each(|appointment| own.add(appointment, self.scope.call.now()));
        Ok(Answer::Appointments(own))
    }

    /// For a change of one voucher: the access, and the locks that guard that voucher.
    pub(super) async fn access_to(
        self,
        id: &str,
        owner: &Owner,
        keys: &Keys,
    ) -> Result<(Access<'a>, Vec<Lock>), ToolError> {
        let access =
            self.access(owner, |claim| claim.may_be_about(id)).await?.ok_or_else(ToolError::appointment_not_found)?;
        access.person.renew_registration().await;
        let guards = access.person.charts().iter().map(|chart| voucher_lock(keys, chart, id)).collect();
        Ok((access, guards))
    }

    /// `None`, with no call to Klingo, for a sender id that has no claim that `matters`.
    async fn access(self, owner: &Owner, matters: impl Fn(&Claim) -> bool) -> Result<Option<Access<'a>>, ToolError> {
        let (phone, only_made_by) = match &owner.reach {
            Reach::SendersPhone(phone) | Reach::TwoFacts(phone) => (phone, None),
            Reach::OwnBookings(phone) => {
                let booked = owner.own_bookings(self.scope.sender, self.scope.ledger, self.scope.call).await?;
                if !booked.iter().any(matters) {
                    return Ok(None);
                }
                (phone.as_ref().ok_or_else(phone_is_needed)?, Some(booked))
            }
        };
        let person = self.find_person(Facts::of(phone, owner.second_fact)).await?;
        let Some(mut booked) = only_made_by else { return Ok(Some(Access { person, only_made_by })) };
        let keys = self.scope.ledger.keys(self.scope.call).await?;
        let party = person.party(&keys);
        booked.retain(|claim| party.is_patient_of(&claim.intent));
        Ok(Some(Access { person, only_made_by: Some(booked) }))
    }
}

impl Access<'_> {
    /// The patient's vouchers, unless the call does not reach the one of this id, be it among them or gone.
    pub(super) async fn vouchers_around(&self, id: &str) -> Result<Option<Vec<Voucher>>, ToolError> {
        let vouchers = self.person.vouchers().await?;
        let voucher = vouchers.iter().find(|voucher| voucher.id == id);
        Ok(voucher.map_or(self.reached(id), |voucher| self.reaches(voucher, &vouchers)).then_some(vouchers))
    }

    /// `all` are the patient's vouchers.
    fn reaches(&self, voucher: &Voucher, all: &[Voucher]) -> bool {
        let now = self.person.klingo().scope.call.now();
        self.only_made_by.as_ref().is_none_or(|claims| claims.iter().any(|claim| made(claim, voucher, all, now)))
    }

    pub(super) fn reaches_every_voucher(&self) -> bool {
        self.only_made_by.is_none()
    }

    pub(super) fn may_hear_of(&self, earlier: &Claim) -> bool {
        self.reaches_every_voucher() || earlier.intent.appointment_id.as_deref().is_some_and(|id| self.reached(id))
    }

    /// Whether the call may be told what became of a voucher that is gone.
    fn reached(&self, id: &str) -> bool {
        self.only_made_by.as_ref().is_none_or(|claims| claims.iter().any(|claim| claim.is_about(id)))
    }
}

impl Person<'_> {
    /// The ledger's claims for this patient that may be about these vouchers.
    pub(super) async fn claims_on(&self, vouchers: &[&Voucher]) -> Result<Vec<Claim>, ToolError> {
        let scope = self.klingo().scope;
        if vouchers.is_empty() {
            return Ok(Vec::new());
        }
        let (keys, charts) = (&scope.ledger.keys(scope.call).await?, self.charts());
        let party = self.party(keys);
        // The sender's records still know a voucher that staff moved to another time.
        let times = vouchers.iter().flat_map(|voucher| charts.iter().map(|chart| time_key(keys, chart, voucher.start)));
        let claims = scope.ledger.recall(&Vec::from_iter(times.chain(party.senders.clone())), scope.call).await?;
        Ok(claims.into_iter().filter(|claim| party.is_patient_of(&claim.intent)).collect())
    }
}

/// `all` are the patient's vouchers.
fn made(claim: &Claim, voucher: &Voucher, all: &[Voucher], now: Timestamp) -> bool {
    matches!(weigh(claim, all, now), Evidence::Found(made) if made.id.as_ref() == Some(&voucher.id))
}

fn phone_is_needed() -> ToolError {
    let message =
        "Este canal não informa o telefone. Chame de novo com patientPhone, o telefone do cadastro do paciente.";
    ToolError::unchanged(Code::ValidationError, message)
}
