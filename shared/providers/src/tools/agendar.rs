use agenda_domain::{
    Answer, Arguments, Settings, Tool, ToolDefinition, ToolEffect, ToolError,
    booking::{read_additional, read_notes},
    results,
    values::{Name, parse_integer, parse_text, unescape},
};
use serde_json::Value;

use super::{Run, System, ToolFile, calendar_arguments, chart_arguments, definition, parse};
use crate::{calendar, charts, provider::Kind};

const TOOL: Tool = Tool::new("agendar", ToolEffect::Books, results::write);
pub(super) const FILE: ToolFile =
    ToolFile { tool: TOOL, define, run: Run::OnTheSystem(|system, given| Box::pin(run(system, given))) };

const WITH_NO_HOURS: &str =
    "Agenda uma consulta. Chame depois que o paciente confirmar o dia, a hora e o nome completo.";
const ON_A_CALENDAR: &str = "Agenda uma consulta. Chame depois que o paciente escolher um horário de consultar_horarios, copiando os campos dele.";
const ON_A_CHART: &str = "Agenda para um paciente já cadastrado. Chame depois que ele escolher um horário de \
    consultar_horarios, copiando os campos dele. Informe patientName, para não agendar no cadastro de um parente.";
const HOLD: &str = "Reserva um horário por dez minutos para um paciente já cadastrado; a recepção conclui o agendamento. \
    Chame depois que o paciente confirmar o horário.";
const NO_SELF_SERVICE: &str = " Para cancelar ou remarcar, encaminhe à recepção.";

fn define(kind: Kind, settings: &Settings) -> Option<ToolDefinition> {
    let described =
        |text: &str| format!("{text}{}", if kind.has_self_service(settings) { "" } else { NO_SELF_SERVICE });
    Some(match kind {
        Kind::Calendar { can, has_hours } => {
            let text = if has_hours || settings.profile.is_some() { ON_A_CALENDAR } else { WITH_NO_HOURS };
            definition(TOOL, &described(text), on_a_calendar, can)
        }
        Kind::Charts(can) => {
            let text = if can.only_holds { HOLD } else { ON_A_CHART };
            definition(TOOL, &described(text), on_charts, can)
        }
    })
}

fn on_a_calendar(arguments: &mut Arguments, can: calendar::Capabilities) -> Option<calendar::requests::BookingRequest> {
    let times = calendar_arguments::times(arguments, can, "Fim. Se omitido, vale a duração padrão.");
    let mut title = None;
    if can.takes_row_fields {
        let given =
            arguments.declare("title", "Troca o título da agenda (serviço e nome). Omita; o motivo vai em notes.");
        title = given.read(|text| parse_text(&unescape(text)));
        arguments.declare("clinicId", "Omita.").unused();
    }
    let sender = arguments.sender;
    let strays = [("name", "patientName"), ("phone", "patientPhone"), ("phone", "phone")];
    let (name, phone, contact_id) = arguments.object(("patient", "Quem será atendido."), &strays, |patient| {
        let name = patient.declare("name", "Nome completo.").required().read(Name::parse);
        let phone = patient.declare("phone", "Telefone com DDD. Se omitido, o de quem conversa.");
        let (phone, mut contact_id) = (phone.read(|text| sender.parse_phone(text)), None);
        if can.takes_row_fields {
            patient.declare("id", "Id do contato. Só se o fluxo o fornecer.").unused();
            contact_id = patient.peek("id").and_then(|id| parse_integer(&id).ok());
            patient.declare("document", "Omita.").unused();
        }
        (name, phone, contact_id)
    });
    let choice = calendar_arguments::choice(arguments, ["O do horário escolhido.", "O do horário escolhido."]);
    let (notes, additional) = (read_notes(arguments), read_additional(arguments));
    let phone = phone.or(sender.phone.clone());
    Some(calendar::requests::BookingRequest {
        choice,
        additional,
        times: times?,
        title,
        notes,
        name: name?,
        phone,
        contact_id,
    })
}

fn on_charts(arguments: &mut Arguments, can: charts::Capabilities) -> Option<charts::requests::BookingRequest> {
    let phone = chart_arguments::patient_phone(arguments, "Telefone do cadastro do paciente, com DDD.");
    let slot = chart_arguments::slot_choice(arguments, can, chart_arguments::PLAN);
    let cpf = arguments.declare("patientDocument", "CPF de quem será atendido.").cpf();
    let born = chart_arguments::birth_date(
        arguments,
        "Nascimento, como DD/MM/AAAA. Exigido se o telefone é de vários, ou não é o de quem conversa.",
    );
    let name = if can.finds_by_name {
        arguments.declare("patientName", "Nome completo de quem será atendido.").required()
    } else {
        arguments.declare("patientName", "Nome de quem será atendido, para conferir com o cadastro.")
    };
    let (name, additional) = (name.read(Name::parse), read_additional(arguments));
    let notes = if can.takes_notes { read_notes(arguments) } else { None };
    Some(charts::requests::BookingRequest { phone: phone?, slot: slot?, cpf, born, name, notes, additional })
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    match system {
        System::Calendar(clinic) => clinic.book(parse(clinic.scope, on_a_calendar, clinic.capabilities, given)?).await,
        System::Charts(system) => {
            charts::book(system, parse(system.scope(), on_charts, system.capabilities(), given)?).await
        }
    }
}
