"""`measure` and `entropy`: single quantities, with their working."""

from typing import Any, Unpack

from msgspec import structs

from gaintree.api.answer import Answer
from gaintree.api.public_calls import public
from gaintree.document.blocks import Document
from gaintree.document.practice import Practice
from gaintree.learning.problem import prepare
from gaintree.options.checks import among
from gaintree.options.groups import CountOptions, MeasureOptions, QuestionOptions, TrainOptions
from gaintree.reports.solution.books import as_in_book
from gaintree.reports.solution.measurement import Measured
from gaintree.reports.solution.questions import measure_counts, measure_table


class _Quantity:
    """An attribute of a measurement, read from its data."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, measurement: "Measurement | None", owner: type) -> Any:
        return self if measurement is None else measurement._value(self.name)


class Measurement(Answer):
    """Quantities of some rows, and of the best of the splits that were scored. Print it for the working.

    Of the rows: `count`, `counts`, `entropy`, `gini`, `error`; or `mean`, `squared_error` and `sd`.
    Of the split: `attribute`, `test`, `threshold`, `conditional_entropy`, `joint_entropy`, `gain`,
    `split_info`, `gain_ratio`, `gini_index`, `gini_gain`, `error_gain`, `accuracy`; or `sdr`.
    If `by` was given, `error`, `squared_error` and `sd` are the split's too.
    `splits` has a measurement for each split, best first, and `measurement["Wind"]` picks one.
    With `compare`: `most` and `least` name a set, `sets` lists them all, and the rest are of the `most`.
    """

    count, counts, entropy, gini, mean, squared_error = (_Quantity() for _ in range(6))
    error, sd, gini_gain, error_gain, sdr = (_Quantity() for _ in range(5))
    accuracy, sets, most, least = (_Quantity() for _ in range(4))
    attribute, test, threshold = (_Quantity() for _ in range(3))
    conditional_entropy, joint_entropy, gain, split_info, gain_ratio, gini_index = (
        _Quantity() for _ in range(6)
    )

    def __init__(self, measured: Measured, sources: tuple[object, ...] = ()) -> None:
        self._measured, self.lang, self.sources = measured, measured.lang, sources
        self._notes = measured.reading_notes

    @property
    def splits(self) -> list["Measurement"]:
        return [Measurement(split, self.sources) for split in self._measured.splits]

    @property
    def tied(self) -> list[str]:
        """The tests that are as good as the best."""
        return self._measured.tied

    def __getitem__(self, name: str) -> "Measurement":
        return Measurement(self._measured[name], self.sources)

    def __float__(self) -> float:
        return self.entropy

    def to_dict(self) -> dict[str, Any]:
        return self._measured.to_dict()

    @public()
    def _value(self, name: str) -> Any:
        return self._measured.value(name)

    def _chart(self) -> str:
        return self._measured.curves()

    def _write(self) -> Document:
        return structs.replace(self._measured.write(), practice=self._practice)

    def _practice(self) -> Practice | None:
        from gaintree.reports.practice.measuring import measure_practice

        return measure_practice(self._measured.posed())


@public(MeasureOptions)
def measure(data: Any, **options: Unpack[MeasureOptions]) -> Measurement:
    """The entropy and Gini of a table's rows, and the scores of splits of them.

    by: attributes ("color") or tests ("eyes<=4", "age in {youth, senior}"). By default, every attribute.
    where: conditions that the rows must meet, in order. A row with a gap goes on with a part of its weight.
    compare: sets of rows, each given as `where` is, to find the one with the most entropy.
    base: of the logarithms: 2, 10, "e" or any number above 1.
    `options` are those of `solve`. Its `criterion` (or `algorithm`) ranks the splits and picks thresholds.
    """
    conditions = [options.get("by"), options.get("where"), options.get("compare")]
    training = {"textbook": True} | among(options, TrainOptions)
    problem = as_in_book(prepare(data, conditions, **training), options)
    return Measurement(measure_table(problem, **among(options, QuestionOptions)), (data,))


@public(CountOptions)
def entropy(*counts: Any, **options: Unpack[CountOptions]) -> Measurement:
    """Entropy and Gini from counts, probabilities or fractions: entropy(7, 3), entropy("7/10", "3/10").

    With a list for each branch of a split, also its gain and the rest: entropy([2, 3], [4, 0], [3, 2]).
    With `compare=True`, each list is a set of its own, and the answer is the one with the most entropy.
    """
    return Measurement(measure_counts(*counts, **options))
