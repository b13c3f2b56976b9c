//! One booking, from the first look at the ledger to the answer.

use super::{facts::BookingFacts, limits::Limits};
use crate::{
    Arguments, Call, Code, Settings, ToolError, Written,
    ledger::{Action, Claim, Conclusion, Earlier, Evidence, Intent, Kind, Ledger, Lock, People, Sent, Write},
    profile::Rules,
    sender::Sender,
    values::{Phone, fold, unescape},
};

const MAX_NOTES_CHARACTERS: usize = 500;

pub struct Booking<'a, F> {
    pub facts: F,
    pub people: &'a People<'a>,
    pub intent: Intent,
    pub options: BookingOptions<'a>,
    pub rules: &'a Rules,
    pub settings: &'a Settings,
    pub call: &'a Call,
}

#[derive(Default)]
pub struct BookingOptions<'a> {
    /// From [`read_additional`].
    pub additional: bool,
    /// From [`read_notes`]. The ledger keeps a digest, which tells a repeat from a correction.
    pub notes: Option<&'a str>,
    /// As [`Write::former_locks`].
    pub former_locks: Vec<Lock>,
}

/// The argument that answers `ALREADY_BOOKED`.
pub fn read_additional(arguments: &mut Arguments) -> bool {
    arguments.declare("additional", "true só se o paciente disse que quer este agendamento além de outro.").flag()
}

pub fn read_notes(arguments: &mut Arguments) -> Option<String> {
    let notes = arguments.declare("notes", "Motivo da visita, ou o que o profissional deve saber. Até 500 caracteres.");
    notes.read(|text| match text.chars().count() {
        ..=MAX_NOTES_CHARACTERS => Ok(unescape(text)),
        _ => Err("deve ter no máximo 500 caracteres; resuma-o"),
    })
}

/// The rule `other_phones`, which is judged before any network call.
pub fn check_phone(rules: &Rules, sender: &Sender, phone: Option<&Phone>) -> Result<(), ToolError> {
    match rules.only_phone(sender) {
        Some(own) if phone != Some(own) => Err(ToolError::only_own_phone()),
        _ => Ok(()),
    }
}

impl<F: BookingFacts> Booking<'_, F> {
    pub async fn make(mut self, ledger: &Ledger) -> Result<Written, ToolError> {
        self.complete_intent();
        let mut writing = ledger.writing(self.call);
        loop {
            // 1. Was this asked for before?
            let (earlier, mut existing) = writing.face_earlier_writes(&self).await?;
            if let Some(existing) = &existing
                && let Some(answer) = self.answer_if_allowed(existing).await?
            {
                return Ok(answer);
            }

            // 2. Does the agenda have it already? Staff may have booked this very patient.
            let own = self.facts.own_appointment(&earlier).await?;
            if let (None, Some(own)) = (&existing, own) {
                let own = existing.insert(earlier.duplicate(own, self.people));
                if let Some(answer) = self.answer_if_allowed(own).await? {
                    return Ok(answer);
                }
            }

            // 3. The clinic's rules: the time, then the cap and the question.
            let intent = match self.find_room(&earlier).await {
                Err(refusal) if refusal.is_about_the_time() => {
                    if refusal.code == Code::SlotTaken && self.was_overtaken(&earlier, ledger).await {
                        continue;
                    }
                    return Err(self.facts.with_alternatives(refusal, &earlier).await);
                }
                room => room?,
            };
            let over = self.limits().check(&earlier).await?;

            // 4. What the sender may not hear of is refused last, so that only a real booking can probe for it.
            if existing.is_some() || self.facts.has_unseen_overlap(&earlier).await? {
                if self.was_overtaken(&earlier, ledger).await {
                    continue;
                }
                return Err(self.facts.taken(&earlier).await);
            }

            // 5. Look once more, claim, send once, and record. If the agenda or the ledger has changed, start again.
            if self.facts.is_still_free(&intent, &earlier).await?
                && let Some(claimed) = writing.claim(&self, intent, &earlier, &over).await?
            {
                return match self.answer_if_allowed(&claimed.send(&self).await?).await? {
                    Some(answer) => Ok(answer),
                    None => Err(self.facts.taken(&earlier).await),
                };
            }
        }
    }

    /// Whether another call claimed this time for this patient after the ledger was read. What the agenda then showed as
    /// taken may be the very booking that is asked for.
    async fn was_overtaken(&self, earlier: &Earlier, ledger: &Ledger) -> bool {
        let Some(key) = self.intent.booking_lock().map(|lock| &lock.key) else { return false };
        let is_new = |claim: &Claim| earlier.under(key).iter().all(|seen| seen.reference != claim.reference);
        let claims = ledger.recall(std::slice::from_ref(key), self.call).await.unwrap_or_default();
        claims.iter().any(|claim| is_new(claim) && self.people.is_patient_of(&claim.intent))
    }

    fn complete_intent(&mut self) {
        let records = self.people.unverified_records().into_iter().map(|key| Lock::new(Kind::Sender, key));
        self.intent.locks.extend(records);
        let start = self.intent.start.map(|start| start.to_string()).unwrap_or_default();
        self.intent.notes_digest =
            self.options.notes.map(|notes| self.people.keys.digest(&["notes", &start, &fold(notes)]));
    }

    async fn find_room(&self, earlier: &Earlier) -> Result<Intent, ToolError> {
        if let Some(start) = self.intent.start {
            self.rules.check_time(start, self.call.now(), &self.settings.zone)?;
        }
        self.facts.find_room(&self.intent, earlier).await
    }

    fn limits(&self) -> Limits<'_, F> {
        Limits {
            facts: &self.facts,
            people: self.people,
            rules: self.rules,
            now: self.call.now(),
            additional: self.options.additional,
            has_self_service: self.settings.has_self_service() && self.intent.action == Action::Book,
        }
    }

    /// `None` when the conclusion rests on an appointment of which this call may not hear.
    async fn answer_if_allowed(&self, conclusion: &Conclusion) -> Result<Option<Written>, ToolError> {
        match conclusion {
            Conclusion::Written(written) => {
                Ok(Some(Written { notes_saved: self.options.notes.map(|_| true), ..(**written).clone() }))
            }
            Conclusion::Duplicate { appointment, earlier } => {
                self.answer_repeat(conclusion, Some(appointment), earlier.as_deref()).await
            }
            Conclusion::Stopped { earlier, .. } => self.answer_repeat(conclusion, None, Some(earlier)).await,
        }
    }
}

impl<F: BookingFacts> Write for Booking<'_, F> {
    fn intent(&self) -> &Intent {
        &self.intent
    }

    fn people(&self) -> &People<'_> {
        self.people
    }

    fn former_locks(&self) -> &[Lock] {
        &self.options.former_locks
    }

    fn may_overlap_others(&self) -> bool {
        self.facts.may_overlap_others()
    }

    async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        self.facts.find_in_agenda(claim).await
    }

    async fn send(&self, claim: &mut Claim) -> Result<Sent, ToolError> {
        self.facts.send(claim).await
    }
}
