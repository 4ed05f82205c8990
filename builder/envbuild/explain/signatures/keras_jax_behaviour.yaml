# Behaviour that changed in TensorFlow, Keras and JAX, which the tables of names do not show. The fields are described in docs/development.md.
# The releases are model-labelled from knowledge of the libraries, and most were not confirmed by a run.
- cause: api-removed
  match:
    - must end in `.weights.h5`
    - must end in `.keras`
    - Invalid filepath extension for saving
    - The `save_format` argument is deprecated in Keras 3
  says: Keras 3, which TensorFlow has from 2.16 on, chooses a file's format by its name.
  remedies: [constrain: tensorflow<2.16]
  fix: Or end the names of weights in .weights.h5, and those of models in .keras.
  example: "ValueError: The filename must end in `.weights.h5`. Received: filepath=a.h5"
  source: keras, which raises it
- cause: api-removed
  match: ["Argument(s) not recognized: {'lr'"]
  says: Keras 3, which TensorFlow has from 2.16 on, no longer takes `lr`. From 2.11 on, Keras 2 ignores it.
  remedies: [constrain: tensorflow<2.11]
  fix: Or rename it to learning_rate.
  example: "ValueError: Argument(s) not recognized: {'lr': 0.001}"
  source: keras, which raises it
- cause: dependency-drift
  level: possible
  match:
    - Only input tensors may be passed as positional arguments
    - has never been called and thus has no defined
    - add_weight() got multiple values for argument 'shape'
    - Could not locate function 'mse'
    - Could not locate function 'mae'
    - "`output_signature` must contain objects that are subclass of"
    - Cannot take the length of shape with unknown rank
    - numpy() is only available when eager execution is enabled
    - as_list() is not defined on an unknown TensorShape
    - "ValueError: Unrecognized data type: x="
    - The output of the `schedule` function should be
    - "'Variable' object has no attribute '_distribute_strategy'"
    - Only instances of `keras.Layer` can be added to a Sequential
    - Argument `name` must be a string and cannot contain character
  says: Keras 3, which TensorFlow has from 2.16 on, refuses this, and code for Keras 2 often does it.
  remedies: [constrain: tensorflow<2.16]
  fix: Or `pip install tf-keras`, and set TF_USE_LEGACY_KERAS=1.
  example: "ValueError: Only input tensors may be passed as positional arguments."
  source: keras, which raises it
- cause: api-removed
  match:
    - is deprecated in the new Keras optimizer
    - The optimizer cannot recognize variable
    - trying to restore a checkpoint from a legacy Keras optimizer
  says: TensorFlow 2.11 replaced Keras's optimizers.
  remedies: [constrain: tensorflow<2.11]
  fix: Or use the optimizer from tf.keras.optimizers.legacy, up to TensorFlow 2.15.
  example: "ValueError: decay is deprecated in the new Keras optimizer"
  source: keras, which raises it
- cause: dependency-drift
  level: possible
  match: [Could not interpret optimizer identifier]
  says: The model and the optimizer come from different copies of Keras.
  fix: Import both from tensorflow.keras, or both from tf_keras. With transformers, set TF_USE_LEGACY_KERAS=1.
  example: "ValueError: Could not interpret optimizer identifier: <keras.optimizers.Adam object>"
  source: keras, which raises it
- cause: dependency-drift
  level: possible
  match: ["KeyError: 'acc'", "KeyError: 'val_acc'"]
  context: [history, logs]
  says: From Keras 2.3 on, a metric is reported under the name that it was given.
  fix: Write `accuracy` and `val_accuracy`.
  example: "    print(history.history['acc'])\nKeyError: 'acc'"
  source: Python, which raises it
- cause: api-removed
  match:
    - is not compatible with eager execution
    - is not supported when eager execution is enabled
    - should be a function when eager execution is enabled
    - The Session graph is empty
  says: The code is for TensorFlow 1, which builds a graph.
  remedies: [constrain: tensorflow<2]
  fix: Or call `tf.compat.v1.disable_eager_execution()` first.
  example: "RuntimeError: tf.placeholder() is not compatible with eager execution."
  source: tensorflow, which raises it
