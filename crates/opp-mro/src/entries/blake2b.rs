//! BLAKE2b's entries: every way from its public types into compiled code.
//!
//! None is generic, since the round count is a value in the [`Key`]. So they are compiled here, once, with this crate's
//! optimisation level and not the user's. Each makes the one choice, between `wide/` and `plain/`.

#[cfg(vectors)]
use crate::wide::{
    self,
    calls::{packets_at_once, room_for_batch, room_for_one},
    hash::ShortBlock,
    rows::Blocks,
};
use crate::{
    blake2b::BLOCK_LEN,
    entries::{Encryption, Entries, OppEntries, Scheme},
    key::{Key, Tag},
    plain::{self, blocks::Lengths, mem::RunOf},
};
use cpu::{Backend, Depth, HasDepth};
use masking::Lfsr1024x64;
use mode::{Buf, Direction, Job};

/// Evaluates `wide` in a kernel, with `lanes` bound to the back end's token and the constant `N` to its number of
/// lanes. The portable back end evaluates `plain`.
macro_rules! wide_or_plain {
    ($backend:expr, wide: |$lanes:ident, $n:ident| $wide:expr, plain: $plain:expr $(,)?) => {
        match $backend {
            #[cfg(x86_vectors)]
            Backend::Avx512($lanes) => wide_or_plain!(@enter $lanes, $n = 16, $wide),
            #[cfg(x86_vectors)]
            Backend::Avx2($lanes) => wide_or_plain!(@enter $lanes, $n = 4, $wide),
            #[cfg(arm_vectors)]
            Backend::Neon($lanes) => wide_or_plain!(@enter $lanes, $n = 2, $wide),
            _ => cpu::enter!(cpu::Portable, $plain),
        }
    };
    (@enter $lanes:ident, $n:ident = $count:literal, $wide:expr) => {{
        const $n: usize = $count;
        cpu::enter!($lanes, $wide)
    }};
}

#[inline(always)]
fn blocks_in(len: usize) -> usize {
    len.div_ceil(BLOCK_LEN)
}

impl Key {
    /// The widest back end has four times the queue of any other.
    #[inline]
    fn has_sixteen_lanes(&self) -> bool {
        #[cfg(x86_vectors)]
        return matches!(self.backend, Backend::Avx512(_));
        #[cfg(not(x86_vectors))]
        false
    }

    /// The rest of MRSEnc or MRSDec, for the last packet of a batch.
    #[cfg(vectors)]
    #[inline(never)]
    pub fn finish_duplex(
        &self,
        direction: Direction,
        sponge: &mut [u8; BLOCK_LEN],
        buffer: &mut Buf<'_, '_>,
    ) {
        wide_or_plain!(self.chain_backend(),
            wide: |lanes, N| wide::sponge::duplex::<_, N>(lanes, self.p, direction, lanes.read(sponge, 0), buffer.reborrow()),
            plain: plain::mrs::duplex(self, direction, sponge, buffer.reborrow()),
        )
    }

    /// A sponge's message on a wide back end. Each step waits for the last anyway, so it goes through the stages.
    fn sponge_in_stages(&self, encryption: Encryption, direction: Direction, job: &mut Job<'_>) -> Tag {
        let start = self.mrs_start(job.nonce);
        let stream = |tag: &[u8], buffer: &mut Buf<'_, '_>| match encryption {
            Encryption::Duplex => self.mrs_duplex(direction, tag, buffer),
            Encryption::Counter => self.mrso_counter(&start, tag, buffer),
        };
        let authenticate = |header: &[u8], message: &[u8]| {
            let mut sponge = start;
            self.mrs_absorb(&mut sponge, header);
            self.mrs_absorb(&mut sponge, message);
            self.mrs_tag(&mut sponge, Lengths::of(header, message))
        };
        match direction {
            Direction::Seal => {
                let tag = authenticate(job.header, job.buffer.get_in());
                stream(&tag, &mut job.buffer);
                tag
            }
            Direction::Open => {
                stream(job.received_tag, &mut job.buffer);
                authenticate(job.header, job.buffer.get_out())
            }
        }
    }
}

