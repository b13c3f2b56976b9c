use agenda_simulators::klingo::{ACTIVE_PLAN, CARDIOLOGY, Doctor, INACTIVE_PLAN};
use jiff::ToSpan;

use crate::support::*;

/// Cardiology on day 0, unless `changes` say otherwise.
async fn search(rig: &Rig<Klingo>, changes: Value) -> Answer {
    let usual = json!({"specialty": "Cardiologia", "startDate": day(0), "endDate": day(0)});
    rig.call("consultar_horarios", with(usual, changes)).await
}

async fn times(rig: &Rig<Klingo>, changes: Value) -> String {
    let found = search(rig, changes).await.success();
    each(&found["slots"], "startAt").iter().map(|start| &start[11..16]).collect::<Vec<_>>().join(" ")
}

/// The first and last day of each search that Klingo got.
fn ranges(rig: &Rig<Klingo>) -> Vec<[jiff::civil::Date; 2]> {
    let searches = rig.provider.seen("slots");
    searches.iter().map(|search| ["inicio", "fim"].map(|name| search.query[name].parse().unwrap())).collect()
}

#[tokio::test]
async fn slots_of_all_doctors_come_in_order_without_walk_ins_or_booked_ones() {
    let rig = klingo(&[]).await;
    assert_eq!(times(&rig, json!({})).await, "08:00 08:30 10:00 11:30 12:00 15:00 18:00");
    for time in ["08:00", "08:30", "11:30", "15:00"] {
        rig.add(OTAVIO.id, slot(0, time));
    }
    assert_eq!(times(&rig, json!({})).await, "10:00 12:00 18:00");
    assert!(rig.provider.seen("slots").iter().all(|search| !search.headers.contains_key("authorization")));
}

#[tokio::test]
async fn a_slot_can_be_passed_to_agendar_as_it_is() {
    let rig = klingo(&[]).await;
    let offer = search(&rig, json!({"planId": ACTIVE_PLAN})).await.success()["slots"][2].clone();
    let expected = json!({
        "startAt": at(0, "10:00"), "when": format!("segunda-feira, {} às 10:00", brazilian(day(0))),
        "slotId": format!("{}|312|20|1|10:00", day(0)), "specialtyId": "6102", "planId": "510",
        "professional": "SÉRGIO INVENTADO PAIVA", "unit": "UNIDADE SIMULADA", "procedure": "CONSULTA DE ARRITMIA",
    });
    assert_eq!(offer, expected);
    assert_eq!(rig.provider.seen("slots")[0].query["plano"], "510");
    assert_eq!(rig.book(offer).await.written()["startAt"], at(0, "10:00"));
    assert_eq!(rig.last_body("book")["plano"], ACTIVE_PLAN);
}

#[tokio::test]
async fn period_professional_and_limit_narrow_the_slots() {
    let rig = klingo(&[]).await;
    assert_eq!(times(&rig, json!({"period": "MANHÃ"})).await, "08:00 08:30 10:00 11:30");
    assert_eq!(times(&rig, json!({"period": "tarde"})).await, "12:00 15:00");
    assert_eq!(times(&rig, json!({"period": "Noite"})).await, "18:00");
    assert_eq!(times(&rig, json!({"professional": "sergio"})).await, "10:00 12:00 18:00");
    assert_eq!(times(&rig, json!({"limit": "3"})).await, "08:00 08:30 10:00");
    for (limit, has_more) in [(6, true), (7, false)] {
        assert_eq!(search(&rig, json!({"limit": limit})).await.success()["hasMore"], has_more);
    }
}

#[tokio::test]
async fn a_specialty_or_an_exam_is_found_by_code_exact_name_or_part() {
    let rig = klingo(&[]).await;
    for (argument, asked, parameter, code) in [
        ("specialty", json!(225_135), "especialidade", "225135"),
        ("specialty", json!("clinica medica"), "especialidade", "225125"),
        ("specialty", json!("derma"), "especialidade", "225135"),
        ("exam", json!("ecocardiograma"), "exame", "2210"),
        ("exam", json!("ergometrico"), "exame", "2230"),
        ("exam", json!("2211"), "exame", "2211"),
    ] {
        search(&rig, with(json!({"specialty": null}), json!({argument: asked}))).await.success();
        assert_eq!(rig.provider.seen("slots").pop().unwrap().query[parameter], code, "{asked}");
    }
}

