# Changes in NumPy, SciPy, pandas, scikit-learn and the libraries for images and text that the tables of names do not show. The fields are described in docs/development.md.
# A release was confirmed in the wheels, runs or thread that `source` names. With any other source it is model-labelled.
- cause: dependency-drift
  level: possible
  decide: fallback
  match: ["IndexError: only integers, slices"]
  says: An index is a float, or a list of slices. From NumPy 1.23 on, such a list must be a tuple.
  remedies: [constrain: numpy<1.23]
  fix: Or index with `tuple(slices)`, and convert floats with int() or `//`.
  example: "IndexError: only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or boolean arrays are valid indices"
  source: NumPy's release notes for 1.23
- cause: dependency-drift
  level: possible
  match: ["== []{...}could not be broadcast together", "!= []{...}could not be broadcast together"]
  says: From NumPy 1.25 on, comparing arrays of different shapes is an error.
  remedies: [constrain: numpy<1.25]
  fix: Or test `len(x) == 0`.
  example: "    if boxes == []:\nValueError: operands could not be broadcast together with shapes (5,4) (0,)"
  source: runs of NumPy 1.24 and 1.25
- cause: dependency-drift
  level: likely
  match: ["to float: 'np.float", "with base 10: 'np.int", could not convert string 'np.]
  says: From NumPy 2 on, a number is printed with its type, as in np.float64(0.5), and the code reads that text back.
  remedies: [constrain: numpy<2]
  fix: Or convert it with float() or `.item()` before it is written.
  example: "ValueError: could not convert string to float: 'np.float64(0.5)'"
  source: runs of NumPy 1.25 and 2.0
- cause: dependency-drift
  level: possible
  match: [Object of type float32 is not JSON serializable, Object of type 'float32' is not JSON serializable]
  says: json cannot write NumPy's float32. From NumPy 2 on, arithmetic with Python's numbers keeps that type, where it gave float64.
  remedies: [constrain: numpy<2]
  fix: Or convert the value with float() or `.item()`.
  example: "TypeError: Object of type float32 is not JSON serializable"
  source: runs of NumPy 1.25 and 2.0
- cause: dependency-drift
  level: possible
  match:
    - Object of type int64 is not JSON serializable
    - Object of type ndarray is not JSON serializable
    - Object of type Tensor is not JSON serializable
    - Object of type dtype is not JSON serializable
    - Object of type set is not JSON serializable
  says: json cannot write this type. Another release of the library may have given a plain value here.
  fix: "Convert it with `.item()`, `.tolist()`, int() or str(). If the code ran for its authors, use the versions they had: `envbuild init REPOSITORY` finds them."
  example: "TypeError: Object of type Tensor is not JSON serializable"
  source: Python's json, which raises it
- cause: dependency-drift
  level: possible
  match: ["Cannot cast ufunc {...} output from dtype"]
  says: An array of integers is changed in place by floats. Old releases of NumPy allowed that.
  fix: Write `x = x * y` for `x *= y`, or convert the array with `.astype(float)` first.
  example: "UFuncTypeError: Cannot cast ufunc 'multiply' output from dtype('float64') to dtype('int64') with casting rule 'same_kind'"
  source: numpy, which raises it
- cause: api-removed
  level: possible
  match: ["numpy boolean subtract, the `-` operator", "The numpy boolean negative, the `-` operator"]
  says: NumPy no longer subtracts or negates arrays of bool.
  fix: Write `^` or `~`, or convert them with `.astype(np.float32)`.
  example: "TypeError: numpy boolean subtract, the `-` operator, is not supported"
  source: numpy, which raises it
- cause: api-removed
  match: [control character 'delimiter' cannot be a newline]
  says: From NumPy 1.23 on, loadtxt takes no newline as its delimiter.
  remedies: [constrain: numpy<1.23]
  fix: Or leave the delimiter out.
  example: "TypeError: control character 'delimiter' cannot be a newline"
  source: NumPy's release notes for 1.23
- cause: dependency-drift
  level: possible
  match: ["ValueError: Imaginary component", "AssertionError: Imaginary component"]
  says: The matrix root for FID is not real. sqrtm of SciPy 1.11.2 to 1.12 causes that, and so do fewer than 2048 samples.
  remedies: [constrain: scipy<1.11.2]
  fix: That means scipy==1.11.1. SciPy 1.13 has fixed it.
  example: "ValueError: Imaginary component 4.082076360939105e+125"
  source: mseitzer/pytorch-fid issue 103
- cause: dependency-drift
  level: possible
  match: [Input vector should be 1-D]
  says: From 1.9 on, SciPy's distances no longer squeeze their inputs.
  remedies: [constrain: scipy<1.9]
  fix: Or flatten them with `.ravel()`.
  example: "ValueError: Input vector should be 1-D."
  source: the wheels of scipy 1.8 and 1.9
- cause: dependency-drift
  level: possible
  match:
    - Direct modification to dok_matrix element is not allowed
    - Direct update to DOK sparse format is not allowed
    - "'dok_matrix' object has no attribute '_update'"
  says: SciPy's dok_matrix refuses update(), and 1.13 removed _update.
  remedies: [constrain: scipy<1.13]
  fix: Or set the elements one by one, or build a coo_matrix from the rows, columns and values.
  example: "AttributeError: 'dok_matrix' object has no attribute '_update'"
  source: the wheels of scipy 1.12 and 1.13
- cause: dependency-drift
  level: possible
  match: ["'Series' object has no attribute 'nonzero'"]
  says: From 1.15 on, SciPy's sparse matrices call nonzero() on a mask, which pandas has not had since 1.0.
  remedies: [constrain: scipy<1.15]
  fix: Or pass the mask's `.to_numpy()`.
  example: "AttributeError: 'Series' object has no attribute 'nonzero'"
  source: the wheels of scipy 1.14 and 1.15
- cause: api-removed
  level: possible
  match: [query() got an unexpected keyword argument 'n_jobs']
  says: SciPy's KD-trees no longer take n_jobs.
  fix: Rename it to `workers`.
  example: "TypeError: query() got an unexpected keyword argument 'n_jobs'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: [doesn't match format, unconverted data remains when parsing with format]
  says: From pandas 2 on, to_datetime takes the first date's format for all of them.
  remedies: [constrain: pandas<2]
  fix: Or pass format="mixed" or format="ISO8601".
  example: "ValueError: time data \"2016-07-01\" doesn't match format \"%Y-%m-%d %H:%M:%S\", at position 3."
  source: the wheels of pandas 1.5 and 2.0
- cause: api-removed
  level: possible
  match:
    - "Invalid frequency: H"
    - "Invalid frequency: T"
    - "Invalid frequency: M"
    - "Invalid frequency: {number}T"
    - "Invalid frequency: {number}H"
  says: pandas 3 removed the old names of frequencies.
  remedies: [constrain: pandas<3]
  fix: Or write h, min and ME for H, T and M.
  example: "ValueError: Invalid frequency: H. Failed to parse with error message"
  source: pandas, which raises it
- cause: dependency-drift
  level: possible
  match: ["TypeError: Invalid value '{...}' for dtype", LossySetitemError]
  says: From pandas 3 on, a column does not change its type to take a value, and text has a type of its own.
  remedies: [constrain: pandas<3]
  fix: Or convert the column with `.astype(...)` first.
  example: "TypeError: Invalid value '0.5' for dtype 'int64'"
  source: the wheels of pandas 2.3 and 3.0
- cause: dependency-drift
  level: possible
  match: [ArrowStringArray, "'StringArray' object has no attribute", Cannot interpret '<StringDtype]
  context: [Error]
  says: From pandas 3 on, a column of text is no longer a NumPy array of objects.
  remedies: [constrain: pandas<3]
  fix: Or convert it with `.to_numpy(dtype=object)`.
  example: "TypeError: Cannot interpret '<StringDtype(na_value=nan)>' as a data type"
  source: numpy, which raises it
- cause: dependency-drift
  level: likely
  match: [Pattern matched multiple keys]
  says: From pandas 1.4 on, a short name such as `precision` matches several options.
  remedies: [constrain: pandas<1.4]
  fix: Or write the whole name, such as display.precision.
  example: "OptionError: 'Pattern matched multiple keys'"
  source: the wheels of pandas 1.3 and 1.4
- cause: api-removed
  match: [Excel xlsx file; not supported]
  says: From 2.0 on, xlrd reads only .xls files.
  remedies: [add-package: openpyxl, constrain: xlrd<2]
  fix: With pandas, pass engine="openpyxl".
  example: "xlrd.biffh.XLRDError: Excel xlsx file; not supported"
  source: the wheels of xlrd 1.2 and 2.0
- cause: dependency-drift
  level: likely
  match: [object has no attribute '__sklearn_tags__']
  says: scikit-learn 1.6 changed how estimators describe themselves, and this one, such as an older XGBoost's, predates that.
  remedies: [constrain: scikit-learn<1.6]
  fix: Or upgrade the package that has the estimator.
  example: "AttributeError: 'super' object has no attribute '__sklearn_tags__'"
  source: the wheels of scikit-learn 1.5 and 1.6
- cause: dependency-drift
  level: possible
  match:
    - "'float' object has no attribute 'item'"
    - "'float' object has no attribute 'round'"
    - "'float' object has no attribute 'astype'"
  says: The code expects a NumPy number or a tensor, and got a float. The metrics of later releases of scikit-learn return those.
  fix: Write `float(x)` for `x.item()`, and `round(x, n)` for `x.round(n)`. Or use the scikit-learn release that the code was written for.
  example: "AttributeError: 'float' object has no attribute 'item'"
  source: Python, which raises it
- cause: api-removed
  level: possible
  match: [Setting a random_state has no effect since shuffle is False]
  unless: [Warning]
  says: From 0.24 on, scikit-learn refuses a random_state without shuffling.
  remedies: [constrain: scikit-learn<0.24]
  fix: Or pass shuffle=True, or remove random_state.
  example: "ValueError: Setting a random_state has no effect since shuffle is False."
  source: the wheels of scikit-learn 0.23 and 0.24
- cause: api-removed
  level: possible
  match: [np.matrix is not supported]
  says: From 1.2 on, scikit-learn takes no np.matrix, which todense() returns.
  remedies: [constrain: scikit-learn<1.2]
  fix: Or wrap it in np.asarray, or call toarray().
  example: "TypeError: np.matrix is not supported. Please convert to a numpy array with np.asarray."
  source: the wheels of scikit-learn 1.1 and 1.2
- cause: dependency-drift
  level: possible
  match: [perplexity must be less than n_samples, self.perplexity >= X.shape]
  says: From 1.1 on, scikit-learn's TSNE needs an array with more samples than its perplexity.
  remedies: [constrain: scikit-learn<1.1]
  fix: Or lower the perplexity, and pass np.array of the data.
  example: "ValueError: perplexity must be less than n_samples"
  source: the wheels of scikit-learn 1.0 and 1.1
- cause: dependency-drift
  level: possible
  match: [you must specify the data_range parameter]
  says: From 0.20 on, scikit-image does not guess the range of an image of floats.
  remedies: [constrain: scikit-image<0.20]
  fix: Or pass data_range=1.0, or 255.
  example: "ValueError: Since image dtype is floating point, you must specify the data_range parameter."
  source: the wheels of scikit-image 0.19 and 0.20
- cause: api-removed
  level: likely
  match: [unexpected keyword argument 'multichannel']
  says: Later releases of scikit-image no longer take `multichannel`. 0.19 added its successor.
  remedies: [constrain: scikit-image<0.20]
  fix: Or pass channel_axis=-1.
  example: "TypeError: gaussian() got an unexpected keyword argument 'multichannel'"
  source: the wheels of scikit-image 0.19 and 0.20
- cause: dependency-drift
  level: possible
  match: [Interpolation is not defined with bool data type]
  unless: [Warning]
  says: From 0.19 on, scikit-image does not interpolate a mask of bool.
  remedies: [constrain: scikit-image<0.19]
  fix: Or pass order=0, or convert the mask with `.astype(float)`.
  example: "ValueError: Input image dtype is bool. Interpolation is not defined with bool data type."
  source: the wheels of scikit-image 0.18 and 0.19
- cause: dependency-drift
  level: possible
  match: ["Height and Width of image, mask or masks should be equal"]
  says: From 1.3.1 on, albumentations checks that an image and its masks have one size.
  remedies: [constrain: albumentations<1.3.1]
  fix: Or pass is_check_shapes=False to Compose.
  example: "ValueError: Height and Width of image, mask or masks should be equal."
  source: the wheels of albumentations 1.3.0 and 1.3.1
- cause: dependency-drift
  match: [OpenEXR codec is disabled]
  says: Later releases of OpenCV read EXR files only on request.
  remedies: [env.OPENCV_IO_ENABLE_OPENEXR: "1"]
  fix: Set it before cv2 is imported.
  example: "cv2.error: imgcodecs: OpenEXR codec is disabled."
  source: OpenCV, which raises it
- cause: dependency-drift
  level: possible
  match: [img.depth() == CV_8U in function]
  says: Later releases of OpenCV draw text only on images of uint8.
  fix: Convert the image with `.astype(np.uint8)` first, or use an older opencv-python.
  example: "cv2.error: (-215:Assertion failed) img.depth() == CV_8U in function 'putText'"
  source: OpenCV, which raises it
- cause: not-environment
  level: own-code
  match: ["OSError: image file is truncated"]
  says: An image of the data set is incomplete.
  fix: Download it again, or set `PIL.ImageFile.LOAD_TRUNCATED_IMAGES = True`.
  example: "OSError: image file is truncated (6 bytes not processed)"
  source: pillow, which raises it
- cause: api-removed
  level: possible
  match:
    - ax.lines = {...}can't set attribute
    - ax.collections = {...}can't set attribute
    - property 'lines' of 'Axes
    - property 'collections' of 'Axes
    - "'ArtistList' object"
  says: From 3.5 on, Matplotlib's lists of lines and collections are read-only.
  remedies: [constrain: matplotlib<3.5]
  fix: Or call `remove()` on each of their items, or `ax.clear()`.
  example: "    ax.lines = []\nAttributeError: can't set attribute"
  source: the wheels of matplotlib 3.4 to 3.7
- cause: api-removed
  match: [gca() got an unexpected keyword argument 'projection']
  says: From 3.6 on, Matplotlib's gca() takes no arguments.
  remedies: [constrain: matplotlib<3.6]
  fix: Or call `fig.add_subplot(projection="3d")`.
  example: "TypeError: FigureBase.gca() got an unexpected keyword argument 'projection'"
  source: the wheels of matplotlib 3.5 and 3.6
- cause: api-removed
  match: [keyword grid_b is not recognized]
  says: Matplotlib 3.7 removed the `b` of grid().
  remedies: [constrain: matplotlib<3.7]
  fix: Or rename it to `visible`.
  example: "ValueError: keyword grid_b is not recognized; valid keywords are ['size']"
  source: the wheels of matplotlib 3.6 and 3.7
- cause: dependency-drift
  level: possible
  match: [module 'backend_interagg' has no attribute]
  says: PyCharm's plotting backend does not work with this release of Matplotlib.
  remedies: [env.MPLBACKEND: Agg]
  fix: Or upgrade PyCharm, or call `matplotlib.use("TkAgg")`.
  example: "AttributeError: module 'backend_interagg' has no attribute 'FigureCanvas'"
  source: Python, which raises it
- cause: package-missing
  level: possible
  match: [write() got an unexpected keyword argument 'fps', "Could not find a backend to open {...}.mp4"]
  says: imageio has no plugin for video.
  remedies: [add-package: imageio-ffmpeg]
  fix: "`pip install 'imageio[ffmpeg]'` does the same."
  example: "TypeError: TiffWriter.write() got an unexpected keyword argument 'fps'"
  source: Python, which raises it
- cause: api-removed
  level: possible
  match:
    - unexpected keyword argument 'ignoregamma'
    - The keyword `as_gray` is no longer supported
    - The keyword `fps` is no longer supported
  says: imageio's newer plugin for Pillow takes other arguments than the old one. It is the default from 2.28 on.
  remedies: [constrain: imageio<2.28]
  fix: Or pass apply_gamma=False for ignoregamma, mode="F" for as_gray, and `duration` in milliseconds for fps.
  example: "TypeError: read() got an unexpected keyword argument 'ignoregamma'"
  source: runs of imageio 2.27 and 2.28
- cause: dependency-drift
  level: possible
  match: ["% fps,{...}must be real number, not NoneType"]
  says: moviepy 1 loses its arguments with decorator 5.
  remedies: [constrain: decorator<5]
  fix: Or upgrade moviepy.
  example: "    '-r', '%.02f' % fps,\nTypeError: must be real number, not NoneType"
  source: Python, which raises it
- cause: api-removed
  level: possible
  match:
    - "'MultiPolygon' object is not iterable"
    - "'MultiPolygon' object is not subscriptable"
    - "'MultiLineString' object is not iterable"
    - "'MultiLineString' object is not subscriptable"
    - "'MultiPoint' object is not iterable"
    - "'MultiPoint' object is not subscriptable"
    - "'GeometryCollection' object is not iterable"
    - "'GeometryCollection' object is not subscriptable"
    - object of type 'MultiPolygon' has no len
  says: From Shapely 2 on, a geometry of several parts is not a sequence.
  remedies: [constrain: shapely<2]
  fix: Or use its `.geoms`.
  example: "TypeError: 'MultiPolygon' object is not iterable"
  source: the wheels of shapely 1.8 and 2.0
- cause: api-removed
  match: ["ExpiredDeprecationError: get_data()"]
  says: NiBabel 5 removed get_data().
  remedies: [constrain: nibabel<5]
  fix: Or call get_fdata().
  example: "nibabel.deprecator.ExpiredDeprecationError: get_data() is deprecated in favor of get_fdata()"
  source: the wheels of nibabel 4.0 and 5.0
- cause: dependency-drift
  level: possible
  match: [no write intent on file]
  says: From h5py 3 on, a file is opened for reading unless a mode is given.
  remedies: [constrain: h5py<3]
  fix: Or pass the mode "a" or "w" to h5py.File.
  example: "ValueError: Unable to create group (no write intent on file)"
  source: h5py, which raises it
- cause: dependency-drift
  level: possible
  match: ["unable to lock file, errno"]
  says: HDF5 cannot lock the file. Another process has it open, or the file system has no locks.
  remedies: [env.HDF5_USE_FILE_LOCKING: "FALSE"]
  example: "OSError: Unable to open file (unable to lock file, errno = 11)"
  source: h5py, which raises it
- cause: package-missing
  level: possible
  match: [audioread.exceptions.NoBackendError, audioread.NoBackendError]
  says: librosa has no program that decodes this file.
  remedies: [add-apt: ffmpeg]
  example: "audioread.exceptions.NoBackendError"
  source: audioread, which raises it
- cause: api-removed
  level: likely
  match: ["'Word2Vec' object is not subscriptable", argument of type 'Word2Vec' is not iterable]
  says: From Gensim 4 on, a model's vectors are only in its `wv`.
  remedies: [constrain: gensim<4]
  fix: Or write `model.wv[word]`.
  example: "TypeError: 'Word2Vec' object is not subscriptable"
  source: the wheels of gensim 3.8 and 4.0
- cause: api-removed
  match: ["[E941] Can't find model"]
  says: spaCy 3 removed the short names of models.
  remedies: [constrain: spacy<3]
  fix: Or load the model by its whole name, such as en_core_web_sm.
  example: "OSError: [E941] Can't find model 'en'."
  source: the wheels of spacy 2.3 and 3.0
- cause: dependency-drift
  match: [got an unexpected keyword argument '_normalize']
  says: Python 3.12 removed an argument of Fraction, which NLTK's BLEU passes before 3.9.
  remedies: [constrain: nltk>=3.9, python: "3.11"]
  example: "TypeError: Fraction.__new__() got an unexpected keyword argument '_normalize'"
  source: the wheels of nltk 3.8.1 and 3.9
- cause: dependency-drift
  level: possible
  match: [expects pre-tokenized hypothesis, expects pre-tokenized reference]
  says: From 3.6.5 on, NLTK's METEOR takes lists of words.
  remedies: [constrain: nltk<3.6.5]
  fix: Or tokenize the sentences first, such as with split().
  example: "TypeError: \"hypothesis\" expects pre-tokenized hypothesis (Iterable[str]): a b"
  source: the wheels of nltk 3.6.4 and 3.6.5
- cause: dependency-drift
  level: likely
  match: ["'EntryPoints' object has no attribute 'get'", "'EntryPoints' object has no attribute 'items'"]
  says: importlib-metadata 5 and Python 3.12 no longer give entry points as a dictionary, which older packages such as Gym expect.
  remedies: [constrain: importlib-metadata<5, python: "3.11"]
  fix: Or upgrade that package.
  example: "AttributeError: 'EntryPoints' object has no attribute 'get'"
  source: the wheels of importlib-metadata 4.13 and 5.0
- cause: dependency-drift
  level: possible
  match:
    - zip() takes no keyword arguments
    - dataclass() got an unexpected keyword argument 'kw_only'
    - dataclass() got an unexpected keyword argument 'slots'
    - "'staticmethod' object is not callable"
  says: The code needs Python 3.10 or later.
  remedies: [python: "3.10"]
  fix: If it is in a package, an older release of that package also works.
  example: "TypeError: zip() takes no keyword arguments"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["TypeError: 'float' object cannot be interpreted as an integer", "integer argument expected, got float"]
  says: A size or a count is a float. Python 2 divided integers to an integer, and Python before 3.10 often converted a float.
  fix: Divide with `//`, or wrap the value in int().
  example: "TypeError: integer argument expected, got float"
  source: Python, which raises it
- cause: api-removed
  level: possible
  match:
    - write() argument must be str, not bytes
    - a bytes-like object is required, not 'str'
    - cannot use a string pattern on a bytes-like object
    - iterator should return strings, not bytes
  says: The code mixes text and bytes, as Python 2 allowed.
  fix: Open pickles with 'rb' or 'wb' and text with 'r' or 'w', or convert with encode() and decode().
  example: "TypeError: a bytes-like object is required, not 'str'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  decide: fallback
  match: [Overload resolution failed]
  unless: [wrong type, incompatible with cv, marked as readonly]
  says: OpenCV does not take an argument's type. Later releases take only integers as coordinates, and only NumPy's arrays as images.
  fix: Wrap coordinates and sizes in int(), and check that the image is an array and not None.
  example: "cv2.error: (-5:Bad argument) in function 'circle'\n> Overload resolution failed:"
  source: OpenCV, which raises it
- cause: dependency-drift
  level: possible
  match: [cannot write mode RGBA as JPEG, cannot write mode P as JPEG]
  says: Later releases of Pillow do not drop transparency when they write JPEG.
  fix: Call `.convert("RGB")` first, or write PNG.
  example: "OSError: cannot write mode RGBA as JPEG"
  source: pillow, which raises it
- cause: dependency-drift
  level: possible
  match: [The number of FixedLocator locations]
  says: From 3.3 on, Matplotlib needs as many labels as ticks.
  remedies: [constrain: matplotlib<3.3]
  fix: Or call set_xticks with that many positions first.
  example: "ValueError: The number of FixedLocator locations (5), usually from a call to set_ticks, does not match"
  source: the wheels of matplotlib 3.2 and 3.3
- cause: dependency-drift
  level: possible
  match: [Protocols cannot be instantiated]
  says: Python 3.9.7 has a fault in the subclasses of Protocol.
  remedies: [python: "3.10"]
  fix: Python 3.9.8 has fixed it too.
  example: "TypeError: Protocols cannot be instantiated"
  source: icgood/pymap issue 119
- cause: api-removed
  level: possible
  match:
    - "'generator' object has no attribute 'next'"
    - "'zip' object has no attribute 'next'"
    - iterator' object has no attribute 'next'
    - "'itertools.cycle' object has no attribute 'next'"
    - reader' object has no attribute 'next'
  says: The code is for Python 2, whose iterators had next().
  fix: Call `next(iterator)`.
  example: "AttributeError: 'generator' object has no attribute 'next'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["ValueError: high is out of bounds for int32", "ValueError: low is out of bounds for int32"]
  says: NumPy's default integer has 32 bits on Windows before NumPy 2.
  fix: Pass dtype=np.int64 to randint.
  example: "ValueError: high is out of bounds for int32"
  source: numpy, which raises it
- cause: dependency-drift
  level: possible
  match: ["'numpy._DTypeMeta' object is not subscriptable"]
  says: A package such as OpenCV uses type annotations that need NumPy 1.22 or later.
  remedies: [constrain: numpy>=1.22]
  fix: Or use an older release of that package.
  example: "TypeError: 'numpy._DTypeMeta' object is not subscriptable"
  source: the wheels of numpy 1.21 and 1.22
- cause: api-removed
  level: possible
  match: [reshape() got an unexpected keyword argument 'newshape']
  says: NumPy 2.4 removed the name newshape.
  remedies: [constrain: numpy<2.4]
  fix: Or pass the shape by position.
  example: "TypeError: reshape() got an unexpected keyword argument 'newshape'"
  source: the wheels of numpy 2.3 and 2.4
- cause: dependency-drift
  level: possible
  match: ["self.index.get_loc({...}KeyError: 0", "self.index.get_loc({...}KeyError: -1"]
  says: From pandas 3 on, an integer in brackets is always a label of the Series, and never a position.
  remedies: [constrain: pandas<3]
  fix: Or index it with `.iloc`.
  example: "    loc = self.index.get_loc(label)\nKeyError: 0"
  source: the wheels of pandas 2.3 and 3.0
- cause: api-removed
  level: possible
  match:
    - Properties' object has no attribute 'weekofyear'
    - Properties' object has no attribute 'week'
    - Index' object has no attribute 'weekofyear'
    - Index' object has no attribute 'week'
  says: pandas 2 removed week and weekofyear.
  remedies: [constrain: pandas<2]
  fix: Or read `.isocalendar().week`.
  example: "AttributeError: 'DatetimeProperties' object has no attribute 'weekofyear'"
  source: the wheels of pandas 1.5 and 2.0
- cause: api-removed
  level: possible
  match: ["'DataFrame' object has no attribute 'ix'", "'Series' object has no attribute 'ix'"]
  says: pandas 1.0 removed `.ix`.
  remedies: [constrain: pandas<1]
  fix: Or index with `.loc` or `.iloc`.
  example: "AttributeError: 'DataFrame' object has no attribute 'ix'"
  source: the wheels of pandas 0.25 and 1.0
- cause: dependency-drift
  level: possible
  match: ["linear_sum_assignment({...}too many values to unpack", "for i, j in ind{...}too many values to unpack"]
  says: SciPy's linear_sum_assignment returns the rows and the columns, where scikit-learn's removed linear_assignment returned pairs.
  fix: Write `np.transpose(linear_sum_assignment(cost))`.
  example: "    total = sum(w[i, j] for i, j in ind)\nValueError: too many values to unpack (expected 2)"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match:
    - "ParameterError: data must be floating-point"
    - "ParameterError: Audio data must be floating-point"
    - Audio buffer is not Fortran-contiguous
  says: This release of librosa checks the audio's type and layout.
  fix: Convert it with `.astype(np.float32)` and np.asfortranarray, or use the librosa release that the code was written for.
  example: "librosa.util.exceptions.ParameterError: data must be floating-point"
  source: keithito/tacotron issue 148
