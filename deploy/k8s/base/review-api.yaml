# pod.yaml adds what the four services have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: review-api
  labels: { countersign/role: service }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: review-api }
  template:
    metadata:
      labels: { app.kubernetes.io/name: review-api }
    spec:
      containers:
        - name: countersign
          args: [start, review-api]
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { memory: 1Gi }
          ports:
            - { name: grpc, containerPort: 4701 }
          env:
            # Required, or the first start would print generated keys into the pod's log.
            - name: COUNTERSIGN_ADMIN_KEY
              valueFrom:
                secretKeyRef: { name: countersign, key: COUNTERSIGN_ADMIN_KEY }
          # Keeps serving until the ingress has stopped sending to this pod.
          lifecycle:
            preStop:
              exec: { command: [sleep, '5'] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: review-api
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: review-api }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: review-api
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: review-api }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 80 }
