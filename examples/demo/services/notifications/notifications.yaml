apiVersion: v1
kind: Namespace
metadata:
  name: notifications
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: notifications
  namespace: notifications
data:
  LOG_LEVEL: info
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: notifications
  namespace: notifications
spec:
  replicas: 3
  selector:
    matchLabels:
      app: notifications
  template:
    metadata:
      labels:
        app: notifications
    spec:
      containers:
        - name: notifications
          image: registry.example.com/shop/notifications:1.12.4
          ports:
            - containerPort: 8080
          readinessProbe:
            tcpSocket:
              port: 8080
          envFrom:
            - configMapRef:
                name: notifications
---
apiVersion: v1
kind: Service
metadata:
  name: notifications
  namespace: notifications
spec:
  selector:
    app: notifications
  ports:
    - port: 80
      targetPort: 8080
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: notifications
  namespace: notifications
spec:
  selector: {}
  endpoints:
    - targetPort: 8080
