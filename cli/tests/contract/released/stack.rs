//! The stack's parameters, outputs and logical ids. An update deletes a resource whose logical id has gone.
//! `stack.json` leaves out the patterns that only repeated the program's parsers.

use serde_norway::Value as Yaml;

use super::*;

fn released() -> Value {
    serde_json::from_str(include_str!("stack.json")).unwrap()
}

fn offered() -> Value {
    let template = to_json(&serde_norway::from_str(include_str!("../../../../template.yaml")).unwrap());
    let without_prose = |parameter| {
        Value::from_iter(
            fields(parameter).filter(|(key, _)| !key.ends_with("Description")).map(|(key, value)| (key, value.clone())),
        )
    };
    json!({
        "parameters": Value::from_iter(fields(&template["Parameters"]).map(|(name, it)| (name, without_prose(it)))),
        "resources": Value::from_iter(fields(&template["Resources"]).map(|(id, it)| (id, it["Type"].clone()))),
        "outputs": Value::from_iter(fields(&template["Outputs"]).map(|(name, _)| name.as_str())),
    })
}

/// Every scalar becomes text, since CloudFormation takes `30` and `"30"` alike.
fn to_json(yaml: &Yaml) -> Value {
    match yaml {
        Yaml::Mapping(fields) => fields.iter().map(|(key, value)| (key.as_str().unwrap(), to_json(value))).collect(),
        Yaml::Sequence(items) => items.iter().map(to_json).collect(),
        Yaml::String(text) => text.as_str().into(),
        Yaml::Number(number) => number.to_string().into(),
        Yaml::Bool(flag) => flag.to_string().into(),
        Yaml::Tagged(call) => json!({call.tag.to_string(): to_json(&call.value)}),
        Yaml::Null => Value::Null,
    }
}

fn breaks(released: &Value, now: &Value) -> Vec<String> {
    let outputs = lacking(&released["outputs"], &now["outputs"]);
    let mut found = Vec::from_iter(outputs.map(|name| format!("the output {name} is gone")));
    for (id, kind) in fields(&released["resources"]).filter(|(id, kind)| now["resources"][id] != **kind) {
        found.push(format!("the resource {id} was {kind} and is {}", now["resources"][id]));
    }
    for (name, was) in fields(&released["parameters"]) {
        match now["parameters"].get(name) {
            Some(is) => found.extend(tightened(was, is).map(|key| format!("{name}'s {key} was {}", was[key]))),
            None => found.push(format!("the parameter {name} is gone")),
        }
    }
    let added = fields(&now["parameters"]).filter(|(name, _)| released["parameters"].get(name).is_none());
    let undefaulted = added.filter(|(_, parameter)| parameter["Default"].is_null());
    found.extend(undefaulted.map(|(name, _)| format!("the new parameter {name} has no default")));
    found
}

/// The keys of a parameter that refuse, or change the meaning of, a deployment that worked.
fn tightened(was: &Value, is: &Value) -> impl Iterator<Item = &'static str> {
    let bound = |value: &Value, unset: f64| value.as_str().map_or(unset, |number| number.parse().unwrap());
    let rose = |key| bound(&is[key], f64::MIN) > bound(&was[key], f64::MIN);
    let fell = |key| bound(&is[key], f64::MAX) < bound(&was[key], f64::MAX);
    let verdicts = [
        ("Type", is["Type"] != was["Type"]),
        ("Default", !was["Default"].is_null() && is["Default"] != was["Default"]),
        ("AllowedValues", narrows(&was["AllowedValues"], &is["AllowedValues"])),
        ("AllowedPattern", !is["AllowedPattern"].is_null() && is["AllowedPattern"] != was["AllowedPattern"]),
        ("MinValue", rose("MinValue")),
        ("MinLength", rose("MinLength")),
        ("MaxValue", fell("MaxValue")),
        ("MaxLength", fell("MaxLength")),
    ];
    verdicts.into_iter().filter_map(|(key, is_tighter)| is_tighter.then_some(key))
}

