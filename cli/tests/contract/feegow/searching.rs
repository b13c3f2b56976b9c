//! `consultar_horarios` and `consultar_catalogo`.

use super::*;

async fn search(rig: &Rig<Feegow>, changes: Value) -> Answer {
    rig.call("consultar_horarios", with(json!({"specialty": "cardiologia", "date": day(0)}), changes)).await
}

async fn times(rig: &Rig<Feegow>, changes: Value) -> String {
    let found = search(rig, changes).await.success();
    Vec::from_iter(each(&found["slots"], "startAt").iter().map(|start| &start[11..16])).join(" ")
}

async fn items(rig: &Rig<Feegow>, arguments: Value) -> Value {
    rig.call("consultar_catalogo", arguments).await.success()["items"].clone()
}

#[tokio::test]
async fn only_the_active_professionals_of_the_specialty_and_the_age_are_offered() {
    let rig = feegow(&[]).await;
    make_unruly(&rig);
    assert_eq!(times(&rig, json!({})).await, "08:00 08:00 08:30 10:00 11:30 15:00 18:00");
    assert_eq!(times(&rig, json!({"patientBirthDate": TIAGO.birth_date})).await, "08:00 08:30 11:30 15:00");
    assert_eq!(times(&rig, json!({"specialty": null, "professional": "Dr. Artur"})).await, "08:00 10:00 18:00");
    let slot = free_slot(&rig, 0, "08:30").await;
    let named = ["professional", "specialtyId", "procedure"].map(|key| slot[key].as_str().unwrap());
    assert_eq!(named, ["Dra. Helena Simulada Prado", "5005", "Consulta de cardiologia"]);
    assert!(slot["unit"].is_string() && rig.tools["consultar_horarios"]["inputSchema"]["properties"]["exam"].is_null());
}

#[tokio::test]
async fn a_unit_keeps_out_the_times_of_the_others_and_0_is_one() {
    for (unit, expected) in [("0", ""), ("3", "09:00 09:30 14:00")] {
        let rig = feegow(&[("FEEGOW_UNIT_ID", unit)]).await;
        make_unruly(&rig);
        assert_eq!(times(&rig, json!({"specialty": "clínico geral"})).await, expected);
    }
}

#[tokio::test]
async fn a_specialty_whose_own_procedure_is_an_exam_needs_a_visit_or_the_profile() {
    let rig = feegow(&[]).await;
    search(&rig, json!({"specialty": "pediatra"})).await.invalid(&["visit", "consultas"]);
    search(&rig, json!({"specialty": "pediatra", "visit": "5030"})).await.invalid(&["visit"]);
    assert_eq!(
        times(&rig, json!({"specialty": "pediatra", "visit": "consulta de pediatria"})).await,
        "08:00 10:30 16:30"
    );

    let rig = Rig::<Feegow>::with_profile("[feegow.visits]\npediatria = 5020", &[]).await;
    assert_eq!(search(&rig, json!({"specialty": "pediatra"})).await.success()["slots"][0]["specialtyId"], "5020");
}

#[tokio::test]
async fn a_reply_of_an_unknown_shape_is_never_a_free_time_or_a_full_agenda() {
    let rig = feegow(&[]).await;
    let of_901 = |rooms| content(json!({"profissional_id": {"901": {"local_id": rooms}}}));
    let odd_days = [
        of_901(json!({"15": {day(0).to_string(): ["cedo"]}})),
        of_901(json!({"15": ["08:00:00"]})),
        of_901(Value::Null),
    ];
    for fault in unknown_shapes().into_iter().chain(odd_days).chain([conflict("Agendamento não existe")]) {
        rig.provider.fail("slots", fault.clone());
        let code = search(&rig, json!({})).await.0["error"]["code"].clone();
        assert!(code == "SLOT_MAPPING_UNAVAILABLE" || code == "FEEGOW_API_ERROR", "{fault:?}: {code}");
    }
    rig.provider.fail("slots", content(json!([])));
    assert_eq!(times(&rig, json!({})).await, "");
}

#[tokio::test]
async fn the_catalogue_has_visits_and_returns_but_no_exam_and_0_is_no_price() {
    let rig = feegow(&[]).await;
    let visits = items(&rig, json!({"kind": "consultas", "specialty": "cardiologia"})).await;
    assert_eq!(each(&visits, "visit"), ["5005", "5006", "5010", "5020"]);
    let plans = items(&rig, json!({"kind": "convenios"})).await;
    assert_eq!(each(&plans, "name"), ["Saúde Simulada - Essencial", "Vida Inventada"]);
    let price = async |id: u64, plan: &Value| {
        items(&rig, json!({"kind": "preco", "specialtyId": id, "planId": plan})).await[0]["price"].clone()
    };
    assert_eq!(price(5020, &json!("particular")).await, "R$ 199,90");
    assert_eq!([price(5006, &Value::Null).await, price(5005, &plans[0]["planId"]).await], [Value::Null, Value::Null]);
    search(&rig, json!({"planId": 16})).await.invalid(&["planId"]);
}
