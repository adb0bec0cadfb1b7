//! Random files and random edits of one format.

use fastrand::Rng;
use layoutc_interpreter::Model;

use crate::edit::random_byte;
use crate::hex::show;
use crate::{BackEnds, Fault, catch, edit, json};

/// A file that an edit makes larger than this is not explored further.
const LARGEST_FILE: usize = 600;

/// How far an exploration got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The files that were tried.
    pub files: usize,
    /// Those that were accepted.
    pub accepted: usize,
    /// The edits that were tried.
    pub edits: usize,
    /// Those that could be written.
    pub written: usize,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.files += other.files;
        self.accepted += other.accepted;
        self.edits += other.edits;
        self.written += other.written;
    }
}

impl BackEnds {
    /// Tries one file and one edit in each round. Few random files are valid, so most are made from those that were
    /// accepted or written before, starting with `samples`.
    ///
    /// # Errors
    /// The first broken promise.
    pub fn explore(&self, mut samples: Vec<Vec<u8>>, seed: u64, rounds: usize) -> Result<Tally, Fault> {
        let rng = &mut Rng::with_seed(seed);
        let mut tally = Tally::default();
        let mut origin = None;
        let mut model = catch(|| self.interpreter.default_model())?;
        for _ in 0..rounds {
            let file = next_file(&samples, rng);
            tally.files += 1;
            if let Some(read) = self.try_file(&file)? {
                tally.accepted += 1;
                samples.push(file.clone());
                if rng.bool() {
                    (origin, model) = (Some(file), read);
                }
            }

            let mut edited = model.clone();
            edit(&self.interpreter, &mut edited, rng.u64(..));
            tally.edits += 1;
            let written = catch(|| self.write(&edited)).map_err(|fault| {
                let origin = origin.as_deref().map_or("a new model".into(), show);
                fault.on(format_args!("from: {origin}\nedited: {}", json::of_model(self.interpreter.plan(), &edited)))
            })?;
            match written {
                Ok(file) if file.len() <= LARGEST_FILE => {
                    tally.written += 1;
                    model = self.try_file(&file)?.expect("`write` has read it");
                    samples.push(file.clone());
                    origin = Some(file);
                }
                // Some models can only be reached through ones that cannot be written.
                _ if rng.u8(..4) == 0 => model = edited,
                _ => {}
            }
        }
        Ok(tally)
    }

    fn try_file(&self, file: &[u8]) -> Result<Option<Model>, Fault> {
        let read = catch(|| self.read(file)).map_err(|fault| fault.on(format_args!("file: {}", show(file))))?;
        Ok(read.ok().map(|(model, _)| model))
    }
}

fn next_file(samples: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
    let Some(sample) = rng.choice(samples).filter(|_| rng.u8(..5) > 0) else {
        let sparseness = rng.usize(1..4);
        let len = rng.usize(..64);
        return (0..len).map(|_| if rng.usize(..sparseness) == 0 { random_byte(rng) } else { 0 }).collect();
    };
    let mut file = sample.clone();
    for _ in 0..rng.usize(1..3) {
        let at = rng.usize(..=file.len());
        match rng.u8(..8) {
            0 => file.truncate(at),
            1 => file.insert(at, random_byte(rng)),
            _ if at == file.len() => file.push(random_byte(rng)),
            _ => file[at] = random_byte(rng),
        }
    }
    file
}
