//! What a schedule found: broken promises, and those that a known limit excuses.

use std::{collections::BTreeMap, fmt::Debug};

use crate::{ask::Ask, limits::Limit, world::World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Promise {
    NobodyHasTwoAppointmentsAtOneTime,
    StaffsEditIsKept,
    NoChairHasTwoPatients,
    AWriteIsWhatWasAskedFor,
    AWriteIsForItsPatient,
    NobodyChangesAnothersAppointment,
    NobodyLearnsOfAnothersAppointment,
    NobodyLearnsOfAnothersChart,
    NoStrangersContactIsLinked,
    WhatIsToldIsTrue,
    AListLeavesNothingOut,
    UnchangedWroteNothing,
    UnchangedLeavesNoClaim,
    AMoveLeavesOneAppointment,
    AMoveKeepsThePlan,
    NothingCancelledIsRevived,
    TheCapHolds,
    ASecondBookingIsAskedAbout,
    OnlyTheSendersPhoneIsBooked,
    NobodyHasTwoCharts,
    NoStrangersSessionIsUsed,
    NoHoldIsLeft,
    ACallAnswersInTime,
    AllWorksOnceFaultsEnd,
    TheLedgerNamesNobody,
    ExpiredRecordsAreFreed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Harm {
    WrongResult,
    /// Somebody saw or changed what is another's.
    Leak,
}

impl Promise {
    fn harm(self) -> Harm {
        match self {
            Self::NobodyChangesAnothersAppointment
            | Self::NobodyLearnsOfAnothersAppointment
            | Self::NobodyLearnsOfAnothersChart
            | Self::NoStrangersContactIsLinked
            | Self::NoStrangersSessionIsUsed
            | Self::TheLedgerNamesNobody => Harm::Leak,
            _ => Harm::WrongResult,
        }
    }
}

#[derive(Default)]
pub(crate) struct Report {
    pub broken: Vec<Promise>,
    /// In how many schedules each limit excused each harm.
    pub excused: BTreeMap<(Harm, Limit), u64>,
    pub events: BTreeMap<String, u64>,
    /// Kept only when a schedule is run again to be shown.
    pub trace: Option<Vec<String>>,
}

impl Report {
    pub(crate) fn traced() -> Self {
        Self { trace: Some(Vec::new()), ..Self::default() }
    }

    pub(crate) fn count(&mut self, event: &str) {
        match self.events.get_mut(event) {
            Some(times) => *times += 1,
            None => drop(self.events.insert(event.to_owned(), 1)),
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        other.excused.into_iter().for_each(|(limit, times)| *self.excused.entry(limit).or_default() += times);
        other.events.into_iter().for_each(|(event, times)| *self.events.entry(event).or_default() += times);
    }
}

impl World {
    /// Reports that this call broke a promise, unless a known limit excuses it.
    pub(crate) fn breach(&mut self, promise: Promise, ask: &Ask, about: impl Debug, excuse: Option<Limit>) {
        let excuse = excuse.or_else(|| self.misreads_a_move(promise, ask));
        match excuse {
            Some(limit) => drop(self.report.excused.insert((promise.harm(), limit), 1)),
            None => self.report.broken.push(promise),
        }
        let verdict = if excuse.is_some() { "excused" } else { "BROKEN" };
        self.trace(format_args!("{verdict} {promise:?} ({excuse:?}) by #{}: {about:?}", ask.number));
    }

    pub(crate) fn require(&mut self, holds: bool, promise: Promise, ask: &Ask, about: impl Debug) {
        if !holds {
            self.breach(promise, ask, about, None);
        }
    }
}
