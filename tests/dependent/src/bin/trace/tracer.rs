//! Runs a call one stretch of instructions at a time, and notes where each starts and which addresses it forms.
//!
//! A stretch has no branch but at its end, and changes no register before forming an address from it. So the registers
//! at its start give all of its addresses. The CPU runs a copy of it, and only the branch is interpreted. That sees
//! what the trap flag would, without a signal for each instruction, which under an emulator takes a millisecond.

use crate::machine::{Machine, Stretch};
use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
    ptr,
};

/// Why a trace fails, and at which instruction.
#[derive(Debug)]
pub struct Fault {
    pub what: String,
    pub place: u64,
}

#[derive(Clone, Copy, PartialEq)]
struct Step {
    start: u64,
    /// A hash of the registers that form its addresses.
    addresses: u64,
}

pub struct Trace {
    steps: Vec<Step>,
    pub instructions: usize,
}

impl Trace {
    pub fn compare(&self, other: &Self) -> Result<(), Fault> {
        // Both end with the same last step, so neither is the start of the other.
        let Some(index) = self.steps.iter().zip(&other.steps).position(|(ours, others)| ours != others)
        else {
            return Ok(());
        };
        Err(if self.steps[index].start == other.steps[index].start {
            Fault { what: "an address depends on a secret".into(), place: self.steps[index].start }
        } else {
            Fault { what: "a branch depends on a secret".into(), place: self.steps[index - 1].start }
        })
    }
}

/// The call returns to here, where no code is.
const END: u64 = 8;
const STACK_WORDS: usize = 1 << 16;

#[derive(Default)]
pub struct Tracer {
    /// By their starts, each with the address of its copy.
    stretches: HashMap<u64, (Stretch, u64), BuildHasherDefault<Mixer>>,
    /// The unused room for copies, by the upper half of the code's address.
    arenas: HashMap<u64, &'static mut [u8]>,
    stack: Vec<u128>,
}

impl Tracer {
    /// The calls to be compared must come from one place, since the closure's own address is part of the trace.
    pub fn trace(&mut self, mut call: &mut dyn FnMut()) -> Result<Trace, Fault> {
        extern "C" fn enter(call: &mut &mut dyn FnMut()) {
            call();
        }

        self.stack.resize(STACK_WORDS, 0);
        let top = self.stack.as_mut_ptr_range().end;
        let mut machine = Machine::calling(
            ptr::from_mut(&mut call).expose_provenance() as u64,
            top.expose_provenance() as u64,
            END,
        );
        let mut trace = Trace { steps: Vec::new(), instructions: 0 };
        let mut start = enter as *const () as u64;
        while start != END {
            let (stretch, copy) = self.stretch_at(start)?;
            let mut addresses = Mixer::default();
            machine.address_registers(stretch, |value| addresses.write_u64(value));
            trace.steps.push(Step { start, addresses: addresses.finish() });
            trace.instructions += stretch.instructions;
            // SAFETY: the machine is in the state in which the call has reached this stretch, and `copy` is its own.
            start = unsafe { machine.run(stretch, *copy) };
        }
        trace.steps.push(Step { start, addresses: 0 });
        Ok(trace)
    }

    pub fn has_reached(&self, function: u64) -> bool {
        self.stretches.contains_key(&function)
    }

    fn stretch_at(&mut self, start: u64) -> Result<&(Stretch, u64), Fault> {
        if !self.stretches.contains_key(&start) {
            let arena = self.arenas.entry(start >> 32).or_insert_with(|| arena_near(start));
            let copy = arena.as_ptr().expose_provenance() as u64;
            // SAFETY: the call is about to run the code at `start`.
            let (stretch, code) = unsafe { Stretch::decode(start, copy) }
                .map_err(|instruction| Fault { what: format!("{instruction} is refused"), place: start })?;
            let room = arena.split_off_mut(..code.len()).expect("the arena is larger than all code");
            room.copy_from_slice(&code);
            Machine::announce_code(room);
            self.stretches.insert(start, (stretch, copy));
        }
        Ok(&self.stretches[&start])
    }
}

/// Executable memory, from which a relative address of 32 bits reaches the data of the code at `place`.
fn arena_near(place: u64) -> &'static mut [u8] {
    const LEN: usize = 64 << 20;
    const DISTANCE: u64 = 1 << 30;

    let hint = ptr::without_provenance_mut(place.saturating_sub(DISTANCE) as usize / LEN * LEN);
    let access = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
    // SAFETY: a new private mapping aliases nothing, and is never removed.
    unsafe {
        let start = libc::mmap(hint, LEN, access, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0);
        assert!(start != libc::MAP_FAILED);
        std::slice::from_raw_parts_mut(start.cast(), LEN)
    }
}

/// A quick hash of words, in which a change of any one word changes the result.
#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only words are hashed");
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
