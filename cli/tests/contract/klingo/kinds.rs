//! Kinds of visit, age and sex, prices and preparation.

use agenda_simulators::klingo::{Audience, CARDIOLOGY, INACTIVE_PLAN, Sex, SpecialtyPlace};

use super::*;

async fn search(rig: &Rig<Klingo>, changes: Value) -> Answer {
    let usual = json!({"specialty": "cardiologia", "startDate": day(0), "endDate": day(0)});
    rig.call("consultar_horarios", with(usual, changes)).await
}

async fn price(rig: &Rig<Klingo>, changes: Value) -> Answer {
    rig.call("consultar_catalogo", with(json!({"kind": "preco", "specialtyId": "6101"}), changes)).await
}

#[track_caller]
fn only_item(answer: Answer) -> Value {
    let result = answer.success();
    let [item] = &result["items"].as_array().unwrap()[..] else { panic!("not one item: {result}") };
    item.clone()
}

fn with_doctor(doctor_id: u64, time: &str) -> Slot {
    Slot { doctor_id, ..slot(0, time) }
}

#[tokio::test]
async fn the_catalogue_lists_each_specialtys_own_kinds_of_visit() {
    let rig = klingo(&[]).await;
    let visits = |changes| rig.call("consultar_catalogo", with(json!({"kind": "consultas"}), changes));
    visits(json!({})).await.invalid(&["specialty"]);
    rig.assert_provider_was_not_called();
    for specialty in ["cardiologista", CARDIOLOGY] {
        let items = &visits(json!({"specialty": specialty})).await.success()["items"];
        assert_eq!(each(items, "visit"), ["6101", "6102", "6103", "6104"]);
    }
    let general = only_item(visits(json!({"specialty": "clínica médica", "query": "retorno"})).await);
    assert_eq!(general, json!({"name": "RETORNO CLÍNICO", "visit": "6203"}));
    visits(json!({"specialty": "astrologia"})).await.invalid(&["specialty", "CARDIOLOGIA"]);

    for unknown in [json!({"consultas": []}), json!([{"id": 1}]), json!([{"descr": "CONSULTA"}])] {
        rig.provider.fail("visits", Fault::reply(200, unknown));
        visits(json!({"specialty": "pediatria"})).await.refused("KLINGO_API_ERROR");
    }
}

#[tokio::test]
async fn a_search_for_a_kind_of_visit_offers_only_that_procedure() {
    let rig = klingo(&[]).await;
    for visit in [json!("Retorno"), json!("6103"), json!(6103)] {
        let slots = &search(&rig, json!({"visit": visit})).await.success()["slots"];
        assert_eq!(each(slots, "specialtyId"), ["6103"; 4]);
    }
    let query = &rig.provider.seen("slots")[0].query;
    assert_eq!((&*query["especialidade"], &*query["exame"]), (CARDIOLOGY, "6103"));

    let by_doctor = json!({"specialty": null, "professional": "Dra. Lúcia", "visit": "retorno"});
    let offered = search(&rig, by_doctor).await.success()["slots"][0].clone();
    let booked = rig.book(offered).await.written();
    assert_eq!(
        (&booked["procedure"], &rig.last_body("book")["procedimento"]),
        (&json!("RETORNO DE CARDIOLOGIA"), &json!("6103"))
    );

    for any in [json!("tanto faz"), json!(0), json!("null")] {
        assert!(each(&search(&rig, json!({"visit": any})).await.success()["slots"], "specialtyId").contains(&"6102"));
    }
}

#[tokio::test]
async fn a_kind_of_visit_that_is_unclear_is_never_a_full_agenda() {
    let rig = klingo(&[]).await;
    // None, several, and another specialty's.
    for visit in ["domiciliar", "consulta", "6203"] {
        search(&rig, json!({"visit": visit})).await.invalid(&["visit", "CONSULTA CARDIOLÓGICA (6101)"]);
    }
    search(&rig, json!({"specialty": null, "exam": "2210", "visit": "retorno"})).await.invalid(&["visit"]);
    assert_eq!(rig.provider.count("slots"), 0);
    search(&rig, json!({"visit": "retorno", "professional": "Sérgio"})).await.invalid(&["professional", "LÚCIA"]);
}

#[tokio::test]
async fn a_search_tells_klingo_the_patients_age_and_sex() {
    let rig = klingo(&[]).await;
    rig.provider.clinic().restrict(311, Audience { sex: Some(Sex::F), ..Audience::default() });
    let count = async |changes| search(&rig, changes).await.success()["slots"].as_array().unwrap().len();
    let child = brazilian(today().saturating_sub(jiff::Span::new().years(9)));
    assert_eq!(count(json!({})).await, 7);
    assert_eq!(count(json!({"patientSex": "masculino"})).await, 3);
    assert_eq!(count(json!({"patientBirthDate": child, "patientSex": "f"})).await, 4);
    let asked = rig.provider.seen("slots");
    assert!(!asked[0].query.contains_key("sexo") && !asked[0].query.contains_key("nascimento"));
    assert_eq!((&*asked[1].query["sexo"], brazilian(asked[2].query["nascimento"].parse().unwrap())), ("M", child));
    search(&rig, json!({"patientSex": "x", "patientBirthDate": "ontem"}))
        .await
        .invalid(&["patientSex", "patientBirthDate"]);
}

