"""A stub of rules_python, which Bazel's built-in Java toolchain loads. waitfuzz has no Python."""

def _ignore_target(**_kwargs):
    pass

py_binary = _ignore_target
py_library = _ignore_target
py_test = _ignore_target
