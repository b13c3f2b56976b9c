//! Connections to AWS that are stale, that break, or that are never made.

use std::sync::Arc;

use agenda_aws::{Invoker, SdkConfig, SecretName, secret_of_lambda};
use agenda_domain::{Code, Dispatch, Outcome, Settings, Tool, ToolEffect, ToolRequest, results};
use agenda_providers::Setup;
use agenda_simulators::{Clinic, Zpro};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use tokio::net::{TcpListener, TcpSocket};

use crate::{
    deployed::{INVOKE, Stack},
    fake_aws::{FakeAws, config_for},
    relay::{Death, Relay},
};

const READ: &str = "Invoke agenda-teste-consultar";
const DEATHS: [Death; 3] = [Death::Reset, Death::Close, Death::Silence];

/// A stack whose router reaches AWS through the relay, and has its token and a pooled connection to Lambda.
async fn warm_router() -> (Stack, Arc<Relay>) {
    let (aws, direct) = FakeAws::start().await;
    let (relay, relayed) = Relay::start(&direct).await;
    let stack = Stack::deploy_on(aws, relayed, direct).await;
    stack.call("consultar_horarios", json!({})).await;
    stack.book("08:00").await;
    stack.aws.take_calls();
    (stack, relay)
}

fn settings() -> Settings {
    let mut variables = Zpro::settings("https://zpro.example.com");
    variables.insert("CLINIC_ID".into(), "teste".into());
    Setup::read(&|name| variables.get(name).cloned()).unwrap().settings
}

#[tokio::test]
async fn a_write_never_meets_a_stale_connection() {
    let (stack, relay) = warm_router().await;
    relay.kill_connections(Death::Reset);
    assert_eq!(stack.book("09:00").await["duplicate"], false);
    assert_eq!(relay.lost(), 0);
    assert_eq!(stack.aws.take_calls().iter().filter(|call| *call == INVOKE).count(), 1);
}

#[tokio::test]
async fn a_read_takes_a_pooled_connection_and_a_new_one_if_that_breaks() {
    for death in [Death::Reset, Death::Close] {
        let (stack, relay) = warm_router().await;
        let before = relay.connections();
        relay.kill_connections(death);
        // The stand-in's one function has no such tool, and says so.
        assert_eq!(stack.call("consultar_horarios", json!({})).await["error"]["code"], "NOT_SUPPORTED", "{death:?}");
        assert_eq!((relay.lost(), relay.connections() - before), (1, 1), "{death:?}");
        assert_eq!(stack.aws.take_calls(), [READ]);
    }
}

#[tokio::test]
async fn when_every_connection_breaks_a_read_is_sent_twice_and_a_write_once_and_is_unknown() {
    for death in [Death::Reset, Death::Close] {
        let (stack, relay) = warm_router().await;
        relay.kill_connections(death);
        *relay.stillborn.lock().unwrap() = Some(death);
        let read = &stack.call("consultar_horarios", json!({})).await["error"];
        assert_eq!(
            (&read["code"], &read["outcome"], relay.lost()),
            (&json!("SERVICE_UNAVAILABLE"), &json!("unchanged"), 2)
        );
        assert_eq!((&stack.book("09:00").await["error"]["outcome"], relay.lost()), (&json!("unknown"), 3));
    }
}

async fn failed_booking(aws: &SdkConfig) -> (Code, Outcome) {
    let error = Invoker::new(settings(), aws)
        .unwrap()
        .dispatch(Tool::new("agendar", ToolEffect::Books, results::write), ToolRequest::default())
        .await
        .unwrap_err();
    (error.code, error.outcome)
}

#[tokio::test]
async fn a_write_that_never_connected_is_unchanged() {
    let refusing = TcpSocket::new_v4().unwrap();
    refusing.bind(([127, 0, 0, 1], 0).into()).unwrap();
    // Nothing accepts, so the TLS handshake outlasts the time to connect.
    let mute = TcpListener::bind("127.0.0.1:0").await.unwrap();
    for url in [format!("http://{}", refusing.local_addr().unwrap()), format!("https://{}", mute.local_addr().unwrap())]
    {
        assert_eq!(failed_booking(&config_for(&url)).await, (Code::ServiceUnavailable, Outcome::Unchanged), "{url}");
    }
}

#[tokio::test]
async fn a_stale_connection_to_dynamodb_is_only_a_retry() {
    for death in DEATHS {
        let (aws, direct) = FakeAws::start().await;
        let (relay, relayed) = Relay::start(&direct).await;
        let stack = Stack::deploy_on(aws, direct, relayed).await;
        stack.book("08:00").await;
        relay.kill_connections(death);
        let answer = stack.book("09:00").await;
        assert_eq!(answer["duplicate"], false, "{death:?} on {} connections: {answer}", relay.lost());
        assert!(relay.lost() > 0, "{death:?}");
        assert_eq!(stack.zpro.count("create"), 2);
    }
}

#[tokio::test]
async fn a_stale_connection_to_secrets_manager_is_only_a_retry() {
    for death in DEATHS {
        let (aws, direct) = FakeAws::start().await;
        let (relay, relayed) = Relay::start(&direct).await;
        let secret = secret_of_lambda(SecretName::McpToken, "MCP_TOKEN", &settings(), &|_| None, &relayed).unwrap();
        // The count of tokens tells a fresh read from the cache.
        for (count, saved) in [(1, "o-primeiro-token"), (2, "e-o-segundo-token\no-primeiro-token")] {
            aws.secrets.lock().unwrap().insert("agenda/teste/mcp-token".into(), saved.into());
            relay.kill_connections(death);
            assert_eq!(secret.tokens(SignedDuration::ZERO, Timestamp::now()).await.unwrap().len(), count, "{death:?}");
        }
        assert_eq!(relay.lost(), 1, "{death:?}");
    }
}
