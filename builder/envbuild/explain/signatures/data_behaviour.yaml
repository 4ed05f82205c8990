# Behaviour that changed in Python and in the libraries for arrays, tables and images, which the tables of names do not show. The fields are described in docs/development.md.
# The releases are model-labelled from knowledge of the libraries, and most were not confirmed by a run.
- cause: dependency-drift
  match: [Unable to avoid copy while creating an array]
  says: From NumPy 2 on, copy=False forbids a copy.
  remedies: [constrain: numpy<2]
  fix: Or call np.asarray, or upgrade the package that passes it.
  example: "ValueError: Unable to avoid copy while creating an array as requested."
  source: numpy, which raises it
- cause: dependency-drift
  level: likely
  match: ["OverflowError: Python integer {...} out of bounds for"]
  says: From NumPy 2 on, a Python integer takes the type of the array, and must fit it.
  remedies: [constrain: numpy<2]
  fix: Or convert the array first, with `.astype(int)`.
  example: "OverflowError: Python integer 256 out of bounds for uint8"
  source: numpy, which raises it
- cause: dependency-drift
  level: possible
  match: [Could not infer dtype of numpy., expected np.ndarray (got numpy.ndarray)]
  says: PyTorch does not recognise NumPy's types. Before 2.3 it does not work with NumPy 2.
  remedies: [constrain: numpy<2]
  example: "RuntimeError: Could not infer dtype of numpy.float32"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [only 0-dimensional arrays can be converted to Python scalars]
  says: From NumPy 2.4 on, an array of one element is no longer taken for a number.
  remedies: [constrain: numpy<2.4]
  fix: Or take the element with `.item()`.
  example: "TypeError: only 0-dimensional arrays can be converted to Python scalars"
  source: numpy, which raises it
- cause: dependency-drift
  level: possible
  match: ["ValueError: The truth value of an empty array is ambiguous"]
  says: From NumPy 2.2 on, an empty array is neither true nor false.
  remedies: [constrain: numpy<2.2]
  fix: Or test `.size > 0`.
  example: "ValueError: The truth value of an empty array is ambiguous."
  source: numpy, which raises it
- cause: api-removed
  match: [The binary mode of fromstring is removed]
  says: From NumPy 2.3 on, fromstring reads only text.
  remedies: [constrain: numpy<2.3]
  fix: Or call np.frombuffer.
  example: "ValueError: The binary mode of fromstring is removed, use frombuffer instead"
  source: numpy, which raises it
- cause: dependency-drift
  level: likely
  match: ["TypeError: arrays to stack must be passed as a"]
  says: From 1.25 on, NumPy does not stack a generator.
  remedies: [constrain: numpy<1.25]
  fix: Or wrap it in list().
  example: "TypeError: arrays to stack must be passed as a \"sequence\" type such as list or tuple."
  source: numpy, which raises it
- cause: dependency-drift
  level: likely
  match: [casting was found for ufunc greater]
  says: Older releases of TensorBoard's writers cannot make a histogram with NumPy 1.24 or later.
  remedies: [constrain: numpy<1.24]
  fix: Or upgrade torch or tensorboardX.
  example: "TypeError: No loop matching the specified signature and casting was found for ufunc greater"
  source: numpy, which raises it
- cause: dependency-drift
  level: possible
  match: [assignment destination is read-only]
  context: [.values, to_numpy, pandas]
  says: From pandas 3 on, the array behind `.values` and `.to_numpy()` is read-only.
  remedies: [constrain: pandas<3]
  fix: Or assign through `.iloc`, or to a `.copy()`.
  example: "ValueError: assignment destination is read-only\n    frame.values[0] = 1"
  source: numpy, which raises it
- cause: dependency-drift
  level: possible
  match: ["Could not convert {...} to numeric", agg function failed]
  says: From pandas 2 on, mean() and the like no longer skip columns of text.
  remedies: [constrain: pandas<2]
  fix: Or pass numeric_only=True.
  example: "TypeError: agg function failed [how->mean,dtype->object]"
  source: pandas, which raises it
- cause: api-removed
  match:
    - drop() takes from 1 to 2 positional
    - DataFrame.pivot() takes 1 positional
    - concat() takes 1 positional argument
  says: From pandas 2 on, these arguments are taken by keyword only.
  remedies: [constrain: pandas<2]
  fix: Or name them in the call, such as axis=1.
  example: "TypeError: DataFrame.drop() takes from 1 to 2 positional arguments but 3 were given"
  source: Python, which raises it
- cause: api-removed
  match: [Population must be a sequence]
  unless: [sequence or set]
  says: From Python 3.11 on, random.sample takes no set, and no dictionary's keys.
  remedies: [python: "3.10"]
  fix: Or wrap them in list() or sorted().
  example: "TypeError: Population must be a sequence.  For dicts or sets, use sorted(d)."
  source: Python, which raises it
