//! Each connection and each request is a task, and the server ends only after all of them.

use std::{
    pin::pin,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use axum::{Json, body::Body, response::IntoResponse};
use http::{Method, Request, Response};
use hyper::{
    body::{Body as _, Incoming},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::TokioIo;
use serde_json::json;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    task::{AbortHandle, JoinError},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    patience::{Limits, Progress, Watched},
    routes::Routes,
};

const WHILE_SERVING: Limits = Limits { request: Duration::from_secs(30), idle: Duration::from_secs(90) };
/// Enough for a request or an answer that is on its way.
const WHILE_STOPPING: Limits = Limits { request: Duration::from_secs(2), idle: Duration::from_secs(2) };
const MOST_HEADER_BYTES: usize = 32 << 10;
pub(super) const MOST_CONNECTIONS: usize = 1_000;

pub(super) struct Server {
    routes: Routes,
    tasks: TaskTracker,
    stopping: CancellationToken,
    connections: Mutex<Vec<(Progress, AbortHandle)>>,
}

impl Server {
    pub(super) fn new(routes: Routes) -> Arc<Self> {
        Arc::new(Self {
            routes,
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
            connections: Mutex::default(),
        })
    }

    /// With no room, it closes the connection that has kept us waiting longest, so that idlers shut out no call.
    pub(super) fn attend(self: &Arc<Self>, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        let mut connections = self.connections.lock().unwrap_or_else(PoisonError::into_inner);
        connections.retain(|(_, task)| !task.is_finished());
        if connections.len() >= MOST_CONNECTIONS {
            let awaited = connections.iter().enumerate();
            let awaited = awaited.filter_map(|(position, (progress, _))| Some((progress.awaited_since()?, position)));
            let Some((_, longest)) = awaited.min() else {
                return tracing::warn!("a connection was refused, since {MOST_CONNECTIONS} calls are running");
            };
            connections.swap_remove(longest).1.abort();
        }
        let progress = Progress::start();
        let task = self.tasks.spawn(self.clone().converse(stream, progress.clone()));
        connections.push((progress, task.abort_handle()));
    }

    /// Takes no more requests, and waits for those that are running.
    pub(super) async fn finish(&self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    async fn converse(self: Arc<Self>, stream: impl AsyncRead + AsyncWrite + Unpin, progress: Progress) {
        let service = service_fn(|request| self.answer(request, &progress));
        let stream = TokioIo::new(Watched::new(stream, &progress));
        let mut http = http1::Builder::new();
        http.max_header_size(MOST_HEADER_BYTES).max_buf_size(MOST_HEADER_BYTES);
        let mut connection = pin!(http.serve_connection(stream, service));
        // A connection's error is its client's affair.
        tokio::select! {
            _ = &mut connection => return,
            () = progress.overdue(WHILE_SERVING) => return,
            () = self.stopping.cancelled() => connection.as_mut().graceful_shutdown(),
        }
        tokio::select! {
            _ = connection => {}
            () = progress.overdue(WHILE_STOPPING) => {}
        }
    }

    async fn answer(
        self: &Arc<Self>,
        request: Request<Incoming>,
        progress: &Progress,
    ) -> Result<Response<Body>, JoinError> {
        if request.body().is_end_stream() {
            progress.received();
        }
        let response = if matches!(*request.method(), Method::GET | Method::HEAD) && request.uri().path() == "/healthz"
        {
            Json(json!({"status": "ok"})).into_response()
        } else {
            let (server, request) = (self.clone(), request.map(|body| Watched::new(body, progress)));
            // This future is dropped when its client hangs up, and the call must still be waited for.
            self.tasks.spawn(async move { server.routes.handle(request).await }).await?.map(Body::from)
        };
        progress.answered();
        Ok(response)
    }
}
