//! Decimals and fractions, read without rounding.

use num_bigint::BigInt;
use num_rational::BigRational;
use proofmark_term::Rational;

pub const NOT_A_NUMBER: &str = "must be a number, such as 2, 0.25 or \"1/3\"";
const TOO_LONG: &str = "is too large or too fine: numbers may have 30 digits, and exponents from -30 to 30";
const MOST_DIGITS: usize = 30;

/// The number, or what is wrong with it.
pub fn parse(text: &str) -> Result<Rational, &'static str> {
    let Some((numerator, denominator)) = text.split_once('/') else { return decimal(text) };
    let (numerator, denominator) = (decimal(numerator)?, decimal(denominator)?);
    if denominator.is_zero() { Err("divides by zero") } else { Ok(&numerator / &denominator) }
}

fn decimal(text: &str) -> Result<Rational, &'static str> {
    let text = text.trim().replace('−', "-");
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = format!("{whole}{fraction}");
    let exponent: i32 = exponent.parse().map_err(|_| NOT_A_NUMBER)?;
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(NOT_A_NUMBER);
    }
    if digits.len() > MOST_DIGITS || exponent.unsigned_abs() as usize > MOST_DIGITS {
        return Err(TOO_LONG);
    }
    let digits: BigInt = digits.parse().map_err(|_| NOT_A_NUMBER)?;
    let size = BigRational::from_integer(10.into()).pow(exponent - fraction.len() as i32) * digits;
    Ok(if mantissa.starts_with('-') { -size } else { size }.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_exact() {
        let cases = [
            ("-7", "-7"),
            ("0.1", "1/10"),
            ("+2.50e-2", "1/40"),
            (" 2 / 6 ", "1/3"),
            ("−.5", "-1/2"),
            ("1/-0.5", "-2"),
        ];
        for (text, value) in cases {
            assert_eq!(parse(text).unwrap().to_string(), value);
        }
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", ".", "-", "nan", "inf", "1/2/3", "1,5", "--1", "1.-5", "1e", "0x10", "½", "1 1/2"] {
            assert_eq!(parse(text), Err(NOT_A_NUMBER), "{text}");
        }
        assert_eq!(parse("1/0"), Err("divides by zero"));
        assert_eq!(parse("1e999999999"), Err(TOO_LONG));
        assert_eq!(parse(&"9".repeat(31)), Err(TOO_LONG));
    }
}
