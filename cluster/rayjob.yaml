# One sweep on the cluster of raycluster.yaml. `kubectl create -f` starts another each time.
apiVersion: ray.io/v1
kind: RayJob
metadata: {generateName: faultlens-sweep-}
spec:
  clusterSelector: {ray.io/cluster: faultlens}
  entrypoint: faultlens tune ner --data s3://your-bucket/labels/ner --budget 2h
