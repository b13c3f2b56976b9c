//! Klingo. `docs/providers.md` says what is known of its API.

mod api;
mod booking;
mod catalog;
mod evidence;
mod refusals;
mod self_service;
mod session;
mod slot_choice;
mod slots;
mod voucher;

use agenda_domain::{Answer, Arguments, KlingoSettings, Tool, ToolError};
pub(crate) use catalog::{CatalogKind, Catalogs};

use crate::tools::Scope;

#[derive(Clone, Copy)]
pub(crate) struct Klingo<'a> {
    pub scope: Scope<'a>,
    pub settings: &'a KlingoSettings,
    pub catalogs: &'a Catalogs,
}

impl Klingo<'_> {
    pub(crate) async fn run(self, tool: Tool, arguments: Arguments) -> Result<Answer, ToolError> {
        match tool {
            Tool::Agendar => self.book(arguments).await,
            Tool::ConsultarHorarios => self.search(arguments).await,
            Tool::ConsultarCatalogo => self.browse(arguments).await,
            Tool::ConsultarAgendamentos => self.list_own(arguments).await,
            Tool::Cancelar => self.cancel(arguments).await,
            Tool::Remarcar => self.reschedule(arguments).await,
        }
    }
}
