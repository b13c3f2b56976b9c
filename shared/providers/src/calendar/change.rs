//! `cancelar`, `remarcar` and `confirmar` on a calendar: what is to change in the row, and which records that claims.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use agenda_domain::{
    Answer, Code, Event, ToolError, Written,
    ledger::{Action, Claim, Intent, Keys, Kind, Lock},
    practice::{Professional, Visit},
    values::{Interval, Likeness},
};
use jiff::Timestamp;
use tokio::sync::Mutex;

use super::{
    CalendarClinic, Row, RowChange, Stamp, Status,
    agenda::Agenda,
    availability::WantedTime,
    lookup::Located,
    requests::{ChangeRequest, Choice, MoveRequest, Times},
    title,
    update::Update,
};

#[derive(Clone, Copy)]
enum Asked<'a> {
    Cancel,
    Confirm,
    Move(Times, &'a Choice),
}

/// What a row becomes when it is moved.
pub(super) struct Destination<'a> {
    pub visit: Visit<'a>,
    professional: Option<&'a Professional>,
    /// All of the change but its time.
    change: RowChange,
}

/// What every attempt at one change shares.
struct Changing<'a> {
    clinic: CalendarClinic<'a>,
    keys: &'a Keys,
    id: &'a str,
    asked: Asked<'a>,
    /// The row's own lock, and then the one that format 1 had for it.
    guards: &'a [Lock],
    agenda: &'a Mutex<Agenda<'a>>,
    met_an_edit: &'a AtomicBool,
}

impl<'a> CalendarClinic<'a> {
    pub(crate) async fn cancel(self, request: ChangeRequest) -> Result<Answer, ToolError> {
        Ok(self.change(&request, Asked::Cancel).await?.into())
    }

    pub(crate) async fn confirm(self, request: ChangeRequest) -> Result<Answer, ToolError> {
        Ok(self.change(&request, Asked::Confirm).await?.into())
    }

    pub(crate) async fn reschedule(self, request: MoveRequest) -> Result<Answer, ToolError> {
        // A name that is nobody's is refused before any request.
        request.choice.named(self.practice)?;
        let mut moved = self.change(&request.appointment, Asked::Move(request.times, &request.choice)).await?;
        moved.appointment.instructions = self.practice.instructions_for(&moved.appointment);
        Ok(moved.into())
    }

    async fn change(
        self,
        ChangeRequest { requester, id }: &ChangeRequest,
        asked: Asked<'_>,
    ) -> Result<Written, ToolError> {
        let (keys, booked) = (&self.scope.ledger_keys().await?, &self.own_bookings(requester).await?);
        let former = requester.phone().and_then(|phone| self.format_1_row_lock(keys, phone, id));
        let guards = &Vec::from_iter([Lock::new(Kind::Appointment, self.row_key(keys, id))].into_iter().chain(former));
        let (agenda, met_an_edit) = (Mutex::new(Agenda::new(self)), &AtomicBool::new(false));
        let changing = Changing { clinic: self, keys, id, asked, guards, agenda: &agenda, met_an_edit };
        let may_hear_of = |claim: &Claim| {
            claim.intent.patient.is_none()
                || requester.phone().is_some_and(|phone| claim.intent.is_for_phone(keys, phone))
                || claim.intent.appointment_id.iter().any(|id| booked.iter().any(|booking| booking.is_about(id)))
        };
        let plan = || async {
            let read_at = self.scope.call.now();
            let mut row = self.own_row(id, requester, booked).await?;
            if row.is_none() && matches!(asked, Asked::Cancel) {
                let is_theirs = |claim: &Claim| {
                    let names = claim.intent.patient.as_ref().zip(requester.second_fact.as_ref());
                    may_hear_of(claim)
                        && names.is_none_or(|(patient, given)| {
                            patient.likeness(keys, given).is_some_and(Likeness::is_equal)
                        })
                };
                row = self.row_that_we_removed(id, keys, is_theirs).await?;
            }
            match row {
                Some(row) => changing.plan(row, read_at).await.map(Some),
                None => Ok(None),
            }
        };
        let attempt = || self.scope.ledger.change(guards, &plan, &may_hear_of, self.scope.call);
        let is_not_found =
            |written: &Result<_, ToolError>| written.as_ref().is_err_and(|error| error.code == Code::NotFound);
        let written = self.as_a_guess(requester, attempt(), is_not_found).await;
        // Staff's edit is never overwritten: the row is read again, and the call judged again.
        if met_an_edit.load(Relaxed) { attempt().await } else { written }
    }

    /// A calendar may keep nothing of a row that we cancelled, and a repeat of that cancel is still a success.
    async fn row_that_we_removed(
        &self,
        id: &str,
        keys: &Keys,
        is_theirs: impl Fn(&Claim) -> bool,
    ) -> Result<Option<Row>, ToolError> {
        let claims = self.scope.ledger.recall(&[self.row_key(keys, id)], self.scope.call).await?;
        let cancel = claims.iter().find(|claim| claim.intent.action == Action::Cancel && is_theirs(claim));
        let Some((start, end)) = cancel.and_then(|claim| Some((claim.start()?, claim.intent.end))) else {
            return Ok(None);
        };
        let row = Row { end, status: Status::Cancelled.word().to_owned(), ..Row::new(id.to_owned(), start) };
        Ok(matches!(self.locate(id, None).await?, Located::Gone).then_some(row))
    }

