//! The clock, the day and the settings that every test here shares, and a provider with no faults.

use std::{collections::BTreeMap, sync::Mutex, time::Duration};

use agenda_domain::Secret;
use agenda_providers::{Connection, Fault, Reply, Setup, Transport};
use agenda_simulators::Clinic;
use async_trait::async_trait;
use jiff::{
    SignedDuration, Timestamp,
    civil::{Date, date},
};
use secrecy::SecretString;

/// A Monday.
pub(crate) const DAY: Date = date(2099, 3, 2);
/// When it begins at the clinic.
const MIDNIGHT: Timestamp = Timestamp::constant(4_076_103_600, 0);

pub(crate) fn instant(time: &str) -> Timestamp {
    format!("{DAY}T{time}-03:00").parse().unwrap()
}

pub(crate) fn minute(of_the_day: i64) -> Timestamp {
    MIDNIGHT + SignedDuration::from_mins(of_the_day)
}

pub(crate) fn minute_of(time: Timestamp) -> i16 {
    time.duration_since(MIDNIGHT).as_mins().try_into().unwrap()
}

pub(crate) fn on_virtual_clock<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap().block_on(work)
}

pub(crate) fn secret(text: &str) -> Secret {
    Secret::new("secret", SecretString::from(text))
}

/// The settings, with self-service on, and the token that reach a simulator.
pub(crate) fn settings(variables: BTreeMap<String, String>, more: &[(&str, &str)]) -> (Setup, String) {
    only_these_settings(variables, &[&[("SELF_SERVICE", "on")], more].concat())
}

pub(crate) fn only_these_settings(mut variables: BTreeMap<String, String>, more: &[(&str, &str)]) -> (Setup, String) {
    let more = [("CLINIC_ID", "simulada")].iter().chain(more);
    variables.extend(more.map(|(name, value)| (name.to_string(), value.to_string())));
    let setup = Setup::read(&|name| variables.get(name).cloned()).unwrap();
    let token = variables[setup.vendor.token_variable].clone();
    (setup, token)
}

pub(crate) struct Direct<C>(pub Mutex<C>);

#[async_trait]
impl<C: Clinic> Transport for Direct<C> {
    async fn send(&self, request: http::Request<Vec<u8>>, _: Connection, _: Duration) -> Result<Reply, Fault> {
        tokio::time::sleep(Duration::from_millis(50)).await;
        let response = self.0.lock().unwrap().respond(&request, minute(0));
        Ok(Reply::from(response))
    }
}
