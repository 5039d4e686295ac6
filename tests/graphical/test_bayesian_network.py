from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare
from sklearn.naive_bayes import CategoricalNB

from statproof.graphical import bayesian_network as proved
from statproof.kernel import evaluate
from statref.errors import InvalidInput, NoAnswer, TooLarge
from statref.graphical import (
    BayesianNetwork,
    conditional,
    is_acyclic,
    is_d_separated,
    is_independent,
    is_locally_markov,
    local_independences,
    naive_bayes_network,
    topological_order,
)
from tests.graphical.networks import (
    counts,
    directed_graphs,
    graphs,
    n_states,
    normalised,
    pair_questions,
    tables,
    three_sets,
)
from tests.support.tolerance import assert_close

COIN, COPY = [0.5, 0.5], [[1, 0], [0, 1]]


def peer(n_nodes, edges):
    graph = nx.empty_graph(n_nodes, nx.DiGraph)
    graph.add_edges_from(edges)
    return graph


def shapes(edges, states):
    return [[states[u] for u, w in sorted(edges) if w == v] + [n] for v, n in enumerate(states)]


def generic_network(n_nodes, edges):
    """Exact tables with no coincidences, so with no independence that the graph does not force."""
    generator = np.random.default_rng(0)
    weights = [generator.integers(1, 10**6, shape) for shape in shapes(edges, [2] * n_nodes)]
    return BayesianNetwork(edges, [normalised(table, axis=-1) for table in weights])


@st.composite
def networks(draw, edges=None):
    edges = edges or draw(graphs(4))
    weights = [draw(counts(*shape)) for shape in shapes(edges, [draw(n_states) for _ in range(4)])]
    weights = [table + (table.sum(axis=-1, keepdims=True) == 0) for table in weights]
    return edges, BayesianNetwork(edges, [normalised(table, axis=-1) for table in weights])


@pytest.mark.parametrize(("n_nodes", "n_dags"), [(1, 1), (2, 3), (3, 25), (4, 543)])
def test_d_separation_agrees_with_networkx_on_every_small_dag(n_nodes, n_dags):
    dags = [edges for edges in directed_graphs(n_nodes) if is_acyclic(n_nodes, edges)]
    assert len(dags) == n_dags
    for edges in dags:
        graph = peer(n_nodes, edges)
        for sets in pair_questions(n_nodes):
            assert is_d_separated(n_nodes, edges, *sets) is nx.is_d_separator(graph, *sets)


@given(st.data(), st.integers(2, 12))
def test_larger_dags_agree_with_networkx(data, n_nodes):
    edges, sets = data.draw(graphs(n_nodes)), data.draw(three_sets(n_nodes))
    graph, order = peer(n_nodes, edges), topological_order(n_nodes, edges)
    assert is_d_separated(n_nodes, edges, *sets) is nx.is_d_separator(graph, *sets)
    assert sorted(order) == list(graph)
    assert all(order.index(u) < order.index(v) for u, v in edges)
    for v, others, parents in local_independences(n_nodes, edges):
        assert parents == sorted(graph.pred[v])
        assert others == sorted(set(graph) - nx.descendants(graph, v) - {v, *parents})
        assert is_d_separated(n_nodes, edges, v, others, parents)


def test_d_separation_is_exact_independence_in_every_shape_of_four_nodes():
    for edges in directed_graphs(4):
        if all(u < v for u, v in edges):
            p = generic_network(4, edges).joint()
            for sets in pair_questions(4):
                assert is_d_separated(4, edges, *sets) is is_independent(p, *sets)


@given(graphs(6), three_sets(6))
def test_d_separation_is_exact_independence_in_larger_networks(edges, sets):
    assert is_d_separated(6, edges, *sets) is is_independent(
        generic_network(6, edges).joint(), *sets
    )


@given(networks(proved.FIGURE_3))
def test_the_joint_of_figure_3_is_the_proved_product(drawn):
    _, network = drawn
    nodes = proved.a, proved.b, proved.c, proved.d
    entries = proved.t_a, proved.t_b, proved.t_c, proved.t_d
    values = {
        t.args[0]: np.moveaxis(own, -1, 0) for t, own in zip(entries, network.tables, strict=True)
    }
    assert network.parents == ((1, 2), (), (1, 3), ())
    for state, got in np.ndenumerate(network.joint()):
        at = dict(zip(nodes, state, strict=True))
        assert float(got) == evaluate(proved.P(*nodes), values | at)


