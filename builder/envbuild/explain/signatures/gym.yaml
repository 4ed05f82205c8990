# The interface that Gym 0.26 and Gymnasium changed. The fields are described in docs/development.md.
- cause: api-removed
  decide: old-gym
  match: [".step({...}too many values to unpack (expected 4"]
  says: From Gym 0.26 on, step() returns five values.
  remedies: [constrain: gym<0.26]
  fix: "Or port the code: unpack `obs, reward, terminated, truncated, info`."
  example: "    obs, reward, done, info = env.step(action)\nValueError: too many values to unpack (expected 4)"
  source: Python, which raises it
- cause: api-removed
  decide: old-gym
  match: [object has no attribute 'seed']
  context: [Env' object, env.seed, packages/gym, TimeLimit, OrderEnforcing]
  unless: [Namespace' object, Config' object, Args' object, dict' object, NoneType' object]
  says: From Gym 0.26 on, an environment has no seed().
  remedies: [constrain: gym<0.26]
  fix: "Or port the code: call `env.reset(seed=seed)`."
  example: "AttributeError: 'CartPoleEnv' object has no attribute 'seed'"
  source: Python, which raises it
- cause: api-removed
  decide: old-gym
  match: [render() got an unexpected keyword argument 'mode']
  says: From Gym 0.26 on, render() takes no mode.
  remedies: [constrain: gym<0.26]
  fix: "Or port the code: pass render_mode to `make`."
  example: "TypeError: render() got an unexpected keyword argument 'mode'"
  source: Python, which raises it
- cause: dependency-drift
  decide: new-gym
  match: [".step({...}not enough values to unpack (expected 5, got 4)", ".reset({...}too many values to unpack (expected 2"]
  context: [env.step, env.reset, gym]
  says: The code is for Gym 0.26 or later, where step() returns five values and reset() two. The environment is older.
  remedies: [constrain: gym>=0.26]
  example: "    obs, reward, done, cut, info = env.step(action)\nValueError: not enough values to unpack (expected 5, got 4)"
  source: Python, which raises it
- cause: api-removed
  level: likely
  decide: reset
  match:
    - "ValueError: setting an array element with a sequence. The requested{...}shape was (2,)"
    - expected np.ndarray (got tuple)
    - expected sequence of length {number} at dim {other} (got 0)
    - "AttributeError: 'tuple' object has no attribute"
    - "TypeError: tuple indices must be integers"
    - "unhashable type: 'dict'"
    - "unhashable type: 'numpy.ndarray'"
    - or a real number, not 'dict'
    - or a number, not 'dict'
    - must be real number, not dict
    - Could not infer dtype of dict
    - integer or boolean arrays are valid indices
    - must be Tensor, not tuple
    - "unsupported operand type(s) for {...}: 'tuple' and"
  says: From Gym 0.26 on, reset() returns the pair (obs, info), and the code takes that for the observation.
  remedies: [constrain: gym<0.26]
  fix: "Or port the code: write `obs, info = env.reset()`."
  example: "    obs = torch.from_numpy(env.reset())\nTypeError: expected np.ndarray (got tuple)"
  source: torch, which raises it
- cause: api-removed
  decide: old-gym
  match:
    - Generator' object has no attribute 'randint'
    - Generator' object has no attribute 'rand'
    - Generator' object has no attribute 'randn'
  context: [np_random, numpy.random._generator]
  says: From Gym 0.26 on, an environment's np_random is NumPy's Generator, which lacks the older methods.
  remedies: [constrain: gym<0.26]
  fix: "Or port the code: call integers, random and standard_normal."
  example: "    self.np_random.randint(3)\nAttributeError: 'Generator' object has no attribute 'randint'"
  source: Python, which raises it
- cause: dependency-drift
  decide: new-gym
  match: [reset() got an unexpected keyword argument 'seed']
  says: The code is for Gym 0.26 or later, where reset() takes the seed. The environment is older.
  remedies: [constrain: gym>=0.26]
  fix: If the environment is your own, let its reset take `seed` and `options`.
  example: "TypeError: reset() got an unexpected keyword argument 'seed'"
  source: Python, which raises it
