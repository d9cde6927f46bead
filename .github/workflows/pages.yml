# Publishes the notebook with the paper's markets. In the repository's settings, set Pages → Source to GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - name: Restore the paper's markets
        id: markets
        uses: actions/cache/restore@v4
        with:
          path: public/datasets
          key: zenodo-${{ hashFiles('src/market/zenodo/**') }}
      - name: Download them from Zenodo, or publish without them
        id: download
        if: steps.markets.outputs.cache-hit != 'true'
        continue-on-error: true
        timeout-minutes: 20
        run: npm run -s datasets
      - name: Cache them only if all arrived, so that the next run tries again
        if: steps.download.outcome == 'success'
        uses: actions/cache/save@v4
        with:
          path: public/datasets
          key: ${{ steps.markets.outputs.cache-primary-key }}
      - run: npm run build
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - id: publish
        uses: actions/deploy-pages@v4
