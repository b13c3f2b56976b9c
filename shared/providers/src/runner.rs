//! Runs one clinic's tools.

use std::sync::Arc;

use agenda_domain::{
    Answer, Call, Code, Event, Secret, SecretSource, Tool, ToolError, ToolRequest,
    ledger::Ledger,
    log_call,
    practice::ClosedDays,
    reminders::{DayList, DayLister},
    sender::Sender,
};
use agenda_reception::{Reception, Store};
use async_trait::async_trait;
use futures_util::future::BoxFuture;
use jiff::{Timestamp, civil::Date};
use serde_json::Value;

use crate::{
    Finding, Setup, TestPatient, Transport,
    calendar::CalendarClinic,
    clinic::{Clinic, ClinicSource},
    http::Upstream,
    provider::{Kind, Opened},
    scope::Scope,
    tools::{self, Run, System},
};

/// Built once, and shared by every call.
pub struct Tools {
    setup: Setup,
    clinic: ClinicSource,
    upstream: Upstream,
    ledger: Arc<Ledger>,
    reception: Option<Reception>,
}

impl Tools {
    pub fn new(setup: Setup, transport: Arc<dyn Transport>, token: Secret, ledger: Ledger) -> Self {
        let upstream = Upstream::new(transport, token, setup.settings.upstream_timeout);
        Self { clinic: ClinicSource::new(&setup), setup, upstream, ledger: Arc::new(ledger), reception: None }
    }

    /// Gives the text of the profile that the settings name. Without it, such a clinic's tools all fail.
    pub fn with_profile(mut self, source: Option<impl SecretSource + 'static>) -> Self {
        if let Some(source) = source {
            self.clinic.read_profile_from(Box::new(source));
        }
        self
    }

    /// Gives the store of a clinic that has reception on.
    pub fn with_reception(self, store: Option<Arc<dyn Store>>) -> Self {
        let reception = store.map(|store| {
            Reception::new(store, self.ledger.clone(), &self.setup.settings.clinic_id, &self.setup.settings.zone)
        });
        Self { reception, ..self }
    }

    pub fn reception(&self) -> Option<&Reception> {
        self.reception.as_ref()
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Runs a call that arrives at `now`, logs it, and returns the result object. A failure is a result too.
    pub async fn call(&self, request: ToolRequest, now: Timestamp) -> Value {
        let sender = Sender::of(&request.context);
        let call = Call::start(request.context.request_id, now);
        let tool = self.setup.tool(&request.tool);
        let result = match (tool.map(|tool| &tools::file_of(tool).run), &self.reception) {
            (Some(Run::OnTheSystem(run)), _) => {
                self.on_the_system(&sender, &call, |system| run(system, request.arguments)).await
            }
            (Some(Run::AtReception(run)), Some(reception)) => {
                run(reception, &self.setup.settings, &sender, &call, request.arguments).await
            }
            _ => Err(ToolError::not_offered()),
        };
        self.report(&sender, &call, tool.map(Tool::name), result).await
    }

    /// The names of the doctor's probes. The first needs nothing but the address and the token.
    pub fn probes(&self) -> Vec<&'static str> {
        self.clinic.bare.provider.probes()
    }

    pub async fn probe(&self, position: usize, patient: Option<&TestPatient>) -> Result<Finding, ToolError> {
        let (sender, call) = (Sender::default(), Call::start(None, Timestamp::now()));
        let clinic = self.clinic.get(&call).await?;
        clinic.provider.probe(self.scope(&clinic, &sender, &call), position, patient).await
    }

    /// Does `work` under the clinic's profile, once the provider has room for one more call.
    async fn on_the_system(
        &self,
        sender: &Sender,
        call: &Call,
        work: impl for<'a> FnOnce(System<'a>) -> BoxFuture<'a, Result<Answer, ToolError>>,
    ) -> Result<Answer, ToolError> {
        let clinic = self.clinic.get(call).await?;
        let scope = self.scope(&clinic, sender, call);
        let opened = clinic.provider.open(scope);
        let system = match (&opened, self.setup.kind) {
            (Opened::Calendar(calendar, practice), Kind::Calendar { can: capabilities, .. }) => {
                let vendor = self.setup.vendor;
                System::Calendar(CalendarClinic { scope, vendor, capabilities, calendar: &**calendar, practice })
            }
            (Opened::Charts(system), _) => System::Charts(&**system),
            (Opened::Calendar(..), Kind::Charts(_)) => unreachable!("a vendor opens as the kind that it declares"),
        };
        self.upstream.admit(call, work(system)).await
    }

    fn scope<'a>(&'a self, clinic: &'a Clinic, sender: &'a Sender, call: &'a Call) -> Scope<'a> {
        let (Self { setup: Setup { settings, .. }, upstream, ledger, .. }, Clinic { rules, facts, .. }) =
            (self, clinic);
        Scope { settings, zone: &settings.zone, rules, facts, upstream, ledger, sender, call }
    }

    /// Logs a call, lets reception act on what happened in it, and gives its result object.
    async fn report(
        &self,
        sender: &Sender,
        call: &Call,
        tool: Option<&str>,
        result: Result<Answer, ToolError>,
    ) -> Value {
        let settings = &self.setup.settings;
        log_call(call, &settings.clinic_id, tool, result.as_ref());
        if let Some(reception) = &self.reception {
            match &result {
                Ok(Answer::Slots { slots, .. }) => call.note(Event::Searched { found_any: !slots.is_empty() }),
                Ok(Answer::NoOpenDay(_)) => call.note(Event::Searched { found_any: false }),
                Err(error) if error.code == Code::AuthenticationError => call.note(Event::CredentialsRefused),
                _ => {}
            }
            reception.after_call(sender, call).await;
        }
        result.map_or_else(|error| error.to_json(&settings.zone), |answer| answer.to_json(&settings.zone))
    }
}

#[async_trait]
impl DayLister for Tools {
    async fn list_day(&self, date: Date, request_id: Option<String>) -> Value {
        let (sender, call) = (Sender::default(), Call::start(request_id, Timestamp::now()));
        let list = self.on_the_system(&sender, &call, |system| Box::pin(day_list(system, date))).await;
        self.report(&sender, &call, Some("lembretes"), list).await
    }
}

async fn day_list(system: System<'_>, date: Date) -> Result<Answer, ToolError> {
    let (attendances, is_closed) = match system {
        System::Calendar(clinic) => (clinic.attendances(date).await?, clinic.practice.is_closed_on(date)),
        System::Charts(system) => {
            (system.day(date).await?, ClosedDays::default().with_national_holidays().contains(date))
        }
    };
    let scope = system.scope();
    Ok(Answer::DayList(DayList::new(date, is_closed, attendances, scope.call.now(), scope.zone)))
}
