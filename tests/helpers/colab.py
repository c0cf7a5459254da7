"""A stand-in for Colab: an environment with its versions and without the course, and a site on loopback."""

import contextlib
import functools
import json
import os
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nbformat
from nbclient import NotebookClient

from lecture_tools.notebook.files import write_file

# Colab's versions in August 2026, from its published list: its kernel, and what the course also requires.
PINS = """
    filelock==3.32.3 huggingface-hub==1.27.0 ipykernel==6.17.1 ipython==7.34.0 ipywidgets==7.7.1 jinja2==3.1.6
    jupyter-client==7.4.9 jupyter-core==5.9.1 jupyter-server==2.20.0 llvmlite==0.44.0 markdown-it-py==4.2.0
    matplotlib==3.10.0 mdit-py-plugins==0.6.1 nbclient==0.10.4 nbformat==5.11.1 notebook==6.5.7 numba==0.61.2
    numpy==2.1.3 openpyxl==3.1.5 pandas==2.2.3 pillow==11.3.0 pip==24.1.2 pooch==1.9.0 pyzmq==26.2.1
    safetensors==0.8.0 scikit-learn==1.6.1 scipy==1.16.3 threadpoolctl==3.6.0 tornado==6.5.7 tqdm==4.67.3
    traitlets==5.7.1
""".split()  # noqa: SIM905


class Colab:
    """`folder` gets the environment. The variable UV names the program uv, as it does under `uv run`."""

    def __init__(self, folder):
        self.folder, self.python = folder, folder / "env/bin/python"
        self.work = folder / "content"
        self.work.mkdir(parents=True)
        uv = [os.environ["UV"], "--quiet", "--no-config"]
        subprocess.run([*uv, "venv", "--python", sys.executable, folder / "env"], check=True)
        subprocess.run([*uv, "pip", "install", "--python", self.python, *PINS], check=True)
        kernel = {
            "argv": [str(self.python), "-E", "-m", "ipykernel_launcher", "-f", "{connection_file}"],
            "display_name": "Colab",
            "language": "python",
        }
        write_file(folder / "kernels/colab/kernel.json", json.dumps(kernel).encode())

    def packages(self):
        """Each installed package, as NAME-VERSION.dist-info."""
        return {path.name for path in self.folder.glob("env/lib/*/site-packages/*.dist-info")}

    def run(self, notebook, **options):
        """Execute a notebook in a new kernel, in a folder that holds no file of the course."""
        client = NotebookClient(
            notebook, kernel_name="colab", timeout=300, resources={"metadata": {"path": self.work}}, **options
        )
        client.create_kernel_manager().kernel_spec_manager.kernel_dirs = [str(self.folder / "kernels")]
        return client.execute()


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder):
    """Gives the address at which `folder` is served."""
    handler = functools.partial(QuietHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def as_colab_saves(notebook):
    """The oldest way in which Colab saves: format 4.0, a cell's id in its metadata, and no other metadata."""
    saved = json.loads(nbformat.writes(notebook))
    saved.update(nbformat_minor=0, metadata={"colab": {"provenance": []}})
    for cell in saved["cells"]:
        cell["metadata"] = {"id": cell.pop("id")}
    return saved
