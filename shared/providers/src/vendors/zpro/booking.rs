//! `agendar` on Z-PRO.

use agenda_domain::{
    Answer, Appointment, ToolError,
    booking::{BookingFacts, BookingOptions, check_phone},
    ledger::{Action, Claim, Earlier, Evidence, Intent, Party, Patient, Sent},
    practice::Professional,
    values::{Interval, Phone},
};
use futures_util::future::join_all;
use serde_json::json;
use tokio::sync::Mutex;

use super::{
    agenda::Agenda,
    api::{WriteReply, Zpro, utc},
    availability::Wish,
    evidence::Trace,
    keys::{WriteLocks, was_written_with},
    listing::END_OF_TIME,
    requests::BookingRequest,
    row::Row,
    title,
};
use crate::http::without_nulls;

struct ZproDesk<'a> {
    zpro: Zpro<'a>,
    request: &'a BookingRequest,
    party: &'a Party<'a>,
    wish: Wish<'a>,
    /// `None` when anyone will do.
    professional: Option<&'a Professional>,
    /// The patient's row as it was last read, whose phone goes before the one that the ledger remembers.
    own_row: Mutex<Option<Row>>,
}

impl Zpro<'_> {
    pub(super) async fn book(self, request: BookingRequest) -> Result<Answer, ToolError> {
        check_phone(self.scope.rules, self.scope.sender, request.phone.as_ref())?;
        let ((visit, professional), start) = (request.choice.visit(self.practice)?, request.times.start);
        let end = request.times.end.unwrap_or(start + visit.length);
        let (time, keys) = (Interval { start, end }, &self.scope.ledger_keys().await?);
        let patient = Patient { name: Some(request.name.clone()), phone: request.phone.clone(), ..Patient::default() };
        let party = &Party::new(keys, patient, self.scope.sender);

        let mut locks = WriteLocks::of(party);
        locks.take(time, self.practice, self.scope.zone);
        let intent = Intent {
            start: Some(start),
            end: Some(end),
            professional_id: professional.map(|professional| professional.name.clone()),
            service: visit.service.map(|service| service.name.clone()),
            ..party.makes(Action::Book, locks.claimed)
        };
        let agenda = Mutex::new(Agenda::new(self));
        let wish = Wish { zpro: self, visit, time, moving: None, agenda: &agenda };
        let desk = ZproDesk { zpro: self, request: &request, party, wish, professional, own_row: Mutex::default() };
        let mut written = self
            .scope
            .book(
                desk,
                party,
                intent,
                BookingOptions { additional: request.additional, notes: None, former_locks: locks.former },
            )
            .await?;
        written.appointment.instructions = self.practice.instructions_for(&written.appointment);
        Ok(written.into())
    }
}

impl ZproDesk<'_> {
    async fn note(&self, row: Row, made_by: Option<&Claim>) -> Appointment {
        let appointment = self.zpro.appointment(&row, made_by);
        *self.own_row.lock().await = Some(row);
        appointment
    }
}

