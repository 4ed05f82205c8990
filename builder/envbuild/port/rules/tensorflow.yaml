- name: tensorflow-1
  when: tensorflow>=2
  summary: code for TensorFlow 1 runs on tensorflow.compat.v1, with the behaviour of version 2 turned off
  steps:
    - match: &aliased {pattern: import tensorflow as $NAME, regex: '^import\s+tensorflow\s+as\s+\w+$'}
      project_uses: &version_1
        - "tensorflow.{Session, InteractiveSession, placeholder, get_variable, variable_scope, global_variables_initializer}"
        - "tensorflow.{ConfigProto, get_default_graph, reset_default_graph, set_random_seed, app, flags, layers, contrib}"
        - "tensorflow.train.{Saver, AdamOptimizer, MomentumOptimizer, GradientDescentOptimizer}"
      project_lacks: &version_2 GradientTape|tf\.function|tf\.config\.|tensorflow\.keras|keras\.(models|Model|Sequential)
      new: &switched "import tensorflow.compat.v1 as $NAME\n$NAME.disable_v2_behavior()"
    # A project that may be for version 2 keeps it, except in the files that build a graph or a session.
    - match: *aliased
      project_uses: *version_1
      file_has: (?m)^[^#\n]*\b$NAME\.(Session|placeholder|ConfigProto|get_variable)\(
      file_lacks: GradientTape|tf\.function
      new: *switched
    - match: {pattern: import tensorflow, regex: ^import\s+tensorflow$}
      project_uses: *version_1
      project_lacks: *version_2
      new: "import tensorflow.compat.v1 as tensorflow\ntensorflow.disable_v2_behavior()"
    - uses: tensorflow.compat.v1
    # These files get `tf` from a module whose import is rewritten.
    - {uses: *version_1, project_lacks: *version_2, file_has: import \*}
    - {uses: *version_1, advice: "This is TensorFlow 1's API. Most of it is in tf.compat.v1, and needs eager execution off."}
  example:
    runs_in: ["2019", keras-2]
    code: |2
      - import tensorflow as tf
      + import tensorflow.compat.v1 as tf
      + tf.disable_v2_behavior()
        tf.compat.v1.reset_default_graph()
        x = tf.placeholder(tf.float32, [None, 2])
        loss = tf.reduce_sum(tf.layers.dense(x, 3, kernel_initializer=tf.ones_initializer()) ** 2)
        step = tf.train.AdamOptimizer(0.1).minimize(loss)
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            result = [session.run([loss, step], {x: [[1, 2]]})[0] for _ in range(3)] + [x.shape[1].value]
    kept: |2
        import tensorflow as tf
        with tf.GradientTape():
      !     total = tf.layers.dense(x, 1)

- name: tensorflow-contrib
  when: tensorflow>=2
  summary: parts of tf.contrib live on in tf_slim and in TensorFlow itself
  steps:
    - renames:
        tensorflow.contrib.slim: tf_slim
        # tf_slim 1.1 has these with the same parameters and defaults as TensorFlow 1.15.
        ? >-
          tensorflow.contrib.framework.{add_arg_scope, add_model_variable, arg_scope, assign_from_checkpoint,
          assign_from_checkpoint_fn, assign_from_values, assign_from_values_fn, create_global_step, filter_variables,
          get_global_step, get_local_variables, get_model_variables, get_or_create_global_step,
          get_trainable_variables, get_unique_variable, get_variables, get_variables_by_name, get_variables_by_suffix,
          get_variables_to_restore, global_variable, local_variable, model_variable, variable}
        : tf_slim.*
        ? >-
          tensorflow.contrib.layers.{apply_regularization, avg_pool2d, avg_pool3d, batch_norm, bias_add, conv1d, conv2d,
          conv2d_in_plane, conv2d_transpose, conv3d, conv3d_transpose, convolution, convolution1d, convolution2d,
          convolution2d_in_plane, convolution2d_transpose, convolution3d, convolution3d_transpose, dense_to_sparse,
          dropout, elu, flatten, fully_connected, gdn, group_norm, instance_norm, l1_l2_regularizer, l1_regularizer,
          l2_regularizer, layer_norm, linear, max_pool2d, max_pool3d, maxout, one_hot_encoding, optimize_loss, relu,
          relu6, repeat, scale_gradient, separable_conv2d, separable_convolution2d, softmax, spatial_softmax, stack,
          sum_regularizer, summarize_activation, summarize_activations, summarize_collection, summarize_tensor,
          summarize_tensors, unit_norm, variance_scaling_initializer, xavier_initializer, xavier_initializer_conv2d}
        : tf_slim.*
      packages: [tf-slim]
    - renames:
        ? >-
          tensorflow.contrib.data.{AUTOTUNE, bucket_by_sequence_length, choose_from_datasets, copy_to_device,
          enumerate_dataset, group_by_window, ignore_errors, map_and_batch, parallel_interleave, prefetch_to_device,
          rejection_resample, sample_from_datasets, scan, shuffle_and_repeat, unbatch, unique}
        : tensorflow.compat.v1.data.experimental.*
    - renames:
        "tensorflow.contrib.rnn.{BasicRNNCell, BasicLSTMCell, LSTMCell, GRUCell, MultiRNNCell}": tensorflow.compat.v1.nn.rnn_cell.*
        "tensorflow.contrib.rnn.{RNNCell, DropoutWrapper, ResidualWrapper, LSTMStateTuple}": tensorflow.compat.v1.nn.rnn_cell.*
        "tensorflow.contrib.rnn.{static_rnn, static_bidirectional_rnn}": tensorflow.compat.v1.nn.*
    - uses: [tensorflow.contrib, tensorflow.compat.v1.contrib]
      advice: TensorFlow 2 has no tf.contrib. Copy this part's code from TensorFlow 1.15, or replace it.
  example:
    runs_in: ["2019", keras-2]
    code: |2
        import tensorflow.compat.v1 as tf
      - import tensorflow.contrib as contrib
      - from tensorflow.contrib.data import map_and_batch
      + import tf_slim
      + from tensorflow.compat.v1.data.experimental import map_and_batch
        with tf.Graph().as_default(), tf.variable_scope("", initializer=tf.constant_initializer(0.1)):
            batches = tf.data.Dataset.from_tensor_slices(tf.eye(2)).apply(map_and_batch(tf.exp, 2, drop_remainder=True))
            x = tf.data.make_one_shot_iterator(batches).get_next()
      -     x = contrib.layers.fully_connected(contrib.layers.layer_norm(x) + x, 2, weights_initializer=tf.ones_initializer())
      +     x = tf_slim.fully_connected(tf_slim.layer_norm(x) + x, 2, weights_initializer=tf.ones_initializer())
      -     x = contrib.layers.bias_add(x, initializer=tf.ones_initializer())
      +     x = tf_slim.bias_add(x, initializer=tf.ones_initializer())
      -     y = contrib.rnn.BasicLSTMCell(2)(x, (x, x))[0]
      +     y = tf.nn.rnn_cell.BasicLSTMCell(2)(x, (x, x))[0]
            with tf.Session() as session:
                session.run(tf.global_variables_initializer())
                result = [session.run(y), [variable.name for variable in tf.global_variables()]]
    kept: |2
        import tensorflow.compat.v1 as tf
      ! cell = tf.contrib.rnn.LayerNormBasicLSTMCell(8)

- name: keras-2
  when: tensorflow>=2.16
  summary: tf.keras is now Keras 3, and the package tf-keras brings back Keras 2
  steps:
    - uses:
        - tf_slim
        - "tensorflow.{layers, nn.rnn_cell, nn.dynamic_rnn}"
        - "tensorflow.compat.v1.{layers, keras, nn.rnn_cell, nn.dynamic_rnn}"
        - "tensorflow.keras.{optimizers.legacy, experimental, layers.experimental, mixed_precision.experimental}"
      packages: [tf-keras]
      env: {TF_USE_LEGACY_KERAS: "1"}
  example:
    runs_in: ["2019", keras-2]
    code: |2
        import tensorflow as tf
        result = tf.compat.v1.nn.rnn_cell.GRUCell(3).state_size

- name: keras-names
  when: keras>=2.11
  summary: Keras flattened its modules, and ignores or refuses an optimizer's lr
  steps:
    - {calls: [keras.optimizers.*, tensorflow.keras.optimizers.*], keywords: {lr: learning_rate}}
    # After `import *`, only its name shows that a class is Keras's.
    - match: &keyword
        kind: identifier
        pattern: $KEYWORD
        inside: {kind: keyword_argument, field: name, inside: {inside: {pattern: $CALLEE($$$)}}}
      where: {KEYWORD: lr, CALLEE: SGD|RMSprop|Adagrad|Adadelta|Adam|Adamax|Nadam}
      file_has: keras\.optimizers import \*
      file_lacks: torch
      new: learning_rate
    - when: keras>=2.13
      renames:
        "keras.layers.{core, convolutional, pooling, normalization, advanced_activations, embeddings, recurrent, merge}": keras.layers
        keras.utils.np_utils: keras.utils
    - {when: keras>=2.13, uses: keras.engine, advice: "Import Layer from keras.layers, and Model from keras."}
    - when: keras>=3
      match: {pattern: $_.$METHOD($$$), regex: _generator\(}
      where: {METHOD: (fit|evaluate|predict)_generator}
      project_lacks: def (fit|evaluate|predict)_generator
      advice: Call `fit`, `evaluate` or `predict`, with every argument but the first by name, and without `workers`.
  example:
    runs_in: ["2019", current]
    code: |2
        import keras
        import numpy as np
      - from keras.layers.core import Dense
      + from keras.layers import Dense
      - from keras.utils import np_utils
      + from keras import utils as np_utils
        from keras.optimizers import *
        model = keras.Sequential([Dense(2, kernel_initializer="ones", input_shape=(1,))])
      - model.compile(keras.optimizers.SGD(lr=0.2), "mse")
      + model.compile(keras.optimizers.SGD(learning_rate=0.2), "mse")
        model.train_on_batch(np.ones((2, 1)), np_utils.to_categorical([0, 1]))
      - model.compile(SGD(lr=0.3), "mse")
      + model.compile(SGD(learning_rate=0.3), "mse")
        model.train_on_batch(np.ones((2, 1)), np.zeros((2, 2)))
        result = model.get_weights()
    kept: |2
      ! model.fit_generator(batches, 100)

- name: keras-1-keywords
  when: keras>=2.4
  summary: Keras no longer takes the keywords of Keras 1
  steps:
    - match: *keyword
      where: {CALLEE: '((\w+\.)*(keras|models)\.)?Model'}
      maps: {KEYWORD: {input: inputs, output: outputs}}
      file_has: keras
      project_lacks: (class|def) Model\b
      new: $KEYWORD
    - match: *keyword
      where: {CALLEE: '(\w+\.)*Dense'}
      maps:
        KEYWORD:
          output_dim: units
          init: kernel_initializer
          W_regularizer: kernel_regularizer
          b_regularizer: bias_regularizer
      file_has: keras
      project_lacks: (class|def) Dense\b
      new: $KEYWORD
    - match: *keyword
      where: {CALLEE: '.*\.fit', KEYWORD: nb_epoch}
      file_has: keras
      project_lacks: def fit\(
      new: epochs
    # With only its keywords renamed, the layer would take the kernel's width for its stride.
    - match: *keyword
      where: {CALLEE: '(\w+\.)*Conv(olution)?\dD', KEYWORD: border_mode|subsample}
      advice: Pass the kernel's size as one tuple. Then rename `border_mode` to `padding`, and `subsample` to `strides`.
  example:
    runs_in: ["2019", current]
    code: |2
        import numpy as np
        from keras.layers import *
        from keras.models import *
        x = Input((1,))
      - model = Model(input=x, output=Dense(output_dim=2, init="ones")(x))
      + model = Model(inputs=x, outputs=Dense(units=2, kernel_initializer="ones")(x))
        model.compile("sgd", "mse")
      - model.fit(np.ones((2, 1)), np.zeros((2, 2)), nb_epoch=3, verbose=0)
      + model.fit(np.ones((2, 1)), np.zeros((2, 2)), epochs=3, verbose=0)
        result = model.get_weights()
    kept: |2
        from keras.layers import Convolution2D
      ! layer = Convolution2D(8, 3, 3, border_mode="same")
