//! The modes, each written once for both directions and for any [`World`], in the notation of `docs/spec`.

mod gocb;
mod lae;
mod opp_mro;
mod pae;
mod pomd;

use crate::{
    scheme::{Mode, Scheme},
    world::{Block, Piece, Primitive, World},
};

/// One sealing or opening.
pub struct Job<'a, B> {
    pub scheme: Scheme,
    pub direction: Direction<'a, B>,
    pub nonce: &'a [u8],
    pub aad: &'a [Piece<B>],
    /// M when sealing, and C when opening.
    pub input: &'a [Piece<B>],
}

pub enum Direction<'a, B> {
    Seal,
    /// The two-pass modes decrypt with the tag that they are given.
    Open {
        tag: &'a B,
    },
}

pub struct Output<B> {
    /// C when sealing, and M when opening.
    pub text: Vec<Piece<B>>,
    /// T. An opening succeeds if it was given this one.
    pub tag: B,
}

pub fn run<W: World>(world: &mut W, job: &Job<W::Block>) -> Output<W::Block> {
    let Output { mut text, tag } = match job.scheme.mode {
        Mode::Opp(rounds) => opp_mro::opp(world, job, rounds),
        Mode::Mro(rounds) => opp_mro::mro(world, job, rounds),
        Mode::Mrso(rounds) => opp_mro::mrso(world, job, rounds),
        Mode::Ocb2 => pae::ocb2(world, job),
        Mode::Ocb3 => gocb::ocb3(world, job),
        Mode::Gocb1 => gocb::a1(world, job),
        Mode::Gocb2 => gocb::a2(world, job),
        Mode::Pauth(pae) => pae::mac(world, job, pae),
        Mode::Paead1(pae) => pae::paead(world, job, pae, Primitive::Forward),
        Mode::Paead2(pae) => pae::paead(world, job, pae, Primitive::Inverse),
        Mode::Dae(pae) => pae::dae(world, job, pae),
        Mode::PomdSha256 | Mode::PomdSha512 => pomd::pomd(world, job),
        Mode::Lae1 => lae::lae1(world, job),
        Mode::Lae1Mac => lae::mac(world, job),
        Mode::Lae3 => lae::lae3(world, job),
    };
    // Some modes count an empty string as one empty block.
    text.retain(|piece| piece.len > 0);
    Output { text, tag: tag.head(job.scheme.tag_bits()) }
}

impl<B> Job<'_, B> {
    fn is_sealing(&self) -> bool {
        matches!(self.direction, Direction::Seal)
    }

    /// Sorts a step's input and output into plaintext and ciphertext.
    fn plain_and_cipher<T>(&self, input: T, output: T) -> (T, T) {
        if self.is_sealing() { (input, output) } else { (output, input) }
    }

    /// The direction in which to call a permutation that sealing calls in the direction `sealing`.
    fn oriented(&self, sealing: Primitive) -> Primitive {
        if self.is_sealing() { sealing } else { sealing.inverse().expect("a permutation") }
    }
}

/// A string's whole blocks, and its short last one if it has one.
fn whole_and_tail<'a, W: World>(
    world: &W,
    string: &'a Text<W>,
) -> (&'a Text<W>, Option<&'a Piece<W::Block>>) {
    match string.split_last() {
        Some((tail, whole)) if !world.is_whole(tail) => (whole, Some(tail)),
        _ => (string, None),
    }
}

/// X_1 .. X_(m-1), and X_m. An empty string counts as one empty block.
fn front_and_last<'a, W: World>(world: &W, string: &'a Text<W>) -> (&'a Text<W>, Piece<W::Block>) {
    match string.split_last() {
        Some((last, front)) => (front, last.clone()),
        None => (string, Piece { block: world.zero(), len: 0 }),
    }
}

/// The outline of MRO, MRSO and DAE: the tag of M is also the start of its counter.
fn two_passes<W: World>(
    world: &mut W,
    job: &Job<W::Block>,
    mac: impl Fn(&mut W, &Text<W>) -> W::Block,
    stream: impl Fn(&mut W, &W::Block, usize) -> W::Block,
) -> Output<W::Block> {
    let counter_mode = |world: &mut W, tag: &W::Block| -> Vec<_> {
        job.input.iter().enumerate().map(|(index, piece)| piece.xor(&stream(world, tag, index))).collect()
    };
    match job.direction {
        Direction::Seal => {
            let tag = mac(world, job.input).head(job.scheme.tag_bits());
            Output { text: counter_mode(world, &tag), tag }
        }
        Direction::Open { tag } => {
            let text = counter_mode(world, tag);
            Output { tag: mac(world, &text), text }
        }
    }
}

/// A string in pieces.
type Text<W> = [Piece<<W as World>::Block>];

/// |X|, in bytes.
fn byte_len<B>(string: &[Piece<B>]) -> usize {
    string.iter().map(|piece| piece.len).sum::<usize>() / 8
}
