//! A search's filter never turns a misunderstanding into "no free times".

use crate::cast::*;

async fn search<C: Staff>(rig: &Rig<C>, filters: Value) -> Answer {
    let usual = json!({"specialty": "cardiologia", "startDate": day(0), "endDate": day(0)});
    rig.call("consultar_horarios", with(usual, filters)).await
}

async fn assert_open_choices_filter_nothing<C: Staff>(rig: Rig<C>) {
    let all = search(&rig, json!({})).await.success();
    assert_eq!(all["slots"][0]["startAt"], at(0, "08:00"));
    for word in ["qualquer", "Tanto faz", "null", "undefined", "NONE"] {
        let filters = json!({"period": word, "professional": word, "limit": 0, "planId": "0", "exam": "null"});
        assert_eq!(search(&rig, filters).await.success(), all, "{word}");
    }
    for date in [json!(day(0)), json!(brazilian(day(0)))] {
        assert_eq!(search(&rig, json!({"startDate": null, "endDate": "", "date": date})).await.success(), all);
    }
    assert_eq!(search(&rig, json!({"date": day(3)})).await.success(), all);
    let periods = &rig.tools["consultar_horarios"]["inputSchema"]["properties"]["period"]["enum"];
    assert_eq!(*periods, json!(["manha", "tarde", "noite", "qualquer"]));
}

#[tokio::test]
async fn a_choice_that_is_left_open_filters_nothing_and_a_lone_date_is_that_day() {
    assert_open_choices_filter_nothing(zpro(&[HOURS]).await).await;
    assert_open_choices_filter_nothing(klingo(&[]).await).await;
}

#[tokio::test]
async fn a_professional_is_matched_by_words_in_any_order_without_a_title() {
    let rig = klingo(&[]).await;
    for name in ["Dr. Sérgio Paiva", "paiva, sergio", "o doutor Paiva", "DR.SERGIO", "Sérgio I. Paiva"] {
        let found = search(&rig, json!({"professional": name})).await.success();
        assert_eq!(each(&found["slots"], "professional"), ["SÉRGIO INVENTADO PAIVA"; 3], "{name}");
    }
}

#[tokio::test]
async fn a_professional_who_is_none_of_those_with_slots_gets_their_names() {
    let rig = klingo(&[]).await;
    for name in ["Dra. Zuleide", "Sérgio Amaral", "Nádia Couto", "o melhor"] {
        search(&rig, json!({"professional": name})).await.invalid(&["professional", "AMARAL", "PAIVA"]);
    }
    // She is known and has slots, only none at night.
    let at_night = search(&rig, json!({"professional": "Lúcia", "period": "noite"})).await.success();
    assert_eq!(at_night["slots"], json!([]));
}

#[tokio::test]
async fn a_specialty_is_found_by_what_people_call_its_doctor() {
    let rig = klingo(&[]).await;
    for (doctor, procedure) in
        [("Cardiologista", "6101"), ("pediatra", "6401"), ("clínico geral", "6201"), ("médica dermatologista", "6301")]
    {
        assert_eq!(search(&rig, json!({"specialty": doctor})).await.success()["slots"][0]["specialtyId"], procedure);
    }
}
