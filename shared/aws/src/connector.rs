//! Sends the SDK's requests through the client that reaches the providers. With the SDK's own client, a cold start
//! would load the root certificates twice, use a slow key exchange that cannot be configured, and page in HTTP/2.

use std::time::Duration;

use agenda_providers::tls_with_system_roots;
use aws_smithy_runtime_api::client::{
    http::{HttpConnector, HttpConnectorFuture, SharedHttpClient, SharedHttpConnector, http_client_fn},
    orchestrator::{HttpRequest, HttpResponse},
    result::ConnectorError,
};
use aws_smithy_types::body::SdkBody;
use reqwest::{Client, ClientBuilder, redirect::Policy};

use crate::Error;

/// Connections die unseen while a Lambda is frozen. This spares most retries, but its clock may stand still meanwhile.
const LONGEST_IDLE: Duration = Duration::from_secs(3);
const LONGEST_CONNECT: Duration = Duration::from_secs(2);
const OPERATORS_LONGEST_CONNECT: Duration = Duration::from_secs(3);

/// For the requests of a tool call.
pub(crate) fn http_client(idle_connections_per_host: usize) -> Result<SharedHttpClient, Error> {
    let client = Client::builder().no_proxy().connect_timeout(LONGEST_CONNECT).pool_idle_timeout(LONGEST_IDLE);
    for_the_sdk(client.pool_max_idle_per_host(idle_connections_per_host))
}

/// An operator may be far from the region, or behind the proxy that the environment names.
pub fn operator_http_client() -> Result<SharedHttpClient, Error> {
    for_the_sdk(Client::builder().connect_timeout(OPERATORS_LONGEST_CONNECT))
}

fn for_the_sdk(client: ClientBuilder) -> Result<SharedHttpClient, Error> {
    let client = client.tls_backend_preconfigured(tls_with_system_roots()?);
    let client = client.redirect(Policy::none()).retry(reqwest::retry::never()).build()?;
    let connector = SharedHttpConnector::new(Connector(client));
    Ok(http_client_fn(move |_, _| connector.clone()))
}

#[derive(Debug)]
struct Connector(Client);

impl HttpConnector for Connector {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let client = self.0.clone();
        HttpConnectorFuture::new(async move { send(client, request).await.map_err(ConnectorError::io) })
    }
}

async fn send(client: Client, request: HttpRequest) -> Result<HttpResponse, Error> {
    let response = client.execute(request.try_into_http1x()?.map(reqwest::Body::wrap).try_into()?).await?;
    Ok(http::Response::from(response).map(SdkBody::from_body_1_x).try_into()?)
}
