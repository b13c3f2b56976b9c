//! Once the faults have ended, nothing that they left behind may stand in a patient's way.

use std::time::Duration;

use agenda_domain::ledger::{Action, Resolution, pending, resolve};
use fastrand::Rng;
use jiff::SignedDuration;
use serde_json::Value;
use tokio::time::sleep;

use crate::{
    ask::Ask,
    clinic::{Act, Holder, Provider, Spot},
    entry::Entry,
    limits::Limit,
    people::Who,
    report::Promise::{AllWorksOnceFaultsEnd, NoHoldIsLeft},
    stage::Stage,
    tool::Tool,
    world::Call,
};

/// Past every deadline and settle time, and Klingo's ten-minute holds.
const UNTIL_CALM: Duration = Duration::from_secs(15 * 60);

const MOST_TRIES_TO_REGISTER: usize = 5;

impl Stage {
    pub(crate) async fn calm(&self, rng: &mut Rng) {
        let mut wanted = Vec::new();
        {
            let mut world = self.world();
            let (holds, first) = (world.clinic.holds(world.now()), world.calls[0].ask);
            let had_no_faults = std::mem::take(&mut world.fault_rate) == 0.0;
            world.require(holds == 0 || !had_no_faults, NoHoldIsLeft, &first, holds);
            for ask in world.calls.iter().filter(|call| call.made_a_claim).map(|call| call.ask) {
                if matches!(ask.tool, Tool::Agendar | Tool::Remarcar) && !wanted.contains(&(ask.patient, ask.spot)) {
                    wanted.push((ask.patient, ask.spot));
                }
            }
            world.trace(format_args!("the faults end"));
        }
        sleep(UNTIL_CALM).await;
        self.resolve_registrations().await;
        self.serve_what_stands(rng).await;
        for (patient, spot) in wanted {
            if self.can_be_identified(patient).await {
                self.book(patient, spot).await;
            }
        }
    }

    async fn must(&self, ask: Ask, excuse: impl Fn(&Value) -> Option<Limit>) -> bool {
        // For a rate limit to refill, and a booking that a lagging search did not show to settle.
        let settle = Duration::from_secs(self.world().configuration.settle_seconds + 1);
        sleep(settle).await;
        let result = self.call(ask).await.expect("nothing crashes in the calm");
        let mut world = self.world();
        let ask = world.calls[world.calls.len() - 1].ask;
        if result["success"] != true {
            world.breach(AllWorksOnceFaultsEnd, &ask, &result, excuse(&result["error"]["code"]));
        }
        result["success"] == true
    }

    /// Only an operator can settle a registration whose reply was lost.
    async fn resolve_registrations(&self) {
        let (store, now) = (&*self.chaos.store, self.world().now());
        let settle = SignedDuration::from_secs(self.world().configuration.settle_seconds as i64);
        for claim in pending(store, now).await.unwrap().claims {
            let id = {
                let world = self.world();
                let call = &world.calls[world.claims[&claim.reference]];
                world.clinic.registration_of(call.ask.patient).filter(|_| call.wrote)
            };
            if claim.intent.action == Action::Register {
                let found = id
                    .map_or(Resolution::NeverLanded, |id| Resolution::Stands { appointment_id: Some(id.to_string()) });
                resolve(store, &claim.reference, found, settle, now).await.unwrap();
                self.world().report.count("operator resolves");
            }
        }
    }

    /// Each patient can list what stands on their phone, and confirm or cancel it.
    async fn serve_what_stands(&self, rng: &mut Rng) {
        let (configuration, standing) = {
            let world = self.world();
            (world.configuration, Vec::from_iter(world.standing().copied()))
        };
        for entry in standing.iter().filter(|entry| entry.holder.phone == Some(entry.holder.person.phone)) {
            let tool = [Tool::ConsultarAgendamentos, Tool::Confirmar, Tool::Cancelar][rng.usize(..3)];
            if configuration.has_self_service && (tool != Tool::Confirmar || configuration.reminders) {
                let ask = Ask {
                    id: entry.row.id,
                    gives_name: false,
                    ..Ask::plain(tool, entry.holder.person, entry.row.spot)
                };
                let excuse = self.world().has_digits_of_two_countries(entry);
                self.must(ask, |_| excuse).await;
            }
        }
    }

    /// A patient with no chart on their own phone is registered, where that is offered.
    async fn can_be_identified(&self, patient: Who) -> bool {
        let (configuration, charts, spot) = {
            let world = self.world();
            (world.configuration, world.clinic.charts(), world.clinic.spots()[0])
        };
        let can_register = configuration.registers && patient.phone.national().is_some();
        match charts.iter().find(|chart| chart.person == patient) {
            _ if configuration.provider.is_a_calendar() => true,
            Some(chart) => chart.phone == Some(patient.phone),
            None => {
                let ask = Ask::plain(Tool::Cadastrar, patient, spot);
                let is_a_try = |call: &&Call| {
                    call.ask.tool == Tool::Cadastrar
                        && call.made_a_claim
                        && (call.ask.sender.is(ask.sender) || call.ask.phone() == ask.phone())
                };
                let has_used_its_tries = self.world().calls.iter().filter(is_a_try).count() >= MOST_TRIES_TO_REGISTER;
                can_register
                    && self
                        .must(ask, |code| {
                            (code == "LIMIT_REACHED" && has_used_its_tries).then_some(Limit::TriesAreUsedUp)
                        })
                        .await
            }
        }
    }

    /// Staff first take away all else, so that the time is free and no rule applies.
    async fn book(&self, patient: Who, spot: Spot) {
        let ask = Ask::plain(Tool::Agendar, patient, spot);
        let cannot_follow_its_count = {
            let mut world = self.world();
            let is_that_one = |entry: &Entry| {
                entry.stands()
                    && entry.holder == Holder::of(patient)
                    && entry.row.spot == spot
                    && entry.staff_version == 0
            };
            let others = world
                .agenda()
                .iter()
                .filter(|entry| !is_that_one(entry) || world.is_lost_to_the_ledger(entry).is_some());
            for entry in Vec::from_iter(others.copied()) {
                if entry.stands() || world.configuration.provider == Provider::Clinicall {
                    world.staff(Act::Remove(entry.row.id));
                }
            }
            // One session of Klingo cannot see that another chart's vouchers were cancelled.
            let for_others = world
                .calls
                .iter()
                .filter(|call| call.ask.tool == Tool::Agendar && call.ask.sender.is(ask.sender) && call.made_a_claim);
            world.configuration.provider == Provider::Klingo && for_others.count() >= world.configuration.rules.cap
        };
        self.must(ask, |code| {
            (code == "LIMIT_REACHED" && cannot_follow_its_count).then_some(Limit::CancelledElsewhereStillCounts)
        })
        .await;
    }
}
