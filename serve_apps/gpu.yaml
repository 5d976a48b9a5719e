# Both models on shares of GPUs, for other machines to call.
# Set FAULTLENS_API_KEY where Ray runs; without it, only calls from localhost are answered.
http_options:
  host: 0.0.0.0
  port: 8000
controller_options:
  runtime_env:
    env_vars:
      # The callers of an ingress that dies get 503 with Retry-After, and not a bare 500.
      RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH: faultlens.serving.proxy.middleware
applications:
  - name: faultlens
    import_path: faultlens.serving.app:build
    args: {ner: ner, causal: causal}
    deployments:
      - name: ner
        ray_actor_options: {num_cpus: 1, num_gpus: 0.25}
        autoscaling_config: {min_replicas: 1, max_replicas: 16, target_ongoing_requests: 16}
      - name: causal
        ray_actor_options: {num_cpus: 1, num_gpus: 0.25}
        autoscaling_config: {min_replicas: 1, max_replicas: 16, target_ongoing_requests: 16}
