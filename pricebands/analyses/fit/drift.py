"""`Drift` says how new prices differ from those behind saved bands."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.result import Column, Row, SmallResult, Table, rows_by_group, subtitle
from pricebands.core.errors import TRUSTED_ROWS
from pricebands.core.model import Json, RowCounts
from pricebands.core.notices import Notice
from pricebands.core.wording import (
    UNDEFINED,
    fraction,
    group_name,
    in_units,
    listed,
    percent,
    phrase,
    say,
    say_counted,
    subject_of,
)

MAX_STABILITY_INDEX = 0.25


@dataclass(frozen=True, kw_only=True)
class Drift(SmallResult):
    """A drift holds the measures by which new prices were compared with saved bands."""

    saved: Bands
    input: RowCounts
    shares: list[float]
    psi: float
    gvf: float | None  # None if no row is left
    gain: float
    rows_moved: int
    # Today's prices as a multiple of the saved ones. None if they are not above zero.
    price_level: float | None
    tolerance: float
    max_shift: float
    # Shares, then and now: of band 0, and of the rows with no readable price.
    not_positive: tuple[float, float]
    unpriced: tuple[float, float]
    # The share of rows that the saved --where drops, apart from its conditions on dates.
    dropped: tuple[float, float] = (0, 0)
    judged: bool  # there are enough rows to tell
    # Each is a change that is both large and beyond chance.
    shifted: bool = False
    outdated: bool = False
    repriced: bool = False
    lost_prices: bool = False
    lost_rows: bool = False
    groups: Mapping[str, Self] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()

    @property
    def prices_changed(self) -> bool:
        """Tell whether the shares, the best edges or the price level have changed."""
        return self.shifted or self.outdated or self.repriced

    @property
    def drifted(self) -> bool:
        """Tell whether prices changed, or prices or rows were lost, overall or in any group."""
        in_a_group = any(one.drifted for one in self.groups.values())
        return self.prices_changed or self.lost_prices or self.lost_rows or in_a_group

    @property
    def reasons(self) -> dict[str, str]:
        """Each kind of drift that was found has a key, and a clause that describes it."""
        reasons = {}
        if self.repriced:
            reasons["price_level"] = say(
                "prices are {level} times what they were", level=self._level_text
            )
        if self.shifted:
            reasons["shares"] = say("the shares have shifted")
        if self.outdated:
            reasons["refit"] = say(
                "a refit fits better, moving {rows}", rows=in_units(self.rows_moved, "row")
            )
        if self.lost_prices:
            then, now = map(percent, self.unpriced)
            reasons["unpriced"] = say(
                "{now} of the rows have no readable price, up from {then}", now=now, then=then
            )
        if self.lost_rows:
            then, now = map(percent, self.dropped)
            reasons["dropped"] = (
                say("the saved --where drops {now} of the rows, up from {then}", now=now, then=then)
                if self.dropped[0] < self.dropped[1]
                else say("the saved --where drops {now} of the rows", now=now)
            )
        if groups := [group_name(name) for name, one in self.groups.items() if one.drifted]:
            reasons["groups"] = say_counted(
                "{count} group changed ({groups})",
                "{count} groups changed ({groups})",
                len(groups),
                groups=listed(groups),
            )
        return reasons

    @property
    def verdict(self) -> str:
        """Say in one sentence whether the bands still fit, and why."""
        if self.reasons:
            return say("Drift: {reasons}.", reasons=say("; ").join(self.reasons.values()))
        if not self.judged:
            return say("No drift found: too few rows to tell (under {least}).", least=TRUSTED_ROWS)
        is_large = self.psi > MAX_STABILITY_INDEX or self.gain > self.tolerance
        if is_large or is_far_from_one(self.price_level, self.max_shift):
            return say(
                "No drift: a limit is passed, but with too few rows to tell that from chance."
            )
        return say("No drift: the bands still fit.")

    @property
    def _level_text(self) -> str:
        if self.price_level is None:
            return UNDEFINED
        return f"{self.price_level:,.2f}" if self.price_level >= 0.1 else f"{self.price_level:.2g}"

    def _shares(self) -> list[Json]:
        pairs = zip(self.saved.bands, self.saved.baseline.shares, self.shares, strict=True)
        return [
            {"band": band.band, "label": band.label, "share_then": then, "share_now": now}
            for band, then, now in pairs
        ]

    def _measures(self) -> Json:
        keys = "psi", "gvf", "gain", "price_level"
        return {"drift": self.drifted} | {key: getattr(self, key) for key in keys}

    def rows(self) -> list[Json]:
        """List a row for each band or, with groups, for each band of each group."""
        if self.groups:
            return rows_by_group(self.groups)
        return [row | self._measures() for row in self._shares()]

    def _summary(self) -> Json:
        return self._measures() | {
            "reasons": list(self.reasons),
            "judged": self.judged,
            "rows_moved": self.rows_moved,
            "bands": self._shares(),
        }

    def to_dict(self) -> Json:
        """Give the measures, their limits, and each band's share then and now."""
        groups = {name: of._summary() for name, of in self.groups.items()}
        return {
            **self._summary(),
            "unpriced": {"share_then": self.unpriced[0], "share_now": self.unpriced[1]},
            "dropped": {"share_then": self.dropped[0], "share_now": self.dropped[1]},
            "tolerance": self.tolerance,
            "max_shift": self.max_shift,
            "input": self.input.to_dict(),
            "notices": [notice.to_dict() for notice in self.notices],
            **({"by": self.saved.reading.by, "groups": groups} if groups else {}),
        }

    def tables(self) -> list[Table]:
        """Show each band's share then and now, and each group's verdict."""
        saved, notes = self.saved, []
        for sentence, (then, now) in (
            (phrase("Zero or less (band 0): {then} then, {now} now."), self.not_positive),
            (phrase("No readable price: {then} then, {now} now."), self.unpriced),
        ):
            if then or now:
                notes.append(say(sentence, then=percent(then), now=percent(now)))
        what = say_counted("against {count} saved band", "against {count} saved bands", saved.k)
        level = say(
            "{level} (limit {limit} times either way)",
            level=self._level_text,
            limit=f"{1 + self.max_shift:g}",
        )
        limited = phrase("{value} (limit {limit})")
        gain = say(limited, value=f"{self.gain:.4f}", limit=f"{self.tolerance:g}")
        shares = Table(
            subject_of(saved.reading),
            subtitle(what, self.input, saved.scale),
            columns=[
                Column(say("Band")),
                Column(say("Name") if saved.names else say("Range"), "text"),
                Column(say("Then"), "share"),
                Column(say("Now"), "share"),
                Column(say("Points"), "points"),
            ],
            rows=[
                Row([*row.values(), 100 * (row["share_now"] - row["share_then"])], band=row["band"])
                for row in self._shares()
            ],
            facts=(
                (say("Price level"), level),
                (
                    say("Stability index"),
                    say(limited, value=f"{self.psi:.3f}", limit=MAX_STABILITY_INDEX),
                ),
                (say("GVF"), fraction(self.gvf)),
                *([(say("Refit gains"), gain)] if self._was_refitted else []),
            ),
            notes=notes,
            conclusion="" if self.groups else self.verdict,
            bands=saved.k,
        )
        return [shares, self._by_group()] if self.groups else [shares]

    @property
    def _was_refitted(self) -> bool:
        """Tiers of products are judged by their rows alone."""
        return "products" not in self.saved.details

    def _by_group(self) -> Table:
        by = self.saved.reading.by or ""
        columns = [
            Column(by, "name"),
            Column(say("Rows")),
            Column(say("Level"), decimals=2),
            Column(say("Stability"), decimals=3),
            Column(say("Refit gains"), decimals=4),
            Column(say("Verdict"), "text"),
        ]
        rows = [
            Row([group_name(name), of.input.used, of.price_level, of.psi, gain, of._status])
            for name, of in self.groups.items()
            for gain in [of.gain if of._was_refitted else None]
        ]
        return Table(
            say("By {column}", column=by), columns=columns, rows=rows, conclusion=self.verdict
        )

    @property
    def _status(self) -> str:
        if self.drifted:
            return say("drift")
        return "" if self.judged else say("too few rows")


def is_far_from_one(level: float | None, shift: float) -> bool:
    """Tell whether a price level has moved by more than `shift`, either way."""
    return level is not None and max(level, 1 / level) > 1 + shift
