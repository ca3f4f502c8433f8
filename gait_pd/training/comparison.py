"""The comparison of classifiers in Rehman et al. 2019, on any cohort: `python -m gait_pd.training.comparison COHORT`.

The paper's twelve classifiers run with their default settings, on all 16 characteristics and on those that
recursive feature elimination keeps. Departures:
- The elimination, and the choice of how many to keep, happen inside each training fold. The paper ranks the
  characteristics on the whole cohort, which flatters the test figures.
- Every person is tested once, in folds by person or by site; the paper tests a tenth of them.
- A missing characteristic takes the training fold's median.
"""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import RFECV
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from gait_pd.errors import InputError
from gait_pd.screening.features import GROUPS, derive
from gait_pd.screening.kinds.characteristics import Options
from gait_pd.training.cohort import load_dataset
from gait_pd.training.dataset import Dataset
from gait_pd.training.fitting import learnable
from gait_pd.training.folds import default_split, split
from gait_pd.training.metrics import auc

ALL = "all 16"


def classifiers(seed: int) -> dict[str, Any]:
    voters = [("lda", LinearDiscriminantAnalysis()), ("bayes", GaussianNB()), ("svm", SVC())]
    return {
        "Logistic regression": LogisticRegression(),
        "Linear discriminant": LinearDiscriminantAnalysis(),
        "Nearest neighbours": KNeighborsClassifier(),
        "Decision tree": DecisionTreeClassifier(random_state=seed),
        "Naive Bayes": GaussianNB(),
        "SVM, radial kernel": SVC(),
        "Random forest": ensemble.RandomForestClassifier(random_state=seed),
        "Bagged trees": ensemble.BaggingClassifier(random_state=seed),
        "Extra trees": ensemble.ExtraTreesClassifier(random_state=seed),
        "AdaBoost": ensemble.AdaBoostClassifier(random_state=seed),
        "Gradient boosting": ensemble.GradientBoostingClassifier(random_state=seed),
        "Vote of LDA, Bayes and SVM": ensemble.VotingClassifier(voters),
    }


def rankers(seed: int) -> dict[str, Any]:
    return {
        "RFE, SVM": SVC(kernel="linear"),
        "RFE, logistic": LogisticRegression(),
        "RFE, forest": ensemble.RandomForestClassifier(20, criterion="entropy", random_state=seed),
    }


def compare(
    data: Dataset, models: dict[str, Any], selectors: dict[str, Any], folds: int = 10, seed: int = 0
) -> tuple[dict[str, dict[str, tuple[float, float]]], dict[str, Counter[str]]]:
    """Accuracy and AUC by classifier and selection, and how many folds of each selection kept each characteristic."""
    features, _ = derive(data.inputs["values"], data.inputs["uncertainties"], GROUPS["paper"])
    labels = data.labels["parkinson"].astype(int)
    results = {name: {way: np.zeros((2, len(data))) for way in (ALL, *selectors)} for name in models}
    kept: dict[str, Counter[str]] = {way: Counter() for way in selectors}
    for train, test in split(data, default_split(data), folds, seed):
        learnable("characteristics", Options(), data[train])
        present = np.isfinite(features[train]).any(axis=0)
        prepare = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(features[train][:, present])
        scores = prepare.transform(features[:, present])
        columns = {ALL: np.ones(present.sum(), bool)}
        for way, ranker in selectors.items():
            inner = split(data[train], seed=seed)
            columns[way] = RFECV(ranker, cv=inner, scoring="f1").fit(scores[train], labels[train]).support_
            kept[way].update(np.array(GROUPS["paper"])[present][columns[way]].tolist())
        for name, model in models.items():
            for way, chosen in columns.items():
                model.fit(scores[train][:, chosen], labels[train])
                results[name][way][:, test] = _answers(model, scores[test][:, chosen])
    figures = {
        name: {way: (float(np.mean(said == labels)), auc(labels, score)) for way, (said, score) in ways.items()}
        for name, ways in results.items()
    }
    return figures, kept


def _answers(model: Any, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Its labels, and the best ranking that it offers."""
    if hasattr(model, "predict_proba"):
        return model.predict(scores), model.predict_proba(scores)[:, 1]
    return model.predict(scores), getattr(model, "decision_function", model.predict)(scores)


def report(data: Dataset, seed: int = 0) -> str:
    figures, kept = compare(data, classifiers(seed), rankers(seed), seed=seed)
    lines = [f"| Accuracy (AUC) | {' | '.join((ALL, *kept))} |", "|---" * (2 + len(kept)) + "|"]
    for name, ways in figures.items():
        lines.append(f"| {name} | {' | '.join(f'{right:.0%} ({area:.2f})' for right, area in ways.values())} |")
    for way, counts in kept.items():
        lines.append(f"\n{way} kept, in so many folds: {', '.join(f'{n} {k}' for n, k in counts.most_common())}")
    return "\n".join(lines)


def main() -> None:
    parser = ArgumentParser(description="Compare twelve classifiers of the 16 gait characteristics.")
    parser.add_argument("cohort", type=Path, help="a cohort table of recordings or of measures")
    try:
        print(report(load_dataset(parser.parse_args().cohort, "characteristics", Options())))
    except InputError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
