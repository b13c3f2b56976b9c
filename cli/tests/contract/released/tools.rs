//! The tools and their schemas under each setting. `tools.json` holds each schema once, without its descriptions.

use super::*;

/// Keywords that refuse no argument.
const ANNOTATIONS: [&str; 4] = ["description", "title", "default", "examples"];

/// Each recorded clinic's settings, and its tools by name as `tools/list` gives them.
fn released() -> Vec<(Value, Value)> {
    let recorded: Value = serde_json::from_str(include_str!("tools.json")).unwrap();
    let schema = |name: &Value| recorded["schemas"].get(name.as_str().unwrap()).unwrap();
    let tool = |schemas: &Value| json!({"inputSchema": schema(&schemas[0]), "outputSchema": schema(&schemas[1])});
    let tools = |clinic: &Value| fields(&clinic["tools"]).map(|(name, schemas)| (name, tool(schemas))).collect();
    items(&recorded["clinics"]).iter().map(|clinic| (clinic["settings"].clone(), tools(clinic))).collect()
}

async fn offered(settings: &Value) -> Value {
    let mut settings = with(settings.clone(), json!({"STAFF_TOKEN": "token0da0equipe0de0teste0123456789"}));
    if let Some(file) = settings["CLINIC_PROFILE"].as_str() {
        settings["CLINIC_PROFILE"] = fixture(file).into();
    }
    let pairs = pairs(&settings);
    Value::from_iter(match settings["PROVIDER"].as_str().unwrap() {
        "zpro" => zpro(&pairs).await.tools,
        "klingo" => klingo(&pairs).await.tools,
        _ => Rig::<agenda_simulators::Clinicall>::start(&pairs).await.tools,
    })
}

fn breaks(released: &Value, now: &Value) -> Vec<String> {
    // A clinic's agent is handed every listed tool, so a new one must wait for a new setting.
    let added = fields(now).filter(|(name, _)| released.get(name).is_none());
    let mut found = Vec::from_iter(added.map(|(name, _)| format!("{name} is listed unasked")));
    for (name, was) in fields(released) {
        let Some(is) = now.get(name) else {
            found.push(format!("{name} is gone"));
            continue;
        };
        found.extend(compare(&format!("{name} input"), &was["inputSchema"], &is["inputSchema"], takes_less));
        found.extend(compare(&format!("{name} output"), &was["outputSchema"], &is["outputSchema"], promises_less));
    }
    found
}

/// Every released field must still be there with its type, and pass `rule`.
fn compare(path: &str, was: &Value, is: &Value, rule: fn(&Value, &Value) -> Vec<String>) -> Vec<String> {
    if is.is_null() {
        return vec![format!("{path} is gone")];
    }
    let mut found = Vec::from_iter(rule(was, is).iter().map(|problem| format!("{path} {problem}")));
    if was["type"] != is["type"] {
        found.push(format!("{path} changed its type from {} to {}", was["type"], is["type"]));
    }
    for (name, field) in fields(&was["properties"]) {
        found.extend(compare(&format!("{path}.{name}"), field, &is["properties"][name], rule));
    }
    if let Some(item) = was.get("items") {
        found.extend(compare(&format!("{path}[]"), item, &is["items"], rule));
    }
    found
}

fn takes_less(was: &Value, is: &Value) -> Vec<String> {
    let mut found = Vec::from_iter(lacking(&is["required"], &was["required"]).map(|name| format!("requires {name}")));
    if narrows(&was["enum"], &is["enum"]) {
        found.push(format!("takes only {}", is["enum"]));
    }
    let is_compared = |keyword| ["type", "properties", "items", "required", "enum"].contains(&keyword);
    let limits = fields(is).filter(|(keyword, _)| !is_compared(keyword) && !ANNOTATIONS.contains(&keyword.as_str()));
    found.extend(limits.map(|(keyword, _)| format!("gained the limit {keyword}")));
    found
}

fn promises_less(was: &Value, is: &Value) -> Vec<String> {
    lacking(&was["required"], &is["required"]).map(|name| format!("may leave out {name}")).collect()
}

#[tokio::test]
async fn every_setting_lists_the_released_tools_and_no_schema_is_tighter() {
    let (clinics, mut found) = (released(), Vec::new());
    assert_eq!(clinics.len(), 23);
    for (settings, tools) in clinics {
        found.extend(breaks(&tools, &offered(&settings).await).iter().map(|problem| format!("{settings}: {problem}")));
    }
    assert_unbroken(&found);
}

#[test]
fn the_comparison_of_tools_catches_a_tightening_and_allows_a_widening() {
    let (_, tools) = released().into_iter().find(|(settings, _)| *settings == json!({"PROVIDER": "zpro"})).unwrap();
    let (text, period) = (json!({"type": "string"}), "/consultar_horarios/inputSchema/properties/period/enum");
    let slot_end = "/consultar_horarios/outputSchema/properties/slots/items/properties/endAt";
    let edits = [
        ("/agendar", Value::Null, Some("agendar is gone")),
        ("/confirmar", json!({}), Some("confirmar is listed unasked")),
        ("/agendar/inputSchema/properties/patient/properties/id", Value::Null, Some("input.patient.id is gone")),
        ("/agendar/inputSchema/properties/patient/required", json!(["name", "phone"]), Some(r#"requires "phone""#)),
        ("/agendar/inputSchema/properties/title/type", json!("integer"), Some("title changed its type")),
        ("/agendar/inputSchema/properties/title/enum", json!(["Consulta"]), Some("title takes only")),
        ("/agendar/inputSchema/additionalProperties", json!(false), Some("the limit additionalProperties")),
        (period, json!(["manha", "tarde"]), Some("period takes only")),
        (slot_end, Value::Null, Some("output.slots[].endAt is gone")),
        ("/agendar/outputSchema", Value::Null, Some("agendar output is gone")),
        ("/agendar/outputSchema/properties/appointment/required", json!([]), Some(r#"may leave out "status""#)),
        ("/agendar/inputSchema/properties/notes", text.clone(), None),
        ("/agendar/inputSchema/required", json!(["startAt"]), None),
        ("/agendar/outputSchema/properties/address", text, None),
        (period, json!(["qualquer", "manha", "tarde", "noite"]), None),
    ];
    assert_judges(breaks, &tools, &edits);
}
