import pickle

from support import ROOT

import pricebands
from pricebands.analyses.report.later import Later
from pricebands.core.language import ENGLISH, language, speaking


def test_work_waits_for_first_use_and_is_done_once():
    done = []
    later = Later(lambda: done.append("work") or 7)
    assert done == []
    assert (later.value, later.value, done) == (7, 7, ["work"])


def test_work_is_done_in_the_language_in_which_it_was_asked_for():
    with speaking("zh"):
        later = Later(language)
    assert (later.value, language()) == ("zh", ENGLISH)


def test_two_are_equal_if_their_values_are():
    assert Later(lambda: 1) == Later(lambda: 1) != Later(lambda: 2)


def test_a_report_whose_groups_still_wait_is_pickled_whole():
    report = pricebands.report(ROOT / "examples" / "shop.csv", by="Category")
    reopened = pickle.loads(pickle.dumps(report))
    assert reopened.to_dict() == report.to_dict()
    assert all(group.over_time for group in reopened.groups.values())
