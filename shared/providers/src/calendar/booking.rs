//! `agendar` on a calendar.

use agenda_domain::{
    Answer, Appointment, ToolError,
    booking::{BookingFacts, BookingOptions, check_phone},
    ledger::{Action, Claim, Earlier, Evidence, Intent, Kind, Patient, People, Sent},
    practice::Professional,
    values::{Interval, Phone},
};
use futures_util::future::join_all;
use tokio::sync::Mutex;

use super::{
    CalendarClinic, NewRow, Row, Stamp, WriteReply, agenda::Agenda, availability::WantedTime, evidence::Trace,
    format_1::had_a_phone, requests::BookingRequest, title,
};

struct CalendarBooking<'a> {
    clinic: CalendarClinic<'a>,
    request: &'a BookingRequest,
    people: &'a People<'a>,
    wanted: WantedTime<'a>,
    /// `None` when anyone will do.
    professional: Option<&'a Professional>,
    contact_id: Option<u64>,
    /// The patient's row as it was last read, whose phone goes before the one that the ledger remembers.
    own_row: &'a Mutex<Option<Row>>,
}

impl CalendarClinic<'_> {
    pub(crate) async fn book(self, request: BookingRequest) -> Result<Answer, ToolError> {
        check_phone(self.scope.rules, self.scope.sender, request.phone.as_ref())?;
        let ((visit, professional), start) = (request.choice.visit(self.practice)?, request.times.start);
        let end = request.times.end.unwrap_or(start + visit.length);
        let (time, keys) = (Interval { start, end }, &self.scope.ledger_keys().await?);
        let patient = Patient { name: Some(request.name.clone()), phone: request.phone.clone(), ..Patient::default() };
        let people = &People::new(keys, patient, self.scope.sender);
        let intent = Intent {
            start: Some(start),
            end: Some(end),
            professional_id: professional.map(|professional| professional.name.clone()),
            service: visit.service.map(|service| service.name.clone()),
            carries_reference: true,
            ..people.makes(Action::Book, self.locks_to_take(time, people))
        };
        let options = BookingOptions {
            additional: request.additional,
            notes: request.notes.as_deref(),
            former_locks: self.format_1_locks(Kind::Booking, start, people),
        };
        // Models invent ids, and the calendar would then show, and remind, a stranger.
        let contact_id = match request.contact_id.zip(request.phone.as_ref()) {
            Some((id, phone)) => self.calendar.is_contact_on(id, phone).await.then_some(id),
            None => None,
        };
        let (agenda, own_row) = (Mutex::new(Agenda::new(self)), &Mutex::default());
        let wanted = WantedTime { clinic: self, visit, time, moving: None, agenda: &agenda };
        let facts =
            CalendarBooking { clinic: self, request: &request, people, wanted, professional, contact_id, own_row };
        let mut written = self.scope.book(facts, people, intent, options).await?;
        written.appointment.instructions = self.practice.instructions_for(&written.appointment);
        Ok(written.into())
    }
}

impl CalendarBooking<'_> {
    async fn note(&self, row: Row, made_by: Option<&Claim>) -> Appointment {
        let appointment = self.clinic.appointment(&row, made_by);
        *self.own_row.lock().await = Some(row);
        appointment
    }

    async fn row_of(&self, appointment: Option<&Appointment>) -> Option<Row> {
        let id = appointment?.id.as_ref()?;
        self.own_row.lock().await.clone().filter(|row| row.id == *id)
    }
}

