apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  template:
    spec:
      initContainers:
        - name: migrate
          env:
            - {
                name: DATABASE_URL,
                value: 'postgres://countersign:$(POSTGRES_PASSWORD)@postgres/countersign',
              }
      containers:
        - name: countersign
          env:
            - {
                name: DATABASE_URL,
                value: 'postgres://countersign:$(POSTGRES_PASSWORD)@postgres/countersign',
              }
            - name: NATS_URL
              value: nats://countersign:$(NATS_PASSWORD)@nats-0.nats,nats://nats-1.nats,nats://nats-2.nats