/// Masks are as good as the key here, since P has an inverse.
impl HasDepth for Key {
    #[inline]
    fn depth(&self) -> Depth {
        if self.has_sixteen_lanes() { Depth::Deep } else { Depth::Medium }
    }
}

impl Entries for Key {
    #[inline]
    fn gains_from_batch(&self) -> bool {
        !matches!(self.backend, Backend::Portable)
    }

    #[inline(never)]
    #[cfg_attr(not(vectors), allow(unused_variables))]
    fn batch(&self, scheme: Scheme, direction: Direction, jobs: &mut [Job<'_>], tags: &mut [Tag]) {
        wide_or_plain!(self.backend,
            wide: |lanes, N| {
                wide::batch::<_, N, { packets_at_once(N) }, { room_for_batch(N) }>(lanes, self, scheme, direction, jobs, tags)
            },
            plain: unreachable!("it gains nothing from a batch"),
        )
    }

    #[inline]
    fn depth_of_batch(&self) -> Depth {
        Depth::Deepest
    }

    #[inline(never)]
    fn first_mask(&self, nonce: &[u8]) -> Lfsr1024x64 {
        wide_or_plain!(self.chain_backend(),
            wide: |lanes, N| wide::seeds::first_mask::<_, N>(lanes, self, nonce).mask(),
            plain: plain::mem::first_mask(self, nonce),
        )
    }

    #[inline(never)]
    fn mro_whole(&self, direction: Direction, job: &mut Job<'_>) -> Tag {
        wide_or_plain!(self.backend_for(blocks_in(job.header.len()) + blocks_in(job.buffer.len())),
            wide: |lanes, N| {
                let (jobs, mut tags) = (core::slice::from_mut(job), [Tag::default()]);
                wide::mro::each_job::<_, N, 1, { room_for_one(N) }>(lanes, self, direction, jobs, &mut tags);
                tags[0]
            },
            plain: plain::mro::whole(self, direction, job),
        )
    }

    #[inline(never)]
    fn mro_absorb(&self, run: &mut RunOf<Self>, string: &[u8]) {
        wide_or_plain!(self.backend_for(blocks_in(string.len())),
            wide: |lanes, N| wide::hash::add_to_run::<_, N>(lanes, self.p, run, string, ShortBlock::SameMask),
            plain: plain::mro::absorb(self, run, string),
        )
    }

    #[inline(never)]
    fn mro_tag(&self, first_mask: &Lfsr1024x64, sum: &Self::Block, lengths: Lengths) -> Tag {
        wide_or_plain!(self.chain_backend(),
            wide: |lanes, N| {
                wide::mro::tag::<_, N>(lanes, self.p, lanes.rows(first_mask.words()), lanes.read(sum, 0), lengths)
            },
            plain: plain::mro::abs_lengths(self, first_mask, sum, lengths),
        )
    }

    #[inline(never)]
    fn mro_counter(&self, first_mask: &Lfsr1024x64, tag: &[u8], first: u64, buffer: &mut Buf<'_, '_>) {
        wide_or_plain!(self.backend_for(blocks_in(buffer.len())),
            wide: |lanes, N| {
                let mask = lanes.rows(first_mask.words()).gamma();
                wide::counter::one::<_, N, { room_for_one(N) }>(lanes, self.p, mask, tag, first, buffer.reborrow())
            },
            plain: plain::mro::enc_or_dec(self, &plain::mro::counter_mask(*first_mask), tag, first, buffer.reborrow()),
        )
    }

    #[inline(never)]
    fn mrs_whole(&self, direction: Direction, job: &mut Job<'_>) -> Tag {
        if matches!(self.chain_backend(), Backend::Portable) {
            return cpu::enter!(cpu::Portable, plain::mrs::whole(self, direction, job));
        }
        self.sponge_in_stages(Encryption::Duplex, direction, job)
    }

    #[inline(never)]
    fn mrs_start(&self, nonce: &[u8]) -> Self::Block {
        wide_or_plain!(self.chain_backend(),
            wide: |lanes, N| wide::sponge::start::<_, N>(lanes, self, nonce).bytes(),
            plain: plain::mrs::start(self, nonce),
        )
    }

    #[inline(never)]
    fn mrs_absorb(&self, sponge: &mut Self::Block, string: &[u8]) {
        if string.is_empty() {
            return;
        }
        wide_or_plain!(self.chain_backend(),
            wide: |lanes, N| *sponge = wide::sponge::absorb::<_, N>(lanes, self.p, lanes.read(sponge, 0), string).bytes(),
            plain: plain::mrs::absorb(self, sponge, string),
        )
    }

    #[inline(never)]
    fn mrs_tag(&self, sponge: &mut Self::Block, lengths: Lengths) -> Tag {
        wide_or_plain!(self.chain_backend(),
            wide: |lanes, N| wide::sponge::tag::<_, N>(lanes, self.p, lanes.read(sponge, 0), lengths),
            plain: plain::mrs::abs_lengths(self, sponge, lengths),
        )
    }

    #[inline(never)]
    fn mrs_duplex(&self, direction: Direction, tag: &[u8], buffer: &mut Buf<'_, '_>) {
        wide_or_plain!(self.chain_backend(),
            wide: |lanes, N| wide::sponge::duplex_from_tag::<_, N>(lanes, self, direction, tag, buffer.reborrow()),
            plain: plain::mrs::enc_or_dec(self, direction, tag, buffer.reborrow()),
        )
    }

    #[inline(never)]
    fn mrso_whole(&self, direction: Direction, job: &mut Job<'_>) -> Tag {
        if matches!(self.backend_for(blocks_in(job.buffer.len())), Backend::Portable) {
            return cpu::enter!(cpu::Portable, plain::mrso::whole(self, direction, job));
        }
        self.sponge_in_stages(Encryption::Counter, direction, job)
    }

    #[inline(never)]
    fn mrso_counter(&self, start: &Self::Block, tag: &[u8], buffer: &mut Buf<'_, '_>) {
        wide_or_plain!(self.backend_for(blocks_in(buffer.len())),
            wide: |lanes, N| {
                let mask = wide::sponge::counter_mask(lanes, lanes.read(start, 0));
                wide::counter::one::<_, N, { room_for_one(N) }>(lanes, self.p, mask, tag, 0, buffer.reborrow())
            },
            plain: plain::mro::enc_or_dec(self, &plain::mrso::counter_mask(self, start), tag, 0, buffer.reborrow()),
        )
    }
}

impl OppEntries for Key {
    #[inline(never)]
    fn opp_whole(&self, direction: Direction, job: &mut Job<'_>) -> Tag {
        // When sealing, the tag's call runs beside the blocks', so it counts too.
        let calls = blocks_in(job.header.len())
            + blocks_in(job.buffer.len())
            + usize::from(direction == Direction::Seal);
        wide_or_plain!(self.backend_for(calls),
            wide: |lanes, N| {
                let (jobs, mut tags) = (core::slice::from_mut(job), [Tag::default()]);
                wide::opp::each_job::<_, N, 1, { room_for_one(N) }>(lanes, self, direction, jobs, &mut tags);
                tags[0]
            },
            plain: plain::opp::whole(self, direction, job),
        )
    }

    #[inline(never)]
    fn opp_header(&self, run: &mut RunOf<Self>, header: &[u8]) {
        wide_or_plain!(self.backend_for(blocks_in(header.len())),
            wide: |lanes, N| wide::hash::add_to_run::<_, N>(lanes, self.p, run, header, ShortBlock::BetaOfMask),
            plain: plain::opp::abs_header(self, run, header),
        )
    }

    #[inline(never)]
    fn opp_message(&self, direction: Direction, run: &mut RunOf<Self>, buffer: &mut Buf<'_, '_>) {
        wide_or_plain!(self.backend_for(blocks_in(buffer.len())),
            wide: |lanes, N| {
                wide::opp::add_to_run::<_, N, { room_for_one(N) }>(lanes, self.p, direction, run, buffer.reborrow())
            },
            plain: plain::opp::enc_or_dec(self, direction, run, buffer.reborrow()),
        )
    }

    #[inline(never)]
    fn opp_tag(&self, header: &RunOf<Self>, message: &RunOf<Self>) -> Tag {
        wide_or_plain!(self.chain_backend(),
            wide: |lanes, N| wide::opp::tag::<_, N>(lanes, self.p, header, message),
            plain: plain::opp::abs_checksum(self, header, message),
        )
    }
}
