//! What the plots of the engine's work show.

/// What one step cost.
#[derive(Clone, Copy, Debug)]
pub struct StepCost {
    pub number: u64,
    pub seconds: f64,
    /// The number of nodes and leaves in the store.
    pub squares: usize,
    pub bytes: usize,
    /// The share of look-ups that found a result in the memo, or `None` if there were no look-ups.
    pub hit_rate: Option<f64>,
    pub collected: bool,
}
