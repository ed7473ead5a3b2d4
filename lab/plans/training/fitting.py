"""Fits the network to examples, with JAX and Optax."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from bot.macro.planning.network import VALUE
from bot.macro.planning.records import NETWORK
from bot.macro.planning.weights import LAYERS
from lab.plans.training.selfplay import Examples

Layers = dict[str, Any]
_BATCH = 256
_LEARNING_RATE, _WEIGHT_DECAY = 6e-3, 0.02
_VALUE_WEIGHT, _VALUE_TOLERANCE = 5.0, 0.1
_ILLEGAL = -1e4
_ADAM = optax.chain(optax.scale_by_adam(), optax.add_decayed_weights(_WEIGHT_DECAY))


class Marks(NamedTuple):
    agreement: float  # the share of decisions in which the policy's first choice is the search's
    value_error: float


def initial(rng: np.random.Generator) -> Layers:
    shapes = {layer: NETWORK[layer].shape for layer in LAYERS}
    return {
        layer: (rng.normal(0, 0.1, shape) * (len(shape) == 2)).astype(np.float32)
        for layer, shape in shapes.items()
    }


def fit(layers: Layers, examples: Examples, epochs: int, rng: np.random.Generator) -> Layers:
    steps = max(epochs * len(examples.choice) // _BATCH, 1)
    state = _ADAM.init(layers)
    for rate in _LEARNING_RATE * np.linspace(1, 0, steps, dtype=np.float32):
        rows = rng.integers(len(examples.choice), size=_BATCH)
        layers, state = _step(layers, state, Examples(*(part[rows] for part in examples)), rate)
    return {layer: np.asarray(values) for layer, values in layers.items()}


def marks(layers: Layers, examples: Examples) -> Marks:
    logits, value = forward(layers, examples, np)
    errors = abs(value - examples.value)
    return Marks(float(np.mean(logits.argmax(1) == examples.choice)), float(np.nanmean(errors)))


def forward(layers: Layers, examples: Examples, arrays: Any = jnp) -> tuple[Any, Any]:
    level = examples.features.astype(np.float32)
    for depth in "12":
        level = arrays.maximum(level @ layers[f"layer{depth}"] + layers[f"bias{depth}"], 0)
    outputs = level @ layers["layer3"] + layers["bias3"]
    return arrays.where(examples.legal, outputs[:, :VALUE], _ILLEGAL), outputs[:, VALUE]


def _loss(layers: Layers, batch: Examples) -> Any:
    logits, value = forward(layers, batch)
    policy = optax.softmax_cross_entropy_with_integer_labels(logits, batch.choice)
    errors = jnp.where(jnp.isnan(batch.value), 0, value - jnp.nan_to_num(batch.value))
    return jnp.mean(policy + _VALUE_WEIGHT * optax.huber_loss(errors, delta=_VALUE_TOLERANCE))


@jax.jit
def _step(layers: Layers, state: Any, batch: Examples, rate: float) -> tuple[Layers, Any]:
    updates, state = _ADAM.update(jax.grad(_loss)(layers, batch), state, layers)
    return jax.tree.map(lambda values, update: values - rate * update, layers, updates), state
