- id: wavegate-check
  name: wavegate check
  description: Fail on faults in the wave order of an Argo CD or Flux repository.
  entry: wavegate check
  args: [--offline]
  language: node
  files: &manifests (\.(ya?ml|json|jsonnet|libsonnet|tpl)|(^|/)Kustomization)$
  pass_filenames: false

- id: wavegate-plan
  name: wavegate plan
  description: Write the wave reference again, which fails the commit if it was out of date.
  entry: wavegate plan --format markdown
  args: [--offline, --output, WAVES.md]
  language: node
  files: *manifests
  pass_filenames: false
