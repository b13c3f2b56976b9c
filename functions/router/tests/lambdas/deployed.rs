use std::{collections::BTreeMap, sync::Arc};

use agenda_aws::{SdkConfig, ToolFunction};
use agenda_domain::ledger::Keys;
use agenda_endpoint::Endpoint;
use agenda_simulators::{Simulator, Zpro, dynamodb::TABLE, zpro};
use serde_json::{Value, json};

use crate::{events::event, fake_aws::FakeAws, route};

pub(crate) const INVOKE: &str = "Invoke agenda-teste-zpro-agendar";

pub(crate) struct Stack {
    router: Endpoint,
    pub aws: Arc<FakeAws>,
    pub config: SdkConfig,
    pub zpro: Simulator<Zpro>,
    pub variables: BTreeMap<String, String>,
}

impl Stack {
    pub(crate) async fn deploy() -> Self {
        let (aws, config) = FakeAws::start().await;
        Self::deploy_on(aws, config.clone(), config).await
    }

    /// The router and the booking function each reach `aws` through their own configuration.
    pub(crate) async fn deploy_on(aws: Arc<FakeAws>, router_config: SdkConfig, config: SdkConfig) -> Self {
        let zpro = Simulator::start(Zpro::default()).await.unwrap();
        let secrets = [("mcp-token", "token-de-exemplo"), ("provider-token", zpro::TOKEN), ("ledger-key", "chave")];
        aws.secrets
            .lock()
            .unwrap()
            .extend(secrets.map(|(name, value)| (format!("agenda/teste/{name}"), value.to_owned())));
        let mut variables = zpro.settings();
        variables
            .extend([("CLINIC_ID", "teste"), ("LEDGER_TABLE", TABLE)].map(|(name, value)| (name.into(), value.into())));
        let environment = |name: &str| variables.get(name).cloned();
        aws.function.get_or_init(|| ToolFunction::new("zpro-agendar", &environment, &config).unwrap());
        Self { router: router::endpoint(&environment, &router_config).unwrap(), aws, config, zpro, variables }
    }

    pub(crate) async fn call(&self, tool: &str, arguments: Value) -> Value {
        let mut event = event("router/tools-list.json");
        let params = json!({"name": tool, "arguments": arguments});
        event["body"] = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string().into();
        serde_json::from_str(route(&self.router, &event).await.1["result"]["content"][0]["text"].as_str().unwrap())
            .unwrap()
    }

    pub(crate) async fn book(&self, time: &str) -> Value {
        let patient = json!({"name": "Lívia Teste", "phone": "11912340001", "document": "274.618.093-69"});
        self.call("agendar", json!({"startAt": format!("2099-03-02 {time}"), "patient": patient, "additional": true}))
            .await
    }
}

#[tokio::test]
async fn when_warm_a_handshake_makes_no_call_and_a_booking_makes_six() {
    let stack = Stack::deploy().await;
    stack.book("08:00").await;
    assert_eq!(stack.aws.take_calls().iter().filter(|call| *call == "GetSecretValue").count(), 3);
    stack.zpro.forget_requests();

    for name in ["router/initialize.json", "router/tools-list.json"] {
        assert_eq!(route(&stack.router, &event(name)).await.0, 200);
    }
    assert_eq!(stack.aws.take_calls(), [""; 0]);

    let another = json!({"startAt": "2099-03-02 09:00", "patient": {"name": "Bento Teste", "phone": "11912340002"}});
    assert_eq!(stack.call("agendar", another).await["duplicate"], false);
    assert_eq!(stack.aws.take_calls(), [INVOKE, "TransactGetItems", "TransactWriteItems", "TransactWriteItems"]);
    assert_eq!(stack.zpro.counts(), [("create", 1), ("list", 1)].into());
}

#[tokio::test]
async fn a_stored_booking_is_under_its_starts_key_with_nothing_of_the_patient() {
    let stack = Stack::deploy().await;
    stack.book("08:00").await;
    let items = stack.aws.items();
    let start: jiff::Timestamp = "2099-03-02T08:00-03:00".parse().unwrap();
    let key = Keys::new(&"chave".into()).digest(&["zpro-start", &start.as_second().to_string()]);
    let booking = items.iter().find(|item| item["id"]["S"] == key.as_str()).expect("a record under that key");
    assert_eq!(booking["expires_at"]["N"], (start.as_second() + 7 * 86_400 + 1).to_string());
    let stored = json!(items).to_string().to_lowercase();
    assert!(["via", "teste", "12340001", "27461809369"].iter().all(|private| !stored.contains(private)), "{stored}");
}

