import keras
import numpy

features = numpy.random.rand(100000, 4)
model = keras.Sequential([keras.layers.Dense(1, input_shape=(4,))])
model.compile("sgd", "mse")
saver = keras.callbacks.ModelCheckpoint("best.weights.h5", save_best_only=False, save_weights_only=True)
model.fit(
    features, features.sum(1), batch_size=2, epochs=100, validation_split=0.001, callbacks=[saver], verbose=0
)
