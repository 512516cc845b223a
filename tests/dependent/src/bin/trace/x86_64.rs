//! Decoding and running stretches on x86-64.

use iced_x86::{
    ConditionCode, Decoder, Encoder, FlowControl, Instruction, InstructionInfoFactory, Mnemonic, OpAccess,
    OpKind, Register,
};
use std::{arch::naked_asm, mem::offset_of, ptr, slice};

const LONGEST_INSTRUCTION: usize = 15;

pub struct Stretch {
    pub instructions: usize,
    /// Bases, indices, the counts of string instructions, and the masks of loads and stores.
    address_registers: Vec<Register>,
    /// Where the copied instructions end.
    end: u64,
    branch: Option<Instruction>,
    has_copy: bool,
}

impl Stretch {
    /// The stretch at `start` and its code for the address `copy`, or the name of an instruction that is refused.
    ///
    /// # Safety
    /// There is code at `start`.
    pub unsafe fn decode(start: u64, copy: u64) -> Result<(Self, Vec<u8>), String> {
        let mut stretch = Self {
            instructions: 0,
            address_registers: Vec::new(),
            end: start,
            branch: None,
            has_copy: false,
        };
        let mut factory = InstructionInfoFactory::new();
        let mut encoder = Encoder::new(64);
        let mut copied = 0;
        let mut written = Vec::new();
        loop {
            // SAFETY: no branch has come yet, so the code goes on. The decoder reads only this instruction's bytes.
            let bytes = unsafe {
                slice::from_raw_parts(ptr::with_exposed_provenance(stretch.end as usize), LONGEST_INSTRUCTION)
            };
            let instruction = Decoder::with_ip(64, bytes, stretch.end, 0).decode();
            if is_refused(&instruction) {
                return Err(name(&instruction));
            }

            let info = factory.info(&instruction);
            let accesses =
                info.used_memory().iter().filter(|memory| memory.access() != OpAccess::NoMemAccess);
            let count = if instruction.is_string_instruction() { Register::RCX } else { Register::None };
            let needed =
                accesses.flat_map(|memory| [memory.base(), memory.index(), instruction.op_mask(), count]);
            // A prefetch counts as no access.
            let prefetched = [instruction.memory_base(), instruction.memory_index()];
            let needed = needed.chain(
                prefetched.into_iter().filter(|it| it.is_gpr() && name(&instruction).contains("prefetch")),
            );
            let needed =
                Vec::from_iter(needed.filter(|&it| it != Register::None).map(Register::full_register));
            if needed.iter().any(|register| written.contains(register)) {
                break;
            }
            for register in needed {
                if !stretch.address_registers.contains(&register) {
                    stretch.address_registers.push(register);
                }
            }
            stretch.instructions += 1;
            if instruction.flow_control() != FlowControl::Next {
                stretch.branch = Some(instruction);
                break;
            }

            let writes = info
                .used_registers()
                .iter()
                .filter(|used| !matches!(used.access(), OpAccess::Read | OpAccess::CondRead));
            // Pushes and pops move the stack by a constant.
            let is_constant =
                |register| register == Register::RSP && instruction.stack_pointer_increment() != 0;
            written.extend(writes.map(|used| used.register().full_register()).filter(|&it| !is_constant(it)));
            copied += encoder.encode(&instruction, copy + copied).unwrap() as u64;
            stretch.end = instruction.next_ip();
        }
        stretch.has_copy = copied > 0;

        /// `jmp [rip]`, which takes its target from the next eight bytes.
        const JUMP: [u8; 6] = [0xff, 0x25, 0, 0, 0, 0];
        Ok((
            stretch,
            [&encoder.take_buffer()[..], &JUMP, &(leave as *const () as u64).to_le_bytes()].concat(),
        ))
    }
}

fn name(instruction: &Instruction) -> String {
    format!("{:?}", instruction.mnemonic()).to_lowercase()
}

