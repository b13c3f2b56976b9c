//! The Lambdas' real handlers, on gateway events and a stand-in for AWS.

mod connections;
mod deployed;
mod events;
mod fake_aws;
mod gateway;
mod linking;
mod relay;
mod self_check;
mod wire_words;

use agenda_endpoint::Endpoint;
use serde_json::Value;

/// The status and the JSON body that the router gives a gateway event.
async fn route(endpoint: &Endpoint, event: &Value) -> (u16, Value) {
    let request = lambda_http::request::from_str(&event.to_string()).unwrap();
    let response = router::handle(endpoint, request).await.unwrap();
    (response.status().as_u16(), serde_json::from_slice(response.body()).unwrap_or_default())
}
