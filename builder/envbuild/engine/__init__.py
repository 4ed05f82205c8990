"""The only code that talks to a container engine. Other packages use it through `protocols`."""
