//! The states that a user can go back and forward to.

/// Older states are forgotten.
const MOST_STEPS: usize = 100;

#[derive(Clone, Debug)]
pub struct Undo<T> {
    earlier: Vec<T>,
    later: Vec<T>,
    /// What is being typed into. Its keystrokes make one step.
    typing: Option<String>,
}

impl<T> Default for Undo<T> {
    fn default() -> Self {
        Self { earlier: Vec::new(), later: Vec::new(), typing: None }
    }
}

impl<T> Undo<T> {
    /// Notes the state before a change. `typing` names the control, if the change is a keystroke.
    pub fn remember(&mut self, typing: Option<&str>, state: impl FnOnce() -> T) {
        if typing.is_none() || typing != self.typing.as_deref() {
            if self.earlier.len() == MOST_STEPS {
                self.earlier.remove(0);
            }
            self.earlier.push(state());
        }
        self.typing = typing.map(str::to_owned);
        self.later.clear();
    }

    /// Makes the next keystroke begin a new step.
    pub fn stop_typing(&mut self) {
        self.typing = None;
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
        self.typing = None;
        Some(state)
    }

    pub fn redo(&mut self, present: T) -> Option<T> {
        let state = self.later.pop()?;
        self.earlier.push(present);
        self.typing = None;
        Some(state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keystrokes_in_one_control_are_one_step_and_a_change_ends_redoing() {
        let mut undo = Undo::default();
        for (typing, state) in [(Some("a"), 0), (Some("a"), 1), (None, 2), (None, 3)] {
            undo.remember(typing, || state);
        }
        assert_eq!([4, 3, 2, 0].map(|now| undo.undo(now)), [Some(3), Some(2), Some(0), None]);
        assert_eq!(undo.redo(0), Some(2));
        undo.remember(None, || 2);
        assert!(!undo.can_redo());
    }
}
