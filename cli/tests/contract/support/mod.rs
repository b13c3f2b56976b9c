mod answer;
mod data;
mod profile;
mod rig;
mod schema;
mod server;

pub(crate) use std::time::Duration;

pub(crate) use agenda_simulators::{
    Fault, Klingo, Zpro,
    klingo::{MARINA, OTAVIO, RENATA, TIAGO, VERA},
    zpro::Appointment,
};
pub(crate) use futures_util::future::join_all;
pub(crate) use serde_json::{Value, json};

pub(crate) use self::{answer::*, data::*, profile::*, rig::*, server::*};

/// Long enough for a healthy call on a busy machine, and short enough to wait for.
pub(crate) const SHORT_TIMEOUT: (&str, &str) = ("UPSTREAM_TIMEOUT_MS", "1500");
pub(crate) const SELF_SERVICE: (&str, &str) = ("SELF_SERVICE", "on");
/// The clinic sees several patients at once.
pub(crate) const OVERLAPS: (&str, &str) = ("ZPRO_OVERLAPS", "allow");
/// Goes with [`settle`].
pub(crate) const QUICK_SETTLE: (&str, &str) = ("SETTLE_SECONDS", "1");

pub(crate) async fn settle() {
    tokio::time::sleep(Duration::from_millis(1200)).await;
}

pub(crate) async fn eventually(condition: impl Fn() -> bool) {
    let wait = async {
        while !condition() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(20), wait).await.expect("the condition never came true");
}

/// A loopback port that refuses connections. No other test can take it while the socket lives.
pub(crate) fn refusing_port() -> (tokio::net::TcpSocket, String) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    (socket, url)
}

/// `base` with the fields of `changes` laid over it.
pub(crate) fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

/// The booking, for a patient who said that it is one more.
pub(crate) fn additional(booking: Value) -> Value {
    with(booking, json!({"additional": true}))
}

/// One text field of every item in a list.
#[track_caller]
pub(crate) fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().expect("a list").iter().map(|item| item[field].as_str().expect(field)).collect()
}
