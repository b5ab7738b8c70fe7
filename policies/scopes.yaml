apiVersion: allot.dev/v1alpha1
kind: QuotaScope
metadata:
  name: best-effort
spec:
  scopes: [BestEffort]
---
apiVersion: allot.dev/v1alpha1
kind: QuotaScope
metadata:
  name: not-best-effort
spec:
  scopes: [NotBestEffort]
---
apiVersion: allot.dev/v1alpha1
kind: QuotaScope
metadata:
  name: terminating
spec:
  scopes: [Terminating]
---
apiVersion: allot.dev/v1alpha1
kind: QuotaScope
metadata:
  name: not-terminating
spec:
  scopes: [NotTerminating]
