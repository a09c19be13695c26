apiVersion: v1
kind: Namespace
metadata:
  name: storefront
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: storefront
  namespace: storefront
data:
  LOG_LEVEL: info
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: storefront
spec:
  replicas: 3
  selector:
    matchLabels:
      app: storefront
  template:
    metadata:
      labels:
        app: storefront
    spec:
      containers:
        - name: storefront
          image: registry.example.com/shop/storefront:7.41.2
          ports:
            - containerPort: 8080
          readinessProbe:
            tcpSocket:
              port: 8080
          envFrom:
            - configMapRef:
                name: storefront
---
apiVersion: v1
kind: Service
metadata:
  name: storefront
  namespace: storefront
spec:
  selector:
    app: storefront
  ports:
    - port: 80
      targetPort: 8080
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: storefront
  namespace: storefront
spec:
  selector: {}
  endpoints:
    - targetPort: 8080
