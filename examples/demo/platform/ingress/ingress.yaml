apiVersion: v1
kind: Namespace
metadata:
  name: ingress
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: public
spec:
  controller: example.com/router
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: router
  namespace: ingress
spec:
  replicas: 2
  selector:
    matchLabels:
      app: router
  template:
    metadata:
      labels:
        app: router
    spec:
      containers:
        - name: router
          image: registry.example.com/platform/router:3.5.2
          ports:
            - containerPort: 8080
          readinessProbe:
            tcpSocket:
              port: 8080
---
apiVersion: v1
kind: Service
metadata:
  name: router
  namespace: ingress
spec:
  selector:
    app: router
  ports:
    - port: 80
      targetPort: 8080
