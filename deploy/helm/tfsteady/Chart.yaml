apiVersion: v2
name: tfsteady
description: A GitHub App that finds count and for_each mistakes in Terraform pull requests.
type: application
version: 0.1.0
kubeVersion: ">=1.25.0-0"
