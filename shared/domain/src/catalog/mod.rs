//! The tools, which of them a clinic has, and which Lambda runs each.

mod descriptions;
mod inputs;
mod outputs;

use crate::{Code, KlingoFlow, Provider, SelfService, Settings, ToolError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Agendar,
    ConsultarHorarios,
    ConsultarCatalogo,
    ConsultarAgendamentos,
    Cancelar,
    Remarcar,
}

/// A tool Lambda.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    ZproAgendar,
    KlingoAgendar,
    Consultar,
    Cancelar,
    Remarcar,
}

impl Tool {
    pub fn offered(settings: &Settings) -> Vec<Self> {
        let mut tools = vec![Self::Agendar, Self::ConsultarHorarios];
        match &settings.provider {
            Provider::Klingo(klingo) if klingo.flow == KlingoFlow::Hold => return tools,
            Provider::Klingo(_) => tools.push(Self::ConsultarCatalogo),
            Provider::Zpro(_) => {}
        }
        if settings.self_service != SelfService::Off {
            tools.extend([Self::ConsultarAgendamentos, Self::Cancelar, Self::Remarcar]);
        }
        tools
    }

    pub fn find(name: &str, settings: &Settings) -> Option<Self> {
        Self::offered(settings).into_iter().find(|tool| tool.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Agendar => "agendar",
            Self::ConsultarHorarios => "consultar_horarios",
            Self::ConsultarCatalogo => "consultar_catalogo",
            Self::ConsultarAgendamentos => "consultar_agendamentos",
            Self::Cancelar => "cancelar",
            Self::Remarcar => "remarcar",
        }
    }

    pub fn writes(self) -> bool {
        matches!(self, Self::Agendar | Self::Cancelar | Self::Remarcar)
    }

    pub fn function(self, provider: &Provider) -> Function {
        match (self, provider) {
            (Self::Agendar, Provider::Zpro(_)) => Function::ZproAgendar,
            (Self::Agendar, Provider::Klingo(_)) => Function::KlingoAgendar,
            (Self::ConsultarHorarios | Self::ConsultarCatalogo | Self::ConsultarAgendamentos, _) => Function::Consultar,
            (Self::Cancelar, _) => Function::Cancelar,
            (Self::Remarcar, _) => Function::Remarcar,
        }
    }

    /// The error for a call that may have started, and never answered.
    pub fn lost(self) -> ToolError {
        let cause = "O serviço de agendamento parou antes de responder.";
        if self.writes() {
            ToolError::unknown(Code::ServiceUnavailable, cause)
        } else {
            ToolError::passing(Code::ServiceUnavailable, cause)
        }
    }
}

impl Function {
    pub fn name(self) -> &'static str {
        match self {
            Self::ZproAgendar => "zpro-agendar",
            Self::KlingoAgendar => "klingo-agendar",
            Self::Consultar => "consultar",
            Self::Cancelar => "cancelar",
            Self::Remarcar => "remarcar",
        }
    }
}
