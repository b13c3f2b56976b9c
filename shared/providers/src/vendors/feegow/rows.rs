//! Feegow's appointments. A search may ignore its filters, so each row is checked against them.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use agenda_domain::{Appointment, ToolError, reminders::Attendance, values::Zone};
use futures_util::future::{join3, try_join, try_join_all};
use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date};
use serde::Deserialize;

use super::{
    api::{Feegow, ROWS, agenda_date},
    catalog::{Procedure, Professional},
};
use crate::{
    charts::{Row, RowState},
    http::wire::NumberOrText,
};

/// Feegow refuses a range of about twice this.
const WINDOW_DAYS: i32 = 90;
const WINDOWS_IN_A_YEAR: i32 = 4;
pub(super) const CONFIRMED: u64 = 7;
const MOVED: u64 = 15;
const CANCELLED: [u64; 2] = [11, 16];
/// Seen, and no-show.
const OVER: [u64; 2] = [3, 6];
const AT_THE_CLINIC: [u64; 6] = [2, 4, 5, 101, 103, 105];
/// It begins `notas`, so that a patient's notes below it cannot forge a reference.
pub(super) const REFERENCE_LABEL: &str = "Agendado pelo assistente, ref.";

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireRow {
    agendamento_id: NumberOrText,
    data: NumberOrText,
    horario: NumberOrText,
    paciente_id: NumberOrText,
    profissional_id: NumberOrText,
    procedimento_id: NumberOrText,
    especialidade_id: NumberOrText,
    status_id: NumberOrText,
    unidade_id: NumberOrText,
    duracao: NumberOrText,
    notas: NumberOrText,
}

/// A row as Feegow gives it, with ids and no names. Of its notes, only our reference is kept.
pub(super) struct BareRow {
    pub id: u64,
    pub start: Timestamp,
    pub patient: u64,
    professional: Option<u64>,
    procedure: Option<u64>,
    specialty: Option<u64>,
    pub unit: Option<u64>,
    minutes: u16,
    status: u64,
    reference: Option<String>,
    /// The agenda showed that it no longer takes its time.
    has_left_its_time: bool,
}

/// Names only adorn a row, so a catalogue that cannot be read leaves them out.
#[derive(Default)]
pub(super) struct Names {
    professionals: Arc<[Professional]>,
    procedures: Arc<[Procedure]>,
    units: Arc<[(u64, String)]>,
}

impl WireRow {
    fn read(self, zone: &Zone) -> Option<BareRow> {
        let after_label = self.notas.get().and_then(|notes| notes.strip_prefix(REFERENCE_LABEL));
        let reference = after_label.and_then(|rest| rest.trim_start().split(|it: char| !it.is_ascii_hexdigit()).next());
        Some(BareRow {
            id: self.agendamento_id.number()?,
            start: zone.parse_date_and_time(self.data.get()?, self.horario.get()?)?,
            patient: self.paciente_id.number()?,
            professional: self.profissional_id.number(),
            procedure: self.procedimento_id.number(),
            specialty: self.especialidade_id.number(),
            unit: self.unidade_id.number(),
            minutes: self.duracao.get().and_then(|minutes| minutes.parse().ok()).unwrap_or(0),
            status: self.status_id.number()?,
            has_left_its_time: false,
            reference: reference.filter(|reference| !reference.is_empty()).map(str::to_owned),
        })
    }
}

impl BareRow {
    pub(super) fn is_cancelled(&self) -> bool {
        CANCELLED.contains(&self.status)
    }

    pub(super) fn is_confirmed(&self) -> bool {
        self.status == CONFIRMED || AT_THE_CLINIC.contains(&self.status)
    }

    fn end(&self) -> Timestamp {
        self.start + SignedDuration::from_mins(self.minutes.max(1).into())
    }

    /// Whether it surely keeps this professional busy at that moment.
    pub(super) fn occupies(&self, professional: u64, moment: Timestamp) -> bool {
        self.professional == Some(professional)
            && !self.is_cancelled()
            && self.status != MOVED
            && (self.start..self.end()).contains(&moment)
    }

    /// Status 15 is on a row that was moved in place, or on the old half of a move that made a new row. Where both rows
    /// carry a reference of ours, that tells which, even after the new row was cancelled.
    fn was_replaced(&self, patients_rows: &[Self]) -> bool {
        let replaces_it = |later: &Self| {
            let references = self.reference.as_ref().zip(later.reference.as_ref());
            let may_be_it = later.professional == self.professional && !later.is_cancelled();
            later.id > self.id && references.map_or(may_be_it, |(mine, theirs)| mine == theirs)
        };
        let has_left = |row: &Self| row.id == self.id && row.has_left_its_time;
        self.status == MOVED && patients_rows.iter().any(|row| replaces_it(row) || has_left(row))
    }

    /// Whether it may be the old half of a move whose new row was cancelled, which no row tells.
    fn is_in_doubt(&self, patients_rows: &[Self]) -> bool {
        let may_be_its_new_row =
            |later: &Self| later.id > self.id && later.professional == self.professional && later.is_cancelled();
        self.status == MOVED && !self.was_replaced(patients_rows) && patients_rows.iter().any(may_be_its_new_row)
    }

