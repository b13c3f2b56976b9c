//! `cancelar` and `remarcar`.

use std::sync::OnceLock;

use agenda_domain::{
    Answer, Appointment, Code, Event, ToolError, Written,
    booking::SEARCH_AGAIN,
    ledger::{Action, Change, Claim, Earlier, Evidence, Intent, Keys, Kind, Lock, People, Sent, Write},
    values::fold,
};
use jiff::Timestamp;

use super::{
    ChartSystem, Row, SlotChoice,
    access::Access,
    evidence::holds_slot,
    keys::RecordKeys,
    requests::{ChangeRequest, MoveRequest},
};

const PLAN_IS_UNKNOWN: &str =
    "O plano deste agendamento não é conhecido: para que seja conferido, encaminhe o paciente à recepção.";
/// With an inbox, reception has an item about it already.
const PLAN_WILL_BE_CHECKED: &str = "O plano deste agendamento não é conhecido: avise que a recepção vai conferi-lo.";
const PROCEDURE_CHANGED: &str = "O procedimento mudou com a remarcação: diga ao paciente qual é o novo (procedure).";
const PLAN_STAYS: &str = "O convênio (planId) não mudou: para trocá-lo, encaminhe o paciente à recepção.";
const PROCEDURE_STAYS: &str =
    "O tipo de consulta não mudou (veja procedure): para trocá-lo, encaminhe o paciente à recepção.";
const ANOTHER_PROFESSIONAL: &str = "Nesta clínica, remarcar não troca de profissional, e nada foi alterado. Agende o novo \
    horário com agendar e additional true e, só se der certo, cancele o antigo.";

/// A cancel, or with `to` a move.
struct RowChange<'a> {
    access: &'a Access<'a>,
    people: People<'a>,
    id: &'a str,
    /// The patient's appointments. When this one is not among them, only the ledger can make the change a duplicate.
    rows: Vec<Row>,
    /// When the reading of `rows` began.
    read_at: Timestamp,
    /// With the plan that the appointment was booked with, unless the call names another and the system can change it.
    to: Option<SlotChoice>,
    intent: Intent,
}

pub(crate) async fn cancel(system: &dyn ChartSystem, request: ChangeRequest) -> Result<Answer, ToolError> {
    Ok(change(system, &request, None).await?.0.into())
}

pub(crate) async fn reschedule(system: &dyn ChartSystem, request: MoveRequest) -> Result<Answer, ToolError> {
    let (MoveRequest { appointment, mut slot }, can) = (request, system.capabilities());
    slot.plan = slot.plan.or(system.self_pay_plan().filter(|_| slot.names_a_plan));
    let (moved, procedure_before) = change(system, &appointment, Some(&slot)).await?;
    // The move was made before, and staff have given its appointment to another professional since.
    if moved.duplicate && !slot.is_with(moved.appointment.professional_id.as_ref()) {
        return Err(ToolError::appointment_not_found());
    }
    let mut moved = slot.describe(moved);
    let (now, only_the_time) = (&moved.appointment, can.moves_in_place || moved.duplicate);
    let plan_is_unknown = now.plan_id.is_none() && !slot.names_a_plan && !can.moves_in_place;
    if plan_is_unknown {
        system.scope().call.note(Event::PlanNotKept(Box::new(now.clone())));
    }
    let remarks = [
        (if system.scope().settings.reception { PLAN_WILL_BE_CHECKED } else { PLAN_IS_UNKNOWN }, plan_is_unknown),
        (PLAN_STAYS, only_the_time && slot.names_another_plan(now)),
        (PROCEDURE_STAYS, can.moves_in_place && slot.procedure != now.specialty_id),
        (
            PROCEDURE_CHANGED,
            procedure_before.zip(now.procedure.as_ref()).is_some_and(|(before, now)| fold(&before) != fold(now)),
        ),
    ];
    moved.remarks.extend(remarks.into_iter().filter(|(_, holds)| *holds).map(|(remark, _)| remark.to_owned()));
    Ok(moved.into())
}

/// Also returns the name that the appointment's procedure had.
async fn change(
    system: &dyn ChartSystem,
    ChangeRequest { requester, id }: &ChangeRequest,
    to: Option<&SlotChoice>,
) -> Result<(Written, Option<String>), ToolError> {
    let (scope, procedure) = (system.scope(), OnceLock::new());
    let keys = &scope.ledger_keys().await?;
    let (access, guards) = &Access::to_change(system, requester, id, keys).await?;
    let plan = || async {
        let planned = RowChange::plan(access, keys, guards, id, to).await?;
        if let Some(change) = &planned {
            procedure.get_or_init(|| change.row().ok()?.appointment.procedure.clone());
        }
        Ok(planned)
    };
    let written = scope.ledger.change(guards, plan, |claim| access.may_hear_of(claim), scope.call).await?;
    Ok((written, procedure.into_inner().flatten()))
}

