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
    pub fn split<I: Iterator<Item = u32>>(
        &mut self,
        members: &[u32],
        successors: impl Fn(u32) -> I,
        mut found: impl FnMut(&[u32]),
    ) {
        let size = members.iter().max().map_or(0, |&last| last as usize + 1);
        self.heights.resize(size.max(self.heights.len()), CLOSED);
        for &member in members {
            self.heights[member as usize] = UNSEEN;
        }
        let mut path = Vec::new();
        for &root in members {
            if self.heights[root as usize] == UNSEEN {
                self.enter(root);
                path.push((root, successors(root)));
            }
            while let Some((node, untried)) = path.last_mut() {
                let Some(next) = untried.next() else {
                    self.leave(*node, &mut found);
                    path.pop();
                    continue;
                };
                match self.heights.get(next as usize).copied().unwrap_or(CLOSED) {
                    CLOSED => {}
                    UNSEEN => {
                        self.enter(next);
                        path.push((next, successors(next)));
                    }
                    height => while self.boundaries.pop_if(|boundary| *boundary > height).is_some() {},
                }
            }
        }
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
