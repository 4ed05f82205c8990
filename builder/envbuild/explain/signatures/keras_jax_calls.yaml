# Calls that some releases of Keras, TensorFlow and JAX refuse. The fields are described in docs/development.md.
# A release was confirmed in the wheels, runs or thread that `source` names. With any other source it is model-labelled.
- cause: dependency-drift
  level: possible
  match: [This optimizer can only be called for the variables it was originally built with]
  says: From Keras 3 on, an optimizer serves only the variables of its first step.
  remedies: [constrain: tensorflow<2.16]
  fix: Or make a new optimizer for each model, or call `optimizer.build` with all the variables.
  example: "ValueError: Unknown variable: <KerasVariable>. This optimizer can only be called for the variables it was originally built with."
  source: keras, which raises it
- cause: dependency-drift
  level: possible
  match: [Arguments `target` and `output` must have the same rank]
  says: Keras 3, which TensorFlow has from 2.16 on, does not add or drop an axis of the labels.
  remedies: [constrain: tensorflow<2.16]
  fix: Or reshape the labels to the output's shape. With several outputs, check that the losses are in their order.
  example: "ValueError: Arguments `target` and `output` must have the same rank (ndim)."
  source: keras, which raises it
- cause: dependency-drift
  level: possible
  match: [Expected `metrics` argument to be a list, when providing the `metrics` argument as a list]
  says: Keras 3, which TensorFlow has from 2.16 on, takes metrics only as a list or a dictionary, with an entry for each output.
  remedies: [constrain: tensorflow<2.16]
  fix: Or write metrics=["accuracy"], and repeat it for each output.
  example: "ValueError: Expected `metrics` argument to be a list, tuple, or dict."
  source: keras, which raises it
- cause: dependency-drift
  level: possible
  match: ["Cannot convert '{number}' to a shape", "Invalid dtype: tuple", "Invalid dtype: TrackedList"]
  says: Keras 3, which TensorFlow has from 2.16 on, takes a shape only as a tuple of integers.
  remedies: [constrain: tensorflow<2.16]
  fix: Or write shape=(10,) for shape=10.
  example: "ValueError: Cannot convert '10' to a shape."
  source: keras, which raises it
- cause: dependency-drift
  level: possible
  match:
    - "Unknown layer: 'TFOpLambda'"
    - Could not locate class 'Functional'
    - Could not locate class 'Sequential'
    - Could not locate class 'TFOpLambda'
    - input(s), but it received 2 input tensors
    - Kernel shape must have the same length as input
    - variables, but received 0 variables during loading
  says: A model that was saved by Keras 2 often does not load in Keras 3, which TensorFlow has from 2.16 on.
  remedies: [constrain: tensorflow<2.16]
  fix: Or `pip install tf-keras`, and set TF_USE_LEGACY_KERAS=1.
  example: "ValueError: Unknown layer: 'TFOpLambda'."
  source: keras, which raises it
- cause: dependency-drift
  level: possible
  match: [with a Python `lambda` inside it, "`Lambda` layer whose `function` is a Python lambda"]
  says: Later releases of Keras load a Lambda layer only on request, since it can run code.
  fix: Pass safe_mode=False to load_model, for a file that you trust.
  example: "ValueError: Requested the deserialization of a `Lambda` layer with a Python `lambda` inside it."
  source: keras, which raises it
- cause: api-removed
  level: possible
  match: [object has no attribute 'predict_classes', "'Sequential' object has no attribute 'predict_proba'"]
  says: Keras 2.6 no longer has predict_classes and predict_proba.
  remedies: [constrain: tensorflow<2.6]
  fix: Or call `np.argmax(model.predict(x), axis=-1)`.
  example: "AttributeError: 'Sequential' object has no attribute 'predict_classes'"
  source: the wheel of keras 2.6
- cause: api-removed
  level: possible
  match: [object has no attribute 'metrics_tensors']
  says: Keras 2.3 removed metrics_tensors.
  remedies: [constrain: keras<2.3]
  fix: Or call `model.add_metric(loss, name)`.
  example: "AttributeError: 'Model' object has no attribute 'metrics_tensors'"
  source: the wheels of keras 2.2.5 and 2.3.0
- cause: dependency-drift
  level: possible
  match: ["'_thread._local' object has no attribute 'value'"]
  says: Keras 2.3 does not work outside the thread that imported it.
  remedies: [constrain: keras<2.3]
  fix: Or import from tensorflow.keras.
  example: "AttributeError: '_thread._local' object has no attribute 'value'"
  source: the wheels of keras 2.2 and 2.3
- cause: dependency-drift
  level: possible
  match: ["'ConcatV2' Op have types [bool, float32]"]
  says: From Keras 2.2.5 on, a mask is of bool, and keras-contrib's CRF joins it to floats.
  remedies: [constrain: keras<2.2.5]
  fix: Or cast the mask with `K.cast(mask, K.floatx())`, or pass mask_zero=False.
  example: "TypeError: Tensors in list passed to 'values' of 'ConcatV2' Op have types [bool, float32] that don't all match."
  source: stephen-v/zh-NER-keras issue 18
- cause: api-removed
  level: possible
  match:
    - Tensor is unhashable
    - Variable is unhashable
    - Tensor.op is undefined when eager
    - Tensor.op is meaningless when eager
    - Tensor.name is meaningless when eager
    - Tensor.graph is undefined when eager
    - Attempting to capture an EagerTensor without building a function
  says: The code is for TensorFlow 1, whose tensors are nodes of a graph.
  remedies: [constrain: tensorflow<2]
  fix: Or call `tf.compat.v1.disable_v2_behavior()` first.
  example: "AttributeError: Tensor.op is undefined when eager execution is enabled."
  source: tensorflow, which raises it
