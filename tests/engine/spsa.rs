use crate::support::{Uci, script, succeed};

#[test]
fn every_parameter_of_the_tuning_input_is_an_option_with_the_same_range() {
    let (inputs, declared) = (succeed(&["spsa"]), script("uci\n"));
    assert!(inputs.lines().count() > 50);
    for line in inputs.lines() {
        let [name, "int", value, min, max, _, _] = line.split(", ").collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let option = format!("option name {name} type spin default {value} min {min} max {max}\n");
        assert!(declared.contains(&option), "{option}");
    }
}

#[test]
fn a_parameter_changes_the_search_unless_it_is_out_of_range() {
    let mut engine = Uci::start();
    let nodes =
        |engine: &mut Uci| engine.send("ucinewgame").go("startpos", "depth 9").number("nodes");
    let plain = nodes(&mut engine);
    assert!(engine.set("reduction_base", -99_999).sync()[0].contains("ERROR reduction_base"));
    assert_eq!(nodes(&mut engine), plain);
    assert_ne!(nodes(engine.set("reduction_base", 1400)), plain);
}
