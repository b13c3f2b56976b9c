//! Patients ask for a doctor, and clinics list specialties.

use super::{
    items::CatalogItem,
    matching::{begins_words, pick_by},
};
use crate::{ToolError, values::fold};

/// What a doctor's title ends in, and what the specialty's name then ends in.
const ENDINGS: [(&str, &str); 16] = [
    ("logista", "logia"),
    ("logo", "logia"),
    ("loga", "logia"),
    ("iatra", "iatria"),
    ("pedista", "pedia"),
    ("peuta", "pia"),
    ("pata", "patia"),
    ("urgiao", "urgia"),
    ("obstetra", "obstetricia"),
    ("nutricionista", "nutricao"),
    ("dentista", "odontologia"),
    ("oculista", "oftalmologia"),
    ("anestesista", "anestesiologia"),
    ("alergista", "alergia"),
    ("acupunturista", "acupuntura"),
    ("plastico", "plastica"),
];
const GENERAL_PRACTICE: [&str; 5] = ["clinica medica", "clinica geral", "clinico geral", "clinico", "generalista"];

/// The one specialty that `name` means, be it the specialty's own name or its doctor's.
pub fn pick_specialty<'a>(catalog: &'a [CatalogItem], name: &str) -> Result<&'a CatalogItem, ToolError> {
    let given = fold(name);
    let meant = specialty_of(&given);
    // A part must begin a word: urologia is not neurologia.
    pick_by(
        catalog,
        "specialty",
        &[&|item| item == given, &|item| specialty_of(item) == meant, &|item| begins_words(item, &given), &|item| {
            begins_words(&specialty_of(item), &meant)
        }],
    )
}

pub(super) fn specialty_of(title: &str) -> String {
    let title = title.strip_prefix("medico ").or(title.strip_prefix("medica ")).unwrap_or(title);
    if GENERAL_PRACTICE.contains(&title) {
        return GENERAL_PRACTICE[0].to_owned();
    }
    let rewrite = |word: &str| {
        let rewritten =
            ENDINGS.iter().find_map(|(doctor, field)| Some(format!("{}{field}", word.strip_suffix(doctor)?)));
        rewritten.unwrap_or_else(|| word.to_owned())
    };
    Vec::from_iter(title.split(' ').map(rewrite)).join(" ")
}
