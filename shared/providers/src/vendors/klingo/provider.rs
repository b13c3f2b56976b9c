use std::sync::Arc;

use agenda_domain::{
    ToolError,
    profile::{Mistake, ProfileFile},
};
use async_trait::async_trait;

use super::{
    api::Klingo,
    probes::PROBES,
    settings::{KLINGO, KlingoProfile, KlingoSettings},
};
use crate::{
    Finding, TestPatient,
    charts::CatalogCache,
    provider::{Connector, Opened, Provider},
    scope::Scope,
};

pub(crate) const CONNECTOR: Connector = Connector {
    vendor: &KLINGO,
    connect: |variables, _| {
        let settings = Arc::new(KlingoSettings::read(variables)?);
        Ok(Box::new(KlingoProvider { settings, profile: KlingoProfile::default(), catalogs: Arc::default() }))
    },
    profile_sections: &["klingo"],
    unusable_keys: &[],
    describe_profile: |file, _, _| {
        let plan = KlingoProfile::read(file)?.self_pay_plan;
        Ok(Vec::from_iter(plan.map(|plan| format!("A booking or a price that names no plan uses plan {plan}."))))
    },
};

struct KlingoProvider {
    settings: Arc<KlingoSettings>,
    profile: KlingoProfile,
    catalogs: Arc<CatalogCache>,
}

impl KlingoProvider {
    fn api<'a>(&'a self, scope: Scope<'a>) -> Klingo<'a> {
        Klingo { scope, settings: &self.settings, profile: &self.profile, catalogs: &self.catalogs }
    }
}

#[async_trait]
impl Provider for KlingoProvider {
    fn with_profile(&self, file: &ProfileFile) -> Result<Box<dyn Provider>, Mistake> {
        let (settings, catalogs) = (self.settings.clone(), self.catalogs.clone());
        Ok(Box::new(Self { settings, profile: KlingoProfile::read(file)?, catalogs }))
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
