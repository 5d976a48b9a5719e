# Each month, tune both models on the cluster of raycluster.yaml. A winner goes live only if it is
# no worse than the live version. KubeRay's own RayCronJob is still alpha.
apiVersion: batch/v1
kind: CronJob
metadata: {name: faultlens-retrain}
spec:
  schedule: 0 2 1 * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A sweep outlives the pod that submitted it, so a retry could start a second beside it.
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          securityContext: {runAsNonRoot: true}
          containers:
            - name: submit
              image: your-registry/faultlens:0.1.0-cpu
              env:
                - {name: RAY_ADDRESS, value: "http://faultlens-head-svc:8265"}
                - name: RAY_AUTH_TOKEN
                  valueFrom: {secretKeyRef: {name: faultlens, key: auth_token}}
              command:
                - sh
                - -ec
                - |
                  ray job submit -- faultlens tune ner --data s3://your-bucket/labels/ner --budget 2h --promote
                  ray job submit -- faultlens tune causal --data s3://your-bucket/labels/causal --budget 2h --promote
