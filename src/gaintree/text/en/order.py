"""Ordered categories, and answers that move only one way."""

WORDS = {
    "of rate": "With all else equal, the rate of {event} {ways} (`--monotone`).",
    "of mean": "With all else equal, the predicted {target} {ways} (`--monotone`).",
    "up": "never falls as {column} rises",
    "down": "never rises as {column} rises",
    "ordered": "In order: {column}, as {values} (`--ordered`).",
    "broken": "Out of order: on these rows the tree is not monotone in {column}, at {branches}. Its tests "
    "are kept as given. To restore the order, change or remove those tests in its outline.",
    "branch": "{nodes}, where {rule}",
    "node": "node {number} ({level})",
    "against": " against ",
    # Mistakes
    "not typed": "{option} takes a column, = and {example}, not {text}.",
    "not a list": "`--ordered` needs the different values of {column} from lowest to highest, not {value}.",
    "left out": "The order of {column} leaves out {values}. List every value, from lowest to highest.",
    "of dates": "{column} holds dates, which are in order already. Leave it out of `--ordered`.",
    "direction": "`--monotone` takes up or down for {column}, not {value}.",
    "no order": "{column} holds categories with no order to be monotone in. Give one with `--ordered`.",
    "multiway": "Multiway splits do not cut {column} in order. Use CART or compact.",
    "no event": "{target} has not just two classes. Name the one whose rate is meant with `--event`.",
    "not with": "`--monotone` cannot be made to hold with {option}. Leave one of them out.",
    "on a cluster": "`--ordered` cannot be used with `--cluster`. Save the column as an ordered category.",
    "no working": "The books' working has no step for `--monotone`. Use fit, or leave it out.",
    "given": (
        "On these rows the given tree is not monotone where {rule}. Change or remove the tests there, or "
        "leave out `--monotone`."
    ),
}