@given(networks())
def test_a_network_is_locally_markov_and_can_be_rebuilt_from_its_joint(drawn):
    edges, network = drawn
    p = network.joint()
    assert p.shape == network.n_states
    assert is_locally_markov(p, edges)
    assert BayesianNetwork.from_joint(p, iter(edges)).joint().tolist() == p.tolist()
    assert_close(BayesianNetwork.from_joint(p.astype(float), edges).joint(), p)


@given(tables(3), graphs(3))
def test_a_table_factorises_just_when_it_is_locally_markov(table, edges):
    factorises = proved.is_own_product(normalised(table), edges)
    assert is_locally_markov(table, edges) is factorises
    if not factorises:
        with pytest.raises(NoAnswer, match="does not factorise"):
            BayesianNetwork.from_joint(table, edges)


def test_from_joint_takes_a_tolerance_and_fills_in_what_is_impossible():
    nearly = [[1, 1], [1, 1.001]]
    assert not is_locally_markov(nearly, [])
    assert BayesianNetwork.from_joint(nearly, [], tolerance=0.01).parents == ((), ())
    network = BayesianNetwork.from_joint([[1, 3], [0, 0]], [(0, 1)])
    assert network.tables[1].tolist() == [[0.25, 0.75], [0.5, 0.5]]


@given(st.data(), networks(), st.permutations(range(4)), st.integers(0, 2), st.integers(0, 2))
def test_a_query_is_a_conditional_of_the_joint(data, drawn, order, n_asked, n_seen):
    edges, network = drawn
    p, asked = network.joint(), order[:n_asked]
    state = data.draw(st.sampled_from(np.argwhere(p > 0).tolist()))
    seen = {v: state[v] for v in order[2:][:n_seen]}
    exact = conditional(p, asked, seen)
    assert network.query(asked, seen).tolist() == exact.tolist()
    floats = BayesianNetwork(edges, [table.astype(float) for table in network.tables])
    assert_close(floats.query(asked, seen), exact)


def test_a_query_enumerates_only_ancestors_and_the_joint_is_refused():
    chain = BayesianNetwork([(v, v + 1) for v in range(39)], [COIN] + 39 * [COPY])
    assert chain.query(0, {3: 1}).tolist() == [0, 1]
    with pytest.raises(TooLarge, match="1,099,511,627,776 entries"):
        chain.joint()
    with pytest.raises(NoAnswer, match="probability zero"):
        chain.query(0, {1: 0, 2: 1})


def test_ancestral_samples_follow_the_joint():
    weights = [
        np.arange(1, 1 + np.prod(s)).reshape(s) for s in shapes(proved.FIGURE_3, [2, 3, 3, 2])
    ]
    network = BayesianNetwork(proved.FIGURE_3, [normalised(table, axis=-1) for table in weights])
    rows, found = network.sample(50_000, seed=0), np.zeros(network.n_states)
    np.add.at(found, tuple(rows.T), 1)
    assert chisquare(found.ravel(), 50_000 * network.joint().astype(float).ravel()).pvalue > 1e-3
    assert (network.sample(9, seed=1) == network.sample(9, seed=np.random.default_rng(1))).all()
    assert (network.sample(9, seed=1) != network.sample(9, seed=2)).any()


def test_an_impossible_state_is_never_drawn():
    network = BayesianNetwork([(1, 0)], [[[1, 0], [0, 1], [1, 0]], [0, 1, 0]])
    assert network.sample(1, seed=0).tolist() == [[1, 1]]
    assert (network.sample(500, seed=0) == 1).all()


@pytest.mark.parametrize(("uniform", "state"), [(0.0, 1), (1 - 2**-53, 2)])
@pytest.mark.parametrize("total", [1 - 5e-7, 1, 1 + 5e-7])
def test_the_extreme_draws_give_possible_states_though_a_table_is_rounded(uniform, state, total):
    class Stuck(np.random.Generator):
        def random(self, size):
            return np.full(size, uniform)

    network = BayesianNetwork([], [[0, 0.5, total - 0.5, 0]])
    assert network.sample(1, seed=Stuck(np.random.PCG64(0))).tolist() == [[state]]


