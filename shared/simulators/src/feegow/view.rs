//! Feegow's agenda page.

use super::{
    agenda::Feegow,
    people::Patient,
    row::{CONFIRMED, Row},
};
use crate::page::{Entry, Page, PatientEntry, SHOWN_ENTRIES};

pub(super) fn page(clinic: &Feegow) -> Page {
    let chart = |who: &Patient| PatientEntry::new(&who.name, &who.phone, &who.cpf, who.birth_date);
    Page {
        provider: "Feegow",
        detail_heading: "Profissional",
        total: clinic.rows.len(),
        entries: clinic.appointments().rev().take(SHOWN_ENTRIES).map(|row| entry(clinic, row)).collect(),
        patients: clinic.patients().take(SHOWN_ENTRIES).map(chart).collect(),
        ..Page::default()
    }
}

fn entry(clinic: &Feegow, row: &Row) -> Entry {
    let patient = clinic.patients.get(&row.patient_id);
    Entry {
        id: row.id,
        when: row.start.into(),
        patient: patient.map(|patient| patient.name.to_string()),
        phone: patient.map(|patient| patient.phone.to_string()),
        detail: clinic.professional(row.professional_id).map(|who| who.name.clone()).unwrap_or_default(),
        status: match row.status_id {
            _ if !row.stands() => "cancelado",
            CONFIRMED => "confirmado",
            _ => "agendado",
        },
    }
}
