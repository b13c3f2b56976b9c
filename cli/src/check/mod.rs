//! Finds a wrong setting before a start or a deploy. It reaches no network and makes no file.

mod on_this_machine;
mod overrides;
mod samconfig;
mod stack;
mod template;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::report::Report;

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("stacks"),
    after_help = "With no flag, it checks the variables that `agenda serve` reads. Exits 1 when a check fails."
)]
pub(crate) struct Options {
    /// Check a clinic's folder, as `agenda init` makes it
    #[arg(long, value_name = "FOLDER", conflicts_with = "stacks")]
    dir: Option<PathBuf>,
    /// Check the variables that `agenda serve` reads, as with no flag
    #[arg(long, conflicts_with_all = ["stacks", "dir"])]
    local: bool,
    /// Check this clinic's parameters in samconfig.toml; it is the name that `sam deploy --config-env` takes
    #[arg(long, group = "stacks")]
    clinic: Option<String>,
    /// Check every clinic's parameters in samconfig.toml
    #[arg(long, group = "stacks")]
    all: bool,
    /// Only print the names of the clinics in samconfig.toml, one a line
    #[arg(long, group = "stacks")]
    list: bool,
    /// Read this file instead
    #[arg(long, value_name = "FILE", default_value = "samconfig.toml", requires = "stacks")]
    config_file: PathBuf,
}

pub(crate) fn run(options: Options) -> Result<()> {
    if options.list {
        samconfig::clinics(&options.config_file)?.iter().for_each(|clinic| println!("{}", clinic.name));
        Ok(())
    } else if options.all || options.clinic.is_some() {
        stacks(&options.config_file, options.clinic.as_deref())
    } else {
        on_this_machine::check(options.dir.as_deref())
    }
}

fn stacks(file: &Path, only: Option<&str>) -> Result<()> {
    let mut clinics = samconfig::clinics(file)?;
    if let Some(name) = only {
        let names = Vec::from_iter(clinics.iter().map(|clinic| clinic.name.as_str())).join(", ");
        clinics.retain(|clinic| clinic.name == name);
        ensure!(!clinics.is_empty(), "{} has no clinic {name:?}; it has {names}", file.display());
    }
    let mut report = Report::default();
    for clinic in clinics {
        report.line(&clinic.name, stack::check(&clinic.overrides));
    }
    report.conclude()
}
