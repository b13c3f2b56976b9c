//! A clinic on this machine: what `agenda serve` runs, and what `--local`, `--dir` and `agenda check` look at.

pub(crate) mod env_file;
pub(crate) mod folder;
mod known;
mod ledger;
mod storage;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use agenda_aws::{Environment, provider_token_in_variable, secret_in_variable};
use agenda_domain::{
    Secret, SettingError, Settings, parse_tokens,
    profile::Mistake,
    settings::Variables,
    values::{Zone, trim},
};
use agenda_providers::{Setup, Vendor, check_profile, read_profile_file};
use anyhow::{Result, anyhow};
use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};

pub(crate) use known::COMMON_VARIABLES;
pub(crate) use ledger::{ChosenBy, LedgerPath, LedgerPlace};
pub(crate) use storage::Storage;

/// A clinic's variables and profile, as they were at one moment. Neither has been checked.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Local {
    variables: BTreeMap<String, String>,
    /// The text of the file that `CLINIC_PROFILE` names, or why it could not be read.
    profile: Option<Result<String, String>>,
    /// The same for the provider's token, where its variable names a file.
    token_file: Option<Result<String, String>>,
    /// `None` for the clinic of the process's own variables.
    folder: Option<PathBuf>,
}

impl Local {
    pub(crate) fn of_process() -> Self {
        let texts =
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        Self::read(texts.collect(), None)
    }

    /// The clinic of `--dir`, or else that of the process.
    pub(crate) fn chosen(folder: Option<&Path>) -> Result<Self> {
        folder.map_or_else(|| Ok(Self::of_process()), folder::read)
    }

    /// A clinic that has no files.
    pub(crate) fn given(variables: BTreeMap<String, String>, profile: &str) -> Self {
        Self { variables, profile: Some(Ok(profile.to_owned())), ..Self::default() }
    }

    fn read(variables: BTreeMap<String, String>, folder: Option<PathBuf>) -> Self {
        let mut local = Self { variables, folder, ..Self::default() };
        local.profile = local.profile_path().map(|path| local.read_profile(&path));
        local.token_file =
            local.token_path().map(|path| env_file::read_text(&path).map_err(|error| format!("{error:#}")));
        local
    }

    fn read_profile(&self, path: &Path) -> Result<String, String> {
        // Opening a pipe would wait for ever, and keep every other clinic's files from being read.
        if self.folder.is_some() && path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err("it is not a file".to_owned());
        }
        read_profile_file(&path.to_string_lossy()).map_err(|mistake| mistake.to_string())
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    fn environment(&self) -> impl Fn(&str) -> Option<String> + Sync {
        |name| self.variables.get(name).cloned()
    }

    fn get(&self, name: &str) -> Option<String> {
        Variables(&self.environment()).get(name)
    }

    /// A relative path is from the clinic's folder, if it has one.
    fn path(&self, given: &str) -> PathBuf {
        self.folder().unwrap_or(Path::new("")).join(given)
    }

