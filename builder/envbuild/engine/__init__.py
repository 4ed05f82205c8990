"""The only code that talks to a container engine. Other packages use it through `protocols`.

An *engine* is Docker, Podman or Apptainer. A *recipe* is the list of steps that builds an image. A *job* is a
short-lived container that envbuild runs for itself, and a *run* is a container that the user starts.
"""
