use super::text::{Problem, digits_of, fold};

const BRAZIL: &str = "55";
/// So many bare digits are a WhatsApp LID with its ending cut off, unless they are a Brazilian number.
pub(super) const SHORTEST_LID: usize = 14;
/// Argentina's and Mexico's codes, without and with the digit that WhatsApp puts before a mobile's ten.
const WHATSAPP_PREFIXES: [(&str, &str); 2] = [("54", "549"), ("52", "521")];
const NOT_A_PHONE: Problem = "deve ser um telefone com DDD (de outro país, com + e o código do país)";

/// A phone number. A Brazilian mobile equals itself with or without the ninth digit, and so does an Argentine or
/// a Mexican one with or without WhatsApp's extra digit.
#[derive(Clone)]
pub struct Phone {
    as_it_came: String,
    canonical: String,
}

impl Phone {
    /// Reads a number that may or may not begin with the country code.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let (digits, has_country_code) = read_digits(text)?;
        match digits.strip_prefix(BRAZIL) {
            _ if has_country_code => Self::international(digits),
            // 55 is also an area code, so only the length tells.
            Some(national) if digits.len() > 11 => Self::brazilian(national),
            _ => Self::brazilian(&digits),
        }
    }

    /// Reads a chat's sender, whose digits always begin with the country code.
    pub fn parse_sender(text: &str) -> Result<Self, Problem> {
        let (digits, has_country_code) = read_digits(text)?;
        let may_be_a_lid = !has_country_code && digits.len() >= SHORTEST_LID;
        Self::international(digits)
            .and_then(|phone| if may_be_a_lid && phone.is_foreign() { Err(NOT_A_PHONE) } else { Ok(phone) })
    }

    fn international(digits: String) -> Result<Self, Problem> {
        match digits.strip_prefix(BRAZIL) {
            Some(national) => Self::brazilian(national),
            None if (8..=15).contains(&digits.len()) && !digits.starts_with('0') => {
                Ok(Self { canonical: digits.clone(), as_it_came: digits })
            }
            None => Err(NOT_A_PHONE),
        }
    }

    fn brazilian(dialled: &str) -> Result<Self, Problem> {
        let national = match dialled.strip_prefix('0') {
            Some(with_carrier) if with_carrier.len() > 11 => &with_carrier[2..],
            Some(national) => national,
            None => dialled,
        };
        if !(10..=11).contains(&national.len()) {
            return Err(NOT_A_PHONE);
        }
        let (area, subscriber) = national.split_at(2);
        if !area.parse().is_ok_and(is_area_code) {
            return Err("tem um DDD que não existe");
        }
        let ninth_digit = match (subscriber.len(), subscriber.as_bytes()[0]) {
            (8, b'6'..=b'9') => "9",
            (8, b'2'..=b'5') | (9, b'9') => "",
            _ => return Err(NOT_A_PHONE),
        };
        Ok(Self {
            as_it_came: format!("{BRAZIL}{national}"),
            canonical: format!("{BRAZIL}{area}{ninth_digit}{subscriber}"),
        })
    }

    pub fn is_foreign(&self) -> bool {
        !self.canonical.starts_with(BRAZIL)
    }

    /// A foreign number that, without its plus sign, has as many digits as a Brazilian one without the 55.
    pub fn could_pass_for_brazilian(&self) -> bool {
        self.is_foreign() && (10..=11).contains(&self.canonical.len())
    }

    /// With the country code, and the ninth digit as it came.
    pub fn digits(&self) -> &str {
        &self.as_it_came
    }

    /// With the country code and the ninth digit. The ledger's keys are made of it, so it must never change.
    pub fn canonical(&self) -> &str {
        &self.canonical
    }

    /// The canonical form of each phone that equals this one, its own first. Only Argentina and Mexico have two.
    pub fn canonical_forms(&self) -> impl Iterator<Item = String> + use<> {
        [self.canonical.clone()].into_iter().chain(self.other_form())
    }

    fn other_form(&self) -> Option<String> {
        let (prefix, number) = self.canonical.split_at(self.canonical.len().checked_sub(10)?);
        let mut swaps = WHATSAPP_PREFIXES.into_iter().flat_map(|(short, long)| [(short, long), (long, short)]);
        swaps.find(|(own, _)| *own == prefix).map(|(_, other)| format!("{other}{number}"))
    }

    /// A foreign number may be one, for all we know.
    pub(super) fn may_be_a_mobile(&self) -> bool {
        self.is_foreign() || self.national().len() == 11
    }

    /// With the ninth digit and without Brazil's code. A foreign number stays whole.
    pub fn national(&self) -> &str {
        self.canonical.strip_prefix(BRAZIL).unwrap_or(&self.canonical)
    }
}

impl PartialEq for Phone {
    fn eq(&self, other: &Self) -> bool {
        self.canonical == other.canonical || self.other_form().is_some_and(|form| form == other.canonical)
    }
}

/// The digits, and whether the text says that they begin with a country code.
fn read_digits(text: &str) -> Result<(String, bool), Problem> {
    let text = fold(text);
    let text = text.strip_prefix("whatsapp:").unwrap_or(&text);
    let (number, is_whatsapp_id) = match text.split_once('@') {
        // A linked device appends its own number after a colon.
        Some((user, "s.whatsapp.net" | "c.us")) => (user.split(':').next().unwrap_or(user), true),
        Some(_) => return Err("é um identificador do WhatsApp que não contém o telefone; peça o número ao paciente"),
        None => (text, false),
    };
    let has_plus = number.chars().take_while(|character| !character.is_ascii_digit()).any(|character| character == '+');
    Ok((digits_of(number).ok_or(NOT_A_PHONE)?, is_whatsapp_id || has_plus))
}

fn is_area_code(code: u8) -> bool {
    matches!(
        code,
        11..=19 | 21 | 22 | 24 | 27 | 28 | 31..=35 | 37 | 38 | 41..=49 | 51 | 53..=55 | 61..=69 | 71 | 73..=75 | 77 | 79
            | 81..=89 | 91..=99
    )
}
