import pytest

from kiosk.rea.expressions import clauses_of
from tests.rigs.visitor import compiled


@pytest.mark.parametrize(
    "clauses",
    [
        ["story.a"],
        ["story.a > 1", 'held("x and y")', "not story.b"],
        ["(story.a or story.b)", "!(story.c and story.d)"],
        ["story.a and story.b or story.c"],
    ],
)
@pytest.mark.parametrize(
    "spelling",
    [
        "{{define card c when {}, priority=1}}",
        "{{storylet c begin}}\nrequire: {}\n{{end storylet}}",
    ],
)
def test_a_condition_keeps_the_source_of_each_clause(spelling, clauses):
    when = compiled(spelling.format("  and ".join(clauses))).cards["c"].when
    assert [clause.source for clause in clauses_of(when)] == clauses
