//! What a profile changes in a server, and what a server without one keeps.

use super::*;

on_every_clinic!(with_no_profile_the_cap_and_the_question_hold_and_there_is_no_horizon);

async fn with_no_profile_the_cap_and_the_question_hold_and_there_is_no_horizon<C: Staff>(settings: Settings<'_>) {
    let rig = Rig::<C>::start(settings).await;
    rig.booked(HIS_PHONE, booking(&RENATA, 0, "08:00")).await;
    rig.agendar(HIS_PHONE, booking(&RENATA, 1, "08:00")).await.refused("ALREADY_BOOKED");
    let far = (700..).step_by(7).find(|offset| !is_national_holiday(day(*offset))).unwrap();
    for offset in [1, 2, 3, far] {
        rig.booked(HIS_PHONE, additional(booking(&RENATA, offset, "08:00"))).await;
    }
    rig.agendar(HIS_PHONE, additional(booking(&RENATA, 4, "08:00"))).await.refused("LIMIT_REACHED");
}

fn arguments_of<'a, C>(rig: &'a Rig<C>, tool: &str) -> Vec<&'a str> {
    rig.tools[tool]["inputSchema"]["properties"].as_object().unwrap().keys().map(String::as_str).collect()
}

#[tokio::test]
async fn with_no_profile_zpro_closes_on_holidays_and_has_no_grid_and_no_catalogue() {
    let rig = zpro(&[("ZPRO_OPENING_HOURS", "seg-dom 08:00-18:00")]).await;
    let new_year = |time| format!("{}-01-01T{time}:00-03:00", today().year() + 1);
    rig.book(json!({"startAt": new_year("14:00")})).await.refused("CLINIC_CLOSED");
    let booked = rig.book(json!({"startAt": at(0, "14:07"), "endAt": at(0, "17:00")})).await.written();
    assert_eq!(booked["endAt"], at(0, "17:00"));
    assert!(!rig.tools.contains_key("consultar_catalogo") && !arguments_of(&rig, "agendar").contains(&"service"));
}

#[tokio::test]
async fn even_an_empty_profile_lists_every_tool_and_argument_that_one_may_bring() {
    let rig = Rig::<Zpro>::with_profile("", &[SELF_SERVICE]).await;
    for (tool, names) in [
        ("agendar", &["professional", "service", "additional"][..]),
        ("consultar_horarios", &["professional", "service", "startTime", "endTime", "weekdays"]),
        ("remarcar", &["professional"]),
        ("consultar_catalogo", &["kind"]),
    ] {
        assert!(names.iter().all(|name| arguments_of(&rig, tool).contains(name)), "{tool}");
    }
    assert_eq!(rig.call("consultar_catalogo", json!({"kind": "servicos"})).await.success()["items"], json!([]));
    search(&rig, json!({})).await.refused("NOT_SUPPORTED");
    for tool in [&rig.tools["agendar"], &Rig::<Klingo>::with_profile("", &[]).await.tools["agendar"]] {
        assert_eq!(tool["inputSchema"]["properties"]["additional"]["type"], "boolean");
    }
}

#[test]
fn a_wrong_or_missing_profile_stops_start_up() {
    let (_port, url) = refusing_port();
    let (misspelt, zpros) = (Profile::new("[rules]\nper_sendr = 1"), Profile::new("\n\n[agenda]"));
    for (refusal, cause) in [
        (Server::start::<Zpro>(&url, &[misspelt.setting()]), "line 2"),
        (Server::start::<Klingo>(&url, &[zpros.setting()]), "line 3"),
        (Server::start::<Zpro>(&url, &[("CLINIC_PROFILE", "nenhum.toml")]), "cannot be read"),
    ] {
        let complaint = refusal.err().expect("it must not start");
        assert!(complaint.contains("CLINIC_PROFILE") && complaint.contains(cause), "{complaint}");
    }
}

#[tokio::test]
async fn the_self_pay_plan_is_for_a_booking_and_a_price_that_name_none_and_never_for_a_move() {
    let rig = ruled::<Klingo>("[klingo]\nself_pay_plan = 1", &[]).await;
    rig.booked(NOBODY, booking(&RENATA, 0, "08:00")).await;
    assert_eq!(rig.last_body("book")["plano"], 1);
    rig.booked(NOBODY, with(booking(&RENATA, 1, "08:00"), json!({"planId": "510", "additional": true}))).await;
    assert_eq!(rig.last_body("book")["plano"], 510);
    let price = rig.call("consultar_catalogo", json!({"kind": "preco", "specialtyId": "6101"})).await.success();
    assert_eq!(price["items"][0]["price"], "R$ 250,00");

    let by_staff = rig.add(RENATA.id, slot(2, "08:00"));
    rig.call_with(HER_PHONE, "remarcar", moving(&RENATA, by_staff, 3, "08:00")).await.written();
    assert_eq!(rig.last_body("book").get("plano"), None);
}
