"""The checks accept every right answer, and say what is wrong with the others."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import lectures_lib as ll
from lectures_lib.course import check

BASIS = np.linalg.qr(np.random.default_rng(0).normal(size=(5, 3)))[0]
H, OTHER = BASIS[:, :2], BASIS[:, 1:]


def test_any_form_of_a_right_answer_is_accepted():
    check.close(sparse.eye_array(2), [[1, 0], [0, 1]], "I")
    check.close(np.array([[1 / 3], [1 + 1e-14j]]), [0.333333, 1], "x")
    check.same_up_to_sign(H * [-1, 1], H, "H")
    check.same_span(H @ [[2, 1], [1, -3]], H, "H")
    check.orthonormal(H / 2, "H", degrees=[4] * 5)
    check.same_partition(["b", "b", "a"], [0, 0, 1], "labels")
    check.same_pairs({(3, 2), (0, 1)}, np.array([[1, 0], [2, 3]]), "edges")
    check.same_pairs([{3, 2}, {0, 1}], [(1, 0), (2, 3)], "edges")


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: check.close(None, 1, "x"), "`return` missing"),
        (lambda: check.close(..., 1, "x"), "should be numbers"),
        (lambda: check.close([1, np.nan], [1, 2], "x"), r"nan at \[1\], not 2"),
        (lambda: check.same_span(H * np.nan, H, "H"), "NaN"),
        (lambda: check.close([[1], [1, 2]], [1, 2], "x"), "rows of equal length"),
        (lambda: check.close([-2, 0], [2, 0], "x", mistakes={"Sign.": [-2, 0]}), "Sign.\ngot"),
        (lambda: check.parts(None, 2, "x"), "2 parts.\ngot = None"),
        (lambda: check.orthonormal([2, 0], "h"), r"HᵀH = \[\[4"),
        (lambda: check.close(1j, 0, "x"), "complex"),
        (lambda: check.close(1, [1, 1], "x"), r"shape \(2,\)"),
        (lambda: check.close(H.T, H, "x"), r"shape \(5, 2\)"),
        (lambda: check.close([1, 5], [1, 2], "x", "Look."), r"5 at \[1\], not 2. Look."),
        (lambda: check.close(-2, 2, "x", mistakes={"Mind the sign.": -2}), "Mind the sign."),
        (lambda: check.same_up_to_sign(abs(H), H, "H"), "H is"),
        (lambda: check.same_span(OTHER, H, "H"), "wrong space"),
        (lambda: check.same_span(H[:, [0, 0]], H, "H"), "1 dimensions, not 2"),
        (lambda: check.orthonormal(H, "H", degrees=[4] * 5), "unit length; they should satisfy"),
        (lambda: check.same_partition([0, 0, 0], [0, 0, 1], "y"), "joins nodes 0 and 2"),
        (lambda: check.same_pairs([(0, 1), (1, 0)], [(0, 1)], "e"), "twice"),
        (lambda: check.same_pairs([0, 1], [(0, 1)], "e"), "pairs of nodes"),
        (
            lambda: key_for([1, 2]).check("x", [1, 2, 3], mistakes={"": lambda x: x * [1, 2]}),
            "entries",
        ),
        (lambda: check.same_pairs([], [(0, 1)], "e"), r"lacks \(0, 1\)"),
    ],
)
def test_a_wrong_answer_gets_a_message_that_helps(attempt, message):
    with pytest.raises(check.WrongAnswer, match=message):
        attempt()


@pytest.mark.parametrize("function", [ll.laplacian, nx.laplacian_matrix])
def test_the_library_is_noticed_under_another_name(function):
    with pytest.raises(check.WrongAnswer, match="write it yourself"), check.without(function):
        list(map(function, [nx.path_graph(3)]))


def key_for(answer):
    recorded = check.Key()
    recorded.check("x", answer, "")
    return check.Key(recorded.fingerprints)


@given(st.floats(-1000, 1000))
def test_the_key_accepts_two_decimals_and_nothing_further_off(value):
    key = key_for(value)
    key.check("x", round(value, 2), "")
    for wrong in (value + 0.01, value - 0.01, [value, value]):
        with pytest.raises(check.WrongAnswer):
            key.check("x", wrong, "")


def test_the_key_takes_words_in_any_case_and_sets_in_any_order():
    key_for("rises").check("x", " Rises", "")
    key_for({1, 2, 8}).check("x", [8, 1, 2], "")
    key_for([1, 2, 8]).check("x", {8, 1, 2}, "")
    with pytest.raises(check.WrongAnswer, match="Entry 0"):
        key_for([1, 2]).check("x", [2, 1], "")


@pytest.mark.parametrize(("typed", "named"), [(0.12, True), (0.13, False), (0.1201, False)])
def test_a_mistake_is_recognised_although_its_repair_magnifies_the_rounding(typed, named):
    with pytest.raises(check.WrongAnswer) as failure:
        key_for(1.234).check("x", typed, mistakes={"A tenth.": lambda x: 10 * x})
    assert ("A tenth." in str(failure.value)) == named