/// Instructions whose time or addresses depend on what the trace does not see.
fn is_refused(instruction: &Instruction) -> bool {
    use Mnemonic::*;
    let has_memory = instruction.op_kinds().any(|kind| kind == OpKind::Memory);
    match instruction.mnemonic() {
        INVALID | Syscall => true,
        _ if ["div", "sqrt"].iter().any(|part| name(instruction).contains(part)) => true,
        Maskmovdqu | Vmaskmovdqu | Vmaskmovps | Vmaskmovpd | Vpmaskmovd | Vpmaskmovq => true,
        Bt | Btc | Btr | Bts => has_memory && instruction.op1_kind() == OpKind::Register,
        // These stop where the bytes say.
        Cmpsb | Cmpsw | Cmpsd | Cmpsq | Scasb | Scasw | Scasd | Scasq => true,
        // Gathers and scatters.
        _ => instruction.is_vsib(),
    }
}

/// The traced call's registers.
#[repr(C, align(64))]
struct Registers {
    /// As XSAVE lays them out.
    vectors: [u64; 512],
    general: [u64; 16],
    flags: u64,
    next_copy: u64,
    tracers_stack: u64,
}

/// A static, since the way out of a copy has no register to spare for its address.
static mut REGISTERS: Registers =
    Registers { vectors: [0; _], general: [0; _], flags: 0, next_copy: 0, tracers_stack: 0 };

/// The state of SSE, of AVX, and the three parts of AVX-512's.
const VECTOR_STATE: u32 = 0b1110_0110;
/// The words of `vectors` that hold MXCSR and the first mask register.
const MXCSR: usize = 3;
const K0: usize = 136;

/// Only one may exist at a time.
pub struct Machine(*mut Registers);

impl Machine {
    /// At the first instruction of a function with one `argument`, which will return to `end`.
    pub fn calling(argument: u64, stack_top: u64, end: u64) -> Self {
        const ALL_EXCEPTIONS_MASKED: u64 = 0x1f80;
        let mut machine = Self(&raw mut REGISTERS);
        let registers = machine.registers();
        *registers = Registers { vectors: [0; _], general: [0; _], flags: 0, ..*registers };
        registers.vectors[MXCSR] = ALL_EXCEPTIONS_MASKED;
        registers.general[Register::RDI.number()] = argument;
        registers.general[Register::RSP.number()] = stack_top;
        machine.push(end);
        machine
    }

    /// x86 sees its own writes to code.
    pub fn announce_code(_: &[u8]) {}

    pub fn address_registers(&mut self, stretch: &Stretch, mut note: impl FnMut(u64)) {
        for &register in &stretch.address_registers {
            note(self.value(register));
        }
    }

    /// Runs a stretch, and returns the start of the next.
    ///
    /// # Safety
    /// The traced call has reached `stretch`, whose code is at `copy`.
    pub unsafe fn run(&mut self, stretch: &Stretch, copy: u64) -> u64 {
        if stretch.has_copy {
            self.registers().next_copy = copy;
            // SAFETY: the copy does what the call would, and then jumps to `leave`.
            unsafe { enter() };
        }
        let Some(branch) = &stretch.branch else { return stretch.end };
        match branch.flow_control() {
            FlowControl::ConditionalBranch if !self.holds(branch.condition_code()) => branch.next_ip(),
            FlowControl::Call | FlowControl::IndirectCall => {
                let target = self.target(branch);
                self.push(branch.next_ip());
                target
            }
            FlowControl::Return => self.pop(),
            _ => self.target(branch),
        }
    }

    fn registers(&mut self) -> &mut Registers {
        // SAFETY: there is one machine, and no copy runs while it is borrowed.
        unsafe { &mut *self.0 }
    }

