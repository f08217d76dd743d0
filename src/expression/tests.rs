use krm_fn::yaml::Node;

use super::functions::Function;
use super::*;

const OBJECT: &str = "
kind: Deployment
metadata: {name: web, labels: {b: '2', a: '1', app.kubernetes.io/name: shop}, annotations: null}
spec: {replicas: 2, ratio: 1.0, mode: 0644, serial: 123456789012345678901, args: [-a, -b], paused: no}
data: {password: hunter2}
";

fn evaluate(text: &str) -> Result<Node, String> {
    let object = Node::parse(OBJECT).unwrap();
    let expression =
        Expression::compile(text).map_err(|error| format!("{}: {error}; {}", error.offset, error.fix()))?;
    let variables = Variables { object: Some(object.view()), ..Variables::default() };
    expression.evaluate(variables).map_err(|error| format!("{error}; {}", error.fix()))
}

#[test]
fn expressions_have_the_results_that_kubernetes_gives() {
    for (text, expected) in [
        ("object.spec.replicas * 2 + 1", "5"),
        ("object.spec.replicas == 2 && object.spec.replicas == 2.0 && 2u < 3", "true"),
        ("object.spec.ratio * 1.5", "1.5"),
        ("1 + 2 * 3 - 4 - 1 == 2 || false && false ? 0x10 : 1e1 // a comment", "16"),
        ("[-9223372036854775808, .5, 2.5e-1, 1u, true ? [1,] : {}]", "[-9223372036854775808, 0.5, 0.25, 1, [1]]"),
        (
            r"['\u00e9\x41\101\t', string(b'\303\251'), object.metadata.labels.`app.kubernetes.io/name`]",
            r#"["éAA\t", é, shop]"#,
        ),
        ("[!!true, !!!true, --object.spec.replicas, -1, 1 - -1]", "[true, false, 2, -1, 2]"),
        (r#"['a\\.b', "it's", r'\d', 'a\'"\n', """x"y"""]"#, r#"['a\.b', "it's", '\d', "a'\"\n", 'x"y']"#),
        ("[object.spec.mode, object.spec.paused, -object.spec.replicas, 7 / 2, 7 % 2]", "[420, false, -2, 3, 1]"),
        ("object.metadata.labels['app.kubernetes.io/name']", "shop"),
        ("object.metadata.labels.map(key, key)", "[a, app.kubernetes.io/name, b]"),
        ("object.metadata.labels == {'a': '1', 'b': '2', 'app.kubernetes.io/name': 'shop'}", "true"),
        ("[has(object.spec.args), has(object.spec.x), has(object.metadata.annotations)]", "[true, false, false]"),
        ("object.?status.phase.orValue('none')", "none"),
        ("object.metadata.annotations[?'a'].or(object.metadata.labels[?'a']).value()", "'1'"),
        ("object.?spec.replicas.orValue(1 / 0)", "2"),
        ("object.spec.?replicas.optMap(n, n + 1)", "3"),
        ("[?object.?x, ?object.?kind, {?'a': object.?x}]", "[Deployment, {}]"),
        ("self == null && !has(self.x) && params == {}", "true"),
        ("object.x == 1 || true", "true"),
        ("[0, 1].exists(n, 1 / n == 1)", "true"),
        ("[[1, 2].all(n, n > 1), [1, 2].exists_one(n, n > 1), [1, 2].existsOne(i, n, n > i)]", "[false, true, false]"),
        ("object.spec.args.filter(a, a != '-a') + ['-c'] + [1, 2].map(n, n > 1, n * 2)", "[-b, -c, 4]"),
        ("[true, false].map(b, b ? [1] : [2])", "[[1], [2]]"),
        ("object.metadata.labels.transformMap(k, v, k.size() == 1, int(v))", "{a: 1, b: 2}"),
        ("['x'].transformMapEntry(i, v, {v: i})", "{x: 0}"),
        ("['bb', 'a'].sortBy(s, size(s)) + [2, 1].sort()", "[a, bb, 1, 2]"),
        ("cel.bind(name, object.metadata.name, name + name)", "webweb"),
        ("['-a' in object.spec.args, 'spec' in object, size('é'), size(object)]", "[true, true, 1, 4]"),
        (
            "[type(1) == int, type(object) == map, type(self) == null_type, type('') == int]",
            "[true, true, true, false]",
        ),
        ("'a/b:1'.split(':')[0].replace('/', '-').upperAscii() + 'ab'.split('').join('.')", "A-Ba.b"),
        ("['v12'.matches('^v\\\\d+$'), 'v12'.find('[0-9]+'), 'a1b2'.findAll('[0-9]' + '', 1)]", "[true, '12', ['1']]"),
        ("'%s-%d'.format([object.kind, 2]) + string(true) + string(1.5)", "Deployment-2true1.5"),
        ("string(base64.decode(base64.encode(bytes('é'))))", "é"),
        ("quantity('1Gi').add(quantity(1)).asInteger()", "1073741825"),
        ("semver('1.10.0').isGreaterThan(semver('1.9.0')) && isSemver('v1', true)", "true"),
        (
            "[url('https://a.example:8/x').getHostname(), string(cidr('10.1.0.0/8').masked())]",
            "[a.example, 10.0.0.0/8]",
        ),
        ("cidr('10.0.0.0/8').containsIP(ip('10.1.1.1')) && ip('::1').family() == 6 && isIP('::1')", "true"),
        ("duration('1h') > duration('59m') && timestamp('2020-01-01T00:00:00Z').getFullYear() == 2020", "true"),
        ("[math.greatest(1, 3, 2), [1, 2].sum(), [1, 2].max(), [[1], [1]].flatten().distinct()]", "[3, 3, 2, [1]]"),
        ("sets.contains(object.spec.args, ['-a']) && !format.dns1123Label().validate('a').hasValue()", "true"),
        ("lists.range(50000).map(n, n).size()", "50000"),
    ] {
        assert_eq!(evaluate(text), Ok(Node::parse(expected).unwrap()), "{text}");
    }
}

#[test]
fn a_result_has_sorted_keys_and_keeps_the_spelling_of_numbers() {
    let result = evaluate("{'z': object.spec, 'a': 1}").unwrap();
    let keys = |map: NodeRef<'_>| map.fields().map(|(key, _)| key).collect::<Vec<_>>().join(" ");
    let spec = result.get("z").unwrap();
    assert_eq!(keys(result.view()), "a z");
    assert_eq!(keys(spec), "args mode paused ratio replicas serial");
    assert_eq!(["mode", "serial"].map(|key| spec.get(key).unwrap().text()), ["0644", "123456789012345678901"]);
}

#[test]
fn an_error_says_what_is_wrong_and_quotes_no_value() {
    for (text, expected) in [
        ("", "it is empty"),
        ("self +", "6: it ends where a value is expected"),
        ("'é' +\n  self = 1", "14: `=` is no operator"),
        ("'abc", "0: a string is not closed"),
        ("self and true", "5: `and` is no operator"),
        ("not self", "`not` is no operator"),
        ("${params.x}", "template"),
        ("has(self)", "`has` takes a field"),
        ("[1].all(1, true)", "name is wanted"),
        ("Object{a: 1}", "no named types"),
        ("1 + objet.x", "4: there is no variable `objet`; write `object`"),
        ("spec.replicas", "write `object.spec`"),
        ("self.toLowerCase()", "5: there is no function `toLowerCase`; write `lowerAscii`"),
        ("self.startsWith()", "wrong number of arguments"),
        ("self.matches('(')", "regular expression is not valid"),
        ("object.spec.replica", "`object.spec` has no key `replica`; write `replicas`"),
        ("object.status.phase", "write `object.?status` and"),
        ("object.kind.name", "`object.kind` is of type string, which has no fields"),
        ("object.spec.args[2]", "outside `object.spec.args`, whose size is 2"),
        ("object.spec[object.data.password]", "lacks the key"),
        ("container.name", "`at: containers`"),
        ("params.x", "`spec.params`"),
        ("'a' + self", "`+` does not apply to string and null"),
        ("object.data.password + 1", "`+` does not apply to string and int"),
        ("int(object.data.password)", "`int` cannot use"),
        ("object.data.password.matches(object.data.password + '(')", "not valid"),
        ("[object.data.password, 1].join()", "`join` does not apply to int"),
        ("[1, 'a'].sort()", "`sort` does not apply to int and string"),
        ("9223372036854775807 + 1", "overflows"),
        ("1.0 / 0.0", "divides by zero"),
        ("{'a': 1, 'a': 2}", "same key twice"),
        ("object.?x", "no value"),
        ("1 ? 2 : 3", "condition is of type int"),
        ("quantity('1')", "asInteger"),
    ] {
        let error = evaluate(text).unwrap_err();
        assert!(error.contains(expected) && !error.contains("hunter2"), "{text}: {error}");
    }
}

#[test]
fn an_expression_without_bound_is_refused() {
    let doubled = |start: &str, step: &str, times| format!("[{start}]{}", format!(".map(x, {step})").repeat(times));
    let long = format!("{}[0]", doubled("'aaaaaaaaaaaaaaaa'", "x + x", 13));
    for text in [
        "lists.range(999).all(a, lists.range(999).all(b, lists.range(999).all(c, true))) || true".to_owned(),
        "lists.range(9223372036854775807)".into(),
        "lists.range(50000).distinct()".into(),
        doubled("'ab'", "x + x", 60),
        doubled("[1]", "x + x", 60),
        doubled("1", "[x, x]", 60),
        doubled("1", "[x, x]", 60) + ".all(x, x == x)",
        doubled("1", "[x, x]", 60) + ".flatten(99)",
        doubled("1", "[[[[[[[[x]]]]]]]]", 40),
        doubled("'aa'", "x.replace('a', x)", 9),
        doubled("'aa'", "x.split('').join(x)", 9),
        doubled("'aa'", "'%s%s'.format([x, x])", 60),
        format!("{long}.matches('(a{{50}}){{50}}b')"),
        format!("{long}.findAll('a*b|a')"),
        format!("{long}.indexOf({long} + 'b')"),
        format!("{}1{}", "(".repeat(5000), ")".repeat(5000)),
        format!("{}1{}", "[".repeat(500), "]".repeat(500)),
        format!("1{}", "+1".repeat(8000)),
        format!("self{}", ".a".repeat(8000)),
        format!("{}1", "true?1:".repeat(500)),
        "1".repeat(20000),
        "!".repeat(9000) + "true",
        format!("{}1{}", "(".repeat(40), format!("{})", "+1".repeat(150)).repeat(40)),
    ] {
        let error = evaluate(&text).unwrap_err();
        assert!(error.contains("limit of"), "{:.80}: {error}", text);
    }
}

#[test]
fn the_deepest_expressions_fit_a_small_stack() {
    for text in [format!("{}1{}", "[1].map(x, ".repeat(48), ")".repeat(48)), format!("[1]{}", ".map(x, x)".repeat(190))]
    {
        assert!(evaluate(&text).is_ok());
    }
}

#[test]
fn no_text_makes_the_parser_panic() {
    let tokens: Vec<_> =
        r#"self 1 'x' + - ! ( ) [ ] { } . ? : , && == in has( " é \ '\u12' '\400' b'\xff' r' 1.5 0x 1u `a` =
        99999999999999999999 .map( .? .all(x, //"#
            .split_whitespace()
            .chain([" ", "\n"])
            .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let texts =
        (0..30_000).map(|_| (0..rng.usize(1..9)).map(|_| tokens[rng.usize(..tokens.len())]).collect::<String>());
    for text in texts {
        if let Err(error) = Expression::compile(&text) {
            assert!(text.is_char_boundary(error.offset), "{text}");
        }
    }
}

#[test]
fn no_function_panics_and_each_accepts_some_arguments() {
    let values: Vec<_> = "null|true|0|1|-1|64|9223372036854775807|-9223372036854775808|1u|1.5|0.0/0.0|''|'é'|'1'|'1h'\
        |'%.99999f'|'1e2147483647'|'1.0.0'|'::1'|'::/0'|'https://a.b'|'uri'|'2020-01-01T00:00:00Z'|b''|[]|[1.5]|['a']\
        |[1, 'a']|object|int|optional.of(1)|quantity('9E')|quantity('0.000000001n')|semver('1.0.0')|ip('::1')\
        |cidr('::/0')|url('https://a.b')|format.uri()|duration('-2562047h')|timestamp('0001-01-01T00:00:00Z')"
        .split('|')
        .map(|text| {
            let object = Node::parse(OBJECT).unwrap();
            let variables = Variables { object: Some(object.view()), ..Variables::default() };
            Expression::compile(text).unwrap().run(variables, &mut Budget::default()).expect(text)
        })
        .collect();
    let last_arguments = [Value::count(1), Value::string("a"), Value(i64::MIN.into()), Value(i64::MAX.into())];
    for (name, count) in Function::all() {
        let function = Function::named(name, count).unwrap();
        let mut lists = vec![Vec::new()];
        for position in 0..count {
            let choices = if position < 2 && count < 4 { &values[..] } else { &last_arguments[..] };
            let longer = |list: &Vec<Value>| {
                choices.iter().map(|value| [&list[..], std::slice::from_ref(value)].concat()).collect::<Vec<_>>()
            };
            lists = lists.iter().flat_map(longer).collect();
        }
        let accepted = lists.iter().filter(|list| function.apply(list, &mut Budget::default()).is_ok()).count();
        assert!(accepted > 0, "{name} with {count}");
    }
    for operator in ["+", "-", "*", "/", "%", "==", "<", "in"].map(|name| operators::Operator::named(name).unwrap()) {
        let pairs = values.iter().flat_map(|left| values.iter().map(move |right| (left, right)));
        assert!(pairs.filter(|(left, right)| operator.apply(left, right, &mut Budget::default()).is_ok()).count() > 0);
    }
}

#[test]
fn an_expression_knows_which_variables_it_reads() {
    let expression = Expression::compile("params.names.exists(item, item == self)").unwrap();
    let read = [Variable::Object, Variable::This, Variable::Item, Variable::Params].map(|name| expression.reads(name));
    assert_eq!(read, [false, true, false, true]);
}

#[test]
fn a_rule_reads_escaped_names_and_typed_values() {
    let this = Value::map([("max-age", Value::duration("90m").unwrap()), ("namespace", Value::double(1.0))]);
    let rule =
        Rule::compile("self.max__dash__age > duration('1h') && self.__namespace__ * 2.0 == self.namespace + 1.0");
    assert_eq!(rule.unwrap().holds(&this), Ok(true));
}
