import json

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from engines.refusal import Refusal
from judging.queries import change_query
from tests.analytics.analysing import command, find, pick, scored
from tests.cast import Cast

pytestmark = pytest.mark.django_db

# Relevant results in the top ten, for six popular queries and five less popular ones.
TOPS = {"A": [10, 9, 10, 8, 9, 10, 4, 5, 3, 6, 2], "B": [7, 5, 8, 6, 9, 4, 6, 7, 5, 8, 3]}


def study(ungraded=()):
    cast = Cast()
    cast.load("query,popularity", [(f"q{n}", "popular" if n < 6 else "less popular") for n in range(11)])
    tops = {(f"q{n}", engine): top for engine, tops in TOPS.items() for n, top in enumerate(tops)}
    return scored(cast, tops, ungraded)


def test_means_and_tests_agree_with_scipy_and_statsmodels(monkeypatch):
    cast = study()
    done = command(monkeypatch, "facets", "study", "--format", "json")
    lines = json.loads(done.stdout)
    tops = [np.mean(list(TOPS.values()), axis=0), *map(np.array, TOPS.values())]
    p = [
        stats.permutation_test((each[:6], each[6:]), lambda a, b, axis: a.mean(axis) - b.mean(axis)).pvalue
        for each in tops
    ]
    assert [pick(line, "engine", "a", "b") for line in lines] == [
        (engine, "popular", "less popular") for engine in (None, "A", "B")
    ]
    assert [line["p_permutation"] for line in lines] == pytest.approx(p)
    assert [line["p_holm"] for line in lines] == pytest.approx(multipletests(p, method="holm")[1])
    for line, each in zip(lines, tops, strict=True):
        a, b = each[:6].mean() / 10, each[6:].mean() / 10
        assert pick(line, "value_a", "value_b", "difference") == pytest.approx((a, b, a - b))
        assert line["ci_low"] < a - b < line["ci_high"]
    assert [line["verdict"] for line in lines] == ["higher", "higher", "undecided"]
    assert "A’s P@10 is 93.3% where popularity is “popular” and 40.0% where" in done.stderr
    turned = find("facets", cast, values="Less Popular, popular").sheets[0].lines[1]
    assert pick(turned, "verdict", "p_permutation") == ("lower", pytest.approx(p[1]))


def test_no_verdict_while_provisional():
    cast = study(ungraded=[("q0", "A0")])
    page = cast.researcher().page("analyses/facets")
    lines = page.context["findings"].sheets[0].lines
    assert [pick(line, "provisional", "verdict") for line in lines] == [
        (True, None),
        (True, None),
        (False, "undecided"),
    ]
    assert (
        "91.7% (98% judged)" in page.text
        and "no verdict" in page.text
        and "more than chance" not in page.text
    )


def test_what_is_left_out_takes_no_part():
    cast = study(ungraded=["q10"])
    change_query(cast.study.queries.get(text="q0"), by=None, excluded="ambiguous")
    change_query(cast.study.queries.get(text="q1"), by=None, facets={})
    found = find("facets", cast)
    line = found.sheets[0].lines[1]
    assert pick(line, "queries_a", "queries_b", "provisional") == (4, 4, True)
    assert line["difference"] == pytest.approx((np.mean(TOPS["A"][2:6]) - np.mean(TOPS["A"][6:10])) / 10)
    assert "Left out: 1 query without a popularity." in found.caveats


def test_many_values_are_cut_to_the_commonest_and_say_so():
    texts = [" ".join([word] * length) for length in range(8, 0, -1) for word in "ab"[: 1 + (length > 2)]]
    found = find("facets", scored(Cast(), {(text, "A"): len(text.split()) for text in texts}))
    assert [pick(line, "a", "b") for line in found.sheets[0].lines][:2] == [("3", "4"), ("3", "5")]
    assert found.sentences == ["Of 15 comparisons of P@10 by length, none shows a clear difference."]
    assert "Only the 6 commonest of 8 values" in found.caveats[0]


def test_refusals_say_what_to_do():
    cast = study()
    for options, message in (
        ({"facet": "colour"}, "has: popularity, length"),
        ({"facet": "length"}, "do not differ in length"),
        ({"values": "popular"}, "from 2 to 10 values"),
        ({"values": "popular,rare"}, "has: popular, less popular"),
        (
            {"facet": "popularity", "values": "popular,less popular", "where": ["popularity=popular"]},
            "two values",
        ),
    ):
        with pytest.raises(Refusal, match=message):
            find("facets", cast, **options)
