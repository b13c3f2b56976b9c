//! A profile that a stack keeps outside its functions. The tools run in this process, so that minutes can pass.

use std::sync::{Arc, Mutex};

use agenda_domain::{Secret, SecretError, SecretSource, ToolRequest, ledger::Ledger};
use agenda_providers::{Https, Setup, Tools};
use agenda_simulators::Simulator;
use jiff::{SignedDuration, Timestamp};
use secrecy::SecretString;

use super::*;

const NOTHING_AHEAD: &str = "[rules]\nhorizon_days = 1";

#[derive(Clone)]
struct Stored(Arc<Mutex<Result<&'static str, SecretError>>>);

#[async_trait::async_trait]
impl SecretSource for Stored {
    async fn read(&self) -> Result<SecretString, SecretError> {
        self.0.lock().unwrap().map(SecretString::from)
    }
}

struct Function {
    provider: Simulator<Klingo>,
    tools: Tools,
    stored: Stored,
    started: Timestamp,
}

impl Function {
    async fn start(profile: Result<&'static str, SecretError>) -> Self {
        let provider = Simulator::start(Klingo::default()).await.unwrap();
        let variables = environment::<Klingo>(provider.url(), &[("CLINIC_PROFILE", "on")]);
        let setup = Setup::read(&|name| variables.get(name).cloned()).unwrap();
        let https = Arc::new(Https::new(&setup.base_url, setup.settings.upstream_timeout).unwrap());
        let token = Secret::new("token", SecretString::from(agenda_simulators::klingo::TOKEN));
        let (ledger, stored) = (Ledger::in_memory(setup.settings.settle), Stored(Arc::new(Mutex::new(profile))));
        let tools = Tools::new(setup, https, token, ledger).with_profile(Some(stored.clone()));
        Self { provider, tools, stored, started: Timestamp::now() }
    }

    fn store(&self, profile: Result<&'static str, SecretError>) {
        *self.stored.0.lock().unwrap() = profile;
    }

    async fn book_after(&self, seconds: i64) -> Answer {
        let arguments = booking(&RENATA, 0, "08:00");
        let request = ToolRequest { tool: "agendar".into(), arguments, ..ToolRequest::default() };
        Answer(self.tools.call(request, self.started + SignedDuration::from_secs(seconds)).await)
    }
}

#[tokio::test]
async fn a_new_profile_is_in_use_within_five_minutes_and_is_not_read_at_every_call() {
    let function = Function::start(Ok(NOTHING_AHEAD)).await;
    function.book_after(0).await.refused("TIME_NOT_OFFERED");
    function.store(Ok(""));
    function.book_after(1).await.refused("TIME_NOT_OFFERED");
    function.book_after(299).await.written();
}

#[tokio::test]
async fn a_profile_that_is_missing_unreadable_or_wrong_books_nothing() {
    for profile in
        [Err(SecretError::NotSet), Err(SecretError::Unreadable), Ok("[rules]\nper_sendr = 1"), Ok("[agenda]")]
    {
        let function = Function::start(profile).await;
        function.book_after(0).await.refused("SERVICE_UNAVAILABLE");
        assert_eq!(function.provider.requests().len(), 0);

        function.store(Ok(NOTHING_AHEAD));
        function.book_after(10).await.refused("TIME_NOT_OFFERED");
        function.store(profile);
        function.book_after(310).await.refused("SERVICE_UNAVAILABLE");
    }
}
