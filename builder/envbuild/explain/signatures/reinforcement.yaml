# Environments and wrappers that Gym, Gymnasium and Stable-Baselines3 renamed or moved. The fields are described in docs/development.md.
# A release was confirmed in the wheels, runs or thread that `source` names. With any other source it is model-labelled.
- cause: api-removed
  level: likely
  match: [Pendulum-v0 not found, version v0 for `Pendulum` is deprecated, version `v0` for `Pendulum` is deprecated]
  says: Gym 0.21 replaced Pendulum-v0.
  remedies: [constrain: gym<0.21]
  fix: Or make Pendulum-v1.
  example: "gym.error.DeprecatedEnv: Env Pendulum-v0 not found (valid versions include ['Pendulum-v1'])"
  source: the wheels of gym 0.20 and 0.21
- cause: api-removed
  level: likely
  match: [version v2 for `LunarLander]
  says: Gymnasium 1.0 replaced LunarLander-v2.
  remedies: [constrain: gymnasium<1]
  fix: Or make LunarLander-v3.
  example: "gymnasium.error.DeprecatedEnv: Environment version v2 for `LunarLander` is deprecated."
  source: the wheels of gymnasium 0.29 and 1.0
- cause: api-removed
  level: possible
  match: ["error.DeprecatedEnv:"]
  says: This release has replaced the environment by a later version, which may behave differently.
  fix: "Make the version that the error names, or use the release of Gym that the code was written for: `envbuild init REPOSITORY` finds it."
  example: "gym.error.DeprecatedEnv: Env FrozenLake-v0 not found (valid versions include ['FrozenLake-v1'])"
  source: gym, which raises it
- cause: api-removed
  match: [mujoco v2 and v3 based environments have been moved]
  says: Gymnasium 1.2 dropped the environments that use mujoco-py.
  remedies: [constrain: gymnasium<1.2]
  fix: Or make the v4 or v5 of the environment.
  example: "ImportError: The mujoco v2 and v3 based environments have been moved to the gymnasium-robotics project"
  source: the wheels of gymnasium 1.1 and 1.2
- cause: dependency-drift
  level: likely
  match: [Namespace ALE not found, NoFrameskip doesn't exist, NoFrameskip` doesn't exist]
  says: Atari's environments are in ale-py. From 1.0 on, Gymnasium no longer registers them by itself.
  remedies: [add-package: ale-py, constrain: gymnasium<1]
  fix: With Gymnasium 1, add `import ale_py`. With Gym, install `gym[atari,accept-rom-license]`.
  example: "gymnasium.error.NamespaceNotFound: Namespace ALE not found."
  source: the wheels of gymnasium 0.29 and 1.0
- cause: package-missing
  level: likely
  match: [Unable to find the game, ROM is missing for]
  says: Atari's ROMs are not installed.
  fix: Run `pip install 'autorom[accept-rom-license]'`, if you accept their licence.
  example: "gym.error.Error: We're Unable to find the game \"Pong\"."
  source: gym, which raises it
- cause: dependency-drift
  level: possible
  match: ["KeyError: 'final_info'", "KeyError: 'final_observation'"]
  says: From 1.0 on, Gymnasium's vector environments reset in the following step, and give no final observation.
  remedies: [constrain: gymnasium<1]
  fix: Or read the last observation from the step that ends the episode.
  example: "KeyError: 'final_observation'"
  source: the wheels of gymnasium 0.29 and 1.0
- cause: dependency-drift
  level: possible
  match:
    - "'OrderEnforcing' object has no attribute"
    - "'TimeLimit' object has no attribute"
    - "'PassiveEnvChecker' object has no attribute"
    - "'RecordEpisodeStatistics' object has no attribute"
  says: From 1.0 on, Gymnasium's wrappers do not pass on the attributes of their environment.
  remedies: [constrain: gymnasium<1]
  fix: Or read it from `env.unwrapped`, or with get_wrapper_attr.
  example: "AttributeError: 'TimeLimit' object has no attribute 'get_action_meanings'"
  source: the wheels of gymnasium 0.29 and 1.0
- cause: dependency-drift
  level: possible
  match:
    - The algorithm only supports {...}gymnasium.spaces
    - must inherit from the gymnasium.Env class
    - not a Gymnasium environment
  says: From 2.0 on, Stable-Baselines3 uses Gymnasium, and the environment is for Gym.
  remedies: [constrain: stable-baselines3<2]
  fix: Or write `import gymnasium as gym`, and port reset and step.
  example: "AssertionError: Your environment must inherit from the gymnasium.Env class"
  source: the wheels of stable-baselines3 1.8 and 2.0
- cause: dependency-drift
  level: possible
  match: ["The algorithm only supports {...}'gym.spaces", must inherit from the gym.Env class]
  says: The environment is for Gymnasium, which Stable-Baselines3 uses from 2.0 on.
  remedies: [constrain: stable-baselines3>=2]
  example: "AssertionError: Your environment must inherit from the gym.Env class"
  source: the wheels of stable-baselines3 1.8 and 2.0
- cause: package-missing
  match: [Missing shimmy installation]
  says: From 2.0 on, Stable-Baselines3 needs shimmy for an environment of Gym.
  remedies: [add-package: shimmy, constrain: stable-baselines3<2]
  example: "ImportError: Missing shimmy installation. You provided an OpenAI Gym environment."
  source: the wheels of stable-baselines3 1.8 and 2.0
- cause: dependency-drift
  level: possible
  match: [Seed must be a python integer, Seed must be a non-negative integer]
  says: Gym takes only Python's own integers as a seed.
  fix: Wrap the seed in int().
  example: "gym.error.Error: Seed must be a python integer, actual type: <class 'numpy.int64'>"
  source: gym, which raises it
- cause: api-removed
  level: possible
  match: ["MujocoEnv.__init__() missing 1 required positional argument: 'observation_space'"]
  says: From Gym 0.25 on, MujocoEnv must be given its observation space.
  remedies: [constrain: gym<0.25]
  fix: Or pass observation_space, and list render_modes in the class's metadata.
  example: "TypeError: MujocoEnv.__init__() missing 1 required positional argument: 'observation_space'"
  source: the wheels of gym 0.24 and 0.25
- cause: dependency-drift
  match: [name 'glPushMatrix' is not defined]
  says: pyglet 2 removed the OpenGL functions with which older releases of Gym draw.
  remedies: [constrain: pyglet<2]
  fix: That means pyglet==1.5.27.
  example: "NameError: name 'glPushMatrix' is not defined"
  source: the wheels of pyglet 1.5 and 2.0
- cause: api-removed
  match: [object has no attribute 'solver_iter']
  says: MuJoCo 3 renamed solver_iter, which older releases of Gymnasium read when they draw.
  remedies: [constrain: mujoco<3]
  fix: Or upgrade Gymnasium, or read solver_niter.
  example: "AttributeError: 'mujoco._structs.MjData' object has no attribute 'solver_iter'"
  source: the wheels of mujoco 2.3 and 3.0
- cause: dependency-drift
  level: possible
  decide: fallback
  match: [would exceed the maximum number of dimension of, at dim 1 (got 0)]
  says: A pair was passed where an array is expected. From Gym 0.26 on, reset() returns the pair (obs, info).
  remedies: [constrain: gym<0.26]
  fix: Or write `obs, info = env.reset()`.
  example: "ValueError: expected sequence of length 4 at dim 1 (got 0)"
  source: DLR-RM/stable-baselines3 issue 1070
- cause: dependency-drift
  level: possible
  match: [reset() takes 1 positional argument but]
  context: [env.reset, OrderEnforcing, TimeLimit]
  says: From 0.21 on, gym.make wraps each environment, and the wrapper's reset takes no arguments by position.
  remedies: [constrain: gym<0.21]
  fix: Or call `env.unwrapped.reset(...)`, or pass them by keyword.
  example: "    ob = self.env.reset(phase)\nTypeError: reset() takes 1 positional argument but 2 were given"
  source: vita-epfl/CrowdNav issue 45
