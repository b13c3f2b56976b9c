//! How long a client may keep a connection waiting.
//!
//! hyper's own timeout cannot do this: it covers no body, and cannot tell an idle connection from a slow request.

use std::{
    io::{self, IoSlice},
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll, ready},
    time::Duration,
};

use hyper::body::{Body, Frame};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    time::{Instant, sleep_until},
};

#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// For a whole request, from its first byte or, for the first request, from connecting.
    pub(super) request: Duration,
    /// From an answer to the next request's first byte.
    pub(super) idle: Duration,
}

#[derive(Clone, Copy)]
enum Phase {
    Receiving {
        since: Instant,
    },
    /// A call has a deadline of its own.
    Answering,
    Idle {
        since: Instant,
    },
}

/// Where a connection stands.
#[derive(Clone)]
pub(super) struct Progress(Arc<Mutex<Phase>>);

impl Progress {
    pub(super) fn start() -> Self {
        Self(Arc::new(Mutex::new(Phase::Receiving { since: Instant::now() })))
    }

    pub(super) fn answered(&self) {
        *self.phase() = Phase::Idle { since: Instant::now() };
    }

    pub(super) fn received(&self) {
        *self.phase() = Phase::Answering;
    }

    /// Since when the client has been awaited. `None` while its call runs.
    pub(super) fn awaited_since(&self) -> Option<Instant> {
        match *self.phase() {
            Phase::Receiving { since } | Phase::Idle { since } => Some(since),
            Phase::Answering => None,
        }
    }

    /// Ends when the client has overstayed a limit.
    pub(super) async fn overdue(&self, limits: Limits) {
        loop {
            let now = Instant::now();
            // No phase that begins from now on is due sooner, so a request need not reset the timer.
            let next_look = now + limits.request.min(limits.idle);
            let due = match *self.phase() {
                Phase::Receiving { since } => since + limits.request,
                Phase::Answering => next_look,
                Phase::Idle { since } => since + limits.idle,
            };
            if due <= now {
                return;
            }
            sleep_until(due.min(next_look)).await;
        }
    }

    fn phase(&self) -> MutexGuard<'_, Phase> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// As a stream it notes a request's first byte, and as a body its last.
pub(super) struct Watched<T> {
    inner: T,
    progress: Progress,
}

impl<T> Watched<T> {
    pub(super) fn new(inner: T, progress: &Progress) -> Self {
        Self { inner, progress: progress.clone() }
    }
}

impl<B: Body + Unpin> Body for Watched<B> {
    type Data = B::Data;
    type Error = B::Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Result<Frame<B::Data>, B::Error>>> {
        let frame = ready!(Pin::new(&mut self.inner).poll_frame(context));
        if frame.is_none() {
            self.progress.received();
        }
        Poll::Ready(frame)
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Watched<S> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let read = ready!(Pin::new(&mut self.inner).poll_read(context, buffer));
        let mut phase = self.progress.phase();
        if let Phase::Idle { .. } = *phase {
            *phase = Phase::Receiving { since: Instant::now() };
        }
        Poll::Ready(read)
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Watched<S> {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.inner).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.inner).poll_write_vectored(context, parts)
    }

    fn is_write_vectored(&self) -> bool {
        self.inner.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_shutdown(context)
    }
}
