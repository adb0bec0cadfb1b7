//! Timing that holds up on a busy machine.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

/// Work to time. Dropping its result is part of it.
pub type Work<'a> = Box<dyn FnMut() + 'a>;

pub fn work<'a, T>(mut work: impl FnMut() -> T + 'a) -> Work<'a> {
    Box::new(move || drop(black_box(work())))
}

/// `work` on each input in turn.
pub fn each<'a, I, T>(inputs: &'a [I], work: impl Fn(&'a I) -> T + 'a) -> Work<'a> {
    Box::new(move || inputs.iter().for_each(|input| drop(black_box(work(black_box(input))))))
}

/// The median seconds of each contender. They take turns, so that a slow moment of the machine hits them alike.
pub fn race<const N: usize>(mut contenders: [Work<'_>; N]) -> [f64; N] {
    const ROUNDS: usize = 9;
    const LEAST: Duration = Duration::from_millis(40);
    let mut times = [[0.0; ROUNDS]; N];
    for round in 0..ROUNDS {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            // Otherwise each would pay for the state of the caches and of free memory that the one before it left.
            contender();
            let (start, mut runs) = (Instant::now(), 0);
            while runs == 0 || start.elapsed() < LEAST {
                contender();
                runs += 1;
            }
            times[round] = start.elapsed().as_secs_f64() / f64::from(runs);
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}
