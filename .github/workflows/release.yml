# Builds once, and publishes that build. docs/contributing/releasing.md says what an owner must register first.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: The tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      # This is the one build. Its last step makes the declarations.
      - run: npm ci --ignore-scripts && npm rebuild --foreground-scripts esbuild && npm run prepare
      - run: npm run lint && npm run typecheck && npx vitest run
      - run: npm run vsix && npm pack --ignore-scripts
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            orphan-reaper.vsix
            orphan-reaper-*.tgz
          if-no-files-found: error

  publish:
    name: Publish to ${{ matrix.store }}
    needs: build
    runs-on: ubuntu-latest
    environment: release
    strategy:
      # One that failed can be run again alone, with the same files.
      fail-fast: false
      matrix:
        store: [marketplace, open-vsx, npm]
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - if: matrix.store == 'marketplace'
        run: npx --yes @vscode/vsce@3 publish --packagePath orphan-reaper.vsix
        env:
          VSCE_PAT: ${{ secrets.VSCE_PAT }}
      - if: matrix.store == 'open-vsx'
        run: npx --yes ovsx@0.10 publish orphan-reaper.vsix
        env:
          OVSX_PAT: ${{ secrets.OVSX_PAT }}
      - if: matrix.store == 'npm'
        run: |
          npm config set "$(npm config get registry | cut -d: -f2-):_authToken" "$NPM_TOKEN"
          npm publish ./orphan-reaper-*.tgz
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
