//! The papers' headline results, measured again, against the strongest peer of each kind.

use crate::{
    omd,
    peers::{implementations_of, named},
};
use cpu::Tier;
use masked_aead::{
    gocb::{Aes128Gocb1, Aes128Gocb2, Aes128Ocb3},
    pae::{Aes128VectorPauth, Mac},
};
use masked_aead_bench::{
    job::{Job, job, keyed},
    race::{Figure, Race},
    subjects::{Operation, random_read},
    table::{Cell, Table, figure},
    timing::race_for,
};
use std::{env, hint::black_box, process::Command};

const LONG: usize = 16384;
const WITH_EQUAL_HEADER: Operation = Operation::Seal { len: LONG, header_len: LONG };

struct Claims<'a> {
    race: &'a mut Race,
    table: Table,
}

impl Claims<'_> {
    /// How many times as fast one job is as another.
    fn jobs(&mut self, claim: &str, paper: &str, [first, second]: [Job; 2]) {
        let ratio = self.race.nanoseconds(second) / self.race.nanoseconds(first);
        self.table.row(claim, [Cell::from(paper), ratio.into(), "".into()]);
    }

    /// The same for two of our schemes, sealing.
    fn ours(&mut self, claim: &str, paper: &str, schemes: [&str; 2], len: usize) {
        self.jobs(claim, paper, schemes.map(|name| named(name).job(Operation::seal(len))));
    }

    /// The same against the fastest library that has an algorithm, which it names.
    fn against(&mut self, claim: &str, paper: &str, [scheme, algorithm]: [&str; 2], len: usize) {
        let mut peers: Vec<(&str, Figure)> = Vec::new();
        for peer in implementations_of(algorithm) {
            peers.extend(
                (peer.try_job)(Operation::seal(len)).map(|job| (peer.family, self.race.nanoseconds(job))),
            );
        }
        let fastest = peers.iter().map(|(_, time)| time.clone()).reduce(|a, b| a.with(b, f64::min));
        let ratio =
            fastest.expect("aws-lc has it") / self.race.nanoseconds(named(scheme).job(Operation::seal(len)));
        let library = Cell::new(move |results| {
            let fastest = peers.iter().min_by(|a, b| results.value(&a.1).total_cmp(&results.value(&b.1)));
            fastest.expect("aws-lc has it").0.to_owned()
        });
        self.table.row(claim, [Cell::from(paper), ratio.into(), library]);
    }
}

