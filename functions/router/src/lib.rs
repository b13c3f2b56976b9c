//! The MCP endpoint behind API Gateway.

use agenda_aws::{Environment, Error, Invoker, SdkConfig, SecretName, gateway, secret_of_lambda};
use agenda_endpoint::{Endpoint, Origins};
use agenda_providers::Setup;
use lambda_http::{Body, Request, Response};

pub fn endpoint(environment: Environment, aws: &SdkConfig) -> Result<Endpoint, Error> {
    let Setup { settings, tools, .. } = Setup::read(environment)?;
    let tokens = secret_of_lambda(SecretName::McpToken, "MCP_TOKEN", &settings, environment, aws)?;
    Ok(Endpoint::new(settings.clone(), &tools, tokens, Invoker::new(settings, aws)?, Origins::None))
}

pub async fn handle(endpoint: &Endpoint, request: Request) -> Result<Response<Body>, Error> {
    let request_id = gateway::request_id(&request);
    gateway::response(endpoint.handle(request, request_id).await)
}
