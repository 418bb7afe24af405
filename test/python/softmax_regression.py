"""Every measure of a softmax regression, from closed forms in NumPy, SciPy and scikit-learn.

With a = (x, 1), an example's gradient is (p - y) ⊗ a and its Hessian is (diag p - pp') ⊗ aa'.
Gaussian noise on the weights is Gaussian noise on the logits, which quadrature integrates.
Nothing here uses PyTorch or the probe.
"""

from itertools import combinations, product

import numpy as np
from numpy.linalg import norm
from scipy import optimize, special, stats
from sklearn import metrics


class SoftmaxRegression:
    def __init__(self, weights, initial, inputs, labels):
        """The last column of the weights is the bias."""
        self.w, self.initial, self.labels = weights, initial, labels
        self.a = np.c_[inputs, np.ones(len(labels))]
        self.n, self.classes = len(labels), len(weights)
        self.y = np.eye(self.classes)[labels]
        self.z = self.a @ weights.T
        self.p = special.softmax(self.z, axis=1)
        self.loss = metrics.log_loss(labels, self.p)
        self.g = np.array([np.kron(r, a) for r, a in zip(self.p - self.y, self.a, strict=True)])
        pairs = zip(self.p, self.a, strict=True)
        self.h = np.mean(
            [np.kron(np.diag(p) - np.outer(p, p), np.outer(a, a)) for p, a in pairs], 0
        )

    def expected(self):
        families = [self.norms, self.margins, self.sharpness, self.optimization]
        families += [self.criteria, self.outputs, self.calibration]
        return {name: value for family in families for name, value in family().items()}

    def norms(self):
        matrix = self.w[:, :-1]
        return {
            "parameter_norm": norm(self.w),
            "parameter_l1_norm": norm(self.w.ravel(), 1),
            "distance_from_init": norm(self.w - self.initial),
            "spectral_distance_from_init": norm((self.w - self.initial)[:, :-1], 2),
            "log_spectral_product": np.log(norm(matrix, 2)),
            "log_frobenius_product": np.log(norm(matrix)),
            "stable_rank_sum": (norm(matrix) / norm(matrix, 2)) ** 2,
            "log_spectral_complexity": np.log(norm(matrix) / np.sqrt(self.n)),
            "log_path_norm": np.log(norm(self.w)),
            "fisher_rao_norm": np.sqrt(np.mean(((self.p - self.y) * self.z).sum(1) ** 2)),
        }

    def margins(self):
        matrix, rows = self.w[:, :-1], np.arange(self.n)
        rivals = np.where(self.y == 1, -np.inf, self.z).argmax(1)
        margins = self.z[rows, self.labels] - self.z[rows, rivals]
        return {
            "margin_mean": margins.mean(),
            "margin_p10": np.percentile(margins, 10),
            "log_spectral_margin": np.log(np.median(margins) / norm(matrix, 2)),
            "log_frobenius_margin": np.log(np.median(margins) / norm(matrix)),
            "log_path_margin": np.log(np.median(margins) / norm(self.w)),
            "input_margin": np.median(margins / norm(matrix[self.labels] - matrix[rivals], axis=1)),
        }

    def sharpness(self):
        w, gradient = self.w.ravel(), self.g.mean(0)
        # The loss is convex, so its maximum over a box is at one of the corners.
        corners = np.array(list(product([-1, 1], repeat=w.size))) * 5e-4 * (abs(w) + 1)
        sigma = self.tolerated(np.ones_like(self.w))
        return {
            "sam_sharpness": self.rise(0.05 * gradient / norm(gradient)),
            "adaptive_sharpness": self.rise(0.5 * w**2 * gradient / norm(w * gradient)),
            "worst_case_sharpness": max(map(self.rise, corners)) / (1 + self.loss),
            "average_sharpness": 0.01**2 / 2 * np.trace(self.h),
            "pac_bayes_flatness": sigma**-2,
            "pac_bayes_magnitude_flatness": self.tolerated(abs(self.w)) ** -2,
            "pac_bayes_init": norm(self.w - self.initial) ** 2 / (2 * self.n * sigma**2),
            "pac_bayes_origin": norm(w) ** 2 / (2 * self.n * sigma**2),
            "hessian_trace": np.trace(self.h),
            "hessian_frobenius_norm": norm(self.h),
            "hessian_top_eigenvalue": np.linalg.eigvalsh(self.h)[-1],
            # The Fisher information of a softmax regression equals its Hessian.
            "fisher_trace": np.trace(self.h),
        }

    def optimization(self):
        mean, variance = self.g.mean(0), self.g.var(0)
        cosines = metrics.pairwise.cosine_similarity(self.g)
        return {
            "gradient_norm": norm(mean),
            "example_gradient_norm": norm(self.g, axis=1).mean(),
            "gradient_variance": variance.sum(),
            "gradient_noise_scale": variance.sum() / (mean @ mean),
            "gradient_snr": np.mean(mean**2 / variance),
            "gradient_alignment": np.mean([cosines[ij] for ij in combinations(range(self.n), 2)]),
            "input_gradient_norm": norm((self.p - self.y) @ self.w[:, :-1], axis=1).mean(),
        }

    def criteria(self):
        n, k, deviance = self.n, self.w.size, 2 * self.n * self.loss
        squared = (self.g**2).mean(0)
        log_p, mass = self.noisy_log_likelihoods(self.tolerated(np.ones_like(self.w)))
        variances = log_p**2 @ mass - (log_p @ mass) ** 2
        return {
            "aic": (deviance + 2 * k) / n,
            "aicc": (deviance + 2 * k + 2 * k * (k + 1) / (n - k - 1)) / n,
            "bic": (deviance + k * np.log(n)) / n,
            "tic": (deviance + 2 * np.sum(squared / (np.diag(self.h) + 1 / n))) / n,
            "tic_trace_ratio": squared.sum() / np.trace(self.h),
            "waic": -2 * (np.log(np.exp(log_p) @ mass).sum() - variances.sum()) / n,
        }

    def outputs(self):
        ordered = np.sort(self.p, axis=1)
        return {
            "cross_entropy": self.loss,
            "entropy": stats.entropy(self.p, axis=1).mean(),
            "confidence": ordered[:, -1].mean(),
            "probability_gap": np.mean(ordered[:, -1] - ordered[:, -2]),
            "logit_norm": np.sqrt(self.classes) * self.z.std(1).mean(),
            "energy": -np.log(np.exp(self.z).sum(1)).mean(),
            "prediction_nuclear_norm": norm(self.p, "nuc") / np.sqrt(self.n * self.classes),
        }

    def calibration(self):
        confidence, correct = self.p.max(1), self.p.argmax(1) == self.labels
        bins = np.split(np.argsort(confidence), 15)
        smoothed = self.y * (1 - 1 / (self.n + 1)) + 1 / (self.n + 1) / self.classes
        best = optimize.minimize_scalar(
            lambda t: -(smoothed * special.log_softmax(self.z / t, axis=1)).sum(),
            bounds=(0.01, 100),
            options={"xatol": 1e-9},
        )
        return {
            "ece": np.dot(*_reliability(confidence, correct)),
            "mce": _reliability(confidence, correct)[0].max(),
            "adaptive_ece": np.mean([abs(confidence[i].mean() - correct[i].mean()) for i in bins]),
            "classwise_ece": np.mean(
                [np.dot(*_reliability(p, y)) for p, y in zip(self.p.T, self.y.T, strict=True)]
            ),
            "brier_score": metrics.brier_score_loss(self.labels, self.p),
            "temperature": best.x,
        }

    def rise(self, move):
        logits = self.a @ (self.w + move.reshape(self.w.shape)).T
        return -(self.y * special.log_softmax(logits, axis=1)).sum(1).mean() - self.loss

    def noisy_log_likelihoods(self, deviations):
        """Each example's log-likelihood at Gauss-Hermite nodes, and the nodes' probabilities."""
        nodes, weights = np.polynomial.hermite_e.hermegauss(9)
        grid = np.array(list(product(nodes, repeat=self.classes)))
        mass = np.prod(list(product(weights / weights.sum(), repeat=self.classes)), axis=1)
        spread = np.sqrt(self.a**2 @ (np.ones_like(self.w) * deviations).T ** 2)
        log_p = special.log_softmax(self.z[:, None] + spread[:, None] * grid, axis=2)
        return (log_p * self.y[:, None]).sum(2), mass

    def tolerated(self, shape):
        def excess(scale):
            log_p, mass = self.noisy_log_likelihoods(scale * shape)
            return -(log_p @ mass).mean() - self.loss - 0.1

        return optimize.brentq(excess, 1e-4, 5)


def _reliability(probabilities, outcomes):
    """The gap and the share of the examples in each of 15 bins that has any."""
    gaps = stats.binned_statistic(probabilities, probabilities - outcomes, bins=15, range=(0, 1))
    counts = np.histogram(probabilities, bins=15, range=(0, 1))[0]
    return abs(gaps.statistic[counts > 0]), counts[counts > 0] / len(outcomes)
