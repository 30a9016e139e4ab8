apiVersion: v1
kind: Service
metadata:
  name: review-api
spec:
  selector: { app.kubernetes.io/name: review-api }
  ports:
    - { name: http, port: 4700, targetPort: http, appProtocol: http }
    - { name: grpc, port: 4701, targetPort: grpc, appProtocol: kubernetes.io/h2c }
---
# Event streams and waits need no buffering and a long read timeout. On another controller, set its equivalents.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: http
  annotations:
    nginx.ingress.kubernetes.io/proxy-buffering: 'off'
    nginx.ingress.kubernetes.io/proxy-read-timeout: '3600'
    # Above the service's own limit, whose refusal says more.
    nginx.ingress.kubernetes.io/proxy-body-size: 2m
    # Paths and queries can hold review links and tickets.
    nginx.ingress.kubernetes.io/enable-access-log: 'false'
spec:
  tls:
    - { hosts: [countersign.example.com], secretName: countersign-tls }
  rules:
    - host: countersign.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: review-api, port: { name: http } }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: grpc
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: GRPC
    nginx.ingress.kubernetes.io/proxy-read-timeout: '3600'
    nginx.ingress.kubernetes.io/proxy-send-timeout: '3600'
    nginx.ingress.kubernetes.io/proxy-body-size: 2m
spec:
  tls:
    - { hosts: [grpc.countersign.example.com], secretName: countersign-tls }
  rules:
    - host: grpc.countersign.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: review-api, port: { name: grpc } }
