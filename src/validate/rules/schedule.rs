//! A CronJob's `schedule`.

use std::ops::RangeInclusive;

const MACROS: [&str; 7] = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];
const MONTHS: &[&str] = &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

/// The values of each field, the names that stand for them from the first on, and what to say of any other.
const FIELDS: [(RangeInclusive<usize>, &[&str], &str); 5] = [
    (0..=59, &[], "the minutes must be from 0 to 59, or lists, ranges and steps of those"),
    (0..=23, &[], "the hours must be from 0 to 23, or lists, ranges and steps of those"),
    (1..=31, &[], "the days of the month must be from 1 to 31, or lists, ranges and steps of those"),
    (1..=12, MONTHS, "the months must be from 1 to 12 or JAN to DEC, or lists, ranges and steps of those"),
    (0..=6, DAYS, "the days of the week must be from 0 to 6 or SUN to SAT, or lists, ranges and steps of those"),
];

/// What is wrong with the schedule, if anything.
pub(super) fn fault(schedule: &str) -> Option<&'static str> {
    if schedule.contains("TZ") {
        return Some("may not name a time zone, which goes in `timeZone`");
    }
    if let Some(interval) = schedule.strip_prefix("@every ") {
        return (!is_duration(interval)).then_some("`@every` must be followed by a duration such as 1h30m");
    }
    if schedule.starts_with('@') {
        return (!MACROS.contains(&schedule)).then_some("must be @hourly, @daily, @weekly, @monthly or @yearly");
    }
    if schedule.split_whitespace().count() != FIELDS.len() {
        return Some("must have five fields: minute, hour, day of the month, month and day of the week");
    }
    schedule.split_whitespace().zip(FIELDS).find_map(|(field, (values, names, detail))| {
        let mut ranges = field.split(',').filter(|range| !range.is_empty());
        (!ranges.all(|range| is_range(range, &values, names))).then_some(detail)
    })
}

fn is_range(text: &str, values: &RangeInclusive<usize>, names: &[&str]) -> bool {
    let (range, step) = text.split_once('/').unwrap_or((text, "1"));
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let value = |text: &str| {
        let named = names.iter().position(|name| name.eq_ignore_ascii_case(text)).map(|index| index + values.start());
        named.or_else(|| text.parse().ok()).filter(|value| values.contains(value))
    };
    step.parse::<usize>().is_ok_and(|step| step > 0)
        && (matches!(first, "*" | "?") || value(first).zip(value(last)).is_some_and(|(first, last)| first <= last))
}

fn is_duration(text: &str) -> bool {
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut units = text.split(is_numeric).filter(|unit| !unit.is_empty());
    text.starts_with(is_numeric)
        && (text == "0" || !text.ends_with(is_numeric))
        && units.all(|unit| ["ns", "us", "µs", "ms", "s", "m", "h"].contains(&unit))
}

#[cfg(test)]
mod tests {
    use super::fault;

    #[test]
    fn schedules_are_read_as_the_server_reads_them() {
        for good in
            ["*/5 * * * *", "0,30 9-17/2 ? jan-DEC Mon-fri", " 0  0 1 1 0 ", "5/10 * * * *", "@daily", "@every 1h30m"]
        {
            assert_eq!(fault(good), None, "{good}");
        }
        for (bad, word) in [
            ("0 0 3 * * *", "five"),
            ("60 * * * *", "minutes"),
            ("*/0 * * * *", "minutes"),
            ("0 22-2 * * *", "hours"),
            ("0 0 L * *", "days of the month"),
            ("0 0 * 0 *", "months"),
            ("0 0 * * 7", "week"),
            ("@reboot", "@daily"),
            ("@every 1d", "duration"),
            ("CRON_TZ=UTC 0 0 * * *", "timeZone"),
        ] {
            assert!(fault(bad).is_some_and(|detail| detail.contains(word)), "{bad}");
        }
    }
}
