# NER, then the causal classifier, each following its name's live version.
#   serve run serve_apps/faultlens.yaml
# A task with no model is left out. Any host but loopback needs FAULTLENS_API_KEY.
http_options:
  host: 127.0.0.1
  port: 8000
applications:
  - name: faultlens
    import_path: faultlens.serving.app:build
    # To choose the models: {ner: "ner:3", causal: my-classifier, home: "s3://bucket/faultlens"}
    args: {}
