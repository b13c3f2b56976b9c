//! The texts of a new clinic's `agenda.env` and `profile.toml`: what every clinic has, and then its provider's part.

use agenda_domain::random_id;
use agenda_providers::{Setup, Vendor};
use anyhow::{Context, Result};

use crate::local::{COMMON_VARIABLES, env_file, folder::PROFILE_FILE};

const COMMON_PROFILE: &str = include_str!("profile.toml");
/// Self-service and reminders, from the most to the least that a provider may have.
const FEATURES: [(&str, &str); 3] = [("on", "on"), ("on", "off"), ("off", "off")];

pub(super) struct Draft {
    pub variables: String,
    pub profile: String,
    /// The clinic as it will be once the rest is filled in.
    pub setup: Setup,
    /// The variables that are left empty.
    pub to_fill_in: Vec<&'static str>,
}

impl Draft {
    pub(super) fn new(id: &str, vendor: &Vendor, zone: &str) -> Result<Self> {
        let template = &vendor.template;
        let with = |(self_service, reminders)| {
            let common = COMMON_VARIABLES
                .replace("{id}", id)
                .replace("{zone}", zone)
                .replace("{mcp token}", &new_token())
                .replace("{staff token}", &new_token())
                .replace("{self-service}", self_service)
                .replace("{reminders}", reminders)
                .replace("{provider}", vendor.id);
            let variables = format!("{common}\n{}", template.variables);
            let mut filled_in = env_file::parse(&variables).ok()?;
            filled_in.extend(template.to_fill_in.iter().map(|&(name, sample)| (name.into(), sample.into())));
            filled_in.insert("CLINIC_PROFILE".into(), PROFILE_FILE.into());
            Some((variables, Setup::read(&|name| filled_in.get(name).cloned()).ok()?))
        };
        let (variables, setup) = FEATURES.into_iter().find_map(with).context("this provider's template is wrong")?;
        let to_fill_in = template.to_fill_in.iter().map(|(name, _)| *name).collect();
        let profile = [COMMON_PROFILE, template.profile].join("\n");
        Ok(Self { variables, profile, setup, to_fill_in })
    }
}

fn new_token() -> String {
    [random_id(), random_id(), random_id()].concat()
}