- cause: dependency-drift
  level: possible
  match: [tf.function only supports singleton tf.Variables, tried to create variables on non-first call]
  says: A layer or an optimizer creates variables inside a tf.function, after its first call.
  fix: Create the layers in __init__, and build the optimizer before the first step. Or call `tf.config.run_functions_eagerly(True)`.
  example: "ValueError: tf.function only supports singleton tf.Variables created on the first call."
  source: tensorflow, which raises it
- cause: dependency-drift
  level: possible
  match: ["'EvalTrace' object has no attribute 'level'", Trace' object has no attribute 'main']
  says: JAX 0.4.36 rewrote its tracing, and a package such as Flax is older.
  remedies: [constrain: jax<0.4.36]
  fix: Or upgrade Flax, or the package in the traceback.
  example: "AttributeError: 'EvalTrace' object has no attribute 'level'"
  source: the wheels of jax 0.4.35 and 0.4.36
- cause: api-removed
  level: possible
  match: [ArrayImpl' object has no attribute 'split', Tracer has no attribute split]
  says: JAX 0.4.14 no longer has the split method of arrays.
  remedies: [constrain: jax<0.4.14]
  fix: Or call jnp.split.
  example: "AttributeError: 'ArrayImpl' object has no attribute 'split'"
  source: the wheels of jax 0.4.13 and 0.4.14
- cause: api-removed
  level: possible
  match: [Device' object is not callable]
  context: [jaxlib]
  says: In later releases of JAX, an array's `device` is a property.
  fix: Write `x.device` for `x.device()`, or call `x.devices()`.
  example: "TypeError: 'jaxlib.xla_extension.Device' object is not callable"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["val_logs.items(){...}'NoneType' object has no attribute 'items'"]
  says: In Keras 3, a generator that steps_per_epoch or validation_steps has exhausted gives no results in the next epoch.
  remedies: [constrain: tensorflow<2.16]
  fix: Or remove steps_per_epoch and validation_steps, or repeat the data set.
  example: "    for name, val in val_logs.items()\nAttributeError: 'NoneType' object has no attribute 'items'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["KeyError: 'lr'"]
  context: [history, "logs["]
  says: From Keras 3 on, the learning rate is logged as learning_rate.
  remedies: [constrain: tensorflow<2.16]
  fix: Or read `learning_rate`.
  example: "    rates = history.history['lr']\nKeyError: 'lr'"
  source: the wheels of keras 2.15 and 3.0
- cause: dependency-drift
  level: possible
  match:
    - The added layer must be an instance of class Layer
    - "'Node' object has no attribute 'output_masks'"
    - object has no attribute '_get_distribution_strategy'
    - unexpected keyword argument 'ragged'
  says: The code or a saved model mixes the package keras with tensorflow.keras.
  fix: Import everything from tensorflow.keras.
  example: "TypeError: The added layer must be an instance of class Layer."
  source: keras, which raises it
- cause: api-removed
  level: possible
  match:
    - "'Adam' object has no attribute 'get_updates'"
    - "'Adam' object has no attribute '_decayed_lr'"
    - "'Adam' object has no attribute '_set_hyper'"
    - "'SGD' object has no attribute 'get_updates'"
    - "'SGD' object has no attribute '_decayed_lr'"
    - "'SGD' object has no attribute '_set_hyper'"
    - "'RMSprop' object has no attribute 'get_updates'"
    - "'RMSprop' object has no attribute '_decayed_lr'"
    - "'RMSprop' object has no attribute '_set_hyper'"
  says: TensorFlow 2.11 replaced Keras's optimizers.
  remedies: [constrain: tensorflow<2.11]
  fix: Or use the optimizer from tf.keras.optimizers.legacy, up to TensorFlow 2.15.
  example: "AttributeError: 'Adam' object has no attribute 'get_updates'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: [input(s). Received 2 instead]
  says: Some releases of Keras 3 cannot load a Sequential model that holds another model.
  remedies: [constrain: tensorflow<2.16]
  fix: Or use keras==3.3.3, or build the model with the functional API.
  example: "ValueError: Layer 'dense' expected 1 input(s). Received 2 instead"
  source: tensorflow/tensorflow issue 63853
- cause: dependency-drift
  level: possible
  match: [PRNGKey dtype cannot be converted to a NumPy array]
  says: A typed random key of JAX is saved by code that knows only plain arrays.
  fix: Convert it with jax.random.key_data first, or make it with jax.random.PRNGKey.
  example: "TypeError: JAX array with PRNGKey dtype cannot be converted to a NumPy array."
  source: jax, which raises it
- cause: api-removed
  level: possible
  match: [jit() takes 1 positional argument but, jit() takes from 0 to 1 positional arguments but]
  says: Later releases of JAX take jit's options by keyword only.
  remedies: [constrain: jax<0.6]
  fix: Or name them in the call, such as static_argnums=.
  example: "TypeError: jit() takes 1 positional argument but 3 were given"
  source: Python, which raises it
- cause: api-removed
  level: possible
  match: ["Keyword argument not understood"]
  says: A Keras layer or model got a keyword from another release of Keras.
  fix: >-
    Load a saved model with the release that saved it. In code for Keras 1, rename the keyword, such as `input` to
    `inputs` or `border_mode` to `padding`.
  example: "TypeError: ('Keyword argument not understood:', 'input')"
  source: keras, which raises it
