//! A long list has an order and indexes of its own, and must behave as a plain vector does.

use krm_fn::yaml::{Node, NodeRef, Stream};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::random::dice::Dice;

fn number_of(item: NodeRef<'_>) -> Option<usize> {
    item.get("n")?.text().parse().ok()
}

fn item(number: usize) -> Node {
    Node::from_iter([("n", number as i64)])
}

fn assert_agrees(list: &Node, model: &[usize], wanted: usize) {
    let positions: Vec<_> = (0..model.len()).filter(|&position| model[position] == wanted).collect();
    let mut found: Vec<_> = list.view().find_items((), |(), item| number_of(item), wanted).collect();
    found.sort_unstable();
    assert_eq!(found, positions);
    assert_eq!(list.view().any_item(0, |number, item| number_of(item) == Some(number)), model.contains(&0));
    assert_eq!(list.view().len(), model.len());
}

fn edits_and_searches_agree_with_a_vector(dice: &mut Dice<'_>) {
    let mut model: Vec<usize> = (0..dice.pick(&[1, 30, 40, 600])).map(|position| position % 200).collect();
    let mut list = Node::parse(model.iter().map(|number| format!("- n: {number}\n")).collect::<String>()).unwrap();
    let mut snapshots = Vec::new();
    while !dice.0.is_empty() {
        let (position, number) = (model.len() * dice.below(9) / 8, dice.below(200));
        match dice.below(32) {
            0..8 => {}
            8..16 => {
                list.insert_item(position, item(number));
                model.insert(position, number);
            }
            16..22 => {
                let removed = list.remove_item(position).and_then(|item| number_of(item.value.view()));
                assert_eq!(removed, (position < model.len()).then(|| model.remove(position)));
            }
            22..28 => {
                list.edit_item(position, |item| item.set("n", number as i64));
                model.get_mut(position).into_iter().for_each(|old| *old = number);
            }
            28 => {
                (0..300).for_each(|step| list.insert_item(position, item(step % 200)));
                model.splice(position..position, (0..300).rev().map(|step| step % 200));
            }
            29 => model.drain(position..).for_each(|_| _ = list.remove_item(position)),
            30 => snapshots.push((list.clone(), model.clone())),
            _ => {
                list.edit_items(|items| items.reverse());
                model.reverse();
            }
        }
        assert_agrees(&list, &model, number);
    }
    for (list, model) in snapshots.into_iter().chain([(list, model)]) {
        assert_eq!(list.view().items().filter_map(number_of).collect::<Vec<_>>(), model);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_long_list_behaves_as_a_vector(bytes in proptest::collection::vec(any::<u8>(), 0..300)) {
        edits_and_searches_agree_with_a_vector(&mut Dice(&bytes));
    }
}

#[test]
fn an_item_that_moves_in_a_long_list_keeps_its_comments() {
    let line = |number| format!("- {number} # of {number}\n");
    let mut stream = Stream::parse((0..100).map(line).collect::<String>()).unwrap();
    let list = &mut stream.documents_mut()[0].value;
    let last = list.remove_item(99).unwrap();
    list.insert_item(0, last);
    list.remove_item(50);
    assert_eq!(stream.to_string(), [99].into_iter().chain(0..49).chain(50..99).map(line).collect::<String>());
}
