# Copy to .github/workflows/. In `uses`, name the repository that holds your copy
# of tfsteady: OWNER/REPOSITORY/deploy/action@REF.
name: tfsteady

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  tfsteady:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/REPOSITORY/deploy/action@REF
