"""Array idioms that keep a batched step fast."""

import functools
import operator
import weakref
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.experimental.xla_metadata import set_xla_metadata
from jax.typing import ArrayLike

Tree = TypeVar("Tree")

_FEW_MAZES = 4  # among so many, choosing is quicker than looking up
_MOST_WOVEN = 8  # rows that LLVM interleaves with vector instructions
_barrier = jax.jit(lax.optimization_barrier)
_views = weakref.WeakValueDictionary[Any, np.ndarray]()


def once(tree: Tree) -> Tree:
    """Computes `tree` in loops of its own.

    On a CPU, XLA makes a loop per output and repeats shared work in each, and a look-up or a reshape
    inside a loop keeps it from using vector instructions. Accelerators want few kernels and get no barrier.
    """
    return lax.platform_dependent(tree, cpu=_fenced, default=_unchanged)


def _fenced(tree: Tree) -> Tree:
    # JAX 0.10 drops a bare barrier before it fuses, but it keeps a call that may not be inlined.
    with set_xla_metadata(inlineable="false"):
        return _barrier(tree)


def _unchanged(tree: Tree) -> Tree:
    return tree


def constant(table: np.ndarray) -> Array:
    """`table`, read from memory. XLA would otherwise compute a regular one afresh inside each loop."""
    return once(jnp.asarray(table))


def indices(count: int, dtype: Any) -> Array:
    return constant(np.arange(count, dtype=dtype))


def select(condition: ArrayLike, if_true: Tree, if_false: Tree) -> Tree:
    """`where` over two pytrees. A leaf that both share costs nothing."""

    def choose(a: Array, b: Array) -> Array:
        if a is b:
            return a
        if jnp.ndim(a) == 0 or not jnp.issubdtype(a.dtype, jnp.unsignedinteger):
            return jnp.where(condition, a, b)
        # Over a row, `where` compiles to a branch and byte copies; masks stay vector instructions.
        mask = once(-jnp.asarray(condition, a.dtype))
        return (a & mask) | (b & ~mask)

    return jax.tree.map(choose, if_true, if_false)


def lookup(table: np.ndarray | Array, *index: Any) -> Array:
    """`table[index]` for indices that are known to be in range."""
    unsigned = tuple(jnp.asarray(axis, jnp.uint32) for axis in index)  # XLA clamps these at one end only
    return once(_shared(table).at[unsigned].get(mode="promise_in_bounds", wrap_negative_indices=False))


def _shared(table: np.ndarray | Array) -> Array:
    """JAX copies a table into the program once for each NumPy view of it, which crowds the cache."""
    if isinstance(table, np.ndarray):
        table = _views.setdefault((table.ctypes.data, table.shape, table.strides, table.dtype), table)
    return jnp.asarray(table)


def of_maze(table: np.ndarray, maze: Array, *index: Any) -> Array:
    """`table[maze, *index]`. For a pool of one the maze folds away."""
    if len(table) > (1 if index else _FEW_MAZES):
        return lookup(table, maze, *index)
    if index:
        return lookup(table[0], *index)
    return one_of([jnp.asarray(row) for row in table], maze)


def one_of(items: Sequence[Tree], index: Array | int) -> Tree:
    """`items[index]`, for an index that may be traced."""
    if isinstance(index, int):
        return items[index]
    found = items[0]
    for number in range(1, len(items)):
        found = select(index == number, items[number], found)
    return found


def all_but(items: Sequence[Tree], index: Array | int) -> list[Tree]:
    return [one_of([items[n + 1], items[n]], index > n) for n in range(len(items) - 1)]


def interleave(rows: Sequence[Array], count: int, dtype: Any = np.uint8) -> Array:
    """[n, count]: the rows, each [n], as its first columns, and then zeros.

    Choosing by column compiles to vector shuffles, where `stack` would write a number at a time.
    """
    factors = [factor for factor in range(2, _MOST_WOVEN + 1) if count % factor == 0]
    if count > _MOST_WOVEN and factors:
        ways = factors[-1]
        strands = [interleave(rows[n::ways], count // ways, dtype).ravel() for n in range(len(rows[:ways]))]
        return interleave(strands, ways, dtype).reshape(-1, count)
    # A zero that LLVM sees through and XLA does not, or XLA would move the choice out of LLVM's sight.
    zero = (rows[-1].astype(jnp.uint8)[:, None] & 1) >> 1
    column = lax.broadcasted_iota(jnp.uint8, (len(rows[0]), count), 1) + zero
    woven = jnp.zeros_like(column, dtype)
    for index, row in enumerate(rows):
        woven = jnp.where(column == index, row.astype(dtype)[:, None], woven)
    return once(woven)


def transposed(matrix: Array) -> Array:
    """`matrix.T`, moved in memory. XLA would otherwise leave it, and have later loops read across it."""
    return once(once(matrix).T.ravel()).reshape(matrix.shape[::-1])


def joined(parts: Sequence[Array]) -> Array:
    """`concatenate`, as a loop for each part. Inside another loop it would test every index."""
    return once(jnp.concatenate(parts))


def stacked(parts: Sequence[Array]) -> Array:
    return joined(once([part[None] for part in parts]))


def least(values: Array) -> Array:
    """The minimum of unsigned `values` along the last axis."""
    return _reduced(values, np.iinfo(values.dtype).max, lax.min)


def total(values: Array, dtype: Any) -> Array:
    """The sum along the last axis, in this integer type."""
    return _reduced(values.astype(dtype), 0, lax.add)


def _reduced(values: Array, first: int, combine: Callable[[Array, Array], Array]) -> Array:
    """XLA cuts a long reduction into slow windows unless it has two results, so this one has a spare."""
    start = values.dtype.type(first)
    results = lax.reduce(
        (values, values), (start, start), lambda a, b: (combine(a[0], b[0]), a[1] & b[1]), (values.ndim - 1,)
    )
    return once(results)[0]


def put(array: Array, index: Array, value: Array) -> Array:
    """`array` with `value` at an index that is known to be in range."""
    return once(array.at[index].set(once(value), mode="promise_in_bounds", wrap_negative_indices=False))


def added(terms: Sequence[Array]) -> Array:
    return functools.reduce(operator.add, terms)


def gap(a: Array, b: Array) -> Array:
    """The distance between unsigned numbers."""
    return jnp.maximum(a, b) - jnp.minimum(a, b)


def pick(index: Array, values: tuple[int, ...]) -> Array:
    """`values[index]` by comparisons, which beat a look-up for a handful of values. 0 outside the range.

    The result has the type of `index`. If that is unsigned, adding a negative value still subtracts.
    """
    result = jnp.zeros_like(index)
    for position, value in enumerate(values):
        if value:
            result = jnp.where(index == position, np.array(value).astype(index.dtype), result)
    return result
