//! Computes plans: chains, √élu splits, optimal strategies, their costs, and good key spaces.

mod chains;
mod cost;
mod definition;
mod forecast;
mod plans;
mod predict;
mod prices;
mod search;
mod splits;
mod strategy;

pub use chains::{OwnedGroup, shortest_chain};
pub use cost::{Weights, best_window};
pub use definition::Definition;
pub use plans::{OwnedPlan, Planner};
pub use predict::{Prediction, RoundPrediction};
pub use prices::Prices;
pub use search::{Found, Search};
