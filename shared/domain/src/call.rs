//! One tool call: what is asked, how long it may take, and its line in the log.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use async_trait::async_trait;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::Instant;

use crate::{Answer, Outcome, Tool, ToolError};

/// A tool function's event.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolRequest {
    pub tool: String,
    pub arguments: Value,
    pub context: Context,
}

/// What the router knows of a call. It lies beside the arguments, so the model cannot set it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Context {
    pub request_id: Option<String>,
    /// The `X-Patient-Phone` header as it came.
    pub patient_phone: Option<String>,
}

/// Takes a call from the router to its tool, and returns the result object. It never tries twice.
#[async_trait]
pub trait Dispatch: Send + Sync {
    async fn dispatch(&self, tool: Tool, request: ToolRequest) -> Result<Value, ToolError>;
}

/// A call's clock. Wall time is read once and carried on by the runtime's timer, which a simulation can drive.
pub struct Call {
    request_id: String,
    started: Instant,
    started_at: Timestamp,
    provider_micros: AtomicU64,
    ledger_micros: AtomicU64,
}

impl Call {
    /// Half a second under the promised 25, for the answer's way back.
    pub const BUDGET: Duration = Duration::from_millis(24_500);
    /// Kept from the provider, so that a write's outcome can still be recorded.
    const TIME_TO_RECORD: Duration = Duration::from_millis(1_500);

    pub fn start(context: &Context, now: Timestamp) -> Self {
        Self {
            request_id: context.request_id.clone().unwrap_or_else(random_id),
            started: Instant::now(),
            started_at: now,
            provider_micros: AtomicU64::new(0),
            ledger_micros: AtomicU64::new(0),
        }
    }

    pub fn now(&self) -> Timestamp {
        self.started_at + self.started.elapsed()
    }

    pub fn deadline(&self) -> Timestamp {
        self.started_at + Self::BUDGET
    }

    pub(crate) fn time_left(&self) -> Duration {
        Self::BUDGET.saturating_sub(self.started.elapsed())
    }

    pub fn time_left_for_provider(&self) -> Duration {
        self.time_left().saturating_sub(Self::TIME_TO_RECORD)
    }

    pub async fn time_provider<T>(&self, work: impl Future<Output = T>) -> T {
        timed(&self.provider_micros, work).await
    }

    pub(crate) async fn time_ledger<T>(&self, work: impl Future<Output = T>) -> T {
        timed(&self.ledger_micros, work).await
    }

    /// Writes the call's one log line. The alarms in `template.yaml` filter on `code` and `outcome`.
    pub fn log(&self, clinic: &str, tool: Option<Tool>, result: Result<&Answer, &ToolError>) {
        let (outcome, reference) = match result {
            Ok(Answer::Written(written)) if written.unmapped.is_some() => ("unmapped", written.unmapped.as_deref()),
            Ok(Answer::Written(written)) if written.duplicate => ("duplicate", None),
            Ok(Answer::Written(_)) => ("written", None),
            Ok(_) => ("read", None),
            Err(error) if error.outcome == Outcome::Unknown => ("unknown", error.reference.as_deref()),
            Err(_) => ("unchanged", None),
        };
        let code = result.err().map(|error| serde_json::json!(error.code));
        tracing::info!(
            requestId = self.request_id,
            clinic,
            tool = tool.map(Tool::name),
            code = code.as_ref().and_then(|code| code.as_str()).unwrap_or("OK"),
            outcome,
            reference,
            totalMs = self.started.elapsed().as_micros() as f64 / 1e3,
            providerMs = self.provider_micros.load(Relaxed) as f64 / 1e3,
            ledgerMs = self.ledger_micros.load(Relaxed) as f64 / 1e3,
            "tool call"
        );
    }
}

async fn timed<T>(total_micros: &AtomicU64, work: impl Future<Output = T>) -> T {
    let started = Instant::now();
    let result = work.await;
    total_micros.fetch_add(started.elapsed().as_micros() as u64, Relaxed);
    result
}

/// 80 random bits in hex: unique, and short enough to type.
pub fn random_id() -> String {
    let mut bytes = [0; 10];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    hex::encode(bytes)
}
