//! The same people, senders and staff on Z-PRO and on Klingo, so that a rule is tested once for both.

use agenda_simulators::{Clinic, klingo::Patient};

pub(crate) use crate::support::*;

/// The phone of [`RENATA`] and her son [`TIAGO`].
pub(crate) const HER_PHONE: Headers = &[by_phone("5541954320033")];
/// The phone of [`OTAVIO`].
pub(crate) const HIS_PHONE: Headers = &[by_phone("5521965430022")];
pub(crate) const WEB: Headers = &[by_id("web:sessao-7f3a91c4")];
pub(crate) const OTHER_WEB: Headers = &[by_id("web:sessao-b20d55e8")];
pub(crate) const NOBODY: Headers = &[];
pub(crate) const HOURS: (&str, &str) = ("ZPRO_OPENING_HOURS", "seg-sex 08:00-12:00,13:00-18:00");

pub(crate) trait Staff: Clinic + Default {
    /// The route of the booking call.
    const BOOKS: &str;
    const API_ERROR: &str;
    /// What a profile needs so that no holiday falls on a test's days.
    const NO_HOLIDAYS: &str;

    fn books(&mut self, patient: &Patient, offset: i32, time: &str) -> u64;
    /// Carries out, late, the booking that was `sent`.
    fn lands(&mut self, _sent: &Value, patient: &Patient, offset: i32, time: &str) -> u64 {
        self.books(patient, offset, time)
    }
    fn cancels(&mut self, id: u64);
    fn moves(&mut self, id: u64, offset: i32, time: &str);
    fn gives(&mut self, id: u64, to: &Patient);
    /// The ids of what is not cancelled, oldest first.
    fn ids(&self) -> Vec<u64>;
}

impl Staff for Zpro {
    const BOOKS: &str = "create";
    const API_ERROR: &str = "ZPRO_API_ERROR";
    const NO_HOLIDAYS: &str = "[agenda]\nnational_holidays = false\n";

    fn books(&mut self, patient: &Patient, offset: i32, time: &str) -> u64 {
        self.add(row(offset, time).of(&patient.name, &patient.phone))
    }

    fn lands(&mut self, sent: &Value, patient: &Patient, offset: i32, time: &str) -> u64 {
        self.add(row(offset, time).of(&patient.name, &patient.phone).described(sent["description"].as_str().unwrap()))
    }

    fn cancels(&mut self, id: u64) {
        assert!(self.cancel(id));
    }

    fn moves(&mut self, id: u64, offset: i32, time: &str) {
        assert!(self.move_to(id, instant(offset, time)));
    }

    fn gives(&mut self, id: u64, to: &Patient) {
        assert!(self.rename(id, &to.name) && self.set_phone(id, Some(&to.phone)));
    }

    fn ids(&self) -> Vec<u64> {
        self.standing().map(|row| row.id).collect()
    }
}

impl Staff for Klingo {
    const BOOKS: &str = "book";
    const API_ERROR: &str = "KLINGO_API_ERROR";
    const NO_HOLIDAYS: &str = "";

    fn books(&mut self, patient: &Patient, offset: i32, time: &str) -> u64 {
        self.add(patient.id, slot(offset, time))
    }

    fn cancels(&mut self, id: u64) {
        assert!(self.cancel(id));
    }

    fn moves(&mut self, id: u64, offset: i32, time: &str) {
        assert!(self.move_keeping_id(id, slot(offset, time)));
    }

    fn gives(&mut self, id: u64, to: &Patient) {
        assert!(self.reassign(id, to.id));
    }

    fn ids(&self) -> Vec<u64> {
        self.standing().map(|voucher| voucher.id).collect()
    }
}

/// Runs each test, which takes some settings, on Z-PRO without and with hours, and on Klingo.
macro_rules! on_every_clinic {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            use crate::cast::{HOURS, Klingo, Zpro};

            #[tokio::test]
            async fn on_zpro() {
                super::$test::<Zpro>(&[]).await;
            }

            #[tokio::test]
            async fn on_zpro_with_hours() {
                super::$test::<Zpro>(&[HOURS]).await;
            }

            #[tokio::test]
            async fn on_klingo() {
                super::$test::<Klingo>(&[]).await;
            }
        }
    )+};
}
pub(crate) use on_every_clinic;

pub(crate) async fn with_self_service<C: Staff>(settings: Settings<'_>) -> Rig<C> {
    Rig::start(&[settings, &[SELF_SERVICE]].concat()).await
}

// Each provider ignores the other's arguments, so one object serves both.

pub(crate) fn facts(patient: &Patient) -> Value {
    json!({"patientName": patient.name, "patientPhone": patient.phone, "patientBirthDate": patient.birth_date})
}

pub(crate) fn booking(patient: &Patient, offset: i32, time: &str) -> Value {
    let own = json!({"patient": {"name": patient.name, "phone": patient.phone}});
    with(with(facts(patient), time_of(offset, time)), own)
}

pub(crate) fn cancelling(patient: &Patient, id: u64) -> Value {
    with(facts(patient), json!({"appointmentId": id.to_string()}))
}

pub(crate) fn moving(patient: &Patient, id: u64, offset: i32, time: &str) -> Value {
    with(cancelling(patient, id), time_of(offset, time))
}

fn time_of(offset: i32, time: &str) -> Value {
    json!({"startAt": at(offset, time), "slotId": slot(offset, time), "specialtyId": "6101"})
}

/// A Z-PRO booking for 10:00, under any name and phone.
pub(crate) fn named(name: &str, phone: Option<&str>, offset: i32) -> Value {
    json!({"startAt": at(offset, "10:00"), "patient": {"name": name, "phone": phone}})
}

#[track_caller]
pub(crate) fn ids_in(appointments: &Value) -> Vec<u64> {
    appointments.as_array().expect("a list").iter().map(id_of).collect()
}

impl<C: Staff> Rig<C> {
    pub(crate) async fn agendar(&self, sender: Headers<'_>, arguments: Value) -> Answer {
        self.call_with(sender, "agendar", arguments).await
    }

    /// The id of a booking that must succeed.
    pub(crate) async fn booked(&self, sender: Headers<'_>, arguments: Value) -> u64 {
        id_of(&self.agendar(sender, arguments).await.written())
    }

    pub(crate) async fn listed(&self, sender: Headers<'_>, arguments: Value) -> Vec<u64> {
        ids_in(&self.call_with(sender, "consultar_agendamentos", arguments).await.success()["appointments"])
    }

    /// A booking whose outcome is unknown, and which has not landed.
    pub(crate) async fn lose(&self, sender: Headers<'_>, arguments: Value) {
        self.provider.fail(C::BOOKS, Fault::reply(504, UPSTREAM_TEXT).times(1));
        self.agendar(sender, arguments).await.unknown(C::API_ERROR);
    }

    /// The provider carries out the last booking after all.
    pub(crate) fn land(&self, patient: &Patient, offset: i32, time: &str) -> u64 {
        let sent = self.last_body(C::BOOKS);
        self.provider.clinic().lands(&sent, patient, offset, time)
    }

    pub(crate) fn bookings_sent(&self) -> u64 {
        self.provider.count(C::BOOKS)
    }
}
