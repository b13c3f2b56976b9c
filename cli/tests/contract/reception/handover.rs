use super::*;

#[tokio::test]
async fn a_handover_is_listed_with_whom_to_call_and_asks_no_provider() {
    let rig = zpro(&ON).await;
    let arguments = handover(json!({"reason": "Atraso", "patientName": NAME, "patientPhone": STRANGERS_PHONE}));
    let result = rig.call_with(&[by_phone(PHONE), by_id("zap:1")], "encaminhar", arguments).await.success();
    let item = only_item(&rig.server).await;
    let expected = json!({
        "id": result["reference"], "key": item["key"], "kind": "handover", "reason": "atraso", "createdAt": item["createdAt"],
        "notes": [SUMMARY], "phone": PHONE, "phoneVerified": true, "senderId": "zap:1", "patientName": NAME,
    });
    assert_eq!((item, &result["duplicate"]), (expected, &json!(false)));
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn a_sender_has_one_item_for_each_reason_which_keeps_the_last_five_notes() {
    let rig = zpro(&ON).await;
    for number in 1..=6 {
        let result = rig.ask("encaminhar", handover(json!({"summary": format!("Recado {number}")}))).await.success();
        assert_eq!(result["duplicate"], false);
    }
    let before = only_item(&rig.server).await;
    assert_eq!(before["notes"], json!(["Recado 2", "Recado 3", "Recado 4", "Recado 5", "Recado 6"]));
    assert_eq!(rig.ask("encaminhar", handover(json!({"summary": "recado  6"}))).await.success()["duplicate"], true);
    assert_eq!(only_item(&rig.server).await, before);

    rig.ask("encaminhar", handover(json!({"summary": "Recado 6", "patientName": NAME}))).await.success();
    let corrected = only_item(&rig.server).await;
    assert!(corrected["patientName"] == NAME && corrected["key"] != before["key"], "{corrected}");

    rig.ask("encaminhar", handover(json!({"reason": "nota fiscal"}))).await.success();
    rig.ask("encaminhar", handover(json!({"reason": "urgência"}))).await.success();
    assert_eq!(each(&inbox(&rig.server).await.into(), "reason"), ["urgencia", "atendente", "outro"]);
}

#[tokio::test]
async fn a_typed_phone_is_unverified_and_never_reaches_its_owners_item() {
    let rig = zpro(&ON).await;
    rig.call("encaminhar", handover(json!({}))).await.invalid(&["patientPhone"]);
    rig.call("encaminhar", handover(json!({"patientPhone": "123"}))).await.invalid(&["patientPhone", "DDD"]);
    rig.ask("encaminhar", handover(json!({}))).await.success();
    assert_eq!(rig.call("encaminhar", handover(json!({"patientPhone": PHONE}))).await.success()["duplicate"], false);
    let items = inbox(&rig.server).await;
    assert_eq!(Vec::from_iter(items.iter().map(|item| &item["phoneVerified"])), [true, false]);
}

#[tokio::test]
async fn neither_a_long_summary_nor_a_bad_phone_loses_a_known_senders_request() {
    let rig = zpro(&ON).await;
    let send = async |phone| {
        let arguments = handover(json!({"summary": "ç".repeat(2_000), "patientPhone": phone}));
        rig.call_with(&[by_id("web:1")], "encaminhar", arguments).await.success()
    };
    assert_says(&send("123").await, &["patientPhone"]);
    let item = only_item(&rig.server).await;
    assert_eq!((item["notes"][0].as_str().unwrap().chars().count(), item.get("phone")), (500, None));
    send(PHONE).await;
    assert_eq!(only_item(&rig.server).await["phone"], PHONE);
}

#[tokio::test]
async fn every_answer_to_an_urgency_says_to_call_192() {
    let (rig, urgency) = (zpro(&ON).await, handover(json!({"reason": "urgencia"})));
    rig.call("encaminhar", urgency.clone()).await.invalid(&["192"]);
    for _ in 0..2 {
        assert_says(&rig.ask("encaminhar", urgency.clone()).await.success(), &["192"]);
    }
}

#[tokio::test]
async fn a_message_that_sends_the_patient_to_reception_names_the_tool_only_where_there_is_one() {
    for (settings, is_named) in [(&ON[..], true), (&[][..], false)] {
        let rig = klingo(settings).await;
        let error = rig.book(json!({"patientPhone": STRANGERS_PHONE})).await.refused("PATIENT_NOT_FOUND");
        assert_eq!(error["message"].as_str().unwrap().contains("encaminhar"), is_named, "{error}");
        assert_eq!(rig.tools.contains_key("encaminhar"), is_named);
        assert!(!rig.book(json!({})).await.success()["message"].as_str().unwrap().contains("encaminhar"));
    }
}

#[tokio::test]
async fn a_locked_file_fails_a_handover_and_no_search_and_what_was_stored_outlives_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ledger.sqlite");
    let settings = on_with(&[]);
    let settings = [&settings[..], &[("LEDGER_FILE", path.to_str().unwrap())]].concat();
    let mut rig = klingo(&settings).await;
    let lock = rusqlite::Connection::open(&path).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    let error = rig.ask("encaminhar", handover(json!({"reason": "urgencia"}))).await.refused("SERVICE_UNAVAILABLE");
    assert_says(&error, &["não foi avisada", "192"]);
    rig.ask("consultar_horarios", json!({"specialty": "cardiologia"})).await.success();
    drop(lock);

    rig.ask("encaminhar", handover(json!({"patientName": MARINA.name}))).await.success();
    rig.server.stop();
    for file in std::fs::read_dir(folder.path()).unwrap() {
        assert_discreet(&String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()));
    }
    rig.restart(&settings);
    assert_eq!(only_item(&rig.server).await["patientName"], *MARINA.name);
}

#[tokio::test]
async fn a_released_file_keeps_its_records_and_its_version_when_reception_is_turned_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ledger.sqlite");
    let file = rusqlite::Connection::open(&path).unwrap();
    file.execute_batch(include_str!("../one_server/format-1.sql")).unwrap();
    let contents = || {
        let query = "SELECT group_concat(claims), (SELECT user_version FROM pragma_user_version) FROM records";
        file.query_one(query, [], |row| <(String, i64)>::try_from(row)).unwrap()
    };
    let released = contents();
    let rig = zpro(&on_with(&[("LEDGER_FILE", path.to_str().unwrap())])).await;
    rig.ask("encaminhar", handover(json!({}))).await.success();
    assert_eq!((inbox(&rig.server).await.len(), contents()), (1, released));
}
