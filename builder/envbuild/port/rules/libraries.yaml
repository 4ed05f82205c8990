- name: gym-step
  when: gym>=0.26
  summary: gym's reset also returns an info, its step splits done in two, and reset takes the seed
  steps:
    # These rewrite an environment straight from gym.make, in a file that unpacks four results from its step.
    # An environment or wrapper of the project's own would have to change too.
    - match:
        pattern: $STATE, $REWARD, $DONE, $INFO = $ENV.step($ACTION)
        regex: &four_targets ^[^,=]+(,[^,=]+){3}=
        inside: {kind: expression_statement}
      made_by: &made {ENV: gym.make}
      file_lacks: &conflicts \b(terminated|truncated)\b|\.reset\(\)\[
      project_lacks: &wrappers class \w+\([\w.]*(Env|Wrapper)\)|TimeLimit\.truncated
      new: "$STATE, $REWARD, terminated, truncated, $INFO = $ENV.step($ACTION)\n$DONE = terminated or truncated"
    - match: &observed {pattern: $ENV.reset(), not: {inside: {any: [{kind: expression_statement}, {kind: subscript}]}}}
      made_by: *made
      file_has: &unpacks_four (?m)^\s*([\w.]+, *){3}[\w.]+ *= *[\w.]+\.step\(
      file_lacks: *conflicts
      project_lacks: *wrappers
      new: $ENV.reset()[0]
    - match: {pattern: $ENV.seed($SEED), inside: {kind: expression_statement}}
      made_by: *made
      where: {SEED: "[^=*]+"}
      project_lacks: *wrappers
      new: $ENV.reset(seed=$SEED)
    - match: {pattern: "$_, $_, $_, $_ = $ENV.step($_)", regex: *four_targets}
      where: {ENV: '(?i).*env.*'}
      advice: >-
        If this is an environment of gym, `step` returns five values, with `terminated, truncated` for `done`, and
        `reset` returns `(observation, info)`.
    - match: *observed
      where: {ENV: '(?i).*env.*'}
      file_has: *unpacks_four
      advice: If this is an environment of gym, `reset` returns `(observation, info)`.
  example:
    runs_in: ["2019", gym-2022]
    # The releases draw different random numbers, so the example sets the state.
    code: |2
        import gym
        env = gym.make("MountainCar-v0")
      - env.seed(1)
      + env.reset(seed=1)
      - state, done = env.reset(), False
      + state, done = env.reset()[0], False
        result = [state.shape]
        env.unwrapped.state = (-0.5, 0)
        while not done:
      -     state, reward, done, _ = env.step(2)
      +     state, reward, terminated, truncated, _ = env.step(2)
      +     done = terminated or truncated
            result.append([state, reward])
    kept: |2
        def play(env):
      !     state = env.reset()
      !     state, reward, done, info = env.step(0)

- name: pandas-removals
  when: pandas>=1
  summary: pandas removed as_matrix, append, iteritems and some arguments
  steps:
    - match: {pattern: $FRAME.as_matrix()}
      made_by: &made_by_pandas {FRAME: [pandas.read_*, "pandas.{DataFrame, Series, concat, merge}"]}
      new: $FRAME.to_numpy()
    - {when: pandas>=2, match: {pattern: $FRAME.iteritems()}, made_by: *made_by_pandas, new: $FRAME.items()}
    - when: pandas>=2
      match: {pattern: "$FRAME.append($ROW, ignore_index=True)"}
      made_by: {FRAME: [pandas.read_csv, pandas.DataFrame]}
      where: {ROW: '\{.*\}'}
      new: ${pandas.concat}([$FRAME, ${pandas.DataFrame}([$ROW])], ignore_index=True)
    - {when: pandas>=2, renames: {pandas.np: numpy, pandas.io.json.json_normalize: pandas.json_normalize}}
    - when: pandas>=2
      match: {pattern: $FRAME.append($$$)}
      made_by: *made_by_pandas
      unless: {inside: {kind: expression_statement}}
      advice: DataFrame.append and Series.append are gone. Use pandas.concat.
    - match: {pattern: "$_.ix[$$$]"}
      file_has: import pandas
      advice: The indexer `ix` is gone. Use `loc` for labels, or `iloc` for positions.
    - {when: pandas>=2, calls: pandas.read_csv, has_keyword: error_bad_lines, advice: Use `on_bad_lines` for `error_bad_lines`.}
  example:
    runs_in: ["2019", current]
    code: |2
        import pandas as pd
        log = pd.DataFrame({"step": [1], "loss": [0.5]})
      - log = log.append({"step": 2, "loss": 0.25}, ignore_index=True)
      + log = pd.concat([log, pd.DataFrame([{"step": 2, "loss": 0.25}])], ignore_index=True)
      - result = [log.as_matrix(), [name for name, _ in log.iteritems()]]
      + result = [log.to_numpy(), [name for name, _ in log.items()]]
    kept: |2
        import pandas as pd
        matrix = rotation.as_matrix()
        log = pd.DataFrame()
      ! log = log.append(rows)
      ! first = log.ix[0]

- name: librosa-keywords
  when: librosa>=0.10
  summary: librosa takes most arguments only by name
  steps:
    - {calls: librosa.filters.mel, signature: "*, sr, n_fft, n_mels, fmin, fmax, htk, norm, ..."}
    - {calls: [librosa.load, librosa.core.load], signature: "path, *, sr, mono, offset, duration, ..."}
    - {calls: [librosa.resample, librosa.core.resample], signature: "y, *, orig_sr, target_sr, res_type, ..."}
    - {calls: [librosa.stft, librosa.core.stft], signature: "y, *, n_fft, hop_length, win_length, window, center, ..."}
    - {calls: [librosa.istft, librosa.core.istft], signature: "stft_matrix, *, hop_length, win_length, window, center, ..."}
    - {calls: "librosa.feature.{melspectrogram, mfcc}", signature: "*, y, sr, S, ..."}
    - {calls: "librosa.util.{pad_center, fix_length}", signature: "data, *, size, axis, ..."}
    - {calls: librosa.effects.trim, signature: "y, *, top_db, ref, frame_length, hop_length, ..."}
    - renames: {librosa.feature.rmse: librosa.feature.rms}
    - uses: librosa.output
      advice: Write the file with `soundfile.write(path, y.T, sr, subtype="FLOAT")`.
  example:
    runs_in: ["2019", current]
    code: |2
        import numpy as np
        from librosa.filters import mel as mel_filters
        from librosa.util import pad_center
      - result = [mel_filters(8000, 64, 4, 0, fmax=4000), pad_center(np.ones(2), 5)]
      + result = [mel_filters(sr=8000, n_fft=64, n_mels=4, fmin=0, fmax=4000), pad_center(np.ones(2), size=5)]
    kept: |2
        import librosa
      ! librosa.output.write_wav(path, y, sr)

- name: scipy-moves
  when: scipy>=1.3
  summary: SciPy emptied scipy.misc, and moved its windows and integrals
  steps:
    - renames: {"scipy.misc.{logsumexp, comb, factorial}": "scipy.special:*"}
    - {when: scipy>=1.8, renames: {scipy.sparse.linalg.eigen.arpack: "scipy.sparse.linalg:"}}
    - {when: scipy>=1.13, renames: {"scipy.signal.{hann, hamming, blackman, kaiser, gaussian, tukey}": "scipy.signal:windows.*"}}
    - when: scipy>=1.14
      renames: {scipy.integrate.trapz: scipy.integrate:trapezoid, scipy.integrate.cumtrapz: scipy.integrate:cumulative_trapezoid}
    - uses: "scipy.misc.{imread, imsave, imresize, imrotate, toimage, bytescale}"
      advice: Use Pillow or imageio. SciPy stretched an image of floats to the range 0 to 255, and they do not.
  example:
    runs_in: ["2019", current]
    code: |2
        from scipy import integrate, signal
      - from scipy.misc import logsumexp
      + from scipy.special import logsumexp
      - from scipy.sparse.linalg.eigen.arpack import eigsh
      + from scipy.sparse.linalg import eigsh
      - result = [logsumexp([1, 2]), signal.hann(4), integrate.cumtrapz([1, 2, 4]), eigsh.__name__]
      + result = [logsumexp([1, 2]), signal.windows.hann(4), integrate.cumulative_trapezoid([1, 2, 4]), eigsh.__name__]
    kept: |2
        import scipy.misc
      ! image = scipy.misc.imresize(image, 0.5)

- name: scikit-image-moves
  when: scikit-image>=0.18
  summary: scikit-image moved its measures of similarity to skimage.metrics, and multichannel became channel_axis
  steps:
    - renames:
        skimage.measure.compare_ssim: skimage.metrics:structural_similarity
        skimage.measure.compare_psnr: skimage.metrics:peak_signal_noise_ratio
        skimage.measure.compare_mse: skimage.metrics:mean_squared_error
    - calls: skimage.metrics.structural_similarity
      signature: "X, Y, *, win_size, gradient, data_range, multichannel, gaussian_weights, full, ..."
      keywords: {X: im1, Y: im2}
    - calls: skimage.metrics.peak_signal_noise_ratio
      signature: "im_true, im_test, *, data_range, ..."
      keywords: {im_true: image_true, im_test: image_test}
    - when: scikit-image>=0.20
      match: &multichannel
        kind: keyword_argument
        regex: ^multichannel\s*=\s*True$
        inside: &in_call {kind: argument_list, inside: {kind: call, has: {field: function, pattern: $FUNCTION}}}
      refers_to: &take_channels
        FUNCTION:
          - skimage.metrics.structural_similarity
          - skimage.filters.gaussian
          - skimage.feature.hog
          - skimage.transform.{rescale, pyramid_expand, pyramid_gaussian, pyramid_laplacian, pyramid_reduce}
      new: channel_axis=-1
    - when: scikit-image>=0.20
      match: {<<: *multichannel, regex: ^multichannel\s*=\s*False$}
      refers_to: *take_channels
      new: channel_axis=None
    - when: scikit-image>=0.20
      match: {kind: keyword_argument, regex: ^multichannel\b, inside: *in_call}
      refers_to: *take_channels
      advice: Pass `channel_axis=-1` for an image with channels, and `channel_axis=None` otherwise.
    - when: scikit-image>=0.20
      calls: skimage.metrics.structural_similarity
      lacks_keyword: data_range
      advice: Images of floats need `data_range`. It used to be taken as 2, whatever their values.
    - {when: scikit-image>=0.19, renames: {skimage.measure.marching_cubes_lewiner: "skimage.measure:marching_cubes"}}
    - when: scikit-image>=0.19
      calls: skimage.measure.marching_cubes
      signature: "volume, level, *, spacing, gradient_direction, step_size, allow_degenerate, ..."
  example:
    runs_in: ["2019", current]
    code: |2
        import numpy as np
      + import skimage.metrics
        import skimage.measure
      - from skimage.measure import compare_psnr
      + from skimage.metrics import peak_signal_noise_ratio as compare_psnr
        first, second = np.random.RandomState(0).rand(2, 8, 8, 3)
      - result = [compare_psnr(first, second, 1), skimage.measure.compare_mse(first, second)]
      + result = [compare_psnr(first, second, data_range=1), skimage.metrics.mean_squared_error(first, second)]
      - result.append(skimage.measure.compare_ssim(first, second, multichannel=True, data_range=1))
      + result.append(skimage.metrics.structural_similarity(first, second, channel_axis=-1, data_range=1))
      - result.append(skimage.measure.marching_cubes_lewiner(first, 0.5, (1, 2, 3))[0].sum(0))
      + result.append(skimage.measure.marching_cubes(first, 0.5, spacing=(1, 2, 3))[0].sum(0))
    kept: |2
        from skimage.metrics import structural_similarity
        crop(image, multichannel=True)
      ! structural_similarity(first, second)
      ! structural_similarity(first, second, data_range=1, multichannel=has_colour)

- name: scikit-learn-moves
  when: scikit-learn>=0.20
  summary: scikit-learn moved its splitters and joblib, and renamed some arguments
  steps:
    - renames: {sklearn.cross_validation.train_test_split: "sklearn.model_selection:train_test_split"}
    - {when: scikit-learn>=0.23, renames: {sklearn.externals.joblib: joblib}}
    - {when: scikit-learn>=1.4, calls: sklearn.preprocessing.OneHotEncoder, keywords: {sparse: sparse_output}}
    - {when: scikit-learn>=1.7, calls: sklearn.manifold.TSNE, keywords: {n_iter: max_iter}}
    - uses: ["sklearn.cross_validation.{KFold, StratifiedKFold, ShuffleSplit, StratifiedShuffleSplit}"]
      advice: Take it from sklearn.model_selection, where it gets the data in `split`, and not in its constructor.
    - when: scikit-learn>=0.23
      uses: sklearn.utils.linear_assignment_
      advice: Use `numpy.transpose(scipy.optimize.linear_sum_assignment(cost))`. It may break ties differently.
  example:
    runs_in: ["2019", current]
    code: |2
        import numpy as np
      - from sklearn.cross_validation import train_test_split
      + from sklearn.model_selection import train_test_split
      - from sklearn.externals import joblib
      + import joblib
        from sklearn.manifold import TSNE
        from sklearn.preprocessing import OneHotEncoder
        result = [train_test_split(list(range(8)), test_size=2, random_state=0), joblib.dump.__name__]
      - result.append(OneHotEncoder(sparse=False).fit_transform([[0], [1], [0]]))
      + result.append(OneHotEncoder(sparse_output=False).fit_transform([[0], [1], [0]]))
      - result.append(TSNE(n_iter=250, perplexity=2).fit_transform(np.eye(4)).shape)
      + result.append(TSNE(max_iter=250, perplexity=2).fit_transform(np.eye(4)).shape)
    kept: |2
      ! from sklearn.utils.linear_assignment_ import linear_assignment
      ! pairs = linear_assignment(cost)

- name: pillow-filters
  when: pillow>=10
  summary: Pillow removed the second names of its resampling filters
  steps:
    - renames:
        PIL.Image.ANTIALIAS: PIL.Image:LANCZOS
        PIL.Image.LINEAR: PIL.Image:BILINEAR
        PIL.Image.CUBIC: PIL.Image:BICUBIC
        PIL.PILLOW_VERSION: PIL.__version__
  example:
    runs_in: ["2019", current]
    code: |2
        from PIL import Image
        image = Image.frombytes("L", (4, 4), bytes(range(0, 160, 10)))
      - result = list(image.resize((2, 2), Image.ANTIALIAS).tobytes())
      + result = list(image.resize((2, 2), Image.LANCZOS).tobytes())

- name: yaml-loader
  when: pyyaml>=6
  summary: yaml.load needs a Loader
  steps:
    - {calls: "yaml.{load, load_all}", signature: stream, add: "Loader=${yaml.FullLoader}"}
  example:
    runs_in: ["2019", current]
    code: |2
        import yaml
      - result = yaml.load("[1, !!python/tuple [2, 3]]")
      + result = yaml.load("[1, !!python/tuple [2, 3]]", Loader=yaml.FullLoader)

- name: python-removals
  when: python>=3.8
  summary: Python removed time.clock, and the abstract classes from collections
  steps:
    - renames: {time.clock: time.process_time}
    - when: python>=3.10
      renames:
        "collections.{Iterable, Iterator, Mapping, MutableMapping, Sequence, MutableSequence}": collections.abc:*
        "collections.{Set, MutableSet, Callable, Hashable, Sized, Container, Generator}": collections.abc:*
    - {when: python>=3.9, uses: fractions.gcd, advice: "Use math.gcd, whose result is never negative."}
  example:
    runs_in: ["2019", current]
    code: |2
      + import collections.abc
        import collections
        import time
      - from collections import Mapping, OrderedDict
      + from collections.abc import Mapping
      + from collections import OrderedDict
      - result = [isinstance([], collections.Iterable), isinstance(OrderedDict(), Mapping), time.clock() > 0]
      + result = [isinstance([], collections.abc.Iterable), isinstance(OrderedDict(), Mapping), time.process_time() > 0]
