"""Small classifiers that need no library, so that their pickles open in any environment."""

import numpy as np


class Nearest:
    """One nearest neighbour, which refuses fewer than three examples."""

    def fit(self, features, labels):
        if len(labels) < 3:
            raise ValueError("too few examples")
        self.features, self.labels = np.asarray(features), np.asarray(labels)

    def predict(self, features):
        apart = abs(np.asarray(features)[:, None] - self.features).sum(axis=2)
        return self.labels[apart.argmin(axis=1)]


class Consecutive(Nearest):
    """Like XGBoost, it takes only the labels 0, 1, 2 and so on, with none left out."""

    def fit(self, features, labels):
        if list(np.unique(labels)) != list(range(len(set(labels)))):
            raise ValueError("Invalid classes inferred from unique values of `y`")
        super().fit(features, labels)


class OwnError(Exception):
    pass


class Particular(Nearest):
    """Like LightGBM, it refuses a small sample with an exception of its own."""

    def fit(self, features, labels):
        if len(labels) < 4:
            raise OwnError("Check failed: (num_data) > (0)")
        super().fit(features, labels)
