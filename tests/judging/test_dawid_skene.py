import numpy as np
import pytest

from judging.dawid_skene import NO_GRADE, Ballots, fit


def ballots(*items, rulings=None):
    """Each item is a dict of grades by judge."""
    votes = [(number, *vote) for number, item in enumerate(items) for vote in item.items()]
    ruling = np.array([(rulings or {}).get(number, NO_GRADE) for number in range(len(items))], dtype=int)
    return Ballots(*np.array(votes, dtype=int).reshape(-1, 3).T, ruling)


def labelled(votes, scale=(0, 1)):
    grade, disputed = fit(votes, scale).label(votes)
    return grade.tolist(), disputed.tolist()


def simulated(items, judges, each, prevalence, accuracy, careless=0, seed=0):
    """Every other careless judge always gives the top grade, and the rest guess."""
    chance, grades = np.random.default_rng(seed), len(prevalence)
    truth = chance.choice(grades, items, p=prevalence)
    skill = chance.uniform(*accuracy, (judges, grades))
    item = np.repeat(np.arange(items), each)
    judge = np.argsort(chance.random((items, judges)), axis=1)[:, :each].ravel()
    wrong = (truth[item] + chance.integers(1, grades, len(item))) % grades
    grade = np.where(chance.random(len(item)) < skill[judge, truth[item]], truth[item], wrong)
    guess = np.where(judge % 2, grades - 1, chance.integers(grades, size=len(item)))
    return (
        Ballots(item, judge, np.where(judge < careless, guess, grade), np.full(items, NO_GRADE)),
        truth,
        skill,
    )


