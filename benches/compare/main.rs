//! x
mod peers;
mod targets;
fn main() {
    let a: Vec<String> = std::env::args().collect();
    println!("{:.2} GHz", masked_aead_bench::timing::gigahertz());
    if a[1] == "targets" {
        for f in &a[2..] {
            println!("{}", targets::table(f));
        }
        return;
    }
    use masked_aead_bench::{subjects::*, table::*, timing::*};
    let sizes: Vec<usize> = a[1].split(',').map(|x| x.parse().unwrap()).collect();
    let tier = std::env::var("TIER").map_or(0, |t| t.parse().unwrap());
    let mut t = Table::new("cycles", "", &sizes);
    for n in &a[2..] {
        for op in [Operation::Seal(0), Operation::Open] {
            let j: Vec<_> = lanes::cpu::Tier::ALL[tier]
                .limit(|| sizes.iter().filter_map(|&l| (peers::named(n).job)(op, l)).collect());
            if !j.is_empty() {
                t.row(&format!("{n} {op:?}"), cycles(j));
            }
        }
    }
    println!("{t}");
}
