apiVersion: v1
kind: Namespace
metadata:
  name: search
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: search
  namespace: search
data:
  LOG_LEVEL: info
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
  namespace: search
spec:
  replicas: 3
  selector:
    matchLabels:
      app: search
  template:
    metadata:
      labels:
        app: search
    spec:
      containers:
        - name: search
          image: registry.example.com/shop/search:3.0.7
          ports:
            - containerPort: 8080
          readinessProbe:
            tcpSocket:
              port: 8080
          envFrom:
            - configMapRef:
                name: search
---
apiVersion: v1
kind: Service
metadata:
  name: search
  namespace: search
spec:
  selector:
    app: search
  ports:
    - port: 80
      targetPort: 8080
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: search
  namespace: search
spec:
  refreshInterval: 1h
  secretStoreRef:
    kind: ClusterSecretStore
    name: cloud
  dataFrom:
    - extract:
        key: shop/search
