//! What `template.yaml` calls a clinic's resources.

use std::collections::BTreeSet;

use agenda_providers::Setup;

#[derive(Clone, Copy)]
pub enum SecretName {
    McpToken,
    ProviderToken,
    LedgerKey,
    Profile,
    StaffToken,
}

impl SecretName {
    pub fn of(self, clinic: &str) -> String {
        let name = match self {
            Self::McpToken => "mcp-token",
            Self::ProviderToken => "provider-token",
            Self::LedgerKey => "ledger-key",
            Self::Profile => "profile",
            Self::StaffToken => "staff-token",
        };
        format!("agenda/{clinic}/{name}")
    }
}

pub fn function_name(clinic: &str, function: &str) -> String {
    format!("agenda-{clinic}-{function}")
}

/// Every function of a clinic's stack but the router.
pub fn functions_of(Setup { settings, tools, .. }: &Setup) -> BTreeSet<String> {
    let of_tools = tools.iter().map(|offered| offered.tool.function(settings));
    let of_routes = [("lembretes", settings.reminders), ("recepcao", settings.reception)];
    of_tools.chain(of_routes.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.to_owned())).collect()
}