    /// A move keeps the professional, the service and the length, unless `choice` names another of the first two.
    pub(super) fn destination(
        &self,
        row: &Row,
        booking: Option<&Claim>,
        choice: &Choice,
    ) -> Result<Destination<'a>, ToolError> {
        let (practice, before) = (self.practice, self.professionals_of(row));
        let (professional, service) = choice.named(practice)?;
        let current = self.appointment(row, booking).service;
        let new_professional = professional.filter(|named| before.first().is_none_or(|old| old.name != named.name));
        let new_service = service.filter(|named| current.as_ref() != Some(&named.name));
        if new_professional.is_some_and(|new| new.calendar != row.calendar) {
            let message = "Não é possível passar esse agendamento para esse profissional em um só passo. Agende o novo \
                horário com agendar e additional true, e só depois cancele o antigo.";
            return Err(ToolError::unchanged(Code::NotSupported, message));
        }

        let professional = new_professional.or(before.first().copied());
        let service = new_service.or_else(|| practice.service(current.as_deref()?));
        let visit = match professional {
            Some(_) if new_professional.is_some() || new_service.is_some() => practice.visit(professional, service)?,
            _ => practice.same_visit(professional, service),
        };
        // The ledger also knows a row that staff made and we moved, so a row with no stamp must show more.
        let has_our_title = || {
            row.name
                .as_ref()
                .is_some_and(|name| title::begins_with(&row.title, &title::usual(current.as_deref(), name)))
        };
        let is_ours = row.stamp().is_some()
            || booking.is_some_and(|claim| claim.intent.action == Action::Book || has_our_title());
        let time = row.interval(practice.slot);
        let length = match (new_service, time.end.duration_since(time.start)) {
            (Some(new), _) if is_ours => new.length,
            (Some(new), length) => length.max(new.length),
            (None, length) => length,
        };

        let mut change = RowChange::default();
        if let Some(new) = new_professional {
            (change.title, change.user_id) = (Some(title::handed_over(row, &before, new)), Some(new.user_id));
        }
        if let Some((new, patient)) = new_service.filter(|_| is_ours).zip(row.name.as_deref()) {
            change.title = Some(title::naming(&title::usual(Some(&new.name), patient), professional));
        }
        change.stamp = row.stamp().filter(|_| change.title.is_some()).map(|stamp| Stamp {
            professional: professional.map(|professional| professional.name.clone()),
            service: service.map(|service| service.name.clone()),
            has_given_title: stamp.has_given_title && new_service.is_none(),
            ..stamp.clone()
        });
        Ok(Destination { visit: visit.lasting(length), professional, change })
    }
}

impl<'a> Changing<'a> {
    /// A change also claims the bookings at the old and the new time, so that `agendar` agrees with it.
    async fn plan(&self, row: Row, read_at: Timestamp) -> Result<Update<'a>, ToolError> {
        let clinic = self.clinic;
        let people = clinic.people_of(&row, self.keys).await?;
        let known = clinic.claims_around(&row, &people).await?;
        let booking = clinic.booking_of(&row, &people, &known);
        let (mut locks, mut former_locks) = (self.guards[..1].to_vec(), self.guards[1..].to_vec());
        let standing = clinic.appointment(&row, booking);
        let (mut service, mut professional) = (standing.service.clone(), None);
        clinic.scope.call.note(Event::patient(&people.patient));
        clinic.scope.call.note(Event::Changing(Box::new(standing)));
        let with_status = |status| RowChange { status: Some(status), ..RowChange::default() };
        let (action, change, wanted) = match self.asked {
            Asked::Cancel => (Action::Cancel, with_status(Status::Cancelled), None),
            Asked::Confirm => {
                if row.is_upcoming(clinic.scope.call.now()) {
                    clinic.refuse_if_it_clashes(&row).await?;
                }
                (Action::Confirm, with_status(Status::Confirmed), None)
            }
            Asked::Move(Times { start, end }, choice) => {
                let Destination { visit, professional: with, change } = clinic.destination(&row, booking, choice)?;
                let time = Interval { start, end: end.unwrap_or(start + visit.length) };
                professional = with.map(|with| with.name.clone());
                service = visit.service.map(|service| service.name.clone()).or(service);
                locks.extend(clinic.locks_to_take(time, &people));
                former_locks.extend(clinic.format_1_locks(Kind::Booking, start, &people));
                // With no profile, the other times that a refusal offers are plain slots.
                let visit = if clinic.practice.has_profile { visit } else { visit.lasting(clinic.practice.slot) };
                let wanted = WantedTime { clinic, visit, time, moving: Some(self.id), agenda: self.agenda };
                // So that the patient is asked about the new time.
                let status = (row.is_confirmed() && clinic.scope.settings.reminders).then_some(Status::Pending);
                (Action::Move, RowChange { time: Some(time), status, ..change }, Some(wanted))
            }
        };
        if action != Action::Confirm && change.time.is_none_or(|to| to.start != row.start) {
            locks.push(Lock::new(Kind::Vacated, clinic.start_key(self.keys, row.start)));
            former_locks.extend(clinic.format_1_locks(Kind::Vacated, row.start, &people));
        }
        let intent = Intent {
            start: Some(change.time.map_or(row.start, |to| to.start)),
            end: change.time.map_or(row.end, |to| Some(to.end)),
            professional_id: professional,
            service,
            // Whether the agenda can be listed is not known yet.
            keeps_time: action == Action::Move && !clinic.practice.has_hours(),
            ..people.changes(action, &row.id, locks, booking)
        };
        Ok(Update {
            clinic,
            people,
            known,
            row,
            read_at,
            change,
            wanted,
            intent,
            former_locks,
            met_an_edit: self.met_an_edit,
        })
    }
}
