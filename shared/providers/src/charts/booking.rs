//! `agendar`: who the patient is, and the facts that the booking's rules ask for.

use agenda_domain::{
    Answer, Appointment, Code, Outcome, ToolError,
    booking::{BookingFacts, BookingOptions, check_phone},
    ledger::{Action, Claim, Earlier, Evidence, Intent, Party, Sent},
    values::Phone,
};
use futures_util::future::join_all;
use tokio::sync::Mutex;

use super::{
    Capabilities, ChartSystem, Occupant, Row, SlotChoice, SlotRow,
    evidence::holds_slot,
    identification::find_person,
    keys::RecordKeys,
    person::Person,
    requests::BookingRequest,
    slot_rows::{booked_by_others, find_in_rows, read_row},
};

pub(crate) async fn book(system: &dyn ChartSystem, mut request: BookingRequest) -> Result<Answer, ToolError> {
    let (scope, can) = (system.scope(), system.capabilities());
    request.slot.plan = request.slot.plan.or(system.self_pay_plan());
    check_phone(scope.rules, scope.sender, Some(&request.phone))?;
    let keys = &scope.ledger_keys().await?;
    let person = &find_person(system, request.facts()).await?;
    if let Some(own) = scope.rules.only_phone(scope.sender)
        && !person.stands_on(own).await?
    {
        return Err(ToolError::only_own_phone());
    }
    person.renew_registration().await;

    let (party, records, slot) = (&person.party(keys), RecordKeys { system, keys }, &request.slot);
    let action = if can.only_holds { Action::Hold } else { Action::Book };
    let intent = slot.asked_by(party.makes(action, records.to_take(&slot.address, &person.chart_ids())), can);
    let facts = ChartBooking { system, can, records, person, party, slot, seen: Mutex::default() };
    let options = BookingOptions { additional: request.additional, ..BookingOptions::default() };
    let written = scope.book(facts, party, intent, options).await?;
    Ok(if can.slots_are_rows { written } else { slot.describe(written) }.into())
}

struct ChartBooking<'a> {
    system: &'a dyn ChartSystem,
    can: Capabilities,
    records: RecordKeys<'a>,
    person: &'a Person<'a>,
    party: &'a Party<'a>,
    slot: &'a SlotChoice,
    /// Systems limit calls, so the agenda is read once for all the rules of one attempt.
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    /// The patient's appointments, where they can be listed.
    rows: Vec<Row>,
    /// Where slots are rows, whether the one asked for is gone or not free.
    is_taken: bool,
}

impl BookingFacts for ChartBooking<'_> {
    async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        if self.can.only_holds {
            Evidence::CannotBeAsked
        } else if self.can.slots_are_rows {
            find_in_rows(self.records, claim).await
        } else {
            self.person.find_in_agenda(claim).await
        }
    }

    async fn own_appointment(&self, _: &Earlier) -> Result<Option<Appointment>, ToolError> {
        let (mut seen, address) = (self.seen.lock().await, &self.slot.address);
        if self.can.slots_are_rows {
            let row = read_row(self.system, address).await?;
            let is_free = |row: &SlotRow| row.occupant == Occupant::Free && row.appointment.start == address.start;
            seen.is_taken = !row.as_ref().is_some_and(is_free);
            return Ok(row.filter(|row| row.holds(&self.person.chart.id)).map(|row| row.appointment));
        }
        if !self.can.only_holds {
            seen.rows = self.person.rows().await?;
        }
        let at_that_time = seen.rows.iter().filter(|row| Some(row.start) == address.start).map(|row| &row.appointment);
        Ok(at_that_time.max_by_key(|appointment| self.is_as_asked(appointment, None)).cloned())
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

    /// One that staff moved to another time is still the booking that was asked for.
    fn is_as_asked(&self, appointment: &Appointment, _: Option<&Claim>) -> bool {
        appointment.start != self.slot.address.start
            || self.can.slots_are_rows
            || self.slot.is_with(appointment.professional_id.as_ref())
    }

    async fn find_room(&self, intent: &Intent, earlier: &Earlier) -> Result<Intent, ToolError> {
        let is_taken = !earlier.reserved.is_empty() || self.seen.lock().await.is_taken;
        if is_taken { Err(self.system.taken()) } else { Ok(intent.clone()) }
    }

    async fn follow(&self, claims: &[&Claim]) -> Vec<Evidence> {
        if self.can.slots_are_rows {
            return join_all(claims.iter().map(|claim| find_in_rows(self.records, claim))).await;
        }
        let seen = self.seen.lock().await;
        // Only this patient's appointments were read.
        let is_readable =
            |intent: &Intent| !self.can.only_holds && intent.action != Action::Hold && self.party.is_patient_of(intent);
        let follow = |claim: &&Claim| {
            if is_readable(&claim.intent) { self.person.weigh(claim, &seen.rows) } else { Evidence::CannotBeAsked }
        };
        claims.iter().map(follow).collect()
    }

    async fn upcoming_on_senders_phone(&self) -> Result<Vec<Appointment>, ToolError> {
        let (seen, now) = (self.seen.lock().await, self.system.scope().call.now());
        let listed =
            Vec::from_iter(seen.rows.iter().filter(|row| row.is_upcoming(now)).map(|row| row.appointment.clone()));
        let may_have_some = self.can.slots_are_rows || !listed.is_empty();
        if !may_have_some || !self.is_on_phone(self.party.sender.phone.as_ref(), None, None).await? {
            return Ok(Vec::new());
        }
        if self.can.slots_are_rows {
            booked_by_others(self.records, &self.person.chart.id, self.party).await
        } else {
            Ok(listed)
        }
    }

    async fn taken(&self, _: &Earlier) -> ToolError {
        self.system.taken()
    }

    async fn send(&self, claim: &mut Claim) -> Result<Sent, ToolError> {
        match self.system.book(&self.person.chart, self.slot, claim).await {
            Ok(_) if self.can.slots_are_rows => match self.read_back().await {
                Some(row) if row.holds(&self.person.chart.id) => Ok(Sent::Done(row.appointment)),
                Some(SlotRow { occupant: Occupant::Patient(_), .. }) => Err(self.system.taken()),
                _ => Ok(Sent::MappingPending),
            },
            Err(taken)
                if (taken.code, taken.outcome) == (Code::SlotTaken, Outcome::Unchanged) && !self.can.only_holds =>
            {
                self.taken_by_this_patient(taken, &claim.intent).await.map(Sent::Already)
            }
            sent => sent,
        }
    }
}

impl ChartBooking<'_> {
    async fn read_back(&self) -> Option<SlotRow> {
        read_row(self.system, &self.slot.address).await.ok().flatten()
    }

    async fn taken_by_this_patient(&self, taken: ToolError, intent: &Intent) -> Result<Appointment, ToolError> {
        if self.can.slots_are_rows {
            let own = self.read_back().await.filter(|row| row.holds(&self.person.chart.id));
            return own.map(|row| row.appointment).ok_or(taken);
        }
        let Ok(rows) = self.person.rows().await else {
            return Err(taken
                .advising("Antes, pergunte se o próprio paciente já marcou esse horário: não foi possível conferir."));
        };
        rows.into_iter().find(|row| holds_slot(row, intent)).map(|row| row.appointment).ok_or(taken)
    }
}
