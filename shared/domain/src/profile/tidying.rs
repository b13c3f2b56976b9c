//! Makes one form of those in which people write a profile, keeping each key's and value's place in the file.

use std::{borrow::Cow, ops::Range};

use toml::{
    Spanned,
    de::{DeArray, DeTable, DeValue},
};

/// The keys that take a list, where one value is a list of one.
const LISTS: [&str; 4] = ["aliases", "away", "closed", "services"];
pub(super) const NUMBERS: [&str; 5] = ["horizon_days", "per_sender", "longest_block_days", "user_id", "self_pay_plan"];
pub(super) const BOOLEANS: [&str; 2] = ["other_phones", "national_holidays"];
/// Its keys are the clinic's own words.
pub(super) const FACTS: &str = "facts";

/// Puts the sections and their keys in lower case, and each value in its key's form. The error is where one is then given twice.
pub(super) fn tidy(sections: &mut DeTable) -> Result<(), Range<usize>> {
    lower_keys(sections)?;
    for (_, section) in sections.iter_mut().filter(|(name, _)| name.as_ref() != FACTS) {
        for table in tables_of(section.get_mut()) {
            lower_keys(table)?;
            for (key, value) in table.iter_mut() {
                if let Some(meant) = in_its_form(key.as_ref(), value) {
                    *value.get_mut() = meant;
                }
            }
        }
    }
    Ok(())
}

/// `None` for a value that needs no change, or that no change would mend.
fn in_its_form<'i>(key: &str, value: &Spanned<DeValue<'i>>) -> Option<DeValue<'i>> {
    match value.as_ref() {
        DeValue::Array(_) => None,
        _ if LISTS.contains(&key) => Some(DeValue::Array(DeArray::from_iter([value.clone()]))),
        DeValue::String(Cow::Borrowed(quoted)) if NUMBERS.contains(&key) || BOOLEANS.contains(&key) => {
            DeValue::parse(quoted).ok().map(Spanned::into_inner).filter(|bare| bare.is_integer() || bare.is_bool())
        }
        _ => None,
    }
}

/// A section's one table, or those of a section that repeats.
pub(super) fn tables_of<'v, 'i>(section: &'v mut DeValue<'i>) -> Vec<&'v mut DeTable<'i>> {
    match section {
        DeValue::Table(table) => vec![table],
        DeValue::Array(items) => items.iter_mut().flat_map(|item| tables_of(item.get_mut())).collect(),
        _ => Vec::new(),
    }
}

fn lower_keys(table: &mut DeTable) -> Result<(), Range<usize>> {
    let mut entries = Vec::from_iter(std::mem::take(table));
    entries.sort_by_key(|(key, _)| key.span().start);
    let repeats = |items: &DeArray| items.iter().all(|item| item.as_ref().is_table());
    for (key, value) in entries {
        let key = Spanned::new(key.span(), key.as_ref().to_lowercase().into());
        match (table.get_mut(&key).map(Spanned::get_mut), value.as_ref()) {
            (None, _) => drop(table.insert(key, value)),
            // [[Service]] and [[service]] are one list.
            (Some(DeValue::Array(earlier)), DeValue::Array(later)) if repeats(earlier) && repeats(later) => {
                later.iter().for_each(|item| earlier.push(item.clone()));
                earlier.sort_by_key(|item| item.span().start);
            }
            _ => return Err(key.span()),
        }
    }
    Ok(())
}
