# pod.yaml adds what the four services have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: chain-orchestrator
  labels: { countersign/role: service }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: chain-orchestrator }
  template:
    metadata:
      labels: { app.kubernetes.io/name: chain-orchestrator }
    spec:
      containers:
        - name: countersign
          args: [start, chain-orchestrator]
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 1Gi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: chain-orchestrator
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: chain-orchestrator }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: chain-orchestrator
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: chain-orchestrator }
  minReplicas: 2
  maxReplicas: 3
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 80 }
