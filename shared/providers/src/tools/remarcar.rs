use agenda_domain::{Answer, Arguments, Settings, Tool, ToolDefinition, ToolEffect, ToolError, results};
use serde_json::Value;

use super::{Run, System, ToolFile, calendar_arguments, chart_arguments, definition, parse};
use crate::{calendar, charts, provider::Kind};

const TOOL: Tool = Tool::new("remarcar", ToolEffect::Changes, results::write);
pub(super) const FILE: ToolFile =
    ToolFile { tool: TOOL, define, run: Run::OnTheSystem(|system, given| Box::pin(run(system, given))) };

const DESCRIPTION: &str = "Passa um agendamento de quem conversa para o horário que o paciente escolheu. Se for recusado, o \
    antigo continua valendo. Daí em diante, use o id que voltar.";

fn define(kind: Kind, settings: &Settings) -> Option<ToolDefinition> {
    kind.has_self_service(settings).then(|| match kind {
        Kind::Calendar { can, .. } => definition(TOOL, DESCRIPTION, on_a_calendar, can),
        Kind::Charts(can) => definition(TOOL, DESCRIPTION, on_charts, can),
    })
}

fn on_a_calendar(arguments: &mut Arguments, can: calendar::Capabilities) -> Option<calendar::requests::MoveRequest> {
    let appointment = calendar_arguments::own_appointment(arguments, can);
    let times = calendar_arguments::times(arguments, can, "Novo fim. Se omitido, a duração não muda.");
    let choice = calendar_arguments::choice(arguments, ["Só para trocá-lo.", "Só para trocá-lo."]);
    Some(calendar::requests::MoveRequest { appointment: appointment?, choice, times: times? })
}

fn on_charts(arguments: &mut Arguments, can: charts::Capabilities) -> Option<charts::requests::MoveRequest> {
    let (appointment, slot) = (
        chart_arguments::own_appointment(arguments, can),
        chart_arguments::slot_choice(arguments, can, "O planId do convênio, ou particular. Se omitido, não muda."),
    );
    Some(charts::requests::MoveRequest { appointment: appointment?, slot: slot? })
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    match system {
        System::Calendar(clinic) => {
            clinic.reschedule(parse(clinic.scope, on_a_calendar, clinic.capabilities, given)?).await
        }
        System::Charts(system) => {
            charts::reschedule(system, parse(system.scope(), on_charts, system.capabilities(), given)?).await
        }
    }
}
