//! A clinic's system together with its profile, which may change while a process lasts.

use std::sync::Arc;

use agenda_domain::{
    Cached, Call, Code, SecretError, SecretSource, ToolError,
    profile::{Fact, Mistake, ProfileFile, Rules},
    settings::Variables,
};
use jiff::SignedDuration;

use crate::{
    Setup,
    profile::check_sections,
    provider::{Connector, Provider},
    vendors::CONNECTORS,
};

const PROFILE_MAX_AGE: SignedDuration = SignedDuration::from_secs(60);

pub(crate) struct Clinic {
    pub provider: Box<dyn Provider>,
    pub rules: Rules,
    pub facts: Vec<Fact>,
}

pub(crate) struct ClinicSource {
    /// As the settings alone describe it.
    pub bare: Arc<Clinic>,
    connector: &'static Connector,
    needs_a_profile: bool,
    profile: Option<Cached<Arc<Clinic>>>,
}

impl ClinicSource {
    pub(crate) fn new(setup: &Setup) -> Self {
        let connector = CONNECTORS.iter().find(|connector| connector.vendor.id == setup.vendor.id);
        let connector = connector.expect("both tables have every vendor");
        let provider = (connector.connect)(&Variables(&|name| setup.variables.get(name).cloned()), &setup.settings);
        let provider = provider.expect("these settings have been read before");
        let bare = Arc::new(Clinic { provider, rules: Rules::with_no_profile(), facts: Vec::new() });
        Self { bare, connector, needs_a_profile: setup.settings.profile.is_some(), profile: None }
    }

    pub(crate) fn read_profile_from(&mut self, source: Box<dyn SecretSource>) {
        let (bare, connector) = (self.bare.clone(), self.connector);
        let parse = move |text: &str| {
            let clinic = with_profile(&bare, connector, text);
            let clinic = clinic.inspect_err(|mistake| tracing::error!(cause = %mistake, "the profile is wrong"));
            clinic.map(Arc::new).map_err(|_| SecretError::Unreadable)
        };
        self.profile = Some(Cached::new("profile", source, parse));
    }

    /// A clinic that has a profile is never served without it.
    pub(crate) async fn get(&self, call: &Call) -> Result<Arc<Clinic>, ToolError> {
        let clinic = match &self.profile {
            Some(cached) => cached.get(PROFILE_MAX_AGE, call.now()).await.ok(),
            None => (!self.needs_a_profile).then(|| self.bare.clone()),
        };
        clinic
            .ok_or_else(|| ToolError::transient(Code::ServiceUnavailable, "Não foi possível ler as regras da clínica."))
    }
}

fn with_profile(bare: &Clinic, connector: &Connector, text: &str) -> Result<Clinic, Mistake> {
    let file = ProfileFile::parse(text)?;
    check_sections(&file, Some(connector))?;
    Ok(Clinic { provider: bare.provider.with_profile(&file)?, rules: file.rules, facts: file.facts })
}
