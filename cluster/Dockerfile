# Built from the repository's root. TORCH is `cpu`, or a CUDA build such as `cu130`:
#   docker build -f cluster/Dockerfile --build-arg TORCH=cu130 .
# Torch's wheels bring the CUDA libraries, so both kinds have one base and the very same Python,
# as the nodes of a Ray cluster must.
FROM python:3.11-slim-bookworm

# Ray's cluster launcher needs these, and boto3 below.
RUN apt-get update \
 && apt-get install -y --no-install-recommends openssh-client rsync \
 && rm -rf /var/lib/apt/lists/*

ARG TORCH=cpu
ENV UV_SYSTEM_PYTHON=1 UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
WORKDIR /src
COPY pyproject.toml constraints.txt ./
RUN pip install --no-cache-dir uv==0.14.0 \
 && uv pip install --torch-backend "$TORCH" -c constraints.txt -r pyproject.toml boto3
COPY . .
RUN uv pip install --no-deps .

# A number, since Kubernetes cannot tell from a name that the user is not root.
RUN useradd --create-home --uid 1000 ray
USER 1000
WORKDIR /home/ray
# With this file in place, Ray asks no metadata service which cloud it is on.
RUN mkdir .ray && echo '{}' > ray_bootstrap_config.yaml
ENV RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL=disabled
# Where container runtimes put the host's GPUs and their driver.
ENV NVIDIA_VISIBLE_DEVICES=all LD_LIBRARY_PATH=/usr/local/nvidia/lib64
CMD ["faultlens", "--help"]
