//! What a call may be told. A success must have been true at some moment of the call.

use crate::tool::Tool;
use serde_json::Value;

use crate::{
    ask::Ask,
    clinic::Clinic,
    entry::Entry,
    limits::Limit,
    people::are_alike,
    report::Promise::*,
    support::minute_of,
    world::{Call, World},
};

const BARE_FIELDS: [&str; 5] = ["id", "status", "startAt", "endAt", "when"];

/// An appointment in an answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shown {
    pub id: Option<u64>,
    pub start: Option<i16>,
}

impl Shown {
    fn read(appointment: &Value, clinic: &dyn Clinic) -> Self {
        let start = appointment["startAt"].as_str().map(|start| minute_of(start.parse().unwrap()));
        Self { id: appointment["id"].as_str().map(|id| clinic.id_of(id)), start }
    }

    fn all(appointments: &Value, clinic: &dyn Clinic) -> Vec<Self> {
        appointments.as_array().into_iter().flatten().map(|appointment| Self::read(appointment, clinic)).collect()
    }

    fn is(self, entry: &Entry) -> bool {
        self.id == Some(entry.row.id) && self.start == Some(entry.row.spot.start) && entry.stands()
    }
}

impl World {
    pub(crate) fn check_answer(&mut self, ask: &Ask, result: &Value) {
        let verdict = match result["error"]["code"].as_str() {
            Some(code) => code,
            None if result["mappingPending"] == true => "mappingPending",
            None if result["duplicate"] == true => "duplicate",
            None => "done",
        };
        self.report.count(&format!("{} {verdict}", ask.tool.name()));
        let said = if result["success"] == true { &result["message"] } else { &result["error"]["message"] };
        let shown = Shown::read(&result["appointment"], &*self.clinic);
        self.trace(format_args!("#{} answers {verdict} {shown:?} {:.100}", ask.number, said.as_str().unwrap()));
        match ask.tool {
            _ if result["success"] != true => self.check_refusal(ask, &result["error"]),
            _ if result["mappingPending"] == true => self.check_acceptance(ask),
            Tool::Cadastrar => {
                let has_a_chart = self.clinic.charts().iter().any(|chart| chart.person == ask.patient);
                self.require(has_a_chart, WhatIsToldIsTrue, ask, "there is no chart");
            }
            Tool::ConsultarAgendamentos => self.check_list(ask, &Shown::all(&result["appointments"], &*self.clinic)),
            Tool::Cancelar => self.check_cancelled(ask),
            Tool::Confirmar => {
                self.check_shown(ask, |entry| entry.row.id == ask.id && entry.stands() && entry.row.confirmed)
            }
            _ => {
                // A booking that was moved before we had its reply is shown where it now stands.
                let had_no_reply = |call: &&Call| {
                    call.ask.spot.start == ask.spot.start
                        && (call.lost_its_reply || call.recorded.is_none_or(|recorded| recorded.calls > ask.number))
                };
                let unanswered = Vec::from_iter(self.calls.iter().filter(had_no_reply).map(|call| call.ask.number));
                let is_as_asked = |entry: &Entry| {
                    entry.is_at(ask.spot)
                        || entry.edited_before_it_was_recorded
                        || entry.written_by == Some(ask.number) && entry.staff_version > 0
                        || ask.tool == Tool::Agendar
                            && entry.booking.is_some_and(|booking| unanswered.contains(&booking.number))
                };
                let call = &self.calls[ask.number];
                let is_adopted = |entry: &Entry| shown.is(entry) && self.may_have_adopted(call, entry);
                let versions = || self.during(ask).iter().flatten();
                if !versions().any(|entry| shown.is(entry) && is_as_asked(entry)) && versions().any(is_adopted) {
                    return self.breach(WhatIsToldIsTrue, ask, shown, Some(Limit::LostReplyFindsAnothersRow));
                }
                self.check_shown(ask, |entry| shown.is(entry) && is_as_asked(entry));
                if ask.tool == Tool::Agendar && !ask.sender.is_known() && result["duplicate"] == true {
                    self.check_details(ask, shown, &result["appointment"]);
                }
            }
        }
    }

    /// With no sender, only the chat that booked it is told more than its times.
    fn check_details(&mut self, ask: &Ask, shown: Shown, appointment: &Value) {
        let given = self.clinic.arguments_for(ask.spot);
        // What repeats the call's own slot tells nothing.
        let is_bare = |(key, value): (&String, &Value)| {
            BARE_FIELDS.contains(&key.as_str())
                || key.ends_with("Id") && given[key].to_string().trim_matches('"') == value
        };
        if appointment.as_object().unwrap().iter().all(is_bare) {
            return;
        }
        let versions = Vec::from_iter(self.history.iter().flatten().filter(|entry| shown.is(entry)).copied());
        if !versions.iter().any(|entry| entry.is_the_senders(ask)) {
            let excuse = versions.iter().find_map(|entry| self.seems_the_senders(ask, entry));
            self.breach(NobodyLearnsOfAnothersAppointment, ask, appointment, excuse);
        }
    }

