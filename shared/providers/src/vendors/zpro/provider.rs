use std::sync::{Arc, atomic::AtomicBool};

use agenda_domain::{
    ToolError, practice,
    profile::{Mistake, ProfileFile},
};
use async_trait::async_trait;

use super::{
    api::Zpro,
    probes::PROBES,
    settings::{ZPRO, ZproSettings, read_practice, with_profile},
};
use crate::{
    Finding, TestPatient,
    provider::{Connector, Opened, Provider},
    scope::Scope,
};

pub(crate) const CONNECTOR: Connector = Connector {
    vendor: &ZPRO,
    connect: |variables, _| {
        Ok(Box::new(ZproProvider { settings: ZproSettings::read(variables)?, needs_small_pages: Arc::default() }))
    },
    profile_sections: practice::SECTIONS,
    unusable_keys: &["calendar", "all_day_events"],
    describe_profile: |file, variables, today| {
        let practice = read_practice(variables).map_err(|error| Mistake::of_the_file(error.to_string()))?;
        Ok(with_profile(practice, file)?.describe(today))
    },
};

#[derive(Clone)]
struct ZproProvider {
    settings: ZproSettings,
    needs_small_pages: Arc<AtomicBool>,
}

impl ZproProvider {
    fn api<'a>(&'a self, scope: Scope<'a>) -> Zpro<'a> {
        let Self { settings, needs_small_pages } = self;
        Zpro { scope, settings, practice: &settings.practice, needs_small_pages }
    }
}

#[async_trait]
impl Provider for ZproProvider {
    fn with_profile(&self, file: &ProfileFile) -> Result<Box<dyn Provider>, Mistake> {
        let mut provider = self.clone();
        provider.settings.practice = with_profile(provider.settings.practice, file)?;
        Ok(Box::new(provider))
    }

    fn open<'a>(&'a self, scope: Scope<'a>) -> Opened<'a> {
        Opened::Calendar(Box::new(self.api(scope)), &self.settings.practice)
    }

    fn probes(&self) -> Vec<&'static str> {
        PROBES.iter().map(|(name, _)| *name).collect()
    }

    async fn probe(&self, scope: Scope<'_>, position: usize, _: Option<&TestPatient>) -> Result<Finding, ToolError> {
        self.api(scope).probe(PROBES[position].1).await
    }
}
