use std::sync::Arc;

use agenda_domain::{
    ToolError,
    practice::{self, Practice},
    profile::{Mistake, ProfileFile},
};
use async_trait::async_trait;

use super::{
    api::Google,
    grant::TokenCache,
    probes::PROBES,
    settings::{GOOGLE, GoogleSettings, bare_practice, read_practice},
};
use crate::{
    Finding, TestPatient,
    provider::{Connector, Opened, Provider},
    scope::Scope,
};

pub(crate) const CONNECTOR: Connector = Connector {
    vendor: &GOOGLE,
    connect: |variables, settings| {
        let settings = GoogleSettings::read(variables, settings)?;
        Ok(Box::new(GoogleProvider { settings, practice: bare_practice(), tokens: Arc::default() }))
    },
    profile_sections: practice::SECTIONS,
    unusable_keys: &["user_id"],
    describe_profile: |file, variables, today| {
        Ok(read_practice(file, variables.get("GOOGLE_CALENDAR_ID").as_deref())?.describe(today))
    },
};

struct GoogleProvider {
    settings: GoogleSettings,
    practice: Practice,
    tokens: Arc<TokenCache>,
}

impl GoogleProvider {
    fn api<'a>(&'a self, scope: Scope<'a>) -> Google<'a> {
        Google { scope, settings: &self.settings, practice: &self.practice, tokens: &self.tokens }
    }
}

#[async_trait]
impl Provider for GoogleProvider {
    fn with_profile(&self, file: &ProfileFile) -> Result<Box<dyn Provider>, Mistake> {
        let practice = read_practice(file, Some(&self.settings.calendar))?;
        Ok(Box::new(Self { settings: self.settings.clone(), practice, tokens: self.tokens.clone() }))
    }

    fn open<'a>(&'a self, scope: Scope<'a>) -> Opened<'a> {
        Opened::Calendar(Box::new(self.api(scope)), &self.practice)
    }

    fn probes(&self) -> Vec<&'static str> {
        PROBES.iter().map(|(name, _)| *name).collect()
    }

    async fn probe(&self, scope: Scope<'_>, position: usize, _: Option<&TestPatient>) -> Result<Finding, ToolError> {
        self.api(scope).probe(PROBES[position].1).await
    }
}
