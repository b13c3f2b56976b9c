use crate::support::*;

fn tool_calls<C>(rig: &mut Rig<C>) -> Vec<Value> {
    let stdout = rig.server.stop().remove(0);
    let lines = stdout.lines().map(|line| serde_json::from_str::<Value>(line).expect("every line is JSON"));
    lines.filter(|line| line["message"] == "tool call").collect()
}

#[tokio::test]
async fn each_tool_call_writes_one_line_with_its_code_outcome_and_timings() {
    let mut rig = zpro(&[SELF_SERVICE]).await;
    rig.provider.fail("create", Fault::slow_reply(Duration::from_millis(100)));
    rig.book(json!({})).await.written();
    rig.book(json!({})).await.duplicate();
    rig.ask("consultar_agendamentos", json!({})).await.success();
    rig.book(json!({"startAt": "logo"})).await.invalid(&["startAt"]);
    rig.provider.fail("create", Fault::reply(200, UPSTREAM_TEXT));
    rig.book(json!({"startAt": at(1, "10:00")})).await.unmapped();
    rig.provider.fail("create", Fault::reply(503, UPSTREAM_TEXT));
    let error = rig.book(json!({"startAt": at(2, "10:00")})).await.unknown("ZPRO_API_ERROR");

    let lines = tool_calls(&mut rig);
    let list = json!(lines);
    assert_eq!(each(&list, "outcome"), ["written", "duplicate", "read", "unchanged", "unmapped", "unknown"]);
    assert_eq!(each(&list, "code"), ["OK", "OK", "OK", "VALIDATION_ERROR", "OK", "ZPRO_API_ERROR"]);
    assert_eq!(each(&list, "tool")[1..3], ["agendar", "consultar_agendamentos"]);
    assert_eq!(each(&list, "clinic"), ["clinica-de-teste"; 6]);
    assert_eq!(std::collections::BTreeSet::from_iter(each(&list, "requestId")).len(), 6);
    assert!(each(&list, "timestamp").iter().all(|time| time.parse::<jiff::Timestamp>().is_ok()));
    assert_eq!(lines[5]["reference"], error["reference"]);
    assert!(lines[4]["reference"].is_string());
    let [total, provider, ledger] = ["totalMs", "providerMs", "ledgerMs"].map(|name| lines[0][name].as_f64().unwrap());
    assert!(provider >= 100.0 && provider + ledger <= total, "{}", lines[0]);
}

#[tokio::test]
async fn a_handshake_is_not_a_tool_call() {
    let mut rig = klingo(&[]).await;
    rig.server.rpc("ping", json!({})).await;
    assert_eq!(tool_calls(&mut rig), [Value::Null; 0]);
}

#[tokio::test]
async fn private_data_in_the_wrong_place_stays_out_of_the_log() {
    let mut rig = klingo(&[SELF_SERVICE]).await;
    let private = format!("{} {} {} {}", MARINA.name, MARINA.phone, MARINA.cpf, MARINA.birth_date);
    rig.server.rpc(&private, json!({})).await;
    rig.server.rpc("tools/call", json!({"name": private, "arguments": {}})).await;
    rig.server.rpc("tools/call", json!({"name": "agendar", "arguments": private})).await;
    rig.server.post().header("origin", &private).json(&request("ping", json!({}))).send().await.unwrap();
    rig.call_from(Some(&private), "consultar_agendamentos", json!({})).await.refused("FORBIDDEN");
    rig.call("consultar_horarios", json!({"specialty": private})).await.refused("VALIDATION_ERROR");
    rig.provider.fail("vouchers", Fault::reply(200, json!([{"id": 1, "data": private, "hora": private}])));
    rig.ask("consultar_agendamentos", json!({})).await.refused("KLINGO_API_ERROR");
    assert_discreet(&rig.server.stop().concat());
}
