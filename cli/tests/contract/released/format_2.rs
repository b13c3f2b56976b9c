//! Format 2 is still found by its keys. The provider shows nothing or cannot be read, so only the ledger can answer.

use agenda_simulators::{Clinic, Clinicall, clinicall::row_id, klingo::NEWCOMER};
use jiff::SignedDuration;

use super::{
    klingo_ledger::{BOOKED, MOVED, add_voucher},
    ledger::*,
    zpro_ledger::{FOREIGN_PHONE, FOREIGNER, ID, TWINS_PHONE, add_row},
    *,
};
use crate::aws_stand_in::AwsStandIn;

const SENDERS: [&str; 3] = ["nobody", "a phone", "an id"];
const WRITES: [&str; 7] = ["create", "update", "delete", "hold", "book", "cancel", "register"];
const WEB_VISITOR: (&str, &str) = by_id("web:7f3a");

struct Upgraded<C> {
    scene: Scene,
    rig: Rig<C>,
}

impl<C: Clinic + Default> Upgraded<C> {
    async fn from(name: &str) -> Self {
        Self::after(name, SignedDuration::ZERO, &[]).await
    }

    async fn after(name: &str, age: SignedDuration, more: Settings<'_>) -> Self {
        let scene = Scene::of_format_2(name, age).await;
        let rig = Rig::start(&scene.aws.settings(&[&pairs(&scene.settings), more].concat())).await;
        Self { scene, rig }
    }

    /// The story's last call, once more.
    async fn repeat(&self) -> Answer {
        let (tool, mut arguments) = (self.scene.call["tool"].as_str().unwrap(), self.scene.call["arguments"].clone());
        // The release let a web visitor book in a chart by its phone alone.
        if tool == "agendar"
            && arguments.get("slotId").is_some()
            && pairs(&self.scene.call["headers"]).contains(&WEB_VISITOR)
        {
            arguments = with(arguments, json!({"patientName": MARINA.name, "patientBirthDate": MARINA.birth_date}));
        }
        self.call(tool, arguments).await
    }

    /// From the story's sender.
    async fn call(&self, tool: &str, arguments: Value) -> Answer {
        self.rig.call_with(&pairs(&self.scene.call["headers"]), tool, arguments).await
    }

    fn writes(&self) -> u64 {
        WRITES.iter().map(|route| self.rig.provider.count(route)).sum()
    }
}

async fn bookings_are_not_sent_again<C: Clinic + Default>(provider: &str, blind: fn(&Rig<C>)) {
    for sender in SENDERS {
        let booked = Upgraded::<C>::from(&format!("{provider} booked by {sender}")).await;
        blind(&booked.rig);
        match sender {
            "nobody" => booked.scene.assert_brief_duplicate(booked.repeat().await),
            // On ClinicAll the release gave a slotId in the first answer only.
            _ => booked
                .scene
                .assert_duplicate_in(booked.repeat().await, |field| (provider, field) != ("clinicall", "slotId")),
        }

        let unknown = Upgraded::<C>::from(&format!("{provider} unknown by {sender}")).await;
        unknown.scene.assert_still_unknown(unknown.repeat().await);

        let accepted = Upgraded::<C>::from(&format!("{provider} accepted by {sender}")).await;
        accepted.scene.assert_duplicate(accepted.repeat().await);
        assert_eq!([booked.writes(), unknown.writes(), accepted.writes()], [0; 3]);
    }
}

async fn open_bookings_are_found_when_they_land<C: Clinic + Default>(provider: &str, id: u64, land: impl Fn(&Rig<C>)) {
    for state in ["unknown", "accepted"] {
        for sender in SENDERS {
            let clinic = Upgraded::<C>::after(&format!("{provider} {state} by {sender}"), SETTLED, &[]).await;
            land(&clinic.rig);
            assert_eq!((id_of(&clinic.repeat().await.duplicate()), clinic.writes()), (id, 0));
        }
    }
}

#[tokio::test]
async fn zpro_bookings_are_not_sent_again_and_are_found_when_they_land() {
    bookings_are_not_sent_again("zpro", Rig::<Zpro>::blind).await;
    open_bookings_are_found_when_they_land("zpro", ID.parse().unwrap(), |rig| add_row(rig, "08:30", NAME, PHONE)).await;
}

#[tokio::test]
async fn klingo_bookings_are_not_sent_again_and_are_found_when_they_land() {
    bookings_are_not_sent_again("klingo", Rig::<Klingo>::blind).await;
    open_bookings_are_found_when_they_land("klingo", BOOKED, |rig| add_voucher(rig, BOOKED, "08:30")).await;
}

#[tokio::test]
async fn clinicall_bookings_are_not_sent_again_and_are_found_when_they_land() {
    bookings_are_not_sent_again::<Clinicall>("clinicall", |rig| rig.provider.fail("rows", Fault::reply(500, ""))).await;
    let row = row_id(DAY.parse().unwrap(), 701, "08:30".parse().unwrap());
    let land = |rig: &Rig<Clinicall>| assert!(rig.provider.clinic().book(row, agenda_simulators::clinicall::MARINA.id));
    open_bookings_are_found_when_they_land("clinicall", row, land).await;
}

