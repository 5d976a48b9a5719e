# The endpoint, on a cluster of its own. It needs a live `ner` and a live `causal`, and follows them.
apiVersion: ray.io/v1
kind: RayService
metadata: {name: faultlens-api}
spec:
  serveConfigV2: |
    http_options: {host: 0.0.0.0, port: 8000}
    applications:
      - name: faultlens
        import_path: faultlens.serving.app:build
        args: {ner: ner, causal: causal}
        deployments:
          - {name: ner, ray_actor_options: {num_cpus: 0.5, num_gpus: 0.25}}
          - {name: causal, ray_actor_options: {num_cpus: 0.5, num_gpus: 0.25}}
  rayClusterConfig:
    rayVersion: 2.61.0
    authOptions: {mode: token}
    enableInTreeAutoscaling: true
    autoscalerOptions: {version: v2, idleTimeoutSeconds: 300}
    headGroupSpec:
      rayStartParams: {num-cpus: "0"}
      template:
        spec:
          securityContext: &unprivileged {runAsNonRoot: true}
          containers:
            - name: ray-head
              image: your-registry/faultlens:0.1.0-cpu
              resources: {limits: {cpu: 2, memory: 4Gi}}
              envFrom: &settings [{secretRef: {name: faultlens-env}}]
              # Ray's token does not guard port 8000. This key does, and any node may be the one
              # that reads it to build the application.
              env: &key
                - name: FAULTLENS_API_KEY
                  valueFrom: {secretKeyRef: {name: faultlens-api-key, key: key}}
              readinessProbe:
                httpGet: {path: /api/healthz, port: 52365}
                timeoutSeconds: 5
              livenessProbe: &alive
                httpGet: {path: /api/healthz, port: 52365}
                timeoutSeconds: 5
                failureThreshold: 30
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
                env: *key
                # A worker takes traffic only while its Serve proxy does.
                readinessProbe:
                  httpGet: {path: /-/healthz, port: 8000}
                  periodSeconds: 5
                  failureThreshold: 1
                  timeoutSeconds: 5
                livenessProbe: *alive
