# countersign templates apply examples/templates/deploy.yaml
slug: deploy
name: Production deploy
instructions: Check the release notes before you approve.
timeout_seconds: 3600
actions: [approve, reject, request_changes]
fields:
  - name: service
    type: text
    required: true
  - name: replicas
    type: number
    editable: true
  - name: strategy
    type: select
    options: [rolling, canary]
    editable: true