impl BookingFacts for CalendarBooking<'_> {
    fn may_overlap_others(&self) -> bool {
        self.clinic.practice.allows_overlaps
    }

    async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        let start = self.wanted.time.start;
        let takes_this_time = claim.intent.booking_lock().is_some() && claim.intent.start == Some(start);
        let is_alike = |row: &Row| row.name().is_none() || self.clinic.is_in_the_name_of(row, &self.request.name);
        match self.clinic.trace(claim, self.people).await {
            Trace::Theirs(row) if takes_this_time && is_alike(&row) => {
                Evidence::found(self.note(row, Some(claim)).await)
            }
            // One that has a result is seen to have left its time. One with none would be shown as this patient's.
            Trace::Theirs(row) | Trace::Renamed(row) if takes_this_time && (row.start == start || claim.is_open()) => {
                Evidence::Mismatched
            }
            trace => self.clinic.landed(trace, claim),
        }
    }

    async fn own_appointment(&self, earlier: &Earlier) -> Result<Option<Appointment>, ToolError> {
        let (clinic, sender) = (self.clinic, self.people.sender);
        let asks = clinic.scope.rules.asks_before_a_second_booking() && !self.request.additional;
        let ahead_for = (asks && sender.phone.is_some()).then_some(&self.request.name);
        for row in self.wanted.read(ahead_for, self.people, earlier).await? {
            if row.start != self.wanted.time.start || !clinic.is_patients(&row, self.people, earlier, &[]).await? {
                continue;
            }
            if !clinic.may_be_given_away(&row) {
                return Ok(Some(self.note(row, None).await));
            }
            let phone = if sender.is_known() { &sender.phone } else { &self.request.phone };
            if phone.is_some() && clinic.phone_of(&row).await? == *phone {
                return Err(ToolError::in_another_name());
            }
        }
        Ok(None)
    }

    async fn was_given_away(&self, appointment: Option<&Appointment>, earlier: &Claim) -> bool {
        let row = self.row_of(appointment).await;
        row.is_some_and(|row| matches!(self.clinic.trace_in(row, earlier, self.people), Trace::GivenAway))
    }

    async fn is_on_phone(
        &self,
        phone: Option<&Phone>,
        appointment: Option<&Appointment>,
        earlier: Option<&Claim>,
    ) -> Result<bool, ToolError> {
        match self.row_of(appointment).await.filter(|row| row.tells_whose) {
            Some(row) => Ok(self.clinic.phone_of(&row).await?.as_ref() == phone),
            None => Ok(earlier.is_some_and(|claim| match phone {
                Some(phone) => self.clinic.was_written_with(&claim.intent, phone, self.people.keys),
                None => !had_a_phone(&claim.intent),
            })),
        }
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
            && agrees(self.wanted.visit.service.map(|asked| &asked.name), service)
    }

    async fn unsaved(&self, appointment: &Appointment, earlier: Option<&Claim>, is_senders: bool) -> Vec<String> {
        let BookingRequest { times, title, name, .. } = self.request;
        let mut remarks = Vec::new();
        if times.end.is_some_and(|end| Some(end) != appointment.end) {
            remarks
                .push("O fim informado agora (endAt) não foi gravado: vale o do agendamento que existia.".to_owned());
        }
        let booked_as = earlier.and_then(|claim| claim.intent.patient.as_ref()?.likeness(self.people.keys, name));
        let row = match (self.row_of(Some(appointment)).await, &appointment.id) {
            (None, Some(id)) if title.is_some() || booked_as.is_some_and(|names| !names.is_equal()) => {
                self.clinic.calendar.get(id).await.ok().flatten()
            }
            (row, _) => row,
        };
        // Only the sender's own row is compared, or a stranger could guess at its title.
        let row = row.filter(|_| is_senders);
        if title.as_ref().is_some_and(|given| row.as_ref().is_none_or(|row| !title::begins_with(&row.title, given))) {
            remarks
                .push("O título informado agora (title) não foi gravado: o agendamento ficou como estava.".to_owned());
        }
        let stands_as = row.and_then(|row| row.name()).filter(|its| its != name && its.likeness(name).is_alike());
        remarks.extend(stands_as.map(|its| {
            format!(
                "Ele está em nome de {}. Pergunte se é a mesma pessoa: se for outra, ela não está agendada e precisa de \
                 outro horário.",
                its.as_given()
            )
        }));
        remarks
    }

    async fn find_room(&self, intent: &Intent, earlier: &Earlier) -> Result<Intent, ToolError> {
        let professional = self.wanted.find_room(self.people, earlier).await?;
        Ok(Intent {
            professional_id: professional.map(|professional| professional.name.clone()),
            keeps_time: self.wanted.agenda.lock().await.is_unlisted,
            ..intent.clone()
        })
    }

    async fn with_alternatives(&self, refusal: ToolError, earlier: &Earlier) -> ToolError {
        self.wanted.with_alternatives(refusal, self.people, earlier).await
    }

    async fn follow(&self, claims: &[&Claim]) -> Vec<Evidence> {
        if !claims.is_empty() {
            self.wanted.agenda.lock().await.note_other_read();
        }
        join_all(claims.iter().map(|claim| async {
            match self.clinic.trace(claim, self.people).await {
                Trace::Renamed(_) => Evidence::Mismatched,
                trace => self.clinic.landed(trace, claim),
            }
        }))
        .await
    }

    async fn upcoming_on_senders_phone(&self) -> Result<Vec<Appointment>, ToolError> {
        let (clinic, name, now) = (self.clinic, &self.request.name, self.clinic.scope.call.now());
        let Some(phone) = &self.people.sender.phone else { return Ok(Vec::new()) };
        let may_be_one = |row: &&Row| {
            row.is_upcoming(now)
                && row.possible_phones().contains(phone)
                && clinic.is_in_the_name_of(row, name)
                && !clinic.may_be_given_away(row)
        };
        let rows = Vec::from_iter(self.wanted.agenda.lock().await.rows().filter(may_be_one).cloned());
        let on_the_phone =
            rows.iter().zip(clinic.phones_of(&rows).await?).filter(|(_, its)| its.as_ref() == Some(phone));
        Ok(on_the_phone.map(|(row, _)| clinic.appointment(row, None)).collect())
    }

    async fn has_unseen_overlap(&self, earlier: &Earlier) -> Result<bool, ToolError> {
        self.wanted.has_overlap(self.people, earlier, &[]).await
    }

    async fn taken(&self, earlier: &Earlier) -> ToolError {
        self.wanted.taken(self.people, earlier).await
    }

    async fn is_still_free(&self, intent: &Intent, earlier: &Earlier) -> Result<bool, ToolError> {
        self.wanted.is_still_free(intent.professional_id.as_deref(), self.people, earlier).await
    }

    async fn send(&self, claim: &mut Claim) -> Result<Sent, ToolError> {
        let (BookingRequest { title: given_title, name, phone, notes, .. }, intent) = (self.request, &claim.intent);
        let professional = intent.professional_id.as_deref().and_then(|name| self.clinic.practice.professional(name));
        let title = given_title.clone().unwrap_or_else(|| title::usual(intent.service.as_deref(), name.as_given()));
        let foreign = phone.as_ref().filter(|phone| phone.could_pass_for_brazilian());
        let row = NewRow {
            time: self.wanted.time,
            title: title::naming(&title, professional),
            name,
            phone: phone.as_ref(),
            contact_id: self.contact_id,
            professional,
            notes: notes.as_deref(),
            stamp: Stamp {
                reference: claim.reference.clone(),
                foreign_phone: foreign.map(|phone| phone.digits().to_owned()),
                professional: intent.professional_id.clone(),
                service: intent.service.clone(),
                has_given_title: given_title.is_some(),
            },
        };
        Ok(match self.clinic.calendar.create(&row).await? {
            WriteReply::Row(row) => Sent::Done(self.clinic.appointment(&row, Some(claim))),
            _ => Sent::MappingPending,
        })
    }
}
