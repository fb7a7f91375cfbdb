//! Fictitious play, (7) to (9), in any two-player matrix game.

pub mod best_reply;
mod game;
mod logit;

pub use game::Game;
pub use logit::LogitPlay;

fn float(x: &proofmark_lemma::Rational) -> f64 {
    num_traits::ToPrimitive::to_f64(&x.to_big()).unwrap()
}