    fn vendor(&self) -> Option<&'static Vendor> {
        Vendor::named(&self.get("PROVIDER")?)
    }

    pub(crate) fn setup(&self) -> Result<Setup> {
        if self.folder.is_some() {
            self.refuse_unknown_variables()?;
        }
        Ok(Setup::read(&self.environment())?)
    }

    /// `name` is `MCP_TOKEN` or `STAFF_TOKEN`.
    pub(crate) fn tokens(&self, name: &'static str) -> Result<Secret, SettingError> {
        secret_in_variable(&self.environment(), name)
    }

    /// The tokens that `name` holds, be they fit for use or not.
    pub(crate) fn written_tokens(&self, name: &str) -> Vec<SecretString> {
        self.variables.get(name).and_then(|saved| parse_tokens(saved).ok()).unwrap_or_default()
    }

    /// `None` when no route takes them.
    pub(crate) fn staff_tokens(&self, settings: &Settings) -> Result<Option<Secret>, SettingError> {
        if !settings.needs_staff_token() {
            return Ok(None);
        }
        if have_one_in_common(&self.written_tokens("STAFF_TOKEN"), &self.written_tokens("MCP_TOKEN")) {
            let problem =
                "must differ from MCP_TOKEN, or the agent's token would open every patient's phone".to_owned();
            return Err(SettingError { name: "STAFF_TOKEN", problem });
        }
        self.tokens("STAFF_TOKEN").map(Some)
    }

    pub(crate) fn provider_token(&self, setup: &Setup) -> Result<Secret, SettingError> {
        let vendor = setup.vendor;
        let token = match &self.token_file {
            None => provider_token_in_variable(&self.environment(), vendor)?,
            Some(Ok(text)) => provider_token_in_variable(&|_| Some(text.clone()), vendor)?,
            // The value is not quoted, since it may be the key in some other form.
            Some(Err(cause)) => {
                let problem = format!("is no JSON, so it is taken for the path of a file, which {cause}");
                return Err(SettingError { name: vendor.token_variable, problem });
            }
        };
        Ok(Secret::parsed_by(vendor.parse_token, vendor.token_variable, token))
    }

    fn token_path(&self) -> Option<PathBuf> {
        let given = self.get(self.vendor().filter(|vendor| vendor.token_is_a_file)?.token_variable)?;
        (!given.starts_with('{')).then(|| self.path(&given))
    }

    pub(crate) fn profile_path(&self) -> Option<PathBuf> {
        self.get("CLINIC_PROFILE").filter(|place| place != "off").map(|place| self.path(&place))
    }

    /// The profile's text, once it has passed its check.
    pub(crate) fn profile(&self) -> Result<Option<String>> {
        let Some(read) = &self.profile else { return Ok(None) };
        let text = read.as_ref().map_err(|cause| self.wrong_profile(cause))?;
        describe_profile(text, &self.environment()).map_err(|mistake| self.wrong_profile(&mistake.to_string()))?;
        Ok(Some(text.clone()))
    }

    /// An empty profile is valid, but as an edit it is what a failed save leaves, and would open every closed day.
    pub(crate) fn refuse_empty_profile(&self) -> Result<()> {
        match &self.profile {
            Some(Ok(text)) if trim(text).is_empty() => {
                Err(self.wrong_profile("the file is empty; put its text back, or write [rules] for the defaults"))
            }
            _ => Ok(()),
        }
    }

    fn wrong_profile(&self, cause: &str) -> anyhow::Error {
        anyhow!("CLINIC_PROFILE ({}): {cause}", self.profile_path().unwrap_or_default().display())
    }

    /// All that a server needs but the ledger.
    pub(crate) fn check(&self) -> Result<Checked> {
        let setup = self.setup()?;
        Ok(Checked {
            mcp_tokens: self.tokens("MCP_TOKEN")?,
            staff_tokens: self.staff_tokens(&setup.settings)?,
            provider_token: self.provider_token(&setup)?,
            profile: self.profile()?,
            setup,
        })
    }
}

/// A clinic whose settings, tokens and profile are right.
pub(crate) struct Checked {
    pub setup: Setup,
    pub mcp_tokens: Secret,
    pub staff_tokens: Option<Secret>,
    pub provider_token: Secret,
    pub profile: Option<String>,
}

pub(crate) fn have_one_in_common(tokens: &[SecretString], others: &[SecretString]) -> bool {
    tokens.iter().any(|token| others.iter().any(|other| token.expose_secret() == other.expose_secret()))
}

/// A path as it can be pasted into a command.
pub(crate) fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned()
}

/// What a profile says under the settings of `environment`.
pub(crate) fn describe_profile(text: &str, environment: Environment) -> Result<Vec<String>, Mistake> {
    let zone = Variables(environment).get("CLINIC_TIMEZONE").and_then(|name| Zone::named(&name)).unwrap_or_default();
    check_profile(text, environment, zone.date(Timestamp::now()))
}
