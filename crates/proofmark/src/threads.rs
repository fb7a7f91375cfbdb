//! Runs checks on large stacks and, with the feature `parallel`, on all cores.

use crate::{Options, Project, Report};

impl Project {
    pub fn check_all(&self, options: Options) -> Vec<Report> {
        self.check_each(&(0..self.names().len()).collect::<Vec<_>>(), options, |_| ())
    }

    /// Checks these claims. `done` hears of each report, in order, as soon as those before it are made.
    pub fn check_each(&self, indices: &[usize], options: Options, done: impl Fn(&Report) + Sync) -> Vec<Report> {
        #[cfg(feature = "parallel")]
        if indices.len() > 1
            && let Ok(pool) = thread_pool()
        {
            use rayon::iter::{ParallelBridge, ParallelIterator};
            let progress = std::sync::Mutex::new((Vec::new(), std::collections::BTreeMap::new()));
            let check = |(position, index): (usize, &usize)| {
                let report = self.check(*index, options);
                let (reports, early) = &mut *progress.lock().expect("`done` does not panic");
                early.insert(position, report);
                while let Some(report) = early.remove(&reports.len()) {
                    done(&report);
                    reports.push(report);
                }
            };
            pool.install(|| indices.iter().enumerate().par_bridge().for_each(check));
            return progress.into_inner().expect("`done` does not panic").0;
        }
        with_large_stack(|| indices.iter().map(|index| self.check(*index, options)).inspect(&done).collect())
    }
}

/// Room for the deepest term and proof that the limits allow. Only what is used is ever backed by memory.
#[cfg(feature = "parallel")]
const STACK_BYTES: usize = 64 << 20;

/// A thread for each core, with a stack that is deep enough for any claim.
#[cfg(feature = "parallel")]
pub fn thread_pool() -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()
}

/// Runs the work on a stack that is deep enough for any claim, where threads are to be had.
pub fn with_large_stack<T: Send>(work: impl Fn() -> T + Sync) -> T {
    #[cfg(feature = "parallel")]
    if let Some(result) = std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work).ok().map(|thread| thread.join())
    }) {
        return result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
    work()
}
