use super::text::{Problem, digits_of};

const WRONG_LENGTH: Problem = "deve ser um CPF de 11 dígitos";

/// A CPF with valid check digits. It has no `Debug`, so that it cannot reach a log.
#[derive(Clone)]
pub struct Cpf(String);

impl Cpf {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let given = digits_of(text).filter(|digits| (9..=11).contains(&digits.len())).ok_or(WRONG_LENGTH)?;
        // A spreadsheet drops the zeros in front.
        let cpf = format!("{given:0>11}");
        let digits: Vec<u32> = cpf.chars().filter_map(|digit| digit.to_digit(10)).collect();
        let check_digit_holds = |position: usize| {
            let sum: u32 = digits[..position].iter().rev().zip(2..).map(|(digit, weight)| digit * weight).sum();
            sum * 10 % 11 % 10 == digits[position]
        };
        // 111.111.111-11 and its like pass the arithmetic, but are never issued.
        let repeats_one_digit = digits.iter().all(|digit| *digit == digits[0]);
        if check_digit_holds(9) && check_digit_holds(10) && !repeats_one_digit {
            Ok(Self(cpf))
        } else if given.len() < 11 {
            Err(WRONG_LENGTH)
        } else {
            Err("não é um CPF válido; confira os dígitos com o paciente")
        }
    }

    pub fn digits(&self) -> &str {
        &self.0
    }
}
