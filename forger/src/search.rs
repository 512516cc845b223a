//! The search: every branch of every plan, until a forgery survives its replay.

use crate::{
    bounds::{Bounds, Stage},
    game,
    plan::Plan,
    replay::replay,
    scheme::Scheme,
    symbolic::{Branch, Branching, Symbolic},
};

/// What a search covered and found. Each finding has been replayed on real bytes.
#[derive(Debug, Default)]
pub struct Report {
    /// The plans searched in each of [`Stage::ALL`].
    pub plans: [usize; Stage::ALL.len()],
    /// The branches of all those plans.
    pub branches: usize,
    /// The first plan with a forgery. The search stops there.
    pub forgery: Option<Plan>,
    /// The first plan in which two calls of one sealing can be made the same.
    pub collision: Option<Plan>,
    /// The findings that failed on real bytes. Any such is a gap in the model.
    pub false_alarms: usize,
}

impl Report {
    /// Whether the search raised no alarm at all.
    pub fn is_clean(&self) -> bool {
        self.forgery.is_none() && self.collision.is_none() && self.false_alarms == 0
    }
}

/// Searches for a forgery of `scheme`.
pub fn search(scheme: Scheme, bounds: &Bounds) -> Report {
    let mut report = Report::default();
    for stage in Stage::ALL {
        for plan in bounds.plans(scheme.mode, stage) {
            report.plans[stage as usize] += 1;
            search_plan(scheme, &plan, stage.branching(), &mut report);
            if report.forgery.is_some() {
                return report;
            }
        }
    }
    report
}

/// Searches the branches of one plan, and adds what it finds to `report`.
pub fn search_plan(scheme: Scheme, plan: &Plan, branching: Branching, report: &mut Report) {
    let mut next = Some(Branch::first(branching));
    while let Some(branch) = next {
        report.branches += 1;
        let mut attacker = Symbolic::new(scheme, plan, branch);
        let claimed = game::play(&mut attacker, scheme, plan);

        let is_first_collision = claimed.collision && report.collision.is_none();
        if claimed.forgery || is_first_collision {
            let replayed = replay(scheme, plan, attacker.strategy());
            if (claimed.forgery && !replayed.forgery) || (claimed.collision && !replayed.collision) {
                report.false_alarms += 1;
            }
            if is_first_collision && replayed.collision {
                report.collision = Some(plan.clone());
            }
            if replayed.forgery {
                report.forgery = Some(plan.clone());
                return;
            }
        }
        next = attacker.next_branch();
    }
}
