//! Secrets Manager, DynamoDB and Invoke on loopback, noting each call.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock},
};

use agenda_aws::{SdkConfig, ToolFunction};
use agenda_simulators::dynamodb::Table;
use aws_sdk_lambda::config::{Credentials, SharedCredentialsProvider};
use axum::{
    Json, Router,
    extract::State,
    http::{HeaderMap, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};
use tokio::net::TcpListener;

#[derive(Default)]
pub(crate) struct FakeAws {
    pub secrets: Mutex<HashMap<String, String>>,
    pub function: OnceLock<ToolFunction>,
    /// Replaces Invoke's answer: a status, and whether the function failed.
    pub invoke_fault: Mutex<Option<(u16, bool)>>,
    /// An action that the role lacks.
    pub denied: Mutex<Option<&'static str>>,
    table: Mutex<Table>,
    calls: Mutex<Vec<String>>,
}

impl FakeAws {
    pub(crate) async fn start() -> (Arc<Self>, SdkConfig) {
        let (fake, listener) = (Arc::new(Self::default()), TcpListener::bind("127.0.0.1:0").await.unwrap());
        let aws = config_for(&format!("http://{}", listener.local_addr().unwrap()));
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer).with_state(fake.clone())).into_future());
        (fake, aws)
    }

    pub(crate) fn items(&self) -> Vec<Value> {
        self.table.lock().unwrap().items()
    }

    /// The calls since the last look.
    pub(crate) fn take_calls(&self) -> Vec<String> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }
}

pub(crate) fn config_for(url: &str) -> SdkConfig {
    let environment = |name: &str| match name {
        "AWS_ENDPOINT_URL" => Some(url.to_owned()),
        "AWS_REGION" => Some("sa-east-1".to_owned()),
        _ => None,
    };
    let credentials = SharedCredentialsProvider::new(Credentials::new("dummy", "dummy", None, None, "test"));
    let config = agenda_aws::lambda_config(&environment).unwrap().into_builder();
    config.endpoint_url(url).credentials_provider(credentials).build()
}

async fn answer(State(aws): State<Arc<FakeAws>>, uri: Uri, headers: HeaderMap, body: String) -> Response {
    let request: Value = serde_json::from_str(&body).unwrap();
    let action = match headers.get("x-amz-target") {
        Some(target) => target.to_str().unwrap().rsplit('.').next().unwrap().to_owned(),
        None => format!("Invoke {}", uri.path().split('/').nth(3).unwrap()),
    };
    aws.calls.lock().unwrap().push(action.clone());
    if *aws.denied.lock().unwrap() == Some(&action) {
        return (StatusCode::BAD_REQUEST, Json(json!({"__type": "AccessDeniedException"}))).into_response();
    }
    let fault = *aws.invoke_fault.lock().unwrap();
    match (action.as_str(), fault) {
        ("GetSecretValue", _) => match aws.secrets.lock().unwrap().get(request["SecretId"].as_str().unwrap()) {
            Some(secret) => Json(json!({"SecretString": secret})).into_response(),
            None => (StatusCode::BAD_REQUEST, Json(json!({"__type": "ResourceNotFoundException"}))).into_response(),
        },
        (operation, _) if !operation.starts_with("Invoke") => {
            match aws.table.lock().unwrap().answer(operation, &request) {
                Ok(reply) => Json(reply).into_response(),
                Err(error) => (StatusCode::BAD_REQUEST, Json(error)).into_response(),
            }
        }
        (_, Some((_, true))) => ([("x-amz-function-error", "Unhandled")], r#"{"success": true}"#).into_response(),
        (_, Some((status, false))) => (StatusCode::from_u16(status).unwrap(), "{}").into_response(),
        (_, None) => Json(aws.function.get().unwrap().handle(request).await).into_response(),
    }
}
