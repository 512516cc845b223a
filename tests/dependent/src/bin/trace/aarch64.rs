//! Decoding and running stretches on aarch64. The encodings are those of Arm's reference manual, section C4.1.

use std::{arch::naked_asm, mem::offset_of, ptr};

#[derive(Clone, Copy)]
struct Instruction(u32);

/// In an address it is the stack pointer, and elsewhere mostly zero.
const SP: usize = 31;
const LINK: usize = 30;

impl Instruction {
    /// Whether it has the `pattern`'s bits wherever `mask` has one.
    fn is(self, mask: u32, pattern: u32) -> bool {
        self.0 & mask == pattern
    }

    fn field(self, lowest: u32, bits: u32) -> u64 {
        u64::from(self.0 >> lowest) & ((1 << bits) - 1)
    }

    fn signed(self, lowest: u32, bits: u32) -> i64 {
        ((self.field(lowest, bits) << (64 - bits)) as i64) >> (64 - bits)
    }

    fn register(self, lowest: u32) -> usize {
        self.field(lowest, 5) as usize
    }

    fn is_load_or_store(self) -> bool {
        self.is(0x0a00_0000, 0x0800_0000)
    }

    /// `adr` and `adrp`.
    fn is_relative_address(self) -> bool {
        self.is(0x1f00_0000, 0x1000_0000)
    }

    /// The branches share their group with the system instructions, which can be copied.
    fn is_branch(self) -> bool {
        self.is(0x1c00_0000, 0x1400_0000) && !self.is(0xff00_0000, 0xd500_0000)
    }

    /// A bit for each register that forms its address.
    fn address_registers(self) -> u32 {
        let is_indexed = self.is(0x3b20_0c00, 0x3820_0800);
        let is_zeroing_of_a_line = self.is(0xffff_ffe0, 0xd50b_7420);
        match () {
            _ if is_indexed => 1 << self.register(5) | 1 << self.register(16),
            _ if self.is_load_or_store() => 1 << self.register(5),
            _ if is_zeroing_of_a_line => 1 << self.register(0),
            _ => 0,
        }
    }

    /// A bit for each register that it may change. Too many only end a stretch early.
    fn written_registers(self) -> u32 {
        let has_plain_offset = self.is(0x3b00_0000, 0x3900_0000) || self.is(0x3b80_0000, 0x2900_0000);
        let is_of_vectors = self.field(26, 1) == 1;
        match () {
            _ if !self.is_load_or_store() => 1 << self.register(0),
            _ if has_plain_offset && is_of_vectors => 0,
            _ if has_plain_offset => 1 << self.register(0) | 1 << self.register(10),
            _ => [0, 5, 10, 16].iter().fold(0, |bits, &lowest| bits | 1 << self.register(lowest)),
        }
    }

    /// Instructions whose time or addresses depend on what the trace does not see, and those that it cannot copy.
    fn refusal(self) -> Option<&'static str> {
        let refused = [
            (0x7fe0_f800, 0x1ac0_0800, "division"),
            (0x1e00_0000, 0x0400_0000, "SVE"),
            (0xff00_0000, 0xd400_0000, "an exception"),
            (0x3b00_0000, 0x1800_0000, "a literal load"),
        ];
        refused.into_iter().find(|&(mask, pattern, _)| self.is(mask, pattern)).map(|(.., name)| name)
    }
}

pub struct Stretch {
    pub instructions: usize,
    address_registers: u32,
    /// Where the copied instructions end.
    end: u64,
    /// A branch, or another instruction that depends on its own address.
    interpreted: Option<Instruction>,
    has_copy: bool,
}

