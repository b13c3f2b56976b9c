//! `agenda init`: a clinic's folder, which lacks only what the provider gives.

mod files;
mod texts;

use std::path::PathBuf;

use agenda_domain::values::Zone;
use agenda_providers::Vendor;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use reqwest::Url;

use crate::{
    local::{
        folder::{self, ENV_FILE, PROFILE_FILE},
        quoted,
    },
    workflows,
};
use files::NewFile;
use texts::Draft;

#[derive(clap::Args)]
#[command(after_help = "It overwrites nothing. docs/one-server.md has the steps that follow.")]
pub(crate) struct Options {
    /// The folder to make. Its name is the clinic's id: lower-case letters, digits and hyphens
    folder: PathBuf,
    /// The clinic's system
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = provider_parser())]
    provider: &'static Vendor,
    /// The server's address as n8n reaches it, for the workflows
    #[arg(long, default_value = "http://agenda:8080", value_parser = parse_address)]
    url: Url,
    /// The clinic's IANA time zone
    #[arg(long, value_name = "ZONE", default_value = Zone::DEFAULT_NAME, value_parser = parse_zone)]
    timezone: String,
}

fn provider_parser() -> impl TypedValueParser<Value = &'static Vendor> {
    PossibleValuesParser::new(Vendor::all().map(|vendor| vendor.id))
        .try_map(|id| Vendor::named(&id).ok_or("no such provider"))
}

fn parse_address(text: &str) -> Result<Url, &'static str> {
    let is_plain = |url: &Url| !url.authority().contains('@') && url.query().is_none() && url.fragment().is_none();
    let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()) && is_plain(url));
    url.ok_or("give an address such as http://127.0.0.1:8080, with no password or query")
}

fn parse_zone(name: &str) -> Result<String, &'static str> {
    Zone::named(name).map(|zone| zone.name().to_owned()).ok_or("give an IANA time zone, such as America/Manaus")
}

pub(crate) fn run(options: Options) -> Result<()> {
    let id = folder::clinic_id(&options.folder)?;
    let draft = Draft::new(&id, options.provider, &options.timezone)?;
    let address = clinic_address(&options.url, &id);
    let mut files = vec![NewFile::new(PROFILE_FILE, draft.profile.clone())];
    for workflow in workflows::for_clinic(&draft.setup, &address) {
        files.push(NewFile::new(format!("n8n/{}", workflow.name), workflow.text));
    }
    // Last, since a running server takes the folder for a clinic's by it.
    files.push(NewFile::new(ENV_FILE, draft.variables.clone()));
    files::write_all(&options.folder, &files)?;

    let path = |name| quoted(&options.folder.join(name));
    println!("Made {}, for {}. What is left:\n", options.folder.display(), options.provider.name);
    println!("1. In {}, fill in {}.", path(ENV_FILE), draft.to_fill_in.join(", "));
    println!("2. In {}, replace the examples with the clinic's own rules, facts and any hours.", path(PROFILE_FILE));
    println!("3. Run `agenda doctor --dir {}`.", quoted(&options.folder));
    println!("4. Import the workflows of {} into n8n, and add their credentials: see docs/n8n.md.", path("n8n"));
    println!("\nThey call {address}/mcp, which `agenda serve --clinics` serves. The tokens are in {ENV_FILE}.");
    Ok(())
}

/// The address may have been pasted whole, with the clinic's name and `/mcp`.
fn clinic_address(server: &Url, id: &str) -> String {
    let path = server.path().trim_end_matches('/');
    let path = path.strip_suffix("/mcp").unwrap_or(path);
    let path = path.strip_suffix(&format!("/{id}")).unwrap_or(path);
    format!("{}{path}/{id}", server.origin().ascii_serialization())
}
