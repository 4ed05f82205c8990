"""Real engines, registries and base images for the demo and the tests, on machines without Docker Hub."""
