apiVersion: v1
kind: Namespace
metadata:
  name: checkout
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: checkout
  namespace: checkout
data:
  LOG_LEVEL: info
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: checkout
spec:
  replicas: 3
  selector:
    matchLabels:
      app: checkout
  template:
    metadata:
      labels:
        app: checkout
    spec:
      containers:
        - name: checkout
          image: registry.example.com/shop/checkout:5.3.0
          ports:
            - containerPort: 8080
          readinessProbe:
            tcpSocket:
              port: 8080
          envFrom:
            - configMapRef:
                name: checkout
---
apiVersion: v1
kind: Service
metadata:
  name: checkout
  namespace: checkout
spec:
  selector:
    app: checkout
  ports:
    - port: 80
      targetPort: 8080
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: checkout
  namespace: checkout
spec:
  refreshInterval: 1h
  secretStoreRef:
    kind: ClusterSecretStore
    name: cloud
  dataFrom:
    - extract:
        key: shop/checkout
