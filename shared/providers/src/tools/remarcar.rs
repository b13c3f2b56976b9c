use agenda_domain::{Answer, Settings, Tool, ToolDefinition, ToolEffect, ToolError, results};
use serde_json::Value;

use super::{Run, System, ToolFile, definition, parse};
use crate::{calendar, charts, provider::Kind};

const TOOL: Tool = Tool::new("remarcar", ToolEffect::Changes, results::write);
pub(super) const FILE: ToolFile =
    ToolFile { tool: TOOL, define, run: Run::OnTheSystem(|system, given| Box::pin(run(system, given))) };

const DESCRIPTION: &str = "Passa um agendamento de quem conversa para o horário que o paciente escolheu. Se for recusado, o \
    antigo continua valendo. Daí em diante, use o id que voltar.";

fn define(kind: Kind, settings: &Settings) -> Option<ToolDefinition> {
    kind.has_self_service(settings).then(|| match kind {
        Kind::Calendar { can, .. } => definition(TOOL, DESCRIPTION, calendar::requests::MoveRequest::read, can),
        Kind::Charts(can) => definition(TOOL, DESCRIPTION, charts::requests::MoveRequest::read, can),
    })
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    match system {
        System::Calendar(clinic) => {
            clinic
                .reschedule(parse(clinic.scope, calendar::requests::MoveRequest::read, clinic.capabilities, given)?)
                .await
        }
        System::Charts(system) => {
            charts::reschedule(
                system,
                parse(system.scope(), charts::requests::MoveRequest::read, system.capabilities(), given)?,
            )
            .await
        }
    }
}
