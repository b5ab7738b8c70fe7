# To change the params of one of these, declare a Check of the same name that has only params. It keeps these rules.
apiVersion: allot.dev/v1alpha1
kind: Check
metadata:
  name: required-labels
spec:
  params: { labels: cost-center }
  rules:
    - expression: params.labels.split(",").all(label, label.trim() in tenant.metadata.labels)
      messageExpression: >-
        "it lacks the label " +
        params.labels.split(",").map(label, label.trim()).filter(label, !(label in tenant.metadata.labels)).join(", ")
---
apiVersion: allot.dev/v1alpha1
kind: Check
metadata:
  name: max-step
spec:
  params: { percent: 50 }
  rules:
    # Skips a limit that was 0, which has no percentage, and an undeclared limit, which changes with the neighbours.
    - expression: >-
        old == null || old.resources.all(key,
          !(key in old.spec.budget || key in old.spec.ceiling || key in tenant.spec.budget) ||
          old.resources[key].?limit.orValue("0") == "0" ||
          (resources[?key].?limit.hasValue() &&
            !quantity(resources[key].limit).mul(100)
              .isGreaterThan(quantity(old.resources[key].limit).mul(100 + int(params.percent)))))
      messageExpression: >-
        "one change may raise a limit by at most " + params.percent + "%, and this one takes " +
        old.resources.filter(key, old.resources[key].?limit.orValue("") != resources[?key].?limit.orValue("")).map(key,
          key + " from " + old.resources[key].?limit.orValue("unlimited") +
          " to " + resources[?key].?limit.orValue("unlimited")).join(", ")
---
apiVersion: allot.dev/v1alpha1
kind: Check
metadata:
  name: rollout-headroom
spec:
  # Any other param names a key, and the minimum room that must be left in it.
  params: { percent: 25, pods: 1 }
  rules:
    - expression: >-
        resources.all(key,
          !key.matches("^((requests|limits)[.](cpu|memory)|pods)$") || !("limit" in resources[key]) ||
          !quantity(resources[key].used).mul(100 + int(params.percent))
            .isGreaterThan(quantity(resources[key].limit).mul(100)))
      messageExpression: '"a rollout needs " + params.percent + "% more CPU, memory and pods than are in use"'
    - expression: >-
        params.all(key,
          !resources[?key].?limit.hasValue() ||
          !quantity(resources[key].used).add(quantity(params[key])).isGreaterThan(quantity(resources[key].limit)))
      messageExpression: >-
        "a rollout needs room for " +
        params.filter(key, key != "percent").map(key, params[key] + " " + key).join(", ") + " more than are in use"
---
apiVersion: allot.dev/v1alpha1
kind: Check
metadata:
  name: max-overcommit
spec:
  params: { percent: 300 }
  rules:
    - expression: >-
        tenant.spec.sharing == "Split" || resources.all(key,
          !("limit" in resources[key]) ||
          !members.map(member, quantity(member.resources[key].limit)).sum().mul(100)
            .isGreaterThan(quantity(resources[key].limit).mul(int(params.percent))))
      messageExpression: >-
        "the limits of its members add up to more than " + params.percent + "% of its own: give them ceilings"
---
apiVersion: allot.dev/v1alpha1
kind: Check
metadata:
  name: max-cost-increase
spec:
  params: { amount: 1000 }
  rules:
    # The watcher knows no prices, so cost is null there.
    - expression: cost == null || !quantity(cost.increase).isGreaterThan(quantity(params.amount))
      messageExpression: >-
        "one change may add at most " + params.amount + " " + cost.currency + " a month, and this one adds " +
        cost.increase
