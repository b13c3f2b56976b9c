//! A clinic's tools, wired to its simulator with no socket.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use agenda_domain::{Context, Secret, ToolRequest, ledger::Ledger};
use agenda_providers::{Connection, Fault, Reply, Setup, Tools, Transport};
use agenda_simulators::{Clinic, time_zone};
use async_trait::async_trait;
use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date};
use secrecy::SecretString;
use serde_json::Value;
use tokio::time::{Instant, sleep};

const FIRST_MOMENT: &str = "2099-03-02T07:00:00-03:00";

/// Given a route, a status that replaces its reply.
pub(crate) type Refuser = fn(&str) -> Option<u16>;

pub(crate) struct World<C> {
    pub clinic: C,
    pub delay: Duration,
    pub refuser: Refuser,
    /// Each request's route, and when it came.
    pub requests: Vec<(&'static str, Instant)>,
    skipped: SignedDuration,
}

struct Wire<C> {
    world: Mutex<World<C>>,
    began: Instant,
}

impl<C> Wire<C> {
    fn now(&self) -> Timestamp {
        FIRST_MOMENT.parse::<Timestamp>().unwrap() + self.began.elapsed() + self.world.lock().unwrap().skipped
    }
}

#[async_trait]
impl<C: Clinic> Transport for Wire<C> {
    async fn send(&self, request: http::Request<Vec<u8>>, _: Connection, timeout: Duration) -> Result<Reply, Fault> {
        let (route, now) = (C::route(&request), self.now());
        let (response, delay) = {
            let world = &mut *self.world.lock().unwrap();
            world.requests.push((route, Instant::now()));
            let refusal =
                (world.refuser)(route).map(|status| http::Response::builder().status(status).body(Vec::new()));
            (refusal.map_or_else(|| world.clinic.respond(&request, now), Result::unwrap), world.delay)
        };
        sleep(delay.min(timeout)).await;
        (delay <= timeout).then_some(response.into()).ok_or(Fault::Timeout)
    }
}

pub(crate) struct Rig<C> {
    tools: Tools,
    wire: Arc<Wire<C>>,
}

impl<C: Clinic> Rig<C> {
    pub(crate) fn new(clinic: C, delay_ms: u64, settings: &[(&str, &str)]) -> Self {
        let mut variables = C::settings("http://127.0.0.1");
        let more = [("CLINIC_ID", "demorada")].iter().chain(settings);
        variables.extend(more.map(|&(name, value)| (name.to_owned(), value.to_owned())));
        let setup = Setup::read(&|name| variables.get(name).cloned()).unwrap();
        let (delay, skipped) = (Duration::from_millis(delay_ms), SignedDuration::ZERO);
        let world = Mutex::new(World { clinic, delay, refuser: |_| None, requests: Vec::new(), skipped });
        let wire = Arc::new(Wire { world, began: Instant::now() });
        let token = Secret::new("token", SecretString::from(variables[setup.vendor.token_variable].clone()));
        let ledger = Ledger::in_memory(setup.settings.settle);
        Self { tools: Tools::new(setup, wire.clone(), token, ledger), wire }
    }

    pub(crate) fn world(&self) -> MutexGuard<'_, World<C>> {
        self.wire.world.lock().unwrap()
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.wire.now()
    }

    pub(crate) fn skip_days(&self, days: i64) {
        self.world().skipped += SignedDuration::from_hours(24 * days);
    }

    /// A Monday that is one to two weeks away.
    pub(crate) fn monday(&self) -> Date {
        (time_zone().to_datetime(self.now()).date() + 7.days()).nth_weekday(1, jiff::civil::Weekday::Monday).unwrap()
    }

    pub(crate) fn count(&self, route: &str) -> usize {
        self.world().requests.iter().filter(|(seen, _)| *seen == route).count()
    }

    /// `name` seeds the call's jitter. Every call must be answered within 25 s.
    pub(crate) async fn call_named(&self, name: String, phone: &str, tool: &str, arguments: Value) -> Value {
        let context = Context { request_id: Some(name), patient_phone: Some(format!("55{phone}")), sender_id: None };
        let began = Instant::now();
        let result = self.tools.call(ToolRequest { tool: tool.to_owned(), arguments, context }, self.now()).await;
        assert!(began.elapsed() < Duration::from_secs(25), "{tool} took {:?}", began.elapsed());
        result
    }

    pub(crate) async fn call(&self, phone: &str, tool: &str, arguments: Value) -> Value {
        self.call_named("chamada".to_owned(), phone, tool, arguments).await
    }
}

/// `written`, `duplicate`, `read`, or an error's code.
pub(crate) fn verdict(result: &Value) -> &str {
    let success =
        result["duplicate"].as_bool().map_or("read", |duplicate| if duplicate { "duplicate" } else { "written" });
    result["error"]["code"].as_str().unwrap_or(success)
}
