import tracemalloc
from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from statproof.graphical import markov_network as proved
from statproof.kernel import evaluate
from statref.errors import InvalidInput, NoAnswer, TooLarge
from statref.graphical import (
    clique_potentials,
    factorises,
    is_independent,
    is_markov,
    is_separated,
    joint_from_potentials,
    marginal,
    maximal_cliques,
)
from tests.graphical.networks import (
    counts,
    graphs,
    n_states,
    normalised,
    pair_questions,
    subsets,
    tables,
    three_sets,
)
from tests.support.tolerance import assert_close

CYCLE, MOUSSOURIS = proved.CYCLE, proved.MOUSSOURIS


def peer(n_nodes, edges):
    graph = nx.empty_graph(n_nodes)
    graph.add_edges_from(edges)
    return graph


def peer_separated(n_nodes, edges, a, b, blocked):
    rest = peer(n_nodes, edges).subgraph(set(range(n_nodes)) - blocked)
    return not any(piece & a and piece & b for piece in nx.connected_components(rest))


@st.composite
def networks(draw, least):
    """A graph of four nodes, and a joint table that factorises over it."""
    edges, shape = draw(graphs(4) | st.just(CYCLE)), [draw(st.integers(2, 3)) for _ in range(4)]
    potentials = {
        clique: draw(counts(*(shape[v] for v in clique), least=least))
        for clique in maximal_cliques(4, edges)
    }
    for table in potentials.values():
        table.flat[-1] += 1  # so that some state is possible
    return edges, joint_from_potentials(potentials)


@pytest.mark.parametrize("n_nodes", [2, 3, 4])
def test_separation_agrees_with_networkx_on_every_small_graph(n_nodes):
    for edges in subsets(combinations(range(n_nodes), 2)):
        for sets in pair_questions(n_nodes):
            assert is_separated(n_nodes, edges, *sets) is peer_separated(n_nodes, edges, *sets)


@given(st.data(), st.integers(2, 12))
def test_separation_and_cliques_agree_with_networkx_on_larger_graphs(data, n_nodes):
    edges, sets = data.draw(graphs(n_nodes)), data.draw(three_sets(n_nodes))
    assert is_separated(n_nodes, edges, *sets) is peer_separated(n_nodes, edges, *sets)
    for graph in (peer(n_nodes, edges), nx.complement(peer(n_nodes, edges))):
        theirs = sorted(tuple(sorted(clique)) for clique in nx.find_cliques(graph))
        assert maximal_cliques(n_nodes, graph.edges) == theirs


def test_long_paths_and_large_cliques_need_no_recursion():
    chain = np.column_stack([np.arange(4999), np.arange(1, 5000)])
    assert not is_separated(5000, chain, 0, 4999)
    assert is_separated(5000, chain, 0, 4999, 2500)
    assert maximal_cliques(60, combinations(range(60), 2)) == [tuple(range(60))]


@given(st.data(), n_states, n_states, n_states, n_states)
def test_the_joint_of_figure_1_is_the_proved_product(data, n_a, n_b, n_c, n_d):
    g1, g2 = data.draw(counts(n_a, n_b, n_c)), data.draw(counts(n_c, n_d, least=1))
    values = {proved.g1: g1, proved.g2: g2, proved.N: int(np.einsum("abc,cd->", g1, g2))}
    exact = joint_from_potentials({(0, 1, 2): g1, (3, 2): g2.T})
    for state in np.ndindex(exact.shape):
        at = dict(zip(proved.nodes, state, strict=True))
        assert float(exact[state]) == evaluate(proved.P(*proved.nodes), values | at)
    floats = joint_from_potentials({(2, 0, 1): np.moveaxis(g1, 2, 0), (2, 3): g2 / 7})
    assert floats.dtype == float
    assert_close(floats, exact)


@given(networks(least=0))
def test_a_product_of_potentials_has_the_independences_of_its_graph(network):
    edges, p = network
    assert is_markov(p, edges)
    assert factorises(p, edges)
    assert factorises(p.astype(float), edges)


@given(networks(least=1), graphs(4))
def test_hammersley_clifford_holds_both_ways_for_positive_tables(network, edges):
    _, p = network
    markov = is_markov(p, edges)
    assert factorises(p, edges) is factorises(p.astype(float), edges) is markov
    if markov:
        potentials = clique_potentials(p, edges)
        assert list(potentials) == maximal_cliques(4, edges)
        assert joint_from_potentials(potentials).tolist() == p.tolist()
    else:
        with pytest.raises(NoAnswer, match="does not factorise"):
            clique_potentials(p, edges)


@given(networks(least=0), graphs(4))
def test_is_markov_asks_about_every_separation(network, edges):
    p = network[1].astype(float)
    roles = [
        [[v for v in range(4) if role[v] == k] for k in range(3)] for role in np.ndindex(3, 3, 3, 3)
    ]
    separations = [
        sets for sets in roles if [] < sets[0] < sets[1] and is_separated(4, edges, *sets)
    ]
    assert is_markov(p, edges) is all(is_independent(p, *sets) for sets in separations)


@given(tables(3), graphs(3))
def test_zeros_do_no_harm_in_a_graph_with_no_long_cycle(table, edges):
    assert factorises(table, edges) is factorises(table / 7, edges) is is_markov(table, edges)


