# For `ray job submit --runtime-env cluster/runtime_env.yaml`, run from the repository's root.
# The nodes need faultlens's dependencies; the package itself travels with the job.
py_modules: [platform/faultlens]
env_vars:
  # Where runs and models go. Every node must reach it, and it must outlast the job.
  FAULTLENS_HOME: s3://your-bucket/faultlens