@pytest.mark.parametrize(
    ("crowd", "gain"),
    [
        ((2000, 20, 5, [0.3, 0.7], (0.8, 0.95), 8), 0.03),
        ((2000, 20, 5, [0.25] * 4, (0.4, 0.9), 4), 0.05),
        ((2000, 10, 3, [0.5, 0.5], (0.85, 0.85)), -0.002),
        ((2000, 10, 3, [0.01, 0.99], (0.9, 0.99)), 0),
        ((2000, 5, 3, [0, 1], (0.9, 0.99)), 0),
        ((300, 200, 3, [0.01, 0.99], (0.9, 0.99)), 0),
    ],
    ids=["careless", "four grades", "equal judges", "99% relevant", "all relevant", "99% and sparse"],
)
def test_against_the_median_on_simulated_crowds(crowd, gain):
    votes, truth, _ = simulated(*crowd)
    median = np.sort(votes.grade.reshape(len(truth), -1), axis=1)[:, (crowd[2] - 1) // 2]
    grade, _ = labelled(votes, tuple(range(len(crowd[3]))))
    assert np.mean(grade == truth) >= np.mean(median == truth) + gain


def test_it_recovers_each_judges_skill():
    votes, _, skill = simulated(8000, 6, 5, [0.3, 0.7], (0.6, 0.95))
    crowd = fit(votes, (0, 1))
    assert np.einsum("gjg->jg", crowd.confusion)[:-1] == pytest.approx(skill, abs=0.04)
    assert crowd.prevalence == pytest.approx([0.3, 0.7], abs=0.02)


def test_disputed_labels_are_the_doubtful_ones():
    votes, truth, _ = simulated(3000, 20, 3, [0.5, 0.5], (0.6, 0.9))
    grade, disputed = map(np.array, labelled(votes))
    assert disputed.sum() > 100
    assert np.mean((grade == truth)[disputed]) < 2 / 3 < 0.85 < np.mean((grade == truth)[~disputed])


def test_no_order_of_rows_or_ids_changes_a_bit():
    votes, _, _ = simulated(500, 12, 4, [0.2, 0.3, 0.5], (0.4, 0.8))
    chance = np.random.default_rng(1)
    rows, items, judges = chance.permutation(2000), chance.permutation(500), chance.permutation(12) * 1000
    shuffled = Ballots(items[votes.item][rows], judges[votes.judge][rows], votes.grade[rows], votes.ruling)
    one, other = fit(votes, (0, 1, 2)), fit(shuffled, (0, 1, 2))
    assert (one.confusion[:, :-1] == other.confusion[:, judges // 1000]).all()
    assert (np.array(one.label(votes)) == np.array(other.label(shuffled))[:, items]).all()


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([], []),
        ([{}], [NO_GRADE]),
        ([{7: 1}] * 99 + [{7: 0}, {}], [1] * 99 + [0, NO_GRADE]),
        ([{judge: int(judge > 0)} for judge in range(100)], [0] + [1] * 99),
        ([{1: 1, 2: 1, 3: 1}] * 5, [1] * 5),
        ([{1: 1, 2: 1}] * 999 + [{1: 0, 2: 0}, {1: 0}], [1] * 999 + [0, 0]),
    ],
    ids=["no items", "no votes", "one judge", "one vote each", "one grade", "a rare grade"],
)
def test_what_everybody_said_stands(items, expected):
    assert labelled(ballots(*items)) == (expected, [False] * len(items))


def test_a_label_is_a_grade_that_the_item_was_given():
    votes, _, _ = simulated(500, 12, 2, [0.02, 0.96, 0.02], (0.4, 0.6))
    grade, _ = labelled(votes._replace(grade=votes.grade * 3 - 1), (-1, 2, 5))
    assert (votes.grade.reshape(-1, 2) * 3 - 1 == np.array(grade)[:, None]).any(axis=1).all()


def test_two_judges_who_meet_nobody_else_stay_in_dispute():
    teams = [[{a: 1, b: 1}] * 90 + [{a: 0, b: 0}] * 5 + [{a: 0, b: 1}] * 5 for a, b in ((1, 2), (3, 4))]
    assert labelled(ballots(*teams[0], *teams[1]))[1] == ([False] * 95 + [True] * 5) * 2
    assert labelled(ballots({1: 0, 2: 1}, {1: 1, 2: 0})) == ([0, 0], [True, True])


STRICT_AND_LENIENT = [{1: 0, 2: 1}] * 120 + [{1: 1, 2: 1}] * 800 + [{1: 0, 2: 0}] * 80


@pytest.mark.parametrize(
    "more",
    [{1: 1, 2: 1, 3: 1}, {1: 1, 2: 1, 3: 0}, {1: 1, 3: 1}, {1: 1, 3: 1, 4: 1}],
    ids=["agreeing with both", "against both", "beside one", "beside one, all agreed"],
)
@pytest.mark.parametrize("times", [1, 50])
def test_votes_that_take_neither_side_settle_no_dispute(more, times):
    assert labelled(ballots(*STRICT_AND_LENIENT, *[more] * times))[1][:1000] == [True] * 120 + [False] * 880


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("by", ["rulings", "a third judge"])
def test_ten_checks_settle_two_judges_disputes_and_nine_do_not(side, by):
    def checked(times):
        items = [{1: 0, 2: 1} if by == "rulings" else {1: 0, 2: 1, 3: side}] * times
        rulings = dict.fromkeys(range(1000, 1000 + times), side) if by == "rulings" else {}
        grade, disputed = labelled(ballots(*STRICT_AND_LENIENT, *items, rulings=rulings))
        return set(grade[:120]), sum(disputed[:120])

    assert (checked(9)[1], checked(10)) == (120, ({side}, 0))


def test_grades_that_nobody_gave_change_nothing():
    votes, _, _ = simulated(500, 40, 4, [0.2, 0.3, 0.5], (0.4, 0.8))
    assert labelled(votes, tuple(range(-2, 9))) == labelled(votes, (0, 1, 2))
    assert fit(votes, (0, 1, 2, 3)).label(ballots({1: 3}, {1: 3, 2: 3}))[0].tolist() == [3, 3]


def test_rulings_stand_and_teach_who_is_right():
    items = [{1: grade, 2: 1 - grade, 3: 1 - grade} for grade in [0, 1] * 20]
    assert labelled(ballots(*items))[0] == [1, 0] * 20
    ruled = ballots(*items, {}, rulings={number: number % 2 for number in [*range(30), 40]})
    assert labelled(ruled) == ([0, 1] * 20 + [0], [False] * 41)


def test_a_judge_who_is_new_to_the_fit_is_taken_for_an_average_one():
    crowd = fit(simulated(200, 5, 3, [0.5, 0.5], (0.8, 0.9))[0], (0, 1))
    assert crowd.label(ballots({-4: 1, 50: 1, 51: 0}, {-4: 0, 50: 1, 51: 0}))[0].tolist() == [1, 0]
