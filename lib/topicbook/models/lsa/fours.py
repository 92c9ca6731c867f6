"""The two inner loops of block Lanczos, which work on four vectors at once.

Numba makes vector instructions from long loops, but not from four like statements. So the first
loop asks for them through three intrinsics: functions that write a few instructions for LLVM,
Numba's compiler. They run on any processor, with the rounding of the plain statements.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import models, register_model

from topicbook.models.kernel import kernel, vector_kernel

BLOCK = 4
VECTOR = ir.VectorType(ir.DoubleType(), BLOCK)


class Four(types.Type):
    """Four floats in one register."""


FOUR = Four("four")
register_model(Four)(lambda manager, four: models.PrimitiveModel(manager, four, VECTOR))
ROW = types.float64[::1]
intrinsic: Any = extending.intrinsic  # its annotations do not fit how a kernel calls one


def address(context: Any, code: ir.IRBuilder, row: ir.Value) -> ir.Value:
    return code.bitcast(context.make_array(ROW)(context, code, row).data, VECTOR.as_pointer())


@intrinsic
def load(_: Any, row: Any) -> tuple:
    """The first four numbers of the row."""

    def write(context: Any, code: ir.IRBuilder, _: Any, values: list) -> ir.Value:
        return code.load(address(context, code, values[0]), align=8)

    return FOUR(ROW), write


@intrinsic
def store(_: Any, row: Any, four: Any) -> tuple:
    """row[:4] = four."""

    def write(context: Any, code: ir.IRBuilder, _: Any, values: list) -> None:
        code.store(values[1], address(context, code, values[0]), align=8)

    return types.void(ROW, FOUR), write


@intrinsic
def add_multiple(_: Any, four: Any, x: Any, other: Any) -> tuple:
    """four + x * other."""

    def write(context: Any, code: ir.IRBuilder, _: Any, values: list) -> ir.Value:
        copies = VECTOR(None)
        for i in range(BLOCK):
            copies = code.insert_element(copies, values[1], ir.IntType(32)(i))
        return code.fadd(values[0], code.fmul(copies, values[2]))

    return FOUR(FOUR, types.float64, FOUR), write


@kernel
def add_gram_product(
    starts: np.ndarray, words: np.ndarray, values: np.ndarray, Q: np.ndarray, W: np.ndarray
) -> None:
    """Add XᵀXQ to W in one pass over X. Q and W are V×BLOCK."""
    zeros = load(np.zeros(BLOCK))
    for d in range(len(starts) - 1):
        y = zeros  # row d of XQ
        for j in range(starts[d], starts[d + 1]):
            y = add_multiple(y, values[j], load(Q[words[j]]))
        for j in range(starts[d], starts[d + 1]):
            w = W[words[j]]
            store(w, add_multiple(load(w), values[j], y))


@vector_kernel
def remove_overlaps(W: np.ndarray, Q: np.ndarray) -> None:
    """W -= (W @ Q.T) @ Q, for orthonormal Q: four rows of W against two of Q at a time."""
    zeros = np.zeros(Q.shape[1])  # the partner of an odd last row
    for i in range(0, len(W), BLOCK):
        A, B, C, D = W[i], W[i + 1], W[i + 2], W[i + 3]
        for j in range(0, len(Q), 2):
            p, q = Q[j], Q[j + 1] if j + 1 < len(Q) else zeros
            ap = bp = cp = dp = aq = bq = cq = dq = 0.0
            for w in range(len(p)):
                a, b, c, d = A[w], B[w], C[w], D[w]
                ap, bp, cp, dp = ap + a * p[w], bp + b * p[w], cp + c * p[w], dp + d * p[w]
                aq, bq, cq, dq = aq + a * q[w], bq + b * q[w], cq + c * q[w], dq + d * q[w]
            for w in range(len(p)):
                u, v = p[w], q[w]
                A[w] -= ap * u + aq * v
                B[w] -= bp * u + bq * v
                C[w] -= cp * u + cq * v
                D[w] -= dp * u + dq * v
