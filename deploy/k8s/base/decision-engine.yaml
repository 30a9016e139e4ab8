# pod.yaml adds what the four services have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: decision-engine
  labels: { countersign/role: service }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: decision-engine }
  template:
    metadata:
      labels: { app.kubernetes.io/name: decision-engine }
    spec:
      containers:
        - name: countersign
          args: [start, decision-engine]
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 1Gi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: decision-engine
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: decision-engine }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: decision-engine
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: decision-engine }
  minReplicas: 2
  maxReplicas: 3
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 80 }
