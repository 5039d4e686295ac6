"""Graphical models: independence, Markov and Bayesian networks, and learning a Gaussian's graph."""

from statref.graphical._completion import GaussianNetwork
from statref.graphical.bayesian_network import (
    BayesianNetwork,
    is_acyclic,
    is_d_separated,
    is_locally_markov,
    local_independences,
    naive_bayes_network,
    topological_order,
)
from statref.graphical.conditional_network import (
    ConditionalNetwork,
    conditional_from_potentials,
    fit_conditional_network,
)
from statref.graphical.gaussian_network import (
    fit_gaussian_network,
    graph_from_precision,
    partial_correlations,
)
from statref.graphical.graphical_lasso import fit_graphical_lasso
from statref.graphical.independence import conditional, is_independent, marginal, mutual_information
from statref.graphical.markov_network import (
    clique_potentials,
    factorises,
    is_markov,
    is_separated,
    joint_from_potentials,
    maximal_cliques,
)

__all__ = [
    "BayesianNetwork",
    "ConditionalNetwork",
    "GaussianNetwork",
    "clique_potentials",
    "conditional",
    "conditional_from_potentials",
    "factorises",
    "fit_conditional_network",
    "fit_gaussian_network",
    "fit_graphical_lasso",
    "graph_from_precision",
    "is_acyclic",
    "is_d_separated",
    "is_independent",
    "is_locally_markov",
    "is_markov",
    "is_separated",
    "joint_from_potentials",
    "local_independences",
    "marginal",
    "maximal_cliques",
    "mutual_information",
    "naive_bayes_network",
    "partial_correlations",
    "topological_order",
]
