//! The template's ranges, choices and variables, against the program's.

mod rules;

use std::collections::{BTreeMap, BTreeSet};

use agenda_domain::SettingError;
use agenda_providers::Setup;
use serde_norway::Value;

use super::template::{Parameter, TEMPLATE, parameters};

/// A working value for each parameter that some provider needs.
const REQUIRED: [(&str, &str); 10] = [
    ("ClinicId", "aurora"),
    ("ZproBaseUrl", "https://zpro.example.com"),
    ("ZproApiId", "a1"),
    ("KlingoBaseUrl", "https://klingo.example.com/api"),
    ("ClinicallBaseUrl", "https://clinicall.example.com"),
    ("ClinicallTenantId", "aurora"),
    ("ClinicallLogin", "agente"),
    ("ClinicallInsuranceId", "1"),
    ("ClinicallProcedureId", "2"),
    ("GoogleCalendarId", "aurora@group.calendar.example.com"),
];

type Values<'a> = BTreeMap<&'a str, &'a str>;

struct Judges(Vec<Parameter>);

impl Judges {
    fn new() -> Self {
        Self(parameters().unwrap())
    }

    fn parameter(&self, name: &str) -> &Parameter {
        self.0.iter().find(|parameter| parameter.name == name).expect(name)
    }

    fn template_takes(&self, name: &str, value: &str) -> bool {
        let parameter = self.parameter(name);
        parameter.check_choice(value).and_then(|()| parameter.check_form(value)).is_ok()
    }

    fn start(&self, values: &Values) -> Result<Setup, SettingError> {
        let parameter_of = |variable: &str| self.0.iter().find(|parameter| parameter.variable == variable);
        Setup::read(&|variable| values.get(&*parameter_of(variable)?.name).map(|value| (*value).to_owned()))
    }

    /// At a clinic of the provider that the parameter is for.
    fn program_reads(&self, name: &str, value: &str) -> Result<Setup, SettingError> {
        let providers = self.parameter("Provider").choices();
        let own = providers.iter().find(|provider| name.to_lowercase().starts_with(*provider));
        let mut values = Values::from(REQUIRED);
        values.extend([("Provider", own.unwrap_or(&providers[0]).as_str()), (name, value)]);
        self.start(&values)
    }
}

#[test]
fn ranges_are_judged_alike() {
    let (judges, edges) =
        (Judges::new(), [-1, 0, 1, 4, 99, 481, 1_440, 1_441, 25_001, 86_400, 86_401, 600_000, 600_001]);
    for name in ["ZproSlotMinutes", "UpstreamTimeoutMs", "SettleSeconds"] {
        for value in edges.iter().map(i32::to_string).chain(["trinta".to_owned()]) {
            assert_eq!(
                judges.template_takes(name, &value),
                judges.program_reads(name, &value).is_ok(),
                "{name} {value}"
            );
        }
    }
}

#[test]
fn what_the_template_compares_or_names_resources_after_must_be_exact() {
    let judges = Judges::new();
    for (name, value) in [("SelfService", "ON"), ("Provider", "“zpro”"), ("ClinicId", &"a".repeat(41))] {
        assert!(!judges.template_takes(name, value) && judges.program_reads(name, value).is_ok(), "{name} {value}");
    }
}

#[test]
fn the_template_names_each_variable_after_its_parameter() {
    let (template, judges) = (serde_norway::from_str::<Value>(TEMPLATE).unwrap(), Judges::new());
    let variables = template["Globals"]["Function"]["Environment"]["Variables"].as_mapping().unwrap();
    let references = Vec::from_iter(variables.iter().filter_map(|(variable, value)| match value {
        Value::Tagged(reference) if reference.tag == "Ref" => Some((variable.as_str()?, reference.value.as_str()?)),
        _ => None,
    }));
    assert!(references.contains(&("ZPRO_API_ID", "ZproApiId")));
    for (variable, parameter) in references {
        assert_eq!(judges.parameter(parameter).variable, variable);
    }
}
