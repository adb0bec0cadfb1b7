name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: sudo apt-get update -qq && sudo apt-get install -qq --no-install-recommends clang llvm
      - run: rustup target add wasm32-unknown-unknown
      - run: npm ci --prefix tools/web
      - run: node tools/web/build.js
      # The runner has no game files, so the evidence is a stored census report.
      - run: cargo run --locked -p layoutc -- build --report docs-site/census.json --workbench tools/web/dist --out out
      - uses: actions/upload-pages-artifact@v5
        with:
          path: out

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
