//! `agenda status`: which of a server's clinics need somebody. It asks no provider.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::{
    local::{Local, folder, have_one_in_common},
    operator::{Clinic, NoLedgerYet, OnThisMachine, reception::open_items},
};

#[derive(clap::Args)]
#[command(after_help = "Exits 1 when a clinic has wrong files, a token that another has too, a ledger that cannot be \
    written, a write with no clear outcome, or an item that has waited a day for reception.")]
pub(crate) struct Options {
    /// The folder of clinics, as given to `agenda serve`
    #[arg(long, value_name = "DIR")]
    clinics: PathBuf,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

pub(crate) async fn run(options: Options) -> Result<()> {
    let folders = folder::list(&options.clinics)?;
    let clinics = BTreeMap::from_iter(folders.iter().map(|(name, path)| (name.as_str(), folder::read(path))));
    let mut statuses = Vec::new();
    for (name, local) in &clinics {
        let mut status = Status { clinic: name, ..Status::default() };
        match local {
            Ok(local) => {
                status.look_at(local).await;
                status.problems.extend(shared_tokens(name, local, &clinics));
            }
            Err(error) => status.problems.push(format!("{error:#}")),
        }
        statuses.push(status);
    }
    if options.json {
        println!("{:#}", Value::from_iter(statuses.iter().map(Status::to_json)));
    } else {
        print_lines(&statuses, &options.clinics);
    }
    let failing = statuses.iter().filter(|status| !status.problems.is_empty()).count();
    ensure!(failing == 0, "{failing} of the {} clinics need attention", statuses.len());
    Ok(())
}

#[derive(Default)]
struct Status<'a> {
    clinic: &'a str,
    provider: Option<&'static str>,
    /// `None` when the ledger was not read.
    pending: Option<usize>,
    problems: Vec<String>,
}

impl Status<'_> {
    async fn look_at(&mut self, local: &Local) {
        if let Err(error) = local.check().and_then(|_| local.refuse_empty_profile()) {
            self.problems.push(format!("{error:#}"));
        }
        // After a wrong edit of its profile the clinic is still served, so its ledger still matters.
        match self.look_at_ledger(&OnThisMachine(local.clone())).await {
            Err(error) if !error.is::<NoLedgerYet>() => self.problems.push(format!("{error:#}")),
            _ => {}
        }
    }

    async fn look_at_ledger(&mut self, clinic: &dyn Clinic) -> Result<()> {
        let Ok(setup) = clinic.setup().await else { return Ok(()) };
        self.provider = Some(setup.vendor.id);
        let stored = clinic.ledger(&setup).await?;
        let pending = stored.pending().await?.claims.len();
        self.pending = Some(pending);
        if pending > 0 {
            let remedy = format!("see `agenda pending list {}`", clinic.flag());
            self.problems.push(format!("writes with no clear outcome: {pending}, {remedy}"));
        }
        stored.check_key(clinic.ledger_key(&setup).await?).await?;
        if setup.settings.reception {
            let a_day_ago = Timestamp::now() - SignedDuration::from_hours(24);
            let old =
                open_items(clinic, &setup).await?.items.iter().filter(|item| item.created_at <= a_day_ago).count();
            if old > 0 {
                self.problems
                    .push(format!("items open for a day or more: {old}, see `agenda inbox {}`", clinic.flag()));
            }
        }
        Ok(())
    }

    fn to_json(&self) -> Value {
        let Self { clinic, provider, pending, problems } = self;
        json!({"clinic": clinic, "ok": problems.is_empty(), "provider": provider, "pending": pending, "problems": problems})
    }
}

/// The provider's token may be shared, as by two units of one clinic.
fn shared_tokens(name: &str, local: &Local, clinics: &BTreeMap<&str, Result<Local>>) -> Vec<String> {
    const VARIABLES: [&str; 2] = ["MCP_TOKEN", "STAFF_TOKEN"];
    let problem = |variable| {
        let own = local.written_tokens(variable);
        let shares = |other: &Local| VARIABLES.iter().any(|each| have_one_in_common(&own, &other.written_tokens(each)));
        let others = clinics.iter().filter(|(other, read)| **other != name && read.as_ref().is_ok_and(shares));
        let others = Vec::from_iter(others.map(|(other, _)| *other)).join(", ");
        (!others.is_empty()).then(|| format!("its {variable} is also a token of {others}, so replace it"))
    };
    VARIABLES.into_iter().filter_map(problem).collect()
}

fn print_lines(statuses: &[Status], parent: &Path) {
    if statuses.is_empty() {
        println!("There is no clinic in {}; `agenda init` makes one.", parent.display());
    }
    for Status { clinic, provider, pending, problems } in statuses {
        let provider = provider.unwrap_or_default();
        let line = match (problems.is_empty(), pending) {
            (true, Some(_)) => format!("ok    {clinic}: {provider}, with nothing pending"),
            (true, None) => format!("ok    {clinic}: {provider}, with no ledger yet; a server makes it"),
            (false, _) => format!("FAIL  {clinic}: {}", problems.join(" | ")),
        };
        println!("{}", line.replace(char::is_control, " "));
    }
}
