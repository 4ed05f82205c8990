- name: numpy-aliases
  when: numpy>=1.23
  summary: NumPy's aliases of Python's types, such as np.float, are gone
  steps:
    - when: numpy>=1.24
      renames: {"numpy.{float, int, complex, object, str}": builtins.*, numpy.unicode: builtins.str}
    # NumPy 2 has these two names again, for types of its own.
    - when: numpy>=1.24,<2
      renames: {numpy.bool: builtins.bool, numpy.long: builtins.int}
    - {calls: numpy.asscalar, signature: a, new: $a.item()}
  example:
    runs_in: ["2019", current]
    code: |2
        import numpy as np
      - values = np.array([1.5, 2.5], dtype=np.float)
      + values = np.array([1.5, 2.5], dtype=float)
      - result = [values.astype(np.int), np.asscalar(values[:1] + np.float(1)), np.str(3), np.complex(1, 2).imag]
      + result = [values.astype(int), (values[:1] + float(1)).item(), str(3), complex(1, 2).imag]

- name: numpy-2
  when: numpy>=2
  summary: NumPy 2 keeps one name for each of its types, constants and functions
  steps:
    - renames:
        numpy.float_: numpy.float64
        "numpy.{complex_, cfloat}": numpy.complex128
        numpy.string_: numpy.bytes_
        numpy.unicode_: numpy.str_
        numpy.bool8: numpy.bool_
        numpy.int0: numpy.intp
        "numpy.{Inf, Infinity, infty, PINF}": numpy.inf
        "numpy.{NaN, NAN}": numpy.nan
        numpy.product: numpy.prod
        numpy.cumproduct: numpy.cumprod
        numpy.alltrue: numpy.all
        numpy.sometrue: numpy.any
        numpy.round_: numpy.round
        numpy.mat: numpy.asmatrix
        numpy.lib.pad: numpy.pad
        numpy.math: math
        numpy.warnings: warnings
        "numpy.{VisibleDeprecationWarning, ComplexWarning, AxisError}": numpy.exceptions.*
    - {when: numpy>=2.4, renames: {numpy.trapz: numpy.trapezoid}}
    - {when: numpy>=2.5, renames: {numpy.row_stack: numpy.vstack}}
    - {when: numpy>=2.4, calls: numpy.in1d, signature: "ar1, ar2", new: "${numpy.isin}($ar1, $ar2).ravel()"}
    - {calls: numpy.asfarray, signature: a, new: "${numpy.asarray}($a, dtype=${numpy.float64})"}
    - {uses: numpy.NINF, advice: Write -np.inf.}
  example:
    runs_in: ["2019", current]
    code: |2
      + import math
        import numpy as np
      - from numpy import Inf, zeros
      + from numpy import inf as Inf, zeros
      - result = [np.product([2, 3]), np.math.factorial(4), str(np.NaN), str(Inf), zeros(1, np.float_)]
      + result = [np.prod([2, 3]), math.factorial(4), str(np.nan), str(Inf), zeros(1, np.float64)]
      - result += [np.trapz([1, 2, 4]), np.in1d([[1, 2], [3, 4]], [2]), np.asfarray([1]).dtype.name]
      + result += [np.trapezoid([1, 2, 4]), np.isin([[1, 2], [3, 4]], [2]).ravel(), np.asarray([1], dtype=np.float64).dtype.name]
    kept: |2
        import numpy as np
      ! lowest = np.NINF
