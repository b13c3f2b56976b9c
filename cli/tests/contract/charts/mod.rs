//! The tools on chart systems. A behaviour that is written once runs on every vendor that has the capability.

/// Runs an `async fn` that is generic over the clinic as one test for each vendor.
macro_rules! on {
    ($test:ident: $($name:ident $clinic:ident),+) => {
        mod $test {
            $(#[tokio::test]
            async fn $name() {
                super::$test::<agenda_simulators::$clinic>().await
            })+
        }
    };
}

mod agendar;
mod agendar_as_a_stranger;
mod cadastrar;
mod consultar_agendamentos;
mod consultar_catalogo;
mod consultar_horarios;
mod remarcar;

use agenda_simulators::{Clinic, klingo::Patient};

use crate::support::*;

/// Every simulated chart system has [`MARINA`], and [`RENATA`] with her son.
pub(crate) const HER_PHONE: Headers = &[by_phone("5511976540011")];
pub(crate) const FAMILYS_PHONE: Headers = &[by_phone("5541954320033")];
const A_STRANGER: Headers = &[by_phone(STRANGERS_PHONE)];
const NOBODYS_PHONE: &str = "31977770000";

/// The first cardiology slot from this time on, as the arguments that book it.
pub(crate) async fn free_slot<C: Clinic + Default>(rig: &Rig<C>, offset: i32, time: &str) -> Value {
    let asked = json!({"specialty": "cardiologia", "date": day(offset), "startTime": time});
    let slot = rig.call("consultar_horarios", asked).await.success()["slots"][0].clone();
    assert_eq!(slot["startAt"], at(offset, time));
    slot
}

/// All that a stranger must know to book for this patient.
fn facts_of(patient: &Patient) -> Value {
    json!({"patientPhone": patient.phone, "patientName": patient.name, "patientBirthDate": patient.birth_date})
}

async fn book<C: Clinic + Default>(rig: &Rig<C>, sender: Headers<'_>, slot: &Value, facts: Value) -> Answer {
    rig.call_with(sender, "agendar", with(slot.clone(), facts)).await
}
