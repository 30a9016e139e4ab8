apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - review-api.yaml
  - delivery-worker.yaml
  - chain-orchestrator.yaml
  - decision-engine.yaml
  - ingress.yaml
  - network-policies.yaml
labels:
  - pairs: { app.kubernetes.io/part-of: countersign }
    includeTemplates: true
patches:
  - path: pod.yaml
    target: { kind: Deployment, labelSelector: countersign/role=service }
images:
  - { name: countersign, newTag: 0.1.0 }
configMapGenerator:
  - name: countersign
    literals:
      - COUNTERSIGN_PUBLIC_URL=https://countersign.example.com
      - COUNTERSIGN_TRUST_PROXY_HOPS=1
      - METRICS_PORT=9464
