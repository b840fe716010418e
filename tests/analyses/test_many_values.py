"""The quick test that clears a column's values never clears one that stands out."""

import numpy as np
import pandas as pd

import pricebands
from pricebands.analyses.report import findings as mixes


def test_findings_are_those_of_testing_every_value_in_full(monkeypatch):
    def findings(seed):
        random = np.random.default_rng(seed)
        brands = random.integers(0, 12, 900)
        prices = random.lognormal(3 + (brands == 0) * seed / 12, 0.6).round(2)
        units = random.choice([-1, 1, 1, 1, 1, 2] if seed % 2 else [1], 900)
        rows = pd.DataFrame({"price": prices, "qty": units, "brand": brands})
        return pricebands.report(rows, edges=[15, 30], qty="qty", across="brand").findings

    quick = [findings(seed) for seed in range(16)]
    monkeypatch.setattr(mixes, "_may_differ", lambda lines, *_: [True] * len(lines))
    assert [findings(seed) for seed in range(16)] == quick
    monkeypatch.setattr(mixes, "_may_differ", lambda lines, *_: [False] * len(lines))
    assert [findings(seed) for seed in range(16)] != quick


def test_findings_are_those_of_testing_every_pair_of_periods_in_full(monkeypatch):
    def findings(seed):
        random = np.random.default_rng(seed)
        days = random.integers(0, [200, 800][seed % 2], 3000)
        prices = random.lognormal(3 + days / days.max() * seed / 25, 0.6).round(2)
        rows = pd.DataFrame({"price": prices, "date": np.datetime64("2024-01-01") + days})
        return pricebands.report(rows, edges=[15, 30], date="date").findings

    quick = [findings(seed) for seed in range(16)]
    monkeypatch.setattr(mixes, "_may_have_changed", lambda pairs, *_: [True] * len(pairs))
    assert [findings(seed) for seed in range(16)] == quick
    monkeypatch.setattr(mixes, "_may_have_changed", lambda pairs, *_: [False] * len(pairs))
    assert [findings(seed) for seed in range(16)] != quick
