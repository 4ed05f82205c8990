"""The part of a rehearsal that runs inside the container.

`supervisor` starts the user's command and decides when to stop it. `hooks` is loaded into each of the command's
Python processes, and reports to the supervisor through `events`. No image holds these files: envbuild mounts them
for a rehearsal alone, so that nothing can send CUDA to the CPU in a real run.
"""
