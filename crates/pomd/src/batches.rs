//! A batch of packets.
//!
//! A message is one chain, so only other packets can fill the lanes. Every unfinished packet prepares its next call,
//! and all the calls are made together. Those that remain close ranks when one ends, and the last finishes alone.
//!
//! A group's packets start together, so they are always at the same call. [`make_plain_calls`] relies on that.

use crate::{
    block::{PomdBlock, Size},
    chain::{Call, Constants, State, crypt_block},
    header::Header,
};
use arrayvec::ArrayVec;
use cpu::bytes::take;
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
        *chain = PomdBlock::padded(job.nonce).0;
    }
    compress_all(&mut chains, &inputs, jobs.len());
    let mut packets = ArrayVec::<_, GROUP>::new();
    for ((job, tag), &mask) in jobs.iter_mut().zip(tags).zip(&*chains) {
        let state = State::new(constants, PomdBlock(mask), Header::whole(job.header));
        packets.push(Running { state, buffer: job.buffer.reborrow(), tag });
    }

    while packets.len() > 1 {
        if let Some(count) = plain_calls_in_common(&packets) {
            make_plain_calls(
                constants,
                direction,
                &mut packets,
                count,
                [&mut chains, &mut inputs],
                &compress_all,
            );
        }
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
            state.chain = PomdBlock(chains[index]);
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

/// How many plain calls all the packets have ahead, if those are enough to pay for setting the states aside.
#[inline(always)]
fn plain_calls_in_common<S: Size>(packets: &[Running<'_, S>]) -> Option<usize> {
    const FEWEST: usize = 3;
    packets.iter().try_fold(usize::MAX, |common, packet| {
        let count = packet.state.plain_calls_ahead(packet.buffer.len());
        (count >= FEWEST).then_some(common.min(count))
    })
}

/// The next `count` calls of every packet, which are all plain.
///
/// The packets began together, so all are at the same i and their masks move alike. H_i and Y can then stay in the
/// arrays that the compression function works on. That is most of a long packet, at a third of the bookkeeping.
#[inline(always)]
fn make_plain_calls<S: Size>(
    constants: &Constants<S>,
    direction: Direction,
    packets: &mut [Running<'_, S>],
    count: usize,
    [chains, inputs]: [&mut [S; GROUP]; 2],
    compress_all: impl Fn(&mut [S; GROUP], &[S; GROUP], usize),
) {
    for (index, Running { state, .. }) in packets.iter().enumerate() {
        debug_assert_eq!(state.calls, packets[0].state.calls);
        chains[index] = state.chain.0;
        inputs[index] = state.waiting.expect("the message has not ended").0;
    }
    let mut pacer = Secret::new(packets[0].state.pacer());
    for done in 0..count {
        let common_tweak = pacer.stream_call(constants).tweak;
        for (packet, chain) in packets.iter().zip(&mut *chains) {
            *chain = (PomdBlock(*chain) ^ packet.state.mask ^ common_tweak).0;
        }
        compress_all(chains, inputs, packets.len());
        for ((packet, &chain), input) in packets.iter_mut().zip(&*chains).zip(&mut *inputs) {
            let (_, mut rest) = packet.buffer.reborrow().split_at(done * S::LEN);
            *input = crypt_block(direction, PomdBlock(chain), take(&mut rest, S::LEN)).0;
        }
    }
    for (index, Running { state, buffer, .. }) in packets.iter_mut().enumerate() {
        take(buffer, count * S::LEN);
        state.chain = PomdBlock(chains[index]);
        state.waiting = Some(PomdBlock(inputs[index]));
        state.catch_up(&pacer);
    }
}
