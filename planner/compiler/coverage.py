"""What the runtime says about code that has run for the first time: see runtime/coverage.h."""

import ctypes
from ctypes import c_int32


class Coverage(ctypes.Structure):
    _fields_ = tuple((name, c_int32) for name in ("is_due", "line", "is_watched", "countdown"))
