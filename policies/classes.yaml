# Every Node. It cannot be narrowed.
apiVersion: allot.dev/v1alpha1
kind: CapacityClass
metadata:
  name: any
spec:
  source: Node
