description: Trax 1.3.8 on a Titan X with driver 460
target: {gpu: Titan X, driver: "460.27.03"}  # Maxwell or Pascal: the stack suits both
framework: jax==0.2.16
python: "3.8"
cuda: "11.2"  # an 11.3 image would start on this driver, and then fail with error 804
as_of: 2021-06-26
packages:
  # From 1.3.9 the trainer moves the optimizer's state to the CPU, and the training follows it there.
  - trax==1.3.8
  - tensorflow==2.5.0
  - tensorflow-text==2.5.0
  - packaging  # seqio imports it, and does not declare it
# t5 asks for these. No tfds-nightly of that date is left, and Trax uses neither of the others.
exclude: [tfds-nightly, torch, transformers]
patches:
  # Trax needs only t5.data, and t5.models imports torch.
  - {package: t5, file: t5/__init__.py, replace: "import t5.models\n", with: ""}
smoke: {scripts: [checks/trax_trainer.py]}