- cause: api-removed
  level: likely
  match: ["'float' object cannot be interpreted as an integer"]
  context: [randint, randrange]
  says: From Python 3.12 on, randint and randrange take no floats.
  remedies: [python: "3.11"]
  fix: Or wrap the limits in int().
  example: "    random.randint(0, 1e6)\nTypeError: 'float' object cannot be interpreted as an integer"
  source: Python, which raises it
- cause: api-removed
  match:
    - "TypeError: The only supported seed types are"
    - "error: global flags not at the start of the expression"
    - "invalid mode: 'rU'"
  says: Python 3.11 removed this usage.
  remedies: [python: "3.10"]
  fix: Or change the call as the error says.
  example: "ValueError: invalid mode: 'rU'"
  source: Python, which raises it
- cause: api-removed
  level: possible
  match:
    - "'dict_keys' object is not subscriptable"
    - "'dict_values' object is not subscriptable"
    - "'dict_keys' object does not support indexing"
    - "'map' object is not subscriptable"
    - "'zip' object is not subscriptable"
    - object of type 'map' has no len
    - object of type 'zip' has no len
    - "'range' object does not support item assignment"
    - "for +: 'range' and"
    - "for +: 'dict_items' and"
    - "for +: 'dict_keys' and"
    - "'dict_keys' object has no attribute 'sort'"
    - "'filter' object is not subscriptable"
    - object of type 'filter' has no len
    - dictionary changed size during iteration
    - OrderedDict mutated during iteration
  says: This result was a list in Python 2, for which the code may have been written.
  fix: Wrap it in list().
  example: "TypeError: 'dict_keys' object is not subscriptable"
  source: Python, which raises it
- cause: api-removed
  level: likely
  match: [generator raised StopIteration]
  says: From Python 3.7 on, StopIteration inside a generator is an error.
  fix: Replace `raise StopIteration` with `return`, or catch it around next(). If a package raises it, upgrade that.
  example: "RuntimeError: generator raised StopIteration"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: [y1 must be greater than or equal to y0, x1 must be greater than or equal to x0]
  says: From 9.5 on, Pillow refuses a rectangle whose corners are out of order.
  remedies: [constrain: pillow<9.5]
  fix: Or sort the coordinates.
  example: "ValueError: y1 must be greater than or equal to y0"
  source: pillow, which raises it
- cause: dependency-drift
  level: possible
  match: ["Cannot handle this data type: (1, 1,", cannot write mode F as]
  says: An image of floats is being saved. From 2.28 on, imageio no longer converts it.
  remedies: [constrain: imageio<2.28]
  fix: Or scale it to 255, and convert it with `.astype(np.uint8)`.
  example: "TypeError: Cannot handle this data type: (1, 1, 3), <f4"
  source: pillow, which raises it
- cause: dependency-drift
  level: possible
  match: [__array__() takes 1 positional argument but 2]
  says: Pillow 8.3.0 cannot convert an image to an array of a given type.
  remedies: [constrain: pillow!=8.3.0]
  fix: Use 8.2.0, or 8.3.1 or later.
  example: "TypeError: __array__() takes 1 positional argument but 2 were given"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["Sequence item with index {number} has a wrong type"]
  says: From 4.5.2 on, OpenCV takes only integers as coordinates.
  remedies: [constrain: opencv-python<4.5.2]
  fix: Or wrap each in int().
  example: "cv2.error: Can't parse 'pt1'. Sequence item with index 0 has a wrong type"
  source: OpenCV, which raises it
- cause: dependency-drift
  level: possible
  match: [is incompatible with cv::Mat, provided NumPy array marked as readonly]
  says: Later releases of OpenCV draw only on an array that is contiguous and writable.
  fix: Draw on `image.copy()`, or on `np.ascontiguousarray(image)`.
  example: "cv2.error: Layout of the output array img is incompatible with cv::Mat"
  source: OpenCV, which raises it
- cause: api-removed
  match: ["findContours({...}not enough values to unpack (expected 3, got 2)"]
  says: From OpenCV 4 on, findContours returns two values.
  remedies: [constrain: opencv-python<4]
  fix: Or unpack `contours, hierarchy`.
  example: "    _, found, _ = cv2.findContours(mask, 0, 1)\nValueError: not enough values to unpack (expected 3, got 2)"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: [win_size exceeds image extent]
  says: Later releases of scikit-image ignore multichannel=True, and take the colours for a side of the image.
  remedies: [constrain: scikit-image<0.20]
  fix: Or pass channel_axis=-1.
  example: "ValueError: win_size exceeds image extent."
  source: scikit-image, which raises it
- cause: dependency-drift
  level: possible
  match: ["InvalidParameterError: The"]
  says: From 1.2 on, scikit-learn checks every parameter, and refuses values that it used to take.
  remedies: [constrain: scikit-learn<1.2]
  fix: Or pass a value that the error lists.
  example: "InvalidParameterError: The 'classes' parameter of compute_class_weight must be an instance of 'numpy.ndarray'."
  source: scikit-learn, which raises it
