use std::sync::Arc;

use agenda_domain::{
    ToolError,
    profile::{Mistake, ProfileFile},
};
use async_trait::async_trait;

use super::{
    api::{Clinicall, Memory},
    probes::PROBES,
    settings::{CLINICALL, ClinicallSettings},
};
use crate::{
    Finding, TestPatient,
    provider::{Connector, Opened, Provider},
    scope::Scope,
};

pub(crate) const CONNECTOR: Connector = Connector {
    vendor: &CLINICALL,
    connect: |variables, settings| {
        let settings = Arc::new(ClinicallSettings::read(variables, settings)?);
        Ok(Box::new(ClinicallProvider { settings, memory: Arc::default() }))
    },
    profile_sections: &[],
    unusable_keys: &[],
    describe_profile: |_, _, _| Ok(Vec::new()),
};

#[derive(Clone)]
struct ClinicallProvider {
    settings: Arc<ClinicallSettings>,
    memory: Arc<Memory>,
}

impl ClinicallProvider {
    fn api<'a>(&'a self, scope: Scope<'a>) -> Clinicall<'a> {
        Clinicall { scope, settings: &self.settings, memory: &self.memory }
    }
}

#[async_trait]
impl Provider for ClinicallProvider {
    fn with_profile(&self, _: &ProfileFile) -> Result<Box<dyn Provider>, Mistake> {
        Ok(Box::new(self.clone()))
    }

    fn open<'a>(&'a self, scope: Scope<'a>) -> Opened<'a> {
        Opened::Charts(Box::new(self.api(scope)))
    }

    fn probes(&self) -> Vec<&'static str> {
        PROBES.iter().map(|(name, _)| *name).collect()
    }

    async fn probe(&self, scope: Scope<'_>, position: usize, _: Option<&TestPatient>) -> Result<Finding, ToolError> {
        self.api(scope).probe(PROBES[position].1).await
    }
}
