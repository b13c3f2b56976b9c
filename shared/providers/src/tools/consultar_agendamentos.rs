use agenda_domain::{Answer, Settings, Tool, ToolDefinition, ToolEffect, ToolError, results};
use serde_json::Value;

use super::{Run, System, ToolFile, definition, parse};
use crate::{calendar, charts, provider::Kind};

const TOOL: Tool = Tool::new("consultar_agendamentos", ToolEffect::Reads, results::own_appointments);
pub(super) const FILE: ToolFile =
    ToolFile { tool: TOOL, define, run: Run::OnTheSystem(|system, given| Box::pin(run(system, given))) };

const DESCRIPTION: &str = "Lista os agendamentos de quem conversa. Chame quando o paciente perguntar por eles, e antes de \
    cancelar, remarcar ou confirmar. Parentes dividem o telefone: veja patientFirstName.";

fn define(kind: Kind, settings: &Settings) -> Option<ToolDefinition> {
    kind.has_self_service(settings).then(|| match kind {
        Kind::Calendar { can, .. } => definition(TOOL, DESCRIPTION, calendar::requests::ListRequest::read, can),
        Kind::Charts(can) => definition(TOOL, DESCRIPTION, charts::requests::ListRequest::read, can),
    })
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    match system {
        System::Calendar(clinic) => {
            clinic
                .list_own(parse(clinic.scope, calendar::requests::ListRequest::read, clinic.capabilities, given)?)
                .await
        }
        System::Charts(system) => {
            charts::list_own(
                system,
                parse(system.scope(), charts::requests::ListRequest::read, system.capabilities(), given)?,
            )
            .await
        }
    }
}