- cause: dependency-drift
  match: ["'NoneType' object has no attribute 'split'"]
  context: [threadpoolctl, get_config().split]
  says: threadpoolctl 2 cannot read the version of later OpenBLAS libraries.
  remedies: [constrain: threadpoolctl>=3]
  example: "    config = get_config().split()\nAttributeError: 'NoneType' object has no attribute 'split'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: [invalid index to scalar variable]
  context: [mode(, getUnconnectedOutLayers, NMSBoxes]
  says: "A result has one dimension fewer than it had: SciPy's mode from 1.11 on, and OpenCV's lists of indices from 4.5.4 on."
  fix: Remove the `[0]`, or pass keepdims=True to mode.
  example: "    label = stats.mode(votes)[0][0]\nIndexError: invalid index to scalar variable."
  source: numpy, which raises it
- cause: dependency-drift
  level: possible
  match: [for InitSchema, is not in available keys]
  says: From 1.4 on, albumentations checks its arguments, and some of them have changed.
  remedies: [constrain: albumentations<1.4]
  fix: Or change the arguments as the error says, such as size=(height, width).
  example: "ValueError: 1 validation error for InitSchema"
  source: albumentations, which raises it
- cause: dependency-drift
  match: ["KeyError: 'info'"]
  context: ["dataset['info']", loadRes]
  says: pycocotools 2.0.9 and 2.0.10 need an `info` entry in the annotations.
  remedies: [constrain: pycocotools<2.0.9]
  fix: Or add an empty one to the file.
  example: "    res.dataset['info'] = copy.deepcopy(self.dataset['info'])\nKeyError: 'info'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["could not determine a constructor for the tag 'tag:yaml.org,2002:python/"]
  says: From 5.4 on, PyYAML makes no Python objects unless it is asked to.
  remedies: [constrain: pyyaml<5.4]
  fix: Or call yaml.unsafe_load. That lets the file run code, so do it only for files that you trust.
  example: "ConstructorError: could not determine a constructor for the tag 'tag:yaml.org,2002:python/object:a.B'"
  source: PyYAML, which raises it
- cause: dependency-drift
  level: possible
  match: [main thread is not in main loop, "Tcl_AsyncDelete: async handler deleted by the wrong thread"]
  says: Matplotlib draws with Tk, which fails beside a loader's threads.
  remedies: [env.MPLBACKEND: Agg]
  example: "RuntimeError: main thread is not in main loop"
  source: tkinter, which raises it
- cause: package-missing
  level: possible
  match: [Couldn't find appropriate backend to handle uri, No audio I/O backend is available]
  says: torchaudio has no library to read audio with. A wrong path gives the same error.
  remedies: [add-package: soundfile]
  example: "RuntimeError: Couldn't find appropriate backend to handle uri a.wav and format None."
  source: torchaudio, which raises it
- cause: api-removed
  level: possible
  match: ["'Dataset' object has no attribute 'value'"]
  says: h5py 3 removed Dataset.value.
  remedies: [constrain: h5py<3]
  fix: Or index the data set with `[()]`.
  example: "AttributeError: 'Dataset' object has no attribute 'value'"
  source: Python, which raises it
- cause: api-removed
  level: possible
  match: ["Graph' object has no attribute 'node'"]
  says: NetworkX 2.4 removed Graph.node.
  remedies: [constrain: networkx<2.4]
  fix: Or write `.nodes`.
  example: "AttributeError: 'Graph' object has no attribute 'node'"
  source: Python, which raises it
- cause: api-removed
  match: ["ndarray' object has no attribute 'tostring'"]
  says: NumPy 2.3 removed ndarray.tostring.
  remedies: [constrain: numpy<2.3]
  fix: Or call tobytes.
  example: "AttributeError: 'numpy.ndarray' object has no attribute 'tostring'"
  source: Python, which raises it
- cause: api-removed
  level: possible
  match: ["_matrix' object has no attribute 'A'"]
  says: SciPy 1.14 removed `.A` from sparse matrices.
  remedies: [constrain: scipy<1.14]
  fix: Or call toarray().
  example: "AttributeError: 'csr_matrix' object has no attribute 'A'"
  source: Python, which raises it
- cause: api-removed
  level: possible
  match:
    - slice indices must be integers
    - must be tuple of ints, but found element of type float
    - list indices must be integers or slices, not float
  says: A size or an index is a float. In Python 2, for which the code may have been written, `/` gave an integer.
  fix: Divide with `//`, or wrap the value in int().
  example: "TypeError: slice indices must be integers or None or have an __index__ method"
  source: Python, which raises it
- cause: api-removed
  match: ["'seaborn{...}' is not a valid package style"]
  says: Matplotlib 3.8 removed the old names of the seaborn styles.
  remedies: [constrain: matplotlib<3.8]
  fix: Or write seaborn-v0_8 for seaborn.
  example: "OSError: 'seaborn-whitegrid' is not a valid package style"
  source: matplotlib, which raises it
