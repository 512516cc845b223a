//! The search breaks every control, and raises no alarm on what we ship.

use forger::{Bounds, Branching, Length, Plan, Query, Report, Scheme, Shape, catalog, search, search_plan};

/// The shipped schemes that repair a paper, by the start of their names.
const REPAIRS: [&str; 5] = ["OPP", "GOCB A1", "LAE1", "LAE3", "PAEAD1"];

/// The long strings of the other schemes stop here, to save time. The program takes them all the way.
const BLOCKS_OF_THE_OTHERS: usize = 20;

#[test]
fn every_control_is_forged() {
    for (name, scheme) in catalog::controls() {
        let report = search(scheme, &Bounds::QUICK);
        assert!(report.forgery.is_some() && report.false_alarms == 0, "{name}: {report:?}");
    }
}

#[test]
fn the_repairs_withstand_the_search_that_breaks_the_papers() {
    assert_clean(is_repair, &Bounds::QUICK);
}

#[test]
fn the_other_schemes_withstand_a_shorter_search() {
    assert_clean(|name| !is_repair(name), &Bounds::QUICK.up_to(BLOCKS_OF_THE_OTHERS));
}

#[test]
fn a_forgery_may_need_two_sealings() {
    assert_eq!(search_control("OCB3, missing nonce").forgery.unwrap().sealings.len(), 2);
}

#[test]
fn a_forgery_may_need_a_fresh_nonce() {
    let plan = search_control("LAE1, missing nonce").forgery.unwrap();
    assert!(plan.sealings.iter().all(|sealing| sealing.nonce != plan.forgery.nonce), "{plan}");
}

#[test]
fn a_collision_within_a_sealing_is_reported() {
    assert!(search_control("PAuth, shared mask").collision.is_some());
}

/// The search stops at its first forgery, which need not be the one in `docs/spec/errata.md`.
#[test]
fn the_shapes_of_the_errata_forge_the_papers_and_not_the_repairs() {
    let whole = |blocks| Length { blocks, tail: 0 };
    let lae_bytes = |len: usize| Length { blocks: 8 * len / 127, tail: 8 * len % 127 };
    let errata = [
        ("OPP, as printed", "OPP", whole(2), whole(1)),
        ("GOCB A1, as printed", "GOCB A1", whole(64), whole(0)),
        ("LAE1, as printed", "LAE1", lae_bytes(31), lae_bytes(31)),
        ("LAE3, as printed", "LAE3", whole(256), lae_bytes(4001)),
        ("LAE3, as printed", "LAE3", whole(251), whole(250)),
        ("PAE1, weak field", "PAEAD1 Type0", whole(214), whole(1)),
    ];
    for (printed, repaired, sealed, forged) in errata {
        let query = |text| Query { nonce: 0, shape: Shape { text, ..Shape::default() } };
        let plan = Plan { sealings: vec![query(sealed)], forgery: query(forged) };
        let branching = if sealed.blocks <= 2 { Branching::Exhaustive } else { Branching::Narrow };
        let [broken, sound] = [printed, repaired].map(|name| {
            let mut report = Report::default();
            search_plan(named(name), &plan, branching, &mut report);
            report
        });
        assert!(broken.forgery.is_some(), "{printed}: {plan}");
        assert!(sound.is_clean(), "{repaired}: {sound:?}");
    }
}

fn assert_clean(is_wanted: impl Fn(&str) -> bool, bounds: &Bounds) {
    for (name, scheme) in catalog::shipped().into_iter().filter(|(name, _)| is_wanted(name)) {
        let report = search(scheme, bounds);
        assert!(report.is_clean(), "{name}: {report:?}");
        assert!(!report.plans.contains(&0), "{name} skipped a stage");
    }
}

fn is_repair(name: &str) -> bool {
    REPAIRS.iter().any(|repair| name.starts_with(repair))
}

fn search_control(name: &str) -> Report {
    search(named(name), &Bounds::QUICK)
}

fn named(wanted: &str) -> Scheme {
    let mut schemes = catalog::controls().into_iter().chain(catalog::shipped());
    schemes.find(|(name, _)| name == wanted).expect(wanted).1
}
