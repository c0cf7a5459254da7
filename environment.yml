# From the project's folder: conda env create -f environment.yml
name: lecture
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - numpy>=2.0
  - scipy>=1.13
  - matplotlib-base>=3.9
  - pillow>=11.1
  - pandas>=2.2.2
  - openpyxl>=3.1
  - scikit-learn>=1.6
  - jupyterlab>=4.2
  - jupyter_core>=5.7
  - jupyter_server>=2.14
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - nbclient>=0.10
  - nbformat>=5.10
  - jinja2>=3.1
  - markdown-it-py>=3
  - mdit-py-plugins>=0.4
  - pooch>=1.8.2
  - tqdm>=4.66
  - huggingface_hub>=0.26
  - safetensors>=0.4.5
  - threadpoolctl>=3.5
  - filelock>=4
  - numba>=0.61
  - llvmlite>=0.44
  # For the tests.
  - pytest>=8.3
  - pytest-xdist>=3.6
  - nbval>=0.11
  - hypothesis>=6.112
  - psutil>=5.9
  - pip
  - pip:
      - --editable .  # This adds pillow-heif and jupyterlab-deck and math-core.
