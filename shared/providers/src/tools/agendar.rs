use agenda_domain::{Answer, Settings, Tool, ToolDefinition, ToolEffect, ToolError, results};
use serde_json::Value;

use super::{Run, System, ToolFile, definition, parse};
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
            definition(TOOL, &described(text), calendar::requests::BookingRequest::read, can)
        }
        Kind::Charts(can) => {
            let text = if can.only_holds { HOLD } else { ON_A_CHART };
            definition(TOOL, &described(text), charts::requests::BookingRequest::read, can)
        }
    })
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    match system {
        System::Calendar(clinic) => {
            clinic
                .book(parse(clinic.scope, calendar::requests::BookingRequest::read, clinic.capabilities, given)?)
                .await
        }
        System::Charts(system) => {
            charts::book(
                system,
                parse(system.scope(), charts::requests::BookingRequest::read, system.capabilities(), given)?,
            )
            .await
        }
    }
}
