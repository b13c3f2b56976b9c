//! One HTTP exchange with a provider: no retry, no redirect, bounded in time and size.

use std::{error::Error, io, iter::successors, time::Duration};

use agenda_domain::is_loopback;
use async_trait::async_trait;
use http::{HeaderMap, StatusCode};
use reqwest::{Client, redirect::Policy};
use serde::Deserialize;
use tokio::{
    sync::Semaphore,
    time::{Instant, timeout_at},
};
use url::Url;

use super::tls::{check_system_roots, tls_with_no_roots, tls_with_system_roots};

const MAX_REPLY_BYTES: usize = 8 << 20;
/// Eight of the largest replies would fill half of a function's memory, so those beyond this size take turns.
const LARGE_REPLY_BYTES: usize = 1 << 20;
const LARGE_REPLIES_AT_ONCE: usize = 2;
const LONGEST_CONNECT: Duration = Duration::from_secs(5);
/// Connections die unseen while a Lambda is frozen, so one is reused only by the next few steps of a call.
const LONGEST_IDLE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Connection {
    Pooled,
    /// For a write, which a stale connection would turn into an unknown outcome.
    Fresh,
    /// For a read whose pooled connection broke, since the pool's others may be as dead.
    Replacement,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    NoConnection,
    ConnectTimeout,
    Broken,
    Timeout,
    TooLarge,
}

/// The status stands even when the body fails: a 2xx to a booking is a success whatever follows it.
#[derive(Clone)]
pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Result<Vec<u8>, Fault>,
}

impl From<http::Response<Vec<u8>>> for Reply {
    fn from(response: http::Response<Vec<u8>>) -> Self {
        let (parts, body) = response.into_parts();
        Self { status: parts.status, headers: parts.headers, body: Ok(body) }
    }
}

impl Reply {
    /// serde's error is dropped: it quotes the body.
    pub(crate) fn parse<'a, T: Deserialize<'a>>(&'a self) -> Option<T> {
        serde_json::from_slice(self.body.as_ref().ok()?).ok()
    }

    /// serde also reads a struct from a list, by position.
    pub(crate) fn is_an_object(&self) -> bool {
        self.body.as_ref().is_ok_and(|body| body.trim_ascii_start().starts_with(b"{"))
    }
}

#[async_trait]
pub trait Transport: Send + Sync {
    async fn send(
        &self,
        request: http::Request<Vec<u8>>,
        connection: Connection,
        timeout: Duration,
    ) -> Result<Reply, Fault>;
}

pub struct Https {
    pooled: Client,
    fresh: Client,
    large_replies: Semaphore,
}

impl Https {
    /// Fails on a machine that has no root certificates, if `base_url` needs them.
    pub fn new(base_url: &Url, timeout: Duration) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let https = Self::without_waiting_for_roots(base_url, timeout)?;
        if base_url.scheme() == "https" {
            check_system_roots()?;
        }
        Ok(https)
    }

    /// For a cold start.
    pub fn without_waiting_for_roots(base_url: &Url, timeout: Duration) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let tls = if base_url.scheme() == "https" { tls_with_system_roots()? } else { tls_with_no_roots()? };
        let client = || {
            let builder = if is_loopback(base_url) { Client::builder().no_proxy() } else { Client::builder() };
            builder
                .tls_backend_preconfigured(tls.clone())
                .user_agent(concat!("agenda-mcp/", env!("CARGO_PKG_VERSION")))
                .redirect(Policy::none())
                .retry(reqwest::retry::never())
                // Ends before the whole exchange's timeout, since only a connect error proves that nothing was sent.
                .connect_timeout(LONGEST_CONNECT.min(timeout.mul_f32(0.8)))
        };
        Ok(Self {
            pooled: client().pool_idle_timeout(LONGEST_IDLE).build()?,
            fresh: client().pool_max_idle_per_host(0).build()?,
            large_replies: Semaphore::new(LARGE_REPLIES_AT_ONCE),
        })
    }

    async fn read_body(&self, mut response: reqwest::Response, deadline: Instant) -> Result<Vec<u8>, Fault> {
        let (mut body, mut turn) = (Vec::new(), None);
        while let Some(chunk) = response.chunk().await? {
            if body.len() + chunk.len() > MAX_REPLY_BYTES {
                return Err(Fault::TooLarge);
            }
            if body.len() > LARGE_REPLY_BYTES && turn.is_none() {
                turn = Some(timeout_at(deadline, self.large_replies.acquire()).await.map_err(|_| Fault::Timeout)?);
            }
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }
}

#[async_trait]
impl Transport for Https {
    async fn send(
        &self,
        request: http::Request<Vec<u8>>,
        connection: Connection,
        timeout: Duration,
    ) -> Result<Reply, Fault> {
        let mut request = reqwest::Request::try_from(request).map_err(|_| Fault::NoConnection)?;
        *request.timeout_mut() = Some(timeout);
        let deadline = Instant::now() + timeout;
        let client = if connection == Connection::Pooled { &self.pooled } else { &self.fresh };
        let mut response = client.execute(request).await.inspect_err(log_failed_connection)?;
        Ok(Reply {
            status: response.status(),
            headers: std::mem::take(response.headers_mut()),
            body: self.read_body(response, deadline).await,
        })
    }
}

/// Only the kind is logged, since the error's text holds the URL.
fn log_failed_connection(error: &reqwest::Error) {
    if !error.is_connect() {
        return;
    }
    // An I/O error gives the one inside it by `get_ref`, and not as its source.
    let causes = successors(error.source(), |&cause| match cause.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as &dyn Error),
        None => cause.source(),
    });
    let mut kinds = causes.filter_map(|cause| match cause.downcast_ref::<io::Error>().map(io::Error::kind) {
        Some(io::ErrorKind::ConnectionRefused) => Some("refused"),
        _ if cause.is::<rustls::Error>() => Some("TLS"),
        // The resolver's error has no type of its own.
        _ => cause.to_string().starts_with("dns error").then_some("DNS"),
    });
    let kind = kinds.next().unwrap_or(if error.is_timeout() { "timeout" } else { "other" });
    tracing::warn!(kind, "no connection to the provider");
}

/// The error's text is dropped: it holds the URL.
impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        match (error.is_connect(), error.is_timeout()) {
            (true, true) => Self::ConnectTimeout,
            (true, false) => Self::NoConnection,
            (false, true) => Self::Timeout,
            (false, false) => Self::Broken,
        }
    }
}
