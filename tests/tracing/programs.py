"""Hypothesis strategies for the source of small pure programs."""

from hypothesis import strategies as st

_CONSTANTS = st.sampled_from(["0", "1", "2", "-3", "0.5", "-0.25", "0.1", "True", "2**40", "1e308"])
_NUMBER_FORMS = [
    *(f"({{}} {op} {{}})" for op in ("+", "-", "*", "/", "//", "%")),
    *("min({}, {})", "max({}, {})", "sum([{}, {}, 0.1])", "np.hypot({}, {})", "np.maximum({}, {})"),
    *(
        "(-{})",
        "abs({})",
        "({} ** 2)",
        "(abs({}) ** 0.5)",
        "math.floor({})",
        "round({})",
        "np.sin({})",
    ),
    "int({})",
]
_TEST_FORMS = [
    *(f"({{}} {op} {{}})" for op in ("<", "<=", "==", "!=", ">", ">=")),
    "({} <= {} < {})",
    "all(v > 0 for v in ({}, {}))",
    "any([{}, {} > 1])",
]
_LOGIC_FORMS = ["({} and {})", "({} or {})", "(not {})", "({} ^ {})", "({} & {})", "({} + {})"]


def _filled(forms, parts):
    return st.sampled_from(forms).flatmap(
        lambda form: st.tuples(*[parts] * form.count("{}")).map(lambda each: form.format(*each))
    )


def numbers(names):
    leaves = st.one_of(st.sampled_from(names), st.sampled_from(names), _CONSTANTS)
    return st.recursive(leaves, lambda inner: _filled(_NUMBER_FORMS, inner), max_leaves=3)


def conditions(names):
    leaves = _filled(_TEST_FORMS, numbers(names))
    return st.recursive(leaves, lambda inner: _filled(_LOGIC_FORMS, inner), max_leaves=3)


def expressions(names):
    branch = st.tuples(numbers(names), conditions(names), numbers(names))
    return (
        conditions(names)
        | numbers(names)
        | branch.map(lambda each: "({} if {} else {})".format(*each))
    )


functions = expressions(["x", "y", "n", "b"]).map(
    "def program(point):\n    x, y, n, b = point\n    return {}\n".format
)


def _draws(names):
    fixed = ["p.random_float", "p.random_bool", "p.random_int(-2, 2)", "p.choice([0.5, 2.0])"]
    fixed += ["p.mixture([(p.uniform(0, 1), 1), (p.normal(3, 1), 2)])", "p.bernoulli(0.2)"]
    forms = [
        "p.normal({}, 1)",
        "p.uniform(-9, {})",
        "p.Rand.from_value({})",
        "p.bernoulli(abs({}) % 1)",
    ]
    return st.sampled_from(fixed) | _filled(forms, numbers(names))


blocks = st.tuples(
    _draws(["0.5"]), _draws(["x"]), conditions(["x", "y"]), _draws(["x", "y"]),
    st.sampled_from(["if", "for _ in range(2):\n      if"]),
    st.sampled_from(["{}", "({}, y)", "[x, {}]"]), expressions(["x", "y"]),
).map(
    lambda each: (
        f"@p.do\ndef program():\n    x = yield from {each[0]}\n    y = yield from {each[1]}\n"
        f"    {each[4]} {each[2]}:\n        y = yield from {each[3]}\n"
        f"    return {each[5].format(each[6])}\n"
    )
)  # fmt: skip
