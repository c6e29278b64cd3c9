//! Strongly connected components of a subgraph, by the path-based algorithm and without recursion.

const UNSEEN: u32 = 0;
/// Outside the subgraph, or in a component that is finished.
const CLOSED: u32 = u32::MAX;

/// Scratch space that lets each call cost only the size of its subgraph.
#[derive(Default)]
pub(crate) struct Components {
    /// For an open node, the height of `open` with that node on top.
    heights: Vec<u32>,
    open: Vec<u32>,
    /// The heights at which the components on the current path begin.
    boundaries: Vec<u32>,
}

impl Components {
    /// Calls `found` with each component of the subgraph on `members`.
    pub fn split<I: IntoIterator<Item = u32>>(
        &mut self,
        members: impl Iterator<Item = u32> + Clone,
        successors: impl Fn(u32) -> I,
        mut found: impl FnMut(&[u32]),
    ) {
        let size = members.clone().max().map_or(0, |last| last as usize + 1);
        self.heights.resize(size.max(self.heights.len()), CLOSED);
        members.clone().for_each(|member| self.heights[member as usize] = UNSEEN);
        // Each node of the path, with the length of `untried` before its successors.
        let (mut path, mut untried) = (Vec::new(), Vec::new());
        for root in members {
            untried.push(root);
            loop {
                if let Some((node, _)) = path.pop_if(|(_, base)| *base as usize == untried.len()) {
                    self.leave(node, &mut found);
                    continue;
                }
                let Some(node) = untried.pop() else { break };
                if self.is_unseen(node) {
                    path.push((node, untried.len() as u32));
                    self.enter(node);
                    untried.extend(successors(node).into_iter().filter(|&next| self.is_unseen(next)));
                }
            }
        }
    }

    /// Follows an edge from the end of the path. One to an open node closes a cycle.
    fn is_unseen(&mut self, node: u32) -> bool {
        let height = self.heights.get(node as usize).copied().unwrap_or(CLOSED);
        while height != UNSEEN && self.boundaries.pop_if(|boundary| *boundary > height).is_some() {}
        height == UNSEEN
    }

    fn enter(&mut self, node: u32) {
        self.open.push(node);
        self.heights[node as usize] = self.open.len() as u32;
        self.boundaries.push(self.open.len() as u32);
    }

    fn leave(&mut self, node: u32, found: &mut impl FnMut(&[u32])) {
        let height = self.heights[node as usize];
        if self.boundaries.pop_if(|boundary| *boundary == height).is_some() {
            let start = height as usize - 1;
            found(&self.open[start..]);
            for member in self.open.drain(start..) {
                self.heights[member as usize] = CLOSED;
            }
        }
    }
}