#[tokio::test]
async fn a_name_with_no_match_or_several_lists_the_choices() {
    let rig = klingo(&[]).await;
    search(&rig, json!({"specialty": "cirurgia"})).await.invalid(&["CIRURGIA GERAL", "CIRURGIA PLÁSTICA"]);
    search(&rig, json!({"specialty": "astrologia"})).await.invalid(&["CARDIOLOGIA", "PEDIATRIA"]);
    assert_eq!(rig.provider.count("slots"), 0);
}

#[tokio::test]
async fn a_bad_search_is_refused_before_any_call() {
    let rig = klingo(&[]).await;
    search(&rig, json!({"specialty": null})).await.invalid(&["specialty", "exam"]);
    search(&rig, json!({"endDate": day(-1)})).await.invalid(&["endDate"]);
    search(&rig, json!({"endDate": day(46)})).await.invalid(&["endDate"]);
    let bad = json!({"startDate": "semana que vem", "period": "madrugada", "limit": "muitos"});
    search(&rig, bad).await.invalid(&["startDate", "period", "limit"]);
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn klingo_is_asked_15_days_at_a_time_and_no_further_than_needed() {
    let rig = klingo(&[]).await;
    let found = search(&rig, json!({"endDate": day(35)})).await.success();
    assert_eq!((each(&found["slots"], "slotId").len(), &found["hasMore"]), (20, &json!(true)));
    assert_eq!(ranges(&rig), [[day(0), day(14)]]);

    rig.provider.forget_requests();
    let found = search(&rig, json!({"endDate": brazilian(day(35)), "period": "noite", "limit": 100})).await.success();
    assert_eq!((each(&found["slots"], "slotId").len(), &found["hasMore"]), (26, &json!(false)));
    assert_eq!(ranges(&rig), [[day(0), day(14)], [day(15), day(29)], [day(30), day(35)]]);

    // The first 15 days fill the limit exactly, so only the next ones can tell whether there are more.
    let found = search(&rig, json!({"endDate": day(35), "period": "noite", "limit": 11})).await.success();
    assert_eq!(found["hasMore"], true);
}

#[tokio::test]
async fn the_default_range_is_two_weeks_from_today_with_nothing_past() {
    let rig = klingo(&[]).await;
    let (name, times) = ("MADRUGADOR".into(), vec![jiff::civil::Time::MIN]);
    rig.provider.clinic().add_doctor(Doctor {
        id: 1,
        name,
        cbos: Some(CARDIOLOGY),
        procedure: 1,
        times,
        walk_in: false,
    });
    let (first_day, started) = (today(), jiff::Timestamp::now());
    let found = search(&rig, json!({"startDate": null, "endDate": null})).await.success();
    let [first, last] = ranges(&rig)[0];
    assert!((first_day..=today()).contains(&first) && last == first + 14.days());
    assert!(each(&found["slots"], "startAt")[0].parse::<jiff::Timestamp>().unwrap() >= started);
}

#[tokio::test]
async fn no_slots_is_a_success_but_a_reply_of_unknown_shape_is_not() {
    let rig = klingo(&[]).await;
    assert_eq!(times(&rig, json!({"specialty": "cirurgia geral"})).await, "");
    let a_day = json!({"data": day(0), "procedimento": 6101, "profissional": {"nome": "X"}});
    for body in [
        json!(UPSTREAM_TEXT),
        json!({}),
        json!({"horarios": null}),
        json!({"horarios": [a_day]}),
        json!({"horarios": [with(a_day.clone(), json!({"horarios": ["08:00"]}))]}),
        json!({"horarios": [with(a_day.clone(), json!({"horarios": {"a": "cedo"}}))]}),
    ] {
        rig.provider.fail("slots", Fault::reply(200, body));
        search(&rig, json!({})).await.refused("SLOT_MAPPING_UNAVAILABLE");
    }
}

#[tokio::test]
async fn a_search_rides_out_a_429_and_reports_other_refusals() {
    let rig = klingo(&[]).await;
    search(&rig, json!({"planId": INACTIVE_PLAN})).await.refused("PLAN_NOT_ACCEPTED");
    rig.provider.fail("slots", Fault::reply(429, UPSTREAM_TEXT).times(1));
    assert_eq!(times(&rig, json!({"limit": 1})).await, "08:00");
    rig.provider.fail("slots", Fault::reply(500, UPSTREAM_TEXT).every(2));
    search(&rig, json!({"endDate": day(35), "limit": 100})).await.refused("KLINGO_API_ERROR");
}
