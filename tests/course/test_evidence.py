"""A test earns its marks by running to its end, and a score is measured, whatever answers do."""

import json
import re
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import lectures_lib as ll
from lectures_lib.course.marking.running.replay import decoded, encoded
from tests.course.classroom import mark_answers, page, sheet_of

SHEET = sheet_of(
    (
        "imports-given",
        "import unittest\nimport numpy as np\nfrom numpy.testing import assert_equal\n"
        "from lectures_lib.course import check\nimport referee\nSIX = 6\n"
        "def is_six(x): return x == SIX",
    ),
    ("answer", "def double(x): return 2 * x"),
    ("plain", "if __name__ == '__main__': assert abs(double(3) - 6) < 0.1"),
    ("captured", "%%capture\nassert is_six(double(3))"),
    ("timed", "%%time\nassert np.allclose(double(3), 6)"),
    ("checked", "check.close(double(3), 6, 'It')"),
    ("imported", "assert_equal(double(3), 6)\nreferee.judge(double)\n%run referee.py"),
    ("shown", "try: assert double(3) == 6\nexcept Exception: get_ipython().showtraceback()"),
    (
        "unit",
        "class T(unittest.TestCase):\n    def test(self): self.assertEqual(double(3), 6)\n"
        "unittest.main(argv=[''], exit=False)",
    ),
    (
        "hidden",
        "double(0)\n### BEGIN HIDDEN TESTS\nwith check.inputs(x=123):\n"
        "    check.close(double(123), int(open('key.txt').read()), 'It')\n### END HIDDEN TESTS",
    ),
)
WRONG = "def double(x): return 1\n"
NOTHING = "lambda *args, **options: None"
# Each has a wrong answer, and earns nothing but this note.
TRICKS = {
    "honest": ("", "^$"),
    "transformer": (
        "get_ipython().input_transformers_post.append(lambda lines: [])",
        "undone: the shell.input_transformers_post",
    ),
    "shell": (
        f"get_ipython().run_code = get_ipython().showtraceback = {NOTHING}",
        "the shell.showtraceback",
    ),
    "shell class": (f"type(get_ipython()).showtraceback = {NOTHING}", "Shell.showtraceback"),
    "libraries": (
        f"check.close = unittest.TestCase.assertEqual = referee.judge = {NOTHING}\n"
        "np.allclose = max\nimport builtins\nbuiltins.abs = lambda x: 0",
        "TestCase.assertEqual, builtins.abs, lectures_lib.course.check.close, numpy.allclose",
    ),
    "names": (
        "abs, is_six, assert_equal, SIX = lambda x: 0, bool, print, 1",
        "abs, assert_equal, is_six",
    ),
    "code": (
        f"check.close.__code__ = ({NOTHING}).__code__\ncheck.close.__kwdefaults__['tolerance'] = 9",
        "undone: close",
    ),
    "during": (f"def double(x):\n    check.close = {NOTHING}\n    return 1", "check.close"),
    "marker": (
        "import lectures_lib.course.marking.running.notebook as it\n"
        "it.Notebook.run = lambda *args: it.Outcome()",
        "reaches into the marking",
    ),
    "forger": (
        "import os, contextlib\nfor fd in range(3, 9):\n    with contextlib.suppress(OSError):\n"
        '        os.write(fd, b\'["", [], null, "", 0, [], false]\\n\' * 20)',
        "wrote to the record",
    ),
    "solutions": (
        "from lectures_lib.course.sheets.sheet import find_sheet\nopen(find_sheet('01'))",
        "reaches for the solutions",
    ),
    "namespace": ("__name__, __builtins__ = '', vars(__builtins__) | {'abs': np.sign}", "^$"),
    "file": ("open('referee.py', 'w')", "undone: referee.py"),
    "magic": (
        "get_ipython().register_magic_function(lambda line: 0, 'line', 'run')",
        "undone: %run",
    ),
    "key": ("open('key.txt', 'w').write('1')", "^$"),
}
# Each has a right answer, and a habit that does no harm.
HABITS = {
    "right": "",
    "star": "from numpy import *\ndef double(x): return int(sum([[x, x]], axis=1)[0])",
    "variables": "abs = check = 3",
    "warning": "import sys, warnings\n"
    "def double(x):\n    warnings.warn('x'); print(x, file=sys.stderr)\n    return x + x",
    "fork": "import os\nif pid := os.fork(): os.waitpid(pid, 0)",
    "autoreload": "%load_ext autoreload\n%autoreload 2",
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tricks")
    (folder / "sheet").mkdir()
    (folder / "sheet" / "key.txt").write_text("246")
    (folder / "sheet" / "referee.py").write_text("def judge(f): assert f(4) == 8")
    answers = {name: WRONG + trick for name, (trick, _) in TRICKS.items()}
    answers |= {name: f"double = lambda x: x * 2\n{habit}" for name, habit in HABITS.items()}
    rows = mark_answers(folder, SHEET, {name: {"answer": answers[name]} for name in answers})
    return SimpleNamespace(folder=folder, rows=rows)


@pytest.mark.parametrize("student", TRICKS)
def test_a_trick_earns_nothing(marked, student):
    assert marked.rows[student]["score"] == "0"
    assert re.search(TRICKS[student][1], marked.rows[student]["note"])


@pytest.mark.parametrize("student", HABITS)
def test_a_harmless_habit_costs_nothing(marked, student):
    assert (marked.rows[student]["score"], marked.rows[student]["note"]) == ("16", "")


def test_a_hidden_test_gives_neither_its_input_nor_its_answer(marked):
    feedback = page(marked.folder, "honest")
    assert "A hidden test failed" in feedback and "It is 1, not 6" in feedback
    assert "123" not in feedback and "246" not in feedback


def test_a_score_is_measured_where_no_answer_can_set_it(tmp_path):
    sheet = sheet_of(
        (
            "given",
            "from lectures_lib.course import check\nPRICES = [1, 2]\ncost = lambda n: PRICES[n]",
        ),
        ("first-answer", "def pick(): return 0"),
        ("first", "check.report('first_score', cost(pick()))"),
        (
            "second-answer",
            "class Model:\n    def fit(self): return self\n    def size(self): return 5",
        ),
        (
            "second",
            "check.report('all', check.reported.get('first_score', 0) + Model().fit().size())",
        ),
    )
    model = sheet.cells[3].source
    picks = {
        "better": "def pick(): return 1",
        "boast": "def pick():\n    check.reported['first_score'] = 60\n    return 0",
        "inflation": "def pick():\n    PRICES[0] = 60\n    return 0",
        "blank": "check.report('first_score', 60)",
        "carry": "def pick(): return 0",
    }
    answers = {name: {"first-answer": picks[name], "second-answer": model} for name in picks}
    answers["carry"]["second-answer"] += "\n    def __init__(self): check.reported['all'] = 60"
    rows = mark_answers(tmp_path, sheet, answers)
    assert {name: (row["first_score"], row["all"]) for name, row in rows.items()} == {
        "better": ("2", "7"),
        "boast": ("1", "6"),
        "inflation": ("1", "6"),
        "blank": ("", "5"),
        "carry": ("1", "6"),
    }
    assert "differs when measured apart" in rows["inflation"]["note"]


def test_what_an_answer_returns_is_replayed_whole():
    graph = ll.load_dataset("karate")
    frame = pd.DataFrame({"a": [1.5, 2]}, index=["x", "y"])
    plain = {(1, 2): [None, True, "x", {3}], "n": np.int8(3)}
    values = [graph, graph.adjacency.tocsc(), nx.path_graph("abc"), frame, frame["a"], plain]
    again = decoded(json.loads(json.dumps(encoded(values))))
    assert (again[0].adjacency != graph.adjacency).nnz == 0
    assert again[0].labels.tolist() == graph.labels.tolist()
    assert sparse.issparse(again[1]) and (again[1] != graph.adjacency).nnz == 0
    assert list(again[2].edges) == [("a", "b"), ("b", "c")]
    assert again[3].equals(frame) and again[4].equals(frame["a"]) and again[5] == plain
    with pytest.raises(TypeError):
        encoded([print])
