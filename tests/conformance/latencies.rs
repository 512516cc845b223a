//! OPP's family runs single blocks in vectors on some cores, and in general registers on others. Both ways, on any core.

use crate::{
    batches::{Packet, check},
    support::Subject,
};
use testkit::{
    catalog::{self, VectorLatency, Way},
    reference::pattern,
};

#[test]
fn both_ways_equal_the_reference() {
    let entries =
        Vec::from_iter(catalog::aeads().into_iter().filter(|entry| entry.instance.rounds == Some(4)));
    assert!(!entries.is_empty());
    for entry in &entries {
        for latency in VectorLatency::ALL {
            for subject in latency.assume(|| Vec::from_iter(Subject::all_of(entry))) {
                let reference = entry.reference(&subject.key);
                // Every count of leftover blocks, since the choice among ways also depends on that.
                let lengths = Vec::from_iter((0..40).map(|step| (step % 3 * 70, 64 * step)));
                for &(header_len, len) in &lengths {
                    let header = subject.header(header_len);
                    let message = pattern(len, 0);
                    let expected = reference.seal(&subject.nonce, &header, &message);
                    subject
                        .each_way(&header, |way: Way<'_>| assert!(subject.sealed(way, &message) == expected));
                }
                check(&subject, &Packet::several(&subject, lengths), |index| index % 7 == 0);
            }
        }
    }
}
