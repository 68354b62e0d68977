import pytest

from analytics.measures import parse
from engines.refusal import Refusal


@pytest.mark.parametrize(
    ("typed", "name", "cutoff"),
    [
        ("p@1", "P@1", 1),
        (" NDCG @ 10000 ", "nDCG@10000", 10_000),
        ("f1@010", "F1@10", 10),
        ("ap", "AP", None),
        ("rr@10", "RR@10", 10),
        ("setf", "SetF", None),
        ("rbp", "RBP(p=0.8)", None),
        ("RBP( P = .950 )", "RBP(p=0.95)", None),
        ("RBP(p=0.00001)", "RBP(p=1e-05)", None),
    ],
)
def test_a_name_is_made_canonical_and_reads_back(typed, name, cutoff):
    measure = parse(typed)
    assert (measure.name, measure.cutoff) == (name, cutoff)
    assert parse(name) == measure


@pytest.mark.parametrize("name", ["", "Precision@10", "P10", "@10", "AP(p=0.5)", "RBP(q=0.5)", "RBP(p=nan)"])
def test_an_unknown_name_is_refused_with_the_known_ones(name):
    with pytest.raises(Refusal, match=r"The measures are P@k, .*RBP\(p=0.8\), .*UniqueP@k"):
        parse(name)


@pytest.mark.parametrize(
    "ending", ["", "@", "@0", "@-1", "@10001", "@1.5", "@k", "@²", "@" + "9" * 5000], ids=len
)
def test_a_bad_cutoff_is_refused(ending):
    with pytest.raises(Refusal, match="from 1 to 10,000"):
        parse("P" + ending)


def test_a_measure_of_the_whole_list_refuses_a_cutoff():
    with pytest.raises(Refusal, match="takes no cutoff"):
        parse("SetP@10")


@pytest.mark.parametrize("p", ["0", "1", "-0.5", "80"])
def test_persistence_must_be_a_chance(p):
    with pytest.raises(Refusal, match="above 0 and below 1"):
        parse(f"RBP(p={p})")


def test_descriptions_name_the_settings():
    assert parse("P@10").description == "The share of the top 10 that is relevant."
    assert parse("SetP").description == "The share of the whole list that is relevant."
    assert "0.95" in parse("RBP(p=0.95)").description


def test_counts_and_gain_are_not_shares():
    names = ["P@5", "AP", "Gain@5", "Irrelevant@5", "Repeats@5"]
    assert [parse(name).is_share for name in names] == [True, True, False, False, False]
