//! Settings, and the login that every call shares.

use agenda_simulators::clinicall::{LOGIN, TENANT_ID};

use super::*;
use crate::reminders::{REMINDERS, STAFF_TOKEN};

#[test]
fn a_setting_that_is_missing_wrong_or_not_for_clinicall_stops_start_up_by_name() {
    let required = ["BASE_URL", "TENANT_ID", "LOGIN", "PASSWORD", "INSURANCE_ID", "PROCEDURE_ID"];
    let required = required.map(|name| format!("CLINICALL_{name}"));
    let wrong = [
        ("CLINICALL_INSURANCE_ID", "particular"),
        ("CLINICALL_PROCEDURE_ID", "-1"),
        ("CLINICALL_TENANT_ID", "clínica sul"),
        ("CLINICALL_PASSWORD", "uma\noutra"),
        ("SELF_SERVICE", "on"),
        ("SELF_SERVICE", "unverified"),
        REMINDERS,
    ];
    for setting in required.iter().map(|name| (name.as_str(), "")).chain(wrong) {
        let refusal = Server::start::<Clinicall>("http://127.0.0.1", &[STAFF_TOKEN, setting]).err().expect(setting.0);
        assert!(refusal.contains(setting.0), "{refusal}");
        assert_holds_none(&refusal, &[PASSWORD, "uma\noutra"]);
    }
    let for_klingo = Profile::new("[klingo]\nself_pay_plan = 1");
    let refusal = Server::start::<Clinicall>("http://127.0.0.1", &[for_klingo.setting()]).err().unwrap();
    assert!(refusal.contains("[klingo]"), "{refusal}");
}

#[tokio::test]
async fn calls_share_one_login_and_carry_its_token_bare_beside_the_tenant() {
    let rig = clinicall(&[]).await;
    rig.provider.clinic().login_ends_sessions = true;
    for round in 1..=2 {
        join_all((0..6).map(|_| async { search(&rig, json!({})).await.success() })).await;
        assert_eq!(rig.provider.count("login"), round);
        rig.provider.clinic().expire_sessions();
    }
    assert_eq!(rig.last_body("login"), json!({"login": LOGIN, "password": PASSWORD}));
    for request in rig.provider.requests() {
        assert_eq!(request.headers["x-tenantid"], TENANT_ID);
        assert!(request.route == "login" || request.headers["x-auth-token"].starts_with(SESSION_PREFIX));
    }
}

#[tokio::test]
async fn after_a_401_the_request_is_repeated_once_in_a_new_session() {
    let rig = clinicall(&[many_bookings().setting()]).await;
    let (first, second) = (offered(&rig, 0).await, offered(&rig, 1).await);
    rig.provider.fail("book", Fault::reply(401, "").times(1));
    book(&rig, &MARINA, &first).await.written();
    assert_eq!((rig.provider.count("login"), rig.provider.count("book")), (2, 2));

    rig.provider.forget_requests();
    rig.provider.fail("book", Fault::reply(401, ""));
    book(&rig, &MARINA, &second).await.refused("AUTHENTICATION_ERROR");
    assert_eq!((rig.provider.count("login"), rig.provider.count("book")), (1, 2));

    // The booking was refused, so a login that then fails leaves nothing in doubt.
    rig.provider.fail("login", Fault::reply(500, ""));
    book(&rig, &MARINA, &second).await.refused("CLINICALL_API_ERROR");
    rig.provider.heal();
    book(&rig, &MARINA, &second).await.written();
}

#[tokio::test]
async fn a_login_that_gives_no_token_is_a_failure_that_repeats_no_password() {
    let mut rig = clinicall(&[SHORT_TIMEOUT]).await;
    let echo = json!({"code": "INFO", "token": "abc", "message": PASSWORD});
    let mut said = String::new();
    for (fault, code) in [
        (Fault::reply(200, echo.clone()), "AUTHENTICATION_ERROR"),
        (Fault::reply(200, "").header("x-auth-token", " "), "AUTHENTICATION_ERROR"),
        (Fault::reply(400, echo.clone()), "AUTHENTICATION_ERROR"),
        (Fault::reply(403, echo.clone()).header("x-auth-token", SESSION_PREFIX), "AUTHENTICATION_ERROR"),
        (Fault::reply(307, "").header("location", "/partners/company"), "CLINICALL_API_ERROR"),
        (Fault::reply(500, echo), "CLINICALL_API_ERROR"),
        (Fault::stall(), "CLINICALL_TIMEOUT"),
    ] {
        rig.provider.fail("login", fault);
        said += &search(&rig, json!({})).await.refused(code).to_string();
        // A server stops trying after three refusals.
        said += &rig.server.stop().concat();
        rig.restart(&[SHORT_TIMEOUT]);
    }
    assert_eq!(rig.routes(), ["login"; 7]);
    assert_tells_of_nobody(&said);
}

#[tokio::test]
async fn a_password_keeps_its_spaces_accents_and_quotes() {
    for (saved, sent) in [
        ("  pão de açúcar nº 7\n", "pão de açúcar nº 7"),
        (r#"Bearer a"b\c"#, r#"Bearer a"b\c"#),
        ("{chave  dupla}", "{chave  dupla}"),
        (r#"{"senha": "coração valente"}"#, "coração valente"),
    ] {
        let mut rig = clinicall(&[("CLINICALL_PASSWORD", saved), ("CLINICALL_LOGIN", "joão da recepção")]).await;
        let error = search(&rig, json!({})).await.refused("AUTHENTICATION_ERROR");
        assert_eq!(rig.last_body("login"), json!({"login": "joão da recepção", "password": sent}));
        assert_holds_none(&format!("{error} {:?}", rig.server.stop()), &[sent]);
    }
}
