use agenda_domain::values::{Phone, parse_date};
use agenda_providers::{Setup, TestPatient};
use anyhow::Result;
use jiff::civil::Date;
use reqwest::Url;

use super::{Clinic, NoLedgerYet, Target, probes::probe_provider, routes};
use crate::report::{Report, Verdict};

#[derive(clap::Args)]
#[command(
    after_help = "Reads the provider from this machine, with the clinic's token. In a stack, each function then checks \
    itself. Exits 1 when a check fails."
)]
pub(crate) struct Options {
    #[command(flatten)]
    target: Target,
    /// The MCP endpoint, as n8n reaches it [default: the stack's; on a server, it is not checked]
    #[arg(long)]
    url: Option<Url>,
    /// A test patient's phone, to check identification too where the provider has it
    #[arg(long, value_parser = |text: &str| Phone::parse(text).map_err(|_| "give a phone with its area code"))]
    patient_phone: Option<Phone>,
    /// That patient's birth date, if relatives share the phone
    #[arg(long, requires = "patient_phone", value_parser = |text: &str| parse_date(text).map_err(|_| "give YYYY-MM-DD or DD/MM/YYYY"))]
    patient_birth_date: Option<Date>,
}

pub(crate) async fn run(options: Options) -> Result<()> {
    let clinic = &*options.target.open().await?;
    let mut report = Report::default();
    let setup = report.settings(clinic.setup().await)?;
    report.line("endpoint", routes::mcp(clinic, options.url.as_ref()).await);
    if setup.settings.reminders {
        report.line("reminders", routes::reminders(clinic, options.url.as_ref()).await);
    }
    if setup.settings.reception {
        report.line("reception", routes::reception(clinic, options.url.as_ref()).await);
    }
    report.line("ledger", ledger(clinic, &setup).await);
    let profile = report.profile(clinic.profile(&setup).await);
    match clinic.provider_token(&setup).await {
        Ok(token) => {
            report.line("provider token", Ok(Verdict::ok("stored")));
            let patient =
                options.patient_phone.map(|phone| TestPatient { phone, birth_date: options.patient_birth_date });
            probe_provider(clinic, &setup, token, profile, patient.as_ref(), &mut report).await?;
        }
        Err(error) => report.line("provider token", Err(error)),
    }
    clinic.check_functions(&setup, &mut report).await;
    report.conclude()
}

async fn ledger(clinic: &dyn Clinic, setup: &Setup) -> Result<Verdict> {
    let stored = match clinic.ledger(setup).await {
        Err(error) if error.is::<NoLedgerYet>() => return Ok(Verdict::warn(error.to_string())),
        stored => stored?,
    };
    let key = clinic.ledger_key(setup).await?;
    let pending = stored.pending().await?;
    stored.check_key(key).await?;
    Ok(Verdict::ok(match pending.claims.len() {
        0 => "readable, with nothing pending".to_owned(),
        count => format!("readable, with {count} pending; see `agenda pending list {}`", clinic.flag()),
    }))
}
