//! Clinics that have a profile, and the calls that their tests share.

pub(crate) use crate::cast::*;

pub(crate) const ALLOW: &str = "second_booking = \"allow\"";
pub(crate) const IARA: &str = "Dra. Iara Bastos";
pub(crate) const TEO: &str = "Dr. Téo Rangel";

/// It goes on from `[agenda]`. Only Iara has a user, and only she does root canals.
pub(crate) const PRACTICE: &str = r#"
hours = "seg-sex 08:00-12:00,13:00-18:00"

[[professional]]
name = "Dra. Iara Bastos"
aliases = ["Dra Iara", "IB"]
user_id = 21

[[professional]]
name = "Dr. Téo Rangel"
hours = "seg,qua 08:00-12:00; sab 08:15-10:15"
services = ["Avaliação", "limpeza"]

[[service]]
name = "Avaliação"
minutes = 30

[[service]]
name = "Limpeza"
minutes = 60
price = "R$ 195,00"
instructions = "Venha sem batom."

[[service]]
name = "Tratamento de canal"
minutes = 90
price = 1250.5
"#;

/// A clinic with self-service and these lines under `[rules]`.
pub(crate) async fn ruled<C: Staff>(rules: &str, settings: Settings<'_>) -> Rig<C> {
    Rig::with_profile(&format!("[rules]\n{rules}\n{}", C::NO_HOLIDAYS), &[&[SELF_SERVICE], settings].concat()).await
}

/// A Z-PRO clinic whose rules stand in no test's way, and whose profile goes on with `more` under `[agenda]`.
pub(crate) async fn zpro_with(more: &str) -> Rig<Zpro> {
    let profile = format!("[rules]\n{ALLOW}\nper_sender = 99\n{}{more}", Zpro::NO_HOLIDAYS);
    Rig::with_profile(&profile, &[SELF_SERVICE]).await
}

pub(crate) fn visit(
    patient: &agenda_simulators::klingo::Patient,
    time: &str,
    service: &str,
    professional: Option<&str>,
) -> Value {
    with(booking(patient, 0, time), json!({"service": service, "professional": professional}))
}

/// `consultar_horarios` for cardiology, or for anything, on day 0.
pub(crate) async fn search<C: Staff>(rig: &Rig<C>, filters: Value) -> Answer {
    let usual = json!({"specialty": "cardiologia", "startDate": day(0), "endDate": day(0), "limit": 100});
    rig.call("consultar_horarios", with(usual, filters)).await
}

/// The time of day at which each slot begins.
#[track_caller]
pub(crate) fn times(slots: &Value) -> Vec<&str> {
    each(slots, "startAt").into_iter().map(|start| &start[11..16]).collect()
}

/// `OK` for each success and the code of each failure, in the order of the alphabet.
pub(crate) fn codes(answers: Vec<Answer>) -> Vec<String> {
    let mut codes =
        Vec::from_iter(answers.iter().map(|answer| answer.0["error"]["code"].as_str().unwrap_or("OK").to_owned()));
    codes.sort();
    codes
}

pub(crate) async fn check(profile: impl AsRef<[u8]>, settings: Settings<'_>) -> (i32, String) {
    outcome(agenda(&["profile", "check", Profile::new(profile).path()]).envs(settings.iter().copied())).await
}
