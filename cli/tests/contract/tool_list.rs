use std::collections::BTreeMap;

use crate::{
    clinicall::clinicall,
    klingo::NEW_PATIENTS,
    reminders::{REMINDERS, STAFF_TOKEN},
    support::*,
};

const ALL_TOOLS: [&str; 8] = [
    "agendar",
    "cadastrar",
    "cancelar",
    "confirmar",
    "consultar_agendamentos",
    "consultar_catalogo",
    "consultar_horarios",
    "remarcar",
];
const EVERYTHING: Settings = &[SELF_SERVICE, REMINDERS, STAFF_TOKEN, NEW_PATIENTS];

fn all_but(left_out: &[&str]) -> Vec<&'static str> {
    ALL_TOOLS.into_iter().filter(|name| !left_out.contains(name)).collect()
}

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
    assert_offers(klingo(&[("SELF_SERVICE", "unverified")]).await, &all_but(&["cadastrar", "confirmar"])).await;
    let on_zpro = ["agendar", "cancelar", "consultar_agendamentos", "consultar_horarios", "remarcar"];
    assert_offers(zpro(&[SELF_SERVICE]).await, &on_zpro).await;
    assert_offers(klingo(EVERYTHING).await, &ALL_TOOLS).await;
    assert_offers(zpro(EVERYTHING).await, &all_but(&["cadastrar", "consultar_catalogo"])).await;
    let registering = ["agendar", "cadastrar", "consultar_catalogo", "consultar_horarios"];
    assert_offers(klingo(&[NEW_PATIENTS]).await, &registering).await;
    assert_offers(clinicall(&[NEW_PATIENTS]).await, &["agendar", "consultar_catalogo", "consultar_horarios"]).await;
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
    let profile = Profile::new("");
    let lists: [BTreeMap<String, Value>; 9] = [
        zpro(&[]).await.tools,
        zpro(&[SELF_SERVICE, ("ZPRO_OPENING_HOURS", "seg 08:00-12:00")]).await.tools,
        klingo(&[SELF_SERVICE]).await.tools,
        klingo(&[("SELF_SERVICE", "unverified")]).await.tools,
        klingo(&[("KLINGO_FLOW", "hold")]).await.tools,
        zpro(&[EVERYTHING, &[profile.setting()]].concat()).await.tools,
        klingo(&[EVERYTHING, &[profile.setting()]].concat()).await.tools,
        clinicall(&[]).await.tools,
        clinicall(&[profile.setting()]).await.tools,
    ];
    for (name, tool) in lists.iter().flatten() {
        assert_plain(&tool["inputSchema"]);
        assert_plain(&tool["outputSchema"]);
        assert_eq!(tool["outputSchema"]["type"], "object", "{name}");
        assert!(tool["description"].as_str().unwrap().len() > 60, "{name}");
        assert!(tool["annotations"].is_object(), "{name}");
        assert_eq!(tool["annotations"]["readOnlyHint"] == true, name.starts_with("consultar_"), "{name}");
        let undoes = ["cancelar", "remarcar"].contains(&name.as_str());
        assert_eq!(tool["annotations"]["destructiveHint"] == true, undoes, "{name}");
    }
}

fn names(schema: &Value) -> String {
    keys_of(&schema["properties"])
}

fn required(schema: &Value) -> String {
    let mut names = Vec::from_iter(schema["required"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()));
    names.sort();
    names.join(" ")
}

#[tokio::test]
async fn agendar_declares_each_providers_own_arguments() {
    let on_zpro = &zpro(&[]).await.tools["agendar"]["inputSchema"];
    assert_eq!(names(on_zpro), "additional clinicId endAt notes patient startAt title");
    assert_eq!(names(&on_zpro["properties"]["patient"]), "document id name phone");
    let on_klingo = &klingo(&[]).await.tools["agendar"]["inputSchema"];
    assert_eq!(
        names(on_klingo),
        "additional notes patientBirthDate patientDocument patientName patientPhone planId slotId specialtyId"
    );
    let on_clinicall = &clinicall(&[]).await.tools["agendar"]["inputSchema"];
    let declared = "additional patientBirthDate patientDocument patientName patientPhone planId procedureId slotId";
    assert_eq!((&*names(on_clinicall), &*required(on_clinicall)), (declared, "patientName patientPhone slotId"));
}

#[tokio::test]
async fn cadastrar_requires_every_fact_and_confirmar_takes_what_cancelar_takes() {
    let (on_klingo, on_zpro) = (klingo(EVERYTHING).await.tools, zpro(EVERYTHING).await.tools);
    let (schema, facts) = (
        &on_klingo["cadastrar"]["inputSchema"],
        "patientBirthDate patientDocument patientName patientPhone patientSex",
    );
    assert_eq!((&*names(schema), &*required(schema)), (facts, facts));
    for tools in [on_klingo, on_zpro] {
        for schema in ["inputSchema", "outputSchema"] {
            assert_eq!(tools["confirmar"][schema], tools["cancelar"][schema]);
        }
    }
}

#[tokio::test]
async fn searches_and_catalogues_declare_each_providers_own_choices() {
    let (on_klingo, on_clinicall) = (klingo(&[]).await.tools, clinicall(&[]).await.tools);
    let kinds =
        |tools: &BTreeMap<_, Value>| tools["consultar_catalogo"]["inputSchema"]["properties"]["kind"]["enum"].clone();
    assert_eq!(
        kinds(&on_klingo),
        json!(["especialidades", "exames", "convenios", "profissionais", "consultas", "preco"])
    );
    assert_eq!(kinds(&on_clinicall), json!(["especialidades", "convenios", "profissionais", "procedimentos"]));
    assert_eq!(names(&on_klingo["consultar_catalogo"]["inputSchema"]), "kind planId query specialty specialtyId");
    assert_eq!(
        names(&on_klingo["consultar_horarios"]["inputSchema"]),
        "endDate endTime exam limit patientBirthDate patientSex perDay period planId professional specialty startDate startTime \
         visit weekdays"
    );
    assert_eq!(
        names(&on_clinicall["consultar_horarios"]["inputSchema"]),
        "endDate endTime limit perDay period planId professional specialty startDate startTime weekdays"
    );
}

#[tokio::test]
async fn the_text_that_a_model_pays_for_at_each_turn_is_short() {
    fn characters<C>(rig: Rig<C>) -> usize {
        let read = |tool: &Value| json!({"name": tool["name"], "description": tool["description"], "inputSchema": tool["inputSchema"]});
        rig.tools.values().map(|tool| read(tool).to_string().chars().count()).sum()
    }
    let everything = [EVERYTHING, &[("RECEPTION", "on")]].concat();
    let sizes = (
        characters(Rig::<Zpro>::with_profile("", &everything).await),
        characters(Rig::<Klingo>::with_profile("", &everything).await),
    );
    assert!(sizes.0 <= 6_000 && sizes.1 <= 8_000, "{sizes:?}");
}
