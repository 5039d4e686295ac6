import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.calibration import calibration_curve

from statproof.calibration import measures as proved
from statproof.kernel import evaluate
from statref.calibration import (
    brier_score,
    expected_calibration_error,
    log_loss,
    pinball_loss,
    quantile_calibration_curve,
    reliability_curve,
)
from statref.errors import InvalidInput
from tests.support.strategies import positives, reals
from tests.support.tolerance import assert_close


@given(st.lists(st.tuples(positives, st.integers(1, 5)), min_size=2, max_size=4))
def test_the_losses_are_the_proved_expectations(classes):
    weights, counts = map(np.array, zip(*classes, strict=True))
    s, labels = weights / weights.sum(), np.repeat(np.arange(len(counts)), counts)
    at = {proved.s: s, proved.p: counts / counts.sum()}
    predictions = np.tile(s, (len(labels), 1))
    assert_close(brier_score(predictions, labels), evaluate(proved.brier(proved.s), at))
    assert_close(log_loss(predictions, labels), evaluate(proved.log_loss(proved.s), at))


@given(reals, reals, st.integers(1, 99))
def test_the_pinball_loss_is_the_proved_one(y, g, percent):
    at = {proved.y: y, proved.g: g, proved.tau: percent / 100}
    assert_close(pinball_loss(y, [g], percent / 100), evaluate(proved.pinball(proved.g), at))


def test_binary_measures_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    scores = rng.beta(2, 1, 300)
    labels = rng.random(300) < scores**2
    observed, predicted = calibration_curve(labels, scores, n_bins=10)
    curve = reliability_curve(scores, labels)
    assert_close(curve.observed, observed)
    assert_close(curve.predicted, predicted)
    assert expected_calibration_error(scores, labels) == expected_calibration_error(
        scores, labels, 10
    )
    assert_close(brier_score(scores, labels), metrics.brier_score_loss(labels, scores))
    assert_close(log_loss(scores, labels), metrics.log_loss(labels, scores))
    assert brier_score(scores[:, None], labels) == brier_score(scores, labels)
    both = np.column_stack([1 - scores, scores])
    assert_close(brier_score(both, labels), 2 * brier_score(scores, labels))


def test_the_pinball_loss_averages_over_levels():
    rng = np.random.default_rng(0)
    y, quantiles, levels = rng.normal(size=20), rng.normal(size=(20, 3)), [0.0, 0.3, 1.0]
    each = [metrics.mean_pinball_loss(y, quantiles[:, k], alpha=levels[k]) for k in range(3)]
    assert_close(pinball_loss(y, quantiles, levels), np.mean(each))


def test_empty_bins_are_left_out_and_the_rest_are_weighted():
    scores, labels = [0, 0.125, 0.25, 0.125, 1], [0, 1, 0, 1, 0]
    curve = reliability_curve(scores, labels, 3)
    assert curve.counts.tolist() == [4, 1]
    assert curve.predicted.tolist() == [0.125, 1]
    assert curve.observed.tolist() == [0.5, 0]
    assert_close(expected_calibration_error(scores, labels, 3), (4 * 0.375 + 1) / 5)


def test_the_log_loss_clips_nothing():
    assert log_loss([0, 1], [0, 1]) == 0
    assert log_loss([0.0], [1]) == log_loss([[1, 0]], [1]) == np.inf
    assert log_loss([1e-30], [0]) == 1e-30
    assert_close(log_loss([1e-30], [1]), 30 * np.log(10))


def test_an_outcome_equal_to_its_quantile_is_covered():
    curve = quantile_calibration_curve([1, 2, 3, 4], [[1, 9], [1, 9], [1, 9], [1, 3]])
    assert curve.tolist() == [0.25, 0.75]


@pytest.mark.parametrize(
    ("measure", "arguments", "message"),
    [
        (brier_score, ([1.5], [1]), r"probabilities must lie in \[0, 1\]"),
        (brier_score, ([[0.5, 0.6]], [1]), "probabilities must sum to 1"),
        (brier_score, ([[[0.5, 0.5]]], [1]), "probabilities must be 1-D or 2-D"),
        (brier_score, ([[[0.5]]], [1]), "probabilities must be 1-D or 2-D"),
        (brier_score, ([[0.5, 0.5], [0.5, 0.5]], [1]), "labels has 1 entries, but 2"),
        (log_loss, ([[0.5, 0.25, 0.25]], [3]), "whole numbers from 0 to 2, but one is 3"),
        (log_loss, ([0.5, 0.5], [-1, 1]), "labels must be 0 or 1, but one is -1"),
        (log_loss, ([0.5], [0.5]), "but one is 0.5"),
        (log_loss, ([0.5], [0, 1]), "labels has 2 entries"),
        (reliability_curve, ([-0.1], [0]), "scores must lie"),
        (quantile_calibration_curve, ([1, 2], [1]), "quantiles has 1 rows"),
        (quantile_calibration_curve, ([np.nan], [1]), "y holds NaN"),
        (pinball_loss, ([1], [[1, 2]], [0.5]), "quantiles has 2 columns"),
        (pinball_loss, ([1, 2], [1], [0.5]), "quantiles has 1 rows"),
        (pinball_loss, ([1], [1], [50]), "levels must lie"),
        (pinball_loss, ([1e308], [-1e308], [1]), "overflows.*rescale y and quantiles"),
        (pinball_loss, ([np.nan], [1], [0.5]), "y holds NaN"),
    ],
)
def test_bad_input_is_refused_by_name(measure, arguments, message):
    with pytest.raises(InvalidInput, match=message):
        measure(*arguments)
