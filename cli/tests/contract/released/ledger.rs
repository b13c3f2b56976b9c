//! Loads what a release left in its table.
//!
//! Each scene of `ledger-format-*.json` is the whole table after the released `agenda serve` ran the calls in its `story`, on a
//! new simulated clinic and the AWS stand-in. It is never regenerated: only that binary can say what clinics' tables hold.

use jiff::{SignedDuration, Timestamp};

use super::*;
use crate::aws_stand_in::AwsStandIn;

/// A Monday, on which every scene's appointments fall.
pub(super) const DAY: &str = "2099-03-02";
/// Past the default `SETTLE_SECONDS`, and short of any record's expiry.
pub(super) const SETTLED: SignedDuration = SignedDuration::from_secs(301);

pub(super) struct Scene {
    pub(super) aws: AwsStandIn,
    /// What the release answered to the story's last call.
    pub(super) answer: Value,
    /// The server's settings and that call. Only scenes of format 2 have them.
    pub(super) settings: Value,
    pub(super) call: Value,
}

impl Scene {
    /// A table of format 1, as if the story had just ended.
    pub(super) async fn load(name: &str) -> Self {
        Self::load_aged(name, SignedDuration::ZERO).await
    }

    pub(super) async fn load_aged(name: &str, age: SignedDuration) -> Self {
        Self::read(include_str!("ledger-format-1.json"), name, age).await
    }

    pub(super) async fn of_format_2(name: &str, age: SignedDuration) -> Self {
        println!("scene: {name}");
        Self::read(include_str!("ledger-format-2.json"), name, age).await
    }

    /// Claims settle and expire by the clock, so their `ends_at` and `expires_at` move. Nothing else does.
    async fn read(scenes: &str, name: &str, age: SignedDuration) -> Self {
        let scenes: Value = serde_json::from_str(scenes).unwrap();
        let scene = scenes.get(name).expect(name);
        let recorded_at: Timestamp = scene["recordedAt"].as_str().unwrap().parse().unwrap();
        let shift = Timestamp::now().duration_since(recorded_at) - age;
        let aws = AwsStandIn::start().await;
        for mut item in items(&scene["items"]).iter().cloned() {
            let expires_at: i64 = item["expires_at"]["N"].as_str().unwrap().parse().unwrap();
            item["expires_at"]["N"] = (expires_at + shift.as_secs()).to_string().into();
            let claims = item["claims"]["S"].as_str().unwrap();
            item["claims"]["S"] = shifted(&shifted(claims, "ends_at", shift), "expires_at", shift).into();
            aws.insert(item);
        }
        Self { aws, answer: scene["answer"].clone(), settings: scene["settings"].clone(), call: scene["call"].clone() }
    }

    /// The answer is a duplicate that tells all that the release told of the appointment.
    #[track_caller]
    pub(super) fn assert_duplicate(&self, answer: Answer) {
        self.assert_duplicate_in(answer, |_| true);
    }

    /// The same, as a call with no sender is told it.
    #[track_caller]
    pub(super) fn assert_brief_duplicate(&self, answer: Answer) {
        self.assert_duplicate_in(answer, |field| ["id", "status", "startAt", "endAt", "when"].contains(&field));
    }

    #[track_caller]
    pub(super) fn assert_duplicate_in(&self, answer: Answer, is_told: impl Fn(&str) -> bool) {
        let result = answer.success();
        assert_eq!((&result["duplicate"], &result["mappingPending"]), (&json!(true), &self.answer["mappingPending"]));
        for (name, value) in fields(&self.answer["appointment"]).filter(|(name, _)| is_told(name)) {
            assert_eq!(&result["appointment"][name], value, "{name} in {result}");
        }
    }

    /// The answer is unknown, under the reference that the release gave.
    #[track_caller]
    pub(super) fn assert_still_unknown(&self, answer: Answer) {
        assert_eq!(answer.unknown("OUTCOME_UNKNOWN")["reference"], self.answer["error"]["reference"].as_str().unwrap());
    }
}

/// Edits the text, since parsing and writing it again would reorder its fields.
fn shifted(claims: &str, field: &str, shift: SignedDuration) -> String {
    let opening = format!(r#""{field}":""#);
    let mut parts = claims.split(&opening);
    let head = parts.next().unwrap().to_owned();
    parts.fold(head, |text, part| {
        let (time, rest) = part.split_once('"').unwrap();
        format!(r#"{text}{opening}{}"{rest}"#, time.parse::<Timestamp>().unwrap() + shift)
    })
}

/// A time of [`DAY`] at the clinic, as results give it.
pub(super) fn on_the_day(time: &str) -> String {
    format!("{DAY}T{time}:00-03:00")
}
