use std::sync::Arc;

use agenda_domain::{
    ToolError,
    profile::{Mistake, ProfileFile},
};
use async_trait::async_trait;

use super::{
    api::Feegow,
    catalog::Catalogs,
    probes::PROBES,
    settings::{FEEGOW, FeegowProfile, FeegowSettings},
};
use crate::{
    Finding, TestPatient,
    provider::{Connector, Opened, Provider},
    scope::Scope,
};

pub(crate) const CONNECTOR: Connector = Connector {
    vendor: &FEEGOW,
    connect: |variables, _| {
        let kept = Arc::new((FeegowSettings::read(variables)?, Catalogs::default()));
        Ok(Box::new(FeegowProvider { kept, profile: FeegowProfile::default() }))
    },
    profile_sections: &["feegow"],
    unusable_keys: &[],
    describe_profile: |file, _, _| Ok(FeegowProfile::read(file)?.describe()),
};

struct FeegowProvider {
    /// What outlasts a change of the profile.
    kept: Arc<(FeegowSettings, Catalogs)>,
    profile: FeegowProfile,
}

impl FeegowProvider {
    fn api<'a>(&'a self, scope: Scope<'a>) -> Feegow<'a> {
        let (settings, catalogs) = &*self.kept;
        Feegow { scope, settings, profile: &self.profile, catalogs }
    }
}

#[async_trait]
impl Provider for FeegowProvider {
    fn with_profile(&self, file: &ProfileFile) -> Result<Box<dyn Provider>, Mistake> {
        Ok(Box::new(Self { kept: self.kept.clone(), profile: FeegowProfile::read(file)? }))
    }

    fn open<'a>(&'a self, scope: Scope<'a>) -> Opened<'a> {
        Opened::Charts(Box::new(self.api(scope)))
    }

    fn probes(&self) -> Vec<&'static str> {
        PROBES.iter().map(|(name, _)| *name).collect()
    }

    async fn probe(
        &self,
        scope: Scope<'_>,
        position: usize,
        patient: Option<&TestPatient>,
    ) -> Result<Finding, ToolError> {
        self.api(scope).probe(PROBES[position].1, patient).await
    }
}
