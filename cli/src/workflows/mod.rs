//! A clinic's n8n workflows, made from the tools that it lists. They hold no token.

mod agent;
mod canvas;
mod marks;
mod notices;
mod prompt;
mod reminders;
mod sending;
#[cfg(test)]
mod tests;
mod whatsapp;

use agenda_providers::Setup;

pub(crate) struct File {
    pub name: &'static str,
    pub text: String,
}

struct Clinic<'a> {
    id: &'a str,
    zone: &'a str,
    address: &'a str,
}

/// `address` is what comes before `/mcp`, as n8n reaches it.
pub(crate) fn for_clinic(setup: &Setup, address: &str) -> Vec<File> {
    let settings = &setup.settings;
    let clinic = Clinic { id: &settings.clinic_id, zone: settings.zone.name(), address: address.trim_end_matches('/') };
    let file = |name, workflow| File { name, text: format!("{workflow:#}\n") };

    let mut files = vec![
        file("agente.json", agent::workflow(&clinic, &prompt::for_tools(setup))),
        file("whatsapp.json", whatsapp::workflow(&clinic)),
    ];
    if setup.tool("confirmar").is_some() {
        files.push(file("lembretes.json", reminders::workflow(&clinic)));
    }
    if setup.tool("encaminhar").is_some() {
        files.push(file("recepcao.json", notices::workflow(&clinic)));
    }
    files
}
