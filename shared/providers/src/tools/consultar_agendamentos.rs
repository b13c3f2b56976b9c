use agenda_domain::{Answer, Arguments, Settings, Tool, ToolDefinition, ToolEffect, ToolError, results};
use serde_json::Value;

use super::{Run, System, ToolFile, calendar_arguments, chart_arguments, definition, parse};
use crate::{calendar, charts, provider::Kind};

const TOOL: Tool = Tool::new("consultar_agendamentos", ToolEffect::Reads, results::own_appointments);
pub(super) const FILE: ToolFile =
    ToolFile { tool: TOOL, define, run: Run::OnTheSystem(|system, given| Box::pin(run(system, given))) };

const DESCRIPTION: &str = "Lista os agendamentos de quem conversa. Chame quando o paciente perguntar por eles, e antes de \
    cancelar, remarcar ou confirmar. Parentes dividem o telefone: veja patientFirstName.";

fn define(kind: Kind, settings: &Settings) -> Option<ToolDefinition> {
    kind.has_self_service(settings).then(|| match kind {
        Kind::Calendar { can, .. } => definition(TOOL, DESCRIPTION, on_a_calendar, can),
        Kind::Charts(can) => definition(TOOL, DESCRIPTION, on_charts, can),
    })
}

fn on_a_calendar(arguments: &mut Arguments, _: calendar::Capabilities) -> Option<calendar::requests::ListRequest> {
    Some(calendar::requests::ListRequest { requester: calendar_arguments::requester(arguments)? })
}

fn on_charts(arguments: &mut Arguments, _: charts::Capabilities) -> Option<charts::requests::ListRequest> {
    Some(charts::requests::ListRequest { requester: chart_arguments::requester(arguments)? })
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    match system {
        System::Calendar(clinic) => {
            clinic.list_own(parse(clinic.scope, on_a_calendar, clinic.capabilities, given)?).await
        }
        System::Charts(system) => {
            charts::list_own(system, parse(system.scope(), on_charts, system.capabilities(), given)?).await
        }
    }
}
