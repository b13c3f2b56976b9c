#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Agendar,
    ConsultarAgendamentos,
    Cancelar,
    Remarcar,
    Confirmar,
    Cadastrar,
}

impl Tool {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Agendar => "agendar",
            Self::ConsultarAgendamentos => "consultar_agendamentos",
            Self::Cancelar => "cancelar",
            Self::Remarcar => "remarcar",
            Self::Confirmar => "confirmar",
            Self::Cadastrar => "cadastrar",
        }
    }
}
