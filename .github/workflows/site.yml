# Publishes the course to the branch gh-pages. docs/publishing.md has the steps for a fork.
name: site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: site

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install uv
      - run: python -m uv run --extra site lecture fetch  # The sliders of lesson 23 need the weights.
      - run: python -m uv run --extra site lecture site --out out/site --github "$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: out/site
          include-hidden-files: true  # Without .nojekyll, Pages leaves out the styles and the pictures.
          retention-days: 1

  # Only this job may write, and it runs no code of the course or of its dependencies.
  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
      pages: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v4
        with:
          name: site
          path: ${{ runner.temp }}/site
      - name: Replace the branch gh-pages
        run: |
          # The new branch has one commit, so old pictures and withdrawn solutions do not stay in its history.
          git switch --quiet --orphan new-site
          cp -R "$RUNNER_TEMP/site/." .
          existing=$(git ls-remote origin refs/heads/gh-pages)
          if [ -n "$existing" ]; then
            git fetch --quiet --depth 1 origin gh-pages
            if [ -z "$(git ls-tree FETCH_HEAD .lecture-output.json)" ]; then
              echo "::error::The branch gh-pages holds something else than the course. Rename it, and run again."
              exit 1
            fi
            if [ -n "$(git ls-tree FETCH_HEAD CNAME)" ]; then
              git show FETCH_HEAD:CNAME > CNAME
            fi
          fi
          git add --all --force
          git -c user.name="github-actions[bot]" -c user.email="github-actions[bot]@users.noreply.github.com" \
            commit --quiet --message "Publish the course at $GITHUB_SHA"
          git push --quiet --force origin new-site:gh-pages
      - name: Ask Pages to show it
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # A workflow's own push does not always start a build of the Pages.
          if [ "$(gh api "repos/$GITHUB_REPOSITORY" --jq .has_pages)" = true ]; then
            gh api --method POST "repos/$GITHUB_REPOSITORY/pages/builds"
          else
            echo "::notice::Now open Settings > Pages, and choose the branch gh-pages."
          fi
