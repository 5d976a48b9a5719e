# NER, then the causal classifier, each following its name's live version.
#   serve run serve_apps/faultlens.yaml
# A task with no model is left out. Any host but loopback needs FAULTLENS_API_KEY.
http_options:
  host: 127.0.0.1
  port: 8000
controller_options:
  runtime_env:
    env_vars:
      # The callers of an ingress that dies get 503 with Retry-After, and not a bare 500.
      RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH: faultlens.serving.proxy.middleware
applications:
  - name: faultlens
    import_path: faultlens.serving.app:build
    # To choose the models: {ner: "ner:3", causal: my-classifier, home: "s3://bucket/faultlens"}
    args: {}
