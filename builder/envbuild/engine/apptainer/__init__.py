"""Apptainer and SingularityCE, used without root. Images are built as folders, and kept as .sif files."""
