"""Choosing the words and the documents that describe a topic (chapter 18).

Relevance is from Sievert and Shirley (2014), "LDAvis: A method for visualizing and interpreting
topics".
"""

import numpy as np

from topicbook.models.spaces import topic_given_word as topic_given_word  # equation (18.1)

DOUBT = 10  # tokens: a document this short counts for half


def relevance(phi: np.ndarray, p_w: np.ndarray, weight: float) -> np.ndarray:
    """Equation (18.2), for one row of φ or for all K. `weight` is s.

    p_w is the word's probability in the whole corpus, Σ_k p(k) φ_kw. A weight of 1 ranks words by
    probability, and 0 by lift. A word that the topic never uses gets −∞.
    """
    with np.errstate(divide="ignore"):
        return np.log(phi) - (1 - weight) * np.log(np.where(p_w > 0, p_w, 1))


def typicality(theta_k: np.ndarray, n_d: np.ndarray) -> np.ndarray:
    """Equation (18.4): a topic's share of each document, had it DOUBT more tokens of other topics.

    By θ alone, a document of two words would often come first. An empty document gets 0.
    """
    return theta_k * n_d / (n_d + DOUBT)
