//! The rules hold for calls made at once to two servers that share a `LEDGER_FILE`.

use crate::practice::*;

on_every_clinic!(the_cap_and_the_question_hold_across_two_servers);

struct Pair<C> {
    rig: Rig<C>,
    second: Server,
    _folder: tempfile::TempDir,
}

impl<C: Staff> Pair<C> {
    async fn start(profile: &str, settings: Settings<'_>) -> Self {
        let (profile, folder) = (Profile::new(profile), tempfile::tempdir().unwrap());
        let ledger = folder.path().join("ledger.sqlite");
        let settings = [settings, &[profile.setting(), ("LEDGER_FILE", ledger.to_str().unwrap())]].concat();
        let rig = Rig::<C>::start(&settings).await;
        rig.provider.delay_replies(Duration::from_millis(20));
        Self { second: Server::start::<C>(rig.provider.url(), &settings).unwrap(), rig, _folder: folder }
    }

    /// The calls go to the two servers in turn.
    async fn race(&self, sender: Headers<'_>, bookings: impl IntoIterator<Item = Value>) -> Vec<String> {
        let calls = bookings.into_iter().zip([&self.rig.server, &self.second].into_iter().cycle());
        codes(join_all(calls.map(|(booking, server)| self.rig.call_on(server, sender, "agendar", booking))).await)
    }
}

async fn the_cap_and_the_question_hold_across_two_servers<C: Staff>(settings: Settings<'_>) {
    let pair = Pair::<C>::start(&format!("[rules]\nper_sender = 2\n{}", C::NO_HOLIDAYS), settings).await;
    let her_times = (0..4).map(|offset| booking(&RENATA, offset, "08:00"));
    assert_eq!(pair.race(HER_PHONE, her_times).await, ["ALREADY_BOOKED", "ALREADY_BOOKED", "ALREADY_BOOKED", "OK"]);
    let patients = (0..).zip([TIAGO, OTAVIO, VERA, MARINA]).map(|(offset, who)| booking(&who, offset, "15:00"));
    assert_eq!(pair.race(WEB, patients).await, ["LIMIT_REACHED", "LIMIT_REACHED", "OK", "OK"]);
    assert_eq!(pair.rig.bookings_sent(), 3);
}

#[tokio::test]
async fn patients_racing_through_two_servers_get_one_chair_each() {
    let pair = Pair::<Zpro>::start(&format!("{}{PRACTICE}", Zpro::NO_HOLIDAYS), &[]).await;
    let patients = [&RENATA, &OTAVIO, &VERA, &MARINA];
    let anyone = patients.map(|patient| visit(patient, "08:00", "Limpeza", None));
    assert_eq!(pair.race(NOBODY, anyone).await, ["OK", "OK", "SLOT_TAKEN", "SLOT_TAKEN"]);
    let overlapping = patients.into_iter().zip(["13:00", "13:30", "14:00", "13:30"]);
    let with_iara = overlapping.map(|(patient, time)| additional(visit(patient, time, "canal", Some(IARA))));
    assert_eq!(pair.race(NOBODY, with_iara).await, ["OK", "SLOT_TAKEN", "SLOT_TAKEN", "SLOT_TAKEN"]);
    let two_chairs = [IARA, TEO].map(|professional| additional(visit(&TIAGO, "10:00", "Limpeza", Some(professional))));
    assert_eq!(pair.race(NOBODY, two_chairs).await, ["OK", "SLOT_TAKEN"]);
    assert_eq!(pair.rig.bookings_sent(), 4);
}
