import tensorflow.compat.v1 as tf

tf.disable_eager_execution()
with tf.device("/gpu:0"):
    weights = tf.Variable([1.0, 2.0])
    loss = tf.reduce_sum(weights**2)
    train = tf.train.AdamOptimizer(0.1).minimize(loss)
saver = tf.train.Saver()
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    saver.save(session, "saved/untrained")
    for step in range(1, 10**9):
        session.run(loss)
        session.run({"train": train, "loss": loss})
        if step % 20 == 0:
            saver.save(session, "saved/model")
