//! Whose appointments a list holds, and its three further lists.

use jiff::{Timestamp, ToSpan};

use super::*;

const A_VISITOR: Headers = &[by_id("web:visita")];

async fn list<C: Clinic + Default>(rig: &Rig<C>, sender: Headers<'_>, arguments: Value) -> Answer {
    rig.call_with(sender, "consultar_agendamentos", arguments).await
}

on!(an_id_cannot_tell_a_chart_that_it_did_not_book_in_from_none: on_klingo Klingo, on_feegow Feegow);
async fn an_id_cannot_tell_a_chart_that_it_did_not_book_in_from_none<C: Clinic + Default>() {
    let rig = Rig::<C>::start(&[SELF_SERVICE]).await;
    book(&rig, HER_PHONE, &free_slot(&rig, 0, "08:30").await, json!({})).await.written();
    let own = book(&rig, A_VISITOR, &free_slot(&rig, 1, "08:30").await, facts_of(&OTAVIO)).await.written();
    let ask = async |phone: &str, born: Value| {
        let arguments = json!({"patientPhone": phone, "patientBirthDate": born, "appointmentId": own["id"]});
        let cancel = rig.call_with(A_VISITOR, "cancelar", arguments.clone()).await.refused("NOT_FOUND");
        (list(&rig, A_VISITOR, arguments).await.success(), cancel)
    };
    for born in [Value::Null, json!(MARINA.birth_date), json!("1990-01-01")] {
        let nobodys = ask(NOBODYS_PHONE, born.clone()).await;
        assert_eq!(nobodys.0["appointments"], json!([]));
        for phone in [&MARINA.phone, &RENATA.phone] {
            assert_eq!(ask(phone, born.clone()).await, nobodys);
        }
    }
    let listed = list(&rig, A_VISITOR, json!({"patientPhone": OTAVIO.phone})).await.success();
    assert_eq!(each(&listed["appointments"], "id"), [own["id"].as_str().unwrap()]);
}

on!(under_unverified_ten_wrong_birth_dates_close_a_phone: on_klingo Klingo, on_feegow Feegow);
async fn under_unverified_ten_wrong_birth_dates_close_a_phone<C: Clinic + Default>() {
    let rig = Rig::<C>::start(&[("SELF_SERVICE", "unverified")]).await;
    let as_born = |phone: &str, born: String| json!({"patientPhone": phone, "patientBirthDate": born});
    let hers = as_born(&MARINA.phone, MARINA.birth_date.to_string());
    let nobodys = list(&rig, &[], as_born(NOBODYS_PHONE, "1986-01-01".to_owned())).await.refused("PATIENT_NOT_FOUND");
    for number in 1..=10 {
        list(&rig, &[], hers.clone()).await.success();
        let guess = as_born(&MARINA.phone, format!("1986-01-{number:02}"));
        assert_eq!(list(&rig, &[], guess).await.refused("PATIENT_NOT_FOUND"), nobodys);
    }
    rig.provider.forget_requests();
    list(&rig, &[], hers.clone()).await.refused("LIMIT_REACHED");
    rig.call("cancelar", with(hers, json!({"appointmentId": 1}))).await.refused("LIMIT_REACHED");
    rig.assert_provider_was_not_called();
    list(&rig, HER_PHONE, json!({})).await.success();
}

on!(a_booking_with_no_clear_outcome_is_listed_as_unsettled_to_its_sender_until_it_settles: on_klingo Klingo, on_feegow Feegow);
async fn a_booking_with_no_clear_outcome_is_listed_as_unsettled_to_its_sender_until_it_settles<C: Clinic + Default>() {
    for (settings, is_listed) in [(&[SELF_SERVICE][..], true), (&[SELF_SERVICE, QUICK_SETTLE], false)] {
        let rig = Rig::<C>::start(settings).await;
        let slot = free_slot(&rig, 0, "08:30").await;
        rig.provider.fail("book", Fault::reply(504, ""));
        let reference = book(&rig, HER_PHONE, &slot, json!({})).await.0["error"]["reference"].clone();
        settle().await;
        let unsettled = json!([{"startAt": slot["startAt"], "when": slot["when"], "reference": reference}]);
        assert_eq!(list(&rig, HER_PHONE, json!({})).await.success().get("unsettled"), is_listed.then_some(&unsettled));
        let relatives = list(&rig, FAMILYS_PHONE, json!({"patientBirthDate": RENATA.birth_date})).await.success();
        assert_eq!(relatives.get("unsettled"), None);
    }
}

on!(an_empty_list_for_one_of_several_charts_says_that_it_covers_only_that_one: on_klingo Klingo, on_feegow Feegow);
async fn an_empty_list_for_one_of_several_charts_says_that_it_covers_only_that_one<C: Clinic + Default>() {
    let rig = Rig::<C>::start(&[SELF_SERVICE]).await;
    assert_says(
        &list(&rig, FAMILYS_PHONE, json!({"patientBirthDate": TIAGO.birth_date})).await.success(),
        &["parente"],
    );
    let alone = list(&rig, HER_PHONE, json!({"patientBirthDate": MARINA.birth_date})).await.success();
    assert_eq!(alone, list(&rig, HER_PHONE, json!({})).await.success());
}

#[tokio::test]
async fn klingo_lists_what_is_underway_and_what_it_still_shows_as_cancelled() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let voucher = |id, minutes: i64, status| {
        let start = agenda_simulators::time_zone().to_datetime(Timestamp::now() + minutes.minutes());
        json!({"id": id, "data": start.date(), "hora": start.strftime("%H:%M").to_string(), "status": status})
    };
    let vouchers = [voucher(1, -200, "agendado"), voucher(2, -10, "checkin"), voucher(3, 600, "Cancelado")];
    rig.provider.fail("vouchers", Fault::reply(200, json!(vouchers)));
    let listed = list(&rig, HER_PHONE, json!({})).await.success();
    assert_eq!(
        ["appointments", "underway", "cancelled"].map(|key| each(&listed[key], "id")),
        [vec![], vec!["2"], vec!["3"]]
    );
    assert_eq!(listed["cancelled"][0]["status"], "cancelled");
}

#[tokio::test]
async fn a_voucher_that_staff_postponed_under_a_new_id_stays_its_senders_with_its_plan() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let facts = with(facts_of(&MARINA), json!({"planId": 510}));
    book(&rig, A_VISITOR, &free_slot(&rig, 0, "08:30").await, facts.clone()).await.written();
    let reference = rig.last_body("book")["id_externo"].clone();
    let postponed = json!([{"id": 99, "data": day(7), "hora": "08:30", "status": "agendado", "id_externo": reference}]);
    rig.provider.fail("vouchers", Fault::reply(200, postponed));
    let listed = list(&rig, A_VISITOR, json!({"patientPhone": MARINA.phone})).await.success();
    assert_eq!(
        (each(&listed["appointments"], "id"), each(&listed["appointments"], "planId")),
        (vec!["99"], vec!["510"])
    );
    book(&rig, A_VISITOR, &free_slot(&rig, 1, "08:30").await, facts).await.refused("ALREADY_BOOKED");
}
