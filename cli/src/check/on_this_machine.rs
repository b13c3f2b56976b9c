//! The check of what `agenda serve` would read: a folder, or the variables.

use std::path::Path;

use agenda_domain::Settings;
use anyhow::Result;

use crate::{
    local::{LedgerPlace, Local},
    report::{Report, Verdict},
};

pub(super) fn check(folder: Option<&Path>) -> Result<()> {
    let (local, mut report) = (Local::chosen(folder)?, Report::default());
    let setup = report.settings(local.refuse_unknown_variables().and_then(|()| local.setup()))?;
    let is_set = |token: Result<_, _>| Ok(token.map(|_| Verdict::ok("set"))?);
    report.line("MCP token", is_set(local.tokens("MCP_TOKEN")));
    report.line("provider token", is_set(local.provider_token(&setup)));
    if let Some(tokens) = local.staff_tokens(&setup.settings).transpose() {
        report.line("staff token", is_set(tokens));
    }
    report.profile(local.profile());
    report.line("ledger", ledger(&local, &setup.settings));
    report.conclude()
}

fn ledger(local: &Local, settings: &Settings) -> Result<Verdict> {
    Ok(match local.ledger_place(settings)? {
        LedgerPlace::Table(table) => Verdict::skip(format!("`agenda doctor` reads the table {table}")),
        LedgerPlace::File(file) => Verdict::ok(match file.look(&settings.clinic_id)? {
            Some(_) => format!("{} is this clinic's, and whole", file.path.display()),
            None => format!("{} will be made at the first start", file.path.display()),
        }),
    })
}
