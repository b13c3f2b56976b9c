//! The tools that a provider may offer, and which Lambda runs each.

use std::sync::Arc;

use serde_json::Value;

use crate::{Arguments, Code, Request, Settings, ToolError, results::output_schema};

const AFTER_A_WRITE: &str = "Com success true, informe ao paciente o campo when; duplicate true quer dizer que isso já \
    estava feito e nada foi duplicado; com mappingPending true, diga só que a clínica recebeu o pedido e ainda vai \
    confirmá-lo, e não o repita. Com error.outcome \"unchanged\", esta \
    chamada não alterou nada: siga error.message. Com error.outcome \"unknown\", não confirme nada e não agende outro \
    horário: repita a mesma chamada, com os mesmos dados, ou encaminhe o paciente à recepção.";

const AFTER_A_REGISTRATION: &str = "Com success true, o paciente tem cadastro: siga para agendar. Com error.outcome \
    \"unknown\", não mude os dados nem tente de novo: encaminhe o paciente à recepção.";

const AFTER_A_READ: &str = "Não altera a agenda. Um erro não quer dizer que a lista está vazia: siga error.message.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Agendar,
    ConsultarHorarios,
    ConsultarCatalogo,
    ConsultarAgendamentos,
    Cancelar,
    Remarcar,
    Confirmar,
    Cadastrar,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Agendar => "agendar",
            Self::ConsultarHorarios => "consultar_horarios",
            Self::ConsultarCatalogo => "consultar_catalogo",
            Self::ConsultarAgendamentos => "consultar_agendamentos",
            Self::Cancelar => "cancelar",
            Self::Remarcar => "remarcar",
            Self::Confirmar => "confirmar",
            Self::Cadastrar => "cadastrar",
        }
    }

    pub fn writes(self) -> bool {
        !matches!(self, Self::ConsultarHorarios | Self::ConsultarCatalogo | Self::ConsultarAgendamentos)
    }

    /// The Lambda that runs this tool at a clinic.
    pub fn function(self, settings: &Settings) -> String {
        match self {
            Self::Agendar => format!("{}-agendar", settings.provider),
            _ if self.writes() => self.name().to_owned(),
            _ => "consultar".to_owned(),
        }
    }

    /// The error for a call that may have started, and never answered.
    pub fn lost(self) -> ToolError {
        let cause = "O serviço de agendamento parou antes de responder.";
        if self.writes() {
            ToolError::unknown(Code::ServiceUnavailable, cause)
        } else {
            ToolError::transient(Code::ServiceUnavailable, cause)
        }
    }
}

/// A tool as one clinic offers it.
#[derive(Clone)]
pub struct ToolDefinition {
    pub tool: Tool,
    purpose: String,
    input_schema: Arc<dyn Fn(&Settings) -> Value + Send + Sync>,
}

impl ToolDefinition {
    /// `R` reads the tool's arguments, and `purpose` tells the agent when to call it.
    pub fn new<R: Request>(tool: Tool, purpose: impl Into<String>) -> Self {
        Self::reading(tool, purpose, R::read)
    }

    /// As [`Self::new`], for arguments that depend on what the provider can do.
    pub fn reading<R>(
        tool: Tool,
        purpose: impl Into<String>,
        read: impl Fn(&mut Arguments) -> Option<R> + Send + Sync + 'static,
    ) -> Self {
        let input_schema = Arc::new(move |settings: &Settings| Arguments::schema_of(&read, settings));
        Self { tool, purpose: purpose.into(), input_schema }
    }

    /// n8n shows the model only a tool's name, description and input schema, so all guidance is here.
    pub fn description(&self) -> String {
        let outcomes = match self.tool {
            Tool::Cadastrar => AFTER_A_REGISTRATION,
            tool if tool.writes() => AFTER_A_WRITE,
            _ => AFTER_A_READ,
        };
        format!("{} {outcomes}", self.purpose)
    }

    pub fn input_schema(&self, settings: &Settings) -> Value {
        (self.input_schema)(settings)
    }

    pub fn output_schema(&self) -> Value {
        output_schema(self.tool)
    }
}