impl BookingFacts for ZproDesk<'_> {
    async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        let start = self.wish.time.start;
        let takes_this_time = claim.intent.booking_lock().is_some() && claim.intent.start == Some(start);
        let is_alike = |row: &Row| row.name().is_none_or(|name| name.likeness(&self.request.name).is_alike());
        match self.zpro.trace(claim, self.party).await {
            Trace::Theirs(row) if takes_this_time && is_alike(&row) => {
                Evidence::found(self.note(row, Some(claim)).await)
            }
            Trace::Theirs(row) | Trace::Renamed(row) if takes_this_time && row.start == start => Evidence::Mismatched,
            trace => self.zpro.landed(trace, claim),
        }
    }

    async fn own_appointment(&self, earlier: &Earlier) -> Result<Option<Appointment>, ToolError> {
        let start = self.wish.time.start;
        let rows = if self.zpro.practice.has_hours() {
            self.wish.read().await?
        } else {
            self.wish.read_without_hours().await?
        };
        for row in rows {
            if row.start == start && self.zpro.is_patients(&row, self.party, earlier).await? {
                return Ok(Some(self.note(row, None).await));
            }
        }
        Ok(None)
    }

    fn is_as_asked(&self, appointment: &Appointment, earlier: Option<&Claim>) -> bool {
        let intent = earlier.map(|claim| &claim.intent);
        let agrees = |asked: Option<&String>, stands: Option<&String>| {
            asked.zip(stands).is_none_or(|(asked, stands)| asked == stands)
        };
        let professional =
            appointment.professional.as_ref().or(intent.and_then(|intent| intent.professional_id.as_ref()));
        let service = appointment.service.as_ref().or(intent.and_then(|intent| intent.service.as_ref()));
        agrees(self.professional.map(|asked| &asked.name), professional)
            && agrees(self.wish.visit.service.map(|asked| &asked.name), service)
    }

    async fn is_on_phone(
        &self,
        phone: Option<&Phone>,
        appointment: Option<&Appointment>,
        earlier: Option<&Claim>,
    ) -> Result<bool, ToolError> {
        let Some(phone) = phone else {
            let has_none = |claim: &Claim| claim.intent.patient.as_ref().is_some_and(|patient| !patient.has_a_phone());
            return Ok(self
                .own_row
                .lock()
                .await
                .as_ref()
                .map_or(earlier.is_some_and(has_none), |row| row.possible_phones().is_empty()));
        };
        match self.own_row.lock().await.as_ref() {
            Some(row) if row.tells_whose && appointment.is_some_and(|shown| shown.id.as_ref() == Some(&row.id)) => {
                self.zpro.stands_on(row, phone).await
            }
            _ => Ok(earlier.is_some_and(|claim| was_written_with(&claim.intent, phone, self.party.keys))),
        }
    }

    async fn find_room(&self, intent: &Intent, earlier: &Earlier) -> Result<Intent, ToolError> {
        let professional = self.wish.find_room(self.party, earlier).await?;
        Ok(Intent { professional_id: professional.map(|professional| professional.name.clone()), ..intent.clone() })
    }

    async fn with_alternatives(&self, refusal: ToolError, earlier: &Earlier) -> ToolError {
        self.wish.with_alternatives(refusal, self.party, earlier).await
    }

    async fn taken(&self, _: &Earlier) -> ToolError {
        self.wish.taken(self.party).await
    }

    async fn follow(&self, claims: &[&Claim]) -> Vec<Evidence> {
        join_all(claims.iter().map(|claim| async {
            match self.zpro.trace(claim, self.party).await {
                Trace::Renamed(_) => Evidence::Mismatched,
                trace => self.zpro.landed(trace, claim),
            }
        }))
        .await
    }

    async fn upcoming_on_senders_phone(&self) -> Result<Vec<Appointment>, ToolError> {
        let (now, Some(phone)) = (self.zpro.scope.call.now(), &self.party.sender.phone) else { return Ok(Vec::new()) };
        let mut agenda = self.wish.agenda.lock().await;
        agenda.cover(now..=END_OF_TIME).await?;
        let mut upcoming = Vec::new();
        for row in agenda.rows().filter(|row| row.is_upcoming(now)) {
            if self.zpro.stands_on(row, phone).await?
                && row.name().is_some_and(|name| name.likeness(&self.request.name).is_alike())
            {
                upcoming.push(self.zpro.appointment(row, None));
            }
        }
        Ok(upcoming)
    }

    async fn send(&self, claim: &mut Claim) -> Result<Sent, ToolError> {
        let BookingRequest { title, name, phone, contact_id, .. } = self.request;
        let professional =
            claim.intent.professional_id.as_deref().and_then(|name| self.zpro.practice.professional(name));
        let usual_title = || format!("{} - {}", claim.intent.service.as_deref().unwrap_or("Consulta"), name.as_given());
        let body = json!({
            "title": title::naming(&title.clone().unwrap_or_else(usual_title), professional),
            "status": "pending",
            "startAt": utc(self.wish.time.start),
            "endAt": utc(self.wish.time.end),
            "contactName": name.as_given(),
            "contactPhone": phone.as_ref().map(Phone::digits),
            "contactId": contact_id,
            "userId": professional.and_then(|professional| professional.user_id),
        });
        Ok(match self.zpro.write(&["create"], without_nulls(body)).await? {
            WriteReply::Row(row) => Sent::Done(self.zpro.appointment(&row, Some(claim))),
            WriteReply::Denial | WriteReply::UnknownShape => Sent::MappingPending,
        })
    }
}