#[tokio::test]
async fn a_lost_function_is_never_invoked_again_and_only_a_write_becomes_unknown() {
    let stack = Stack::deploy().await;
    route(&stack.router, &event("router/initialize.json")).await;
    let faults =
        [((200, true), "unknown"), ((200, false), "unknown"), ((503, false), "unknown"), ((429, false), "unchanged")];
    for (fault, outcome) in faults {
        *stack.aws.invoke_fault.lock().unwrap() = Some(fault);
        stack.aws.take_calls();
        let error = &stack.book("08:00").await["error"];
        assert_eq!((&error["code"], &error["outcome"]), (&json!("SERVICE_UNAVAILABLE"), &json!(outcome)), "{fault:?}");
        assert_eq!(stack.aws.take_calls(), [INVOKE]);
        assert_eq!(stack.call("consultar_horarios", json!({})).await["error"]["outcome"], "unchanged");
    }
}

#[tokio::test]
async fn an_unset_provider_token_is_named_and_nothing_is_claimed_or_sent() {
    let stack = Stack::deploy().await;
    stack.aws.secrets.lock().unwrap().remove("agenda/teste/provider-token");
    let error = &stack.book("08:00").await["error"];
    assert_eq!(error["code"], "SERVICE_UNAVAILABLE");
    assert!(error["message"].as_str().unwrap().contains("ainda não foi configurado"), "{error}");
    assert!(stack.zpro.counts().is_empty() && stack.aws.items().is_empty());
}

#[tokio::test]
async fn a_flood_of_wrong_tokens_is_not_a_flood_of_secret_reads() {
    let (stack, began) = (Stack::deploy().await, std::time::Instant::now());
    let mut event = event("router/tools-list.json");
    for attempt in 0..300 {
        event["headers"]["authorization"] = format!("Bearer errado-{attempt}").into();
        assert_eq!(route(&stack.router, &event).await.0, 401);
    }
    assert!(stack.aws.take_calls().len() as u64 <= 1 + began.elapsed().as_secs() / 5);
}

#[tokio::test]
async fn the_gateways_variations_are_served_and_any_origin_is_refused() {
    let stack = Stack::deploy().await;
    let ping_with_byte_order_mark = "77u/eyJqc29ucnBjIjoiMi4wIiwiaWQiOjEsIm1ldGhvZCI6InBpbmcifQ==";
    for (changes, status) in [
        (vec![("/rawPath", json!("/mcp/"))], 200),
        (vec![("/rawPath", json!("/prod/mcp")), ("/requestContext/stage", json!("prod"))], 200),
        (vec![("/headers/host", json!("agenda.clinica.example"))], 200),
        (vec![("/body", json!(ping_with_byte_order_mark)), ("/isBase64Encoded", json!(true))], 200),
        (vec![("/requestContext/http/method", json!("GET"))], 405),
        (vec![("/rawPath", json!("/sse"))], 404),
        (vec![("/body", json!(" ".repeat(65_537)))], 413),
    ] {
        let mut event = event("router/tools-list.json");
        for (pointer, value) in &changes {
            *event.pointer_mut(pointer).unwrap() = value.clone();
        }
        let (answered, body) = route(&stack.router, &event).await;
        assert_eq!((answered, body["result"].is_object()), (status, status == 200), "{:?}", changes[0].0);
    }
    let mut event = event("router/tools-list.json");
    event["headers"]["origin"] = "http://localhost".into();
    assert_eq!(route(&stack.router, &event).await.0, 403);
}

#[tokio::test]
async fn a_deployed_function_needs_its_table_and_runs_only_its_own_tools() {
    let stack = Stack::deploy().await;
    let no_table = |name: &str| stack.variables.get(name).filter(|_| name != "LEDGER_TABLE").cloned();
    let refusal = ToolFunction::new("zpro-agendar", &no_table, &stack.config).err().unwrap();
    assert!(refusal.to_string().contains("LEDGER_TABLE"));

    let reader = ToolFunction::new("consultar", &|name| stack.variables.get(name).cloned(), &stack.config).unwrap();
    for event in [event("zpro-agendar/book.json"), json!([1]), json!({"tool": 7})] {
        assert_eq!(reader.handle(event).await["error"]["code"], "NOT_SUPPORTED");
    }
    assert!(stack.zpro.counts().is_empty());
}
