//! The key, the token, and Google's refusals.

use agenda_simulators::google::{TOKEN_PREFIX, key_file};

use super::*;

fn refusal(status: u16, reason: &str) -> Fault {
    Fault::reply(status, json!({"error": {"errors": [{"reason": reason, "message": UPSTREAM_TEXT}]}}))
}

#[tokio::test]
async fn a_token_is_shared_and_renewed_once_and_no_secret_is_logged() {
    let mut rig = clinic::<Google>().await;
    join_all((0..4).map(|_| first_free(&rig, IARA))).await;
    assert_eq!(rig.provider.count("token"), 1);
    rig.provider.clinic().expire_tokens();
    booked(&rig, hers(ten())).await;
    assert_eq!(rig.provider.count("token"), 2);

    rig.provider.clinic().expire_tokens();
    rig.provider.fail("token", Fault::reply(400, json!({"error": "invalid_grant"})));
    let error = search(&rig, json!({})).await.refused("AUTHENTICATION_ERROR");
    let said = format!("{error}{}", rig.server.stop().concat());
    let key: Value = serde_json::from_str(&key_file("")).unwrap();
    let mut secrets = key["private_key"].as_str().unwrap().lines().filter(|line| line.len() > 20).chain([TOKEN_PREFIX]);
    assert!(!secrets.any(|secret| said.contains(secret)), "{said}");
}

#[tokio::test]
async fn each_refusal_has_its_code() {
    let rig = clinic::<Google>().await;
    for (fault, code, word) in [
        (refusal(403, "rateLimitExceeded"), "GOOGLE_API_ERROR", "mesma chamada"),
        (refusal(403, "quotaExceeded"), "GOOGLE_API_ERROR", "recepção"),
        (refusal(403, "requiredAccessLevel"), "AUTHENTICATION_ERROR", "compartilhada"),
        (refusal(404, "notFound"), "AUTHENTICATION_ERROR", "compartilhada"),
    ] {
        rig.provider.fail("insert", fault);
        assert_says(&book(&rig, HER_PHONE, hers(ten())).await.refused(code), &[word]);
    }
    assert_eq!(rig.provider.count("insert"), 4);
}

#[tokio::test]
async fn one_calendar_that_is_not_shared_fails_the_call() {
    let rig = with_two_calendars().await;
    let own = booked(&rig, with(hers(ten()), json!({"professional": TEO}))).await;
    rig.provider.clinic().calendars.remove(TEOS_CALENDAR);
    search(&rig, json!({"professional": TEO})).await.refused("AUTHENTICATION_ERROR");
    rig.call_with(HER_PHONE, "cancelar", own).await.refused("AUTHENTICATION_ERROR");
}

#[test]
fn start_up_needs_hours_a_whole_key_and_no_key_of_another_vendor() {
    let (_port, url) = refusing_port();
    let (usual, no_hours) = (Profile::new(Lines::default().profile()), Profile::new("[rules]"));
    let zpros = Profile::new(Lines { iara: "user_id = 21", ..Lines::default() }.profile());
    let plain_http = key_file("http://contas.example");
    for (settings, cause) in [
        (vec![], "hours"),
        (vec![no_hours.setting()], "hours"),
        (vec![zpros.setting()], "user_id"),
        (vec![usual.setting(), ("GOOGLE_SERVICE_ACCOUNT", r#"{"private_key": "segredo"}"#)], "JSON"),
        (vec![usual.setting(), ("GOOGLE_SERVICE_ACCOUNT", &plain_http)], "https"),
    ] {
        let complaint = Server::start::<Google>(&url, &settings).err().expect("it must not start");
        assert!(complaint.contains(cause) && !complaint.contains("segredo"), "{complaint}");
    }
}
