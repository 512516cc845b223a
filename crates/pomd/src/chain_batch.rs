//! A batch of packets.
//!
//! A message is one chain, so only other packets can fill the lanes. Every unfinished packet prepares its next call,
//! all the calls are made together, and a packet that ends gives its place to another. The last one finishes alone.

use crate::{
    block::{Block, Size},
    chain::{Call, Constants, State},
    header::Header,
};
use arrayvec::ArrayVec;
use mode::{Buf, Direction, GROUP, Job, Secret};

/// A packet that has not ended.
struct Running<'a, S> {
    state: State<'a, S>,
    buffer: Buf<'a, 'a>,
    tag: &'a mut S,
}

/// Seals or opens each of up to [`GROUP`] whole messages, and writes its tag.
///
/// `compress_all` replaces the first `count` chains H by F(H, X), with X from the inputs. `finish_alone` does the rest
/// of one message.
#[inline(always)]
pub fn batch<S: Size>(
    constants: &Constants<S>,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [S],
    compress_all: impl Fn(&mut [S; GROUP], &[S; GROUP], usize),
    finish_alone: impl Fn(&mut State<'_, S>, &mut Buf<'_, '_>) -> S,
) {
    let mut chains = Secret::new([S::ZERO; GROUP]);
    let mut inputs = Secret::new([S::ZERO; GROUP]);

    for (chain, job) in chains.iter_mut().zip(&*jobs) {
        *chain = Block::padded(job.nonce).0;
    }
    compress_all(&mut chains, &inputs, jobs.len());
    let mut packets = ArrayVec::<_, GROUP>::new();
    for ((job, tag), &mask) in jobs.iter_mut().zip(tags).zip(&*chains) {
        let state = State::new(constants, Block(mask), Header::whole(job.header));
        packets.push(Running { state, buffer: job.buffer.reborrow(), tag });
    }

    while packets.len() > 1 {
        for (index, Running { state, buffer, .. }) in packets.iter_mut().enumerate() {
            let Call { tweak, input } =
                if buffer.is_empty() { state.closing_call(constants) } else { state.stream_call(constants) };
            chains[index] = (state.chain ^ tweak).0;
            inputs[index] = input.0;
        }
        compress_all(&mut chains, &inputs, packets.len());
        // Backwards, so that the packet which takes a finished one's place has had its turn.
        for index in (0..packets.len()).rev() {
            let Running { state, buffer, tag } = &mut packets[index];
            state.chain = Block(chains[index]);
            if !buffer.is_empty() {
                state.apply_stream(direction, state.chain, buffer);
            } else if state.is_closed() {
                **tag = chains[index];
                packets.swap_remove(index);
            }
        }
    }
    if let [Running { state, buffer, tag }] = &mut packets[..] {
        **tag = finish_alone(state, buffer);
    }
}
