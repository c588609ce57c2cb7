//! An option as an engine declares it. Most engines pass over a bad value in silence.

use std::ops::RangeInclusive;

pub struct Declaration {
    pub name: String,
    values: Values,
}

enum Values {
    Range(RangeInclusive<i64>),
    Choices(Vec<String>),
    Any,
}

impl Declaration {
    pub fn read(line: &str) -> Option<Self> {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
        let number = |key| rest.split_once(key)?.1.split(' ').next()?.parse().ok();
        let values = match (rest.split(' ').next()?, number(" min ").zip(number(" max "))) {
            ("spin", Some((min, max))) => Values::Range(min..=max),
            ("check", _) => Values::Choices(vec!["true".into(), "false".into()]),
            ("combo", _) => Values::Choices(rest.split(" var ").skip(1).map(Into::into).collect()),
            _ => Values::Any,
        };
        Some(Self { name: name.to_owned(), values })
    }

    /// The value as the engine spells it, or else what it would have to be.
    pub fn spell<'a>(&'a self, value: &'a str) -> Result<&'a str, String> {
        match &self.values {
            Values::Range(range) if !value.parse().is_ok_and(|it| range.contains(&it)) => {
                Err(format!("a whole number from {} to {}", range.start(), range.end()))
            }
            Values::Choices(choices) => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                choice.map(String::as_str).ok_or_else(|| choices.join(" or "))
            }
            Values::Range(_) | Values::Any => Ok(value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_held_to_its_declaration() {
        for (kind, value, expected) in [
            ("spin default 0  min -5 max 5", "-5", Ok("-5")),
            ("spin default 0 min -5 max 5", "6", Err("a whole number from -5 to 5")),
            ("check default false", "True", Ok("true")),
            ("check default false", "1", Err("true or false")),
            ("combo default Solid var Solid var Very Risky", "very risky", Ok("Very Risky")),
            ("string default min 1 max 2", "a b", Ok("a b")),
        ] {
            let option = Declaration::read(&format!("option name My Style type {kind}")).unwrap();
            assert_eq!(option.name, "My Style");
            assert_eq!(option.spell(value), expected.map_err(String::from));
        }
    }
}
