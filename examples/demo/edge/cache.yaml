apiVersion: v1
kind: Namespace
metadata:
  name: edge
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: edge-cache
  namespace: edge
spec:
  replicas: 2
  selector:
    matchLabels:
      app: edge-cache
  template:
    metadata:
      labels:
        app: edge-cache
    spec:
      containers:
        - name: edge-cache
          image: registry.example.com/shop/edge-cache:1.9.0
          ports:
            - containerPort: 8080
          readinessProbe:
            tcpSocket:
              port: 8080
---
apiVersion: v1
kind: Service
metadata:
  name: edge-cache
  namespace: edge
spec:
  selector:
    app: edge-cache
  ports:
    - port: 80
      targetPort: 8080