    fn value(&mut self, register: Register) -> u64 {
        match register {
            _ if register.is_k() => self.registers().vectors[K0 + register.number()],
            _ if register.is_gpr64() => self.registers().general[register.number()],
            _ if register.is_segment_register() && register != Register::FS => 0,
            _ => panic!("{register:?} forms an address"),
        }
    }

    fn target(&mut self, branch: &Instruction) -> u64 {
        match branch.op0_kind() {
            OpKind::NearBranch64 => branch.near_branch64(),
            OpKind::Register => self.value(branch.op0_register()),
            _ => {
                let address =
                    branch.virtual_address(0, 0, |register, _, _| Some(self.value(register))).unwrap();
                // SAFETY: the call itself would read its target there.
                unsafe { ptr::with_exposed_provenance::<u64>(address as usize).read_unaligned() }
            }
        }
    }

    fn push(&mut self, word: u64) {
        let stack = &mut self.registers().general[Register::RSP.number()];
        *stack -= 8;
        // SAFETY: it is the traced call's stack.
        unsafe { ptr::with_exposed_provenance_mut::<u64>(*stack as usize).write(word) }
    }

    fn pop(&mut self) -> u64 {
        let stack = &mut self.registers().general[Register::RSP.number()];
        *stack += 8;
        // SAFETY: it is the traced call's stack.
        unsafe { ptr::with_exposed_provenance::<u64>(*stack as usize - 8).read() }
    }

    fn holds(&mut self, condition: ConditionCode) -> bool {
        let flags = self.registers().flags;
        let [carry, parity, zero, sign, overflow] = [0, 2, 6, 7, 11].map(|bit| flags >> bit & 1 == 1);
        let less = sign != overflow;
        // As in the encoding, each condition is followed by its opposite.
        let index = condition as usize - ConditionCode::o as usize;
        [overflow, carry, zero, carry || zero, sign, parity, less, less || zero][index / 2]
            == index.is_multiple_of(2)
    }
}

/// Assembles `lines`, in which `general` is the place of the first general register.
macro_rules! switch {
    ($($line:expr),+ $(,)?) => {
        naked_asm!(
            $($line,)+
            "/* {next_copy} */",
            registers = sym REGISTERS,
            state = const VECTOR_STATE,
            general = const offset_of!(Registers, general),
            flags = const offset_of!(Registers, flags),
            next_copy = const offset_of!(Registers, next_copy),
            tracers_stack = const offset_of!(Registers, tracers_stack),
        )
    };
}

/// Loads the traced call's registers, and jumps to the next copy. It returns through [`leave`].
#[unsafe(naked)]
unsafe extern "sysv64" fn enter() {
    switch!(
        ".irp r, rbx, rbp, r12, r13, r14, r15",
        "push \\r",
        ".endr",
        "mov [rip + {registers} + {tracers_stack}], rsp",
        "mov eax, {state}",
        "xor edx, edx",
        "xrstor [rip + {registers}]",
        "push qword ptr [rip + {registers} + {flags}]",
        "popfq",
        "lea r15, [rip + {registers} + {general}]",
        ".irp r, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14",
        "mov \\r, [r15]",
        "lea r15, [r15 + 8]",
        ".endr",
        "mov r15, [r15]",
        "jmp [rip + {registers} + {next_copy}]",
    )
}

#[unsafe(naked)]
unsafe extern "sysv64" fn leave() {
    switch!(
        "mov [rip + {registers} + {general} + 15 * 8], r15",
        "lea r15, [rip + {registers} + {general}]",
        ".irp r, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14",
        "mov [r15], \\r",
        "lea r15, [r15 + 8]",
        ".endr",
        "mov rsp, [rip + {registers} + {tracers_stack}]",
        "pushfq",
        "pop qword ptr [rip + {registers} + {flags}]",
        "mov eax, {state}",
        "xor edx, edx",
        "xsave [rip + {registers}]",
        ".irp r, r15, r14, r13, r12, rbp, rbx",
        "pop \\r",
        ".endr",
        "ret",
    )
}
