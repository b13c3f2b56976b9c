//! `agendar`: who the patient is, and the facts that the booking's rules ask for.

use agenda_domain::{
    Answer, Appointment, Code, Outcome, ToolError,
    booking::{BookingFacts, BookingOptions, check_phone},
    ledger::{Action, Claim, Earlier, Evidence, Intent, People, Sent},
    values::{Name, Phone},
};
use futures_util::future::join_all;
use tokio::sync::Mutex;

use super::{
    Capabilities, ChartSystem, Occupant, Row, SlotChoice, SlotRow,
    evidence::{find_anothers, holds_slot},
    identification::find_patient,
    keys::RecordKeys,
    person::Person,
    requests::BookingRequest,
    slot_rows::{booked_by_others, find_in_rows, read_day, read_row},
};

pub(crate) async fn book(system: &dyn ChartSystem, mut request: BookingRequest) -> Result<Answer, ToolError> {
    let (scope, can) = (system.scope(), system.capabilities());
    request.slot.plan = request.slot.plan.or(system.self_pay_plan());
    check_phone(scope.rules, scope.sender, Some(&request.phone))?;
    let keys = &scope.ledger_keys().await?;
    let person = &find_patient(system, request.facts()).await?;
    if scope.rules.only_phone(scope.sender).is_some() && !person.is_on_senders_phone().await? {
        return Err(ToolError::only_own_phone());
    }
    person.renew_registration().await;

    let (people, records, slot) = (&person.people(keys), RecordKeys { system, keys }, &request.slot);
    let action = if can.only_holds { Action::Hold } else { Action::Book };
    let intent = slot.asked_by(people.makes(action, records.to_take(&slot.address, &person.chart_ids())), can);
    let facts = ChartBooking { system, can, records, person, people, request: &request, slot, seen: Mutex::default() };
    let options =
        BookingOptions { additional: request.additional, notes: request.notes.as_deref(), ..BookingOptions::default() };
    let mut written = scope.book(facts, people, intent, options).await?;
    // A hold ends with its own call, so nothing more is asked after one.
    if (person.chart.found_by_phone || !can.only_holds) && person.is_on_senders_phone().await.unwrap_or(false) {
        written.appointment.patient_first_name = person.chart.name.as_ref().and_then(Name::greeting).map(str::to_owned);
    }
    Ok(if can.slots_are_rows { written } else { slot.describe(written) }.into())
}

struct ChartBooking<'a> {
    system: &'a dyn ChartSystem,
    can: Capabilities,
    records: RecordKeys<'a>,
    person: &'a Person<'a>,
    people: &'a People<'a>,
    request: &'a BookingRequest,
    slot: &'a SlotChoice,
    /// Systems limit calls, so the agenda is read once for all the rules of one attempt.
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    /// The patient's appointments, where they can be listed.
    rows: Vec<Row>,
    /// Where slots are rows, the patient's appointments on that day.
    that_day: Vec<Appointment>,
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
            let mut rows = read_day(self.system, address).await?;
            let is_free = |row: &SlotRow| row.occupant == Occupant::Free && row.appointment.start == address.start;
            seen.is_taken = !rows.iter().any(|row| row.is(address) && is_free(row));
            rows.retain(|row| row.holds(&self.person.chart.id));
            seen.that_day = rows.iter().map(|row| row.appointment.clone()).collect();
            rows.retain(|row| row.is(address) || row.appointment.start == address.start);
            return Ok(rows.into_iter().max_by_key(|row| row.is(address)).map(|row| row.appointment));
        }
        if !self.can.only_holds {
            seen.rows = self.person.rows(address.start).await?;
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
            Some(_) if phone == self.people.sender.phone.as_ref() => self.person.is_on_senders_phone().await,
            Some(phone) => self.person.stands_on(phone).await,
            None => Ok(false),
        }
    }

    /// One that staff moved to another time is still the booking that was asked for.
    fn is_as_asked(&self, appointment: &Appointment, _: Option<&Claim>) -> bool {
        let address = &self.slot.address;
        let is_another_row = self.can.slots_are_rows && appointment.id.is_some() && appointment.id != address.place;
        let professional = appointment.professional_id.as_ref();
        appointment.start != address.start
            || if is_another_row {
                professional.is_some() && professional == address.professional_id.as_ref()
            } else {
                self.can.slots_are_rows || self.slot.is_with(professional)
            }
    }

    async fn unsaved(&self, appointment: &Appointment, earlier: Option<&Claim>, is_senders: bool) -> Vec<String> {
        let mut remarks = Vec::new();
        let charted = self
            .person
            .chart
            .name
            .as_ref()
            .filter(|charted| self.request.name.as_ref().is_some_and(|given| given != *charted));
        if let Some(name) = charted.filter(|_| is_senders)
            && self.person.is_on_senders_phone().await.unwrap_or(false)
        {
            remarks.push(format!("Ele está em nome de {}: confira se é de quem foi pedido.", name.as_given()));
        }
        // A plan that differs from the one in the ledger is remarked on by the booking itself.
        if (earlier.is_none() || self.slot.plan.is_none()) && self.slot.names_another_plan(appointment) {
            remarks.push("O convênio informado agora (planId) não foi gravado: encaminhe-o à recepção.".to_owned());
        }
        let procedures = appointment.specialty_id.as_ref().zip(self.slot.procedure.as_ref());
        if is_senders && procedures.is_some_and(|(booked, asked)| booked != asked) {
            remarks
                .push("Ele é de outro tipo de consulta (veja procedure), e o pedido agora não foi gravado.".to_owned());
        }
        remarks
    }

    async fn find_room(&self, intent: &Intent, earlier: &Earlier) -> Result<Intent, ToolError> {
        let is_taken = !earlier.reserved.is_empty()
            || self.seen.lock().await.is_taken
            || !self.system.is_offered(&self.person.chart, self.slot).await?;
        if is_taken { Err(self.system.taken()) } else { Ok(intent.clone()) }
    }

    async fn follow(&self, claims: &[&Claim]) -> Vec<Evidence> {
        if self.can.slots_are_rows {
            return join_all(claims.iter().map(|claim| find_in_rows(self.records, claim))).await;
        }
        let seen = self.seen.lock().await;
        let follow = async |claim: &Claim| {
            if self.can.only_holds || claim.intent.action == Action::Hold {
                Evidence::CannotBeAsked
            } else if self.people.is_patient_of(&claim.intent) {
                self.person.weigh(claim, &seen.rows)
            } else {
                find_anothers(self.records, claim).await
            }
        };
        join_all(claims.iter().map(|claim| follow(claim))).await
    }

    async fn upcoming_on_senders_phone(&self) -> Result<Vec<Appointment>, ToolError> {
        let (seen, now) = (self.seen.lock().await, self.system.scope().call.now());
        let listed = seen.rows.iter().filter(|row| row.is_upcoming(now)).map(|row| &row.appointment);
        let mut upcoming = Vec::from_iter(listed.chain(&seen.that_day).filter(|it| it.start > Some(now)).cloned());
        if upcoming.is_empty() && !self.can.slots_are_rows || !self.person.is_on_senders_phone().await? {
            return Ok(Vec::new());
        }
        if self.can.slots_are_rows {
            upcoming.extend(booked_by_others(self.records, &self.person.chart.id, self.people).await?);
        }
        Ok(upcoming)
    }

    async fn has_unseen_overlap(&self, _: &Earlier) -> Result<bool, ToolError> {
        Ok(self.seen.lock().await.rows.iter().any(|row| row.overlaps(&self.slot.address)))
    }

    async fn taken(&self, _: &Earlier) -> ToolError {
        self.system.taken()
    }

    async fn send(&self, claim: &mut Claim) -> Result<Sent, ToolError> {
        match self.system.book(&self.person.chart, self.slot, self.request.notes.as_deref(), claim).await {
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
            Err(refusal) if refusal.code == Code::AlreadyBooked => self.has_one_already(refusal, &claim.intent).await,
            sent => sent,
        }
    }
}

