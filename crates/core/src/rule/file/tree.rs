//! Reading a `@TREE`: three settings, and then its nodes.

use super::sections::{Fault, Line, Section};
use crate::rule::law::rule_tree::RuleTree;

fn setting(line: Line<'_>) -> Option<(&str, Option<usize>)> {
    let (key, value) = line.before_comment().split_once('=')?;
    Some((key.trim(), value.trim().parse().ok()))
}

impl RuleTree {
    pub(super) fn parse(section: &Section) -> Result<Self, Fault> {
        let mut tree = Self { states: 0, depth: 0, entries: Vec::new() };
        let mut node_count = None;
        let mut levels = Vec::new();
        let mut last = section.heading;
        for &line in section.lines.iter().filter(|line| !line.before_comment().is_empty()) {
            last = line;
            match setting(line) {
                None => levels.push(tree.add_node(line, &levels)?),
                Some(_) if !levels.is_empty() => {
                    return Err(line.fault("settings must come before the nodes"));
                }
                Some(("num_states", Some(states @ 2..=256))) => tree.states = states,
                Some(("num_neighbors", Some(neighbours @ (4 | 8)))) => tree.depth = neighbours + 1,
                Some(("num_nodes", Some(count))) => node_count = Some(count),
                Some(_) => {
                    return Err(line.fault(
                        "the settings are num_states (2 to 256), num_neighbors (4 or 8) and num_nodes",
                    ));
                }
            }
        }
        if node_count != Some(levels.len()) || levels.last() != Some(&tree.depth) {
            return Err(
                last.fault("the tree must have num_nodes nodes and end with its root; it may be cut off")
            );
        }
        Ok(tree)
    }

    /// Adds the node on one line, and returns its level. `levels` has the levels of the earlier nodes.
    fn add_node(&mut self, line: Line, levels: &[usize]) -> Result<usize, Fault> {
        if self.states == 0 || self.depth == 0 {
            return Err(line.fault("num_states and num_neighbors must come before the nodes"));
        }
        let numbers: Result<Vec<usize>, _> =
            line.before_comment().split_whitespace().map(str::parse).collect();
        let (level, entries) = match numbers.as_deref() {
            Ok([level @ (1..), entries @ ..]) if entries.len() == self.states => (*level, entries),
            _ => return Err(line.fault(format!("a node is its level and {} more numbers", self.states))),
        };
        if level == 1 && entries.iter().any(|state| *state >= self.states) {
            return Err(line.fault("this node gives a state that the rule does not have"));
        }
        if level > 1 && entries.iter().any(|child| levels.get(*child) != Some(&(level - 1))) {
            return Err(line.fault("this node names one that is not an earlier node of the level below"));
        }
        self.entries.extend(entries.iter().map(|entry| *entry as u32));
        Ok(level)
    }
}