- cause: dependency-drift
  match: [descriptor does not support '_DictWrapper' objects, descriptor does not support '_TupleWrapper' objects]
  says: TensorFlow's wrappers do not work with wrapt 1.15 and later.
  remedies: [constrain: wrapt<1.15, env.WRAPT_DISABLE_EXTENSIONS: "true"]
  example: "TypeError: this __dict__ descriptor does not support '_DictWrapper' objects"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["'numpy.ndarray' object has no attribute 'numpy'"]
  says: The code expects a tensor and got an array. Keras 3, for one, returns arrays and numbers where Keras 2 returned tensors.
  fix: Write `np.asarray(x)` for `x.numpy()`, which takes both.
  example: "AttributeError: 'numpy.ndarray' object has no attribute 'numpy'"
  source: Python, which raises it
- cause: dependency-drift
  match: [used to consider None to be a tree-prefix, "ValueError: Expected None, got"]
  says: From 0.4.34 on, JAX no longer takes None for a prefix of any tree.
  remedies: [constrain: jax<0.4.34]
  fix: "Or pass `is_leaf=lambda x: x is None` to the map, and return None for it."
  example: "In previous releases of JAX, flatten-up-to used to consider None to be a tree-prefix of non-None values."
  source: jax, which raises it
- cause: dependency-drift
  level: possible
  match: ["requires ndarray or scalar arguments, got <class 'list'>"]
  says: JAX's functions no longer take lists for arrays.
  fix: Wrap the list in `jnp.array`.
  example: "TypeError: sum requires ndarray or scalar arguments, got <class 'list'> at position 0."
  source: jax, which raises it
- cause: dependency-drift
  level: possible
  match:
    - "'dict' object has no attribute 'unfreeze'"
    - "expected type: <class 'flax.core.frozen_dict.FrozenDict'>"
    - Expected dict, got FrozenDict
  says: From 0.7.1 on, Flax returns variables as a dict, and not as a FrozenDict.
  remedies: [constrain: flax<0.7.1]
  fix: Or convert them, with flax.core.freeze and flax.core.unfreeze.
  example: "AttributeError: 'dict' object has no attribute 'unfreeze'"
  source: Python, which raises it
- cause: dependency-drift
  level: likely
  match: [Checkpoint path should be absolute]
  says: Later releases of Orbax take only absolute paths.
  fix: Give the checkpoint's folder as an absolute path, or pass it through os.path.abspath.
  example: "ValueError: Checkpoint path should be absolute. Got out/checkpoint_0"
  source: orbax-checkpoint, which raises it
- cause: api-removed
  match:
    - "has no attribute 'fit_generator'"
    - "has no attribute 'predict_generator'"
    - "has no attribute 'evaluate_generator'"
    - "fit() got an unexpected keyword argument 'workers'"
    - "fit() got an unexpected keyword argument 'use_multiprocessing'"
    - "fit() got an unexpected keyword argument 'max_queue_size'"
  says: Keras 3, which TensorFlow has from 2.16 on, has no special methods or arguments for generators.
  remedies: [constrain: tensorflow<2.16]
  fix: Or pass the generator to fit, evaluate or predict, without the arguments for workers.
  example: "AttributeError: 'Functional' object has no attribute 'fit_generator'"
  source: Python, which raises it
- cause: api-removed
  level: possible
  match:
    - "'Adam' object has no attribute 'lr'"
    - "'SGD' object has no attribute 'lr'"
    - "'RMSprop' object has no attribute 'lr'"
  says: From Keras 3 on, an optimizer has no `lr`. PyTorch's never had.
  remedies: [constrain: tensorflow<2.16]
  fix: Or read `learning_rate`.
  example: "AttributeError: 'Adam' object has no attribute 'lr'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match:
    - Cannot convert a symbolic Keras input/output
    - Inputs to eager execution function cannot be Keras symbolic
    - You are passing KerasTensor(
  says: A loss or a function uses the model's symbolic tensors, as code for TensorFlow 1's Keras does.
  fix: Call `tf.compat.v1.disable_eager_execution()` first, or add the loss with `model.add_loss`.
  example: "TypeError: Cannot convert a symbolic Keras input/output to a numpy array."
  source: keras, which raises it
- cause: api-removed
  level: likely
  match: ["'int' object has no attribute 'value'"]
  context: [shape]
  says: From TensorFlow 2 on, the sizes in a shape are plain integers.
  remedies: [constrain: tensorflow<2]
  fix: Or remove `.value`.
  example: "    width = x.shape[1].value\nAttributeError: 'int' object has no attribute 'value'"
  source: Python, which raises it
- cause: dependency-drift
  match: ["Unknown layer: Functional"]
  says: The model was saved by TensorFlow 2.3 or later, and an older Keras reads it.
  remedies: [constrain: tensorflow>=2.3]
  example: "ValueError: Unknown layer: Functional"
  source: keras, which raises it
