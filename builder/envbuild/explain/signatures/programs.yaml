# Programs that evaluation and plotting start. The fields are described in docs/development.md.
- cause: package-missing
  level: likely
  match: [Requested MovieWriter (ffmpeg) not available]
  says: Matplotlib writes video with ffmpeg, which is not installed.
  remedies: [add-apt: ffmpeg]
  example: "RuntimeError: Requested MovieWriter (ffmpeg) not available"
  source: matplotlib, which raises it
- cause: package-missing
  level: likely
  match: [because latex could not be found]
  says: Matplotlib is set to draw text with LaTeX, which is not installed.
  fix: Set `text.usetex` to False, or install texlive-latex-extra, dvipng and cm-super.
  example: "RuntimeError: Failed to process string with tex because latex could not be found"
  source: matplotlib, which raises it
- cause: package-missing
  level: likely
  match: [make sure the Graphviz executables are on]
  says: Graphviz's programs are not installed.
  remedies: [add-apt: graphviz]
  example: "ExecutableNotFound: failed to execute 'dot', make sure the Graphviz executables are on your systems' PATH"
  source: graphviz, which raises it
