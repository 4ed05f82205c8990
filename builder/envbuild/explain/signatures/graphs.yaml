# Changes in PyTorch Geometric, DGL and NetworkX that the tables of names do not show. The fields are described in docs/development.md.
# A release was confirmed in the wheels, runs or thread that `source` names. With any other source it is model-labelled.
- cause: dependency-drift
  level: possible
  match: ["'method' object is not iterable", argument of type 'method' is not iterable, object of type 'method' has no len]
  unless: [values, items]
  says: From 2.4 on, PyTorch Geometric's Data.keys is a method. Other code may simply lack the brackets of a call.
  remedies: [constrain: torch-geometric<2.4]
  fix: "Or call it: `data.keys()`."
  example: "    for key in data.keys:\nTypeError: 'method' object is not iterable"
  source: the wheels of torch-geometric 2.3 and 2.4
- cause: dependency-drift
  level: possible
  match: ["with abstract methods get, len", "for abstract methods 'get', 'len'"]
  says: In PyTorch Geometric 2.3 and 2.4, a Dataset must define get and len.
  remedies: [constrain: torch-geometric<2.3]
  fix: Or define those two methods.
  example: "TypeError: Can't instantiate abstract class MyDataset with abstract methods get, len"
  source: the wheels of torch-geometric 2.2 to 2.5
- cause: dependency-drift
  level: possible
  match: ["Encountered tensor with size {number} in dimension"]
  says: From 1.6 on, PyTorch Geometric takes the last dimension but one for the nodes.
  remedies: [constrain: torch-geometric<1.6]
  fix: Or pass node_dim=0 to MessagePassing.
  example: "ValueError: Encountered tensor with size 8 in dimension -2, but expected size 100."
  source: the wheels of torch-geometric 1.5 and 1.6
- cause: dependency-drift
  level: possible
  match: ["`MessagePassing.propagate` only supports"]
  says: propagate did not get an edge_index. In older code, add_self_loops returns only that, and propagate takes the aggregation first.
  fix: Write `edge_index, _ = add_self_loops(...)` and `self.propagate(edge_index, ...)`, and convert the index with `.long()`.
  example: "ValueError: `MessagePassing.propagate` only supports integer tensors of shape `[2, num_messages]`"
  source: torch-geometric, which raises it
- cause: dependency-drift
  level: possible
  match: [There are 0-in-degree nodes in the graph]
  says: From 0.5 on, DGL's layers refuse nodes without incoming edges.
  remedies: [constrain: dgl<0.5]
  fix: Or call dgl.add_self_loop on the graph, or pass allow_zero_in_degree=True.
  example: "dgl._ffi.base.DGLError: There are 0-in-degree nodes in the graph"
  source: the wheels of dgl 0.4 and 0.5
- cause: dependency-drift
  level: possible
  match: [Call DGLGraph.to() to copy the graph]
  says: From 0.5 on, DGL needs a graph on the device of its features.
  remedies: [constrain: dgl<0.5]
  fix: "Or move it first: `graph = graph.to(device)`."
  example: "DGLError: Cannot assign node feature \"h\" on device cuda:0 to a graph on device cpu. Call DGLGraph.to() to copy the graph"
  source: the wheels of dgl 0.4 and 0.5
- cause: dependency-drift
  match: [Please install the cuda version of dgl]
  says: The installed DGL was built without CUDA.
  fix: Run `pip uninstall dgl`, and install DGL's build for this torch and CUDA from the project's own page of wheels.
  example: "DGLError: Device API cuda is not enabled. Please install the cuda version of dgl."
  source: dgl, which raises it
- cause: dependency-drift
  level: possible
  match: [not yet implemented 1D sparse slices, "'csr_array' object has no attribute", "'coo_array' object has no attribute"]
  says: From 2.7 on, NetworkX has been returning SciPy's sparse arrays in place of matrices.
  remedies: [constrain: networkx<2.7]
  fix: Or wrap the result in scipy.sparse.csr_matrix.
  example: "NotImplementedError: We have not yet implemented 1D sparse slices"
  source: the wheels of networkx 2.6 to 3.0
- cause: dependency-drift
  level: possible
  match: ["KeyError: 'edges'"]
  context: [node_link]
  says: From 3.6 on, NetworkX reads a graph's edges from `edges`, and older files have `links`.
  remedies: [constrain: networkx<3.6]
  fix: Or pass edges="links".
  example: "    graph = json_graph.node_link_graph(data)\nKeyError: 'edges'"
  source: the wheels of networkx 3.5 and 3.6
- cause: api-removed
  level: possible
  match:
    - Graph' object has no attribute 'edges_iter'
    - Graph' object has no attribute 'nodes_iter'
    - Graph' object has no attribute 'adjacency_iter'
    - Graph' object has no attribute 'edge'
    - Graph' object has no attribute 'selfloop_edges'
    - object of type 'dict_keyiterator' has no len
    - "'dict_keyiterator' object is not subscriptable"
  says: The code is for NetworkX 1, whose methods returned lists.
  fix: Call edges(), nodes() and nx.selfloop_edges(graph), and wrap their results and neighbors() in list(). Or install `networkx<2`.
  example: "AttributeError: 'Graph' object has no attribute 'edges_iter'"
  source: Python, which raises it
- cause: dependency-drift
  level: likely
  match: [Expected type graph.Graph but get graph.HeteroGraph]
  says: From 0.5 on, every DGLGraph is a heterogeneous graph, which DGL's older samplers do not take.
  remedies: [constrain: dgl<0.5]
  example: "DGLError: Expected type graph.Graph but get graph.HeteroGraph"
  source: awslabs/dgl-ke issue 231
- cause: dependency-drift
  level: possible
  match: [propagate() got an unexpected keyword argument]
  says: From 2.5 on, PyTorch Geometric generates a layer's propagate from its `propagate_type` comment, which a subclass inherits.
  remedies: [constrain: torch-geometric<2.5]
  fix: "Or add a `# propagate_type: (x: Tensor, ...)` comment with every argument to the subclass's forward."
  example: "TypeError: propagate() got an unexpected keyword argument 'edge_weight'"
  source: the wheels of torch-geometric 2.4 and 2.5
- cause: dependency-drift
  level: possible
  match: ["DynamicInheritance, new_cls).__call__({...}TypeError"]
  says: From 2.0 on, PyTorch Geometric's Batch calls the constructor of a Data subclass without arguments.
  remedies: [constrain: torch-geometric<2]
  fix: Or give each of its parameters the default None.
  example: "    return super(DynamicInheritance, new_cls).__call__(*args, **kwargs)\nTypeError: __init__() failed"
  source: the wheels of torch-geometric 1.7 and 2.0
- cause: package-missing
  match: [requires either 'pyg-lib' or 'torch-sparse']
  says: PyTorch Geometric samples neighbours with a compiled package, which is not installed.
  fix: Install pyg-lib or torch-sparse, built for this torch. In a profile, list torch-sparse under `extensions`.
  example: "ImportError: 'NeighborSampler' requires either 'pyg-lib' or 'torch-sparse'"
  source: torch-geometric, which raises it