impl Stretch {
    /// The stretch at `start` and its code, or the name of an instruction that is refused.
    ///
    /// # Safety
    /// There is code at `start`.
    pub unsafe fn decode(start: u64, _copy: u64) -> Result<(Self, Vec<u8>), String> {
        /// `ldp x16, x17, [x16, 16 * 8]`: the two registers that `enter` needed.
        const PROLOGUE: [u32; 1] = [0xa948_4610];
        /// `stp x16, x17, [sp, -16]!`, `ldr x16, . + 8` and `br x16`, whose target follows.
        const EPILOGUE: [u32; 3] = [0xa9bf_47f0, 0x5800_0050, 0xd61f_0200];

        let mut stretch =
            Self { instructions: 0, address_registers: 0, end: start, interpreted: None, has_copy: false };
        let mut code = PROLOGUE.to_vec();
        let mut written = 0;
        loop {
            // SAFETY: no branch has come yet, so the code goes on.
            let instruction =
                Instruction(unsafe { ptr::with_exposed_provenance::<u32>(stretch.end as usize).read() });
            if let Some(name) = instruction.refusal() {
                return Err(name.into());
            }
            if instruction.address_registers() & written != 0 {
                break;
            }
            stretch.address_registers |= instruction.address_registers();
            stretch.instructions += 1;
            if instruction.is_branch() || instruction.is_relative_address() {
                stretch.interpreted = Some(instruction);
                break;
            }
            written |= instruction.written_registers();
            code.push(instruction.0);
            stretch.end += 4;
        }
        stretch.has_copy = stretch.end > start;
        let code = code.into_iter().chain(EPILOGUE).flat_map(u32::to_le_bytes);
        Ok((stretch, code.chain((leave as *const () as u64).to_le_bytes()).collect()))
    }
}

/// The traced call's registers.
#[repr(C)]
struct Registers {
    general: [u64; 32],
    vectors: [u128; 32],
    flags: u64,
    tracers_stack: u64,
}

static mut REGISTERS: Registers = Registers { general: [0; _], vectors: [0; _], flags: 0, tracers_stack: 0 };

/// Only one may exist at a time.
pub struct Machine(*mut Registers);

impl Machine {
    /// At the first instruction of a function with one `argument`, which will return to `end`.
    pub fn calling(argument: u64, stack_top: u64, end: u64) -> Self {
        let mut machine = Self(&raw mut REGISTERS);
        let general = &mut machine.registers().general;
        *general = [0; _];
        [general[0], general[LINK], general[SP]] = [argument, end, stack_top];
        machine
    }

    /// The instruction cache does not see writes.
    pub fn announce_code(code: &[u8]) {
        unsafe extern "C" {
            fn __clear_cache(start: *const u8, end: *const u8);
        }
        // SAFETY: the range is mapped.
        unsafe { __clear_cache(code.as_ptr_range().start, code.as_ptr_range().end) }
    }

    pub fn address_registers(&mut self, stretch: &Stretch, mut note: impl FnMut(u64)) {
        let mut rest = stretch.address_registers;
        while rest != 0 {
            note(self.registers().general[rest.trailing_zeros() as usize]);
            rest &= rest - 1;
        }
    }

    /// Runs a stretch, and returns the start of the next.
    ///
    /// # Safety
    /// The traced call has reached `stretch`, whose code is at `copy`.
    pub unsafe fn run(&mut self, stretch: &Stretch, copy: u64) -> u64 {
        if stretch.has_copy {
            // SAFETY: the copy does what the call would, and then jumps to `leave`.
            unsafe { enter(copy) };
        }
        stretch.interpreted.map_or(stretch.end, |instruction| self.interpret(instruction, stretch.end))
    }

    fn registers(&mut self) -> &mut Registers {
        // SAFETY: there is one machine, and no copy runs while it is borrowed.
        unsafe { &mut *self.0 }
    }

