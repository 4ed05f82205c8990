import tensorflow as tf

tf.config.experimental.set_memory_growth(tf.config.list_physical_devices("GPU")[0], True)
weights = tf.Variable([1.0, 2.0])
optimizer = tf.keras.optimizers.Adam(0.1)
manager = tf.train.CheckpointManager(tf.train.Checkpoint(weights=weights), "saved", max_to_keep=1)


@tf.function
def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum((weights * x) ** 2)
    optimizer.apply_gradients(zip(tape.gradient(loss, [weights]), [weights]))


while True:
    for x in tf.data.Dataset.from_tensors(1.0).repeat(10**9):
        step(x)
    manager.save(checkpoint_number=1)
