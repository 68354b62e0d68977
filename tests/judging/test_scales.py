import pytest

from engines.refusal import Refusal
from judging.files.columns import answer_in
from judging.scales import NAMED_SCALES, Grade, Scale, custom_scale, parse_scale


@pytest.mark.parametrize(
    ("words", "grades", "relevant_from"),
    [
        ("2, 0,1", [(0, "Grade 0", 0), (1, "Grade 1", 1), (2, "Grade 2", 2)], 1),
        ("-1,0,3", [(-1, "Grade -1", 0), (0, "Grade 0", 0), (3, "Grade 3", 3)], 3),
        ("0:0,1:1,2:3,relevant-from=2", [(0, "Grade 0", 0), (1, "Grade 1", 1), (2, "Grade 2", 3)], 2),
        (
            "0=Wrong, 1=Close:0.5, 2=Exact:1, relevant from 2",
            [(0, "Wrong", 0), (1, "Close", 0.5), (2, "Exact", 1)],
            2,
        ),
        ("0 = Hayır, değil; 1 = Yes: it is : 0,5", [(0, "Hayır, değil", 0), (1, "Yes: it is", 0.5)], 1),
    ],
)
def test_a_scale_in_words(words, grades, relevant_from):
    scale = parse_scale(words)
    assert scale == Scale(tuple(Grade(*grade) for grade in grades), relevant_from)
    assert Scale.from_json(scale.to_json()) == scale
    assert [answer_in(name, scale) for _, name, _ in grades] == list(scale.values)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "is not a scale"),
        ("good,bad", "is not a scale"),
        ("0,1.5", "is not a scale"),
        ("1=Only", "two or more different grades"),
        ("0=No,0=Yes,1=Sure", "two or more different grades"),
        ("-1,0", "one of them above 0"),
        ("0,101", "from -100 to 100"),
        ("0," + "9" * 5000, "not a whole number"),
        ("0=,1=Yes", "name of grade 0 is empty"),
        ("0=Same,1=SAME", "0 and 1 are both called"),
        ("0=No,1=" + "y" * 61, "longer than 60"),
        ("0=Cannot judge,1=Yes", "on every scale"),
        ("0=1,1=2", "reads as another number"),
        *((f"0=No,1=Yes:{gain}", "not a number from 0") for gain in ("nan", "inf", "-1", "1e7", "much")),
        ("0=No:1,1=Yes:0.5", "gains less than"),
        ("0=No:0,1=Yes:0", "needs a gain above 0"),
        ("-1=Spam:1,1=Yes", "negative grade as unjudged"),
        ("0=No,1=Close:0,5,2=Yes", "with a point"),
        ("0,1,relevant from 0", "above 0: 1"),
        ("0,1,3,relevant from 2", "above 0: 1, 3"),
    ],
)
def test_a_bad_scale_is_refused_with_its_cause(words, cause):
    with pytest.raises(Refusal, match=cause):
        parse_scale(words)


@pytest.mark.parametrize("scale", NAMED_SCALES.values())
def test_the_named_scales_pass_their_own_rules(scale):
    rows = [(str(grade.value), grade.name, str(grade.gain)) for grade in scale.grades]
    assert custom_scale(rows, str(scale.relevant_from)) == scale
