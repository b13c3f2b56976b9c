use std::io::{Write, read_to_string};

use reqwest::{Method, RequestBuilder, header::HeaderMap};

use crate::support::*;

fn ping() -> Value {
    request("ping", json!({}))
}

fn booking() -> Value {
    request(
        "tools/call",
        json!({"name": "agendar", "arguments": {"startAt": at(0, "10:00"), "patient": {"name": NAME}}}),
    )
}

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

async fn assert_pong(request: RequestBuilder) {
    let response = request.send().await.unwrap();
    assert_eq!(response.status(), 200);
    assert!(response.headers()["content-type"].to_str().unwrap().starts_with("application/json"));
    assert_eq!(response.headers().get("mcp-session-id"), None);
    assert_eq!(response.json::<Value>().await.unwrap(), json!({"jsonrpc": "2.0", "id": 7, "result": {}}));
}

#[tokio::test]
async fn the_handshake_agrees_on_the_clients_revision_and_opens_no_session() {
    let rig = zpro(&[]).await;
    for revision in ["2025-03-26", "2025-06-18", "2025-11-25"] {
        let hello =
            json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
        let response = rig.server.post().json(&request("initialize", hello)).send().await.unwrap();
        assert_eq!(response.headers().get("mcp-session-id"), None);
        let text = response.text().await.unwrap();
        let result = &serde_json::from_str::<Value>(&text).unwrap()["result"];
        assert_eq!(result["protocolVersion"], revision);
        assert!(result["capabilities"]["tools"].is_object());
        assert!(!text.contains(":null"), "n8n fails on a null protocol field: {text}");
    }
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn a_client_of_the_2026_revision_books_with_no_handshake() {
    let rig = zpro(&[]).await;
    let mut call = booking();
    call["params"]["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": {"name": "t", "version": "1"},
    });
    let post = rig.server.post().header("mcp-protocol-version", "2026-07-28").header("mcp-method", "tools/call");
    let reply: Value = post.header("mcp-name", "agendar").json(&call).send().await.unwrap().json().await.unwrap();
    assert_eq!(reply["result"]["structuredContent"]["success"], true, "{reply}");
}

#[tokio::test]
async fn a_notification_gets_202_and_no_body() {
    let rig = zpro(&[]).await;
    let notification = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let response = rig.server.post().json(&notification).send().await.unwrap();
    assert_eq!((response.status().as_u16(), response.text().await.unwrap().as_str()), (202, ""));
}

#[tokio::test]
async fn without_the_token_nothing_runs_and_the_body_says_why() {
    let rig = zpro(&[]).await;
    let near_misses = [format!("Bearer {}", &MCP_TOKEN[1..]), format!("Bearer {MCP_TOKEN}0"), "Bearer".into()];
    let wrong = near_misses.map(|value| rig.server.post_without_token().header("authorization", value));
    for post in wrong.into_iter().chain([rig.server.post_without_token()]) {
        let response = post.json(&booking()).send().await.unwrap();
        assert_eq!(response.status(), 401);
        let reason = response.text().await.unwrap();
        assert!((1..400).contains(&reason.len()) && !reason.contains(&MCP_TOKEN[1..]), "{reason}");
    }
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn get_and_delete_are_not_allowed() {
    let rig = zpro(&[]).await;
    for method in [Method::GET, Method::DELETE] {
        let request = rig.server.client.request(method, &rig.server.url).header("accept", "text/event-stream");
        let response = request.bearer_auth(MCP_TOKEN).send().await.unwrap();
        assert_eq!(response.status(), 405);
        assert_eq!(response.headers()["allow"], "POST");
    }
}

#[tokio::test]
async fn careless_headers_and_a_byte_order_mark_are_served() {
    let rig = zpro(&[]).await;
    for (name, value) in [
        ("accept", "*/*"),
        ("accept", "application/json"),
        ("content-type", "application/json; charset=UTF-8"),
        ("mcp-session-id", "from-another-server"),
    ] {
        let replacement = HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]);
        assert_pong(rig.server.post().json(&ping()).headers(replacement)).await;
    }
    assert_pong(rig.server.post().header("content-type", "application/json").body(format!("\u{feff}{}", ping()))).await;
}

#[tokio::test]
async fn a_request_with_no_accept_header_is_served() {
    // By hand, because reqwest always sends one.
    let rig = zpro(&[]).await;
    let (host, body) = (rig.server.url.split('/').nth(2).unwrap(), ping().to_string());
    let mut stream = std::net::TcpStream::connect(host).unwrap();
    let head = format!("POST /mcp HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {MCP_TOKEN}\r\nConnection: close");
    write!(stream, "{head}\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    let response = read_to_string(stream).unwrap();
    assert!(response.starts_with("HTTP/1.1 200") && response.contains(r#""result":{}"#), "{response}");
}

#[tokio::test]
async fn only_a_loopback_origin_is_let_in() {
    let rig = zpro(&[]).await;
    for origin in ["https://site.example", "http://localhost.site.example", "null"] {
        assert_eq!(status(rig.server.post().header("origin", origin).json(&booking())).await, 403, "{origin}");
    }
    for origin in ["http://localhost:6274", "http://127.0.0.1:3000", "http://[::1]:3000"] {
        assert_pong(rig.server.post().header("origin", origin).json(&ping())).await;
    }
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn a_body_may_be_64_kib_and_no_more() {
    let rig = zpro(&[]).await;
    let padded = |size: usize| {
        let ping = ping().to_string();
        rig.server.post().header("content-type", "application/json").body(" ".repeat(size - ping.len()) + &ping)
    };
    assert_pong(padded(64 * 1024)).await;
    assert_eq!(status(padded(64 * 1024 + 1)).await, 413);
}

#[tokio::test]
async fn protocol_mistakes_get_json_rpc_errors() {
    let rig = zpro(&[]).await;
    let broken = format!(r#"{{"jsonrpc": "2.0", "patient": "{NAME}""#);
    let response = rig.server.post().header("content-type", "application/json").body(broken).send().await.unwrap();
    let reply: Value = response.json().await.unwrap();
    assert_eq!(reply["error"]["code"], -32700);
    assert_discreet(&reply.to_string());
    assert_eq!(rig.server.rpc("agenda/apagar", json!({})).await["error"]["code"], -32601);
    assert_eq!(rig.server.rpc("tools/call", json!({"name": "apagar", "arguments": {}})).await["error"]["code"], -32602);
}

#[tokio::test]
async fn a_batch_is_refused_and_runs_nothing() {
    let rig = zpro(&[]).await;
    let reply: Value = rig.server.post().json(&[booking()]).send().await.unwrap().json().await.unwrap();
    assert!(reply["error"]["code"].is_i64(), "{reply}");
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn arguments_may_be_null_or_a_string_of_json_and_are_never_quoted_back() {
    let rig = zpro(&[]).await;
    let call =
        async |arguments: Value| rig.server.rpc("tools/call", json!({"name": "agendar", "arguments": arguments})).await;
    let as_string = json!(booking()["params"]["arguments"].to_string());
    assert_eq!(call(as_string).await["result"]["structuredContent"]["success"], true);
    assert!(call(Value::Null).await["result"]["content"][0]["text"].as_str().unwrap().contains("VALIDATION_ERROR"));
    let refused = call(json!(NAME)).await;
    assert_eq!(refused["error"]["code"], -32602);
    assert_discreet(&refused.to_string());
}
