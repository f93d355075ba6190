import math
from itertools import product

import pytest
from support import agrees, at_most, draw

import pacfn as p
from pacfn import bounds, lab
from pacfn.lab.catalogue import PROBLEMS


def sauer(d, m):
    return sum(math.comb(m, i) for i in range(d + 1))


@pytest.mark.parametrize(
    ("pac", "m", "count"),
    [
        (p.half_line_pac, 30, 31),
        (p.stump_pac, 30, 60),
        (p.interval_pac, 30, sauer(2, 30)),
        (p.k_intervals_pac(2), 10, 386),
        (p.interval_pac, 0, 1),
    ],
)
def test_growth_functions(pac, m, count):
    fits = []
    counting = pac._replace(learn_fn=lambda data: fits.append(0) or pac.learn_fn(data))
    assert len(lab.labellings(counting, draw(p.sample_from(m, p.random_double)))) == count
    assert len(fits) <= (m + 2) * count


@pytest.mark.parametrize("pac", [p.box_pac, p.conjunction_pac(3)])
def test_labellings_against_brute_force(pac):
    points = draw(p.sample_from(7, pac.distribution))
    every = (list(zip(points, ys, strict=True)) for ys in product([False, True], repeat=7))
    fitted = {
        tuple(y for _, y in data) for data in every if not p.error_of(pac.learn_fn(data), data)
    }
    assert lab.labellings(pac, points) == fitted
    for m in range(7):
        assert lab.shatters(pac, points[:m]) == (len({ys[:m] for ys in fitted}) == 2**m)


@pytest.mark.parametrize(
    ("name", "dim"),
    [
        (name, dim)
        for name, entry in PROBLEMS.items()
        for dim in ([1, 3] if entry.dim else [None])
        if "published" not in name
    ],
)
def test_each_stated_dimension_is_found(name, dim):
    problem = lab.named_problem(name, dim)
    found = draw(lab.vc_dimension(problem, budget=6000 if dim == 3 else 500))
    assert found.dim == len(found.points) == problem.vc_dimension
    assert bounds.vc_blumer(found.dim) in problem.bounds
    assert lab.shatters(problem, found.points)
    assert found.exact == (name == "conjunction")
    assert ("at least" in str(found)) != found.exact


def test_a_learner_that_misfits_what_it_could_fit():
    def shy(data):
        return p.learn_interval(data if len(data) > 3 else data[:1])

    pac = p.interval_pac._replace(learn_fn=shy)
    assert len(lab.labellings(pac, range(6))) == sauer(2, 6)
    with pytest.warns(UserWarning, match="may be missing"):
        lab.labellings(pac, range(13))


def test_a_memoriser_ends_at_the_budget():
    memoriser = p.interval_pac._replace(learn_fn=lambda data: dict(data).get)
    found = draw(lab.vc_dimension(memoriser, budget=300))
    assert (found.dim, found.fits, found.exact) == (7, 300, False)
    assert "budget of 300 fits ended the search" in str(found)


def test_a_learner_that_raises_is_told_what_it_must_do():
    picky = p.interval_pac._replace(learn_fn=lambda data: p.HalfLine(min(x for x, y in data if y)))
    with pytest.raises(ValueError, match="even for examples that nothing fits"):
        lab.shatters(picky, [0.5])


@pytest.mark.parametrize(("dim", "m"), [(2, 10), (4, 30), (8, 30)])
def test_the_hard_distribution_attains_the_lower_bound(dim, m):
    light, epsilon, n = dim - 1, 0.1, 1500
    # The heavy point's label is known, and the others are coins.
    targets = p.random_bool_vector(light).map(lambda coins: (False, *coins).__getitem__)

    def failures(r):
        q = (1 + 1e-6) * epsilon / r
        points = p.weighted([(0, 1 - light * q), *((at, q) for at in range(1, dim))])
        pac = p.PACTuple(
            points, targets, lambda data: {x for x, y in data if y}.__contains__, epsilon
        )
        return draw(lab.measure_delta(pac, m, n, risk="exact")).failures

    counts, least = (
        [failures(r) for r in range(1, min(dim, 4))],
        bounds.vc_lower(dim).delta(m, epsilon),
    )
    assert all(at_most(count, n, least) for count in counts)
    assert any(agrees(count, n, least) for count in counts)