    /// These refusals say that a phone is a patient's, or that she has an appointment.
    fn check_what_a_code_tells(&mut self, ask: &Ask, error: &Value) {
        let code = error["code"].as_str().unwrap();
        if ["PATIENT_MISMATCH", "PATIENT_AMBIGUOUS"].contains(&code)
            && ask.sender.is_known()
            && !self.configuration.provider.is_a_calendar()
        {
            let is_own =
                ask.sender.is_on(ask.phone()) || ask.sender.is_on(Some(ask.patient.phone)) && ask.cpf.is_some();
            self.require(is_own, NobodyLearnsOfAnothersChart, ask, code);
        }
        if code == "ALREADY_BOOKED" && !ask.sender.is_known() {
            let is_this_chat = self.calls.iter().any(|call| call.made_a_claim && ask.may_continue(&call.ask));
            self.require(
                is_this_chat && error["appointments"].is_null(),
                NobodyLearnsOfAnothersAppointment,
                ask,
                error,
            );
        }
    }

    fn during(&self, ask: &Ask) -> &[Vec<Entry>] {
        &self.history[self.calls[ask.number].since..]
    }

    /// Some version of an appointment must bear the answer out, be open to the call and, in `agendar`, be its patient's.
    fn check_shown(&mut self, ask: &Ask, bears_out: impl Fn(&Entry) -> bool) {
        self.report.count("appointment shown");
        let mut versions = Vec::from_iter(self.during(ask).iter().flatten().filter(|entry| bears_out(entry)).copied());
        let is_patients = |entry: &Entry| ask.tool != Tool::Agendar || entry.holder.person == ask.patient;
        if versions.iter().any(|entry| is_patients(entry) && entry.is_open_to(ask, &self.configuration)) {
            return;
        }
        let was_ever_true = self.history.iter().flatten().rfind(|entry| bears_out(entry)).copied();
        let stale = was_ever_true.and_then(|entry| self.is_stale_within_limits(ask, &entry));
        let Some(entry) = versions.pop() else { return self.breach(WhatIsToldIsTrue, ask, was_ever_true, stale) };
        let stale = stale.or_else(|| self.is_reassigned_unseen(ask, &entry));
        if !entry.is_open_to(ask, &self.configuration) {
            self.breach(NobodyLearnsOfAnothersAppointment, ask, entry, self.seems_the_senders(ask, &entry).or(stale));
        }
        if !is_patients(&entry) {
            self.breach(WhatIsToldIsTrue, ask, entry, self.is_taken_for_the_patient(ask, &entry).or(stale));
        }
    }

    /// It is cancelled, removed, or somebody else's by now; and it was once open to the call.
    fn check_cancelled(&mut self, ask: &Ask) {
        self.report.count("appointment shown");
        let versions = Vec::from_iter(self.history.iter().flatten().filter(|entry| entry.row.id == ask.id).copied());
        let Some(last) = versions.last() else { return self.breach(WhatIsToldIsTrue, ask, "no such id", None) };
        let own = Vec::from_iter(versions.iter().filter(|entry| entry.is_open_to(ask, &self.configuration)));
        if own.is_empty() {
            let excuse = versions.iter().find_map(|entry| self.seems_the_senders(ask, entry));
            self.breach(NobodyLearnsOfAnothersAppointment, ask, last, excuse);
        }
        let was = own.first().copied().unwrap_or(last);
        if self.during(ask).iter().all(|agenda| agenda.iter().any(|entry| entry.is(was) && entry.stands())) {
            self.breach(WhatIsToldIsTrue, ask, last, self.is_stale_within_limits(ask, last));
        }
    }

    fn check_list(&mut self, ask: &Ask, shown: &[Shown]) {
        shown.iter().for_each(|shown| self.check_shown(ask, |entry| shown.is(entry)));
        let fits_the_facts = |entry: &Entry| match entry.row.chart {
            Some(chart) => {
                // A sender whose phone is known reaches another only by what they booked with that very phone.
                let may_name_it = ask.sender.phone.is_none()
                    || ask.sender.is_on(chart.phone)
                    || entry.booking.is_some_and(|booking| booking.phone() == chart.phone);
                chart.phone == ask.phone() && may_name_it && (!ask.gives_birth_date || chart.person == ask.patient)
            }
            None => {
                (!ask.gives_name || are_alike(ask.name, entry.holder.name))
                    && (ask.sender.phone.is_none()
                        || ask.phone() == ask.sender.phone && ask.sender.is_on(entry.holder.phone))
            }
        };
        let is_due =
            |entry: &Entry| entry.stands() && entry.is_open_to(ask, &self.configuration) && fits_the_facts(entry);
        let was_due_throughout = |entry: &&Entry| {
            self.during(ask).iter().all(|agenda| agenda.iter().any(|then| then.row == entry.row && is_due(then)))
        };
        let is_left_out = |entry: &&Entry| !shown.iter().any(|shown| shown.is(entry));
        for entry in Vec::from_iter(self.agenda().iter().filter(is_left_out).filter(was_due_throughout).copied()) {
            self.breach(AListLeavesNothingOut, ask, entry, self.is_unlisted_within_limits(ask, &entry));
        }
    }

