"""Display text for dice, their faces and their weights."""

from collections.abc import Iterable

from dicelab.i18n import format_count, format_plural, gettext, pgettext
from dicelab.presentation.formatting import format_number, join_numbers
from dicelab.probability.dice_bias import Weights, get_fair_weights
from dicelab.probability.die import Die

_MAX_LISTED_WEIGHTS = 12


def format_dice(dice_count: int, side_count: int = 6) -> str:
    """Format as '2 dice' or, unless `side_count` is 6, '2 dice with 20 sides'."""
    if side_count == 6:
        return format_plural("{count} die", "{count} dice", dice_count)
    return format_dice_with_sides(dice_count, side_count)


def format_dice_with_sides(dice_count: int, side_count: int) -> str:
    sides = format_count(side_count)
    return format_plural(
        "{count} die with {sides} sides", "{count} dice with {sides} sides", dice_count, sides=sides
    )


def get_weight_presets(die: Die) -> dict[str, Weights]:
    """Return the ready-made loaded dice, by label."""
    side_count, other_weights = die.side_count, get_fair_weights(die.side_count - 1)
    first_face, last_face = format_face(die, 1), format_face(die, side_count)
    return {  # if both ends show one value, the second preset replaces the first
        # Translators: Dice that favor this face.
        gettext("Heavy {face}").format(face=last_face): (*other_weights, 3),
        gettext("Heavy {face}").format(face=first_face): (3, *other_weights),
        gettext("Slightly heavy {face}").format(face=last_face): (*(5,) * (side_count - 1), 6),
        # Translators: Dice whose weights increase from face to face.
        gettext("Rising"): tuple(range(1, side_count + 1)),
    }


def describe_loaded_dice(die: Die, weights: Weights) -> str:
    """Return a sentence that names the one heavy face, or else lists `weights`."""
    max_weight = max(weights)
    index = weights.index(max_weight)
    other_weights = {*weights[:index], *weights[index + 1 :]}
    if len(other_weights) == 1 and 0 < (other_weight := other_weights.pop()) < max_weight:
        template = (
            gettext("These dice are loaded: face {face} is twice as likely as any other face.")
            if max_weight == 2 * other_weight
            else gettext("These dice are loaded: face {face} is {ratio} times as likely as any other face.")
        )
        ratio = max_weight / other_weight
        decimals = next((count for count in range(5) if round(ratio, count) == ratio), 5)
        return template.format(face=format_face(die, index + 1), ratio=format_number(ratio, decimals))
    listed = join_numbers(
        [*map(str, weights[:_MAX_LISTED_WEIGHTS]), *["…"] * (len(weights) > _MAX_LISTED_WEIGHTS)]
    )
    return gettext("These dice are loaded: the faces have weights {weights}.").format(weights=listed)


def describe_die(die: Die, count: int = 1) -> str:
    """Return a phrase such as '2 dice', '1 coin' or '3 dice with faces −1, 0, 1'."""
    if die.is_coin:
        return format_plural("{count} coin", "{count} coins", count)
    if die.is_standard:
        return format_dice(count, die.side_count)
    intervals = (
        [(die.faces[0], die.faces[-1])] if die.is_consecutive else zip(die.faces, die.faces, strict=True)
    )
    faces = describe_values(intervals)
    return format_plural(
        "{count} die with faces {faces}", "{count} dice with faces {faces}", count, faces=faces
    )


def format_face(die: Die, face: int) -> str:
    """Return what face number `face` of `die` shows: its value, or 'H' or 'T' on a coin."""
    value = die.faces[face - 1]
    if die.is_coin:
        return pgettext("heads", "H") if value else pgettext("tails", "T")
    return format_count(value)


def describe_values(intervals: Iterable[tuple[int, int]]) -> str:
    return ", ".join(
        gettext("{first} to {last}").format(first=format_count(low), last=format_count(high))
        if high - low > 2
        else ", ".join(map(format_count, range(low, high + 1)))
        for low, high in intervals
    )
