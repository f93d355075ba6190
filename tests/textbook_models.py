"""Sound models in plain NumPy, each with the model of scikit-learn's that it is meant to be."""

import numpy as np
from sklearn import discriminant_analysis, linear_model, naive_bayes, neighbors, tree
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


class Classifier(ClassifierMixin, BaseEstimator):
    def fit(self, x, y):
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.learn(np.asarray(x, float), codes, len(self.classes_))
        return self

    def predict(self, x):
        return self.classes_[self.answer(np.asarray(x, float))]


class Regressor(RegressorMixin, BaseEstimator):
    def fit(self, x, y):
        self.learn(np.asarray(x, float), np.asarray(y, float))
        return self

    def predict(self, x):
        return self.answer(np.asarray(x, float))


class Neighbours(Classifier):
    def learn(self, x, y, k):
        self.x_, self.votes_ = x, np.eye(k)[y]

    def answer(self, x):
        distances = ((x[:, None] - self.x_) ** 2).sum(axis=2)
        nearest = np.argsort(distances, axis=1)[:, :5]
        return np.argmax(self.votes_[nearest].sum(axis=1), axis=1)


class Centroid(Classifier):
    def learn(self, x, y, k):
        self.centres_ = np.array([np.mean(x[y == c], axis=0) for c in range(k)])

    def answer(self, x):
        return np.argmin(np.sum((x[:, None] - self.centres_) ** 2, axis=2), axis=1)


class Bayes(Classifier):
    def learn(self, x, y, k):
        self.means_ = np.array([np.mean(x[y == c], axis=0) for c in range(k)])
        self.spreads_ = np.array([np.var(x[y == c], axis=0) + 1e-9 for c in range(k)])
        self.priors_ = np.log(np.bincount(y) / len(y))

    def answer(self, x):
        terms = (x[:, None] - self.means_) ** 2 / self.spreads_ + np.log(self.spreads_)
        return np.argmax(self.priors_ - 0.5 * np.sum(terms, axis=2), axis=1)


class Discriminant(Classifier):
    def learn(self, x, y, k):
        means = np.array([np.mean(x[y == c], axis=0) for c in range(k)])
        centred = x - means[y]
        self.slopes_ = means @ np.linalg.pinv(centred.T @ centred / len(y))
        priors = np.log(np.bincount(y) / len(y))
        self.offsets_ = priors - 0.5 * np.sum(self.slopes_ * means, axis=1)

    def answer(self, x):
        return np.argmax(x @ self.slopes_.T + self.offsets_, axis=1)


class Logistic(Classifier):
    def learn(self, x, y, k):
        self.mean_, self.scale_ = np.mean(x, axis=0), np.std(x, axis=0) + 1e-9
        x, wanted = (x - self.mean_) / self.scale_, np.eye(k)[y]
        self.slopes_, self.offsets_ = np.zeros((x.shape[1], k)), np.zeros(k)
        for _ in range(60):
            scores = x @ self.slopes_ + self.offsets_
            odds = np.exp(scores - np.max(scores, axis=1, keepdims=True))
            misses = odds / np.sum(odds, axis=1, keepdims=True) - wanted
            self.slopes_ -= (x.T @ misses + self.slopes_) / len(y)
            self.offsets_ -= np.mean(misses, axis=0)

    def answer(self, x):
        return np.argmax((x - self.mean_) / self.scale_ @ self.slopes_ + self.offsets_, axis=1)


class Tree(Classifier):
    def learn(self, x, y, k):
        def grown(x, votes, depth):
            best, totals = None, votes.sum(axis=0)
            for j in range(x.shape[1] if depth < 4 and np.max(totals) < len(x) else 0):
                order = np.argsort(x[:, j])
                values, left = x[order, j], np.cumsum(votes[order], axis=0)[:-1]
                sides = left, totals - left
                purity = sum(np.sum(n**2, axis=1) / np.sum(n, axis=1) for n in sides)
                at = np.argmax(purity * (values[1:] > values[:-1]))
                if values[at + 1] > values[at] and (best is None or purity[at] > best[0]):
                    best = purity[at], j, (values[at] + values[at + 1]) / 2
            if best is None:
                return np.argmax(totals)
            low = x[:, best[1]] <= best[2]
            return best[1], best[2], *(grown(x[s], votes[s], depth + 1) for s in (low, ~low))

        self.root_ = grown(x, np.eye(k)[y], 0)

    def answer(self, x):
        def leaves(node):
            if not isinstance(node, tuple):
                return np.full(len(x), node)
            return np.where(x[:, node[0]] <= node[1], leaves(node[2]), leaves(node[3]))

        return leaves(self.root_)


class Ridge(Regressor):
    def learn(self, x, y):
        middle, level = np.mean(x, axis=0), np.mean(y)
        centred = x - middle
        self.slopes_ = np.linalg.solve(centred.T @ centred + np.eye(x.shape[1]), centred.T @ y)
        self.offset_ = level - middle @ self.slopes_

    def answer(self, x):
        return x @ self.slopes_ + self.offset_


class NearMean(Regressor):
    def learn(self, x, y):
        self.x_, self.y_ = x, y

    def answer(self, x):
        distances = np.sum((x[:, None] - self.x_) ** 2, axis=2)
        return np.mean(self.y_[np.argsort(distances, axis=1)[:, :5]], axis=1)


LIKE = {
    Neighbours: neighbors.KNeighborsClassifier(),
    Centroid: neighbors.NearestCentroid(),
    Bayes: naive_bayes.GaussianNB(),
    Discriminant: discriminant_analysis.LinearDiscriminantAnalysis(),
    Logistic: make_pipeline(StandardScaler(), linear_model.LogisticRegression()),
    Tree: tree.DecisionTreeClassifier(max_depth=4),
    Ridge: linear_model.Ridge(),
    NearMean: neighbors.KNeighborsRegressor(),
}