impl<'a> RowChange<'a> {
    /// A change also claims the bookings at the old and the new time, so that `agendar` agrees with it.
    async fn plan(
        access: &'a Access<'a>,
        keys: &'a Keys,
        guards: &[Lock],
        id: &'a str,
        to: Option<&SlotChoice>,
    ) -> Result<Option<Self>, ToolError> {
        let (person, system) = (&access.person, access.person.system);
        let (records, read_at) = (RecordKeys { system, keys }, system.scope().call.now());
        let Some(rows) = access.rows_around(id, to.and_then(|to| to.address.start)).await? else { return Ok(None) };
        let row = rows.iter().find(|row| row.id == id);
        if let Some(row) = row {
            system.scope().call.note(Event::Changing(Box::new(row.appointment.clone())));
        }
        let (people, start) = (person.people(keys), row.map(|row| row.start));
        let (charts, known) = (person.chart_ids(), person.claims_on(row.as_slice()).await?);
        let makers = Vec::from_iter(known.iter().filter(|claim| {
            claim.intent.action != Action::Cancel && row.is_some_and(|row| person.made(claim, row, &rows))
        }));
        let booking = people.booking_of(id, &known).or(makers.iter().copied().find(|claim| !claim.is_open()));

        let mut locks = guards.to_vec();
        // A move to another professional at the same time has one record for both ends.
        if let Some(start) = start.filter(|start| to.is_none_or(|to| to.address.start != Some(*start))) {
            locks.extend(charts.iter().map(|chart| Lock::new(Kind::Vacated, records.time(chart, start))));
        }
        // A booking whose reply was lost still tells the plan.
        let booked_plan = booking.or(makers.first().copied()).and_then(|claim| claim.intent.plan_id);
        let to = to.cloned().map(|slot| match row.filter(|_| system.capabilities().moves_in_place) {
            Some(row) => SlotChoice {
                plan: booked_plan,
                procedure: row.appointment.specialty_id.clone().or(slot.procedure),
                ..slot
            },
            None if slot.names_a_plan => slot,
            None => SlotChoice { plan: booked_plan, ..slot },
        });
        let intent = match &to {
            Some(slot) => {
                locks.extend(records.to_take(&slot.address, &charts));
                slot.asked_by(people.changes(Action::Move, id, locks, booking), system.capabilities())
            }
            None => Intent { start, ..people.changes(Action::Cancel, id, locks, booking) },
        };
        Ok(Some(Self { access, people, id, rows, read_at, to, intent }))
    }

    /// The time may have been taken by this very move, which another call made after `rows` were read.
    async fn moved_meanwhile(&self) -> Option<Appointment> {
        let rows = self.access.person.rows(self.intent.start).await.ok()?;
        let has_left_its_time = rows.iter().all(|row| row.id != self.id || holds_slot(row, &self.intent));
        rows.into_iter().find(|row| has_left_its_time && holds_slot(row, &self.intent)).map(|row| row.appointment)
    }

    fn row(&self) -> Result<&Row, ToolError> {
        self.rows.iter().find(|row| row.id == self.id).ok_or_else(ToolError::appointment_not_found)
    }
}

impl Write for RowChange<'_> {
    fn intent(&self) -> &Intent {
        &self.intent
    }

    fn people(&self) -> &People<'_> {
        &self.people
    }

    async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        let person = &self.access.person;
        let evidence = match claim.intent.action {
            Action::Confirm => return person.find_confirmation(claim, &self.rows).await,
            _ if claim.is_about(self.id) && claim.ends_at < self.read_at => person.weigh(claim, &self.rows),
            _ => person.find_in_agenda(claim).await,
        };
        match (evidence, self.row()) {
            // The row tells more of what was cancelled than the ledger's intent does.
            (Evidence::Found(found), Ok(row))
                if claim.intent.action == Action::Cancel && found.id == row.appointment.id =>
            {
                Evidence::found(Appointment { status: found.status, ..row.appointment.clone() })
            }
            (evidence, _) => evidence,
        }
    }

    async fn send(&self, claim: &mut Claim) -> Result<Sent, ToolError> {
        let (person, row) = (&self.access.person, self.row()?);
        match &self.to {
            Some(slot) => person.system.reschedule(person.chart_of(row), row, slot, claim).await.map_err(|error| {
                // No question can get past the system's own rule against two appointments.
                let code = if error.code == Code::AlreadyBooked {
                    Code::ApiError(person.system.vendor().id)
                } else {
                    error.code
                };
                ToolError { code, ..error }
            }),
            None => person.system.cancel(person.chart_of(row), row).await,
        }
    }
}

impl Change for RowChange<'_> {
    async fn check(&self, earlier: &Earlier) -> Result<Option<Appointment>, ToolError> {
        let (system, row) = (self.access.person.system, self.row()?);
        if !row.is_upcoming(system.scope().call.now()) {
            return Err(ToolError::appointment_not_found());
        }
        let Some(to) = &self.to else { return Ok(None) };
        if system.capabilities().moves_in_place && row.appointment.professional_id != to.address.professional_id {
            return Err(ToolError::unchanged(Code::NotSupported, ANOTHER_PROFESSIONAL));
        }
        if holds_slot(row, &self.intent) {
            return Ok(Some(row.appointment.clone()));
        }
        if self.rows.iter().any(|other| other.id != row.id && other.overlaps(&to.address)) {
            return Err(if self.access.reaches_every_row() { ToolError::patient_is_busy() } else { system.taken() });
        }
        if let Some(start) = to.address.start {
            system.scope().check_time(start).map_err(|refusal| refusal.advising(SEARCH_AGAIN))?;
        }
        let is_free = earlier.reserved.is_empty() && system.is_offered(&self.access.person.chart, to).await?;
        if is_free { Ok(None) } else { self.moved_meanwhile().await.map(Some).ok_or_else(|| system.taken()) }
    }

    async fn taken(&self, _: &Earlier) -> ToolError {
        self.access.person.system.taken()
    }
}
