use std::collections::BTreeMap;

use crate::support::*;

const ALL_TOOLS: [&str; 6] =
    ["agendar", "cancelar", "consultar_agendamentos", "consultar_catalogo", "consultar_horarios", "remarcar"];

async fn assert_offers<C>(rig: Rig<C>, expected: &[&str]) {
    assert_eq!(rig.tools.keys().collect::<Vec<_>>(), expected);
    for hidden in ALL_TOOLS.iter().filter(|name| !expected.contains(name)) {
        let reply = rig.server.rpc("tools/call", json!({"name": hidden, "arguments": {}})).await;
        assert_eq!(reply["error"]["code"], -32602, "{hidden}");
    }
}

#[tokio::test]
async fn the_settings_decide_which_tools_are_listed_and_callable() {
    assert_offers(zpro(&[]).await, &["agendar", "consultar_horarios"]).await;
    assert_offers(klingo(&[("KLINGO_FLOW", "hold")]).await, &["agendar", "consultar_horarios"]).await;
    assert_offers(klingo(&[("KLINGO_FLOW", "hold"), SELF_SERVICE]).await, &["agendar", "consultar_horarios"]).await;
    assert_offers(klingo(&[]).await, &["agendar", "consultar_catalogo", "consultar_horarios"]).await;
    assert_offers(klingo(&[("SELF_SERVICE", "unverified")]).await, &ALL_TOOLS).await;
    let on_zpro = ["agendar", "cancelar", "consultar_agendamentos", "consultar_horarios", "remarcar"];
    assert_offers(zpro(&[SELF_SERVICE]).await, &on_zpro).await;
}

fn assert_plain(schema: &Value) {
    for keyword in schema.as_object().unwrap().keys() {
        let allowed = ["type", "description", "properties", "required", "items", "enum"];
        assert!(allowed.contains(&keyword.as_str()), "{keyword} in {schema}");
    }
    match schema["type"].as_str().expect("one type") {
        "object" => schema["properties"].as_object().expect("properties").values().for_each(assert_plain),
        "array" => assert_plain(&schema["items"]),
        _ => {}
    }
    for name in schema["required"].as_array().into_iter().flatten() {
        assert!(schema["properties"].get(name.as_str().unwrap()).is_some(), "{name} is required but not declared");
    }
}

#[tokio::test]
async fn every_tool_has_a_plain_schema_a_description_and_annotations() {
    let lists: [BTreeMap<String, Value>; 5] = [
        zpro(&[]).await.tools,
        zpro(&[SELF_SERVICE, ("ZPRO_OPENING_HOURS", "seg 08:00-12:00")]).await.tools,
        klingo(&[SELF_SERVICE]).await.tools,
        klingo(&[("SELF_SERVICE", "unverified")]).await.tools,
        klingo(&[("KLINGO_FLOW", "hold")]).await.tools,
    ];
    for (name, tool) in lists.iter().flatten() {
        assert_plain(&tool["inputSchema"]);
        assert_eq!(tool["outputSchema"]["type"], "object", "{name}");
        assert!(tool["description"].as_str().unwrap().len() > 60, "{name}");
        assert!(tool["annotations"].is_object(), "{name}");
        assert_eq!(tool["annotations"]["readOnlyHint"] == true, name.starts_with("consultar_"), "{name}");
    }
}

#[tokio::test]
async fn agendar_declares_each_providers_own_arguments() {
    let names = |schema: &Value| {
        let mut names: Vec<_> = schema["properties"].as_object().unwrap().keys().cloned().collect();
        names.sort();
        names.join(" ")
    };
    let on_zpro = &zpro(&[]).await.tools["agendar"]["inputSchema"];
    assert_eq!(names(on_zpro), "clinicId endAt patient startAt title");
    assert_eq!(names(&on_zpro["properties"]["patient"]), "document id name phone");
    let on_klingo = &klingo(&[]).await.tools["agendar"]["inputSchema"];
    assert_eq!(names(on_klingo), "patientBirthDate patientDocument patientName patientPhone planId slotId specialtyId");
}
