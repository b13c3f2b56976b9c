//! The write that cancels, moves or confirms a row: its last check, and what its reply proves.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use agenda_domain::{
    Appointment, ToolError,
    ledger::{Action, Change, Claim, Earlier, Evidence, Intent, Lock, Patient, People, Sent, Write},
};
use jiff::Timestamp;

use super::{
    CalendarClinic, Row, RowChange, WriteReply, availability::WantedTime, day::confirmed_another_start, write_step,
};

/// A change of a row that was just read, and that the call reaches.
pub(super) struct Update<'a> {
    pub clinic: CalendarClinic<'a>,
    pub people: People<'a>,
    /// As [`CalendarClinic::claims_around`].
    pub known: Vec<Claim>,
    pub row: Row,
    /// When the reading of `row` began.
    pub read_at: Timestamp,
    pub change: RowChange,
    /// For a move, where to.
    pub wanted: Option<WantedTime<'a>>,
    pub intent: Intent,
    pub former_locks: Vec<Lock>,
    /// Set when the calendar refused the write, because staff had edited the row.
    pub met_an_edit: &'a AtomicBool,
}

impl Update<'_> {
    fn is_as_asked(&self, earlier: &Earlier) -> bool {
        self.clinic.shows(&self.row, &self.intent)
            && self.change.title.as_ref().is_none_or(|title| *title == self.row.title)
            && !(self.intent.action == Action::Confirm
                && earlier.claims().any(|claim| confirmed_another_start(claim, &self.row)))
    }

    /// Whether the row's patient, whom only its title may name, is elsewhere at the new time.
    async fn is_elsewhere_then(&self, wanted: &WantedTime<'_>, earlier: &Earlier) -> Result<bool, ToolError> {
        let People { keys, patient, sender, .. } = &self.people;
        let in_title = self.clinic.names_in_title(&self.row).into_iter().map(Some);
        for name in [patient.name.clone()].into_iter().chain(in_title) {
            let people =
                People::new(keys, Patient { name, phone: patient.phone.clone(), ..Patient::default() }, sender);
            if wanted.has_overlap(&people, earlier, &self.known).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn find_room(&self, wanted: &WantedTime<'_>, earlier: &Earlier) -> Result<(), ToolError> {
        self.clinic.scope.check_time(wanted.time.start)?;
        wanted.read(None, &self.people, earlier).await?;
        wanted.find_room(&self.people, earlier).await?;
        wanted.read_last(&self.people, earlier).await?;
        wanted.find_room(&self.people, earlier).await.map(drop)
    }
}

impl Write for Update<'_> {
    fn intent(&self) -> &Intent {
        &self.intent
    }

    fn people(&self) -> &People<'_> {
        &self.people
    }

    fn former_locks(&self) -> &[Lock] {
        &self.former_locks
    }

    fn may_overlap_others(&self) -> bool {
        self.clinic.practice.allows_overlaps
    }

    async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        let is_about_it = claim.is_about(&self.row.id) || self.row.was_made_by(&claim.reference);
        let trace = if is_about_it && claim.ends_at < self.read_at {
            self.clinic.trace_in(self.row.clone(), claim, &self.people)
        } else {
            self.clinic.trace(claim, &self.people).await
        };
        self.clinic.landed(trace, claim)
    }

    async fn send(&self, claim: &mut Claim) -> Result<Sent, ToolError> {
        let (clinic, step) = (self.clinic, write_step(self.clinic.vendor));
        match clinic.calendar.update(&self.row, &self.change).await? {
            WriteReply::Row(row) if row.id == self.row.id && clinic.shows(&row, &self.intent) => {
                Ok(Sent::Done(clinic.appointment(&row, Some(claim))))
            }
            WriteReply::AlreadySo => {
                let status = self.change.status.map_or(self.row.status.clone(), |status| status.word().to_owned());
                Ok(Sent::Already(Appointment { status, ..clinic.appointment(&self.row, Some(claim)) }))
            }
            WriteReply::Stale => {
                self.met_an_edit.store(true, Relaxed);
                Err(ToolError::transient(step.api_error(), &step.says("o agendamento está sendo editado na clínica.")))
            }
            WriteReply::Denial => Ok(Sent::Denied(step.not_shown())),
            WriteReply::Row(_) | WriteReply::UnknownShape => Err(step.not_shown()),
        }
    }
}

impl Change for Update<'_> {
    async fn check(&self, earlier: &Earlier) -> Result<Option<Appointment>, ToolError> {
        let is_upcoming = self.row.is_upcoming(self.clinic.scope.call.now());
        if self.is_as_asked(earlier) && (is_upcoming || self.intent.action == Action::Cancel) {
            return Ok(Some(self.clinic.appointment(&self.row, None)));
        }
        // This is also what keeps a confirmation from reviving a cancelled row.
        if !is_upcoming {
            return Err(ToolError::appointment_not_found());
        }
        let Some(wanted) = &self.wanted else { return Ok(None) };
        match self.find_room(wanted, earlier).await {
            Ok(()) if self.is_elsewhere_then(wanted, earlier).await? => Err(self.taken(earlier).await),
            Err(refusal) if refusal.is_about_the_time() => {
                Err(wanted.with_alternatives(refusal, &self.people, earlier).await)
            }
            room => room.map(|()| None),
        }
    }

    async fn taken(&self, earlier: &Earlier) -> ToolError {
        match &self.wanted {
            Some(wanted) => wanted.taken(&self.people, earlier).await,
            None => ToolError::patient_is_busy(),
        }
    }
}