def test_a_node_may_have_as_many_parents_as_numpy_has_axes_for():
    child = np.reshape([0.25, 0.75], (1,) * 63 + (2,))
    network = BayesianNetwork([(v, 63) for v in range(63)], 63 * [[1.0]] + [child])
    assert_close(network.query(63), [0.25, 0.75])


@given(st.data(), n_states, n_states)
def test_naive_bayes_is_the_proved_rule(data, n_classes, n_values):
    prior = normalised(data.draw(counts(n_classes, least=1)))
    likelihoods = normalised(data.draw(counts(2, n_classes, n_values, least=1)), axis=-1)
    network = naive_bayes_network(prior, likelihoods)
    rows = list(np.ndindex(n_values, n_values))
    values = {
        proved.pair: network.joint().reshape(n_classes, -1).T,
        proved.feature: [[likelihoods[i, :, row[i]] for row in rows] for i in range(2)],
        proved.x: (x := data.draw(st.integers(0, len(rows) - 1))),
    }
    for y, got in enumerate(network.query(0, {1: rows[x][0], 2: rows[x][1]})):
        assert isinstance(got, Fraction)
        assert float(got) == evaluate(proved.naive_bayes, values | {proved.y: y})


def test_naive_bayes_agrees_with_scikit_learn_on_many_features():
    generator = np.random.default_rng(0)
    X, y = generator.integers(3, size=(60, 800)), generator.integers(3, size=60)
    theirs = CategoricalNB(alpha=50).fit(X, y)
    network = naive_bayes_network(
        np.exp(theirs.class_log_prior_), map(np.exp, theirs.feature_log_prob_)
    )
    got = network.query(0, dict(enumerate(X[0], start=1)))
    assert_close(got, theirs.predict_proba(X[:1])[0], condition=800)


def test_a_network_keeps_its_own_copy_of_the_tables():
    table = np.array([0.25, 0.75 - 5e-7])
    network = BayesianNetwork([], [table])
    table[0] = 9
    assert network.tables[0][0] == 0.25
    assert not network.tables[0].flags.writeable


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: topological_order(4, [(3, 0), (0, 1), (1, 2), (2, 0)]), "cycle: 0 → 1 → 2 → 0"),
        (lambda: is_d_separated(2, [(0, 1), (1, 0)], 0, 1), "edges has a cycle"),
        (lambda: local_independences(2, [(0, 1), (1, 0)]), "edges has a cycle"),
        (lambda: BayesianNetwork([(0, 1), (1, 0)], [COPY, COPY]), "edges has a cycle"),
        (lambda: is_acyclic(2, [(0, 2)]), "edges must join"),
        (lambda: BayesianNetwork([], []), "tables must be a non-empty list"),
        (lambda: BayesianNetwork([], 3), "tables must be a non-empty list"),
        (lambda: BayesianNetwork([], [COIN, COPY]), r"tables\[1\] must have shape \(2,\)"),
        (lambda: BayesianNetwork([], [[0.5, 0.499998]]), r"tables\[0\] must sum to 1"),
        (lambda: BayesianNetwork([], [[2, -1]]), r"tables\[0\] must not be negative"),
        (lambda: BayesianNetwork([], [[1e308, 1e308]]), "sums to inf"),
        (lambda: BayesianNetwork([], [[1, Fraction(1, 10**9)]]), "must sum to 1"),
        (lambda: BayesianNetwork([(0, 1)], [COIN, [[1, 0], [0, 0]]]), "but sums to 0"),
        (lambda: naive_bayes_network([1, 1], [COPY]), "prior must sum to 1"),
        (lambda: naive_bayes_network(COIN, [[[1, 1], COIN]]), r"likelihoods\[0\] must sum to 1"),
        (lambda: naive_bayes_network(COIN, [COIN]), r"likelihoods\[0\] must be 2-D"),
        (lambda: naive_bayes_network(COIN, [[COIN]]), r"a row for each of the 2 classes"),
        (lambda: naive_bayes_network(COPY, [COPY]), r"prior must be 1-D"),
        (lambda: naive_bayes_network(COIN, [COPY]).sample(0, seed=0), "n must be"),
        (lambda: naive_bayes_network(COIN, [COPY]).sample(2**28, seed=0), "the sample would need"),
        (lambda: BayesianNetwork([], 3 * [COIN]).sample(2**28, seed=0), "805,306,368 entries"),
        (lambda: BayesianNetwork([], [COIN]).sample(1, seed=-1), "seed must be"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()
