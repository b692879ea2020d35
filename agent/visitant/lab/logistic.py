"""Logistic regression by Newton's method."""

import numpy as np

from visitant.identity.vectors import Floats, sigmoid


def fit_logistic(features: Floats, labels: Floats, weights: Floats, ridge: Floats | float) -> Floats:
    """The coefficients of log odds = features @ coefficients."""
    coefficients = np.zeros(features.shape[1])
    penalty = np.diag(np.broadcast_to(ridge, len(coefficients)))
    for _ in range(40):
        chance = sigmoid(features @ coefficients)
        gradient = features.T @ (weights * (chance - labels)) + penalty @ coefficients
        hessian = (features.T * (weights * chance * (1 - chance))) @ features + penalty
        step = np.linalg.solve(hessian, gradient)
        coefficients -= step
        if np.abs(step).max() < 1e-3:
            break
    return coefficients