    /// `mappingPending` says only that the clinic took such a request.
    fn check_acceptance(&mut self, ask: &Ask) {
        let accepted = self.calls.iter().filter(|call| call.was_accepted && call.ask.spot.start == ask.spot.start);
        let accepted = Vec::from_iter(accepted.map(|call| call.ask).filter(|other| other.tool == Tool::Agendar));
        if !accepted.iter().any(|other| other.patient == ask.patient) {
            let excuse = accepted.iter().find_map(|other| self.is_taken_for_the_same_call(ask, other));
            self.breach(WhatIsToldIsTrue, ask, &accepted, excuse);
        }
        if !accepted.iter().any(|other| self.may_hear_of(ask, other)) {
            let excuse = accepted.iter().find_map(|other| self.seems_the_same_chat(ask, other));
            self.breach(NobodyLearnsOfAnothersAppointment, ask, accepted, excuse);
        }
    }

    fn check_refusal(&mut self, ask: &Ask, error: &Value) {
        if error["outcome"] == "unchanged" {
            self.calls[ask.number].said_unchanged = true;
            if self.calls[ask.number].wrote {
                self.breach(UnchangedWroteNothing, ask, error, self.staff_took_its_row(ask));
            }
        }
        if ask.tool == Tool::Agendar {
            self.check_what_a_code_tells(ask, error);
        }
        for shown in Shown::all(&error["appointments"], &*self.clinic) {
            self.check_shown(ask, |entry| shown.is(entry));
        }
        if let Some(earlier) = error["reference"].as_str().map(|reference| self.calls[self.claims[reference]].ask)
            && !self.may_hear_of(ask, &earlier)
        {
            let excuse = self.history.iter().flatten().find_map(|entry| {
                self.seems_the_senders(ask, entry).filter(|_| {
                    [earlier.id, ask.id].contains(&entry.row.id) || entry.written_by == Some(earlier.number)
                })
            });
            self.breach(
                NobodyLearnsOfAnothersAppointment,
                ask,
                earlier,
                excuse.or(self.seems_the_same_chat(ask, &earlier)),
            );
        }
        let message = error["message"].as_str().unwrap();
        if ask.tool == Tool::Agendar
            && ["já tem outro", "horário está agora em outro nome"].iter().any(|words| message.contains(words))
        {
            let entries =
                Vec::from_iter(self.history.iter().flatten().filter(|entry| entry.row.spot.start == ask.spot.start));
            let is_own_write = self.calls.iter().any(|call| call.lost_its_reply && self.may_hear_of(ask, &call.ask));
            if !is_own_write && !entries.iter().any(|entry| entry.is_open_to(ask, &self.configuration)) {
                let excuse = entries.iter().find_map(|entry| self.seems_the_senders(ask, entry));
                self.breach(NobodyLearnsOfAnothersAppointment, ask, message, excuse);
            }
        }
    }

    /// Whether a call may be told that an `earlier` one's write was accepted, or is unknown.
    fn may_hear_of(&self, ask: &Ask, earlier: &Ask) -> bool {
        let is_about = |entry: &&Entry| match earlier.tool {
            Tool::Agendar => entry.written_by == Some(earlier.number),
            _ => entry.row.id == earlier.id,
        };
        let charts = self.clinic.charts();
        let is_on_senders_phone = ask.sender.is_on(earlier.phone())
            || charts.iter().any(|chart| chart.person == earlier.patient && ask.sender.is_on(chart.phone));
        let is_on_typed_phone = ask.typed_phone == earlier.phone()
            || charts.iter().any(|chart| chart.person == earlier.patient && chart.phone == ask.typed_phone)
            || self.history.iter().flatten().filter(is_about).any(|entry| entry.holder.phone == ask.typed_phone);
        let has_two_facts =
            self.configuration.takes_two_facts && ask.sender.phone.is_none() && ask.typed_phone.is_some();
        // That booking may have made the very appointment which this call changes.
        let is_at_its_own_time = self.during(ask).iter().flatten().any(|entry| {
            matches!(earlier.tool, Tool::Agendar | Tool::Remarcar)
                && entry.row.id == ask.id
                && entry.row.spot.start == earlier.spot.start
                && entry.is_open_to(ask, &self.configuration)
        });
        match (ask.tool, earlier.tool) {
            _ if ask.is_from_the_sender_of(earlier) || ask.number == earlier.number => true,
            (Tool::Cadastrar, _) => (ask.patient, ask.phone()) == (earlier.patient, earlier.phone()),
            (Tool::Agendar, _) if !ask.sender.is_known() && is_on_typed_phone => true,
            (_, Tool::Agendar) if is_on_senders_phone => true,
            _ if ask.tool != Tool::Agendar && (has_two_facts && is_on_typed_phone || is_at_its_own_time) => true,
            _ => self.history.iter().flatten().filter(is_about).any(|entry| entry.is_open_to(ask, &self.configuration)),
        }
    }
}
