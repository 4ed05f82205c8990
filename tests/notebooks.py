"""Writes notebooks as Jupyter saves them."""

import json


def notebook(*cells, python="3.10.12", indent=1, output=""):
    """Return a notebook's text. It opens with a cell of Markdown, and each code cell has the same output."""
    outputs = [{"name": "stdout", "output_type": "stream", "text": [output]}] if output else []
    code = [
        {"cell_type": "code", "metadata": {}, "outputs": outputs, "source": cell.splitlines(keepends=True)}
        for cell in cells
    ]
    title = {"cell_type": "markdown", "metadata": {}, "source": ["# Title\n", "!pip install prose"]}
    metadata = {"language_info": {"name": "python", "version": python}}
    return json.dumps({"cells": [title, *code], "metadata": metadata, "nbformat": 4}, indent=indent)


def line_of(text, words):
    return text.count("\n", 0, text.index(words)) + 1
