# Brings one PostgreSQL, with no standby or backup, and three JetStream nodes. Reach it with kubectl port-forward.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: countersign
resources: [../../base, postgres.yaml, nats.yaml]
labels:
  - pairs: { app.kubernetes.io/part-of: countersign }
    includeTemplates: true
configMapGenerator:
  - name: countersign
    behavior: merge
    literals:
      - COUNTERSIGN_PUBLIC_URL=http://127.0.0.1:4700
      - COUNTERSIGN_TRUST_PROXY_HOPS=0
      - COUNTERSIGN_NATS_REPLICAS=3
  - name: nats
    files: [nats.conf]
patches:
  - path: urls.yaml
    target: { kind: Deployment, labelSelector: countersign/role=service }
  - patch: '{ $patch: delete, apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: { name: every } }'
    target: { kind: Ingress }
