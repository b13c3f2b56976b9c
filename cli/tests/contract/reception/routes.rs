use super::*;

const ROUTES: [(Method, &str); 3] =
    [(Method::GET, "/inbox"), (Method::GET, "/report"), (Method::POST, "/inbox/x/close")];

#[tokio::test]
async fn the_routes_take_the_staff_token_alone_and_one_method_each() {
    let rig = zpro(&ON).await;
    for (method, path) in ROUTES {
        let request = || at_path(&rig.server, method.clone(), path);
        for refused in [request(), request().bearer_auth(MCP_TOKEN)] {
            let response = refused.send().await.unwrap();
            assert!(response.status() == 401 && response.headers()["cache-control"] == "no-store", "{path}");
        }
        let response = at_path(&rig.server, Method::PUT, path).bearer_auth(STAFF_TOKEN.1).send().await.unwrap();
        assert!(response.status() == 405 && response.headers()["allow"] == method.as_str(), "{path}");
    }
}

#[tokio::test]
async fn with_reception_off_nothing_is_served_and_with_it_on_no_days_list() {
    let off = zpro(&[crate::reminders::REMINDERS, STAFF_TOKEN, SELF_SERVICE]).await;
    let on = zpro(&ON).await;
    for (rig, path) in [(&off, "/inbox"), (&off, "/report"), (&off, "/recepcao"), (&on, "/reminders")] {
        let response = at_path(&rig.server, Method::GET, path).bearer_auth(STAFF_TOKEN.1).send().await.unwrap();
        assert_eq!(response.status(), 401, "{path}");
    }
}

#[test]
fn reception_needs_a_staff_token_of_its_own() {
    for settings in [&[RECEPTION][..], &[RECEPTION, ("STAFF_TOKEN", MCP_TOKEN)]] {
        let refusal = Server::start::<Zpro>("http://127.0.0.1:9", settings).err().unwrap();
        assert!(refusal.contains("STAFF_TOKEN"), "{refusal}");
    }
}

#[tokio::test]
async fn a_stale_key_or_a_bad_body_leaves_the_item_open() {
    let rig = zpro(&ON).await;
    rig.ask("encaminhar", handover(json!({}))).await.success();
    let seen = only_item(&rig.server).await;
    rig.ask("encaminhar", handover(json!({"summary": "Mais um recado."}))).await.success();
    for (body, status) in [
        (json!({"key": seen["key"]}), 409),
        (json!({"boked": true}), 400),
        (json!({"booked": "talvez"}), 400),
        (json!({"key": "x".repeat(10_000)}), 400),
    ] {
        assert_eq!(close(&rig.server, &seen, body).await.0, status);
    }
    for id in ["x".to_owned(), "0".repeat(20), format!("{}0", seen["id"].as_str().unwrap()), "x".repeat(3_000)] {
        assert_eq!(close(&rig.server, &json!({"id": id}), Value::Null).await.0, 404);
    }
    let current = only_item(&rig.server).await;
    for _ in 0..2 {
        assert_eq!(close(&rig.server, &current, json!({"key": current["key"]})).await, (200, json!({"success": true})));
    }
    assert_eq!(inbox(&rig.server).await.len(), 0);
}
