"""The core four as students work them from the syllabus, honestly or with one named mistake."""

from collections.abc import Callable
from dataclasses import dataclass
from math import fsum, log, pi, sqrt

from tests.independent.pencil import Box


def two_gaussians(given, pencil, mistake):
    mu0, mu1, sigma, pi1, cost = (float(given[name]) for name in ("mu0", "mu1", "sigma", "pi1", "cost"))
    pi0, gap, middle = 1 - pi1, mu1 - mu0, (mu0 + mu1) / 2
    variance = sigma if mistake == "sigma-for-variance" else sigma**2
    log_odds = 0 if mistake == "ignores-priors" else pencil.aside(log(pi1 / pi0), "b")

    a = pencil.answer("a", gap / variance)
    b = pencil.answer(
        "b",
        pencil.formula(
            lambda: log_odds - pencil.aside((mu1**2 - mu0**2) / (2 * variance), "b"),
            lambda: log_odds - a * middle,
        ),
    )
    a = pencil.recall("a")
    threshold = pencil.answer(
        "threshold",
        pencil.formula(
            lambda: -b / a,
            lambda: middle - log_odds / a,
            lambda: middle - variance * log_odds / gap,
        ),
    )

    a, b = pencil.recall("a"), pencil.recall("b")
    phi, side = pencil.normal_table(), 1 if gap > 0 else -1
    false_alarms = pencil.aside(1 - phi(side * (threshold - mu0) / sigma), "risk")
    misses = pencil.aside(phi(side * (threshold - mu1) / sigma), "risk")
    weight0, weight1 = (pi1, pi0) if mistake == "swaps-priors" else (pi0, pi1)
    pencil.answer("risk", weight0 * false_alarms + weight1 * misses)

    log_cost = pencil.aside(-log(cost) if mistake == "cost-wrong-way" else log(cost), "cost_threshold")
    threshold = pencil.recall("threshold")
    pencil.answer(
        "cost_threshold",
        pencil.formula(
            lambda: -(b + log_cost) / a,
            lambda: threshold - log_cost / a,
            lambda: threshold - variance * log_cost / gap,
            lambda: middle - (log_odds + log_cost) / a,
            lambda: middle - variance * (log_odds + log_cost) / gap,
        ),
    )

    spread = sigma if mistake == "no-root-two" else sigma * sqrt(2)
    pencil.answer("auc", pencil.normal_table()(pencil.aside(abs(gap) / spread, "auc")))


def bayes_screening(given, pencil, mistake):
    ill, sensitivity, specificity = (float(given[k]) for k in ("prevalence", "sensitivity", "specificity"))
    if mistake == "swaps-rates":
        sensitivity, specificity = specificity, sensitivity
    healthy, alarm = 1 - ill, 1 - specificity
    true_positives = pencil.aside(ill * sensitivity, "p_positive", "ppv")
    false_positives = pencil.aside(healthy * alarm, "p_positive", "ppv")
    true_negatives = pencil.aside(healthy * specificity, "npv")
    false_negatives = pencil.aside(ill * (1 - sensitivity), "npv")

    def from_odds(odds):
        return odds / (1 + odds)

    if mistake == "forgets-healthy-share":
        false_positives = pencil.random.choice([alarm, 0])
    positive = pencil.answer("p_positive", true_positives + false_positives)

    ppv = pencil.formula(
        lambda: true_positives / positive,
        lambda: true_positives / (true_positives + false_positives),
        lambda: 1 - false_positives / positive,
        lambda: from_odds(ill / healthy * sensitivity / alarm),
    )
    ppv = pencil.answer("ppv", sensitivity if mistake == "inverts-conditional" else ppv)
    positive = pencil.recall("p_positive")
    pencil.answer(
        "npv",
        pencil.formula(
            lambda: true_negatives / (1 - positive),
            lambda: true_negatives / (true_negatives + false_negatives),
            lambda: 1 - false_negatives / (1 - positive),
        ),
    )
    pencil.answer(
        "ppv_twice",
        pencil.formula(
            lambda: ppv * sensitivity / (ppv * sensitivity + (1 - ppv) * alarm),
            lambda: ill * sensitivity**2 / (ill * sensitivity**2 + healthy * alarm**2),
            lambda: from_odds(ill / healthy * (sensitivity / alarm) ** 2),
        ),
    )


