"""The words for products that sold in one period alone, which may or may not be new or dropped."""

from pricebands.analyses.growth.result import Mover, ProductCounts
from pricebands.core.wording import amount, phrase, say, say_counted

_MARKED = {
    "new": phrase("{product} (new)"),
    "dropped": phrase("{product} (dropped)"),
    "later_only": phrase("{product} (later period only)"),
    "earlier_only": phrase("{product} (earlier period only)"),
}


def marked_name(mover: Mover) -> str:
    """Name a product, and say so if it sold in one period alone."""
    text = _MARKED.get(mover.standing)
    return say(text, product=mover.name) if text else mover.name


def later_step(products: ProductCounts) -> tuple[str, str]:
    """Give the name and the meaning of the effect `new`."""
    if products.all_are_new:
        return say("New"), say_counted(
            "{count} product with no earlier sale",
            "{count} products with no earlier sale",
            products.new,
        )
    return say("Later only"), say_counted(
        "{count} product sold in the later period alone ({new} new)",
        "{count} products sold in the later period alone ({new} new)",
        products.new,
        new=amount(products.not_sold_before),
    )


def earlier_step(products: ProductCounts) -> tuple[str, str]:
    """Give the name and the meaning of the effect `dropped`."""
    if products.all_are_dropped:
        return say("Dropped"), say_counted(
            "{count} product with no later sale",
            "{count} products with no later sale",
            products.dropped,
        )
    return say("Earlier only"), say_counted(
        "{count} product sold in the earlier period alone ({dropped} dropped)",
        "{count} products sold in the earlier period alone ({dropped} dropped)",
        products.dropped,
        dropped=amount(products.not_sold_since),
    )


def range_sentences(products: ProductCounts) -> tuple[str, str]:
    """Give the sentence of the finding `range_effect` for a gain, and for a loss."""
    if products.all_are_new and products.all_are_dropped:
        return (
            phrase(
                "New products earned {amount} more than the dropped ones had: {new} against "
                "{dropped}."
            ),
            phrase(
                "New products earned {amount} less than the dropped ones had: {new} against "
                "{dropped}."
            ),
        )
    return (
        phrase(
            "Products sold in the later period alone earned {amount} more than those sold in the "
            "earlier alone: {new} against {dropped}."
        ),
        phrase(
            "Products sold in the later period alone earned {amount} less than those sold in the "
            "earlier alone: {new} against {dropped}."
        ),
    )
