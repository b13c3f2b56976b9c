//! A row's title, which is how staff see whose appointment it is.

use agenda_domain::{
    practice::{Professional, Title},
    values::fold,
};

use super::{Row, meaning::PLAIN_SERVICE};

const MAX_CHARACTERS: usize = 255;
const SEPARATOR: &str = " - ";

pub(super) fn usual(service: Option<&str>, patient: &str) -> String {
    format!("{}{SEPARATOR}{patient}", service.unwrap_or(PLAIN_SERVICE))
}

/// Whether `title` is what [`naming`] makes of `given`.
pub(super) fn begins_with(title: &str, given: &str) -> bool {
    fold(title).strip_prefix(&fold(given)).is_some_and(|rest| rest.is_empty() || rest.starts_with(SEPARATOR))
}

/// Ends the title with the professional's name, and cuts the rest to fit. Of several names in a title, the last is
/// taken for its professional's.
pub(super) fn naming(title: &str, professional: Option<&Professional>) -> String {
    let cut = |length| String::from_iter(title.chars().take(length));
    let whole = cut(MAX_CHARACTERS);
    let ends_with = |name| Title::of(&whole).find(&Title::of(name)).is_some_and(|place| place.end == whole.len());
    match professional {
        Some(Professional { name, .. }) if !ends_with(name) => {
            format!("{}{SEPARATOR}{name}", cut(MAX_CHARACTERS - SEPARATOR.len() - name.chars().count()))
        }
        _ => whole,
    }
}

/// The title of a row that goes from the professionals `old` to `new`.
pub(super) fn handed_over(row: &Row, old: &[&Professional], new: &Professional) -> String {
    if let Some(before) = without_our_professional(row) {
        return naming(before, Some(new));
    }
    let mut title = row.title.clone();
    // Only the likeliest one's name is replaced: another may be the patient's.
    if let Some(place) = old.first().and_then(|old| old.mention_in(&Title::of(&title))) {
        let rest = Title::of(&title[place.end..]);
        title.replace_range(place, &new.name);
        if title.chars().count() <= MAX_CHARACTERS && old.iter().all(|old| old.mention_in(&rest).is_none()) {
            return title;
        }
    }
    naming(&title, Some(new))
}

/// What comes before the last part of a title that we made, whose professional may have left the profile since.
fn without_our_professional(row: &Row) -> Option<&str> {
    let (before, last) = row.title.rsplit_once(SEPARATOR)?;
    let is_ours = match row.stamp() {
        Some(stamp) => stamp.professional.as_deref() == Some(last),
        None => before.split_once(SEPARATOR).is_some_and(|(_, patient)| Some(patient) == row.name.as_deref()),
    };
    is_ours.then_some(before)
}
