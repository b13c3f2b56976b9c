//! Who is writing. The workflow says so in a header; the model's arguments cannot overrule it.

use agenda_domain::{
    Arguments, Code, Context, SelfService, ToolError,
    values::{Phone, Problem},
};

/// For `agendar`, where the header only fills in a missing phone.
pub(crate) fn sender(context: &Context) -> Option<Phone> {
    Phone::parse_sender(context.patient_phone.as_deref()?).ok()
}

/// Whose appointments a self-service call may see and change.
pub(crate) struct Owner<Fact> {
    pub phone: Phone,
    /// Tells apart relatives on one phone.
    pub second_fact: Option<Fact>,
}

impl<Fact> Owner<Fact> {
    /// `None` when an argument was refused.
    pub(crate) fn read(
        arguments: &mut Arguments,
        context: &Context,
        mode: SelfService,
        fact: &'static str,
        parse_fact: impl FnOnce(&str) -> Result<Fact, Problem>,
    ) -> Result<Option<Self>, ToolError> {
        if context.patient_phone.is_none() && mode == SelfService::Unverified {
            let (phone, second_fact) =
                (arguments.required("patientPhone", Phone::parse), arguments.required(fact, parse_fact));
            return Ok(phone.map(|phone| Self { phone, second_fact }));
        }
        let phone = sender(context).ok_or_else(|| {
            forbidden("Este canal não informou o telefone de quem está conversando, e nenhum argumento o substitui.")
        })?;
        // A foreign sender's own number may be repeated without its plus sign.
        let is_senders = |text: &str| match Phone::parse_sender(text) {
            Ok(international) if international == phone => Ok(true),
            _ => Phone::parse(text).map(|given| given == phone),
        };
        if arguments.optional("patientPhone", is_senders) == Some(false) {
            return Err(forbidden(
                "Só é possível ver ou alterar os agendamentos do telefone de quem está conversando.",
            ));
        }
        Ok(Some(Self { phone, second_fact: arguments.optional(fact, parse_fact) }))
    }
}

pub(crate) fn appointment_id(arguments: &mut Arguments) -> Option<u64> {
    arguments.required("appointmentId", Arguments::integer)
}

fn forbidden(cause: &str) -> ToolError {
    ToolError::unchanged(Code::Forbidden, format!("{cause} Encaminhe o paciente à recepção."))
}
