//! Stepping and jumping against the vectors.

use masked_aead::masking::*;
use std::iter::successors;
use testkit::reference::vectors::{bytes, primitives};

fn check_lfsr<W: Word + TryFrom<u64>, const N: usize, F: Feedback>(
    _: Lfsr<W, N, F>,
    input: &[u8],
    after_5000: &[u8],
) {
    let values = |state: Lfsr<W, N, F>| state.words().map(Into::<u64>::into);
    let read = |bytes: &[u8]| {
        Lfsr::<W, N, F>::from_words(std::array::from_fn(|index| {
            let word = bytes.chunks(size_of::<W>()).nth(index).unwrap();
            W::try_from(word.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))).ok().unwrap()
        }))
    };
    let start = read(input);
    let masks: Vec<_> = successors(Some(start), |mask| Some(mask.step())).take(5001).collect();
    assert_eq!(values(masks[5000]), values(read(after_5000)));

    let mut words = start.words().to_vec();
    words.resize(5000 + N, W::default());
    Lfsr::<W, N, F>::extend(&mut words);
    for steps in [0, 1, N - 1, N, 8 * input.len() - 1, 8 * input.len(), 5000] {
        assert_eq!(values(start.jump(steps as u64)), values(masks[steps]));
        assert!(words[steps..][..N].iter().map(|&word| word.into()).eq(values(masks[steps])));
    }
    assert_eq!(values(start.jump(1 << 63).jump(u64::MAX >> 1)), values(start.jump(u64::MAX)));
    assert_eq!(values(start.beta()), values(masks[1] ^ masks[0]));
    assert_eq!(values(start.gamma()), values(masks[2] ^ masks[1] ^ masks[0]));
}

#[test]
fn lfsrs() {
    let rows = primitives("lfsr");
    macro_rules! check {
        ($($lfsr:ident)*) => {$(
            let name = stringify!($lfsr)["Lfsr".len()..].replace('x', "/");
            let row = rows.iter().find(|row| row["name"] == *name).unwrap();
            check_lfsr($lfsr::default(), &bytes(row, "in"), &bytes(row, "after_5000"));
        )*};
    }
    check!(Lfsr128x8 Lfsr128x32a Lfsr128x32b Lfsr128x64 Lfsr256x32 Lfsr256x64 Lfsr512x32 Lfsr512x64);
    check!(Lfsr800x32 Lfsr1024x8 Lfsr1024x64 Lfsr1600x32 Lfsr1600x64a Lfsr1600x64b);
}

fn check_tower<F: Field>(name: &str) {
    let rows = primitives("tower").into_iter().filter(|row| row["name"] == name);
    let checked = rows.inspect(|row| {
        let block = |field| u128::from_le_bytes(bytes(row, field).try_into().unwrap());
        assert_eq!(F::double(block("in")), block("next"));
        assert_eq!(F::halve(block("in")), block("prev"));
        assert_eq!((0..1000).fold(block("in"), |mask, _| F::double(mask)), block("after_1000"));
        assert_eq!(F::jump(block("in"), 1000), block("after_1000"));
        assert_eq!(F::jump(block("in"), 0), block("in"));
    });
    assert_eq!(checked.count(), 2);
}

#[test]
fn tower_fields() {
    check_tower::<Type0>("Type0");
    check_tower::<Type1>("Type1");
    check_tower::<Type2>("Type2");
    check_tower::<Type3>("Type3");
    check_tower::<Type4>("Type4");
}

#[test]
fn doubling_and_gray_masks() {
    let rows = primitives("double");
    macro_rules! check {
        ($($field:ident)*) => {$(
            let row = rows.iter().find(|row| row["name"] == stringify!($field)["Be".len()..]).unwrap();
            let x = $field::from_bytes(bytes(row, "in").try_into().unwrap());
            assert_eq!((0..1000).fold(x, |x, _| x.double()).bytes()[..], bytes(row, "after_1000"));

            let table = Gray::new(x);
            for start in [0, (1 << 40) - 50, u64::MAX - 100] {
                for (mask, index) in table.after(start).zip(start + 1..=start + 100) {
                    assert_eq!(mask.bytes(), x.times(index ^ index >> 1).bytes());
                    assert_eq!(mask.bytes(), table.at(index).bytes());
                }
            }
            assert!(table.after(u64::MAX).next().is_none());
        )*};
    }
    check!(Be127 Be128 Be256 Be512);
}
