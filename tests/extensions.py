"""Small extensions, each with one of the traps that real ones have."""

MODULE = """#include <Python.h>
#include <c10/core/DeviceType.h>
{declarations}
static PyObject *name(PyObject *, PyObject *) {{
    {calls}
    return PyUnicode_FromString(c10::DeviceTypeName(c10::DeviceType::CPU).c_str());
}}
static PyMethodDef methods[] = {{{{"name", name, METH_NOARGS, nullptr}}, {{}}}};
static PyModuleDef module = {{PyModuleDef_HEAD_INIT, "{module}", nullptr, -1, methods}};
PyMODINIT_FUNC PyInit_{module}() {{ return PyModule_Create(&module); }}
"""
KERNEL = "#include <cusparse.h>\n__global__ void twice(float *x) { x[threadIdx.x] *= 2; }\n"
SETUP = """import os, torch
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CppExtension, CUDAExtension
{before}
setup(name="{name}", version={version}, install_requires={requires}, cmdclass={{"build_ext": BuildExtension}},
      ext_modules=[{extension}])
"""
WITH_CUDA = 'CUDAExtension("{name}", ["module.cpp", "kernel.cu"])'
WITHOUT_CUDA = 'CppExtension("{name}", ["module.cpp"])'


def torch_extension(name, extension=WITH_CUDA, before="", requires="[]", version="'1.0'", **module):
    """Return the extension's files, by name."""
    setup = SETUP.format(
        name=name, before=before, version=version, requires=requires, extension=extension.format(name=name)
    )
    files = {
        "setup.py": setup,
        "module.cpp": MODULE.format(module=name, **{"declarations": "", "calls": ""} | module),
    }
    return files | ({"kernel.cu": KERNEL} if "CUDAExtension" in extension else {})


CYTHON = {
    "setup.py": """import numpy
from setuptools import setup
from Cython.Build import cythonize
setup(name="align", ext_modules=cythonize("core.pyx"), include_dirs=[numpy.get_include()])
""",
    "core.pyx": "def twice(int x):\n    return 2 * x\n",
    "__init__.py": "from .align.core import twice\n",
}