def _sum_of_squares(x, mean, pencil):
    return pencil.formula(
        lambda: fsum((value - mean) ** 2 for value in x),
        lambda: fsum(value**2 for value in x) - len(x) * mean**2,
        lambda: fsum(value**2 for value in x) - fsum(x) ** 2 / len(x),
    )


def ci_mean_t(given, pencil, mistake):
    x, level = [float(value) for value in given["x"]], float(given["level"])
    n = len(x)
    mean = pencil.answer("mean", fsum(x) / n)
    divisor = n if mistake == "divides-by-n" else n - 1
    sd = pencil.answer("sd", sqrt(pencil.aside(_sum_of_squares(x, mean, pencil) / divisor, "sd")))

    p = level if mistake == "one-sided" else (1 + level) / 2
    critical = pencil.normal_quantile(p) if mistake == "z-for-t" else pencil.t_quantile(p, n - 1)
    error = sd if mistake == "no-root-n" else pencil.aside(sd / sqrt(n), "lower")
    margin = pencil.aside(critical * error, "lower")
    pencil.answer("lower", pencil.recall("mean") - margin)
    pencil.answer("upper", pencil.recall("mean") + margin)


def mle_normal(given, pencil, mistake):
    x = [float(value) for value in given["x"]]
    n = len(x)
    mean = pencil.answer("mean", fsum(x) / n)
    squares = pencil.aside(_sum_of_squares(x, mean, pencil), "variance")
    variance = squares / (n - 1 if mistake == "divides-by-n-1" else n)
    variance = pencil.answer("variance", sqrt(variance) if mistake == "sd-for-variance" else variance)

    mean = pencil.recall("mean")
    constant = 1 if mistake == "drops-constant" else 2 * pi
    logarithm = pencil.aside(log(constant * variance), "loglik")
    pencil.answer(
        "loglik",
        pencil.formula(
            lambda: -n / 2 * (logarithm + 1),
            lambda: -n / 2 * logarithm - squares / (2 * variance),
            lambda: fsum(-logarithm / 2 - (value - mean) ** 2 / (2 * variance) for value in x),
        ),
    )


@dataclass(frozen=True)
class Paper:
    work: Callable
    boxes: dict
    mistakes: tuple


PAPERS = {
    "two-gaussians": Paper(
        two_gaussians,
        {
            "a": Box(3),
            "b": Box(3),
            "threshold": Box(3),
            "risk": Box(3, probability=True),
            "cost_threshold": Box(3),
            "auc": Box(3, probability=True),
        },
        ("ignores-priors", "sigma-for-variance", "swaps-priors", "cost-wrong-way", "no-root-two"),
    ),
    "bayes-screening": Paper(
        bayes_screening,
        {
            "p_positive": Box(4, probability=True),
            "ppv": Box(3, significant=True, probability=True),
            "npv": Box(4, probability=True),
            "ppv_twice": Box(3, significant=True, probability=True),
        },
        ("inverts-conditional", "swaps-rates", "forgets-healthy-share"),
    ),
    "ci-mean-t": Paper(
        ci_mean_t,
        dict.fromkeys(("mean", "sd", "lower", "upper"), Box(2)),
        ("z-for-t", "divides-by-n", "one-sided", "no-root-n"),
    ),
    "mle-normal": Paper(
        mle_normal,
        dict.fromkeys(("mean", "variance", "loglik"), Box(2)),
        ("divides-by-n-1", "sd-for-variance", "drops-constant"),
    ),
}
