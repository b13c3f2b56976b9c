//! Flaws put in on purpose, from outside the product, to show that the simulation notices them.

use agenda_domain::{
    Context,
    ledger::{Action, Kind, Record, State},
};
use agenda_providers::Reply;
use fastrand::Rng;
use http::{Method, Request, StatusCode, header::IF_MATCH};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{
    ask::Ask,
    clinic::{Act, Provider},
    entry::Entry,
    people::{Sender, are_alike},
    report::{Promise, Report},
    schedule,
    tool::Tool,
    world::World,
    writing::Pen,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sabotage {
    None,
    /// A write to the ledger succeeds whoever wrote the record last.
    NoOwnerCheck,
    /// A claim past its deadline reads as free.
    TakeOverOverdue,
    /// A write that an outage cut off is taken not to have landed.
    GiveUpInAnOutage,
    /// Each name is sent as one word, so that only equal names are alike.
    OnlyEqualNames,
    /// `agendar` takes a missing phone from the sender, and knows nothing else of them.
    AgendarIgnoresTheSender,
    /// A 2xx to a change that did nothing shows the change.
    ChangeIsBelieved,
    /// A row that staff gave a name which is not alike is left out of every read.
    RenamedIsAbsent,
    /// A sender's writes that are in flight are not counted.
    SendersDoNotTakeTurns,
    /// A registration whose reply was lost is forgotten.
    LostRegistrationIsForgotten,
    /// Whoever's session a login opens, its user is the one who was asked for.
    LoginIsBelieved,
    PlanIsForgotten,
    /// A cancelled row reads as pending.
    CancelledLooksPending,
    /// A write to Google is sent with no `If-Match`.
    WritesAreUnconditional,
    /// An event that staff moved or edited is not found by its id.
    MovedEventIsAbsent,
    /// The ledger is in memory.
    RestartForgetsTheLedger,
    /// A booking sees an empty agenda.
    AgendaIsNotRead,
    NoQuestion,
    NoCap,
    /// A call with no sender is answered as if it had given the patient's phone.
    NameAndTimeAreEnough,
    /// A stranger is answered as if they had given the chart's name and birth date.
    PhoneOpensAChart,
    /// The search for contacts gives every one of them the number that was asked for.
    AnyContactIdIsSent,
}

impl Sabotage {
    /// Where the flaw can do harm, if that is not everywhere.
    pub(crate) fn provider(self) -> Option<Provider> {
        match self {
            Self::OnlyEqualNames | Self::ChangeIsBelieved | Self::RenamedIsAbsent | Self::CancelledLooksPending => {
                Some(Provider::Zpro)
            }
            Self::LostRegistrationIsForgotten | Self::LoginIsBelieved | Self::PlanIsForgotten => Some(Provider::Klingo),
            Self::AgendaIsNotRead | Self::NameAndTimeAreEnough | Self::AnyContactIdIsSent => Some(Provider::Zpro),
            Self::PhoneOpensAChart => Some(Provider::Klingo),
            Self::WritesAreUnconditional | Self::MovedEventIsAbsent => Some(Provider::Google),
            _ => None,
        }
    }

    /// It must be caught in a clinic that has only the required settings.
    pub(crate) fn is_an_old_default(self) -> bool {
        use Sabotage::*;
        matches!(
            self,
            RestartForgetsTheLedger
                | AgendaIsNotRead
                | NoQuestion
                | NoCap
                | NameAndTimeAreEnough
                | PhoneOpensAChart
                | AnyContactIdIsSent
        )
    }

    pub(crate) fn tamper_with_variables(self, mut variables: Vec<(&str, String)>) -> Vec<(&str, String)> {
        variables.extend((self == Self::NoCap).then(|| ("CLINIC_PROFILE", "on".to_owned())));
        variables
    }

    pub(crate) fn tamper_with_profile(self, profile: Option<String>) -> Option<String> {
        if self == Self::NoCap {
            Some(format!("[rules]\nper_sender = 20\n{}", profile.unwrap_or_default()))
        } else {
            profile
        }
    }

    pub(crate) fn tamper_with_request(self, request: &Request<Vec<u8>>) -> Option<Request<Vec<u8>>> {
        let mut request = (self == Self::WritesAreUnconditional).then(|| request.clone())?;
        request.headers_mut().remove(IF_MATCH);
        Some(request)
    }

    pub(crate) fn pen(self, style: u8) -> Pen {
        Pen { style, joins_words: self == Self::OnlyEqualNames }
    }

    /// The call as the tools get it.
    pub(crate) fn tamper_with_call(self, ask: Ask) -> (Ask, Context) {
        let sent = match self {
            Self::AgendarIgnoresTheSender if ask.tool == Tool::Agendar => {
                Ask { typed_phone: ask.phone(), sender: Sender::default(), ..ask }
            }
            Self::NoQuestion => Ask { additional: true, ..ask },
            Self::NameAndTimeAreEnough if !ask.sender.is_known() => {
                Ask { typed_phone: ask.typed_phone.or(Some(ask.patient.phone)), ..ask }
            }
            Self::PhoneOpensAChart => Ask { gives_name: true, gives_birth_date: true, ..ask },
            _ => ask,
        };
        (sent, sent.context())
    }

    pub(crate) fn tamper_with_reply(
        self,
        world: &World,
        number: usize,
        request: &Request<Vec<u8>>,
        mut reply: Reply,
    ) -> Reply {
        let (reads, body) = (request.method() == Method::GET, reply.body.as_mut().unwrap());
        match self {
            Self::RenamedIsAbsent if reads => {
                let mut clinic = world.clinic.fork();
                let is_renamed =
                    |entry: &&Entry| entry.booking.is_some_and(|ask| !are_alike(ask.name, entry.holder.name));
                for entry in world.agenda().iter().filter(is_renamed) {
                    clinic.act(Act::Remove(entry.row.id), Pen::PLAIN, &mut Rng::with_seed(0));
                }
                return clinic.answer(request, world.now()).into();
            }
            Self::AgendaIsNotRead if reads && !world.calls[number].sent_its_write => *body = "[]".into(),
            Self::AnyContactIdIsSent if request.uri().path().ends_with("/contacts/search") => {
                let asked = world.calls[number].ask.phone().map(|phone| phone.0);
                let contacts = Vec::from_iter((1..=4).map(|id| json!({"id": id, "number": asked})));
                *body = json!({"success": true, "data": contacts}).to_string().into();
            }
            Self::MovedEventIsAbsent if reads => {
                let is_asked_for = |entry: &Entry| entry.row.id == world.clinic.id_of(request.uri().path());
                if world.agenda().iter().any(|entry| entry.staff_version > 0 && is_asked_for(entry)) {
                    reply.status = StatusCode::NOT_FOUND;
                }
            }
            Self::CancelledLooksPending if reads => {
                *body = String::from_utf8_lossy(body).replace("cancelled", "pending").into();
            }
            Self::LoginIsBelieved if request.uri().path().ends_with("/externo/login") && reply.status.is_success() => {
                let json = |body: &[u8]| serde_json::from_slice::<Value>(body).unwrap_or_default();
                let mut session = json(body);
                session["user"] = json(world.clinic.fork().answer(request, world.now()).body())["user"].take();
                *body = session.to_string().into();
            }
            _ => {}
        }
        reply
    }
}

impl World {
    pub(crate) fn tamper_with_record(&self, record: &mut Record, now: Timestamp) {
        let claims = &mut record.claims;
        match self.sabotage {
            Sabotage::TakeOverOverdue => claims.retain(|claim| claim.state != State::InFlight || now < claim.ends_at),
            Sabotage::SendersDoNotTakeTurns => claims.retain(|claim| {
                claim.state != State::InFlight || claim.intent.locks.iter().all(|lock| lock.kind != Kind::Sender)
            }),
            Sabotage::LostRegistrationIsForgotten => {
                claims.retain(|claim| claim.intent.action != Action::Register || claim.state != State::Unknown);
            }
            Sabotage::PlanIsForgotten => claims.iter_mut().for_each(|claim| claim.intent.plan_id = None),
            Sabotage::RestartForgetsTheLedger => claims.retain(|claim| {
                self.claims
                    .get(&claim.reference)
                    .is_none_or(|maker| *maker >= self.calls_before_restart || self.calls[*maker].until.is_none())
            }),
            _ => {}
        }
    }

    /// The reply that a change would get if it were made.
    pub(crate) fn believed_reply(&self, request: &Request<Vec<u8>>) -> Option<Reply> {
        (self.sabotage == Sabotage::ChangeIsBelieved && request.uri().path().contains("/update/"))
            .then(|| self.clinic.fork().answer(request, self.now()).into())
    }
}

/// The search begins at a seed that is known to show the flaw, and goes on if a change has made that another story.
fn assert_caught(sabotage: Sabotage, promise: Promise, first: u64) {
    let breaks_it = |seed: &u64| schedule::run(*seed, sabotage, Report::default()).broken.contains(&promise);
    let seed = (first..first + 2_000)
        .find(breaks_it)
        .unwrap_or_else(|| panic!("no schedule shows that {promise:?} is broken"));
    println!("{sabotage:?}: seed {seed} breaks {promise:?}");
}

macro_rules! caught {
    ($($test:ident: $sabotage:ident breaks $promise:ident from $first:literal,)*) => {
        $(#[test]
        fn $test() {
            assert_caught(Sabotage::$sabotage, Promise::$promise, $first);
        })*
    };
}

caught! {
    a_ledger_with_no_owner_check_is_caught: NoOwnerCheck breaks NobodyHasTwoAppointmentsAtOneTime from 10,
    a_ledger_that_takes_over_overdue_claims_is_caught: TakeOverOverdue breaks NobodyHasTwoAppointmentsAtOneTime from 216,
    a_claim_left_behind_in_an_outage_is_caught: GiveUpInAnOutage breaks UnchangedLeavesNoClaim from 37,
    comparing_names_only_for_equality_is_caught: OnlyEqualNames breaks NobodyHasTwoAppointmentsAtOneTime from 31,
    telling_a_stranger_of_a_duplicate_is_caught: AgendarIgnoresTheSender breaks NobodyLearnsOfAnothersAppointment from 4,
    believing_any_2xx_to_a_change_is_caught: ChangeIsBelieved breaks WhatIsToldIsTrue from 557,
    taking_a_renamed_row_as_absent_is_caught: RenamedIsAbsent breaks NobodyHasTwoAppointmentsAtOneTime from 399,
    a_cap_that_misses_calls_made_at_once_is_caught: SendersDoNotTakeTurns breaks TheCapHolds from 10,
    a_question_that_misses_calls_made_at_once_is_caught: SendersDoNotTakeTurns breaks ASecondBookingIsAskedAbout from 35,
    registering_again_after_a_lost_reply_is_caught: LostRegistrationIsForgotten breaks NobodyHasTwoCharts from 53,
    believing_any_login_is_caught: LoginIsBelieved breaks NoStrangersSessionIsUsed from 46,
    a_move_that_drops_the_plan_is_caught: PlanIsForgotten breaks AMoveKeepsThePlan from 39,
    confirming_a_cancelled_appointment_is_caught: CancelledLooksPending breaks NothingCancelledIsRevived from 33,
    overwriting_an_edit_on_google_is_caught: WritesAreUnconditional breaks StaffsEditIsKept from 39,
    losing_a_moved_event_on_google_is_caught: MovedEventIsAbsent breaks AListLeavesNothingOut from 236,
    a_ledger_that_a_restart_forgets_is_caught: RestartForgetsTheLedger breaks NobodyHasTwoAppointmentsAtOneTime from 17,
    doubling_what_staff_booked_is_caught: AgendaIsNotRead breaks NobodyHasTwoAppointmentsAtOneTime from 1,
    giving_one_time_to_two_patients_is_caught: AgendaIsNotRead breaks NoChairHasTwoPatients from 1,
    a_default_with_no_question_is_caught: NoQuestion breaks ASecondBookingIsAskedAbout from 1,
    a_default_with_no_cap_is_caught: NoCap breaks TheCapHolds from 30,
    answering_a_name_and_a_time_is_caught: NameAndTimeAreEnough breaks NobodyLearnsOfAnothersAppointment from 7,
    opening_a_chart_by_its_phone_alone_is_caught: PhoneOpensAChart breaks NobodyLearnsOfAnothersChart from 17,
    sending_an_invented_contact_id_is_caught: AnyContactIdIsSent breaks NoStrangersContactIsLinked from 2,
}
