apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nothing-but-dns
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/part-of: countersign }
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: services
spec:
  podSelector:
    matchLabels: { countersign/role: service }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: { matchLabels: { countersign/monitoring: 'true' } }
      ports: [{ port: metrics }]
  egress:
    # PostgreSQL, PgBouncer and NATS.
    - ports: [{ port: 5432 }, { port: 6432 }, { port: 4222 }]
    # An OTLP collector.
    - to:
        - namespaceSelector: { matchLabels: { countersign/monitoring: 'true' } }
      ports: [{ port: 4317 }, { port: 4318 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: clients
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: review-api }
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: { matchLabels: { countersign/client: 'true' } }
      ports: [{ port: http }, { port: grpc }]
---
# Webhooks and mail from the worker, single sign-on from the gateway. A private receiver needs a policy of its own.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: public-addresses
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [delivery-worker, review-api] }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: { cidr: '2000::/3' }
