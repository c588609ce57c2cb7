//! A probe follows captures and promotions into other tables, and fails where one is not there.

use std::collections::BTreeSet;

/// In the order of the tables' names.
const MEN: &str = "KQRBNP";

/// The files that those named, such as `KRvKN.rtbw`, need beside them. The smallest come first.
pub fn missing_files(present: &BTreeSet<String>) -> Vec<String> {
    let (mut pending, mut missing) = (Vec::from_iter(present.iter().cloned()), BTreeSet::new());
    while let Some(file) = pending.pop() {
        for needed in needs(&file).unwrap_or_default() {
            if !present.contains(&needed) && missing.insert((needed.len(), needed.clone())) {
                pending.push(needed);
            }
        }
    }
    missing.into_iter().map(|(_, file)| file).collect()
}

fn needs(file: &str) -> Option<Vec<String>> {
    let (material, extension) = file.split_once('.')?;
    let (first, second) = material.split_once('v')?;
    let mut files = vec![format!("{}.rtbw", name([first, second]))];
    for (side, other) in [(first, second), (second, first)] {
        let captures = "QRBNP".chars().map(|man| side.replacen(man, "", 1));
        let promotions = ["Q", "R", "B", "N"].map(|piece| side.replacen('P', piece, 1));
        let names = captures.chain(promotions).map(|changed| name([&changed, other]));
        files.extend(names.filter(|name| name != "KvK").map(|name| format!("{name}.{extension}")));
    }
    Some(files)
}

/// The side with more men, or else with the better ones, comes first.
fn name(sides: [&str; 2]) -> String {
    let mut sides = sides.map(|side| {
        let mut ranks: Vec<usize> = side.chars().filter_map(|man| MEN.find(man)).collect();
        ranks.sort_unstable();
        ranks
    });
    sides.sort_by_key(|ranks| (std::cmp::Reverse(ranks.len()), ranks.clone()));
    sides.map(|ranks| ranks.iter().map(|&rank| &MEN[rank..=rank]).collect::<String>()).join("v")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_needs_those_that_captures_and_promotions_lead_to() {
        for (present, missing) in [
            ("KRvKN.rtbw", "KNvK.rtbw KRvK.rtbw"),
            ("KRvKN.rtbw KRvK.rtbw KNvK.rtbw", ""),
            ("KRvK.rtbz", "KRvK.rtbw"),
            ("KPvK.rtbw KQvK.rtbw", "KBvK.rtbw KNvK.rtbw KRvK.rtbw"),
            ("KBNvKQ.rtbw KBvK.rtbw KNvK.rtbw KQvK.rtbw", "KBNvK.rtbw KQvKB.rtbw KQvKN.rtbw"),
        ] {
            let present = present.split(' ').map(str::to_owned).collect();
            assert_eq!(missing_files(&present).join(" "), missing);
        }
    }
}
