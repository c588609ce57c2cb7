//! A tree that can be cut down to the nodes that mattered.

#[derive(Default, serde::Serialize)]
pub struct Tree<T> {
    #[serde(flatten)]
    pub node: T,
    #[serde(skip)]
    pub role: Role,
    pub children: Vec<Tree<T>>,
    /// Children that were searched, but are not kept.
    pub hidden: usize,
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

impl<T> Tree<T> {
    pub fn new(node: T) -> Self {
        Self { node, role: Role::Ordinary, children: Vec::new(), hidden: 0 }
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

    pub fn keep_levels(&mut self, levels: usize) {
        if levels <= 1 {
            self.hidden += std::mem::take(&mut self.children).len();
        }
        self.children.iter_mut().for_each(|child| child.keep_levels(levels - 1));
    }

    /// Keeps the `count` nodes that are cheapest to reach. Each sibling of a role costs more than
    /// the one before, so a few moves with their refutations come before many without.
    pub fn keep_nodes(&mut self, count: usize) {
        let mut ranks = Vec::new();
        self.retain(0, &mut |cost| {
            ranks.push((cost, ranks.len()));
            true
        });
        if count < ranks.len() {
            let (first_dropped, mut index) = (*ranks.select_nth_unstable(count).1, 0);
            self.retain(0, &mut |cost| {
                index += 1;
                (cost, index - 1) < first_dropped
            });
        }
    }

    /// Asks of every node's cost in turn, a parent before its children, whether to keep it.
    fn retain(&mut self, cost: usize, keeps: &mut impl FnMut(usize) -> bool) -> bool {
        let (is_kept, before) = (keeps(cost), self.children.len());
        let mut earlier = [0; Role::Ordinary as usize + 1];
        self.children.retain_mut(|child| {
            let role = child.role as usize;
            earlier[role] += 1;
            child.retain(cost + role + earlier[role] - 1, keeps)
        });
        self.hidden += before - self.children.len();
        is_kept
    }
}