#[tokio::test]
async fn a_zpro_move_is_a_duplicate_at_its_new_time() {
    for sender in &SENDERS[1..] {
        let clinic = Upgraded::<Zpro>::from(&format!("zpro moved by {sender}")).await;
        add_row(&clinic.rig, "15:00", NAME, PHONE);
        clinic.scene.assert_duplicate(clinic.repeat().await);
        clinic.rig.blind();
        let booking = json!({"startAt": on_the_day("15:00"), "patient": {"name": NAME, "phone": PHONE}});
        assert_eq!(clinic.call("agendar", booking).await.duplicate()["id"], ID);
        assert_eq!(clinic.writes(), 0);
    }
}

#[tokio::test]
async fn a_klingo_move_is_a_duplicate_though_its_old_voucher_is_gone() {
    for sender in &SENDERS[1..] {
        let clinic = Upgraded::<Klingo>::from(&format!("klingo moved by {sender}")).await;
        add_voucher(&clinic.rig, MOVED, "15:00");
        clinic.scene.assert_duplicate(clinic.repeat().await);
        assert_eq!(clinic.writes(), 0);
    }
}

#[tokio::test]
async fn a_sender_id_still_reaches_what_it_booked_and_no_other_id_does() {
    async fn only_its_sender_cancels<C: Clinic + Default>(rig: &Rig<C>, appointment: Value) {
        rig.call_with(&[by_id("web:9c1e")], "cancelar", appointment.clone()).await.refused("NOT_FOUND");
        assert_eq!(rig.call_with(&[WEB_VISITOR], "cancelar", appointment).await.written()["status"], "cancelled");
    }
    let clinic = Upgraded::<Zpro>::from("zpro booked by an id").await;
    add_row(&clinic.rig, "08:30", NAME, PHONE);
    only_its_sender_cancels(&clinic.rig, json!({"appointmentId": ID})).await;

    let clinic = Upgraded::<Klingo>::from("klingo booked by an id").await;
    add_voucher(&clinic.rig, BOOKED, "08:30");
    only_its_sender_cancels(&clinic.rig, json!({"appointmentId": BOOKED.to_string(), "patientPhone": MARINA.phone}))
        .await;
}

#[tokio::test]
async fn what_a_sender_booked_still_counts_towards_the_cap() {
    let profile = Profile::new("[rules]\nper_sender = 1\n[agenda]\nnational_holidays = false");
    for sender in &SENDERS[1..] {
        let name = format!("zpro booked by {sender}");
        let clinic = Upgraded::<Zpro>::after(&name, SignedDuration::ZERO, &[profile.setting()]).await;
        add_row(&clinic.rig, "08:30", NAME, PHONE);
        let another = json!({"startAt": at(0, "10:00"), "patient": {"name": STRANGER, "phone": STRANGERS_PHONE}});
        clinic.call("agendar", another).await.refused("LIMIT_REACHED");
    }
}

#[tokio::test]
async fn an_unknown_booking_keeps_its_half_hour_from_another_patient_until_it_settles() {
    let overlapping = json!({"startAt": on_the_day("08:45"), "patient": {"name": STRANGER, "phone": STRANGERS_PHONE}});
    let clinic = Upgraded::<Zpro>::from("zpro half hour").await;
    clinic.rig.call("agendar", overlapping.clone()).await.refused("SLOT_TAKEN");
    let clinic = Upgraded::<Zpro>::after("zpro half hour", SETTLED, &[]).await;
    clinic.rig.call("agendar", overlapping).await.written();
}

#[tokio::test]
async fn a_foreign_senders_row_is_theirs_and_not_their_brazilian_twins() {
    let clinic = Upgraded::<Zpro>::from("zpro foreign sender").await;
    add_row(&clinic.rig, "08:30", FOREIGNER, FOREIGN_PHONE);
    let own = json!({"appointmentId": ID});
    clinic.rig.call_from(Some(TWINS_PHONE), "cancelar", own.clone()).await.refused("NOT_FOUND");
    assert!(clinic.rig.provider.clinic().move_to(ID.parse().unwrap(), instant(0, "10:00")));
    clinic.rig.call_from(Some(TWINS_PHONE), "cancelar", own.clone()).await.refused("NOT_FOUND");
    clinic.call("cancelar", own).await.written();
}

#[tokio::test]
async fn a_registration_is_not_sent_again_and_its_patient_can_be_booked() {
    for sender in &SENDERS[..2] {
        let lost = Upgraded::<Klingo>::from(&format!("klingo unknown registration by {sender}")).await;
        lost.scene.assert_still_unknown(lost.repeat().await);
        assert_eq!(lost.writes(), 0);

        let clinic = Upgraded::<Klingo>::from(&format!("klingo registered by {sender}")).await;
        // A server with another ledger gives the simulator its pre-registration, which Klingo never identifies.
        let empty = AwsStandIn::start().await;
        let other = Server::start::<Klingo>(clinic.rig.provider.url(), &empty.settings(&pairs(&clinic.scene.settings)));
        let facts = clinic.scene.call["arguments"].clone();
        assert_eq!(clinic.rig.call_on(&other.unwrap(), &[], "cadastrar", facts).await.success()["duplicate"], false);

        assert_eq!(clinic.repeat().await.success()["duplicate"], true);
        assert_eq!(clinic.writes(), 1);
        let booking = json!({"patientPhone": NEWCOMER.phone, "slotId": slot(0, "08:30"), "specialtyId": "6101"});
        clinic.call("agendar", booking).await.written();
    }
}