pub fn table(race: &mut Race) -> Table {
    let table = Table::new("The papers' claims", "times as fast", ["in the paper", "here", "strongest peer"]);
    let mut claims = Claims { race, table };

    claims.against("OPP4 against AES-128-GCM, 16 KiB", "1.87", ["Opp4", "AES-128-GCM"], LONG);
    claims.against("OPP4 against AES-256-GCM, 16 KiB", "1.87", ["Opp4", "AES-256-GCM"], LONG);
    claims.against("OPP4 against ChaCha20-Poly1305, 16 KiB", "3.80", ["Opp4", "ChaCha20-Poly1305"], LONG);
    claims.ours("OPP4 against our AES-128-OCB3, 16 KiB", "1.25", ["Opp4", "Aes128Ocb3"], LONG);
    claims.against("MRO4 against AES-128-GCM-SIV, 16 KiB", "1.10", ["Mro4", "AES-128-GCM-SIV"], LONG);
    claims.against("MRO4 against AES-256-GCM-SIV, 16 KiB", "1.10", ["Mro4", "AES-256-GCM-SIV"], LONG);

    claims.ours("PAE1 against OCB3, 2 KiB", "0.85", ["Aes128Paead1", "Aes128Ocb3"], 2048);
    for (field, paper) in [("Type1", "0.79"), ("Type2", "0.87"), ("Type3", "0.87"), ("Type4", "0.83")] {
        let schemes = [&*format!("Aes128Paead1/{field}"), "Aes128Paead1"];
        claims.ours(&format!("PAE1 over {field} against Type0, 4 KiB"), paper, schemes, 4096);
    }
    for (count, paper) in [(2, "0.93"), (8, "0.52")] {
        claims.jobs(
            &format!("PAuth on 512 B in {count} strings against in one"),
            paper,
            [count, 1].map(vector_pauth),
        );
    }

    for (masks, scheme, paper) in [("A1", "Aes128Gocb1", "0.88"), ("A2", "Aes128Gocb2", "0.84")] {
        claims.ours(&format!("GOCB {masks} against OCB3, 4 KiB"), paper, [scheme, "Aes128Ocb3"], 4096);
    }
    let reads: [fn(u64) -> Job; 2] = [random_read::<Aes128Gocb1, 16>, random_read::<Aes128Gocb2, 16>];
    for ((masks, paper), read) in [("A1", "1.26"), ("A2", "1.19")].into_iter().zip(reads) {
        let jobs = || [read(1 << 20), random_read::<Aes128Ocb3, 16>(1 << 20)];
        claims.jobs(&format!("GOCB {masks}'s random reads against OCB3's, in 1 MiB"), paper, jobs());
        let claim = format!("GOCB {masks}'s likewise, {}", portable_aes());
        claims.jobs(&claim, "over 1", Tier::Portable.limit(jobs));
    }

    for (hash, name) in [("SHA-256", "PomdSha256"), ("SHA-512", "PomdSha512")] {
        let jobs = [WITH_EQUAL_HEADER, Operation::seal(LONG)].map(|operation| named(name).job(operation));
        claims.jobs(&format!("p-OMD {hash} with 16 KiB of associated data against none"), "about 1", jobs);
    }
    // On the portable back end, p-OMD calls the same compression function as the baseline does.
    let pomd = Tier::Portable.limit(|| named("PomdSha256").job(WITH_EQUAL_HEADER));
    let plain = omd::over_sha256(WITH_EQUAL_HEADER).expect("it seals");
    claims.jobs("p-OMD SHA-256 against plain OMD, 16 KiB of each", "over 1", [pomd, plain]);

    claims.against("LAE2 against AES-256-GCM with AES-NI, 1500 B", "", ["Lae2", "AES-256-GCM"], 1500);
    for (scheme, len, paper) in
        [("Lae2", 40, "0.81"), ("Lae2", 1500, "1.15"), ("Lae1", 1500, "about 0.5"), ("Lae3", 1500, "0.74")]
    {
        if let Some(ratio) = lae_without_aes_ni(scheme, len) {
            let claim = format!("{} against AES-256-GCM without AES-NI, {len} B", scheme.to_uppercase());
            claims.table.row(&claim, [paper, &ratio, "aws-lc-rs"]);
        }
    }
    claims.table
}

/// Our portable back end has no carry-less product. But the `aes` crate uses AES instructions unless it is built not to.
fn portable_aes() -> &'static str {
    if cfg!(aes_backend = "soft") { "without AES instructions" } else { "with no carry-less product" }
}

fn vector_pauth(count: usize) -> Job {
    static INPUT: [u8; 512] = [0x5a; 512];
    let mut mac = keyed::<Aes128VectorPauth>();
    job(move || {
        black_box(&INPUT).chunks(INPUT.len() / count).for_each(|string| mac.push(string).unwrap());
        mac.finalize_reset()
    })
}

/// aws-lc reads its mask of CPU features once, so that race needs a process of its own.
fn lae_without_aes_ni(scheme: &str, len: usize) -> Option<String> {
    const WITHOUT_AES_NI: &str = "~0x200000000000000";
    cfg!(target_arch = "x86_64").then(|| {
        let mut child = Command::new(env::current_exe().expect("this program has a path"));
        child.args(["lae-baseline", scheme, &len.to_string()]).env("OPENSSL_ia32cap", WITHOUT_AES_NI);
        let output = child.output().expect("it can run again");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    })
}

/// What that process prints.
pub fn lae_baseline(scheme: &str, len: usize) -> String {
    let times =
        race_for(&mut [scheme, "AES-256-GCM"].map(|name| named(name).job(Operation::seal(len))), 5000, 2e5);
    figure(times[1] / times[0])
}
