//! A phone as staff type it into a row or a chart, with a note or another number beside it.

use super::{
    phone::{Phone, SHORTEST_LID},
    text::fold,
};

/// Fewer bare digits are a number that lacks its area code.
const SHORTEST_FOREIGN: usize = 10;
/// As in `+55 0 15 11 9 8765 0001`, and with room for digits in pairs.
const MOST_GROUPS: usize = 9;

/// A run of digits, and what stands between it and the run before.
struct Group<'a> {
    gap: &'a str,
    digits: &'a str,
}

impl Phone {
    /// The text's one mobile, or else its one number. With two mobiles it is nobody's. Digits that form a Brazilian
    /// number are that number, and a WhatsApp LID is no phone.
    pub fn parse_stored(text: &str) -> Option<Self> {
        if let Ok(phone) = Self::parse(text) {
            return Some(phone);
        }
        let text = fold(text);
        if text.contains("@lid") || text.contains("@g.us") {
            return None;
        }
        let (mobiles, landlines): (Vec<_>, _) = numbers_in(&text).into_iter().partition(Self::may_be_a_mobile);
        let mut numbers = if mobiles.is_empty() { landlines } else { mobiles }.into_iter();
        numbers.next().filter(|first| numbers.all(|other| other == *first))
    }
}

fn numbers_in(text: &str) -> Vec<Phone> {
    let (groups, mut numbers, mut local_mobiles) = (groups_of(text), Vec::new(), Vec::new());
    let mut rest = &groups[..];
    while !rest.is_empty() {
        let (taken, number) = match whole_number(rest) {
            Some((taken, number)) => (taken, Some(number)),
            None => {
                let local = runs(rest).find(|(_, digits)| is_a_local_mobile(digits));
                let taken = local.as_ref().map_or(1, |(taken, _)| *taken);
                local_mobiles.extend(local.map(|(_, digits)| digits));
                (taken, None)
            }
        };
        numbers.extend(number);
        rest = &rest[taken..];
    }
    // In `(11) 3456-7890 / 98765-0001`, the area code is for both.
    if let Some(area) = numbers.iter().find(|number| !number.is_foreign()).map(|it| it.national()[..2].to_owned()) {
        numbers.extend(local_mobiles.iter().filter_map(|local| Phone::parse(&format!("{area}{local}")).ok()));
    }
    numbers
}

/// The number with an area code that begins at the first group, and how many groups it takes.
fn whole_number(groups: &[Group]) -> Option<(usize, Phone)> {
    let Group { gap, digits } = groups[0];
    if gap.trim_end_matches([' ', '(']).ends_with('+') && !digits.starts_with("55") {
        let is_unbroken = |taken: usize| groups[1..taken].iter().all(|group| !group.gap.contains(['/', ',', ';', '|']));
        let (taken, digits) = runs(groups).find(|(taken, _)| is_unbroken(*taken))?;
        return Some((taken, Phone::parse(&format!("+{digits}")).ok()?));
    }
    // A short group that more digits follow is the next number's area code.
    let may_end =
        |taken: usize| groups[taken - 1].digits.len() > 2 || groups.get(taken).is_none_or(Group::stands_apart);
    let brazilian = runs(groups)
        .filter(|(taken, _)| may_end(*taken))
        .find_map(|(taken, digits)| Some((taken, Phone::parse(&digits).ok()?)));
    let has_country_code = (SHORTEST_FOREIGN..SHORTEST_LID).contains(&digits.len());
    brazilian.or_else(|| Some((1, Phone::parse_sender(digits).ok().filter(|_| has_country_code)?)))
}

fn is_a_local_mobile(digits: &str) -> bool {
    matches!((digits.len(), digits.as_bytes()[0]), (8, b'6'..=b'9') | (9, b'9'))
}

/// The digits of the first groups, the most that may be one number first, each with how many groups they take.
fn runs<'a>(groups: &'a [Group]) -> impl Iterator<Item = (usize, String)> + 'a {
    let most = 1 + groups[1..].iter().take(MOST_GROUPS - 1).take_while(|group| !group.stands_apart()).count();
    (1..=most).rev().map(|taken| (taken, groups[..taken].iter().map(|group| group.digits).collect()))
}

impl Group<'_> {
    fn stands_apart(&self) -> bool {
        self.gap.contains(|character: char| character.is_alphabetic() || character == '+')
    }
}

fn groups_of(mut text: &str) -> Vec<Group<'_>> {
    let mut groups = Vec::new();
    while let Some(start) = text.find(|character: char| character.is_ascii_digit()) {
        let rest = text[start..].trim_start_matches(|character: char| character.is_ascii_digit());
        groups.push(Group { gap: &text[..start], digits: &text[start..text.len() - rest.len()] });
        text = rest;
    }
    groups
}
