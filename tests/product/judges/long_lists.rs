//! A long list is scanned by its first few searches, and then keeps indexes. Both must find the same items.

use fastrand::Rng;
use serde_json::{Value, json};

use super::trial::{cases, conclude, custom_resource, one_in, patch, patch_in_turn, pick};

const HOLDS: &str = "the results are equal";
/// The list starts with two thirds of the items that patches name.
const ITEMS: usize = 60;

#[derive(Clone, Copy)]
enum List {
    Variables,
    Named,
    Words,
}

impl List {
    fn field(self) -> &'static str {
        match self {
            Self::Variables => "env",
            Self::Named => "belts",
            Self::Words => "args",
        }
    }

    fn item(self, rng: &mut Rng, number: usize) -> Value {
        let other = format!("$(V{})", rng.usize(..ITEMS));
        match self {
            Self::Words => json!(format!("V{number}")),
            _ => json!({"name": format!("V{number}"), "value": pick(rng, &["a", "b", &other])}),
        }
    }

    fn merge(self, rng: &mut Rng) -> Value {
        let numbers = rng.choose_multiple(0..ITEMS, 3);
        let mut items: Vec<_> = numbers[rng.usize(..3)..].iter().map(|&number| self.item(rng, number)).collect();
        if items[0].is_object() && one_in(rng, 4) {
            items[0]["$patch"] = json!("delete");
        }
        items.push(json!({"$patch": pick(rng, &["merge", "append", "prepend"])}));
        json!({"spec": {self.field(): items}})
    }

    fn operation(self, rng: &mut Rng) -> Value {
        let (number, other) = (rng.usize(..ITEMS), rng.usize(..ITEMS));
        let field = if let Self::Words = self { "" } else { "name" };
        let at = |step: &str| format!("/spec/{}/{step}", self.field());
        let selected = at(&format!("[{field}{}V{number}]", pick(rng, &["=", "=", "^="])));
        let anywhere = at(pick(rng, &["0", "20", "-"]));
        json!([match rng.usize(..5) {
            0 => json!({"op": "add", "path": anywhere, "value": self.item(rng, number), "ifAbsent": true}),
            1 => json!({"op": "remove", "path": selected}),
            2 => json!({"op": "merge", "path": selected, "value": self.item(rng, number)}),
            3 => json!({"op": "replace", "path": selected, "value": self.item(rng, other)}),
            _ => json!({"op": "move", "from": selected, "path": anywhere}),
        }])
    }
}

#[test]
fn many_patches_in_one_run_give_what_a_run_for_each_gives() {
    let verdicts = cases(12, 2_000).map(|mut rng| {
        let list = pick(&mut rng, &[List::Variables, List::Named, List::Words]);
        let items: Vec<_> = (0..ITEMS * 2 / 3).map(|number| list.item(&mut rng, number)).collect();
        let resource = serde_norway::to_string(&custom_resource(json!({list.field(): items}))).unwrap();
        let (mut entries, mut text, mut data) = (Vec::new(), resource.clone(), Value::Null);
        while entries.len() < 40 {
            let entry = json!({"patch": if rng.bool() { list.merge(&mut rng) } else { list.operation(&mut rng) }});
            if let Ok(patched) = patch(&entry, &text) {
                (text, data) = (patched.text, patched.data);
                entries.push(entry);
            }
        }
        match patch_in_turn(&entries, &resource).map(|patched| patched.data) {
            Ok(at_once) if at_once == data => Ok(HOLDS),
            at_once => Err(format!("{}\non {resource}\ngives {at_once:?}\nand not {data}", json!(entries))),
        }
    });
    conclude("long lists", HOLDS, verdicts);
}
