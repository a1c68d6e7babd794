//! What the plots of the engine's work show.

/// What one step cost.
#[derive(Clone, Copy, Debug)]
pub struct StepCost {
    pub number: u64,
    pub seconds: f64,
    /// Nodes and leaves in the store.
    pub squares: usize,
    pub bytes: usize,
    /// `None` if the memo was not asked.
    pub hit_rate: Option<f64>,
    pub collected: bool,
}
