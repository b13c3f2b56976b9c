//! Arguments that several providers' tools take, and the descriptions of the tools that they share.

use agenda_domain::{Arguments, Request, Settings, Tool, ToolDefinition, values::parse_integer};

pub(crate) const NO_SLOTS: &str = "Esta clínica não informa horários livres, e esta ferramenta sempre responde com erro. \
    Combine o horário com o paciente ou com a recepção.";

pub(crate) const OFFER_ONLY_THESE: &str = "Chame antes de oferecer um horário, e ofereça só os que vierem, pelo campo \
    when. Com hasMore true, há outros depois do último.";

pub(crate) fn appointment_id(arguments: &mut Arguments) -> Option<u64> {
    let description = "O id do agendamento, de consultar_agendamentos ou de agendar.";
    arguments.declare("appointmentId", description).required().read(parse_integer)
}

/// `agendar`. With a profile, its description also says what to do about the rules' refusals.
pub(crate) fn booking_purpose(purpose: &str, settings: &Settings) -> String {
    let rules = " Em ALREADY_BOOKED, pergunte se o novo horário substitui o de error.appointments ou é mais um; só então use \
                 additional. Em TIME_NOT_OFFERED, ofereça outro horário. Em LIMIT_REACHED ou FORBIDDEN, encaminhe à recepção.";
    format!("{purpose}{}", if settings.profile.is_some() { rules } else { "" })
}

pub(crate) fn booking_tool<R: Request>(purpose: &str, settings: &Settings) -> ToolDefinition {
    ToolDefinition::new::<R>(Tool::Agendar, booking_purpose(purpose, settings))
}

/// The tools of self-service, where it is on, with the requests that read their arguments.
pub(crate) fn self_service_tools<List: Request, Change: Request, Move: Request>(
    settings: &Settings,
) -> Vec<ToolDefinition> {
    let define = |(tool, purpose)| match tool {
        Tool::ConsultarAgendamentos => ToolDefinition::new::<List>(tool, purpose),
        Tool::Remarcar => ToolDefinition::new::<Move>(tool, purpose),
        _ => ToolDefinition::new::<Change>(tool, purpose),
    };
    self_service_purposes(settings).into_iter().map(define).collect()
}

pub(crate) fn self_service_purposes(settings: &Settings) -> Vec<(Tool, &'static str)> {
    if !settings.has_self_service() {
        return Vec::new();
    }
    let mut tools = vec![
        (
            Tool::ConsultarAgendamentos,
            "Lista os próximos agendamentos de quem está conversando. Chame quando o paciente perguntar por sua consulta, \
             e antes de cancelar ou remarcar. Parentes podem usar o mesmo telefone: veja patientFirstName.",
        ),
        (
            Tool::Cancelar,
            "Cancela um agendamento de quem está conversando. Chame depois que o paciente confirmar qual. Para trocar o \
             horário, use remarcar.",
        ),
        (
            Tool::Remarcar,
            "Passa um agendamento de quem está conversando para outro horário, em um só passo; se for recusado, o horário \
             antigo continua valendo. Chame depois que o paciente confirmar o novo horário, e use daí em diante o id que \
             voltar.",
        ),
    ];
    if settings.reminders {
        tools.push((
            Tool::Confirmar,
            "Confirma a presença de quem está conversando em um agendamento que já existe. Chame quando o paciente \
             responder a um lembrete dizendo que vai, com o id de consultar_agendamentos. Não serve para agendar.",
        ));
    }
    tools
}
