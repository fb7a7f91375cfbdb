//! Both kinds of play against independent calculations, and the faults of a reader's file.

use lemma_fictitious_play::best_reply::{BestReplyPlay, runs};
use lemma_fictitious_play::{Game, LogitPlay, lemma};
use proofmark_lemma::{Rational, Run};
use proofmark_simulate::{Ensemble, mean};

#[test]
fn best_replies_give_the_known_counts() {
    let (pennies, shapley) = (Game::matching_pennies(), Game::shapley());
    assert_eq!(BestReplyPlay::new(&pennies).play_until(10_000).nash_gap(), Rational::new(7, 500));
    assert_eq!(BestReplyPlay::new(&shapley).play_until(1000).counts, [[503, 155, 342], [506, 263, 231]]);
    let lengths: Vec<_> = runs(&shapley, 11).into_iter().map(|run| run.1).collect();
    assert_eq!(lengths, [1, 2, 4, 7, 11, 17, 26, 39, 58, 86, 127]);
}

fn two_by_three() -> Game {
    let matrix = |rows: [[i64; 3]; 2]| rows.map(|row| row.map(Rational::from).to_vec()).to_vec();
    Game::new(matrix([[1, 0, 4], [2, 1, 0]]), matrix([[0, 2, 1], [5, 0, 0]]))
}

#[test]
fn the_second_round_is_drawn_from_the_logit_reply() {
    for temperature in [2.0, 1e-6] {
        let reply = |payoffs: &[f64]| {
            let weight = |payoff: &f64| ((payoff - 2.0) / temperature).exp();
            payoffs.iter().map(|payoff| weight(payoff) / payoffs.iter().map(weight).sum::<f64>()).collect::<Vec<_>>()
        };
        let expected = [reply(&[1.0, 2.0]), reply(&[0.0, 2.0, 1.0])].concat();
        let (play, opening) = (LogitPlay::new(&two_by_three(), temperature), [1.0, 0.0, 1.0, 0.0, 0.0]);
        let (sampled, drift) = (play.frequencies(Ensemble::new(1, 200_000), &[2]), play.drift(&opening));
        for i in 0..5 {
            assert!((drift[i] + opening[i] - expected[i]).abs() < 1e-12);
            assert!((2.0 * mean(sampled[0].column(i)) - opening[i] - expected[i]).abs() < 0.005);
        }
    }
}

#[test]
fn the_cycle_at_temperature_one_tenth_has_the_known_range() {
    let play = LogitPlay::new(&Game::shapley(), 0.1);
    let late: Vec<f64> = play.flow(&[1.0, 0.0, 0.0, 1.0, 0.0, 0.0], 0.01).skip(3000).take(300).map(|p| p[0]).collect();
    let (low, high) = late.iter().fold((1.0, 0.0), |(low, high), &p| (p.min(low), p.max(high)));
    assert!((low - 0.1615).abs() < 1e-4 && (high - 0.5347).abs() < 1e-4, "{low} to {high}");
}

#[test]
fn games_of_any_shape_and_scale_are_drawn() {
    let texts = [
        include_str!("../examples/shapley.toml"),
        include_str!("../examples/rock-paper-scissors.toml"),
        "row = [[0]]\nrounds = 2",
        "row = [[1e30, \"-1/3\", 0]]\ntemperature = 1e-30\nrounds = 50",
    ];
    for text in texts {
        let made = lemma().for_file(text).unwrap();
        let results = made.exhibits().iter().map(|exhibit| exhibit.make(&Run::new([], 1)).unwrap());
        assert_eq!(results.map(|results| results.figures.len()).sum::<usize>(), 5);
    }
}

#[test]
fn each_fault_of_a_file_is_named_and_located() {
    let faults = [
        ("row = [[1, 0],\n  [1]]", "line 2, column 3: row 2 of `row` has length 1, but needs 2"),
        ("row = [[1, 0]]\ncolumn = [[1], [0]]", "line 2, column 10: `column` has length 2, but needs 1"),
        ("row = []", "`row` has length 0, but needs 1 to 20"),
        ("row = [1, 0]", "row 1 of `row` must be a list"),
        ("row = [[1]]\ntemperature = 0", "line 2, column 15: `temperature` must be above 0"),
        ("row = [[1]]\nrounds = 2.5", "`rounds` must be a whole number from 2 to 1000000"),
        ("row = [[1]]\ncolumns = [[1]]", "line 2, column 1: the file has the unknown key \"columns\""),
    ];
    for (text, expected) in faults {
        let message = lemma().for_file(text).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
