//! The real tools, in two processes that share only the store, and one call to them.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use agenda_domain::{
    Call, Secret, ToolRequest,
    ledger::{Ledger, Store},
};
use agenda_providers::Tools;
use secrecy::SecretString;
use serde_json::Value;
use tokio::{sync::Notify, time::Instant};

use crate::{
    ask::Ask,
    faults::{CALL, Chaos},
    report::Promise,
    support::{only_these_settings, secret},
    tool::Tool,
    world::World,
};

/// A call with less than this left may have run out of time to take its claim back.
const LAST_MOMENT: Duration = Duration::from_millis(100);

pub(crate) struct Stage {
    pub chaos: Arc<Chaos>,
    processes: [Tools; 2],
}

impl Stage {
    pub(crate) fn new(world: World) -> Self {
        let variables = world.sabotage.tamper_with_variables(world.configuration.variables());
        let variables = Vec::from_iter(variables.iter().map(|(name, value)| (*name, value.as_str())));
        let (setup, token) = only_these_settings(world.clinic.variables(), &variables);
        let profile = world.sabotage.tamper_with_profile(world.configuration.profile(&*world.clinic));
        let chaos = Arc::new(Chaos { world: Arc::new(Mutex::new(world)), store: Arc::default() });
        let processes = [setup.clone(), setup].map(|setup| {
            let ledger = Ledger::new(chaos.clone(), secret("ledger-key"), setup.settings.settle);
            let token = Secret::parsed_by(setup.vendor.parse_token, "token", SecretString::from(&*token));
            Tools::new(setup, chaos.clone(), token, ledger).with_profile(profile.clone().map(SecretString::from))
        });
        Self { chaos, processes }
    }

    pub(crate) fn world(&self) -> MutexGuard<'_, World> {
        self.chaos.world()
    }

    /// `None` when it crashed.
    pub(crate) async fn call(&self, ask: Ask) -> Option<Value> {
        let (ask, request, now) = {
            let mut world = self.world();
            let ask = world.begin(ask);
            let (sent, context) = world.sabotage.tamper_with_call(ask);
            let mut arguments = sent.arguments(world.sabotage.pen(ask.style));
            arguments["appointmentId"] = world.clinic.id_text(ask.id, ask.style.is_multiple_of(3)).into();
            let Value::Object(spot) = world.clinic.arguments_for(ask.spot) else { unreachable!() };
            arguments.as_object_mut().unwrap().extend(spot);
            if ask.tool == Tool::Remarcar && !ask.names_a_service() {
                arguments["service"] = Value::Null;
            }
            (ask, ToolRequest { tool: ask.tool.name().to_owned(), arguments, context }, world.now())
        };
        let (crashed, began) = (Arc::new(Notify::new()), Instant::now());
        let running = self.processes[ask.number % self.processes.len()].call(request, now);
        let result = tokio::select! {
            biased;
            () = crashed.notified() => None,
            result = CALL.scope((ask.number, crashed.clone()), running) => Some(result),
        };
        let made_a_claim = {
            let mut world = self.world();
            world.calls[ask.number].until = Some(world.version());
            world.check_answer(&ask, result.as_ref()?);
            world.require(began.elapsed().as_secs() < 25, Promise::ACallAnswersInTime, &ask, began.elapsed());
            let call = &mut world.calls[ask.number];

            call.must_leave_no_claim = call.said_unchanged && began.elapsed() + LAST_MOMENT < Call::BUDGET;
            call.must_leave_no_claim && call.made_a_claim
        };
        if made_a_claim {
            let records = self.chaos.store.scan(now).await.unwrap().records;
            self.world().check_claims(records.iter().flat_map(|record| &record.claims));
        }
        result
    }
}
