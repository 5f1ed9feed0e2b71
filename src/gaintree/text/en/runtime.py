"""Compiling kernels. A kernel's purpose is the name of an entry here."""

WORDS = {
    "compiling": "Compiling the code that {purpose} (once on this machine)",
    "reads columns": "reads columns",
    "reads text": "reads text",
    "grows trees": "grows trees",
    "prunes trees": "prunes trees",
    "finishes trees": "finishes trees",
    "searches for a compact tree": "searches for a compact tree",
    "predicts": "predicts",
    "slow": "Running as plain Python, which gives the same results but is far slower on large tables. {why}",
    "switched off": "NUMBA_DISABLE_JIT switches compiling off. Unset it.",
    "cannot compile": "Numba cannot compile here ({cause}). Try installing gaintree in a new environment.",
}