/// `values.json` has, for each parameter, values that a released template took and its program started with.
#[tokio::test]
async fn agenda_check_takes_the_values_that_released_stacks_run_on() {
    let values: Value = serde_json::from_str(include_str!("values.json")).unwrap();
    let usual = json!({
        "ClinicId": "aurora", "ZproBaseUrl": "https://zpro.example.com", "ZproApiId": "a1",
        "KlingoBaseUrl": "https://klingo.example.com/api",
    });
    let mut clinics = json!({});
    for (name, working) in fields(&values) {
        for (index, value) in items(working).iter().enumerate() {
            // A parameter is left empty at a clinic of another provider.
            let provider = if name.starts_with("Klingo") != (value == "") { "klingo" } else { "zpro" };
            let overrides = with(usual.clone(), json!({"Provider": provider, name: value}));
            clinics[format!("{name}-{index}")] = json!({"deploy": {"parameters": {"parameter_overrides": overrides}}});
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, toml::to_string(&clinics).unwrap()).unwrap();
    let checked = outcome(agenda(&["check", "--all", "--config-file"]).arg(file.path())).await;
    assert_ends(&checked, 0, &["ok    ZproOpeningHours-12", "ok    KlingoBaseUrl-6"]);
}

#[test]
fn a_released_stack_updates_with_its_own_parameters_and_keeps_its_resources_and_outputs() {
    assert_unbroken(&breaks(&released(), &offered()));
}

#[test]
fn the_comparison_of_stacks_catches_a_tightening_and_allows_a_widening() {
    let edits = [
        ("/outputs", json!(["ApiId", "LedgerTable", "LogGroupName", "RemindersUrl"]), Some(r#""McpUrl" is gone"#)),
        ("/resources/LedgerKey", Value::Null, Some("the resource LedgerKey")),
        ("/resources/Api", json!("AWS::Serverless::HttpApi"), Some("the resource Api")),
        ("/parameters/AlarmEmail", Value::Null, Some("AlarmEmail is gone")),
        ("/parameters/Owner", json!({"Type": "String"}), Some("Owner has no default")),
        ("/parameters/MemoryMb/Type", json!("String"), Some("MemoryMb's Type")),
        ("/parameters/SelfService/Default", json!("on"), Some("SelfService's Default")),
        ("/parameters/ZproApiId/Default", Value::Null, Some("ZproApiId's Default")),
        ("/parameters/KlingoFlow/AllowedValues", json!(["book"]), Some("KlingoFlow's AllowedValues")),
        ("/parameters/MemoryMb/AllowedValues", json!(["128"]), Some("MemoryMb's AllowedValues")),
        ("/parameters/ClinicId/AllowedPattern", json!("[a-z]{1,40}"), Some("ClinicId's AllowedPattern")),
        ("/parameters/ZproClosedDates/AllowedPattern", json!("[0-9,-]*"), Some("ZproClosedDates's AllowedPattern")),
        ("/parameters/SelfService/AllowedPattern", json!("on|off"), Some("SelfService's AllowedPattern")),
        ("/parameters/SettleSeconds/MinValue", json!("60"), Some("SettleSeconds's MinValue")),
        ("/parameters/ThrottleRate/MaxValue", json!("500"), Some("ThrottleRate's MaxValue")),
        ("/parameters/ZproApiId/MaxLength", json!("36"), Some("ZproApiId's MaxLength")),
        ("/parameters/Owner", json!({"Type": "String", "Default": ""}), None),
        ("/parameters/Provider/AllowedValues", json!(["zpro", "klingo", "clinicall", "another"]), None),
        ("/parameters/ClinicId/AllowedPattern", Value::Null, None),
        ("/parameters/MemoryMb/MaxValue", json!("10240"), None),
        ("/resources/Queue", json!("AWS::SQS::Queue"), None),
    ];
    assert_judges(breaks, &released(), &edits);
}
