# For training: a small head that stays, and GPU workers that exist only while trials need them.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: faultlens}
spec:
  rayVersion: 2.61.0
  # KubeRay makes the token, and keeps it in a Secret with the cluster's name.
  authOptions: {mode: token}
  enableInTreeAutoscaling: true
  autoscalerOptions: {version: v2, idleTimeoutSeconds: 120}
  headGroupSpec:
    # No trial runs here. The head's cores read the data, and score versions for --promote.
    rayStartParams: {num-cpus: "0"}
    template:
      spec:
        securityContext: &unprivileged {runAsNonRoot: true}
        containers:
          - name: ray-head
            image: your-registry/faultlens:0.1.0-cpu
            resources: {limits: {cpu: 2, memory: 8Gi}}
            envFrom: &settings [{secretRef: {name: faultlens-env}}]
            readinessProbe: &healthy
              httpGet: {path: /api/healthz, port: 52365}
              timeoutSeconds: 5
            livenessProbe: &alive
              httpGet: {path: /api/healthz, port: 52365}
              timeoutSeconds: 5
              failureThreshold: 30
            lifecycle:
              # Without this a sweep would see no GPU while the workers are scaled to zero.
              postStart:
                exec:
                  command:
                    - sh
                    - -c
                    - until ray health-check; do sleep 1; done; python -m faultlens.distributed.limits
  workerGroupSpecs:
    - groupName: gpu
      minReplicas: 0
      maxReplicas: 4
      rayStartParams: {}
      template:
        spec:
          securityContext: *unprivileged
          tolerations: [{key: nvidia.com/gpu, operator: Exists}]
          containers:
            - name: ray-worker
              image: your-registry/faultlens:0.1.0-cuda
              resources: {limits: {cpu: 3, memory: 12Gi, nvidia.com/gpu: 1}}
              envFrom: *settings
              readinessProbe: *healthy
              livenessProbe: *alive
