//! The limits on a connection, on paused time.

use std::{sync::Arc, time::Duration};

use agenda_domain::{Dispatch, Secret, Tool, ToolError, ToolRequest};
use agenda_endpoint::{Endpoint, Origins};
use agenda_providers::Setup;
use agenda_simulators::{Clinic, Zpro};
use async_trait::async_trait;
use secrecy::SecretString;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex},
    time::{Instant, sleep},
};

use super::connection::{MOST_CONNECTIONS, Server};

const HEALTH: &str = "GET /healthz HTTP/1.1\r\nhost: agenda\r\n\r\n";
const CALL_TAKES: Duration = Duration::from_secs(24);

struct SlowTool;

#[async_trait]
impl Dispatch for SlowTool {
    async fn dispatch(&self, _: Tool, _: ToolRequest) -> Result<Value, ToolError> {
        sleep(CALL_TAKES).await;
        Ok(json!({"success": true}))
    }
}

struct Client {
    stream: DuplexStream,
    connected_at: Instant,
}

fn connect() -> (Arc<Server>, Client) {
    let mut variables = Zpro::settings("https://zpro.example.com");
    variables.insert("CLINIC_ID".into(), "teste".into());
    let setup = Setup::read(&|name| variables.get(name).cloned()).unwrap();
    let token = Secret::new("MCP_TOKEN", SecretString::from("segredo"));
    let endpoint = Endpoint::new(setup.settings, &setup.tools, token, SlowTool, Origins::Loopback);
    let server = Server::new(super::Site { endpoint, staff: None }.into());
    let (stream, served) = duplex(4096);
    server.attend(served);
    (server, Client { stream, connected_at: Instant::now() })
}

impl Client {
    async fn send_at(&mut self, second: u64, text: &str) {
        tokio::time::sleep_until(self.connected_at + Duration::from_secs(second)).await;
        self.stream.write_all(text.as_bytes()).await.unwrap();
    }

    /// The second at which the server closed the connection, and how many requests it had answered with 200.
    async fn closed(mut self) -> (u64, usize) {
        let mut received = String::new();
        self.stream.read_to_string(&mut received).await.unwrap();
        (self.connected_at.elapsed().as_secs(), received.matches("HTTP/1.1 200").count())
    }
}

/// A tool call, cut before its last byte.
fn call() -> (String, &'static str) {
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "agendar"}}).to_string();
    let head = "POST /mcp HTTP/1.1\r\nhost: agenda\r\nauthorization: Bearer segredo\r\ncontent-type: application/json";
    (format!("{head}\r\ncontent-length: {}\r\n\r\n{}", body.len(), &body[..body.len() - 1]), "}")
}

#[tokio::test(start_paused = true)]
async fn a_silent_connection_is_closed_after_30_seconds() {
    assert_eq!(connect().1.closed().await, (30, 0));
}

#[tokio::test(start_paused = true)]
async fn a_head_and_a_body_that_trickle_share_the_30_seconds() {
    let (mut client, (most, _)) = (connect().1, call());
    for (second, part) in [(5, &most[..10]), (20, &most[10..most.len() - 5]), (29, &most[most.len() - 5..])] {
        client.send_at(second, part).await;
    }
    assert_eq!(client.closed().await, (30, 0));
}

#[tokio::test(start_paused = true)]
async fn an_idle_connection_is_closed_90_seconds_after_its_last_answer() {
    let mut client = connect().1;
    for second in [1, 90, 179] {
        client.send_at(second, HEALTH).await;
    }
    assert_eq!(client.closed().await, (179 + 90, 3));
}

#[tokio::test(start_paused = true)]
async fn a_later_request_has_30_seconds_from_its_first_byte() {
    for begins in [10, 80] {
        let mut client = connect().1;
        client.send_at(0, HEALTH).await;
        client.send_at(begins, &call().0).await;
        assert_eq!(client.closed().await, (begins + 30, 1));
    }
}

#[tokio::test(start_paused = true)]
async fn a_calls_own_time_does_not_count_against_its_client() {
    let (mut client, (most, last)) = (connect().1, call());
    client.send_at(0, &most).await;
    client.send_at(29, last).await;
    assert_eq!(client.closed().await, (29 + CALL_TAKES.as_secs() + 90, 1));
}

#[tokio::test(start_paused = true)]
async fn stopping_waits_for_a_running_call_and_not_for_half_a_request() {
    let (most, last) = call();
    for (sent, ending) in [(most.clone() + last, (CALL_TAKES.as_secs(), 1)), (most, (2, 0))] {
        let (server, mut client) = connect();
        client.send_at(0, &sent).await;
        sleep(Duration::from_secs(1)).await;
        server.finish().await;
        assert_eq!(client.closed().await, ending);
    }
}

fn connect_to(server: &Arc<Server>) -> Client {
    let (stream, served) = duplex(64 << 10);
    server.attend(served);
    Client { stream, connected_at: Instant::now() }
}

#[tokio::test(start_paused = true)]
async fn headers_are_held_to_32_kib_whether_or_not_they_end() {
    for (bytes, end, status) in [(32_000, "\r\n\r\n", "200"), (33_000, "\r\n\r\n", "431"), (33_000, "", "431")] {
        let mut client = connect_to(&connect().0);
        client.send_at(0, &format!("{}\r\nx-filler: {}{end}", HEALTH.trim_end(), "a".repeat(bytes))).await;
        let mut status_line = [0; 12];
        client.stream.read_exact(&mut status_line).await.unwrap();
        assert_eq!(status_line, format!("HTTP/1.1 {status}").as_bytes());
    }
}

#[tokio::test(start_paused = true)]
async fn with_no_room_the_longest_idler_gives_way_and_a_running_call_does_not() {
    let ((server, mut running), (most, last)) = (connect(), call());
    running.send_at(0, &(most + last)).await;
    let mut idlers = Vec::new();
    for _ in 1..MOST_CONNECTIONS {
        sleep(Duration::from_millis(1)).await;
        let mut idler = connect_to(&server);
        idler.send_at(0, "POST /mcp HTTP/1.1\r\nx-filler: a").await;
        idlers.push(idler);
    }
    let mut newcomer = connect_to(&server);
    newcomer.send_at(0, HEALTH).await;
    let (longest, next) = (idlers.remove(0), idlers.remove(0));
    assert!(longest.closed().await.0 < 5);
    assert_eq!(next.closed().await, (30, 0));
    assert_eq!((newcomer.closed().await.1, running.closed().await.1), (1, 1));
}
