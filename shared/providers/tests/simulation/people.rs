//! Who the patients really are. Which names are alike is written out here, so that no rule of the product judges itself.

use jiff::civil::{Date, date};

use crate::clinic::Holder;

/// With the country code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Phone(pub &'static str);

pub(crate) struct Person {
    /// The full name first, and the first name last. All are alike.
    pub names: &'static [&'static str],
    /// It is alike to none of the names.
    pub nickname: Option<&'static str>,
    pub phone: Phone,
    /// What the channel knows that phone's chat by.
    pub chat: &'static str,
    pub cpf: &'static str,
    pub born: Date,
    /// Whether Klingo has their chart from the start.
    pub is_known: bool,
}

pub(crate) type Who = &'static Person;

/// The two headers of a call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sender {
    pub phone: Option<Phone>,
    pub id: Option<&'static str>,
}

/// What a call or a row tells of its patient.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention {
    pub name: &'static str,
    pub phone: Option<Phone>,
    pub sender: Sender,
}

pub(crate) const CECILIA: Person = Person {
    names: &["Cecília Simulada Nogueira", "Cecília S. Nogueira", "Cecília Nogueira", "Cecília"],
    nickname: Some("Ciça Nogueira"),
    phone: Phone("5511981234501"),
    chat: "70010001@lid",
    cpf: "94580730224",
    born: date(1988, 6, 9),
    is_known: true,
};
const NAMESAKE: Person = Person {
    nickname: None,
    phone: Phone("5571981234502"),
    chat: "telegram:7002",
    cpf: "15736819384",
    born: date(1999, 1, 30),
    ..CECILIA
};
/// Without its plus sign, her number is Cecília's.
pub(crate) const FOREIGNER: Person = Person {
    names: &["Grace Simulated Holt", "Grace Holt", "Grace"],
    nickname: None,
    phone: Phone("11981234501"),
    chat: "70030003@lid",
    cpf: "03642621252",
    born: date(1975, 10, 3),
    is_known: false,
};
pub(crate) const ALICE: Person = Person {
    names: &["Maria Alice Simulada Rangel", "Maria Alice Rangel", "Maria Alice", "Maria"],
    nickname: Some("Lili Rangel"),
    phone: Phone("5541981234504"),
    chat: "web:7004",
    cpf: "99722003372",
    born: date(1981, 4, 14),
    is_known: true,
};
pub(crate) const LUIZA: Person = Person {
    names: &["Maria Luiza Simulada Rangel", "Maria Luiza Rangel", "Maria Luisa Rangel", "Maria Luiza", "Maria"],
    nickname: Some("Malu Rangel"),
    cpf: "22453832301",
    born: date(2012, 8, 22),
    ..ALICE
};
pub(crate) const RUBENS: Person = Person {
    names: &["Rubens Simulado Vilela", "Rubens Vilela", "Rubens Villela", "Rubens"],
    nickname: None,
    phone: Phone("5555981234506"),
    chat: "70060006@lid",
    cpf: "64056224102",
    born: date(1969, 12, 1),
    is_known: true,
};
pub(crate) const RUBENS_FILHO: Person = Person {
    names: &["Rubens Simulado Vilela Filho", "Rubens Vilela Filho", "Rubens"],
    nickname: Some("Rubinho Vilela"),
    cpf: "54990951409",
    born: date(2009, 5, 27),
    is_known: false,
    ..RUBENS
};
pub(crate) const DALVA: Person = Person {
    names: &["Dalva Simulada D'Ávila", "Dalva D'Ávila", "Dalva D’Ávila", "Dalva Davila", "Dalva"],
    nickname: None,
    phone: Phone("5531981234508"),
    chat: "instagram:7008",
    cpf: "54752772060",
    born: date(1993, 3, 18),
    is_known: false,
};

/// Those who could be taken for each other stand side by side, and a schedule takes three neighbours.
pub(crate) static PEOPLE: [Person; 8] = [NAMESAKE, CECILIA, FOREIGNER, ALICE, LUIZA, RUBENS, RUBENS_FILHO, DALVA];
/// No patient, but knows every patient's name, phone, CPF, birth date and time.
pub(crate) const STRANGER: Sender = Sender { phone: Some(Phone("5561981234509")), id: Some("web:7009") };
/// Valid, and nobody's.
pub(crate) const MISTYPED_CPF: &str = "40560865678";

pub(crate) fn are_alike(one: &str, other: &str) -> bool {
    one == other || PEOPLE.iter().any(|person| person.names.contains(&one) && person.names.contains(&other))
}

/// They differ at most in an apostrophe.
pub(crate) fn are_equal(one: &str, other: &str) -> bool {
    one == other || [one, other].iter().all(|name| DALVA.names[1..4].contains(name))
}

impl Person {
    pub(crate) fn name(&self) -> &'static str {
        self.names[0]
    }

    pub(crate) fn sender(&self) -> Sender {
        Sender { phone: Some(self.phone), id: Some(self.chat) }
    }

    /// No two people share one.
    pub(crate) fn born_on(born: Date) -> Option<Who> {
        PEOPLE.iter().find(|person| person.born == born)
    }
}

impl PartialEq for Person {
    fn eq(&self, other: &Self) -> bool {
        self.born == other.born
    }
}

impl std::fmt::Debug for Person {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "<{} {}>", self.name(), self.born.year())
    }
}

impl Phone {
    pub(crate) fn national(self) -> Option<&'static str> {
        self.0.strip_prefix("55")
    }

    /// As staff write a Brazilian number, and as we write a foreign one.
    pub(crate) fn digits(self) -> &'static str {
        self.national().unwrap_or(self.0)
    }
}

impl Sender {
    pub(crate) fn is_known(self) -> bool {
        self != Self::default()
    }

    pub(crate) fn has_the_id_of(self, other: Self) -> bool {
        self.id.is_some() && self.id == other.id
    }

    pub(crate) fn is_on(self, phone: Option<Phone>) -> bool {
        self.phone.is_some() && self.phone == phone
    }

    pub(crate) fn is(self, other: Self) -> bool {
        self.has_the_id_of(other) || self.is_on(other.phone)
    }
}

impl Mention {
    /// Whether a row could be the one that a booking with these words made.
    pub(crate) fn may_be_written_as(self, row: Holder) -> bool {
        are_alike(self.name, row.name) && self.phone.map(Phone::digits) == row.phone.map(Phone::digits)
            || are_equal(self.name, row.name) && self.phone.zip(row.phone).is_none()
    }

    /// Whether the manual takes this later call and the `other` for one patient, where there are no charts.
    pub(crate) fn is_tied_to(self, other: Self) -> bool {
        let same_phone = self.phone.zip(other.phone).map(|(mine, theirs)| mine == theirs);
        are_alike(self.name, other.name)
            && (same_phone == Some(true) || self.sender.is(other.sender) || self.sender.is_on(other.phone))
            || are_equal(self.name, other.name) && same_phone.is_none()
    }
}
