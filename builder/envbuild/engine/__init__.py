"""The only code that talks to a container engine. Others use it through `protocols`."""
