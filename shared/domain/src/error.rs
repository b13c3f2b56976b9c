use serde::Serialize;

use crate::{Appointment, Slot};

/// The cause of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    ValidationError,
    /// The provider refuses the clinic's credentials.
    AuthenticationError,
    /// It took them, and opened no session for this patient.
    #[serde(rename = "AUTHENTICATION_ERROR")]
    NoSession,
    NotFound,
    /// The provider of this id failed.
    ApiError(&'static str),
    /// The provider of this id did not answer in time.
    Timeout(&'static str),
    NotSupported,
    SlotMappingUnavailable,
    PatientNotFound,
    PatientAmbiguous,
    PatientMismatch,
    PatientExists,
    SlotTaken,
    PlanNotAccepted,
    ClinicClosed,
    TimeNotOffered,
    LimitReached,
    AlreadyBooked,
    OutcomeUnknown,
    Forbidden,
    ServiceUnavailable,
}

impl Code {
    pub fn name(self) -> String {
        match self {
            Self::ApiError(provider) => format!("{}_API_ERROR", provider.to_uppercase()),
            Self::Timeout(provider) => format!("{}_TIMEOUT", provider.to_uppercase()),
            common => serde_json::json!(common).as_str().unwrap_or_default().to_owned(),
        }
    }
}

/// What a failed call did to the clinic's agenda.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Unchanged,
    Unknown,
}

/// A failure as the agent reads it. Its message is our own text, never a patient's or a provider's.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolError {
    pub code: Code,
    pub outcome: Outcome,
    pub message: String,
    pub reference: Option<String>,
    /// Free times near one that was refused.
    pub alternatives: Option<Box<[Slot]>>,
    /// What the patient already has.
    pub appointments: Option<Box<[Appointment]>>,
}

impl ToolError {
    pub fn unchanged(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            outcome: Outcome::Unchanged,
            message: message.into(),
            reference: None,
            alternatives: None,
            appointments: None,
        }
    }

    /// A fault that may pass. An earlier attempt may have booked, so it speaks only of this call.
    pub fn transient(code: Code, cause: &str) -> Self {
        let advice = "Esta chamada não alterou a agenda. Repita a mesma chamada em instantes; se continuar falhando, \
                      encaminhe o paciente à recepção.";
        Self::unchanged(code, format!("{cause} {advice}"))
    }

    pub fn unknown(code: Code, cause: &str) -> Self {
        let advice = "Não se sabe se a agenda foi alterada. Não agende outro horário nem confirme nada ao paciente: \
                      repita a mesma chamada, com os mesmos dados, ou encaminhe o paciente à recepção.";
        Self { outcome: Outcome::Unknown, ..Self::unchanged(code, format!("{cause} {advice}")) }
    }

    pub fn forbidden(cause: &str) -> Self {
        Self::unchanged(Code::Forbidden, format!("{cause} Encaminhe o paciente à recepção."))
    }

    pub fn only_own_phone() -> Self {
        Self::forbidden("Esta clínica só agenda para quem está cadastrado no telefone de quem está conversando.")
    }

    /// For work that used up the call's time, and would again.
    pub fn too_slow(code: Code) -> Self {
        let message = "A agenda da clínica é grande ou lenta demais para ser lida a tempo. Esta chamada não a alterou, e \
                       repeti-la não adianta: encaminhe o paciente à recepção.";
        Self::unchanged(code, message)
    }

    pub fn is_too_slow(&self) -> bool {
        self.message.starts_with(&Self::too_slow(self.code).message)
    }

    /// Adds what the agent should do next.
    pub fn advising(self, advice: &str) -> Self {
        Self { message: format!("{} {advice}", self.message), ..self }
    }

    /// Whether another time would do.
    pub fn is_about_the_time(&self) -> bool {
        matches!(self.code, Code::TimeNotOffered | Code::ClinicClosed | Code::SlotTaken)
    }

    pub fn not_offered() -> Self {
        Self::unchanged(
            Code::NotSupported,
            "Esta clínica não oferece essa ferramenta. Encaminhe o paciente à recepção.",
        )
    }

    pub fn patient_is_busy() -> Self {
        let message = "O paciente já tem outro agendamento nesse horário. Nada foi alterado; ofereça outro horário.";
        Self::unchanged(Code::SlotTaken, message)
    }

    pub fn in_another_name() -> Self {
        let message = "O agendamento feito para esse horário está agora em outro nome. Nada foi enviado. Não o confirme nem \
            agende de novo: encaminhe o paciente à recepção.";
        Self::unchanged(Code::PatientMismatch, message)
    }

    /// The same for a missing appointment and for someone else's, so that neither can be told from the other.
    pub fn appointment_not_found() -> Self {
        Self::unchanged(
            Code::NotFound,
            "Nenhum agendamento ativo de quem conversa tem esse appointmentId. Veja-os com consultar_agendamentos; se o \
             paciente diz que tem outro, encaminhe-o à recepção.",
        )
    }
}
