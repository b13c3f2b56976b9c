use crate::{
    Appointment, Code, ToolError,
    ledger::{Claim, Earlier, Evidence, Intent, Sent},
    values::Phone,
};

pub const SEARCH_AGAIN: &str = "Busque outro horário com consultar_horarios.";

/// What the clinic's agenda says about one booking, in the order in which [`super::Booking::make`] asks.
pub trait BookingFacts: Sync {
    /// As [`crate::ledger::Write::may_overlap_others`].
    fn may_overlap_others(&self) -> bool {
        false
    }

    /// As [`crate::ledger::Write::find_in_agenda`].
    fn find_in_agenda(&self, claim: &Claim) -> impl Future<Output = Evidence> + Send;

    /// Reads the agenda, and returns the patient's appointment at the time asked for, whoever made it.
    fn own_appointment(&self, earlier: &Earlier)
    -> impl Future<Output = Result<Option<Appointment>, ToolError>> + Send;

    /// Whether staff gave that appointment to somebody else, whose name is like that of the `earlier` write's patient.
    fn was_given_away(&self, _: Option<&Appointment>, _earlier: &Claim) -> impl Future<Output = bool> + Send {
        async { false }
    }

    /// Whether that appointment, or else the write that may have made one, stands on this phone, or on none.
    fn is_on_phone(
        &self,
        phone: Option<&Phone>,
        appointment: Option<&Appointment>,
        earlier: Option<&Claim>,
    ) -> impl Future<Output = Result<bool, ToolError>> + Send;

    /// Whether the patient's appointment at that time is the one asked for, and not one with somebody else.
    fn is_as_asked(&self, appointment: &Appointment, earlier: Option<&Claim>) -> bool;

    /// Sentences on what this call gave that the duplicate lacks. `is_senders` allows them to name its patient.
    fn unsaved(
        &self,
        _: &Appointment,
        _earlier: Option<&Claim>,
        _is_senders: bool,
    ) -> impl Future<Output = Vec<String>> + Send {
        async { Vec::new() }
    }

    /// Finds room in the agenda, where we compute it, and returns the intent that takes it.
    fn find_room(&self, intent: &Intent, _: &Earlier) -> impl Future<Output = Result<Intent, ToolError>> + Send {
        async { Ok(intent.clone()) }
    }

    /// Adds other times to the refusal of this one, where the provider can.
    fn with_alternatives(&self, refusal: ToolError, _: &Earlier) -> impl Future<Output = ToolError> + Send {
        // A provider's own words for a taken time already say what to do, and must stay as `taken` gives them.
        async move { if refusal.code == Code::SlotTaken { refusal } else { refusal.advising(SEARCH_AGAIN) } }
    }

    /// Where the appointments of earlier writes, for any patient, now stand.
    fn follow(&self, claims: &[&Claim]) -> impl Future<Output = Vec<Evidence>> + Send;

    /// The patient's upcoming appointments that stand on the sender's phone, whoever made them.
    fn upcoming_on_senders_phone(&self) -> impl Future<Output = Result<Vec<Appointment>, ToolError>> + Send;

    /// Whether another appointment of the patient's, of which the sender may not hear, takes some of this time.
    fn has_unseen_overlap(&self, _: &Earlier) -> impl Future<Output = Result<bool, ToolError>> + Send {
        async { Ok(false) }
    }

    /// The refusal of the time asked for, as it is given when another patient has it.
    fn taken(&self, earlier: &Earlier) -> impl Future<Output = ToolError> + Send;

    /// The last look before the claim, for an agenda whose other reading came after that of the time asked for.
    fn is_still_free(&self, _: &Intent, _: &Earlier) -> impl Future<Output = Result<bool, ToolError>> + Send {
        async { Ok(true) }
    }

    /// As [`crate::ledger::Write::send`].
    fn send(&self, claim: &mut Claim) -> impl Future<Output = Result<Sent, ToolError>> + Send;
}
