"""Values that every other package shares. Nothing here reads a file or the network.

A finding is one result of a check, such as "this driver is too old".
A cause is the fixed identifier of a kind of finding, such as `driver-too-old`.
A remedy is a change to the user's profile (envbuild.yaml) that would fix a finding.
"""
