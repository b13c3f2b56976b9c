use agenda_domain::{
    Answer, SettingError, Settings, Tool, ToolDefinition, ToolError,
    profile::{Mistake, ProfileFile},
    settings::Variables,
};
use serde_json::Value;
use url::Url;

use super::{
    api::{Clinicall, Memory},
    probes::{PROBES, Probe},
    settings::{CAPABILITIES, CLINICALL, ClinicallSettings},
};
use crate::{
    Finding, TestPatient, Vendor, charts,
    provider::{Clinic, Provider},
};

impl Provider for ClinicallSettings {
    const VENDOR: &'static Vendor = &CLINICALL;

    fn configure(variables: &Variables, settings: &Settings) -> Result<Self, SettingError> {
        Self::read(variables, settings)
    }

    fn base_url(&self) -> &Url {
        &self.base_url
    }

    fn tools(&self, settings: &Settings) -> Vec<ToolDefinition> {
        charts::offered(CAPABILITIES, settings)
    }

    type Profile = ();

    fn read_profile(&self, _: Option<&ProfileFile>) -> Result<(), Mistake> {
        Ok(())
    }

    type Memory = Memory;
    type Probe = Probe;
    const PROBES: &'static [(&'static str, Probe)] = PROBES;

    async fn run(clinic: Clinic<'_, Self>, tool: Tool, arguments: Value) -> Result<Answer, ToolError> {
        charts::run(&Clinicall::from(clinic), tool, arguments).await
    }

    async fn probe(clinic: Clinic<'_, Self>, probe: Probe, _: Option<&TestPatient>) -> Result<Finding, ToolError> {
        Clinicall::from(clinic).probe(probe).await
    }
}

impl<'a> From<Clinic<'a, ClinicallSettings>> for Clinicall<'a> {
    fn from(Clinic { scope, settings, memory, profile: () }: Clinic<'a, ClinicallSettings>) -> Self {
        Self { scope, settings, memory }
    }
}