    pub(super) fn named(&self, names: &Names, patients_rows: &[Self]) -> Row {
        let text = |id: Option<u64>| id.map(|id| id.to_string());
        let appointment = Appointment {
            id: Some(self.id.to_string()),
            status: "confirmed".to_owned(),
            start: Some(self.start),
            professional: names
                .professionals
                .iter()
                .find(|it| Some(it.id) == self.professional)
                .map(|it| it.name.clone()),
            professional_id: text(self.professional),
            unit: names.units.iter().find(|(id, _)| Some(*id) == self.unit).map(|(_, name)| name.clone()),
            specialty_id: text(self.procedure),
            procedure: names.procedures.iter().find(|it| Some(it.id) == self.procedure).map(|it| it.name.clone()),
            specialty: text(self.specialty.filter(|id| *id != 0)),
            ..Appointment::default()
        };
        let state = match self.status {
            _ if self.is_cancelled() => RowState::Cancelled,
            _ if self.was_replaced(patients_rows) => RowState::Replaced,
            status if OVER.contains(&status) => RowState::Attended,
            _ => RowState::Booked,
        };
        Row {
            id: self.id.to_string(),
            chart: self.patient.to_string(),
            start: self.start,
            end: Some(self.end()),
            state,
            is_confirmed: Some(self.is_confirmed()),
            reference: self.reference.clone(),
            appointment,
        }
    }
}

impl Feegow<'_> {
    pub(super) async fn names(&self) -> Names {
        let (professionals, procedures, units) = join3(self.professionals(), self.procedures(), self.units()).await;
        Names {
            professionals: professionals.unwrap_or_default(),
            procedures: procedures.unwrap_or_default(),
            units: units.unwrap_or_default(),
        }
    }

    async fn search_rows(&self, query: &[(&str, Option<String>)]) -> Result<Vec<BareRow>, ToolError> {
        self.list(ROWS, ["appoints", "search"], query, |row: WireRow| row.read(self.scope.zone)).await
    }

    pub(super) async fn row(&self, id: &str) -> Result<Option<BareRow>, ToolError> {
        let rows = self.search_rows(&[("agendamento_id", Some(id.to_owned()))]).await?;
        Ok(rows.into_iter().find(|row| row.id.to_string() == id))
    }

    /// The caller checks the rows against its `filter`.
    pub(super) async fn rows_between(
        &self,
        (first, last): (Date, Date),
        filter: Option<(&str, u64)>,
    ) -> Result<Vec<BareRow>, ToolError> {
        let days = [("data_start", Some(agenda_date(first))), ("data_end", Some(agenda_date(last)))];
        let filter = filter.map(|(name, id)| (name, Some(id.to_string())));
        self.search_rows(&[&days[..], filter.as_slice()].concat()).await
    }

    /// From yesterday to a year ahead, and around any `later_days`.
    pub(super) async fn rows_of(&self, patient: u64, later_days: &[Date]) -> Result<Vec<BareRow>, ToolError> {
        let yesterday = self.scope.zone.date(self.scope.call.now()) - 1.day();
        let later = later_days.iter().map(|day| (*day - yesterday).get_days().div_euclid(WINDOW_DAYS));
        let read = |window: i32| async move {
            let first = yesterday + (window * WINDOW_DAYS).days();
            let mut rows =
                self.rows_between((first, first + (WINDOW_DAYS - 1).days()), Some(("paciente_id", patient))).await?;
            rows.retain(|row| row.patient == patient);
            Ok::<_, ToolError>(rows)
        };
        let windows =
            try_join_all(BTreeSet::from_iter((0..WINDOWS_IN_A_YEAR).chain(later)).into_iter().map(read)).await?;
        let mut rows =
            Vec::from_iter(BTreeMap::from_iter(windows.into_iter().flatten().map(|row| (row.id, row))).into_values());
        let are_in_doubt =
            Vec::from_iter(rows.iter().map(|row| row.start > self.scope.call.now() && row.is_in_doubt(&rows)));
        for (row, _) in rows.iter_mut().zip(are_in_doubt).filter(|(_, is_in_doubt)| *is_in_doubt) {
            row.has_left_its_time = self.has_left_its_time(row).await?;
        }
        Ok(rows)
    }

    /// A row's time is not offered, nor given to another, while the row stands.
    async fn has_left_its_time(&self, row: &BareRow) -> Result<bool, ToolError> {
        let Some((professional, procedure)) = row.professional.zip(row.procedure) else { return Ok(false) };
        let start = self.scope.zone.local(row.start);
        let others = self.rows_between((start.date(), start.date()), Some(("profissional_id", professional)));
        let (is_listed, others) = try_join(self.lists_time(professional, procedure, start), others).await?;
        Ok(is_listed || others.iter().any(|other| other.start == row.start && other.occupies(professional, row.start)))
    }

    /// A row shows no name or phone, so each patient is looked up.
    pub(super) async fn attendances(&self, date: Date) -> Result<Vec<Attendance>, ToolError> {
        let mut by_patient: BTreeMap<u64, Vec<BareRow>> = BTreeMap::new();
        for row in self.rows_between((date, date), None).await? {
            if self.scope.zone.date(row.start) == date && !row.is_cancelled() && !OVER.contains(&row.status) {
                by_patient.entry(row.patient).or_default().push(row);
            }
        }
        let names = &self.names().await;
        let attend = |(patient, rows): (u64, Vec<BareRow>)| async move {
            let others = async {
                if rows.iter().any(|row| row.status == MOVED) {
                    self.rows_of(patient, &[]).await
                } else {
                    Ok(Vec::new())
                }
            };
            let (record, others) = try_join(self.record(&patient.to_string()), others).await?;
            let standing = rows.iter().filter(|row| !row.was_replaced(&others));
            Ok::<_, ToolError>(Vec::from_iter(standing.map(|row| Attendance {
                appointment: row.named(names, &[]).appointment,
                name: record.as_ref().and_then(|record| record.name()),
                phone: record.as_ref().and_then(|record| record.phone()),
                confirmed: row.is_confirmed(),
                clash: None,
            })))
        };
        Ok(try_join_all(by_patient.into_iter().map(attend)).await?.into_iter().flatten().collect())
    }
}
