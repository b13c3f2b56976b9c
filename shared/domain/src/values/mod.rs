//! Values as people type them. Each has one parser, whose error never repeats the input.

mod cpf;
mod day;
mod escapes;
mod greeting;
mod likeness;
mod mention;
mod name;
mod phone;
mod price;
mod spelling;
mod stored_phone;
mod text;
mod time;
mod weekdays;
mod zone;

pub use cpf::Cpf;
pub use day::MONTH_NAMES;
pub(crate) use day::WrittenDay;
pub use escapes::unescape;
pub use greeting::greetings;
pub use likeness::{Likeness, Proof};
pub use name::Name;
pub use phone::Phone;
pub use price::format_price;
pub(crate) use spelling::{FormerSpelling, PARTICLES, Spelling};
pub(crate) use text::is_dash;
pub use text::{Problem, fold, is_digits, parse_integer, parse_text, trim, unquote};
pub use time::{Interval, parse_date, parse_time_of_day};
pub use weekdays::Weekdays;
pub use zone::{Zone, spoken_date};
