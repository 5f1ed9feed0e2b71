"""The report of a tree for someone who did not make it. It names no option, and explains every term."""

WORDS = {
    "title": "What predicts {target}",
    "leak": "*Check this first.* {names} gives {target} almost exactly. If it is known only afterwards, "
    "the figures below are too good to be true.",
    # What it found
    "overall event": "*What it found.* Of {rows}, {value} are “{subject}”.",
    "overall means": "*What it found.* Over {rows}, {target} averages {value}.",
    "overall classes": {
        "one": "*What it found.* The {rows} all have the same {target}.",
        "other": "*What it found.* The {rows} are of {n:,} kinds, by {target}.",
    },
    "one leaf": "The tree does not divide them: every row gets the same answer.",
    "sorts": "A tree of questions sorts them into {n:,} groups, called segments.",
    "matters": "It relies most on {names}.",
    "contrast event": "The segments above average hold *{share} of the rows and {capture} of all "
    "“{subject}”*: expect a rate of {high} there, against {low} in the rest.",
    "contrast means": "The segments above average hold {share} of the rows: expect *{high} there, against "
    "{low} in the rest*.",
    "no difference": "*The differences between them may be chance,* so do not act on them.",
    # How well it predicts
    "scores": "*How well it predicts.* It was tested on rows that were kept from it while it learnt.",
    "given scores": "*How well it predicts.* Its answers were tested on rows that had no part in them. If "
    "its questions were chosen from this same table, these figures flatter it.",
    "right": "It is right *{score}* of the time, against {baseline} for always answering “{label}”.",
    "no better": "As a plain answer, that is no clear gain.",
    "cost": "Its mistakes cost *{cost}* a row, against {baseline} for the best single answer.",
    "ranks event": "Given one “{subject}” row and one other, it rates the right one higher *{auc}* of the "
    "time; a coin would score 50%.",
    "ranks classes": "Given a row of one kind and a row of any other, it tells which is which *{auc}* of the "
    "time; a coin would score 50%.",
    "misses": "It typically misses by *{error}*, against {baseline} for always answering the average, and so "
    "explains {explained} of the variation.",
    "later right": "But it asks about {name}. On later dates it is right *{score}* of the time, against "
    "{baseline} with no tree: expect that in future.",
    "later misses": "But it asks about {name}. On later dates it misses by *{score}*, against {baseline} "
    "with no tree: expect that in future.",
    # How stable it is
    "rebuilt": "*How stable it is.* The tree was rebuilt {n} times, each from a part of the rows, and {kept} "
    "of those began with {name}, as this one does.",
    "rebuilt otherwise": "*How stable it is.* The tree was rebuilt {n} times, each from a part of the rows. "
    "This one begins with {name}, but none of those did.",
    "near the top": "Their first {levels} questions included {kept}.",
    "kept": "{name} in {kept} of {n}",
    "kept at": "{name} in {kept} of {n} (cut at {low})",
    "kept between": "{name} in {kept} of {n} (cut at {low} to {high})",
    "stable": "So the first question is dependable.",
    "reordered": "So that column matters, but the order of the questions could easily differ.",
    "unstable": "So other rows could well give a different tree.",
    "given whole": "*How stable it is.* Its questions were given, not learnt, so other rows would not change "
    "them.",
    "given top": "*How stable it is.* Its top questions were given, so other rows would not change them. "
    "Those below were learnt, and could change.",
    # The tree and its segments
    "tree": "The tree",
    "how to read": "From box 1, follow the branch that fits a row. The box where it ends, a leaf, is its "
    "segment. Boxes count the rows that the tree learnt from.",
    "folded": "Only the top is drawn: a stacked box divides further.",
    "segments": "The segments",
    "box": "Box",
    "who": "Which rows",
    "answer": "Answer",
    "rows": "Rows",
    "expected": "Expected",
    "range": "Range",
    "lift": "Lift",
    "found": "Found",
    "group": "{rule} [{n:,} segments]",
    "expected event": "*Expected* is the share of “{subject}” to expect among new rows.",
    "expected classes": "*Expected* is how often to expect the answer to be right on new rows.",
    "expected means": "*Expected* is the average {target} to expect among new rows.",
    "range is": "It comes from the rows that the {n} rebuilt trees had not seen, and ranked in the same "
    "place, so it is often less extreme than the boxes. *Range* allows for chance, with 95% "
    "confidence.",
    "range given": "It is counted on these rows. *Range* allows for chance, with 95% confidence.",
    "lift event": "*Lift* compares it with the average. *Found* is the share of all “{subject}” in this "
    "line and those above.",
    "lift classes": "*Lift* compares it with guessing that answer. *Found* is the share of the rows with "
    "that value which its lines find, down to this one.",
    "lift means": "*Lift* compares it with the average. *Found* is the share of total {target} in this line "
    "and those above.",
    "signs": "In a rule, ≠ is “is not”, ∈ “is one of” and ∉ “is none of”; “unseen” is any new value.",
    "joined": "To fit the page, some lines join several segments.",
    "left out": {"one": "{n:,} further line is left out.", "other": "{n:,} further lines are left out."},
    # What was assumed
    "assumed": "What was assumed",
    "future": "New rows will be like these. The tree shows what goes with {target}, not what causes it.",
    "method": {
        "one": "The questions were chosen from {n:,} column by {method}.",
        "other": "The questions were chosen from {n:,} columns by {method}.",
    },
    "compact": "a search for the best small tree",
    "classic": "{name}, a standard method that picks one question at a time",
    "costs": "Some mistakes were said to cost more than others, and each answer is the cheapest.",
    "monotone": "The tree was held to one direction in {names}.",
    "not monotone": "The tree was meant to go one way in {names}, but on these rows it does not.",
    "note identifier": "Left out, as it only names the rows: {items}.",
    "note varied": "Left out, as nearly every row has a value of its own: {items}.",
    "note blank": "Empty cells in {items} mean that the value is missing. Those rows were kept.",
    "note missing": "These cells mean that the value is missing: {items}.",
    "note no_target": "Rows with no {target} were left out: {items}.",
    "note counts": "Each line stands for as many rows as {items} says.",
    "note found_counts": "Each line stands for as many rows as {items} says.",
    "note scaled": "Rows count by their weight in {items}.",
    "note group": "Rows with the same {items} belong together, and were kept together in testing.",
    "note found_group": "Rows with the same {items} belong together, and were kept together in testing.",
    "note forward": "In testing, each period of {items} was predicted from earlier rows only.",
    # What cannot be reported
    "one row": "A report tests the tree on rows that are held out, so it needs more than one row.",
    "same file": "`--report` and `-o` both name {path}. Give the report a name of its own.",
    "not with": "A report is of one tree, learnt on this machine. Leave out `--report` or {option}.",
}