impl ChartBooking<'_> {
    async fn read_back(&self) -> Option<SlotRow> {
        read_row(self.system, &self.slot.address).await.ok().flatten()
    }

    /// The system has a rule of its own against a second appointment with one professional, which `additional` cannot waive.
    async fn has_one_already(&self, refusal: ToolError, intent: &Intent) -> Result<Sent, ToolError> {
        let (scope, person) = (self.system.scope(), self.person);
        let refusal = ToolError { code: Code::ApiError(self.system.vendor().id), ..refusal };
        let rows = person.rows(intent.start).await.map_err(|_| refusal.clone())?;
        if let Some(own) = rows.iter().find(|row| holds_slot(row, intent)) {
            return Ok(Sent::Already(own.appointment.clone()));
        }
        let is_in_the_way = |row: &&Row| {
            row.is_upcoming(scope.call.now()) && self.slot.is_with(row.appointment.professional_id.as_ref())
        };
        let mut shown = Vec::from_iter(rows.iter().filter(is_in_the_way));
        if !person.is_on_senders_phone().await.unwrap_or(false) {
            let claims = person.claims_on(&shown).await.unwrap_or_default();
            shown.retain(|row| {
                claims.iter().any(|claim| self.people.booked(&claim.intent) && person.made(claim, row, &rows))
            });
        }
        if shown.is_empty() {
            return Err(refusal);
        }
        let replace = if scope.settings.has_self_service() {
            "Para trocar o horário, use remarcar com o id dele; senão"
        } else {
            "Para trocar o horário"
        };
        let message = format!(
            "Este paciente já tem agendamento com esse profissional (veja appointments), e a clínica não aceita um segundo. \
             Nada foi agendado agora. {replace}, encaminhe o paciente à recepção."
        );
        let appointments = Some(shown.into_iter().map(|row| row.appointment.clone()).collect());
        Err(ToolError { appointments, ..ToolError::unchanged(Code::AlreadyBooked, message) })
    }

    async fn taken_by_this_patient(&self, taken: ToolError, intent: &Intent) -> Result<Appointment, ToolError> {
        if self.can.slots_are_rows {
            let own = self.read_back().await.filter(|row| row.holds(&self.person.chart.id));
            return own.map(|row| row.appointment).ok_or(taken);
        }
        let Ok(rows) = self.person.rows(intent.start).await else {
            return Err(taken
                .advising("Antes, pergunte se o próprio paciente já marcou esse horário: não foi possível conferir."));
        };
        rows.into_iter().find(|row| holds_slot(row, intent)).map(|row| row.appointment).ok_or(taken)
    }
}
