//! Who may be told that a booking exists already, and what they are told of it.

use super::{facts::BookingFacts, flow::Booking};
use crate::{
    Appointment, ToolError, Written,
    ledger::{Action, Claim, Conclusion, Obstacle},
};

const NOTES_NOT_SAVED: &str = "As observações (notes) não foram gravadas: encaminhe-as à recepção.";
const PLAN_NOT_SAVED: &str =
    "O convênio informado agora (planId) não foi gravado: para trocá-lo, encaminhe o paciente à recepção.";

#[derive(PartialEq)]
enum Disclosure {
    Everything,
    /// To a call with no sender, which anybody may have typed.
    TimesOnly,
    Nothing,
}

impl<F: BookingFacts> Booking<'_, F> {
    /// `appointment` stands, or else the `earlier` write may have made one. `None` when the call may not hear of it.
    pub(super) async fn answer_repeat(
        &self,
        conclusion: &Conclusion,
        appointment: Option<&Appointment>,
        earlier: Option<&Claim>,
    ) -> Result<Option<Written>, ToolError> {
        let disclosure = self.disclosure(appointment, earlier).await?;
        if disclosure == Disclosure::Nothing {
            return Ok(None);
        }
        let presumed = match conclusion {
            Conclusion::Stopped { obstacle: Obstacle::MappingPending | Obstacle::Unchecked(_), earlier } => {
                Some(earlier.intent.appointment("accepted"))
            }
            _ => None,
        };
        if appointment.or(presumed.as_ref()).is_some_and(|standing| !self.facts.is_as_asked(standing, earlier)) {
            return Err(ToolError::patient_is_busy());
        }

        let mut written = conclusion.answer(&self.intent)?;
        let is_senders = disclosure == Disclosure::Everything;
        written.remarks.extend(self.facts.unsaved(&written.appointment, earlier, is_senders).await);
        let before = earlier.map(|claim| &claim.intent);
        if self.intent.plan_id.is_some() && before.is_some_and(|before| before.plan_id != self.intent.plan_id) {
            written.remarks.push(PLAN_NOT_SAVED.to_owned());
        }
        if let Some(notes) = &self.intent.notes_digest {
            let are_saved = before.is_some_and(|before| before.notes_digest.as_ref() == Some(notes));
            written.notes_saved = Some(are_saved);
            written.remarks.extend((!are_saved).then(|| NOTES_NOT_SAVED.to_owned()));
        }
        if !is_senders {
            let Appointment { id, status, start, end, .. } = written.appointment;
            written.appointment = Appointment { id, status, start, end, ..Appointment::default() };
        }
        Ok(Some(written))
    }

    /// A call hears only of what is its sender's, whatever name and phone its arguments give.
    async fn disclosure(
        &self,
        appointment: Option<&Appointment>,
        earlier: Option<&Claim>,
    ) -> Result<Disclosure, ToolError> {
        let sender = self.people.sender;
        // With no sender, a move may have been anybody's, and opens nothing anew.
        let opens_it = |claim: &Claim| sender.is_known() || claim.intent.action != Action::Move;
        if let Some(claim) = earlier.filter(|claim| self.people.is_sender_of(claim, self.call.now()) && opens_it(claim))
            && !self.facts.was_given_away(appointment, claim).await
        {
            return Ok(Disclosure::Everything);
        }
        let (phone, if_on_it) = match &sender.phone {
            Some(own) => (Some(own), Disclosure::Everything),
            None if sender.is_known() => return Ok(Disclosure::Nothing),
            None => (self.people.patient.phone.as_ref(), Disclosure::TimesOnly),
        };
        Ok(if self.facts.is_on_phone(phone, appointment, earlier).await? { if_on_it } else { Disclosure::Nothing })
    }
}
