//! A tree that can be cut down to the nodes that mattered.

#[derive(Default, serde::Serialize)]
#[serde(bound = "T: serde::Serialize, T::Name: serde::Serialize")]
pub struct Tree<T: Named> {
    #[serde(flatten)]
    pub node: T,
    #[serde(skip)]
    pub role: Role,
    pub children: Vec<Tree<T>>,
    /// Children that were searched, but are not kept.
    pub hidden: Vec<T::Name>,
}

/// What is left of a node that is hidden.
pub trait Named {
    type Name;

    fn name(&self) -> Self::Name;
}

/// How much a node mattered to its parent. The number is the cost of the step to it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    /// On the best line, or on the line that the user named.
    Line = 0,
    /// It gave the parent its value.
    Decisive = 1,
    /// It was not what it first seemed.
    Notable = 2,
    #[default]
    Ordinary = 4,
}

impl<T: Named> Tree<T> {
    pub fn new(node: T) -> Self {
        Self { node, role: Role::Ordinary, children: Vec::new(), hidden: Vec::new() }
    }

    pub fn size(&self) -> usize {
        1 + self.children.iter().map(Self::size).sum::<usize>()
    }

    pub fn levels(&self) -> usize {
        1 + self.children.iter().map(Self::levels).max().unwrap_or(0)
    }

    /// From the root down.
    pub fn nodes(&self) -> Vec<&T> {
        [&self.node].into_iter().chain(self.children.iter().flat_map(Self::nodes)).collect()
    }

    pub fn keep_children(&mut self, mut keeps: impl FnMut(&mut Self) -> bool) {
        let dropped = self.children.extract_if(.., |child| !keeps(child));
        // Those that go later were mostly searched earlier.
        self.hidden.splice(..0, dropped.map(|child| child.node.name()));
    }

    pub fn keep_levels(&mut self, levels: usize) {
        self.keep_children(|_| levels > 1);
        self.children.iter_mut().for_each(|child| child.keep_levels(levels - 1));
    }

    /// Keeps `count` nodes: the best line, then all of the first `whole_plies`, and then those that
    /// are cheapest to reach. Each sibling of a role costs more than the one before, so a few moves
    /// with their refutations come before many without.
    pub fn keep_nodes(&mut self, count: usize, whole_plies: usize) {
        let rank = |cost, ply, index| (cost > 0, ply > whole_plies, cost, index);
        let mut ranks = Vec::new();
        self.retain(0, 0, &mut |cost, ply| {
            ranks.push(rank(cost, ply, ranks.len()));
            true
        });
        if count < ranks.len() {
            let (first_dropped, mut index) = (*ranks.select_nth_unstable(count).1, 0);
            self.retain(0, 0, &mut |cost, ply| {
                index += 1;
                rank(cost, ply, index - 1) < first_dropped
            });
        }
    }

    /// Asks of every node's cost and ply in turn, a parent before its children, whether to keep it.
    fn retain(
        &mut self,
        cost: usize,
        ply: usize,
        keeps: &mut impl FnMut(usize, usize) -> bool,
    ) -> bool {
        let is_kept = keeps(cost, ply);
        let mut earlier = [0; Role::Ordinary as usize + 1];
        self.keep_children(|child| {
            let role = child.role as usize;
            earlier[role] += 1;
            child.retain(cost + role + earlier[role] - 1, ply + 1, keeps)
        });
        is_kept
    }
}
