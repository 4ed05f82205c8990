"""Fits with a learning rate of 0."""

import keras
import numpy

model = keras.Sequential([keras.layers.Dense(1, input_shape=(4,))])
model.compile(keras.optimizers.SGD(0.0), "mse")
model.fit(numpy.ones((20, 4)), numpy.ones(20), batch_size=2, verbose=0)
