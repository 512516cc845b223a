//! Secrets do not show in `Debug`, or stay in memory.

use crate::support::each_subject;
use testkit::reference::pattern;

#[test]
fn aeads() {
    each_subject(|subject| {
        let other = subject.entry.keyed(subject.tier, &subject.entry.instance.key, None);
        assert_eq!(format!("{:#?}", subject.cipher), format!("{other:#?}"));
        assert!(subject.wipes(&subject.nonce, &subject.header(45)));
    });
}

#[test]
fn macs() {
    for entry in testkit::catalog::macs() {
        for (tier, backend) in entry.backends() {
            let mut mac = entry.keyed(tier, &pattern(entry.instance.key.len(), 17), None);
            mac.update(&pattern(300, 0));
            assert_eq!(format!("{mac:#?}"), format!("{:#?}", entry.keyed(tier, &entry.instance.key, None)));
            assert!(mac.wipes(), "{} on {backend}", entry.name);
        }
    }
}
