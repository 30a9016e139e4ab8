# pod.yaml adds what the four services have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: delivery-worker
  labels: { countersign/role: service }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: delivery-worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: delivery-worker }
    spec:
      containers:
        - name: countersign
          args: [start, delivery-worker]
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 1Gi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: delivery-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: delivery-worker }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: delivery-worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: delivery-worker }
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 80 }
