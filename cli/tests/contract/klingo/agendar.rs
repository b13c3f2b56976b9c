use agenda_simulators::klingo::{ACTIVE_PLAN, INACTIVE_PLAN, SESSION_PREFIX, TOKEN};

use crate::{klingo::support::*, support::*};

const MARKER: &str = "Confirmado via MCP Server - Klingo";

fn holds(rig: &Rig<Klingo>) -> usize {
    rig.provider.clinic().holds(jiff::Timestamp::now()).count()
}

#[tokio::test]
async fn a_booking_identifies_reads_the_vouchers_holds_and_books() {
    let rig = klingo(&[]).await;
    rig.book(json!({"planId": ACTIVE_PLAN.to_string()})).await.written();

    assert_eq!(rig.routes(), ["identify", "vouchers", "hold", "book"]);
    let requests = rig.provider.requests();
    assert!(requests.iter().all(|request| request.headers["x-app-token"] == TOKEN));
    assert!(requests[1..].iter().all(|request| request.headers["authorization"].contains(SESSION_PREFIX)));
    let common = json!({"procedimento": "6101", "id": slot(0, "08:30"), "plano": ACTIVE_PLAN});
    assert_eq!(requests[2].body, with(common.clone(), json!({"confirmado": MARKER})));
    let reference = requests[3].body["id_externo"].as_str().unwrap();
    assert_eq!(requests[3].body, with(common, json!({"obs": MARKER, "id_externo": reference})));
}

#[tokio::test]
async fn the_result_names_the_doctor_and_the_unit_and_has_no_end() {
    let rig = klingo(&[]).await;
    let appointment = rig.book(json!({})).await.written();
    let id = rig.provider.clinic().standing().next().unwrap().id;
    let expected = json!({
        "id": id.to_string(), "status": "confirmed", "startAt": at(0, "08:30"),
        "when": format!("segunda-feira, {} às 08:30", brazilian(day(0))),
        "professional": "LÚCIA INVENTADA AMARAL", "unit": "UNIDADE SIMULADA",
        "slotId": slot(0, "08:30"), "specialtyId": "6101",
        "procedure": "CONSULTA CARDIOLÓGICA", "specialty": "225120",
    });
    assert_eq!(appointment, expected);
    assert_eq!(rig.last_body("book").get("plano"), None);
}

#[tokio::test]
async fn a_slot_id_of_another_form_is_passed_on_as_it_came() {
    let rig = klingo(&[]).await;
    rig.provider.fail("hold", Fault::reply(200, json!({})));
    rig.provider.fail("book", Fault::reply(200, json!({"id": "9", "data": day(3), "hora": "16:20:00"})));
    assert_eq!(rig.book(json!({"slotId": "A/7 b"})).await.written()["startAt"], at(3, "16:20"));
    assert_eq!(rig.last_body("book")["id"], "A/7 b");
}

#[tokio::test]
async fn a_failure_to_hold_changes_nothing_and_names_the_step() {
    let rig = klingo(&[SHORT_TIMEOUT]).await;
    for (fault, code) in [
        (Fault::reply(500, UPSTREAM_TEXT), "KLINGO_API_ERROR"),
        (Fault::drop_connection().committed(), "KLINGO_API_ERROR"),
        (Fault::stall(), "KLINGO_TIMEOUT"),
    ] {
        rig.provider.fail("hold", fault);
        assert_says(&rig.book(json!({})).await.refused(code), &["reserva"]);
    }
    assert_eq!([rig.provider.count("hold"), rig.provider.count("book")], [3, 0]);
    rig.provider.heal();
    rig.book(json!({})).await.written();
}

#[tokio::test]
async fn any_2xx_to_the_hold_goes_on_to_the_booking() {
    let rig = klingo(&[]).await;
    rig.provider.fail("hold", Fault::reply(202, UPSTREAM_TEXT));
    rig.book(json!({})).await.written();
}

