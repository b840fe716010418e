"""A method is its options and a way to cut prices. It never reads, prints or scores."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Self, TypeAlias, cast

from pricebands.core.errors import flag, options_of, require
from pricebands.core.model import Details, Floats, Json, Prices, Scale, to_scale
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import phrase, plural, say_counted
from pricebands.engine.edges import bounds_of
from pricebands.engine.scores import gvf
from pricebands.engine.solver.prefix_costs import Loss

JenksAlgorithm: TypeAlias = Literal["fisher", "caspall", "jenkspy"]
KMeansAlgorithm: TypeAlias = Literal["exact", "lloyd"]
Init: TypeAlias = Literal["k-means++", "random"]
Objective: TypeAlias = Literal["kmeans", "kmedoids"]
ClassicRule: TypeAlias = Literal["headtail", "stddev", "boxplot", "maxbreaks"]
Shortfall: TypeAlias = Literal["floor", "close", "heavy", "empty"]
DEFAULT_PROMINENCE = 0.05
FEWER_BANDS = NoticeKind("fewer_bands", in_groups=phrase("Too few different prices for more bands"))


@dataclass(frozen=True)
class Cut:
    """A cut is a method's answer: the edges, their scale, and what it has to say about them."""

    edges: Sequence[float]
    scale: Scale
    # Facts about the prices, which hold whichever edges are used.
    findings: Json = field(default_factory=dict)
    # How these edges were reached, as figures and as sentences for the table.
    workings: Json = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()

    @property
    def details(self) -> Details:
        """Join the findings, the workings and the notes, as a band file holds them."""
        notes = {"notes": list(self.notes)} if self.notes else {}
        return cast(Details, self.findings | self.workings | notes)

    def noting(self, *notes: str, **workings: Any) -> "Cut":
        """Add notes before the others, and workings that are not already there."""
        return replace(self, notes=(*notes, *self.notes), workings=workings | self.workings)


@dataclass(frozen=True)
class Method(ABC):
    """The fields of a subclass are its options, and go into the band file."""

    name: ClassVar[str]
    loss: ClassVar[Loss] = "squared"
    # It sets aside prices at or below zero, on either scale.
    positive_only: ClassVar[bool] = False
    # It picks its own scale unless told, so it does not inherit one from earlier bands.
    chooses_scale: ClassVar[bool] = False
    # It keeps extreme prices from steering, so the reader notes their lines for its notice.
    clips_extremes: ClassVar[bool] = False
    # It evens out its bands, so a crowded one is no reason to suggest another method.
    balances: ClassVar[bool] = False
    # It places its edges on the usual prices of products, where the rows give those.
    takes_products: ClassVar[bool] = False

    @abstractmethod
    def cut(self, prices: Prices, scale: Scale | None) -> Cut:
        """Find the edges, on the scale that was asked for or else on the method's own."""

    def refit(self, prices: Prices, scale: Scale | None) -> Sequence[float]:
        """Find the edges of `cut` alone, which a method may do sooner."""
        return self.cut(prices, scale).edges

    def options(self) -> Json:
        """Return every option that is set, for the band file."""
        return options_of(self)

    @classmethod
    def compared(cls, asked: int | None, recommended: int) -> dict[str, Self]:
        """Return the versions that `compare` runs, by name. `asked` is the user's -k."""
        return {cls.name: cls().with_k(asked or recommended)}

    def prepared_for(self, parts: Sequence[Prices], scale: Scale | None) -> Self:
        """Show the method all the parts in advance, so that it may cut them sooner."""
        return self

    def for_products(self) -> "Method":
        """Return the method for prices that each stand for a product, and not for a row."""
        return self

    def with_k(self, k: int) -> Self:
        """Return the method asked for k bands, or unchanged if it takes no k."""
        return self

    def sized(self, names: int | None) -> Self:
        """Fill in the defaults, and ask for one band for each name, if any."""
        if names is None:
            return self
        k = self.options().get("k", names)
        conflict = f"{flag('-k', k)} does not go with {plural(names, 'name', 'names')}"
        require(k == names, f"{conflict}. Leave {flag('-k')} out.")
        return self.with_k(names)

    def points(self, prices: Prices, scale: Scale) -> Floats:
        """Return the prices as the method sees them."""
        return to_scale(prices.values, scale)

    def fitness(self, prices: Prices, edges: Sequence[float], scale: Scale) -> float:
        """Return the GVF by which saved edges are judged against a refit."""
        return gvf(self.points(prices, scale), prices.weights, bounds_of(prices.values, edges))


def fewer_bands(
    asked: int, given: int, prices: Prices, cause: Shortfall, floor: str = ""
) -> tuple[Notice, ...]:
    """Give a notice of the cause if there are fewer bands than were asked for."""
    if given >= asked:
        return ()
    if given == len(prices):
        message = say_counted(
            "Made {count} band, not {asked}: the data has only {count} distinct price.",
            "Made {count} bands, not {asked}: the data has only {count} distinct prices.",
            given,
            asked=asked,
        )
    elif cause == "floor":
        message = say_counted(
            "Made {count} band, not {asked}: "
            "no more can each hold {floor} without splitting a price.",
            "Made {count} bands, not {asked}: "
            "no more can each hold {floor} without splitting a price.",
            given,
            asked=asked,
            floor=floor,
        )
    elif cause == "close":
        message = say_counted(
            "Made {count} band, not {asked}: the prices lie too close together.",
            "Made {count} bands, not {asked}: the prices lie too close together.",
            given,
            asked=asked,
        )
    elif cause == "heavy":
        message = say_counted(
            "Made {count} band, not {asked}: one price holds more than a band's share.",
            "Made {count} bands, not {asked}: one price holds more than a band's share.",
            given,
            asked=asked,
        )
    else:
        message = say_counted(
            "Made {count} band, not {asked}: the algorithm left some empty.",
            "Made {count} bands, not {asked}: the algorithm left some empty.",
            given,
            asked=asked,
        )
    return (FEWER_BANDS.says(message),)
