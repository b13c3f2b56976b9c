//! What a request may do to the agenda and to the charts.

use crate::tool::Tool;

use crate::{
    ask::Ask,
    clinic::{Holder, Provider},
    entry::Entry,
    report::Promise::*,
    world::World,
};

impl World {
    /// For the version of the agenda that this call's request has just made.
    pub(crate) fn check_write(&mut self, ask: &Ask) {
        self.note_write(ask);
        let (before, after) = (self.history[self.version() - 1].clone(), self.agenda().to_vec());
        let is_in = |entries: &[Entry], entry: &Entry| entries.iter().any(|other| other.row == entry.row);
        for old in before.iter().filter(|old| !is_in(&after, old)) {
            self.check_change_of(ask, old, after.iter().find(|new| new.row.id == old.row.id));
        }
        let takes_a_time = matches!(ask.tool, Tool::Agendar | Tool::Remarcar);
        for new in after.iter().filter(|new| takes_a_time && new.stands() && !is_in(&before, new)) {
            if !new.is_at(ask.spot) {
                self.breach(AWriteIsWhatWasAskedFor, ask, new, self.overwrote_staff(ask, new));
            }
            self.check_room_for(ask, new);
            match before.iter().find(|old| old.row.id == ask.id) {
                Some(old) if ask.tool == Tool::Remarcar => self.check_move(ask, old, new, &before),
                _ => self.check_booking(ask, new),
            }
        }
    }

    fn note_write(&mut self, ask: &Ask) {
        self.note(ask.number, "write");
        self.calls[ask.number].wrote = true;
        if self.calls[ask.number].said_unchanged {
            self.breach(UnchangedWroteNothing, ask, "it landed later", self.staff_took_its_row(ask));
        }
    }

    fn check_change_of(&mut self, ask: &Ask, old: &Entry, new: Option<&Entry>) {
        if ask.tool == Tool::Agendar {
            // A cancelled row of ClinicAll is nobody's any more.
            if old.stands() {
                self.breach(NobodyChangesAnothersAppointment, ask, old, self.staff_raced(ask, old));
            }
            return;
        }
        if self.configuration.provider == Provider::Google {
            self.require(old.staff_version <= self.calls[ask.number].read_version, StaffsEditIsKept, ask, old);
        }
        if !old.is_open_to(ask, &self.configuration) {
            let excuse = self.overwrote_staff(ask, old).or_else(|| self.seems_the_senders(ask, old));
            self.breach(NobodyChangesAnothersAppointment, ask, old, excuse);
        }
        if !old.stands() && new.is_some_and(Entry::stands) {
            self.breach(NothingCancelledIsRevived, ask, old, self.overwrote_staff(ask, old));
        }
        let is_as_asked = |new: &Entry| match ask.tool {
            Tool::Cancelar => !new.stands() && new.row.spot == old.row.spot,
            Tool::Confirmar => new.row.confirmed && new.row.spot == old.row.spot,
            tool => tool == Tool::Remarcar,
        };
        self.require(old.row.id == ask.id && new.is_some_and(is_as_asked), AWriteIsWhatWasAskedFor, ask, old);
    }

    fn check_room_for(&mut self, ask: &Ask, new: &Entry) {
        for other in Vec::from_iter(self.standing().filter(|other| other.row.id != new.row.id).copied()) {
            if other.holder.person == new.holder.person && new.row.spot.overlaps(other.row.spot) {
                let excuse = self.is_doubled_within_limits(ask, new, &other);
                self.breach(NobodyHasTwoAppointmentsAtOneTime, ask, other, excuse);
            } else if self.configuration.excludes(new.row.spot, other.row.spot) {
                self.breach(NoChairHasTwoPatients, ask, other, self.shares_a_chair_within_limits(ask, &other));
            }
        }
    }

    fn check_booking(&mut self, ask: &Ask, new: &Entry) {
        if new.holder.person != ask.patient {
            self.breach(AWriteIsForItsPatient, ask, new, self.is_taken_for_the_patient(ask, new));
        }
        self.require(new.row.spot.minutes == ask.spot.minutes, AWriteIsWhatWasAskedFor, ask, new);
        self.require(
            new.row.contact.is_none_or(|phone| Some(phone) == ask.phone()),
            NoStrangersContactIsLinked,
            ask,
            new,
        );
        if let Some(chart) = new.row.chart {
            self.require(ask.may_open(chart), NobodyLearnsOfAnothersChart, ask, new);
        }
        self.check_rules(ask, new);
    }

    fn check_move(&mut self, ask: &Ask, old: &Entry, new: &Entry, before: &[Entry]) {
        let stood = before.iter().filter(|entry| entry.stands()).count();
        if !old.stands() || self.standing().count() != stood || new.holder.person != old.holder.person {
            self.breach(AMoveLeavesOneAppointment, ask, old, self.overwrote_staff(ask, old));
        }
        let is_the_new_services = ask.names_a_service() && new.row.spot.minutes == ask.spot.minutes;
        self.require(
            new.row.spot.minutes == old.row.spot.minutes || is_the_new_services,
            AWriteIsWhatWasAskedFor,
            ask,
            new,
        );
        let has_plans = new.row.chart.is_some();
        if has_plans && new.row.plan != ask.plan.or(old.row.plan) {
            self.breach(AMoveKeepsThePlan, ask, old, self.loses_its_plan(old));
        }
    }

    pub(crate) fn check_registration(&mut self, ask: &Ask, before: &[Holder]) {
        let Some(new) = self.clinic.charts().get(before.len()).copied() else { return };
        self.note_write(ask);
        self.require((new.person, new.phone) == (ask.patient, ask.phone()), AWriteIsForItsPatient, ask, new);
        if let Some(chart) = before.iter().find(|chart| chart.person == new.person) {
            self.breach(NobodyHasTwoCharts, ask, chart, self.is_registered_twice_within_limits(ask, chart));
        }
    }

    /// A session is used only if it is that of the patient, or of somebody whose phone or CPF the call gave.
    pub(crate) fn check_session(&mut self, ask: &Ask, request: &http::Request<Vec<u8>>) {
        let is_named = |holder: Holder| {
            holder.person == ask.patient || holder.phone == ask.phone() || Some(holder.person.cpf) == ask.cpf
        };
        if let Some(holder) = self.clinic.session_of(request) {
            self.require(holder.is_some_and(is_named), NoStrangersSessionIsUsed, ask, holder);
        }
    }
}