#[tokio::test]
async fn a_price_is_in_reais_and_none_is_not_free() {
    let rig = klingo(&[]).await;
    price(&rig, json!({})).await.invalid(&["planId"]);
    price(&rig, json!({"specialtyId": null, "planId": 1})).await.invalid(&["specialtyId"]);
    rig.assert_provider_was_not_called();

    let self_pay = |procedure| price(&rig, json!({"specialtyId": procedure, "planId": SELF_PAY_PLAN}));
    for (procedure, shown) in [(6101, "R$ 250,00"), (6102, "R$ 320,50"), (6401, "R$ 199,90"), (2210, "R$ 1.250,00")] {
        assert_eq!(only_item(self_pay(procedure).await)["price"], shown);
    }
    // 0, null, and no key.
    for procedure in [6103, 6104, 6301] {
        let item = only_item(self_pay(procedure).await);
        assert!(keys_of(&item) == "name" && item["name"].as_str().unwrap().contains("recepção"), "{item}");
    }
    self_pay(9999).await.refused("VALIDATION_ERROR");
    price(&rig, json!({"planId": INACTIVE_PLAN})).await.refused("PLAN_NOT_ACCEPTED");

    for amount in [json!("0.00"), json!(-5), json!(""), json!("a combinar"), json!("NaN"), json!(true), json!([250])] {
        rig.provider.fail("price", Fault::reply(200, json!({"valor": amount})));
        assert_eq!(keys_of(&only_item(self_pay(6101).await)), "name", "{amount}");
    }
    for unknown in [json!("<html>"), json!([31, 250]), json!([31])] {
        rig.provider.fail("price", Fault::reply(200, unknown));
        self_pay(6101).await.refused("KLINGO_API_ERROR");
    }
}

#[tokio::test]
async fn a_price_that_names_no_plan_is_the_profiles_self_pay_one() {
    let profile = Profile::new("[klingo]\nself_pay_plan = 1");
    let rig = klingo(&[profile.setting()]).await;
    assert_eq!(only_item(price(&rig, json!({})).await)["price"], "R$ 250,00");
    assert_eq!(only_item(price(&rig, json!({"planId": ACTIVE_PLAN})).await)["price"], "R$ 40,00");
}

#[tokio::test]
async fn a_booking_and_its_repeat_carry_the_holds_instructions() {
    let rig = klingo(&[many_bookings().setting()]).await;
    for (slot, procedure, instructions) in [
        (with_doctor(351, "07:30"), 2210, json!("Venha com roupa leve.\nTraga o pedido médico.")),
        (with_doctor(311, "08:00"), 6103, json!("Traga os exames pedidos.")),
        (with_doctor(331, "13:00"), 6301, json!("Venha sem maquiagem.")),
        (with_doctor(321, "09:00"), 6201, Value::Null),
        (with_doctor(311, "15:00"), 6101, Value::Null),
    ] {
        let book = || rig.book(json!({"slotId": slot, "specialtyId": procedure}));
        assert_eq!(book().await.written()["instructions"], instructions);
        assert_eq!(book().await.duplicate()["instructions"], instructions);
    }
    assert_eq!(rig.provider.count("hold"), 5);
}

#[tokio::test]
async fn instructions_outlive_a_lost_reply_and_a_long_one_says_that_it_was_cut() {
    let rig = klingo(&[many_bookings().setting()]).await;
    let book = |time| rig.book(json!({"slotId": with_doctor(331, time), "specialtyId": 6301}));
    rig.provider.fail("book", Fault::drop_connection().committed());
    blind_once_sent(&rig);
    book("13:00").await.unknown("KLINGO_API_ERROR");
    rig.provider.heal();
    assert_eq!(book("13:00").await.duplicate()["instructions"], "Venha sem maquiagem.");

    rig.provider.fail("hold", Fault::reply(200, json!({"id": 1, "instrucao": "Jejum. ".repeat(100_000)})));
    let instructions = book("17:00").await.written()["instructions"].as_str().unwrap().to_owned();
    assert!(instructions.len() < 4_000 && instructions.contains("recepção"), "{instructions}");
}

#[tokio::test]
async fn appointments_name_their_procedure_and_the_specialty_that_klingo_tells() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let booked = rig.book(json!({})).await.written();
    assert_eq!((&booked["procedure"], &booked["specialty"]), (&json!("CONSULTA CARDIOLÓGICA"), &json!(CARDIOLOGY)));
    for (place, specialty) in [(SpecialtyPlace::InProcedure, json!(CARDIOLOGY)), (SpecialtyPlace::Nowhere, Value::Null)]
    {
        rig.provider.clinic().voucher_specialty = place;
        let listed = &rig.ask("consultar_agendamentos", json!({})).await.success()["appointments"][0];
        assert_eq!((&listed["procedure"], &listed["specialty"]), (&booked["procedure"], &specialty));
    }
}
