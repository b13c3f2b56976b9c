//! Who may ask for the day's list, and for which day.

use super::*;

fn today_in(zone: &str) -> Date {
    jiff::tz::TimeZone::get(zone).unwrap().to_datetime(Timestamp::now()).date()
}

#[tokio::test]
async fn reminders_need_self_service_a_token_of_their_own_and_a_flow_that_books() {
    for (setting, named) in [
        (("SELF_SERVICE", "off"), "SELF_SERVICE"),
        (("STAFF_TOKEN", ""), "STAFF_TOKEN"),
        (("STAFF_TOKEN", MCP_TOKEN), "STAFF_TOKEN"),
        (("STAFF_TOKEN", &format!("outro\nBearer {MCP_TOKEN}")), "STAFF_TOKEN"),
        (("REMINDERS", "talvez"), "REMINDERS"),
        (("KLINGO_FLOW", "hold"), "REMINDERS"),
    ] {
        let refusal = Server::start::<Klingo>("http://127.0.0.1", &on_with(&[setting])).err().expect(named);
        assert!(refusal.contains(named), "{refusal}");
        assert_holds_none(&refusal, &[MCP_TOKEN, STAFF_TOKEN.1]);
    }
}

#[tokio::test]
async fn each_token_opens_only_its_own_route_and_no_tool_gives_the_list() {
    let mut rig = zpro(&ON).await;
    let server = &rig.server;
    let in_the_url = format!("?token={}", STAFF_TOKEN.1);
    for request in [
        get(server, ""),
        get(server, &in_the_url),
        get(server, "?date=nunca").bearer_auth(MCP_TOKEN),
        get(server, "/").bearer_auth(MCP_TOKEN),
        get(server, "").bearer_auth(&STAFF_TOKEN.1[1..]),
        server.post_without_token().bearer_auth(STAFF_TOKEN.1).json(&request("tools/list", json!({}))),
    ] {
        assert_eq!(request.send().await.unwrap().status(), 401);
    }
    let posted = server.client.post(server.url.replace("/mcp", "/reminders")).bearer_auth(STAFF_TOKEN.1);
    let posted = posted.send().await.unwrap();
    assert_eq!((posted.status().as_u16(), posted.headers()["allow"].to_str().unwrap()), (405, "GET"));
    for name in ["lembretes", "reminders"] {
        assert_eq!(server.rpc("tools/call", json!({"name": name, "arguments": {}})).await["error"]["code"], -32602);
    }
    rig.assert_provider_was_not_called();
    assert_holds_none(&rig.server.stop().concat(), &[&STAFF_TOKEN.1[1..]]);
}

#[tokio::test]
async fn with_reminders_off_no_token_gets_a_list() {
    let rig = zpro(&[SELF_SERVICE, STAFF_TOKEN]).await;
    for (token, status) in [(STAFF_TOKEN.1, 401), (MCP_TOKEN, 404)] {
        assert_eq!(get(&rig.server, "").bearer_auth(token).send().await.unwrap().status(), status);
    }
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn two_staff_tokens_work_while_one_replaces_the_other() {
    let rig =
        zpro(&on_with(&[("STAFF_TOKEN", &format!("Bearer o0token0anterior0da0equipe\n{}\n", STAFF_TOKEN.1))])).await;
    list(&rig.server).await;
    assert_eq!(get(&rig.server, "").bearer_auth("o0token0anterior0da0equipe").send().await.unwrap().status(), 200);
}

#[tokio::test]
async fn the_date_is_from_today_to_7_days_ahead_in_any_form() {
    let zone = zone_at_noon();
    let today = today_in(&zone);
    let rig = zpro(&on_with(&[("CLINIC_TIMEZONE", &zone)])).await;
    for bad in [today - 1.day(), today + 8.days()].map(|date| date.to_string()).iter().map(String::as_str).chain([
        "amanha",
        "31/02/2099",
        "undefined",
        "%FF%00",
    ]) {
        let (status, body) = ask_for(&rig.server, &format!("?date={bad}")).await;
        assert_eq!(status, 400, "{bad}");
        Answer(body).invalid(&["date"]);
    }
    rig.assert_provider_was_not_called();

    let last = today + 7.days();
    for (query, date) in [
        (String::new(), today + 1.day()),
        ("?date=".to_owned(), today + 1.day()),
        (format!("?date={today}"), today),
        (format!("/?date={}", brazilian(last)), last),
        (format!("?outro=1&date=+{}%20", brazilian(last).replace('/', "%2F")), last),
        (format!("?date={last}T23:30:00.000-03:00"), last),
    ] {
        let mut empty = json!({"success": true, "date": date, "withoutPhone": 0, "reminders": []});
        if is_national_holiday(date) {
            empty["closed"] = true.into();
        }
        assert_eq!(ask_for(&rig.server, &query).await, (200, empty), "{query}");
    }

    let hour = |hours: i64| Appointment::at(Timestamp::now() + hours.hours()).of(NAME, PHONE);
    let (_, to_come) = (rig.add(hour(-1)), rig.add(hour(1)));
    let (_, listed) = ask_for(&rig.server, &format!("?date={today}")).await;
    assert_eq!(each(&listed["reminders"], "appointmentId"), [to_come.to_string()]);
}

#[tokio::test]
async fn tomorrow_is_the_clinics() {
    // At any moment, these two are on different days.
    for zone in ["Pacific/Kiritimati", "Pacific/Pago_Pago"] {
        let rig = zpro(&on_with(&[("CLINIC_TIMEZONE", zone)])).await;
        let tomorrow = || json!(today_in(zone) + 1.day());
        let (before, (_, listed), after) = (tomorrow(), ask_for(&rig.server, "").await, tomorrow());
        assert!([before, after].contains(&listed["date"]), "{zone}: {listed}");
    }
}
