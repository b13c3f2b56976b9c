//! The write that cancels, moves or confirms a row: its last check, its body, and what its reply proves.

use agenda_domain::{
    Appointment, Code, ToolError,
    ledger::{Action, Change, Claim, Earlier, Evidence, Intent, Lock, Party, Sent, Write},
};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    api::{WRITE, WriteReply, Zpro, utc},
    availability::Wish,
    row::Row,
    title,
};

/// A change of a row that was just read, and is the owner's.
pub(super) struct Update<'a> {
    pub zpro: Zpro<'a>,
    pub party: Party<'a>,
    pub row: Row,
    /// When the reading of `row` began.
    pub read_at: Timestamp,
    /// For a move, where to.
    pub wish: Option<Wish<'a>>,
    pub intent: Intent,
    pub former_locks: Vec<Lock>,
}

impl Update<'_> {
    async fn check_room(&self, wish: &Wish<'_>, earlier: &Earlier) -> Result<(), ToolError> {
        self.zpro.scope.check_time(wish.time.start)?;
        if self.zpro.practice.has_hours() {
            wish.read().await?;
        } else {
            // With no hours a time is never taken, but by this very patient. A list that fails does not stop the move.
            for other in wish.read_without_hours().await.unwrap_or_default() {
                if other.id != self.row.id && self.zpro.is_patients(&other, &self.party, earlier).await? {
                    return Err(ToolError::unchanged(
                        Code::SlotTaken,
                        "O paciente já tem outro agendamento nesse horário.",
                    ));
                }
            }
        }
        wish.find_room(&self.party, earlier).await.map(drop)
    }

    fn body(&self) -> Value {
        let Some(Wish { time, .. }) = &self.wish else {
            return json!({"status": if self.intent.action == Action::Confirm { "confirmed" } else { "cancelled" }});
        };
        let mut body = json!({"startAt": utc(time.start), "endAt": utc(time.end)});
        // So that the patient is asked about the new time.
        if self.row.is_confirmed() && self.zpro.scope.settings.reminders {
            body["status"] = "pending".into();
        }
        let owners = self.row.owners(self.zpro.practice);
        let professional =
            self.intent.professional_id.as_deref().and_then(|name| self.zpro.practice.professional(name));
        if let Some(new) = professional.filter(|new| owners.first().is_none_or(|old| old.name != new.name)) {
            body["title"] = title::handed_over(&self.row.title, &owners, new).into();
            // Null clears the one before.
            body["userId"] = new.user_id.into();
        }
        body
    }
}

impl Write for Update<'_> {
    fn intent(&self) -> &Intent {
        &self.intent
    }

    fn party(&self) -> &Party<'_> {
        &self.party
    }

    fn former_locks(&self) -> &[Lock] {
        &self.former_locks
    }

    async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        let trace = if claim.is_about(&self.row.id) && claim.ends_at < self.read_at {
            self.zpro.trace_in(self.row.clone(), claim, &self.party)
        } else {
            self.zpro.trace(claim, &self.party).await
        };
        self.zpro.landed(trace, claim)
    }

    async fn send(&self, claim: &mut Claim) -> Result<Sent, ToolError> {
        match self.zpro.write(&["update", &self.row.id], self.body()).await? {
            WriteReply::Row(row) if row.id == self.row.id && self.zpro.shows(&row, &self.intent) => {
                Ok(Sent::Done(self.zpro.appointment(&row, Some(claim))))
            }
            WriteReply::Denial => Ok(Sent::Denied(WRITE.not_shown())),
            WriteReply::Row(_) | WriteReply::UnknownShape => Err(WRITE.not_shown()),
        }
    }
}

impl Change for Update<'_> {
    async fn check(&self, earlier: &Earlier) -> Result<Option<Appointment>, ToolError> {
        let is_upcoming = self.row.is_upcoming(self.zpro.scope.call.now());
        if self.zpro.shows(&self.row, &self.intent) && (is_upcoming || self.intent.action == Action::Cancel) {
            return Ok(Some(self.zpro.appointment(&self.row, None)));
        }
        // This is also what keeps a confirmation from reviving a cancelled row.
        if !is_upcoming {
            return Err(ToolError::appointment_not_found());
        }
        let Some(wish) = &self.wish else { return Ok(None) };
        match self.check_room(wish, earlier).await {
            Ok(()) => Ok(None),
            Err(refusal) if refusal.is_about_the_time() => {
                Err(wish.with_alternatives(refusal, &self.party, earlier).await)
            }
            Err(error) => Err(error),
        }
    }

    async fn taken(&self, _: &Earlier) -> ToolError {
        match &self.wish {
            Some(wish) => wish.taken(&self.party).await,
            None => ToolError::patient_is_busy(),
        }
    }
}