    fn interpret(&mut self, instruction: Instruction, place: u64) -> u64 {
        let Registers { general, flags, .. } = self.registers();
        let next = place + 4;
        let by = |lowest, bits| place.wrapping_add_signed(4 * instruction.signed(lowest, bits));
        let is_set = |bit| instruction.field(bit, 1) == 1;
        let tested = if instruction.register(0) == SP { 0 } else { general[instruction.register(0)] };

        let (target, is_taken, is_call) = if instruction.is_relative_address() {
            let offset = instruction.signed(5, 19) << 2 | instruction.field(29, 2) as i64;
            let page_bits = if is_set(31) { 12 } else { 0 };
            general[instruction.register(0)] = (place >> page_bits).wrapping_add_signed(offset) << page_bits;
            (next, false, false)
        } else if instruction.is(0x7c00_0000, 0x1400_0000) {
            // `b` and `bl`.
            (by(0, 26), true, is_set(31))
        } else if instruction.is(0xff00_0000, 0x5400_0000) {
            // `b.cond`.
            (by(5, 19), holds(instruction.field(0, 4) as usize, *flags), false)
        } else if instruction.is(0x7e00_0000, 0x3400_0000) {
            // `cbz` and `cbnz`.
            let tested = if is_set(31) { tested } else { tested & u64::from(u32::MAX) };
            (by(5, 19), (tested != 0) == is_set(24), false)
        } else if instruction.is(0x7e00_0000, 0x3600_0000) {
            // `tbz` and `tbnz`.
            let bit = instruction.field(31, 1) << 5 | instruction.field(19, 5);
            (by(5, 14), (tested >> bit & 1 == 1) == is_set(24), false)
        } else {
            // `br`, `blr` and `ret`.
            assert!(instruction.is(0xff9f_fc1f, 0xd61f_0000), "{:#x} is an unknown branch", instruction.0);
            (general[instruction.register(5)], true, is_set(21))
        };
        if is_call {
            general[LINK] = next;
        }
        if is_taken { target } else { next }
    }
}

/// Each condition is followed by its opposite.
fn holds(condition: usize, flags: u64) -> bool {
    let [negative, zero, carry, overflow] = [31, 30, 29, 28].map(|bit| flags >> bit & 1 == 1);
    let at_least = negative == overflow;
    let conditions = [zero, carry, negative, overflow, carry && !zero, at_least, at_least && !zero, true];
    conditions[condition / 2] == condition.is_multiple_of(2)
}

/// `operation` on each of the registers `numbers`, whose places of `size` bytes start at `base`.
macro_rules! each {
    ($operation:literal $size:literal, $base:literal, $numbers:literal) => {
        concat!(".irp n, ", $numbers, "\n", $operation, "\\n, [", $base, " + ", $size, " * \\n]\n.endr")
    };
}

/// `operation` on all of the traced call's registers but x16 and x17, with the first pointing to them.
macro_rules! all {
    ($general:literal, $vector:literal) => {
        concat!(
            each!($general 8, "x16, 0", "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,18,19,20,21,22,23,24,25,26,27,28,29,30"),
            "\n",
            each!($vector 16, "x16, {vectors}", "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"),
        )
    };
}

/// `operation` on the registers that a callee must keep, each at the place of its number on the stack.
macro_rules! kept {
    ($general:literal, $vector:literal) => {
        concat!(
            each!($general 8, "sp, 0", "18,19,20,21,22,23,24,25,26,27,28,29,30"),
            "\n",
            each!($vector 8, "sp, 0", "8,9,10,11,12,13,14,15"),
        )
    };
}

macro_rules! switch {
    ($($line:expr),+ $(,)?) => {
        naked_asm!(
            "adrp x16, {registers}",
            "add x16, x16, :lo12:{registers}",
            $($line,)+
            registers = sym REGISTERS,
            vectors = const offset_of!(Registers, vectors),
            flags = const offset_of!(Registers, flags),
            tracers_stack = const offset_of!(Registers, tracers_stack),
        )
    };
}

/// Loads the traced call's registers, and jumps to `copy`. It returns through [`leave`].
#[unsafe(naked)]
unsafe extern "C" fn enter(copy: u64) {
    switch!(
        "sub sp, sp, 32 * 8",
        kept!("str x", "str d"),
        "mov x17, sp",
        "str x17, [x16, {tracers_stack}]",
        "ldr x17, [x16, {flags}]",
        "msr nzcv, x17",
        "ldr x17, [x16, 31 * 8]",
        "mov sp, x17",
        "mov x17, x0",
        all!("ldr x", "ldr q"),
        "br x17",
    )
}

#[unsafe(naked)]
unsafe extern "C" fn leave() {
    switch!(
        all!("str x", "str q"),
        "ldp x0, x1, [sp], 16",
        "stp x0, x1, [x16, 16 * 8]",
        "mov x0, sp",
        "str x0, [x16, 31 * 8]",
        "mrs x0, nzcv",
        "str x0, [x16, {flags}]",
        "ldr x0, [x16, {tracers_stack}]",
        "mov sp, x0",
        kept!("ldr x", "ldr d"),
        "add sp, sp, 32 * 8",
        "ret",
    )
}
