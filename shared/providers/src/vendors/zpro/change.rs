//! `cancelar`, `remarcar` and `confirmar` on Z-PRO: whose the row is, and which records its change claims.

use agenda_domain::{
    Answer, ToolError,
    ledger::{Action, Claim, Intent, Keys, Lock, Party, Patient},
    practice::Professional,
    values::Interval,
};
use jiff::Timestamp;
use tokio::sync::Mutex;

use super::{
    agenda::Agenda,
    api::Zpro,
    availability::Wish,
    keys::{WriteLocks, former_row_lock, row_lock, start_key},
    lookup::Located,
    requests::{ChangeRequest, MoveRequest, Times},
    row::Row,
    update::Update,
};

#[derive(Clone, Copy)]
enum Asked<'a> {
    Cancel,
    Confirm,
    Move(Times, Option<&'a Professional>),
}

/// What every attempt at one change shares.
struct Changing<'a> {
    zpro: Zpro<'a>,
    keys: &'a Keys,
    id: &'a str,
    asked: Asked<'a>,
    /// The row's own lock, and then the one that format 1 had for it.
    guards: &'a [Lock],
    agenda: &'a Mutex<Agenda<'a>>,
}

impl<'a> Zpro<'a> {
    pub(super) async fn cancel(self, request: ChangeRequest) -> Result<Answer, ToolError> {
        self.change(&request, Asked::Cancel).await
    }

    pub(super) async fn confirm(self, request: ChangeRequest) -> Result<Answer, ToolError> {
        self.change(&request, Asked::Confirm).await
    }

    pub(super) async fn reschedule(self, request: MoveRequest) -> Result<Answer, ToolError> {
        let professional = self.practice.pick_professional(request.professional.as_ref())?;
        self.change(&request.appointment, Asked::Move(request.times, professional)).await
    }

    async fn change(self, ChangeRequest { owner, id }: &ChangeRequest, asked: Asked<'a>) -> Result<Answer, ToolError> {
        let keys = &self.scope.ledger_keys().await?;
        let booked = self.own_bookings(owner).await?;
        if owner.phone().is_none() && !booked.iter().any(|claim| claim.may_be_about(id)) {
            return Err(ToolError::appointment_not_found());
        }
        let guards = &Vec::from_iter(
            [row_lock(keys, id)].into_iter().chain(owner.phone().map(|phone| former_row_lock(keys, phone, id))),
        );
        let agenda = Mutex::new(Agenda::new(self));
        let changing = Changing { zpro: self, keys, id, asked, guards, agenda: &agenda };
        let plan = || async {
            let read_at = self.scope.call.now();
            match self.locate(id, None).await? {
                Located::Row(row) if self.owns(owner, &row, &booked).await? => {
                    Ok(Some(changing.plan(row, read_at).await?))
                }
                _ => Ok(None),
            }
        };
        let may_hear_of = |claim: &Claim| {
            claim.intent.patient.is_none()
                || owner.phone().is_some_and(|phone| claim.intent.is_for_phone(keys, phone))
                || claim.intent.appointment_id.iter().any(|id| booked.iter().any(|booking| booking.is_about(id)))
        };
        Ok(self.scope.ledger.change(guards, plan, may_hear_of, self.scope.call).await?.into())
    }
}

impl<'a> Changing<'a> {
    /// A change also claims the bookings at the old and the new time, so that `agendar` agrees with it.
    async fn plan(&self, row: Row, read_at: Timestamp) -> Result<Update<'a>, ToolError> {
        let (zpro, scope) = (self.zpro, self.zpro.scope);
        let patient = Patient { name: row.name(), phone: zpro.phone_of(&row).await?, ..Patient::default() };
        let party = Party::new(self.keys, patient, scope.sender);
        let known =
            scope.ledger.recall(&[&party.senders[..], &[start_key(self.keys, row.start)]].concat(), scope.call).await?;
        let booking = party.booking_of(&row.id, &known);
        let (now, mut locks) = (zpro.appointment(&row, booking), WriteLocks::of(&party));
        let (action, wish, professional) = match self.asked {
            Asked::Cancel => (Action::Cancel, None, None),
            Asked::Confirm => (Action::Confirm, None, None),
            Asked::Move(times, named) => {
                let (wish, professional) = self.wish(&row, times, named, now.service.as_deref())?;
                locks.take(wish.time, zpro.practice, scope.zone);
                (Action::Move, Some(wish), professional)
            }
        };
        let to = wish.as_ref().map(|wish| wish.time);
        if action != Action::Confirm && to.is_none_or(|to| to.start != row.start) {
            locks.give_up(row.start);
        }
        let intent = Intent {
            start: Some(to.map_or(row.start, |to| to.start)),
            end: to.map_or(row.end, |to| Some(to.end)),
            professional_id: professional.map(|professional| professional.name.clone()),
            service: now.service,
            ..party.changes(action, &row.id, [&self.guards[..1], &locks.claimed].concat(), booking)
        };
        let former_locks = [&self.guards[1..], &locks.former].concat();
        Ok(Update { zpro, party, row, read_at, wish, intent, former_locks })
    }

    /// A move keeps the length and, unless it names another, the professional.
    fn wish(
        &self,
        row: &Row,
        times: Times,
        named: Option<&'a Professional>,
        service: Option<&str>,
    ) -> Result<(Wish<'a>, Option<&'a Professional>), ToolError> {
        let practice = self.zpro.practice;
        let (from, service) = (row.interval(practice.slot), service.and_then(|name| practice.service(name)));
        let end = times.end.unwrap_or(times.start + from.end.duration_since(from.start));
        let current = row.owners(practice).first().copied();
        let visit = match named {
            Some(named) if current.is_none_or(|current| current.name != named.name) => {
                practice.visit(Some(named), service)?
            }
            _ => practice.same_visit(current, service),
        };
        let visit = if practice.has_profile { visit.lasting(end.duration_since(times.start)) } else { visit };
        let time = Interval { start: times.start, end };
        Ok((Wish { zpro: self.zpro, visit, time, moving: Some(self.id), agenda: self.agenda }, named.or(current)))
    }
}
