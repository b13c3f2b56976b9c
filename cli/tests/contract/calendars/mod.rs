//! The tools on calendars. A behaviour is written once, and runs on every vendor.

/// Runs each `async fn` that is generic over the clinic as one test for each vendor.
macro_rules! on_every_calendar {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn zpro() {
                super::$test::<agenda_simulators::Zpro>().await
            }

            #[tokio::test]
            async fn google() {
                super::$test::<agenda_simulators::Google>().await
            }
        }
    )+};
}

mod agendar;
mod cancelar;
mod confirmar;
mod consultar_agendamentos;
mod consultar_catalogo;
mod consultar_horarios;
mod remarcar;
mod staff;

use jiff::{Timestamp, ToSpan, civil::Date};

pub(crate) use self::staff::Staff;
use crate::{
    reminders::{REMINDERS, STAFF_TOKEN},
    support::*,
};

pub(crate) const HER_PHONE: Headers = &[by_phone(PHONE)];
pub(crate) const A_STRANGER: Headers = &[by_phone(STRANGERS_PHONE)];
const A_VISITOR: Headers = &[by_id("web:sessao-7f3a91c4")];
pub(crate) const IARA: &str = "Dra. Iara Bastos";
pub(crate) const TEO: &str = "Dr. Téo Rangel";

/// What differs from the usual clinic: lines for `[agenda]`, and for each professional.
#[derive(Default)]
pub(crate) struct Lines<'a> {
    pub agenda: &'a str,
    pub iara: &'a str,
    pub teo: &'a str,
}

impl Lines<'_> {
    pub(crate) fn profile(&self) -> String {
        let Lines { agenda, iara, teo } = self;
        format!(
            r#"
[facts]
"Endereço" = "Rua das Flores, 100."
"Convênios" = "Só particular."

[agenda]
hours = "seg-dom 08:00-18:00"
national_holidays = false
{agenda}

[[professional]]
name = "{IARA}"
{iara}

[[professional]]
name = "{TEO}"
{teo}

[[service]]
name = "Avaliação"
minutes = 30

[[service]]
name = "Limpeza"
aliases = ["profilaxia"]
minutes = 60
instructions = "Venha sem batom."
"#
        )
    }
}

pub(crate) async fn clinic<C: Staff>() -> Rig<C> {
    clinic_with(Lines::default(), &[]).await
}

pub(crate) async fn clinic_with<C: Staff>(lines: Lines<'_>, settings: Settings<'_>) -> Rig<C> {
    Rig::with_profile(&lines.profile(), &[&[SELF_SERVICE, REMINDERS, STAFF_TOKEN], settings].concat()).await
}

/// An Avaliação with Iara for [`NAME`].
pub(crate) fn hers(start: Timestamp) -> Value {
    json!({"startAt": start, "patient": {"name": NAME, "phone": PHONE}, "service": "Avaliação", "professional": IARA})
}

pub(crate) fn strangers(start: Timestamp) -> Value {
    with(hers(start), json!({"patient": {"name": STRANGER, "phone": STRANGERS_PHONE}}))
}

pub(crate) fn ten() -> Timestamp {
    instant(0, "10:00")
}

/// A day that the reminders and the list of cancellations reach.
fn near_day() -> Date {
    static DAY: std::sync::LazyLock<Date> = std::sync::LazyLock::new(|| today() + 3.days());
    *DAY
}

fn near(time: &str) -> Timestamp {
    format!("{}T{time}:00-03:00", near_day()).parse().unwrap()
}

pub(crate) async fn book<C: Staff>(rig: &Rig<C>, sender: Headers<'_>, arguments: Value) -> Answer {
    rig.call_with(sender, "agendar", arguments).await
}

/// Books her, and returns the arguments that name the appointment.
pub(crate) async fn booked<C: Staff>(rig: &Rig<C>, arguments: Value) -> Value {
    json!({"appointmentId": book(rig, HER_PHONE, arguments).await.written()["id"]})
}

pub(crate) async fn list<C: Staff>(rig: &Rig<C>, sender: Headers<'_>) -> Value {
    rig.call_with(sender, "consultar_agendamentos", json!({})).await.success()
}

/// `consultar_horarios` for an Avaliação with Iara on day 0.
pub(crate) async fn search<C: Staff>(rig: &Rig<C>, changes: Value) -> Answer {
    let usual = json!({"date": day(0), "service": "Avaliação", "professional": IARA, "limit": 50});
    rig.call_with(HER_PHONE, "consultar_horarios", with(usual, changes)).await
}

#[track_caller]
pub(crate) fn times(slots: &Value) -> Vec<&str> {
    each(slots, "startAt").into_iter().map(|start| &start[11..16]).collect()
}

async fn days_list<C: Staff>(rig: &Rig<C>) -> Value {
    let url = rig.server.url.replace("/mcp", &format!("/reminders?date={}", near_day()));
    rig.server.client.get(url).bearer_auth(STAFF_TOKEN.1).send().await.unwrap().json().await.unwrap()
}
