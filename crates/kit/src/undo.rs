//! The states that a user can go back and forward to.

/// Older states are forgotten.
const MOST_STEPS: usize = 100;

#[derive(Clone, Debug)]
pub struct Undo<T> {
    earlier: Vec<T>,
    later: Vec<T>,
}

impl<T> Default for Undo<T> {
    fn default() -> Self {
        Self { earlier: Vec::new(), later: Vec::new() }
    }
}

impl<T> Undo<T> {
    /// Notes the state before a change.
    pub fn remember(&mut self, state: T) {
        if self.earlier.len() == MOST_STEPS {
            self.earlier.remove(0);
        }
        self.earlier.push(state);
        self.later.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    pub fn undo(&mut self, present: T) -> Option<T> {
        let state = self.earlier.pop()?;
        self.later.push(present);

        Some(state)
    }

    pub fn redo(&mut self, present: T) -> Option<T> {
        let state = self.later.pop()?;
        self.earlier.push(present);

        Some(state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_come_back_in_order_and_a_change_ends_redoing() {
        let mut undo = Undo::default();
        for state in [0, 2, 3] {
            undo.remember(state);
        }
        assert_eq!([4, 3, 2, 0].map(|now| undo.undo(now)), [Some(3), Some(2), Some(0), None]);
        assert_eq!(undo.redo(0), Some(2));
        undo.remember(2);
        assert!(!undo.can_redo());
    }
}
