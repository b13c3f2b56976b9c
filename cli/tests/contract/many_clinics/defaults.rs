//! What a server of one clinic does with only the required settings.

use std::os::unix::fs::PermissionsExt;

use super::*;

#[tokio::test]
async fn the_ledger_is_on_disk_and_a_restart_forgets_nothing() {
    let home = TempDir::new().unwrap();
    let state = home.path().join("not/made/yet");
    let settings = [("XDG_STATE_HOME", state.to_str().unwrap())];
    let mut rig = zpro(&settings).await;
    rig.blind();
    rig.provider.fail("create", Fault::reply(504, "").committed().times(1));
    rig.book(json!({})).await.unknown("ZPRO_API_ERROR");
    rig.server.stop();
    rig.restart(&settings);
    rig.book(json!({})).await.unknown("OUTCOME_UNKNOWN");
    assert_eq!(rig.standing().len(), 1);
    for private in ["agenda", "agenda/clinica-de-teste.sqlite"] {
        assert_eq!(state.join(private).metadata().unwrap().permissions().mode() & 0o077, 0, "{private}");
    }
}

#[tokio::test]
async fn a_ledger_that_cannot_be_made_stops_start_up_and_fails_the_check() {
    let ((_port, url), file) = (refusing_port(), Profile::new(""));
    let settings = [("XDG_STATE_HOME", file.path())];
    let refusal = Server::start::<Zpro>(&url, &settings).err().unwrap();
    assert!(refusal.contains("LEDGER_FILE") && refusal.contains(file.path()), "{refusal}");
    assert_ends(&outcome(agenda(&["check"]).envs(environment::<Zpro>(&url, &settings))).await, 1, &["FAIL  ledger"]);
}

#[tokio::test]
async fn a_token_needs_16_characters() {
    let (_port, url) = refusing_port();
    let start = |name, token: &str| {
        let staff = [SELF_SERVICE, ("REMINDERS", "on"), ("STAFF_TOKEN", "o0token0da0equipe")];
        Server::start::<Zpro>(&url, &[&staff[..], &[(name, token)]].concat())
    };
    for name in ["MCP_TOKEN", "STAFF_TOKEN"] {
        assert!(start(name, "0123456789abcdef").is_ok());
        for short in ["0123456789abcde", "Bearer 0123456789abcde", "0123456789abcdef\nantigo"] {
            let refusal = start(name, short).err().expect(short);
            assert!(refusal.contains(&format!("{name} is too short")), "{refusal}");
        }
    }
}

#[tokio::test]
async fn a_client_that_probes_finds_nothing_and_no_error() {
    let server = zpro(&[]).await.server;
    for (method, list) in [
        ("resources/list", "resources"),
        ("resources/templates/list", "resourceTemplates"),
        ("prompts/list", "prompts"),
    ] {
        assert_eq!(server.rpc(method, json!({})).await["result"][list], json!([]), "{method}");
    }
    for path in ["/.well-known/oauth-protected-resource/mcp", "/mcp/.well-known/openid-configuration"] {
        let response = server.client.get(server.url.replace("/mcp", path)).send().await.unwrap();
        assert_eq!((response.status().as_u16(), response.headers().get("www-authenticate")), (404, None), "{path}");
    }
}