#[tokio::test]
async fn a_refused_booking_is_read_from_its_body_and_releases_the_hold() {
    let rig = klingo(&[]).await;
    let message = |text: &str| json!({"msg": format!("{text} {UPSTREAM_TEXT}")});
    for (status, body, code) in [
        (400, message("Horário já ocupado"), "SLOT_TAKEN"),
        (403, json!(r#"{"msg": "Hor\u00e1rio j\u00e1 ocupado"}"#), "SLOT_TAKEN"),
        (403, json!("Horário já ocupado"), "SLOT_TAKEN"),
        (403, json!({"plano": [UPSTREAM_TEXT]}), "PLAN_NOT_ACCEPTED"),
        (403, message("Plano OURO inativado."), "PLAN_NOT_ACCEPTED"),
        (403, message("Operadora com atendimento suspenso."), "PLAN_NOT_ACCEPTED"),
        (403, message("Nenhum médico credenciado para"), "PLAN_NOT_ACCEPTED"),
        (403, json!({"email": [UPSTREAM_TEXT]}), "VALIDATION_ERROR"),
        (403, message("Procedimento não identificado"), "VALIDATION_ERROR"),
        (403, message("Proibido"), "AUTHENTICATION_ERROR"),
        (419, json!(UPSTREAM_TEXT), "AUTHENTICATION_ERROR"),
    ] {
        rig.provider.forget_requests();
        rig.provider.fail("book", Fault::reply(status, body));
        assert_says(&rig.book(json!({})).await.refused(code), &["confirmação"]);
        assert_eq!((rig.provider.count("book"), holds(&rig)), (1, 0), "{code}");
    }
}

#[tokio::test]
async fn someone_elses_slot_and_an_inactive_plan_stop_at_the_hold() {
    let rig = klingo(&[]).await;
    rig.book(json!({"planId": INACTIVE_PLAN})).await.refused("PLAN_NOT_ACCEPTED");
    rig.add(OTAVIO.id, slot(0, "08:30"));
    rig.book(json!({})).await.refused("SLOT_TAKEN");
    assert_eq!(rig.provider.count("book"), 0);
}

#[tokio::test]
async fn a_booking_with_no_clear_answer_is_unknown_under_the_reference_that_klingo_got() {
    let rig = klingo(&[many_bookings().setting(), SHORT_TIMEOUT]).await;
    blind_once_sent(&rig);
    let faults = [(Fault::reply(502, UPSTREAM_TEXT), "KLINGO_API_ERROR"), (Fault::stall(), "KLINGO_TIMEOUT")];
    for (offset, (fault, code)) in (0..).zip(faults) {
        rig.provider.fail("book", fault);
        let error = rig.book(json!({"slotId": slot(offset, "08:30")})).await.unknown(code);
        assert_says(&error, &["confirmação", "mesma chamada"]);
        assert_eq!(error["reference"], rig.last_body("book")["id_externo"]);
    }
    assert_eq!([rig.provider.count("book"), rig.provider.count("release")], [2, 0]);
}

#[tokio::test]
async fn a_2xx_of_unknown_shape_is_a_success_built_from_the_slot_id() {
    let rig = klingo(&[many_bookings().setting()]).await;
    let bodies = [json!(UPSTREAM_TEXT), json!({"id": 4, "data": day(9)}), json!({"msg": "Horário já ocupado"})];
    for (offset, body) in (0..).zip(bodies) {
        rig.provider.fail("book", Fault::reply(200, body));
        let appointment = rig.book(json!({"slotId": slot(offset, "08:30")})).await.unmapped();
        assert_eq!((appointment.get("id"), &appointment["status"]), (None, &json!("accepted")));
        assert_eq!(appointment["startAt"], at(offset, "08:30"));
    }
}

#[tokio::test]
async fn a_booking_that_the_rate_limit_never_lets_in_leaves_time_to_release_its_hold() {
    let rig = klingo(&[]).await;
    rig.provider.fail("book", Fault::reply(429, UPSTREAM_TEXT));
    rig.provider.fail("release", Fault::reply(429, UPSTREAM_TEXT).times(2));
    assert_says(&rig.book(json!({})).await.refused("KLINGO_API_ERROR"), &["confirmação"]);
    assert!(rig.provider.count("book") > 5);
    assert_eq!((holds(&rig), rig.standing()), (0, vec![]));
}
