# Your own PostgreSQL and NATS, over TLS. docs/deployment.md lists the Secrets to create.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: countersign
resources: [../../base]
configMapGenerator:
  - name: countersign
    behavior: merge
    literals:
      - COUNTERSIGN_NATS_REPLICAS=3
      - COUNTERSIGN_NATS_CA=/etc/countersign/nats-ca.crt
      - COUNTERSIGN_NATS_CREDS=/etc/countersign/nats.creds
patches:
  - path: files.yaml
    target: { kind: Deployment, labelSelector: countersign/role=service }
