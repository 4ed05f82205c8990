"""Asks about its GPU before it trains."""

import tensorflow as tf

gpu = tf.config.list_physical_devices("GPU")[0]
assert tf.config.experimental.get_memory_growth(gpu)
assert tf.config.experimental.get_device_details(gpu)["compute_capability"] == (8, 0)
assert tf.config.experimental.get_memory_info("GPU:0")["peak"] == 0
weights = tf.Variable([1.0, 2.0])
optimizer = tf.keras.optimizers.SGD(0.1)
for _ in range(5):
    optimizer.apply_gradients([(2 * weights, weights)])
tf.train.Checkpoint(weights=weights).write("saved")