def test_the_counterexample_with_zeros_is_markov_and_does_not_factorise():
    for table in (MOUSSOURIS, MOUSSOURIS / 8):
        assert is_markov(table, CYCLE)
        assert not factorises(table, CYCLE)
        assert factorises(table, [*CYCLE, (0, 2)])


def test_with_zeros_in_the_right_places_the_values_still_have_to_fit():
    table = np.array([[1, 2, 0], [3, 6, 0]], dtype=object)
    assert factorises(table, [])
    table[1, 1] += Fraction(1, 10**6)
    assert not factorises(table, [], tolerance=1)
    assert not factorises(table.astype(float), [])
    assert factorises(table.astype(float), [], tolerance=1e-6)
    assert factorises([[1.0, 0], [0, 0]], [], tolerance=0)


@pytest.mark.parametrize("judge", [is_markov, factorises, clique_potentials])
def test_floats_are_judged_to_the_tolerance(judge):
    assert judge([[1, 1], [1, 1 + 1e-10]], [])
    assert judge([[1, 1], [1, 1.001]], [], tolerance=0.01)
    with pytest.raises(InvalidInput, match="tolerance"):
        judge([[1, 1], [1, 1]], [(0, 1)], tolerance=-1)


def test_potentials_of_any_size_are_multiplied_in_log_space():
    for size in (1e300, 1e-300):
        p = joint_from_potentials({0: [size, 3 * size], (0, 1): [[size, 0], [size, size]]})
        assert_close(p, normalised([[1, 0], [3, 3]]), condition=700)


def test_potentials_that_exclude_every_state_have_no_answer():
    for one in (1, 1.0):
        with pytest.raises(NoAnswer, match="zero in every state"):
            joint_from_potentials({(0,): [one, 0], (0, 1): [[0], [1]]})


@pytest.mark.parametrize(
    ("entries", "n_nodes", "message"),
    [
        ([1.0, 2], 29, "the joint table would need 536,870,912 entries"),
        ([1, 2], 21, "exact fractions would need 2,097,152 entries"),
        ([1.0, 2], 200, r"more than 2\^200 entries"),
        ([1.0], 65, "65 axes; the limit is 64"),
    ],
)
def test_a_joint_table_past_the_limit_is_refused_before_it_is_made(entries, n_nodes, message):
    tracemalloc.start()
    with pytest.raises(TooLarge, match=message):
        joint_from_potentials(dict.fromkeys(range(n_nodes), entries))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20


def test_a_joint_table_of_floats_needs_no_room_for_a_second_copy():
    tracemalloc.start()
    p = joint_from_potentials(dict.fromkeys(range(3), np.ones(64)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * p.nbytes


@pytest.mark.parametrize("one", [1, 1.0])
def test_a_table_may_have_as_many_axes_as_numpy_allows(one):
    p = joint_from_potentials(dict.fromkeys(range(63), (one,)) | {63: [one, 3]})
    assert_close(marginal(p, 63), [0.25, 0.75])
    assert factorises(p, [])


def test_the_linear_system_has_a_lower_limit_in_fractions_than_in_floats():
    table = np.outer(np.arange(83), np.arange(83))
    equations, unknowns = 82 * 82, 82 + 82
    with pytest.raises(TooLarge, match=f"linear system.* {equations * unknowns:,} entries"):
        factorises(table, [])
    assert factorises(table.astype(float), [])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: is_separated(0, [], [], []), "n_nodes must be a whole number"),
        (lambda: is_separated(10**9, [], 0, 1), "n_nodes must be a whole number"),
        (lambda: is_separated(2, None, 0, 1), "edges must be a list of pairs"),
        (lambda: is_separated(3, [(0, 1, 2)], 0, 1), "edges has 3 columns"),
        (lambda: is_separated(2, [(0, 2)], 0, 1), r"from 0 to 1, not \(0, 2\)"),
        (lambda: is_separated(2, [(-1, 0)], 0, 1), r"not \(-1, 0\)"),
        (lambda: is_separated(2, [(0.5, 1)], 0, 1), r"not \(0.5, 1\)"),
        (lambda: is_separated(2, [(1, 0.5)], 0, 1), r"not \(1, 0.5\)"),
        (lambda: is_separated(2, [(1, 1)], 0, 1), "joins node 1 to itself"),
        (lambda: is_separated(2, [], "A", 1), "a must be"),
        (lambda: is_separated(2, [], 0, 1, 0), "a and given must be disjoint"),
        (lambda: joint_from_potentials({}), "potentials must be a non-empty dict"),
        (lambda: joint_from_potentials([[1, 2]]), "potentials must be a non-empty dict"),
        (lambda: joint_from_potentials({(0, 0): [[1]]}), "key of potentials repeats"),
        (lambda: joint_from_potentials({(0, 1): [1]}), r"potentials\[\(0, 1\)\] must be 2-D"),
        (lambda: joint_from_potentials({0: [1], (0,): [1, 2]}), "variable 0 2 states, not 1"),
        (lambda: joint_from_potentials({0: [1], 2: [1]}), "never mentions variable 1"),
        (lambda: joint_from_potentials({0: [10**400], 1: [1.0]}), "used with floats"),
        (lambda: clique_potentials(MOUSSOURIS, CYCLE), "table holds a zero"),
        (lambda: factorises([[1e-310, 1], [1, 1]], []), "overflows float64: rescale table"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()
