- name: jax-tree
  when: jax>=0.3.16
  summary: the tree functions are in jax.tree_util
  steps:
    - renames: {jax.tree_multimap: jax.tree_util.tree_map, jax.tree_util.tree_multimap: jax.tree_util.tree_map}
    - when: jax>=0.6
      renames:
        "jax.{tree_map, tree_leaves, tree_flatten, tree_unflatten, tree_structure, tree_transpose, treedef_is_leaf}": jax.tree_util.*
  example:
    runs_in: [jax-2021, current]
    code: |2
        import jax
      - from jax import jit, tree_leaves
      + from jax import jit
      + from jax.tree_util import tree_leaves
      - sums = jax.tree_multimap(lambda a, b: a + b, {"w": 1}, {"w": 2})
      + sums = jax.tree_util.tree_map(lambda a, b: a + b, {"w": 1}, {"w": 2})
      - result = tree_leaves(jax.tree_map(jit(abs), sums))
      + result = tree_leaves(jax.tree_util.tree_map(jit(abs), sums))

- name: jax-index-update
  when: jax>=0.3.2
  summary: jax.ops.index_update and its like are now x.at[index].set(y)
  steps:
    # The old functions also took NumPy's arrays, which have no `at`.
    - {calls: jax.ops.index_update, signature: &update "x, idx, y", new: "${jax.numpy:asarray}($x).at[$idx].set($y)"}
    - {calls: jax.ops.index_add, signature: *update, new: "${jax.numpy:asarray}($x).at[$idx].add($y)"}
    - {calls: jax.ops.index_mul, signature: *update, new: "${jax.numpy:asarray}($x).at[$idx].multiply($y)"}
    - {calls: jax.ops.index_min, signature: *update, new: "${jax.numpy:asarray}($x).at[$idx].min($y)"}
    - {calls: jax.ops.index_max, signature: *update, new: "${jax.numpy:asarray}($x).at[$idx].max($y)"}
    - match: {pattern: "$INDEX[$$$PARTS]", inside: {pattern: "$_.at[$_]", field: subscript}}
      refers_to: {INDEX: [jax.ops.index, jax.numpy.index_exp]}
      new: $PARTS
    - renames: {jax.ops.index: jax.numpy:index_exp}
    - uses: "jax.ops.{index_update, index_add, index_mul, index_min, index_max}"
      advice: Write `x.at[index].set(y)`, or `add`, `multiply`, `min` or `max`.
  example:
    runs_in: [jax-2021, current]
    code: |2
        import jax
        import jax.numpy as jnp
        import numpy as np
      - from jax.ops import index_add
      - x = jax.ops.index_update(np.zeros((2, 3)), jax.ops.index[1, :2], 4)
      + x = jnp.asarray(np.zeros((2, 3))).at[1, :2].set(4)
      - rows = jax.ops.index[:1]
      + rows = jnp.index_exp[:1]
      - result = [index_add(index_add(x, rows, 1), (0, 0), y=2), jax.ops.index_mul(x, 1, 3)]
      + result = [jnp.asarray(jnp.asarray(x).at[rows].add(1)).at[(0, 0)].add(2), jnp.asarray(x).at[1].multiply(3)]
    kept: |2
        import jax
      ! update = jax.vmap(jax.ops.index_update)

- name: jax-moves
  when: jax>=0.3.16
  summary: JAX moved its config, its example libraries and its array types
  steps:
    - renames: {"jax.experimental.{stax, optimizers}": "jax.example_libraries.*:", jax.partial: functools.partial}
    - when: jax>=0.4.14
      renames: {jax.numpy.DeviceArray: jax.Array, jax.interpreters.xla.DeviceArray: jax.Array, jax.xla.DeviceArray: jax.Array}
    - {when: jax>=0.4.16, renames: {jax.numpy.product: jax.numpy:prod, jax.numpy.alltrue: jax.numpy:all}}
    - when: jax>=0.4.24
      renames:
        "jax.random.{KeyArray, PRNGKeyArray}": jax.Array
        jax.linear_util: "jax.extend.linear_util:"
        jax.numpy.row_stack: jax.numpy:vstack
    - {when: jax>=0.4.25, renames: {jax.config.config: jax.config}}
    - {when: jax>=0.4.29, renames: {jax.nn.normalize: jax.nn.standardize}}
    - {when: jax>=0.8, renames: {jax.lib.xla_bridge.get_backend: jax.extend.backend:get_backend}}
    - {when: jax>=0.9, uses: jax.lib.xla_bridge, advice: Use jax.extend.backend.}
    - {when: jax>=0.10, calls: jax.numpy.clip, keywords: {a_min: min, a_max: max}}
    - {uses: jax.experimental.loops, advice: Use jax.lax.fori_loop or jax.lax.scan.}
    - {uses: jax.experimental.optix, advice: "Use optax, which it became."}
    - {when: jax>=0.4.31, uses: jax.experimental.maps, advice: Use jax.sharding.Mesh and shard_map.}
    - {when: jax>=0.4.35, uses: jax.experimental.host_callback, advice: Use jax.debug.callback or jax.pure_callback.}
  example:
    runs_in: [jax-2021, current]
    code: |2
      + import jax.extend.backend
        import jax
        import jax.numpy as jnp
      - from jax.config import config
      + from jax import config
      - from jax.experimental import optimizers, stax
      + from jax.example_libraries import optimizers, stax
      - from jax.lib import xla_bridge
        config.update("jax_debug_nans", False)
        start, update, parameters = optimizers.sgd(0.5)
        x = parameters(update(0, jnp.ones(2), start(jnp.arange(2.0))))
      - result = [stax.relu(x), isinstance(x, jnp.DeviceArray), jax.nn.normalize(x), jnp.clip(x, a_min=0)]
      + result = [stax.relu(x), isinstance(x, jax.Array), jax.nn.standardize(x), jnp.clip(x, min=0)]
      - result.append(xla_bridge.get_backend().platform)
      + result.append(jax.extend.backend.get_backend().platform)
    kept: |2
        import jax
        jax.config.update("jax_enable_x64", True)
      ! scope = jax.experimental.loops.Scope()

- name: flax-optim
  when: flax>=0.4
  summary: flax.optim and flax.nn are gone
  steps:
    - when: flax>=0.6
      uses: flax.optim
      advice: >-
        Use optax, with flax.training.train_state.TrainState in place of the optimizer: `target` becomes `params`, and
        `apply_gradient(g)` becomes `apply_gradients(grads=g)`. Checkpoints of the old optimizer do not load into it.
    - {uses: flax.nn, advice: "Rewrite the model with flax.linen, whose modules are defined and called differently."}
  example:
    kept: |2
      ! from flax import optim
      ! optimizer = optim.Adam(1e-3).create(params)
