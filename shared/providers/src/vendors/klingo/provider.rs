use agenda_domain::{
    Answer, SettingError, Settings, Tool, ToolDefinition, ToolError,
    profile::{Mistake, ProfileFile},
    reminders::Attendance,
    settings::Variables,
};
use jiff::civil::Date;
use serde_json::Value;
use url::Url;

use super::{
    api::Klingo,
    probes::{PROBES, Probe},
    settings::{KLINGO, KlingoProfile, KlingoSettings},
};
use crate::{
    Finding, TestPatient, Vendor,
    charts::{self, CatalogCache, ChartSystem},
    provider::{Clinic, Provider},
};

impl Provider for KlingoSettings {
    const VENDOR: &'static Vendor = &KLINGO;

    fn configure(variables: &Variables, _: &Settings) -> Result<Self, SettingError> {
        Self::read(variables)
    }

    fn base_url(&self) -> &Url {
        &self.base_url
    }

    fn tools(&self, settings: &Settings) -> Vec<ToolDefinition> {
        charts::offered(self.capabilities(), settings)
    }

    const PROFILE_SECTIONS: &'static [&'static str] = &["klingo"];
    type Profile = KlingoProfile;

    fn read_profile(&self, file: Option<&ProfileFile>) -> Result<KlingoProfile, Mistake> {
        file.map_or(Ok(KlingoProfile::default()), KlingoProfile::read)
    }

    fn describe_profile(file: &ProfileFile, _: &Variables, _: Date) -> Result<Vec<String>, Mistake> {
        let plan = KlingoProfile::read(file)?.self_pay_plan;
        Ok(Vec::from_iter(plan.map(|plan| format!("A booking or a price that names no plan uses plan {plan}."))))
    }

    type Memory = CatalogCache;
    type Probe = Probe;
    const PROBES: &'static [(&'static str, Probe)] = PROBES;

    async fn run(clinic: Clinic<'_, Self>, tool: Tool, arguments: Value) -> Result<Answer, ToolError> {
        charts::run(&Klingo::from(clinic), tool, arguments).await
    }

    async fn attendances(clinic: Clinic<'_, Self>, date: Date) -> Result<Vec<Attendance>, ToolError> {
        Klingo::from(clinic).day(date).await
    }

    async fn probe(
        clinic: Clinic<'_, Self>,
        probe: Probe,
        patient: Option<&TestPatient>,
    ) -> Result<Finding, ToolError> {
        Klingo::from(clinic).probe(probe, patient).await
    }
}

impl<'a> From<Clinic<'a, KlingoSettings>> for Klingo<'a> {
    fn from(Clinic { scope, settings, profile, memory }: Clinic<'a, KlingoSettings>) -> Self {
        Self { scope, settings, profile, catalogs: memory }
    }
}
