//! Disjoint sets of numbers (union-find).

/// Each set is known by its least member, its root.
pub struct DisjointSets {
    parent: Vec<u32>,
}

impl DisjointSets {
    /// Each number below `count` in a set of its own.
    pub fn apart(count: usize) -> Self {
        Self { parent: (0..count as u32).collect() }
    }

    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        if self.parent[a as usize] != self.parent[b as usize] {
            let (a, b) = (self.root(a), self.root(b));
            self.parent[a.max(b) as usize] = a.min(b);
        }
    }

    pub fn root(&mut self, mut member: u32) -> u32 {
        while self.parent[member as usize] != member {
            let grandparent = self.parent[self.parent[member as usize] as usize];
            self.parent[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// How many sets have their root among `members`.
    pub fn count(&self, members: impl Iterator<Item = u32>) -> u32 {
        members.filter(|&member| self.parent[member as usize] == member).count() as u32
    }

    /// For each of `members`, the number of its set. Sets are numbered as they first appear.
    pub fn number(&mut self, members: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut numbers = vec![None; self.parent.len()];
        let (mut numbered, mut count) = (Vec::new(), 0);
        for member in members {
            let number = numbers[self.root(member) as usize].get_or_insert(count);
            count = count.max(*number + 1);
            numbered.push(*number);
        }
        numbered
    }
}
