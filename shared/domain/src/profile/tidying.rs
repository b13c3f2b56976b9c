//! Makes one form of those in which people write a profile, keeping each key's and value's place in the file.

use std::ops::Range;

use toml::{
    Spanned,
    de::{DeArray, DeTable, DeValue},
};

/// The keys that take a list, where one value is a list of one.
const LISTS: [&str; 4] = ["aliases", "away", "closed", "services"];
/// Its keys are the clinic's own words.
pub(super) const FACTS: &str = "facts";

/// Puts the sections and their keys in lower case. The error is where one is then given twice.
pub(super) fn tidy(sections: &mut DeTable) -> Result<(), Range<usize>> {
    lower_keys(sections)?;
    for (_, section) in sections.iter_mut().filter(|(name, _)| name.as_ref() != FACTS) {
        for table in tables_of(section.get_mut()) {
            lower_keys(table)?;
            let lists = table.iter_mut().filter(|(key, _)| LISTS.contains(&&**key.as_ref()));
            for (_, value) in lists.filter(|(_, value)| !value.as_ref().is_array()) {
                *value = Spanned::new(value.span(), DeValue::Array(DeArray::from_iter([value.clone()])));
            }
        }
    }
    Ok(())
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
